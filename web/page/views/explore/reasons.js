// Why the position has its value. One reason at a time is drawn on the board and said under it, where nothing moves.

/** @import { Marks } from '../../board/marks.js' */
/** @import { Explanation, Note } from '../../store/types.js' */
/** @import { Knowledge } from '../study/appraisal.js' */
/** @import { Cursor } from '../study/cursor.js' */

import { other, readPlacement } from '../../games/placement.js';
import { button } from '../../parts/controls.js';
import { faultText } from '../../parts/reasons.js';
import { api, turnsBody } from '../../store/api.js';
import { hasLasted } from '../../store/requests.js';
import { state, update } from '../../store/state.js';
import { t } from '../../words/language.js';

/** @typedef {{text: string, marks: Marks, action?: unknown}} Reason */

/** Reasons and traps look at many more positions than a value does, so they wait until the user stays on this one. */
const PAUSE_MILLISECONDS = 700;

/**
 * The position's notes and traps, and the fault of the turn that led to it.
 * @param {Cursor} cursor
 * @param {Knowledge} knowledge
 * @returns {Partial<Explanation> & {mistake?: Reason}}
 */
export function explain(cursor, { position, isSearching, searched = [] }) {
  const { study, terms, turns } = cursor;
  const body = turnsBody(turns);
  if (!position || position.provisional || !hasLasted(`why ${study.id} ${body.body}`, PAUSE_MILLISECONDS)) return {};
  // What the searches have proved may add to the first answer.
  const rounds = position.end ? [] : isSearching || searched.length === 0 ? [0] : [0, searched.length];
  const answers = rounds.map((round) => api.why({ ...terms, round }, body).answer);
  const { claim } = position;
  const mayBeMistake = claim === 'win' || claim === 'draw' || (claim === 'not-loss' && !isSearching);
  return { ...answers.findLast(Boolean), mistake: mayBeMistake ? mistakeOf(cursor, claim) : undefined };
}

/**
 * @param {Cursor} cursor
 * @param {string} claim What is proved of the position. The last turn is judged afresh when a search changes that.
 * @returns {Reason | undefined}
 */
function mistakeOf(cursor, claim) {
  const { terms, turns, node } = cursor;
  if (turns.length === 0) return undefined;
  const { answer } = api.judgement({ ...terms, claim }, { ...turnsBody(turns), isOptional: true });
  if (answer?.soundness !== 'mistake') return undefined;
  const line = answer.refutation?.line;
  return {
    text: faultText(node, answer),
    marks: { refutation: line },
    action: line && button(t.reasons.playOut, () => cursor.play(line), 'small'),
  };
}

/**
 * @param {string} fen
 * @param {Note} note
 * @returns {Reason}
 */
function reasonOf(fen, note) {
  const [words, { stones, side }] = [t.reasons, readPlacement(fen)];
  if (note.kind === 'threat') return { text: words.threat(other(side), note.move), marks: { threat: note } };
  if (note.kind === 'only-turn')
    return { text: words[note.claim === 'win' ? 'onlyWin' : 'onlyHold'](note.move), marks: { only: note } };
  const own = [...stones.keys()].filter((point) => stones.get(point) === side);
  return { text: words[note.claim === 'win' ? 'passWins' : 'passHolds'](side), marks: { zugzwang: own } };
}

/**
 * The reason that is on the board, with its buttons. A mistake comes first.
 * @param {Cursor} cursor
 * @param {ReturnType<typeof explain>} explanation
 * @returns {Reason | undefined}
 */
export function shownReason({ node }, { notes = [], mistake }) {
  const reasons = [...(mistake ? [mistake] : []), ...notes.map((note) => reasonOf(node.fen, note))];
  if (reasons.length <= 1) return reasons[0];
  const index = (state.reason ?? 0) % reasons.length;
  const next = button(t.reasons.next(index + 1, reasons.length), () => update({ reason: index + 1 }), 'small');
  return { ...reasons[index], action: [next, reasons[index].action] };
}
