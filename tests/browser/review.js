import assert from 'node:assert/strict';

import { isUsable, press, saved, sees, shows, visit } from './support.js';

const NAME = '<img src=x onerror=alert(1)>';
const RECORD = `[White "${NAME}"]\n[FEN "5/W4/5/1B3/2W2 w"]\n\n1. c1-d1 {<b>too soon</b>} *\n`;

visit('a pasted record shows the turn that let the win go, and its text stays text', '?view=review', async (page) => {
  await page.getByLabel('Or paste the record').fill('1. a1-a9');
  await press(page, 'Review the game');
  await sees(page, 'game 1, line 1');

  await page.getByLabel('Or paste the record').fill(RECORD);
  await press(page, 'Review the game');
  await sees(page, 'Before this turn: White wins. After it: Draw.');
  await shows(page, '5/W4/5/1B3/3W1 b');
  assert.equal(await page.locator('bdi').first().textContent(), NAME);
  assert.equal(await page.locator('blockquote').textContent(), '<b>too soon</b>');
  assert.equal(await page.locator('main img, blockquote b').count(), 0);
  await isUsable(page);
  await press(page, 'Better: a4-a3');
  await shows(page, '5/W4/5/1B3/2W2 w');
  assert.match(await saved(page, 'Download with notes'), /c1-d1\?\s\{<b>too soon<\/b>\}[^]*\(1\. a4-a3/);
});

visit('a file of several games, in UTF-16, is opened', '?view=review', async (page) => {
  const buffer = Buffer.from(`\uFEFF[White "Équipe 1"]\n[Variant "Fanoron-Dimy"]\n1. c2-c3A *\n\n${RECORD}`, 'utf16le');
  await page.getByLabel('Choose a file').setInputFiles({ name: 'games.fgn', mimeType: 'text/plain', buffer });
  await page.getByRole('heading', { name: 'Équipe 1 – Black' }).waitFor();
  await page.getByLabel('Game', { exact: true }).selectOption('2');
  await sees(page, 'The value changed at:');
});
