// What the page says of a position, a proof or a game is true, and agrees with the rest of the page.

import assert from 'node:assert/strict';

import { middle, open, playAnswers } from './gestures.js';
import {
  PHONE,
  WON,
  ask,
  button,
  enter,
  follow,
  host,
  paste,
  press,
  sees,
  shows,
  turnsListed,
  isFirefox,
  visit,
} from './support.js';

async function enterAll(page, turns) {
  for (const move of turns.split(' ')) await enter(page, { move });
}

const onward = (page) => page.getByRole('button', { name: 'Follow the proof', disabled: false });
const reason = (page) => page.locator('.verdict').getByText(/No turn of the proof|No proof covers/);

visit('the proof of a win is followed, and not that of the draw before it', '', async (page) => {
  await enterAll(page, 'd3-e3A c3-d3A b3-c3W');
  await page.getByRole('heading', { name: 'Black wins, proved' }).waitFor();
  await press(page, 'Follow the proof');
  await sees(page, 'White to move.');
  await page.getByRole('heading', { name: 'Black wins, proved' }).waitFor();
  assert.match(await turnsListed(page), / b4-b3A$/);
});

visit('the proof goes on against the next try, after a turn of the user’s own', '', async (page) => {
  for (let count = 0; count < 5; count++) await press(page, 'Follow the proof');
  await enter(page, { move: 'f4-e3A-d3W' });
  for (const count of [7, 8]) {
    await press(page, 'Follow the proof');
    assert.equal((await turnsListed(page)).split(' ').length, count);
  }
});

visit('there is a proved turn to follow, or the reason why not', '', async (page) => {
  await enterAll(page, 'd2-e3A h4-g5W');
  await press(page, 'Follow the proof');
  await enterAll(page, 'h3-i3W-i2W');
  await press(page, 'Follow the proof');
  await enterAll(page, 'f3-f4W-g3A-f2A');
  await onward(page).or(reason(page)).waitFor();

  await open(page, `?fen=${WON}`);
  await press(page, 'Follow the proof');
  assert.equal(await turnsListed(page), 'a4-a3');
});

visit('a third repetition has one verdict', '?fen=B4/5/3W1/5/3W1 w', async (page) => {
  await page.getByRole('heading', { name: 'White wins, proved' }).waitFor();
  for (let round = 0; round < 2; round++) await enterAll(page, 'd1-c1 a5-a4 c1-d1 a4-a5');
  await sees(page, 'Draw: the position has stood three times.');
  assert.equal(await page.locator('.verdict h2').textContent(), 'Draw');
  assert.doesNotMatch(await page.locator('main').textContent(), /wins|Win\b|choose a stone/);
});

const PUZZLE = '1B3/4B/5/2W2/3W1 w';
/** After these, c2-c1 is among the quickest wins in the tables, but brings a position about for the third time. */
const WANDERING = 'c2-c3 e4-e3 c3-d3A b5-a5 d1-c1 a5-a4 c1-c2 a4-a5 c2-c1 a5-a4 c1-c2 a4-a5';

visit(
  'a puzzle’s answer avoids a repetition, and Explore opens where it stands',
  `?view=puzzles&fen=${PUZZLE}`,
  async (page) => {
    await sees(page, 'Find the turn that wins');
    const { moves: turns } = await ask(`app/game?fen=${PUZZLE}`, WANDERING);
    await page.evaluate((place) => history.replaceState(place, ''), { turns });
    await page.reload();
    await follow(page, 'Explore this position');
    await shows(page, turns.at(-1).fen);
    await page.goBack();

    await playAnswers(page);
  },
);

visit('an empty position in a puzzle’s address gives a puzzle', '?view=puzzles&fen=&board=dimy', async (page) => {
  await sees(page, 'Find the turn that wins');
});

visit(
  'the installed tables are named, with the command for those that are wanted',
  '?view=statistics&board=5x3',
  async (page) => {
    await sees(page, /hold every ending of up to \d stones\. They also hold .*5 v 3\./);
    await open(page, '?view=puzzles&board=dimy&set=three-against-five');
    await sees(page, 'hold every ending of up to 6 stones');
    if (host === 'serve')
      assert.match(await page.locator('.command').textContent(), /build --board dimy .*--slice (3v5|5v3)/);
  },
);

