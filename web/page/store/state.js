// The one store. Events change it through `update`, and the whole page is then drawn from it afresh.

/** @import { Kept } from './library.js' */
/** @import { Color, GameRow, Played, Setup, Step } from './types.js' */

import { load } from './storage.js';

/** @typedef {'en' | 'fr' | 'mg'} Language */

/**
 * @typedef {object} Place What an entry of the browser's history holds beyond its address.
 * @property {string} [study]
 * @property {number} [at] The study's node that is on the board.
 * @property {boolean} [seeksMistake] Whether to go to the turn that decided the game, once the review names it.
 * @property {string} [match]
 * @property {number} [upTo] How many turns of a finished match, or of a refutation in the drill, are on the board.
 * @property {Played[]} [turns] The turns played in a puzzle, a round of the drill or a lesson's example.
 * @property {boolean} [mayDownload] Whether the user has agreed to fetch the table that Statistics plots.
 * @property {number} [wrong] The index in `turns` of the turn that failed the puzzle.
 * @property {string} [seed] Chooses the replies in a round of the drill.
 * @property {Record<string, string>} [learnt] The last sound turn that the user has played in each position of the drill.
 */

/**
 * @typedef {object} Entering A turn that is being entered.
 * @property {string} key Its position and rules.
 * @property {Step[]} made
 * @property {string} [selected]
 * @property {Step[]} [fork] One step's approach and withdrawal, of which the player must choose.
 */

/**
 * @typedef {object} Editing A position that is being set up.
 * @property {string} from The query of the position at which "Set up" was pressed. Explore shows the editor there.
 * @property {string} fen
 * @property {Color} brush The colour of the next stone.
 */

/**
 * @typedef {object} State
 * @property {URLSearchParams} query
 * @property {URLSearchParams} fragment The address's part after `#`, as it was on arrival.
 * @property {Place} place
 * @property {Map<string, Kept>} games
 * @property {{study: string, at: number, setup: Setup} | null} lastStudy
 * @property {string | null} lastMatch
 * @property {Language} language
 * @property {boolean} knowsLessons
 * @property {boolean} [isUnsaved] True once the browser has refused to store a game, and false once the user has read that.
 * @property {boolean} [isPersistent] Whether the browser has agreed not to evict the stored games.
 * @property {{text: () => unknown}} [notice] Its text is a function, so that it follows a change of language.
 * @property {{text: () => string, undo: () => unknown}[]} deletions Those that can still be undone, oldest first.
 * @property {'new-game' | 'record'} [dialog]
 * @property {Entering} [entering]
 * @property {string | number} [preview] The listed turn that is drawn on the board: by its name if a finger chose it, or
 * by the index of the row under the pointer.
 * @property {boolean} [wantsHint]
 * @property {boolean} [entersTheirTurn] Whether the user is entering the turn of a player at a distance.
 * @property {number[]} [searches] The seconds of each search of this position, once the user has stopped or added one.
 * @property {string} [stopped] The key of the review or the search for puzzles that the user has stopped.
 * @property {boolean} [holdsOrder] Whether the pointer is over the ranked turns.
 * @property {number} [reason] Which of the position's reasons is on the board.
 * @property {number} [repertoireSize]
 * @property {boolean} [buildsRepertoire]
 * @property {boolean} [showsLine] Whether "Best line" is unfolded.
 * @property {boolean} [playsLine] Whether to play the best line to its end, once it has come.
 * @property {boolean} [showsWhyOpen] Whether "Why are some values open?" is unfolded.
 * @property {boolean} [showsSizes] Whether the user has asked for the boards that have no traditional name.
 * @property {string} [downloading] The id of the file or the reviewed study that is being prepared for download.
 * @property {number} [extraTurns] How many more turns the ranking shows than at first.
 * @property {string} [hovered]
 * @property {string} [focused] The point at which the keyboard enters the board.
 * @property {boolean} [flipped]
 * @property {string} [deepReview] The record for which the user has asked a longer review.
 * @property {{file: string, rows: Record<number, GameRow | null>}} [summary] The rows so far of a file's table, by game.
 * @property {Editing | null} editing
 * @property {string} [typed] The text in the position's field, once the user has changed it.
 * @property {Partial<Setup>} [opening] A position that the user has given, and that the API is yet to accept.
 * @property {import('../views/play/new-game.js').Choices} [newGame]
 * @property {{text: string, board?: string, rules?: string}} pasted
 * @property {{id: string, name: string, body: string | File}} [upload]
 */

/** The first of the stored language and the browser's that the page speaks. `plt` is another code for Malagasy. */
const language = [load('language'), ...navigator.languages]
  .map((tag) => String(tag).replace(/^plt/, 'mg').split('-')[0])
  .find((code) => code === 'en' || code === 'fr' || code === 'mg');

/** @type {State} */
export const state = {
  query: new URLSearchParams(location.search),
  fragment: new URLSearchParams(location.hash.slice(1)),
  place: history.state ?? {},
  games: new Map(),
  lastStudy: load('last-study'),
  lastMatch: load('last-match'),
  language: language ?? 'en',
  deletions: [],
  editing: load('set-up'),
  knowsLessons: Boolean(load('knows-lessons')),
  pasted: { text: '' },
};

/**
 * Clears the state that belongs to one position, when another is shown.
 * @type {Partial<State>}
 */
export const NEW_POSITION = {
  entering: undefined,
  preview: undefined,
  wantsHint: undefined,
  entersTheirTurn: undefined,
  searches: undefined,
  playsLine: undefined,
  reason: undefined,
  extraTurns: undefined,
  typed: undefined,
  opening: undefined,
  notice: undefined,
};

let draw = () => {};
let isDue = false;
/** @type {(() => unknown)[]} */
let effects = [];

/** @param {Partial<State>} changes */
export function update(changes = {}) {
  Object.assign(state, changes);
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    effects = [];
    draw();
    for (const effect of effects) effect();
  });
}

/**
 * Offers to undo a deletion, until the user closes the offer. Several are undone from the last to the first.
 * @param {() => string} text
 * @param {() => unknown} undo
 */
export function offerUndo(text, undo) {
  update({ deletions: [...state.deletions, { text, undo }] });
}

/**
 * Runs an effect once the present drawing is done. A view must not change the store while it is being drawn.
 * @param {() => unknown} effect
 */
export function afterDrawing(effect) {
  effects.push(effect);
}

/** @param {() => void} drawPage */
export function start(drawPage) {
  draw = drawPage;
  update();
}
