// A sheet of puzzles to print, with the answers on a page of their own.

/** @import { Visit } from '../lib/types.js' */

import { diagram } from '../board/diagram.js';
import { sideOf, sizeOf } from '../board/placement.js';
import { turnLine } from '../board/trail.js';
import { api } from '../lib/api.js';
import { button, h } from '../lib/dom.js';
import { boardName } from '../lib/fields.js';
import { named, t } from '../lib/language.js';
import { address, remember } from '../lib/navigation.js';
import { newSeed } from './puzzles.js';

const PUZZLES = 6;
const TURNS_SHOWN = 7;

/** @param {Visit} visit */
export async function sheet({ main, query, signal, forms }) {
  const words = t.sheet;
  const wanted = {
    board: query.get('board'),
    rules: query.get('rules') ?? forms.default.rules,
    set: query.get('set') ?? 'all',
    difficulty: query.get('difficulty') ?? 'easy',
    seed: query.get('seed') ?? newSeed(),
  };
  remember('sheet', wanted);
  const waiting = h('p', { role: 'status' }, t.puzzles.searching);
  main.append(waiting);
  const { puzzles } = await api.puzzles({ ...wanted, count: PUZZLES }, signal).finally(() => waiting.remove());

  const subtitle = [
    boardName(sizeOf(puzzles[0].fen)),
    named(t.ruleSets, wanted.rules),
    wanted.set !== 'all' && named(t.puzzles.sets, wanted.set),
    named(t.puzzles.difficulties, wanted.difficulty),
    words.number(wanted.seed),
  ];
  const page = (/** @type {string} */ title, /** @type {Node[]} */ ...content) =>
    h('section', { class: 'paper' }, h('h2', {}, title), h('p', {}, subtitle.filter(Boolean).join(' · ')), ...content);
  const problems = puzzles.map(({ fen }, at) => {
    const caption = h(
      'figcaption',
      {},
      h('b', {}, `${at + 1}. `),
      t.puzzles.toWin(sideOf(fen)),
      h('span', { class: 'blank' }),
    );
    return h('figure', {}, diagram(fen, { look: 'paper' }), caption);
  });
  const answers = puzzles.map(({ fen, line }) =>
    h('li', {}, h('b', {}, line[0].move), ` ${words.length(line.length)}`, turnLine(fen, line.slice(0, TURNS_SHOWN))),
  );

  main.append(
    h(
      'div',
      { class: 'buttons' },
      button(words.print, () => print(), { class: 'primary' }),
      h('a', { class: 'button', href: address('sheet', { ...wanted, seed: newSeed() }) }, words.another),
      h('a', { class: 'button', href: address('puzzles', { ...wanted, seed: null }) }, words.back),
    ),
    page(
      words.title,
      h('p', { class: 'pupil' }, words.pupil, h('span', { class: 'blank' })),
      h('p', {}, words.task),
      h('div', { class: 'problems' }, ...problems),
    ),
    page(words.answers, h('ol', { class: 'answers' }, ...answers)),
  );
}
