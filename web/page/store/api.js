// The API's routes, with the types of their answers.

/** @import { Parameters } from './navigation.js' */
/** @import { Asked, Options } from './requests.js' */
/** @import { Appraisal, Branching, Distances, Estimate, Explanation, Forms, Installed, Judgement, Played, Puzzle, ReadFile, Reply, Review, SliceStats, Standing, Step } from './types.js' */

import { queryOf } from './navigation.js';
import { ask } from './requests.js';

/**
 * @template T
 * @typedef {(parameters: Parameters, options?: Options) => Asked<T>} Route
 */

/**
 * @param {string} path
 * @param {Options} usual The route's default options. One with a body uses POST.
 * @returns {Route<any>}
 */
function route(path, usual = {}) {
  return (parameters, options) => ask(path + queryOf(parameters), { ...usual, ...options });
}

export const api = {
  /** @type {Route<Installed>} */
  tables: route('tables', { isOptional: true }),
  /** @type {Route<{slices: SliceStats[]}>} */
  stats: route('stats'),
  /** @type {Route<Distances>} */
  distances: route('app/distances', { patience: 15 }),
  /** @type {Route<Forms>} */
  forms: route('app/forms'),
  /** @type {Route<{steps: Step[]}>} */
  steps: route('app/steps'),
  /** @type {Route<Standing>} */
  game: route('app/game', { body: '' }),
  /** @type {Route<Appraisal>} */
  position: route('app/position', { body: '' }),
  /** @type {Route<Explanation>} */
  why: route('app/why', { body: '', isOptional: true }),
  /** @type {Route<Judgement>} */
  judgement: route('app/judgement', { body: '', patience: 15 }),
  /** @type {Route<{turn: Played | null}>} */
  drill: route('app/drill', { body: '', patience: 10 }),
  /** @type {Route<Branching>} */
  repertoire: route('app/repertoire', { body: '', patience: 10 }),
  /** @type {Route<Reply>} */
  reply: route('app/reply', { body: '', patience: 10 }),
  /** @type {Route<Estimate>} */
  estimate: route('app/estimate', { isOptional: true }),
  /** @type {Route<ReadFile>} */
  record: route('app/record', { body: '', patience: 10 }),
  /** @type {Route<{text: string}>} */
  annotatedRecord: route('app/annotated-record', { body: '', patience: 10 }),
  /** @type {Route<Review>} */
  review: route('app/review', { body: '', patience: 25 }),
  /** @type {Route<{puzzles: Puzzle[]}>} */
  puzzles: route('app/puzzles', { patience: 15 }),
};

/**
 * Turns as the body of a request.
 * @param {{move: string}[]} turns
 */
export function turnsBody(turns) {
  return { body: turns.map(({ move }) => move).join(' ') };
}
