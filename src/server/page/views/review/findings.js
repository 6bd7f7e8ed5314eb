// An analysis in words and signs. What is proved is kept apart from what is estimated.

/** @import { Color, Review, Value } from '../../lib/types.js' */

import { other, sideOf } from '../../board/placement.js';
import { button, h } from '../../lib/dom.js';
import { t } from '../../lib/language.js';
import { address } from '../../lib/navigation.js';
import { guessText, stone } from '../../lib/values.js';

/** @typedef {(at: number) => unknown} Go Shows the position after so many turns. */

/**
 * @param {Value} value
 * @param {Color} side Whose value it is.
 */
function outcome(value, side) {
  return { win: t.wins(side), loss: t.wins(other(side)), draw: t.values.draw, unknown: t.review.unproved }[value];
}

/**
 * @param {Review} review
 * @param {number} index
 */
function turnName({ analysis, moves }, index) {
  return `${analysis.moves[index].number} ${moves[index].move}${analysis.moves[index].mark ?? ''}`;
}

/**
 * @param {Review['games'][number]} game
 * @param {number} index
 */
export function gameName({ white, black, result, error }, index) {
  return `${index + 1}. ${error ? t.review.badGame : `${white ?? t.sides.white} – ${black ?? t.sides.black} ${result}`}`;
}

/**
 * The players, and where the game turned.
 * @param {Review} review
 * @param {Go} go
 */
export function overview(review, go) {
  const { analysis, cut_short: isCutShort, warning } = review;
  const { White, Black, Event, Site, Date: date } = analysis.tags;
  const words = t.review;
  const lost = analysis.earliest_loss?.index;
  const changes = analysis.moves.flatMap(({ mistake }, index) => (mistake || index === lost ? [index] : []));
  const link = (/** @type {number} */ index) => button(turnName(review, index), () => go(index + 1));
  const isSure = changes.some((index) => analysis.moves[index].mistake);
  const occasion = [Event, Site, date, analysis.result].filter((part) => part && !/^[?.*]+$/.test(part));
  return [
    h('h2', { class: 'title' }, h('bdi', {}, White ?? t.sides.white), ' – ', h('bdi', {}, Black ?? t.sides.black)),
    occasion.length > 0 && h('p', { class: 'note' }, occasion.join(' · ')),
    h('p', {}, changes.length === 0 ? words.unchanged : words[isSure ? 'changed' : 'firstLost']),
    changes.length > 0 && h('div', { class: 'buttons turning' }, ...changes.map(link)),
    isCutShort && h('p', { class: 'note' }, words.cutShort),
    warning && h('p', { class: 'wrong' }, warning),
  ];
}

/**
 * What is known after `at` turns.
 * @param {Review} review
 * @param {number} at
 * @param {() => unknown} compare Shows the better turn on the board.
 */
export function commentary(review, at, compare) {
  const { analysis, moves } = review;
  const words = t.review;
  const [judged, turn] = [analysis.moves[at - 1], moves[at - 1]];
  const fen = turn?.fen ?? analysis.fen;
  const explore = h('a', { class: 'button', href: address('explore', { fen, rules: analysis.rules }) }, t.toExplorer);
  const quotes = (turn ?? review).comments.map((comment) => h('blockquote', {}, comment));
  if (!turn) {
    const value = h('p', {}, `${outcome(analysis.value, sideOf(fen))}.`);
    return [h('h2', {}, words.beginning), value, ...quotes, h('div', { class: 'buttons' }, explore)];
  }
  const side = other(sideOf(fen));
  const { value, before, claim, mistake, estimate } = judged;
  const bound = claim?.startsWith('not-') && words.holds(claim === 'not-loss' ? side : other(side));
  const now = bound || outcome(value, side);
  const was = before === 'unknown' ? words.holds(side) : outcome(before, side);
  return [
    h('h2', { class: mistake ? 'title wrong' : 'title' }, stone(side), turnName(review, at - 1)),
    h('p', {}, mistake ? words.change(was, now) : `${now}.`),
    estimate &&
      value === 'unknown' &&
      h('p', { class: 'guessed' }, h('b', {}, guessText(estimate.score)), ' ', t.explore.guessed(side)),
    ...quotes,
    h(
      'div',
      { class: 'buttons' },
      turn.instead &&
        button(words[mistake ? 'better' : 'preferred'](turn.instead.move), compare, { class: mistake && 'primary' }),
      explore,
    ),
  ];
}

/**
 * @param {Review} review
 * @param {Go} go
 */
export function scoreLine({ analysis, moves }, go) {
  const items = analysis.moves.map(({ number, mark, mistake }, index) => {
    const turn = button(`${moves[index].move}${mark ?? ''}`, () => go(index + 1), {
      'data-at': true,
      class: mistake && 'marked',
    });
    return h('li', {}, (index === 0 || !number.endsWith('..')) && h('small', {}, number), turn);
  });
  return h('div', { class: 'scroller short' }, h('ol', { class: 'line' }, ...items));
}

/**
 * The game from left to right: up for White and down for Black, solid where proved and hollow where estimated.
 * @param {Review} review
 * @param {Go} go
 */
export function timeline({ analysis, moves }, go) {
  const bars = analysis.moves.map(({ value, estimate, mark }, index) => {
    const sign = sideOf(moves[index].fen) === 'black' ? 1 : -1;
    const lead = sign * { win: 1, draw: 0, loss: -1, unknown: 0.85 * Math.tanh((estimate?.score ?? 0) / 400) }[value];
    const kind = value === 'unknown' ? 'guess' : (['black', 'level', 'white'][lead + 1] ?? '');
    const bar = h('i', { class: kind, hidden: value === 'unknown' && !estimate });
    bar.style.top = `${50 - 50 * Math.max(lead, 0)}%`;
    bar.style.height = `${50 * Math.abs(lead)}%`;
    const column = h('span', { 'data-at': true }, bar, mark && h('b', {}, mark));
    column.addEventListener('click', () => go(index + 1));
    return column;
  });
  // The list of turns says all this in words, and serves the keyboard.
  return h(
    'figure',
    { class: 'timeline', hidden: bars.length === 0 },
    h('div', { 'aria-hidden': 'true' }, ...bars),
    h('figcaption', { class: 'note' }, t.review.timeline),
  );
}
