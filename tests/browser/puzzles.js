import assert from 'node:assert/strict';

import { isUsable, origin, point, press, sees, shows, visit } from './support.js';

const WANTED = 'board=5x3&set=three-against-five&difficulty=easy&seed=1';

async function drawn(count) {
  return (await (await fetch(`${origin}app/puzzles?${WANTED}&count=${count}`)).json()).puzzles;
}

/** Enters a turn, answering whatever the page asks on the way. */
async function enter(page, { move, fen }) {
  const [from, ...steps] = move.split('-');
  await point(page, from, 'can move').click();
  for (const step of steps) {
    await point(page, step.slice(0, 2), 'can be reached').click();
    const way = page.getByRole('button', { name: step.endsWith('A') ? 'Approach:' : 'Withdrawal:' });
    if (await way.isVisible()) await way.click();
  }
  await shows(page, fen);
  const stop = page.getByRole('button', { name: 'Stop here' });
  if (await stop.isVisible()) await stop.click();
}

visit('a puzzle refuses a wrong turn and accepts the winning one', `?view=puzzles&${WANTED}`, async (page) => {
  const [{ fen, moves }] = await drawn(1);
  await shows(page, fen);
  await enter(page, moves.at(-1));
  await sees(page, new RegExp(`${moves.at(-1).move} (loses|only draws)`));
  await press(page, 'Try again');
  await enter(page, moves[0]);
  await sees(page, `Solved: ${moves[0].move} wins.`);
  await isUsable(page);

  await page.getByLabel('Board', { exact: true }).selectOption('5x5');
  await sees(page, 'This set needs those of 8 stones.');
});

visit('a sheet prints on two pages, with the answers on the second', `?view=sheet&${WANTED}`, async (page) => {
  await sees(page, 'Answers');
  const [questions, answers] = await page.locator('.paper').all();
  const puzzles = await drawn(6);
  assert.deepEqual(
    await questions.locator('svg title').allTextContents(),
    puzzles.map(({ fen }) => fen),
  );
  assert.deepEqual(
    await answers.locator('.answers > li > b').allTextContents(),
    puzzles.map(({ line }) => line[0].move),
  );
  const pdf = await page.pdf({ format: 'A4' });
  assert.equal(pdf.toString('latin1').match(/\/Type \/Page\b/g).length, 2);
});
