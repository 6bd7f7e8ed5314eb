// Values as they are shown: always a sign and a word, with colour only to help.

/** @import { Color, Value } from './types.js' */

import { h } from './dom.js';
import { numeral, t } from './language.js';

/** A score beyond this says that the search saw the game decided. */
const LARGEST_ESTIMATE = 10_000;

export const SIGNS = { win: '▲', draw: '=', loss: '▼', unknown: '?' };

/** @param {Value} value */
export function badge(value) {
  return h('span', { class: `badge ${value}` }, h('b', { 'aria-hidden': 'true' }, SIGNS[value]), t.values[value]);
}

/**
 * What the engine believes, in stones.
 * @param {number} score In hundredths of a stone.
 */
export function guessText(score) {
  if (Math.abs(score) > LARGEST_ESTIMATE) return `≈ ${t.values[score > 0 ? 'win' : 'loss'].toLowerCase()}`;
  const digits = { minimumFractionDigits: 1, maximumFractionDigits: 1 };
  return `≈ ${numeral(score / 100, { ...digits, signDisplay: 'exceptZero' }).replace('-', '−')}`;
}

/** @param {number} score */
export function guessBadge(score) {
  return h('span', { class: 'badge guess' }, h('span', { class: 'unseen' }, `${t.estimate} `), guessText(score));
}

/** @param {Color} color */
export function stone(color) {
  return h('span', { class: `stone ${color}`, 'aria-hidden': 'true' });
}

/**
 * A shell command to copy.
 * @param {string} text
 */
export function command(text) {
  const words = text.split(' ').flatMap((word) => [' ', h('span', {}, word)]);
  return h('code', { class: 'command' }, ...words.slice(1));
}
