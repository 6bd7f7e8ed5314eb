// The way in for learners.

import assert from 'node:assert/strict';

import { PHONE, ask, enter, follow, inView, isUsable, press, sees, step, visit } from './support.js';

visit(
  'on a phone each lesson is in view, shows its rule, and leads on to the next',
  '',
  async (page) => {
    await follow(page, 'Learn to play');
    for (const { number, example, en } of (await ask('app/forms')).lessons) {
      await page.getByRole('heading', { name: `Lesson ${number} · ${en.title}` }).waitFor();
      for (const part of ['.lesson p', '.board [role=grid]', '.prompt p']) await inView(page.locator(part));
      assert.doesNotMatch(await page.locator('.lesson').textContent(), /write/i);
      assert.equal(await page.locator('.board .doomed').count(), 2);
      await enter(page, example.turn);
      await sees(page, `Well done: ${example.turn.move} takes`);
      if (number < 5) await follow(page, 'Next lesson');
    }
    await isUsable(page);
  },
  PHONE,
);

visit(
  'a lesson’s game keeps its rule in view, and ends in the next lesson',
  '?view=learn&lesson=2',
  async (page) => {
    await press(page, 'Play this lesson');
    await inView(page.getByText('land against enemy stones'));
    await step(page, 'c2', 'c3');
    await sees(page, 'Black played');
    await press(page, 'Resign');
    await follow(page, 'Next lesson');
    await sees(page, 'Lesson 3');
  },
  PHONE,
);
