// A round of the drill. Its opening and colour are in the address, and its turns in the history's entry.

/** @import { Place } from '../../store/state.js' */
/** @import { Color, Forms, Played, Setup } from '../../store/types.js' */

import { turnsBody } from '../../store/api.js';
import { address, shortSetup, stay } from '../../store/navigation.js';
import { NEW_POSITION, state, update } from '../../store/state.js';

/** @typedef {Played & {isOpen?: boolean, sound?: string}} DrillTurn An open turn is not proved sound, as `sound` is in its place. */

/**
 * @typedef {object} Round
 * @property {Setup} setup
 * @property {Played[]} opening The turns with which every round begins. A proof is traced along them.
 * @property {Color} side The player's.
 * @property {DrillTurn[]} turns Those played since.
 * @property {Played[]} moves The opening and those turns.
 */

/** An address of more turns could be too long for a server, so it gives their last position instead. */
const MAX_OPENING_TURNS = 100;

/**
 * @param {Forms} forms
 * @param {{setup: Setup, opening: Played[], side?: Color}} terms
 */
export function drillAddress(forms, { setup, opening, side }) {
  const start = opening.length > MAX_OPENING_TURNS ? { fen: opening.at(-1)?.fen } : { turns: turnsBody(opening).body };
  return address('drill', { ...shortSetup(setup, forms), ...start, side });
}

/**
 * @param {DrillTurn[]} turns
 * @param {Place} changes
 */
export function setTurns(turns, changes = {}) {
  const { seed, learnt } = state.place;
  update(NEW_POSITION);
  const kept = turns.map(({ move, fen, captures, isOpen, sound }) => ({ move, fen, captures, isOpen, sound }));
  stay({ seed, learnt, turns: kept, ...changes });
}
