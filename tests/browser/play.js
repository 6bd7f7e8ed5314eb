import assert from 'node:assert/strict';

import { PHONE, isUsable, point, press, saved, sees, shows, step, visit } from './support.js';

// c3-d3 takes e3 by approach or b3 by withdrawal. From d3 the stone can then withdraw from d4, and go on.
const CHAIN = 'B4/3B1/1BW1B/1B3/5_w';

async function twoPlayers(page) {
  await page.getByText('New game').click();
  await page.getByLabel('A second player').check();
  await press(page, 'Start the game');
}

visit(
  'a chain takes by approach and by withdrawal, stops, and outlives a reload',
  `?view=play&fen=${CHAIN}`,
  async (page) => {
    await twoPlayers(page);
    await step(page, 'c3', 'd3');
    await page.getByRole('button', { name: 'Withdrawal: take b3' }).waitFor();
    await press(page, 'Approach: take e3');
    await point(page, 'd2', 'can be reached').click();
    await shows(page, 'B4/5/1B3/1B1W1/5 b');
    await point(page, 'c2', 'can be reached').waitFor();
    await isUsable(page);
    await press(page, 'Stop here');
    await sees(page, 'Black must capture');

    await page.reload();
    await shows(page, 'B4/5/1B3/1B1W1/5 b');
    assert.match(await saved(page, 'Download'), /1\. c3-d3A-d2W \*/);
    await press(page, 'Take back');
    await shows(page, CHAIN.replace('_', ' '));
  },
);

visit('a forced chain offers no stop', `?view=play&fen=${CHAIN}&rules=forced-chain`, async (page) => {
  await step(page, 'c3', 'd3');
  await point(page, 'b3', 'can be taken').click();
  await sees(page, 'The chain must go on.');
  assert.equal(await page.getByRole('button', { name: 'Stop here' }).count(), 0);
});

visit(
  'a won game leads to the vela, in which the computer challenges',
  '?view=play&fen=5/5/W1B2/5/5_w',
  async (page) => {
    await point(page, 'a3', 'can move').waitFor();
    await press(page, 'Hint');
    await sees(page, 'Try a3-b3A. It is proved to win.');
    await step(page, 'a3', 'b3');
    await sees(page, 'White wins: the last stone is taken.');
    await press(page, 'Play the vela');
    await sees(page, 'Black played');
    assert.deepEqual(await page.locator('.seats small').allTextContents(), ['12 stones', '11 stones']);
    await page.getByRole('link', { name: 'Review this game' }).click();
    await page.getByRole('heading', { name: 'White – Fanorona (easy)' }).waitFor();
  },
);

visit(
  'a step of the ladder is explained and played on a phone',
  '?view=play',
  async (page) => {
    await page.getByLabel('Game', { exact: true }).selectOption({ label: 'Step 2 · Dimy: the lines' });
    await press(page, 'Start the game');
    await sees(page, 'The board now has five rows.');
    await step(page, 'c2', 'c3');
    await sees(page, 'Black played');
    await isUsable(page);
  },
  PHONE,
);
