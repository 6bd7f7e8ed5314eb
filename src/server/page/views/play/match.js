// A game as the browser keeps it: who plays, at what, and the turns so far.

/** @import { Color, Forms, Setup } from '../../lib/types.js' */

import { other, sizeOf } from '../../board/placement.js';
import { load } from '../../lib/storage.js';

/**
 * @typedef {object} Match
 * @property {Setup} setup
 * @property {Color} first Who makes the first turn.
 * @property {Color | null} engine The engine's side, if it plays.
 * @property {string} level
 * @property {number} [lesson]
 * @property {string} seed Makes a level's choices the same after a reload.
 * @property {string} date
 * @property {string[]} turns
 */

/** What every game gets anew. */
export function fresh() {
  const now = new Date();
  const date = [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, '0'));
  return { seed: String(Math.floor(Math.random() * 1e9)), date: date.join('.'), turns: [] };
}

/** The last game played in this browser. The server judges its turns. */
export function savedMatch() {
  const match = /** @type {Match | null} */ (load('match'));
  return match?.setup && Array.isArray(match.turns) ? match : null;
}

/**
 * @param {Match} match
 * @param {Color} side
 */
export function isEngine(match, side) {
  return match.engine === side;
}

/** @param {Match} match */
export function parametersOf({ setup, engine, level, lesson, seed, date }) {
  return { ...setup, lesson, seed, date, ...(engine && { [engine]: `Fanorona (${level})` }) };
}

/**
 * The game before a person's last turn; the same game if there was none.
 * @param {Match} match
 */
export function withoutLastTurn(match) {
  const at = match.turns.findLastIndex((_, ply) => !isEngine(match, ply % 2 ? other(match.first) : match.first));
  return at < 0 ? match : { ...match, turns: match.turns.slice(0, at) };
}

/**
 * The vela that follows a decided game, if its board has one and it is no step of the ladder.
 * @param {Match} match
 * @param {Color} loser
 * @param {string} start
 * @param {Forms} forms
 * @returns {Match | null}
 */
export function rematch(match, loser, start, forms) {
  const board = forms.boards.find(({ size }) => size === sizeOf(start));
  if (!board || board.stones < 2 || (match.lesson && match.lesson < forms.lessons.length)) return null;
  const setup = { ...match.setup, fen: null, board: board.size, vela: loser };
  setup.threshold ??= board.threshold;
  return { ...match, ...fresh(), setup, first: loser, lesson: undefined };
}
