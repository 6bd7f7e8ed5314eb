// What has gone wrong in a round: the turn that has ended it, with its refutation, and those that are not proved sound.

/** @import { Scene } from '../../board/stage.js' */
/** @import { Study } from '../../games/study.js' */
/** @import { Judgement } from '../../store/types.js' */
/** @import { Round } from './round.js' */

import { fenOf } from '../../games/match.js';
import { sideOf, turnNumber } from '../../games/placement.js';
import { addTurns } from '../../games/study.js';
import { button, buttons, card, iconButton, note, when } from '../../parts/controls.js';
import { faultText, playableLine } from '../../parts/reasons.js';
import { stay } from '../../store/navigation.js';
import { state } from '../../store/state.js';
import { html } from '../../vendor/lit-html.js';
import { t } from '../../words/language.js';
import { setTurns } from './round.js';

/** The place before the mistake, among those after each turn of its refutation. */
const BEFORE = -1;

/** @param {number} upTo How many turns of the refutation to play on the board. */
function show(upTo) {
  stay({ ...state.place, upTo });
}

/**
 * @param {Round} round
 * @param {Judgement} judgement
 * @returns {Scene}
 */
export function faultScene({ setup, moves }, judgement) {
  const [turn, line, upTo] = [moves[moves.length - 1], judgement.refutation?.line ?? [], state.place.upTo ?? 0];
  const shown = [...moves, ...line].slice(0, moves.length + upTo);
  const reasons =
    upTo === BEFORE
      ? { mistake: turn, preview: judgement.better ?? undefined }
      : upTo === 0
        ? { refutation: line }
        : { preview: line[upTo] };
  return {
    fen: fenOf({ setup, moves: shown }),
    marks: { last: shown.at(-1), ...reasons },
    prompt: faultText(turn, judgement),
    actions: [
      iconButton('back', upTo > BEFORE && (() => show(upTo - 1)), 'repeats steps-back'),
      iconButton('next', upTo < line.length && (() => show(upTo + 1)), 'repeats steps-on'),
    ],
  };
}

/**
 * @param {Round} round
 * @param {Judgement} judgement
 */
export function faultCard(round, { soundness, refutation, better }) {
  const words = t.drill;
  const first = Number.parseInt(turnNumber(round.setup.fen, round.moves.length));
  const current = (state.place.upTo ?? 0) - 1;
  return card(
    soundness === 'mistake' ? words.mistake : words.lost,
    when(soundness === 'lost', () => note(words.maybeEarlier)),
    refutation
      ? playableLine(fenOf(round), refutation.line, ({ length }) => show(length), { first, current })
      : note(words.noRefutation),
    when(better, ({ move }) => buttons(button(words.showBetter(move), () => show(BEFORE), 'small'))),
  );
}

/**
 * The player's turns that are proved neither right nor wrong. Each has a button that goes back to before it.
 * @param {Round} round
 */
export function doubtsCard({ setup, opening, side, turns }) {
  const words = t.drill;
  const rows = turns.flatMap(({ move, fen, isOpen, sound }, index) => {
    if (!isOpen || sideOf(fen) === side) return [];
    const name = `${turnNumber(setup.fen, opening.length + index)} ${move}`;
    return html`<div class="heading">
      <p class="doubt">
        <b>${name}</b> ${when(sound, (turn) => html`<small class="note">${words.instead(turn)}</small>`)}
      </p>
      ${button([t.retry, html`<span class="unseen">${name}</span>`], () => setTurns(turns.slice(0, index)), 'small')}
    </div>`;
  });
  return when(rows.length, () => card(words.doubts, rows));
}

/**
 * Adds a wrong turn's mark and refutation to a study, with the better turn as a variation.
 * @param {Study} study
 * @param {number} at The wrong turn.
 * @param {Judgement} judgement
 */
export function addFault(study, at, { soundness, claim, refutation, better }) {
  const node = study.nodes[at];
  if (soundness === 'mistake') node.mark = claim === 'loss' ? '??' : '?';
  addTurns(study, at, refutation?.line ?? []);
  addTurns(study, node.parent, better ? [better] : []);
}
