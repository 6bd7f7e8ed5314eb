// The server's routes.

/** @import { Parameters } from './navigation.js' */
/** @import { Answer, Estimate, Forms, Played, Reach, Review, SliceStats, Standing, Step, Value } from './types.js' */

import { t } from './language.js';
import { queryOf } from './navigation.js';

/** A request that failed. Its status is 0 if no answer came. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} cause
   */
  constructor(status, cause) {
    super(cause);
    this.status = status;
  }
}

/**
 * @template T
 * @typedef {(parameters: Parameters, signal: AbortSignal, body?: BodyInit) => Promise<T>} Route
 */

/**
 * @param {string} path
 * @returns {Route<any>}
 */
function route(path, method = 'GET') {
  return async (parameters, signal, body) => {
    const response = await fetch(path + queryOf(parameters), { method, signal, body }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    signal.throwIfAborted();
    if (response?.ok && answer) return answer;
    const status = response?.status ?? 0;
    throw new Refusal(status, [429, 503].includes(status) ? t.busy : (answer?.error ?? t.unreachable));
  };
}

export const api = {
  /** @type {Route<Answer>} */
  mainline: route('mainline'),
  /** @type {Route<{reach: Reach}>} */
  tables: route('tables'),
  /** @type {Route<{slices: SliceStats[]}>} */
  stats: route('stats'),
  /** @type {Route<Forms>} */
  forms: route('app/forms'),
  /** @type {Route<{steps: Step[]}>} */
  steps: route('app/steps'),
  /** @type {Route<Standing>} */
  game: route('app/game', 'POST'),
  /** @type {Route<Played & {value: Value, leaves_proof: boolean, warning: string | null}>} */
  reply: route('app/reply', 'POST'),
  /** @type {Route<Estimate>} */
  estimate: route('app/estimate'),
  /** @type {Route<Review>} */
  review: route('app/review', 'POST'),
  /** @type {Route<{puzzles: Answer[]}>} */
  puzzles: route('app/puzzles'),
};
