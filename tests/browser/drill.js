// The drill and the repertoire, held against the tables.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import {
  PHONE,
  WON,
  ask,
  enter,
  follow,
  inView,
  isUsable,
  point,
  press,
  saved,
  sees,
  shows,
  step,
  visit,
} from './support.js';

/** White draws by four of his six turns. */
const DRAWN = '5/W4/2B2/5/3W1 w';

const valuesOf = async (fen) => new Map((await ask(`probe?fen=${fen}`)).moves.map(({ move, value }) => [move, value]));

test('the drill plays every sound turn and no other, and calls every other a mistake', async () => {
  const values = await valuesOf(DRAWN);
  const played = new Set();
  for (let seed = 0; seed < 24; seed++) played.add((await ask(`app/drill?fen=${DRAWN}&seed=${seed}`, '')).turn.move);
  for (const [move, value] of values) {
    const { soundness, better, refutation } = await ask(`app/judgement?fen=${DRAWN}`, move);
    const found = [played.has(move), soundness, values.get(better?.move), Boolean(refutation)];
    assert.deepEqual(found, value === 'draw' ? [true, 'sound', undefined, false] : [false, 'mistake', 'draw', true]);
  }
});

visit('sivy’s openings are drilled with either colour', '', async (page) => {
  await follow(page, 'Drill an opening');
  await sees(page, 'Drill: you play White');
  await page.getByLabel('Black', { exact: true }).check();
  await sees(page, /White played (d3|d2|e2|f2)-e3A\./);
  await page.getByLabel('Opening').selectOption('e2-e3A');
  await enter(page, { move: 'f4-e5W' });
  await sees(page, /f4-e5W is proved not to lose\./);
  assert.match(page.url(), /\?view=drill&fen=.*&turns=e2-e3A&side=black$/);
});

visit(
  'a round stops at a mistake, shows why, and is kept as a study',
  `?view=drill&fen=${WON}`,
  async (page) => {
    await step(page, 'c1', 'b1');
    await inView(page.getByText('c1-b1 is proved to lose. It costs 1 stone. Better: a4-a3.'));
    await page.locator('.board .refutation').waitFor({ state: 'attached' });
    await isUsable(page);
    await press(page, 'One turn on');
    await shows(page, '5/W4/1B3/5/5 w');
    await press(page, 'Show a4-a3');
    await shows(page, WON);
    await page.reload();
    await sees(page, 'c1-b1 is proved to lose. It costs 1 stone. Better: a4-a3.');
    await press(page, 'Keep as a study');
    assert.match(await saved(page, 'Download'), /1\. c1-b1\?\? \(1\. a4-a3\) 1\.\.\. b2-b3W \*/);

    await page.goBack();
    await press(page, 'Take back');
    await press(page, 'Hint');
    await sees(page, 'Try a4-a3, which is proved sound.');
  },
  PHONE,
);

visit(
  'an unproved turn is listed, and an unproved reply is called an estimate',
  `?view=drill&fen=${DRAWN}`,
  async (page) => {
    await step(page, 'd1', 'c1');
    await sees(page, 'd1-c1 is proved neither right nor wrong. Black played c3-c2A, by estimate.');
    await sees(page, 'd1-e1 is proved sound here.');
    await press(page, 'Try again 1. d1-c1');
    await shows(page, DRAWN);
  },
  {
    only: 'serve',
    async prepare(page) {
      const { moves } = await ask(`app/game?fen=${DRAWN}`, 'd1-c1 c3-c2A');
      const answers = {
        judgement: { soundness: 'open', better: { move: 'd1-e1' } },
        drill: { turn: null },
        reply: { ...moves[1], claim: null },
      };
      for (const [name, json] of Object.entries(answers))
        await page.route(new RegExp(`app/${name}`), (route) => route.fulfill({ json }));
    },
  },
);

visit(
  'a repertoire keeps the player’s sound turn, and none of its own loses',
  `?view=drill&fen=${DRAWN}`,
  async (page) => {
    const usual = (await ask(`app/repertoire?fen=${DRAWN}`, '')).turn.move;
    const [own] = [...(await valuesOf(DRAWN))].find(([move, value]) => value === 'draw' && move !== usual);
    await enter(page, { move: own });
    await sees(page, `${own} is proved not to lose. Black played`);
    await press(page, 'Save a repertoire');
    await point(page, 'a4', 'can move').and(page.locator('.explore *')).waitFor();
    const { record } = await ask('app/record', await saved(page, 'Download'));
    assert.equal(record.main.moves[0].move, own);

    const turnsOf = ({ moves }) => moves.flatMap((turn) => [turn, ...turn.variations.flatMap(turnsOf)]);
    const turns = turnsOf(record.main);
    assert.equal(turns.filter(({ fen }) => fen.endsWith('b')).length, 20);
    for (const { fen, mark } of turns) {
      const { value } = await ask(`probe?fen=${fen}`);
      assert.equal(value === 'win', mark === '??', fen);
    }
    await follow(page, 'My games');
    await sees(page, 'Repertoire for White');
  },
);
