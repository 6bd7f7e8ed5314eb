import assert from 'node:assert/strict';

import { PHONE, isUsable, point, press, saved, sees, shows, visit } from './support.js';

visit('a position is set up by clicking, probed, followed and shared', '?board=dimy', async (page) => {
  await shows(page, 'BBBBB/BBBBB/BW1BW/WWWWW/WWWWW w');
  await press(page, 'Set up a position');
  await press(page, 'Clear');
  for (const name of ['a4', 'c1']) await point(page, name).click();
  await page.getByRole('group', { name: 'Place' }).getByLabel('Black').check();
  await point(page, 'b2').click();
  await press(page, 'Done');
  await page.locator('main:not(.stale)').getByRole('heading', { name: 'White wins' }).waitFor();
  const badges = await page.locator('.ranking .badge').allTextContents();
  assert.deepEqual(badges, ['▲Win', '=Draw', '=Draw', '=Draw', '▼Loss', '▼Loss', '▼Loss']);
  assert.match(await saved(page, 'Save as SVG'), /^<svg xmlns=.*<title>5\/W4\/5\/1B3\/2W2 w<\/title>/);
  await isUsable(page);

  await press(page, 'One turn on');
  await shows(page, '5/5/W4/1B3/2W2 b');
  await page.locator('main:not(.stale)').waitFor();
  await press(page, 'To the end');
  await sees(page, 'The game is over.');
  await press(page, 'To the start');
  await page.reload();
  await shows(page, '5/W4/5/1B3/2W2 w');
  assert.ok(page.url().endsWith('?fen=5/W4/5/1B3/2W2_w'));
});

const UNSOLVED = '?fen=BB1BB1BBB/B1B1B1B1B/9/W1W1W1W1W/WWW1WW1WW_w';

visit('without tables it gives the command, and marks estimates', UNSOLVED, async (page) => {
  await sees(page, 'Not yet solved');
  await sees(page, 'fanorona build --board sivy');
  await sees(page, 'proves nothing');
});

visit('a search sharpens a value beyond the tables', '?fen=B3B/5/5/1WWW1/1W1W1_w', async (page) => {
  await sees(page, 'Proved by a search.');
  await page.getByRole('heading', { name: 'White wins' }).waitFor();
});

visit('the start is a proved draw, and its open turns are estimated', '', async (page) => {
  await sees(page, 'Proved, in the opening book.');
  await sees(page, 'proved not to win');
  await page.locator('.ranking .badge.guess').first().waitFor();
  assert.deepEqual((await page.locator('.ranking .badge').allTextContents()).slice(0, 2), ['=Draw', '=Draw']);
  await page.locator('.ranking').getByRole('button', { name: 'e2-e3A' }).hover();
  assert.equal(await page.locator('.board .doomed').count(), 2);

  await page.getByLabel('As text').fill('3WW4/W8/9/2B5/1B1B5 w');
  await press(page, 'Show');
  await sees(page, 'row 2 has 8 points');
});

visit('the board is played by keyboard alone', '?fen=5/W4/5/1B3/2W2_w', async (page) => {
  await point(page, 'a4', 'can move').waitFor();
  // Five tabs and the language come before the board, which is entered at a5.
  const keys = [...Array(7).fill('Tab'), 'ArrowDown', 'Enter', 'ArrowDown', 'Enter'];
  for (const key of keys) await page.keyboard.press(key);
  await shows(page, '5/5/W4/1B3/2W2 b');
});

visit(
  'on a French phone, the statistics lead to the longest ending',
  '?view=statistics&board=dimy',
  async (page) => {
    const row = page.getByRole('row', { name: /^2 c\. 2/ });
    assert.match(await row.textContent(), /36,7\s%.*40,4\s%.*22,9\s%/);
    await isUsable(page);
    await row.getByRole('link', { name: '13 coups' }).tap();
    await shows(page, '5/2W2/B2B1/5/4W w');
    await sees(page, 'Meilleure suite');
    await isUsable(page);
    await press(page, 'English');
    await page.reload();
    await sees(page, 'Best line');
  },
  { ...PHONE, locale: 'fr-MG', colorScheme: 'dark' },
);
