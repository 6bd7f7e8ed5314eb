// What stands beside a game: its players, its turns, and its step of the ladder.

/** @import { Color, Lesson, Standing } from '../../lib/types.js' */
/** @import { Match } from './match.js' */

import { other, readPlacement, sideOf, sizeOf } from '../../board/placement.js';
import { turnLine } from '../../board/trail.js';
import { h } from '../../lib/dom.js';
import { boardName } from '../../lib/fields.js';
import { language, named, t } from '../../lib/language.js';
import { stone } from '../../lib/values.js';
import { isEngine } from './match.js';

/**
 * @param {Match} match
 * @param {Standing} standing
 */
export function scoresheet(match, { start, moves, end, vela_on: isVelaOn }) {
  const words = t.play;
  const fen = moves.at(-1)?.fen ?? start;
  const stones = [...readPlacement(fen).stones.values()];
  const { vela, threshold = 0, rules = '' } = match.setup;

  /** @param {Color} side */
  function seat(side) {
    const player = isEngine(match, side)
      ? `${words.engine} (${named(words.levels, match.level).toLowerCase()})`
      : words.you;
    const isActive = !end && side === sideOf(fen);
    const count = h('small', {}, t.stones(stones.filter((color) => color === side).length));
    return h(
      'p',
      { class: isActive && 'active', 'aria-current': isActive && 'step' },
      stone(side),
      t.sides[side],
      match.engine && ` · ${player}`,
      count,
    );
  }

  const title = [boardName(sizeOf(start)), named(t.ruleSets, rules), vela && 'vela'].filter(Boolean).join(' · ');
  return [
    h('h2', {}, title),
    h('div', { class: 'seats' }, seat('black'), seat('white')),
    vela && h('p', { class: 'note' }, isVelaOn ? words.velaOn(vela, other(vela), threshold) : words.velaOff),
    moves.length > 0 &&
      h(
        'div',
        { class: 'scroller short', tabindex: 0, role: 'group', 'aria-label': words.turns },
        turnLine(start, moves),
      ),
  ];
}

/**
 * A paragraph that begins with a blank is a drawing.
 * @param {Lesson} lesson
 */
export function lessonText(lesson) {
  const { title, text } = lesson[language];
  return [
    h('h2', { class: 'title' }, `${t.play.step(lesson.number)} · ${title.replace(' :', t.colon)}`),
    ...text.split('\n\n').map((part) => h(part.startsWith(' ') ? 'pre' : 'p', {}, part)),
  ];
}
