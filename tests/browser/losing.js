// Work that must not be lost: to taking back, a held key, a deletion, a reload, or a browser that forgets.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { drag, hasStored, holdEnter, open, secondTab, speak, withFriend } from './gestures.js';
import {
  CHAIN,
  WON,
  button,
  follow,
  isFirefox,
  isUsable,
  paste,
  point,
  press,
  saved,
  sees,
  shows,
  step,
  turnsListed,
  twoPlayers,
  visit,
} from './support.js';

/** What the page of version 0.2 stored: two matches, a review with a variation, a study, and an edited record. */
const RELEASED = JSON.parse(readFileSync(new URL('../fixtures/browser-0.2.json', import.meta.url), 'utf8'));

const rows = (page) => page.locator('.kept li');
const storedGames = (page) =>
  page.evaluate(() => Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.includes('.game.'))));

async function fillLibrary(page) {
  await page.evaluate((stored) => Object.assign(localStorage, stored) && null, RELEASED);
  await open(page, '?view=games');
  await rows(page).nth(3).waitFor();
}

async function restore(page, text) {
  const file = { name: 'games.json', mimeType: 'application/json', buffer: Buffer.from(text) };
  await page.getByLabel('Restore').setInputFiles(file);
}

/** Opens each of the games of `RELEASED`, from their list. */
async function opensWhole(page) {
  assert.deepEqual(await rows(page).getByRole('link').allTextContents(), [
    'Pasted record',
    'Study: b2-c3A',
    'Two players',
    'Against the computer (easy)',
  ]);
  for (const [name, record] of [
    ['Pasted record', /\[White "Rabe"\][^]*1\. c1-d1 \{too soon\} \(1\. a4-a5\) \*/],
    ['Study: b2-c3A', /Dimy[^]*1\. b2-c3A \(1\. c2-c3A\) \*/],
    ['Two players', /2027\.01\.02[^]*1\. c1-d1 \(1\. a4-a3\) 1\.\.\. b2-c3 \*/],
    ['Against the computer (easy)', /Fanorona \(easy\)[^]*1\. a3-b3A 1-0/],
  ]) {
    await follow(page, name);
    await page.locator('.board').waitFor();
    assert.match(await saved(page, 'Download'), record);
    await follow(page, 'My games');
  }
}

visit('the games that version 0.2 kept open whole', '?view=games', async (page) => {
  await fillLibrary(page);
  await opensWhole(page);
});

visit('a backup of version 1 is restored whole', '?view=games', async (page) => {
  await restore(page, readFileSync(new URL('../fixtures/backup-1.json', import.meta.url)));
  await sees(page, '4 games restored.');
  await opensWhole(page);
});

visit('looking back at a finished game changes nothing', `?view=play&fen=${WON}`, async (page) => {
  await twoPlayers(page);
  await step(page, 'c1', 'd1');
  await step(page, 'b2', 'c3');
  await press(page, 'Resign');
  await sees(page, 'Black wins: White resigned.');
  await follow(page, 'My games');
  await follow(page, 'Two players');
  const before = await storedGames(page);
  for (let count = 0; count < 3; count++) await press(page, 'Take back');
  await shows(page, WON);
  await sees(page, 'The finished game is kept');
  assert.deepEqual(await storedGames(page), before);

  await step(page, 'a4', 'a3');
  assert.match(await saved(page, 'Download'), /1\. a4-a3 \*/);
  await follow(page, 'My games');
  await rows(page).filter({ hasText: '2 turns · Black wins' }).waitFor();
  assert.equal(await rows(page).count(), 2);
});

visit('a held Enter is one press, and every deletion can be undone', '?view=games', async (page) => {
  await fillLibrary(page);
  await holdEnter(page, button(page, 'Delete'));
  assert.equal(await rows(page).count(), 3);
  await page.keyboard.press('Enter');
  assert.equal(await rows(page).count(), 2);
  for (const count of [3, 4]) {
    await button(page, 'Undo').press('Enter');
    assert.equal(await rows(page).count(), count);
  }
  assert.match(await saved(page, 'Download'), /\(1\. a4-a5\)/);

  await open(page, `?fen=${CHAIN}`);
  await point(page, 'c3', 'can move').click();
  await holdEnter(page, point(page, 'd3', 'can be reached'));
  await sees(page, 'can capture in two ways');
  await shows(page, CHAIN);
});

visit('a record is downloaded with its variations, and pasted again as it was', '?view=review', async (page) => {
  const text = 'd3-e3A c3-d3A';
  await paste(page, text);
  await follow(page, 'Explore this position');
  await press(page, 'To the end');
  await press(page, 'Delete');
  await press(page, 'To the start');
  await step(page, 'e2', 'e3');
  await follow(page, 'My games');
  assert.match(await saved(page, 'Download'), /1\. d3-e3A \(1\. e2-e3A\) \*/);

  await press(page, 'Open a record');
  await paste(page, text);
  assert.match(await turnsListed(page), /^d3-e3A\S* c3-d3A\S*$/);
  await follow(page, 'My games');
  assert.equal(await rows(page).count(), 2);
});

