// A position's value in words, and where the tables end.

/** @import { Answer, Estimate, Reach } from '../../lib/types.js' */

import { other, sideOf } from '../../board/placement.js';
import { h } from '../../lib/dom.js';
import { t } from '../../lib/language.js';
import { SIGNS, command, guessText } from '../../lib/values.js';

/**
 * How far the tables go, and the command that takes them further.
 * @param {Reach} reach
 */
export function limit({ stones, build }) {
  if (!build) return h('p', { class: 'limit' }, t.tables.complete);
  return h('p', { class: 'limit' }, stones ? t.tables.upTo(stones) : t.tables.none, ' ', command(build));
}

/**
 * @param {Answer} answer
 * @param {Reach} reach
 * @param {Estimate} [estimate]
 */
export function verdict({ fen, value, claim, source, dtc, dte, moves }, reach, estimate) {
  const side = sideOf(fen);
  const words = t.explore;
  const headline = {
    win: t.wins(side),
    loss: t.wins(other(side)),
    draw: t.values.draw,
    unknown: claim === 'not-loss' || claim === 'not-win' ? words.half[claim](side) : words.beyond,
  }[value];
  const best = value === 'unknown' && estimate?.moves[0];
  const details = [
    moves.length > 0 ? `${t.toMove(side)}.` : t.gameOver,
    value === 'draw' && words.drawn,
    source && source !== 'rules' && source !== 'tables' && words.sources[source],
    dte && words.endsIn(dte),
    !dte && dtc && dtc > 1 && words.capturesIn(dtc),
    value === 'unknown' && !best && words.unknown,
  ];
  const isPartial = value === 'unknown' || moves.some((turn) => turn.value === 'unknown');
  return [
    h(
      'div',
      { class: `verdict ${value}` },
      h('b', { 'aria-hidden': 'true' }, SIGNS[value]),
      h('div', {}, h('h2', {}, headline), h('p', {}, details.filter(Boolean).join(' '))),
    ),
    best && h('p', { class: 'guessed' }, h('b', {}, guessText(best.score)), ' ', words.guessed(side)),
    (isPartial || !reach.stones) && limit(reach),
  ];
}
