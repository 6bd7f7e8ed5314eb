// A position's turns, best first, each of which can be previewed and played.

/** @import { Estimate, Played, Turn } from '../../lib/types.js' */

import { button, h } from '../../lib/dom.js';
import { t } from '../../lib/language.js';
import { badge, guessBadge } from '../../lib/values.js';

const PAGE = 60;

/** @typedef {{preview(turn: Played | undefined): unknown, play(): unknown}} Uses */

/**
 * A finger cannot hover, so its first touch shows the turn and its second plays it.
 * @param {import('../../lib/dom.js').Child[]} label
 * @param {Played} turn
 * @param {Uses} uses
 */
export function turnButton(label, turn, { preview, play }) {
  let isFirstTouch = false;
  const element = button(label, () => {
    if (!isFirstTouch) return play();
    isFirstTouch = false;
    element.focus({ preventScroll: true });
    return preview(turn);
  });
  element.addEventListener('pointerdown', (event) => {
    isFirstTouch = event.pointerType === 'touch' && document.activeElement !== element;
  });
  element.addEventListener('pointerenter', (event) => event.pointerType === 'touch' || preview(turn));
  element.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || preview(undefined));
  element.addEventListener('focus', () => element.matches(':focus-visible') && preview(turn));
  element.addEventListener('blur', () => preview(undefined));
  return element;
}

/**
 * The turns in the oracle's order. Unknown ones of which as much is proved go in the engine's.
 * @param {Turn[]} turns
 * @param {Estimate | undefined} estimate
 */
function ordered(turns, estimate) {
  const places = new Map(estimate?.moves.map((guess, place) => [guess.fen, place]));
  const place = (/** @type {Turn} */ turn) => places.get(turn.fen) ?? turns.length;
  const claims = [...new Set(turns.map((turn) => turn.claim))];
  const rank = (/** @type {Turn} */ turn) => claims.indexOf(turn.claim);
  return turns.toSorted((one, two) => rank(one) - rank(two) || (one.value === 'unknown' ? place(one) - place(two) : 0));
}

/** @param {Turn} turn */
function distance({ dtc, dte }) {
  const [name, turns] = dte === null ? /** @type {const} */ (['dtc', dtc]) : /** @type {const} */ (['dte', dte]);
  return h('span', { class: 'distance' }, turns !== null && t.explore[name](turns));
}

/**
 * @param {Turn[]} turns
 * @param {Estimate | undefined} estimate
 * @param {(turn: Turn) => Uses} usesOf
 */
export function ranking(turns, estimate, usesOf) {
  const guesses = new Map(estimate?.moves.map((guess) => [guess.fen, guess]));
  const waiting = ordered(turns, estimate);
  const list = h('ol', { class: 'ranking' });

  /** @param {Turn} turn */
  function row(turn) {
    const guess = turn.value === 'unknown' && guesses.get(turn.fen);
    const notes = [
      (turn.claim === 'not-loss' || turn.claim === 'not-win') && t.halves[turn.claim],
      turn.captures.length > 0 && t.takes(turn.captures.join(', ')),
      turn.sacrifice && t.explore.sacrifice,
    ];
    const name = h(
      'span',
      { class: 'name' },
      h('b', {}, turn.move),
      ' ',
      h('small', {}, notes.filter(Boolean).join(' · ')),
    );
    const label = [guess ? guessBadge(guess.score) : badge(turn.value), ' ', name, ' ', distance(turn)];
    return h('li', { class: turn.value }, turnButton(label, turn, usesOf(turn)));
  }

  const more = button('', () => {
    const first = list.childElementCount;
    extend();
    list.children[first].querySelector('button')?.focus();
  });
  function extend() {
    list.append(...waiting.splice(0, PAGE).map(row));
    more.textContent = t.explore.more(waiting.length);
    more.hidden = waiting.length === 0;
  }
  extend();
  return h('div', { class: 'scroller' }, list, more);
}