visit(
  'a file is downloaded with the edited game in its place, and the others untouched',
  '?view=review',
  async (page) => {
    const [first, bad] = ['[Event "one"]\n1. e2-e3A   *\n', '[Event "bad"]\n1. a1-a9 *\n'];
    await paste(page, `${first}\n[Event "two"]\n[FEN "${WON}"]\n1. c1-d1 *\n\n${bad}`);
    await page.locator('.unreadable').getByRole('link', { name: 'Game 3' }).waitFor();
    await page.getByLabel('Game', { exact: true }).selectOption('2');
    await sees(page, 'A proved mistake');
    await step(page, 'a4', 'a5');
    await follow(page, 'My games');
    const text = await saved(page, 'Download');
    assert.ok(text.startsWith(first) && text.endsWith(bad), text);
    assert.deepEqual(text.match(/c1-d1.*/g), ['c1-d1 (1. a4-a5) *']);
  },
);

visit(
  'a deleted line can be brought back after other steps, and joins what was played since',
  `?fen=${WON}`,
  async (page) => {
    await step(page, 'c1', 'd1');
    await step(page, 'b2', 'c3');
    await step(page, 'd1', 'e1');
    await press(page, 'One turn back');
    await press(page, 'Delete');
    await press(page, 'One turn back');
    await step(page, 'c1', 'd1');
    await step(page, 'b2', 'c3');
    await step(page, 'a4', 'a5');
    await press(page, 'Undo');
    assert.equal(await turnsListed(page), 'c1-d1 b2-c3 d1-e1 (a4-a5)');
  },
);

visit('undoing a deletion keeps the turns that another tab has played since', `?view=play&fen=${WON}`, async (page) => {
  await twoPlayers(page);
  await step(page, 'c1', 'd1');
  await point(page, 'b2', 'can move').waitFor();
  const list = await secondTab(page, '?view=games');
  await press(list, 'Delete');
  await page.bringToFront();
  while (JSON.stringify(await storedGames(page)).includes('c1-d1'));
  await step(page, 'b2', 'c3');
  await list.bringToFront();
  await hasStored(list, 'b2-c3');
  await press(list, 'Undo');
  await list.reload();
  assert.match(await saved(list, 'Download'), /1\. c1-d1 b2-c3 \*/);
});

visit('a set-up outlives a reload and a change of view', `?fen=${WON}`, async (page) => {
  await press(page, 'Set up');
  await point(page, 'e5').click();
  await drag(page, 'b2', 'e2');
  const placed = '4W/W4/5/4B/2W2 w';
  await shows(page, placed);
  await page.reload();
  await shows(page, placed);
  await follow(page, 'Statistics');
  await follow(page, 'Explore');
  await shows(page, placed);
  await press(page, 'Cancel');
  await page.reload();
  await shows(page, WON);
});

visit(
  'the browser is asked to keep the games, and a backup restores them all without overwriting any',
  `?fen=${WON}`,
  async (page) => {
    await follow(page, 'My games');
    await sees(page, 'Safari does after a week');
    await fillLibrary(page);
    await isUsable(page);
    const backup = await saved(page, 'Download all');
    await withFriend(page, async (friend) => {
      await open(friend, '?view=games', page);
      await restore(friend, backup.replace('a4-a5', 'a4-a6'));
      await sees(friend, 'cut short or altered');
      await restore(friend, '1. d3-e3A *');
      await sees(friend, 'was not made by');
      await restore(friend, `\uFEFF${JSON.stringify(JSON.parse(backup), null, 2)}\r\n`);
      await sees(friend, '4 games restored.');
      assert.deepEqual(await storedGames(friend), await storedGames(page));
    });

    await follow(page, 'Two players');
    await step(page, 'a4', 'a5');
    await follow(page, 'My games');
    await sees(page, 'has agreed to keep them');
    await restore(page, backup);
    await sees(page, '1 game restored.');
    await restore(page, backup);
    await sees(page, 'all here already');
    const lengths = await rows(page).filter({ hasText: 'Two players' }).locator('.note').allTextContents();
    assert.deepEqual(
      lengths.map((text) => text.match(/\d turns/)[0]),
      ['3 turns', '2 turns'],
    );
  },
  {
    prepare: (page) => page.addInitScript(() => Object.assign(navigator.storage ?? {}, { persist: async () => true })),
  },
);

visit(
  'notes are replaced, not doubled, when a record is downloaded again in another language',
  '?view=review',
  async (page) => {
    const old = '{A proved mistake: 1. c1-d1?} 1. c1-d1! {mine} {Before this turn: White wins. After it: Draw.}';
    await paste(page, `[FEN "${WON}"] ${old} *`);
    await sees(page, 'Better: a4-a3');
    const english = await saved(page, 'Download with notes');
    assert.doesNotMatch(english, /Before this turn|A proved mistake/);
    await press(page, 'Open…');
    await paste(page, english);
    await sees(page, 'Better: a4-a3');
    assert.equal(await saved(page, 'Download with notes'), english);
    await speak(page, 'fr');
    const french = await saved(page, 'Télécharger avec les notes');
    assert.match(french, /c1-d1\?\s\{mine\}\s\{prouvé : la nulle[^}]*\}\s\{était noté !\}/);
    assert.deepEqual([french.match(/\{/g).length, /Before|proved/.test(french)], [english.match(/\{/g).length, false]);
  },
);

visit(
  'downloads are named after their games',
  '?view=games',
  async (page) => {
    await fillLibrary(page);
    const names = [];
    for (const row of await rows(page).all()) {
      const saving = page.waitForEvent('download');
      await row.getByRole('button', { name: 'Download' }).click();
      names.push((await saving).suggestedFilename().replace(/-\d{4}-\d\d-\d\d-\d{4}\.fgn$/, ''));
    }
    assert.deepEqual(names, ['Rabe-Black', 'Study-b2-c3A', 'Two-players', 'Against-the-computer-easy']);
  },
  { skip: isFirefox },
);
