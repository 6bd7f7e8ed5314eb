// The shapes of the server's answers, as /openapi.json describes them.

/** @typedef {'white' | 'black'} Color */
/** @typedef {'win' | 'draw' | 'loss' | 'unknown'} Value */

/** @typedef {'win' | 'draw' | 'loss' | 'not-loss' | 'not-win' | null} Claim */
/** @typedef {'rules' | 'tables' | 'book' | 'certificate' | 'search' | null} Source */
/** @typedef {{value: Value, claim: Claim, source: Source}} Proved */

/** @typedef {{move: string, fen: string, captures: string[]}} Played A turn, with the position that it leads to. */
/** @typedef {Played & Proved & {sacrifice: boolean, dtc: number | null, dte: number | null}} Turn */
/** @typedef {Played & {from: string, to: string, may_continue: boolean, may_stop: boolean}} Step */

/**
 * @typedef {object} Answer
 * @property {string} fen
 * @property {Value} value
 * @property {Claim} claim
 * @property {Source} source
 * @property {number | null} dtc
 * @property {number | null} dte
 * @property {Turn[]} moves
 * @property {Turn[]} line
 * @property {'game-over' | 'repetition' | 'unknown'} line_end
 */

/** @typedef {{depth: number, moves: {fen: string, score: number}[]}} Estimate */
/** @typedef {{stones: number, build: string | null}} Reach */

/**
 * @typedef {object} SliceStats With `error`, it has only its name besides.
 * @property {string} slice
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {{dtc: number, fen: string} | null} longest
 * @property {string} [error]
 */

/** @typedef {{title: string, text: string}} Teaching */
/** @typedef {{number: number, rules: string, starts: string[], en: Teaching, fr: Teaching}} Lesson */

/**
 * @typedef {object} Forms
 * @property {{board: string, rules: string}} default
 * @property {{size: string, name: string, start: string, stones: number, threshold: number}[]} boards
 * @property {string[]} rules
 * @property {string[]} levels
 * @property {Lesson[]} lessons
 */

/**
 * @typedef {object} Setup A form of the game, and where it starts.
 * @property {string | null} [fen]
 * @property {string | null} [board]
 * @property {string} [rules]
 * @property {Color} [vela] The challenger.
 * @property {number} [threshold]
 * @property {string} [no_capture]
 */

/**
 * @typedef {object} Standing A game as it stands.
 * @property {string} start
 * @property {Played[]} moves
 * @property {boolean} vela_on
 * @property {{winner: Color | null, cause: 'no-stone' | 'blocked' | 'no-capture' | 'repetition'} | null} end
 * @property {string} record
 */

/**
 * @typedef {object} Judged What the analysis says of a turn, for its player.
 * @property {string} number
 * @property {Value} value
 * @property {Value} before
 * @property {string | null} claim
 * @property {boolean} mistake
 * @property {string | null} mark
 * @property {{score: number, best_score: number} | null} estimate
 */

/** @typedef {Played & {comments: string[], instead: Played | null}} Noted */

/**
 * @typedef {object} Analysis
 * @property {Record<string, string>} tags
 * @property {string} fen
 * @property {string} rules
 * @property {Value} value
 * @property {string} result
 * @property {Judged[]} moves
 * @property {{index: number} | null} earliest_loss
 * @property {{index: number} | null} decided
 */

/**
 * @typedef {object} Review
 * @property {{white?: string | null, black?: string | null, result?: string, error?: string}[]} games
 * @property {number} game
 * @property {string[]} comments
 * @property {Noted[]} moves
 * @property {Analysis} analysis
 * @property {boolean} cut_short
 * @property {string | null} warning
 * @property {string} record
 */

/**
 * @typedef {object} Visit One showing of a view.
 * @property {HTMLElement} main
 * @property {URLSearchParams} query
 * @property {AbortSignal} signal Raised when the view is left.
 * @property {Forms} forms
 */

// oxlint-disable-next-line unicorn/require-module-specifiers -- Only a module's types can be imported.
export {};
