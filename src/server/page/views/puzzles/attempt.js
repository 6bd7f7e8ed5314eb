// A puzzle played out against perfect play: a win to its end, or a draw for some turns. A wrong turn is refuted.

/** @import { Scene } from '../../board/stage.js' */
/** @import { Appraisal, Played } from '../../store/types.js' */

import { entry } from '../../board/entry.js';
import { stage } from '../../board/stage.js';
import { fenOf } from '../../games/match.js';
import { other, sideOf } from '../../games/placement.js';
import { button, buttons, failed, link, when } from '../../parts/controls.js';
import { ending, isExact, stone, turnLine } from '../../parts/values.js';
import { api, turnsBody } from '../../store/api.js';
import { address, stay } from '../../store/navigation.js';
import { NEW_POSITION, afterDrawing, state, update } from '../../store/state.js';
import { html } from '../../vendor/lit-html.js';
import { t } from '../../words/language.js';
import { awaitReply } from '../play/opponent.js';

/** A draw counts as held after this many of the pupil's turns. */
const TURNS_TO_HOLD = 8;

/**
 * @param {Played[]} turns
 * @param {number} [wrong]
 */
function setTurns(turns, wrong) {
  update(NEW_POSITION);
  stay({ turns: turns.map(({ move, fen, captures }) => ({ move, fen, captures })), wrong });
}

/**
 * Whether the goal is no longer proved to be in reach. A repetition spoils a win, whoever brings it about.
 * @param {Appraisal} position
 * @param {'win' | 'draw'} goal
 * @param {boolean} isOwnTurn If not, the position's value is the opponent's.
 */
function spoils({ claim, end }, goal, isOwnTurn) {
  if (end?.winner === null) return goal === 'win';
  return !isOwnTurn && claim !== 'loss' && (goal === 'win' || (claim !== 'draw' && claim !== 'not-win'));
}

/**
 * @param {string} turn One that has spoiled a puzzle.
 * @param {Appraisal | undefined} after The position that it led to, once that is known.
 */
function faultOf(turn, after) {
  if (!after) return `${turn}…`;
  if (after.claim === 'win' && !after.end) return t.puzzles.loses(turn);
  return t.puzzles[isExact(after.claim) ? 'draws' : 'unproved'](turn);
}

/**
 * @param {Appraisal} puzzle
 * @param {string} rules
 * @param {string} another The address of the next puzzle.
 * @param {unknown} options
 */
export function attempt(puzzle, rules, another, options) {
  const words = t.puzzles;
  const [side, goal, setup] = [sideOf(puzzle.fen), puzzle.claim, { fen: puzzle.fen, rules }];
  const explore = link(t.toExplorer, address('explore', setup));
  if ((goal !== 'win' && goal !== 'draw') || puzzle.source !== 'tables') {
    return [
      html`<section class="card">
        <p class="failure" role="alert">${words.notOne}</p>
        ${buttons(explore)}
      </section>`,
      options,
    ];
  }
  const { turns = [], wrong } = state.place;
  const [fen, last] = [fenOf({ setup, moves: turns }), turns.at(-1)];
  const after = (/** @type {number} */ count) => api.position(setup, turnsBody(turns.slice(0, count)));
  const { answer: position, failure } = after(turns.length);
  const isOwnTurn = sideOf(fen) === side;
  const isSpoiled = position && spoils(position, goal, isOwnTurn);
  const isUnjudged = wrong === undefined && isSpoiled;
  if (isUnjudged) afterDrawing(() => setTurns(turns, turns.length - (isOwnTurn ? 2 : 1)));
  const left = TURNS_TO_HOLD - Math.ceil(turns.length / 2);
  const isSolved = position && wrong === undefined && !isSpoiled && (position.end || (goal === 'draw' && left <= 0));

  const fault = wrong === undefined ? '' : faultOf(turns[wrong].move, after(wrong + 1).answer);
  const tryAgain = when(fault, () => button(t.retry, () => setTurns(turns.slice(0, wrong)), 'primary'));
  const right = turns.length > 0 ? words.right[goal] : '';

  /** @type {Scene} */
  let scene = { fen, marks: { last }, prompt: failure ? failed(t.failed, failure) : fault };
  if (isSolved) scene = { ...scene, prompt: words.solved[goal], actions: link(words.next, another, 'primary') };
  else if (position?.end && fault) scene = { ...scene, prompt: `${fault} ${ending(position.end)}`, actions: tryAgain };
  else if (position && !isUnjudged && !isOwnTurn) {
    scene = awaitReply(
      { setup, moves: turns, level: 'perfect' },
      (reply) => setTurns([...turns, reply], wrong),
      fault || right,
    );
  } else if (position && !isUnjudged) {
    const preview = state.wantsHint ? (position.line[0] ?? position.moves[0]) : undefined;
    const entered = entry({
      setup: { fen, rules },
      marks: { last, preview },
      onTurn: (turn) => setTurns([...turns, turn], wrong),
    });
    const answered = last ? words.answers(other(side), last.move) : '';
    const task = !last ? words.task[goal] : goal === 'win' ? words.finish : words.holdFor(left);
    const prompt = preview
      ? words.solution(preview.move)
      : fault
        ? `${fault} ${answered}`
        : `${right} ${answered} ${task}`;
    scene = entered.marks?.selected ? entered : { ...entered, prompt, actions: tryAgain };
  }

  const mayHint = position && isOwnTurn && !fault && !isSolved;
  return stage(scene, {
    isBlacks: side === 'black',
    above: html`<h2 class="strip title ${isSolved ? 'solved' : ''}">${stone(side)}${words.title[goal](side)}</h2>`,
    tools: [
      button(words.reveal, mayHint && (() => update({ wantsHint: true, entering: undefined }))),
      link(words.skip, another),
    ],
    panel: [
      when(
        turns.length,
        () =>
          html`<section class="card">
            <h2>${t.turnsTitle}</h2>
            <div class="scroller follows" tabindex="0" role="group" aria-label=${t.turnsTitle}>
              ${turnLine(puzzle.fen, turns)}
            </div>
            ${buttons(
              button(words.restart, () => setTurns([])),
              explore,
            )}
          </section>`,
      ),
      options,
    ],
  });
}
