// Review: the turn that decided a game, its course, and files of games.

import assert from 'node:assert/strict';

import {
  PHONE,
  WON,
  ask,
  button,
  follow,
  inView,
  isUsable,
  paste,
  press,
  saved,
  sees,
  shows,
  turnsListed,
  visit,
} from './support.js';
import { speak } from './gestures.js';

const NAME = '<img src=x onerror=alert(1)>';
const RECORD = `[White "${NAME}"]\n[FEN "${WON}"]\n\n1. c1-d1 {<b>too soon</b>} *\n`;

/** White loses at once, and the game is played to its end. */
async function lostGame() {
  const { moves } = await ask(`probe?fen=${WON}`);
  const { move, fen } = moves.find(({ value }) => value === 'loss');
  const { line } = await ask(`mainline?fen=${fen}`);
  return { move, fen, record: `[FEN "${WON}"] ${move} ${line.map((turn) => turn.move).join(' ')} 0-1` };
}

visit(
  'the deciding turn is shown with the better one, under a graph that leads through the game',
  '?view=review',
  async (page) => {
    const { move, fen, record } = await lostGame();
    await paste(page, record);
    await sees(page, 'The deciding turn, proved');
    await sees(page, 'Before this turn: White wins. After it: Black wins.');
    await shows(page, WON);
    assert.equal(await page.locator('.board :is(.mistake, .arrow)').count(), 2);
    await inView(page.locator('.graph'));
    await isUsable(page);
    await page.getByLabel('The course of the game').fill('1');
    await shows(page, fen);
    await page.locator('.board .refutation').first().waitFor();
    await page.locator('.summary .line button').first().waitFor();
    await press(page, 'Better: a4-a3');
    await page.getByRole('heading', { name: 'White wins, proved' }).waitFor();
    assert.ok((await turnsListed(page)).startsWith(`${move}?? (a4-a3)`));
  },
  PHONE,
);

visit(
  'where no turn is proved to decide, the largest swing is shown as an estimate',
  '?view=review',
  async (page) => {
    const answer = await ask('app/review', RECORD);
    const [judged, noted] = [answer.analysis.moves[0], answer.moves[0]];
    Object.assign(judged, { claim: 'loss', refutation: null, mark: null, estimate: { score: -310, best_score: 40 } });
    Object.assign(noted, { before: null, better: null, preferred: noted.better });
    answer.analysis.swing = { index: 0 };
    await page.route(/app\/review/, (route) => route.fulfill({ json: answer }));
    await paste(page, RECORD);
    await sees(page, 'The largest swing, only estimated');
    await sees(page, /The engine prefers a4-a3 \(≈\s\+0\.4\)/);
    await button(page, 'Engine: a4-a3').waitFor();
    assert.doesNotMatch(await page.locator('main').textContent(), /Before this turn|Better|deciding/);
    assert.equal(await turnsListed(page), 'c1-d1');
  },
  { only: 'serve' },
);

visit(
  'a record’s text stays text, and its errors and notes are in the reader’s language',
  '?view=review',
  async (page) => {
    await paste(page, '1. a1-a9');
    await sees(page, 'game 1, line 1');
    await speak(page, 'fr');
    await sees(page, "partie 1, ligne 1 : coup 1 (1. des Blancs) : a1-a9 est interdit : a9 n'est pas un point");
    await isUsable(page);
    await speak(page, 'en');

    await paste(page, RECORD);
    await sees(page, 'Before this turn: White wins. After it: Draw.');
    assert.equal(await page.locator('bdi').first().textContent(), NAME);
    assert.equal(await page.locator('.comment').textContent(), '<b>too soon</b>');
    assert.equal(await page.locator('main img, .comment b').count(), 0);
    await speak(page, 'fr');
    const noted = await saved(page, 'Télécharger avec les notes');
    assert.match(
      noted,
      /c1-d1\?\s\{<b>too soon<\/b>\}\s\{prouvé : la nulle, par 1\.\.\. [^}]*\}\s\(1\. a4-a3\s\{[^}]*prouvé\}\)/,
    );
  },
);

visit(
  'a file in UTF-16 keeps all its games, and a bad one is explained in view',
  '?view=review',
  async (page) => {
    const text = `\uFEFF[White "Équipe 1"]\n[Variant "Fanoron-Dimy"]\n1. b2-c3A *\n\n1. a1-a9 *\n\n${RECORD}`;
    const file = { name: 'club.fgn', mimeType: 'text/plain', buffer: Buffer.from(text, 'utf16le') };
    await page.getByLabel('Choose a file').setInputFiles(file);
    await page.getByRole('heading', { name: 'Équipe 1 – Black' }).waitFor();
    await page.reload();
    await page.getByLabel('Game', { exact: true }).selectOption('2');
    await inView(page.getByRole('alert').getByText('game 2, line 5'));
    assert.equal((await page.locator('.board').count()) + (await button(page, 'Download').count()), 0);
    await page.getByLabel('Game', { exact: true }).selectOption('3');
    await sees(page, 'A proved mistake');
    await follow(page, 'My games');
    await sees(page, '3 games');
    assert.equal(await saved(page, 'Download'), text.slice(1));
  },
  PHONE,
);

visit(
  'a file has tables of its games and its players, which lead to each game',
  '?view=review',
  async (page) => {
    const { move, record } = await lostGame();
    const second = `[White "rasoa"] [FEN "${WON}"] a4-a3 *`;
    await paste(page, `[White "Rasoa"] [Black "${NAME}"] ${record}\n\n1. a1-a9 *\n\n${second}`);
    await press(page, 'Review all 3 games');
    const link = page.getByRole('group', { name: 'Games' }).getByRole('link', { name: 'Game 3' });
    await link.waitFor();
    const rows = async (name) =>
      (await page.getByRole('group', { name }).locator('tbody tr').allInnerTexts()).map((row) =>
        row.replaceAll(/\s+/g, ' ').trim(),
      );
    const games = await rows('Games');
    assert.ok(games[0].startsWith(`Game 1 0-1 Rasoa 0% of 1 ${NAME} 100% of`) && games[0].endsWith(` 1. ${move}??`));
    assert.equal(games[2], 'Game 3 * rasoa 100% of 1 Black – –');
    assert.equal((await rows('Players')).at(-1), 'Rasoa 50% of 2 2 0 0 1 1 0');
    await isUsable(page);
    await link.click();
    await sees(page, 'No mistake was found');
    assert.equal((await rows('Games')).length, 3);
  },
  PHONE,
);
