// The page's addresses, and the browser's history. An address can be shared. Each entry of the history also holds a
// `Place`, which is private to this browser.

/** @import { Place } from './state.js' */

import { NEW_POSITION, state, update } from './state.js';

/** @typedef {Record<string, string | number | boolean | null | undefined>} Parameters */

const VIEWS = /** @type {const} */ ([
  'learn',
  'play',
  'puzzles',
  'explore',
  'review',
  'statistics',
  'sheet',
  'drill',
  'games',
]);

/** @typedef {(typeof VIEWS)[number]} View */

/** @returns {View} */
export function currentView() {
  return VIEWS.find((view) => view === state.query.get('view')) ?? 'explore';
}

/**
 * A query string that stays readable: `?fen=3WW4/W8/9/2B6/1B1B5_w`.
 * @param {Parameters} parameters
 */
export function queryOf(parameters) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value || value === 0) query.set(name, String(value));
  }
  return `?${query}`.replaceAll('%2F', '/').replace(/\+([wb])(?=&|$)/, '_$1');
}

/**
 * @param {View} view
 * @param {Parameters} parameters
 */
export function address(view, parameters = {}) {
  return queryOf({ view: view === 'explore' ? null : view, ...parameters });
}

/**
 * Goes to an address, from which Back returns.
 * @param {string} href
 * @param {Place} place
 */
export function go(href, place = {}) {
  history.pushState(place, '', href);
  arrive();
  scrollTo(0, 0);
}

/**
 * Changes the present entry of the history.
 * @param {Place} place
 * @param {string} href
 */
export function stay(place, href = location.search) {
  update({ place, query: new URLSearchParams(href) });
  // While the query stays the same, the fragment is left for the view to bring up to date.
  const url = new URL(href, location.href);
  replaceAddress(url.search === location.search ? location.href : url.href, true);
}

/**
 * Changes the address bar, and nothing that is drawn.
 * @param {string} href
 * @param {boolean} hasNewPlace Whether the entry must be written even if its address is the same.
 */
export function replaceAddress(href, hasNewPlace = false) {
  try {
    if (hasNewPlace || href !== location.href) history.replaceState(state.place, '', href);
  } catch {
    // Safari refuses after a hundred changes in a few seconds. The next change that it accepts catches up.
  }
}

/** Shows the entry of the history that the browser has come to. */
export function arrive() {
  update({
    ...NEW_POSITION,
    query: new URLSearchParams(location.search),
    fragment: new URLSearchParams(location.hash.slice(1)),
    place: history.state ?? {},
    dialog: undefined,
    upload: undefined,
    flipped: undefined,
    stopped: undefined,
    holdsOrder: undefined,
    showsSizes: undefined,
    downloading: undefined,
    buildsRepertoire: undefined,
  });
}

/**
 * The form of the game that a query names.
 * @param {URLSearchParams} query
 * @returns {Partial<import('./types.js').Setup>}
 */
export function setupIn(query) {
  const names = ['fen', 'board', 'rules', 'vela', 'threshold', 'no_capture'];
  return Object.fromEntries(names.flatMap((name) => (query.get(name) ? [[name, query.get(name)]] : [])));
}

/**
 * A game's form as an address gives it. The standard rules go without saying, unless the server has others.
 * @param {import('./types.js').Setup} setup
 * @param {import('./types.js').Forms} forms
 */
export function shortSetup({ fen, rules, vela, threshold, no_capture: reading }, forms) {
  const isUsual = rules === 'standard' && forms.default.rules === rules;
  return { fen, rules: isUsual ? null : rules, vela, threshold, no_capture: reading };
}