visit(
  'under a move limit, Explore honours it and a review’s marks agree with the legend',
  '?view=review',
  async (page) => {
    // The book proves that b3-c3W loses, but not that it does so within the limit.
    await paste(page, '[NoCaptureLimit "30"] d3-e3A c3-d3A b3-c3W b4-b3A 0-1');
    await sees(page, 'After it: Black wins (presumed).');
    await sees(page, 'A presumed win is proved unless a repetition or the limit draws it.');
    assert.equal(await turnsListed(page), 'd3-e3A c3-d3A b3-c3W?? b4-b3A');
    assert.doesNotMatch(await page.locator('.summary').textContent(), /\?!/);

    await press(page, 'Open…');
    await paste(page, `[NoCaptureLimit "2"] [FEN "${WON}"] c1-d1 b2-c3 *`);
    await follow(page, 'Explore this position');
    await press(page, 'To the end');
    await sees(page, 'Draw: the limit of turns without a capture is reached.');
  },
);

visit('the best line is fetched when it is unfolded, and numbered as the game is', '?view=review', async (page) => {
  await paste(page, `[FEN "${WON} 0 17"] a4-a3 *`);
  await follow(page, 'Explore this position');
  await press(page, 'To the end');
  await sees(page, 'Black’s turns');
  assert.equal(await page.locator('.best-line li').count(), 0);
  await page.getByText('Best line').click();
  assert.equal(await page.locator('.best-line small').first().textContent(), '17...');
});

const OPEN = 'BB1B1B1BB/9/9/9/WW1W1W1WW w';

visit('a search is stopped, and keeps what was found', `?fen=${OPEN}`, async (page) => {
  await press(page, 'Search longer');
  await press(page, 'Stop');
  assert.equal(await button(page, 'Search longer').count(), 1);
  await sees(page, 'Estimate, not proved');
});

for (const [name, query, route, answer] of [
  ['review', '?view=review', /app\/review/, 'A proved mistake'],
  ['search for puzzles', '?view=puzzles&board=dimy&seed=1', /app\/puzzles/, 'Find the turn'],
]) {
  visit(
    `a ${name} is stopped, which cancels its request, and started again`,
    query,
    async (page) => {
      if (name === 'review') await paste(page, `[FEN "${WON}"] c1-d1 *`);
      await page.isAsked;
      await Promise.all([page.waitForEvent('requestfailed'), press(page, 'Stop')]);
      await sees(page, 'Stopped.');
      await press(page, 'Start again');
      await sees(page, answer);
    },
    {
      only: 'serve',
      async prepare(page) {
        let count = 0;
        page.isAsked = page.waitForRequest(route);
        await page.route(route, (request) => count++ > 0 && request.continue());
      },
    },
  );
}

visit(
  'the ranked turns keep their places under the pointer',
  `?fen=${OPEN}`,
  async (page) => {
    const names = () => page.locator('.ranking .name b').allTextContents();
    const first = page.locator('.ranking li').first();
    const { x, y } = await middle(first);
    await page.mouse.move(x, y);
    const before = await names();
    const { moves } = await ask(`app/position?fen=${OPEN}`, '');
    const scores = moves.map(({ fen, move }) => ({ fen, score: 10 * before.indexOf(move) }));
    page.estimate.resolve({ moves: scores });
    await button(page, 'Sort again').waitFor();
    assert.deepEqual([await names(), await middle(first)], [before, { x, y }]);
    await page.mouse.move(0, 0);
    await button(page, 'Sort again').waitFor({ state: 'detached' });
    assert.notDeepEqual(await names(), before);
  },
  {
    only: 'serve',
    async prepare(page) {
      const estimate = new Promise((resolve) => (page.estimate = { resolve }));
      await page.route(/app\/estimate/, async (route) => route.fulfill({ json: await estimate }));
      await page.route(/time=/, () => {});
    },
  },
);

visit(
  'on a phone a long list shows that it scrolls',
  `?fen=${OPEN}`,
  async (page) => {
    await page.locator('.ranking li').nth(9).waitFor();
    const list = page.locator('.ranking');
    await list.evaluate((element) => element.scrollIntoView({ block: 'end' }));
    // The bottom edge is shaded until the list's end is reached. No row's text reaches into this strip.
    const edge = async () => {
      const { x, y, width, height } = await list.boundingBox();
      return page.screenshot({ clip: { x: x + 0.72 * width, y: y + height - 3, width: 4, height: 1 } });
    };
    const shaded = await edge();
    await list.evaluate((element) => (element.scrollTop = element.scrollHeight));
    assert.notDeepEqual(await edge(), shaded);
  },
  // For a screenshot in Firefox, the driver adds a style that the page's policy forbids.
  { ...PHONE, skip: isFirefox },
);
