// A repertoire: one sound turn in each of the positions that a player is likeliest to meet. It is asked for position by
// position, so that it shows its progress, can be stopped, and on the site fetches only what it reaches.

/** @import { Failure } from '../../store/requests.js' */
/** @import { Branching, Forms, Played } from '../../store/types.js' */
/** @import { Round } from './round.js' */

import { fenOf } from '../../games/match.js';
import { sideOf } from '../../games/placement.js';
import { addTurns, comment, newStudy } from '../../games/study.js';
import { button, buttons, card, choice, failed, note, when } from '../../parts/controls.js';
import { running } from '../../parts/stopping.js';
import { api, turnsBody } from '../../store/api.js';
import { afterDrawing, state, update } from '../../store/state.js';
import { t } from '../../words/language.js';
import { openStudy } from '../study/opening.js';

/** @typedef {{moves: Played[], share: number, isAfterBlunder?: boolean}} Line A way to a position, with its share of games. */
/** @typedef {Line & {turn: Branching['turn']}} Lesson A position of the repertoire, with the turn to play there. */

const SIZES = [20, 50, 100];

/**
 * The positions of a repertoire, likeliest first, as far as their answers have come.
 * @param {Round} round
 * @param {number} size
 * @returns {{lessons: Lesson[], isWhole?: boolean, failure?: Failure}}
 */
function grow({ setup, opening, side }, size) {
  /** @type {[Line[], Lesson[], Set<string>]} */
  const [waiting, lessons, seen] = [[{ moves: opening, share: 1 }], [], new Set()];
  for (let line = waiting.pop(); line && lessons.length < size; line = waiting.pop()) {
    const fen = fenOf({ setup, moves: line.moves });
    const theirs = sideOf(fen) !== side;
    const own = theirs ? undefined : state.place.learnt?.[fen];
    const { answer, failure } = api.repertoire({ ...setup, theirs, own }, turnsBody(line.moves));
    if (!answer || answer.incomplete) return { lessons, failure };
    if (!theirs) lessons.push({ ...line, turn: answer.turn });
    // A blunder needs only its refutation, and a position that is reached in two ways is continued once.
    if (line.isAfterBlunder || seen.has(fen)) continue;
    seen.add(fen);
    const moves = answer.turn ? [...line.moves, answer.turn] : line.moves;
    for (const reply of answer.replies)
      waiting.push({ moves: [...moves, reply], share: line.share * reply.share, isAfterBlunder: reply.blunder });
    waiting.sort((one, two) => one.share - two.share);
  }
  return { lessons, isWhole: true };
}

/**
 * Keeps a repertoire as a study, and shows it in Explore.
 * @param {Forms} forms
 * @param {Round} round
 * @param {Lesson[]} lessons
 */
function save(forms, { setup, opening, side }, lessons) {
  const words = t.repertoire;
  update({ buildsRepertoire: false });
  if (!lessons.some(({ turn }) => turn)) return update({ notice: { text: () => t.repertoire.none } });
  const study = newStudy(setup);
  study.tags = [['Event', [words.of(side), ...opening.slice(0, 3).map(({ move }) => move)].join(' ')]];
  const root = addTurns(study, 0, opening);
  comment(study.nodes[root], words.key(side));
  for (const { moves, isAfterBlunder, turn } of lessons) {
    const at = addTurns(study, 0, moves);
    if (isAfterBlunder) study.nodes[at].mark = '??';
    if (turn) study.nodes[addTurns(study, at, [turn])].mark = turn.only ? '!' : null;
    else comment(study.nodes[at], words.noTurn);
  }
  return openStudy(forms, study, root);
}

/**
 * @param {Forms} forms
 * @param {Round} round
 */
export function repertoireCard(forms, round) {
  const [words, size] = [t.repertoire, state.repertoireSize ?? SIZES[0]];
  const { lessons, isWhole, failure } = state.buildsRepertoire ? grow(round, size) : { lessons: [] };
  const finish = () => save(forms, round, lessons);
  if (isWhole) afterDrawing(finish);
  const sizes = Object.fromEntries(SIZES.map((count) => [count, String(count)]));
  return card(
    words.name,
    note(words.about(round.side)),
    choice(words.size, sizes, String(size), (count) => update({ repertoireSize: Number(count) })),
    when(failure, (cause) => failed(t.failed, cause)),
    buttons(
      state.buildsRepertoire
        ? running(words.progress(lessons.length, size), finish)
        : button(words.save, () => update({ buildsRepertoire: true })),
    ),
  );
}
