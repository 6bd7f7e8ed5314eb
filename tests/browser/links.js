// Links that carry a study or a game, and play at a distance.

import assert from 'node:assert/strict';
import { deflateSync } from 'node:zlib';

import { linkOf, open, secondTab, withFriend } from './gestures.js';
import {
  PHONE,
  WON,
  button,
  follow,
  inView,
  isUsable,
  paste,
  point,
  press,
  saved,
  sees,
  shows,
  step,
  turnsListed,
  visit,
} from './support.js';

const STUDY = `[Event "Fihaonana & <b>é</b>"]
[NoCaptureLimit "30"]
[FEN "${WON} 4 17"]

{First} 17. c1-d1?! $14 {100% #1 [sure]} ({Rather} 17. a4-a3! b2-c3 (17... b2-c2 {no})) 17... b2-c3 (17... b2-c3 18. d1-e1) 0-1
`;

async function keptCount(page) {
  await follow(page, 'My games');
  await page.getByRole('button', { name: 'Download all' }).waitFor();
  return page.locator('.kept li').count();
}

visit('an address holds a whole study and the place in it, in its fragment', '?view=review', async (page) => {
  await paste(page, STUDY);
  await sees(page, 'Before this turn');
  await follow(page, 'Explore');
  await page.locator('.turns').getByRole('button', { name: 'b2-c2' }).click();
  const [link, record] = [await linkOf(page), await saved(page, 'Download')];
  assert.equal(new URL(link).search, '');
  await press(page, 'Copy the link');
  await sees(page, 'work only on this machine');

  await withFriend(page, async (friend) => {
    await friend.goto(`${link}.`);
    await shows(friend, '5/5/W4/2B2/2W2 w');
    assert.equal(await saved(friend, 'Download'), record);
    await step(friend, 'a3', 'a4');
    const longer = await linkOf(friend);

    // The sender's own link is his study, and the friend's becomes another beside it.
    await (await secondTab(page, link)).getByText('Rather').waitFor();
    assert.equal(await keptCount(page), 1);
    await page.goto(longer);
    await page.locator('.turns').getByRole('button', { name: 'a3-a4' }).waitFor();
    assert.equal(await keptCount(page), 2);
    await follow(page, 'Pasted record');
    await sees(page, 'Rather');
    assert.doesNotMatch(await turnsListed(page), /a3-a4/);
  });
});

visit('links of this release keep their meaning, and a damaged one is refused', '?view=games', async (page) => {
  const pack = (text) => deflateSync(text).toString('base64url');
  await open(page, `./#study=${pack('d3e3A {fohy} (e2e3A) c3d3A *')}&at=2`);
  await sees(page, 'Black’s turns');
  assert.equal(await turnsListed(page), 'd3-e3A (e2-e3A) c3-d3A');
  assert.ok(new URL(await linkOf(page)).hash.length < 70);
  await open(page, `?view=play#game=${pack('id=x&date=2027.01.02&board=5x5&distant=black&turns=b2c3A')}&turns=1`);
  await sees(page, 'White played b2-c3A. It is your turn.');

  const whole = pack('d3e3A c3d3A b3c3W *');
  for (const [fragment, cause] of [
    [`study=${whole.slice(0, -4)}`, 'cut short or altered'],
    [`study=${pack(' '.repeat(2 << 20))}`, 'cut short or altered'],
    [`study=${pack('a1a9 *')}`, 'a9'],
    ['game=%%', 'cut short or altered'],
    [`game=${pack('turns=a1a9')}`, 'a9'],
  ]) {
    await open(page, `?view=${fragment.startsWith('game') ? 'play' : 'explore'}&n=${fragment.length}#${fragment}`);
    await page.getByRole('alert').getByText(cause).waitFor();
  }
  assert.equal(await keptCount(page), 2);
});

visit(
  'two people play at a distance, and no link overwrites a game',
  `?view=play&fen=${WON}`,
  async (page) => {
    await press(page, 'New game');
    await page.getByLabel('At a distance').check();
    await page.locator('dialog').getByText('work only on this machine').waitFor();
    await isUsable(page);
    await press(page, 'Start the game');
    await sees(page, 'It is your turn.');
    await step(page, 'c1', 'd1');
    await sees(page, 'It is Black’s turn.');
    await inView(page.locator('.prompt').getByRole('button', { name: 'Copy the link' }));
    assert.equal(await page.locator('.board .live').count(), 0);
    const first = await linkOf(page);

    await withFriend(page, async (friend) => {
      await friend.goto(first);
      await sees(friend, 'White played c1-d1. It is your turn.');
      await sees(friend, 'Black · You');
      await step(friend, 'b2', 'c3');
      await sees(friend, 'It is White’s turn.');
      await page.goto(await linkOf(friend));
      await sees(page, 'Black played b2-c3. It is your turn.');
      await page.goto(first);
      await sees(page, 'That link is older');
      await shows(page, '5/W4/2B2/5/3W1 w');

      await press(friend, 'Take back');
      await step(friend, 'b2', 'a2');
      await page.goto(await linkOf(friend));
      await sees(page, 'That link differs');
      await sees(page, 'Black played b2-a2.');
      await press(page, 'Close');
      await press(page, 'Resign');
      await sees(page, 'Send the link, to show the end.');
      await friend.goto(await linkOf(page));
      await sees(friend, 'Black wins: White resigned.');
      assert.equal(await keptCount(friend), 1);
    });
    assert.equal(await keptCount(page), 2);
    await sees(page, 'your turn');
  },
  PHONE,
);

visit(
  'an invitation gives the other side, and a turn that comes in words can be entered by hand',
  `?view=play&fen=${WON}`,
  async (page) => {
    await press(page, 'New game');
    await page.getByLabel('At a distance').check();
    await page.getByRole('group', { name: 'You play' }).getByLabel('Black').check();
    await press(page, 'Start the game');
    await sees(page, 'It is White’s turn.');
    await withFriend(page, async (friend) => {
      await open(friend, '?view=review', page);
      await paste(friend, (await linkOf(page)).replace('127.0.0.1', 'club.example'));
      await sees(friend, 'White · You');
      // A link that is sent before the sender has played still gives the other side.
      await withFriend(page, async (third) => {
        await third.goto(await linkOf(friend));
        await sees(third, 'Black · You');
      });
    });
    await press(page, 'Enter their turn');
    await step(page, 'c1', 'd1');
    await sees(page, 'White played c1-d1. It is your turn.');
  },
);

visit('a game against the computer goes on in another browser', `?view=play&fen=${WON}`, async (page) => {
  await step(page, 'c1', 'd1');
  await sees(page, 'Black played');
  const [link, record] = [await linkOf(page), await saved(page, 'Download')];
  await withFriend(page, async (friend) => {
    await friend.goto(link);
    await sees(friend, 'Computer (easy)');
    // The computer's reply varies, and may force a capture.
    await point(friend, 'a4', 'can move')
      .or(point(friend, 'd1', 'can move'))
      .first()
      .waitFor();
    assert.equal(await saved(friend, 'Download'), record);
    await button(friend, 'Hint').waitFor();
  });
});
