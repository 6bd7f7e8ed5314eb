// The shapes of the API's answers, as /openapi.json describes them.

/** @typedef {'white' | 'black'} Color */
/** @typedef {'win' | 'draw' | 'loss'} Value */
/** @typedef {Value | 'not-loss' | 'not-win' | null} Claim */
/** @typedef {'rules' | 'tables' | 'book' | 'certificate' | 'search' | null} Source */
/** @typedef {{claim: Claim, source: Source, dtc: number | null, dte: number | null}} Proved */

/** @typedef {{move: string, fen: string, captures: string[]}} Played A turn, with the position that it leads to. */
/** @typedef {Played & Proved & {sacrifice: boolean, follows_proof: boolean, only?: boolean, opening: string | null}} Turn */
/** @typedef {Played & {from: string, to: string, may_continue: boolean, may_stop: boolean}} Step */
/** @typedef {Played & {claim: Claim, leaves_proof: boolean, warning: string | null}} Reply */

/**
 * @typedef {object} Setup A form of the game, and where it starts.
 * @property {string} fen
 * @property {string} rules
 * @property {string} [board] A request may give this in place of `fen`, for the board's usual start.
 * @property {Color} [vela] The challenger.
 * @property {number} [threshold]
 * @property {string} [no_capture]
 */

/** @typedef {{winner: Color | null, cause: 'no-stone' | 'blocked' | 'no-capture' | 'repetition' | 'limit' | 'resigned'}} End */
/** @typedef {{setup: Setup, moves: Played[], vela_on: boolean, end: End | null}} Standing */
/** @typedef {Proved & ProofLine & {fen: string, moves: Turn[], vela_on: boolean, end: End | null, cut_short: boolean, opening: string | null, provisional?: boolean}} Appraisal */
/** @typedef {{line: (Played & {only?: boolean})[], line_end: 'game-over' | 'repetition' | 'unknown' | null, line_needs: string | null, line_build: string | null}} ProofLine */
/** @typedef {Record<Value, number>} Chances */
/** @typedef {{estimate: Chances | null, moves: {fen: string, score: number, estimate: Chances}[]}} Estimate */
/** @typedef {Played & {kind: 'threat' | 'only-turn' | 'zugzwang', claim?: Claim}} Note A zugzwang has no turn, and its claim is that of a pass. */
/** @typedef {{fen: string, replies: number, losing: number, unknown: number, likeliest: Played | null}} Traps Those of the turn that leads to `fen`. */
/** @typedef {{notes: Note[], traps: Traps[]}} Explanation */
/** @typedef {{line: Played[], lost: number, taken: number, cost: number, ends_game: boolean}} Refutation */
/** @typedef {{soundness: 'sound' | 'mistake' | 'lost' | 'open', claim: Claim, better: Played | null, refutation: Refutation | null}} Judgement */
/** @typedef {{turn: (Played & {only: boolean}) | null, replies: (Played & {share: number, blunder: boolean})[], incomplete?: boolean}} Branching */
/** @typedef {{fen: string, line: Played[]}} Puzzle */
/** @typedef {{tables: {slice: string, bytes: number}[], reach: {stones: number, build: string | null, complete: boolean}}} Installed */

/**
 * @typedef {object} SliceStats A slice that cannot be read has only `slice` and `error`.
 * @property {string} slice
 * @property {number} wins
 * @property {number} draws
 * @property {number} losses
 * @property {{dtc: number, fen: string} | null} longest
 * @property {string} [error]
 */

/** @typedef {{count: number, fen: string | null}} Bar The positions of one value and dtc, and one of them. */
/** @typedef {{wins: Bar[], losses: Bar[], positions: number, next: number | null, is_fetched: boolean}} Distances */

/** @typedef {{fen: string, turn: Played}} Example */
/** @typedef {{title: string, text: string, reminder: string, aside: {text: string, example: Example} | null}} Teaching */
/** @typedef {{number: number, rules: string, starts: string[], example: Example, en: Teaching, fr: Teaching, mg: Teaching}} Lesson */

/**
 * @typedef {object} Forms
 * @property {{board: string, rules: string}} default
 * @property {{size: string, name: string, start: string, stones: number, threshold: number}[]} boards
 * @property {string[]} rules
 * @property {string[]} levels
 * @property {Lesson[]} lessons
 */

/** @typedef {{comments: string[], moves: Noted[]}} Sequence */
/** @typedef {Played & {mark: string | null, signs: number[], comments: string[], variations: Sequence[]}} Noted */

/**
 * @typedef {object} Heading All of a record but its turns.
 * @property {Setup} setup
 * @property {[name: string, text: string][]} tags
 * @property {number} counter The turns without a capture before the first.
 * @property {number} number The number of the first turn.
 * @property {number | null} limit The turns without a capture that draw the game.
 * @property {string} result
 */

/**
 * @typedef {object} ReadFile
 * @property {string} text
 * @property {{text: string, white?: string | null, black?: string | null, result?: string, error?: string, fr?: string | null, mg?: string | null}[]} games
 * @property {number} game
 * @property {(Heading & {main: Sequence}) | null} record
 */

/**
 * @typedef {object} Judged What the analysis says of a turn, for its player.
 * @property {Claim} claim
 * @property {string | null} mark
 * @property {boolean} presumed
 * @property {Refutation | null} refutation
 * @property {{score: number, best_score: number} | null} estimate
 */

/**
 * @typedef {{player: string} & Record<'games' | 'wins' | 'draws' | 'losses' | 'blunders' | 'mistakes' | 'kept' | 'judged', number>} PlayerRow
 */

/**
 * @typedef {object} GameRow
 * @property {string} result
 * @property {{number: string, move: string} | null} decided
 * @property {{number: string, move: string} | null} swing
 * @property {PlayerRow[]} players White and Black.
 */

/**
 * @typedef {object} Review
 * @property {{moves: Judged[], decided: {index: number} | null, swing: {index: number} | null}} analysis
 * @property {Claim} claim What is proved of the first position.
 * @property {{before: Claim, presumed_before: Claim, presumed_after: Claim, better: Played | null, preferred: Played | null}[]} moves
 * @property {number[]} remarks The indices of the marked turns that repeat no missed idea.
 * @property {Record<string, string>} notes By language, the main line with the review's notes.
 * @property {GameRow} row
 * @property {boolean} cut_short
 * @property {string | null} warning
 */

// oxlint-disable-next-line unicorn/require-module-specifiers -- Only a module's types can be imported.
export {};
