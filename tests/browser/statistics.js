// The plot in Statistics.

import assert from 'node:assert/strict';

import { PHONE, ask, isUsable, shows, visit } from './support.js';

visit(
  'a bar of the chosen slice gives its count, and opens a position of that length',
  '?view=statistics&board=dimy',
  async (page) => {
    await page.getByRole('combobox', { name: 'Mover – opponent' }).selectOption('2v2');
    const { count, fen } = (await ask('app/distances?board=dimy&slice=2v2')).losses[7];
    const bar = page.getByRole('link', {
      name: new RegExp(`^loss, 7 turns to a capture\\. Positions: ${count}$`, 'i'),
    });
    await bar.waitFor();
    await isUsable(page);
    await bar.click();
    await shows(page, fen);
    const { value, dtc } = await ask(`probe?fen=${fen}`);
    assert.deepEqual([value, dtc], ['loss', 7]);
    await page.goBack();
    await bar.waitFor();
  },
  PHONE,
);
