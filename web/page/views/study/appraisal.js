// What is known of the position on the board. It is looked up at once, and then searched while the user stays on it.

/** @import { Failure } from '../../store/requests.js' */
/** @import { Appraisal, Chances, Estimate, Turn } from '../../store/types.js' */
/** @import { Cursor } from './cursor.js' */

import { bounded, isExact } from '../../parts/values.js';
import { api, turnsBody } from '../../store/api.js';
import { hasLasted } from '../../store/requests.js';
import { state } from '../../store/state.js';

/** @typedef {Turn & {score?: number, chances?: Chances}} Ranked A turn whose value is open has the engine's estimate, once that has come. */

/**
 * @typedef {object} Knowledge
 * @property {Appraisal} [position]
 * @property {Failure} [failure]
 * @property {Ranked[]} turns Best first.
 * @property {Chances} [chances] Those of a position whose value is open.
 * @property {boolean} [isOpen] Whether any of the values is not exact.
 * @property {boolean} [isSearching]
 * @property {number[]} [searched] The seconds of each search that has been answered.
 */

/** Someone who steps quickly through a game should not start a search at each step. */
const PAUSE_MILLISECONDS = 250;
/** The most searches that the page starts by itself, while the API is unpacking a proof or solving a vela. */
const MAX_ROUNDS = 5;

/**
 * The seconds of the next search that the page starts by itself; nothing if it has searched enough.
 * @param {number} round
 * @param {Appraisal} position What the last round gave.
 */
function usualSeconds(round, { claim, cut_short: isCutShort }) {
  if (round === 1) return 1;
  return (round === 2 && !isExact(claim)) || (round <= MAX_ROUNDS && isCutShort) ? 3 : undefined;
}

/**
 * A turn's sort key. A proved win comes first and a proved loss last; a draw counts as 0, and an open turn as its estimate.
 * @param {Ranked} turn
 */
function worth({ claim, score = 0 }) {
  if (isExact(claim)) return { win: 1e6, draw: 0, loss: -1e6 }[claim];
  return score + (claim ? { 'not-loss': 0.5, 'not-win': -0.5 }[claim] : -0.25);
}

/**
 * @param {Cursor} cursor
 * @returns {Knowledge}
 */
export function appraise({ study, terms, setup, turns: played }) {
  const body = turnsBody(played);
  const quick = api.position(terms, body);
  if (!quick.answer) return { failure: quick.failure, turns: [] };
  let position = quick.answer;
  if (position.end) return { position, turns: [] };
  // The static site gives the book's value first, while it fetches what the turns need.
  if (position.provisional) return { position, turns: [], isSearching: true };
  const isOpen = () => ![position, ...position.moves].every(({ claim }) => isExact(claim));
  const isUnfinished = isOpen() || position.cut_short;
  let [isSearching, estimate] = [isUnfinished, /** @type {Estimate | undefined} */ (undefined)];
  const searched = [];
  // Once the user has stopped or added a search, `state.searches` lists exactly those that are wanted.
  if (isUnfinished && (state.searches ?? hasLasted(`${study.id} ${body.body}`, PAUSE_MILLISECONDS))) {
    if (isOpen()) estimate = api.estimate(setup).answer;
    for (let round = 1; ; round++) {
      const time = state.searches ? state.searches[round - 1] : usualSeconds(round, position);
      const search = time ? api.position({ ...terms, time, round }, { ...body, isOptional: true }) : {};
      isSearching = Boolean(time && !search.answer && !search.failure);
      if (!time || !search.answer) break;
      position = search.answer;
      searched.push(time);
    }
  }

  const estimates = new Map(estimate?.moves.map((turn) => [turn.fen, turn]));
  const scored = position.moves.map((turn) => {
    const found = isExact(turn.claim) ? undefined : estimates.get(turn.fen);
    return { ...turn, score: found && bounded(found.score, turn.claim), chances: found?.estimate };
  });
  const turns = scored.toSorted(
    (one, two) => worth(two) - worth(one) || Number(two.follows_proof) - Number(one.follows_proof),
  );
  const chances = (!isExact(position.claim) && estimate?.estimate) || undefined;
  return { position, turns, chances, isOpen: isOpen(), isSearching, searched };
}
