// Puzzles that are played out.

import assert from 'node:assert/strict';

import { ask, enter, isUsable, press, sees, shows, visit } from './support.js';

const WANTED = 'board=5x3&set=three-against-five&difficulty=easy&seed=1';

/** Plays the tables' best turn whenever it is the pupil's, until the puzzle is solved. Gives the number of those turns. */
async function playOut(page) {
  const [asked, solved] = [page.getByText(/Find the turn|Play the win|Hold for/), page.getByText('Solved:')];
  let count = 0;
  for (await asked.waitFor(); !(await solved.isVisible()); await asked.or(solved).waitFor()) {
    const { moves, line } = await ask(`mainline?fen=${await page.locator('.board title').textContent()}`);
    await enter(page, line[0] ?? moves[0]);
    count++;
  }
  return count;
}

visit(
  'a wrong try is refuted on the board, and the win is played to its end',
  `?view=puzzles&${WANTED}`,
  async (page) => {
    const [{ fen, line }] = (await ask(`app/puzzles?${WANTED}`)).puzzles;
    const wrong = (await ask(`probe?fen=${fen}`)).moves.at(-1);
    await enter(page, wrong);
    await sees(
      page,
      new RegExp(`${wrong.move} ${wrong.value === 'loss' ? 'loses' : 'only draws'}\\. .*(answers|wins)`),
    );
    const refuted = await page.locator('.board title').textContent();
    const refutation = (await ask(`probe?fen=${wrong.fen}`)).moves.find((turn) => turn.fen === refuted);
    assert.equal(refutation.value, wrong.value === 'loss' ? 'win' : 'draw');
    await isUsable(page);
    await press(page, 'Try again');
    await shows(page, fen);
    await press(page, 'Show the answer');
    await sees(page, `The answer is ${line[0].move}.`);
    await enter(page, line[0]);
    await sees(page, 'Play the win to its end.');
    await page.reload();
    assert.ok((await playOut(page)) >= 1);
    await sees(page, 'Solved: you have won.');

    await page.getByLabel('Board', { exact: true }).selectOption('5x5');
    await sees(page, 'This set needs those of three stones against five.');
  },
);

const DEFENCE = 'board=5x5&goal=draw&difficulty=easy&seed=2';

visit('a draw is held against the computer, and a wrong turn loses', `?view=puzzles&${DEFENCE}`, async (page) => {
  const [{ fen }] = (await ask(`app/puzzles?${DEFENCE}`)).puzzles;
  await sees(page, 'to play and hold the draw');
  await enter(page, (await ask(`probe?fen=${fen}`)).moves.at(-1));
  await sees(page, / loses\. .*(answers|wins)/);
  await press(page, 'Try again');
  assert.ok((await playOut(page)) > 1);
  await sees(page, 'Solved: you have held the draw.');
});

const ZUGZWANG = 'board=5x5&set=zugzwang&difficulty=easy&seed=1';

visit('the set of zugzwangs says what it asks for', `?view=puzzles&${ZUGZWANG}`, async (page) => {
  const [{ line }] = (await ask(`app/puzzles?${ZUGZWANG}`)).puzzles;
  await sees(page, 'would do better if he could pass');
  await enter(page, line[0]);
  await sees(page, 'Play the win to its end.');
});
