// Explore says why: lines, reasons on the board, chances and traps.

import assert from 'node:assert/strict';

import { open, speak } from './gestures.js';
import { PHONE, WON, ask, button, inView, isUsable, press, sees, step, turnsListed, visit } from './support.js';

/** After c1-d1 from `WON`: Black draws by b2-c3 alone. */
const HELD = '5/W4/5/1B3/3W1 b';

const drawn = (page, kind) => page.locator(`.board .${kind}`).waitFor({ state: 'attached' });

visit(
  'a threat, an only turn, a refutation and a zugzwang are drawn and said, and move nothing',
  `?fen=${WON}`,
  async (page) => {
    const top = async () => (await page.locator('.verdict').boundingBox()).y;
    await sees(page, 'White wins');
    const before = await top();
    await sees(page, 'Threat: after a pass, Black would win by b2-a3W-a2W.');
    await drawn(page, 'threat');
    assert.equal(await page.locator('.board .doomed').count(), 2);
    await press(page, 'Next reason (1/2)');
    await sees(page, 'Only turn: a4-a3 alone wins.');
    await drawn(page, 'only');

    await step(page, 'c1', 'b1');
    await sees(page, 'c1-b1 is proved to lose. It costs 1 stone. Better: a4-a3.');
    await drawn(page, 'refutation');
    assert.equal(await top(), before);
    await inView(button(page, 'Play the refutation'));
    await isUsable(page);
    await press(page, 'Play the refutation');
    assert.equal(await turnsListed(page), 'c1-b1 b2-b3W');

    await open(page, '?fen=4W/5/5/1B3/5 w');
    await sees(page, 'Zugzwang: White would not lose by passing');
    await drawn(page, 'zugzwang');
    await speak(page, 'mg');
    await sees(page, 'Voatery mandeha');
  },
  PHONE,
);

visit('a draw has its traps, and a line with its only turns', `?fen=${HELD}`, async (page) => {
  const { moves: replies } = await ask('probe?fen=5/W4/2B2/5/3W1_w');
  const losing = replies.filter(({ value }) => value === 'loss').map(({ move }) => move);
  const traps = page.locator('.ranking li', { hasText: 'the only turn' }).getByText(/^Losing replies/);
  const [, counts, likeliest] = (await traps.textContent()).match(/: (.*) · likeliest (\S+)/);
  assert.deepEqual([counts, losing.includes(likeliest)], [`${losing.length} of ${replies.length}`, true]);
  await traps.hover();
  await drawn(page, 'mistake');

  await page.getByText('Best line').click();
  await sees(page, 'From here the position repeats.');
  await page.locator('.best-line').getByRole('button', { name: 'b2-c3!' }).first().click();
  assert.equal(await turnsListed(page), 'b2-c3');
});

visit(
  'a line that stops names the tables that it needs',
  `?fen=${WON}`,
  async (page) => {
    await page.getByText('Best line').click();
    await sees(page, /it needs the tables of 5 v 4 stones.*fanorona build/s);
    await press(page, 'To the end');
    await page.locator('.banner').getByText('it needs the tables of 5 v 4').waitFor();
    assert.equal(await turnsListed(page), 'a4-a3');
  },
  {
    only: 'serve',
    async prepare(page) {
      const answer = await ask(`app/position?fen=${WON}&line=true`, '');
      const cut = { line_end: 'unknown', line_needs: '9x5/standard/5v4', line_build: 'fanorona build --slice 5v4' };
      const json = { ...answer, ...cut, line: answer.line.slice(0, 1) };
      await page.route(/line=true/, (route) => route.fulfill({ json }));
    },
  },
);

visit('open turns have chances that agree with what is proved, and exact ones have none', '', async (page) => {
  const row = (turn) => page.locator('.ranking li', { hasText: turn }).first();
  const [, draw, loss] = (await row('≤ Draw').locator('.chances').textContent()).match(
    /^≈\sdraw\s([1-9]\d?)% · loss\s([1-9]\d?)%$/,
  );
  assert.equal(Number(draw) + Number(loss), 100);
  assert.equal(await row('= Draw').locator('.chances').count(), 0);
  assert.equal(await page.locator('.verdict .chances').count(), 0);
});

visit(
  'chances follow a half that a later search proves, and never reach 100%',
  `?fen=${WON}`,
  async (page) => {
    await page.locator('.verdict').getByText('≈ win 99% · draw 1%').waitFor();
  },
  {
    only: 'serve',
    async prepare(page) {
      const answer = await ask(`app/position?fen=${WON}`, '');
      const estimate = { win: 0.98, draw: 0.01, loss: 0.01 };
      await page.route(/app\/position/, (route) => {
        const claim = route.request().url().includes('time=') ? 'not-loss' : null;
        return route.fulfill({ json: { ...answer, claim } });
      });
      await page.route(/app\/estimate/, (route) => route.fulfill({ json: { estimate, moves: [] } }));
    },
  },
);
