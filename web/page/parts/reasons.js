// A mistake and its refutation in words. board/marks.js draws them.

/** @import { Judgement, Played, Refutation } from '../store/types.js' */

import { html } from '../vendor/lit-html.js';
import { t } from '../words/language.js';
import { turnLine } from './values.js';

/**
 * What a refutation takes; nothing if its punishment comes later.
 * @param {Refutation} refutation
 */
export function costOf({ cost, lost, taken, ends_game: endsGame }) {
  if (endsGame) return t.reasons.endsGame;
  return cost > 0 ? t.reasons.costs(lost, taken) : '';
}

/**
 * What is wrong with a turn, what it costs, and what was better.
 * @param {Played} turn
 * @param {Judgement} judgement
 */
export function faultText({ move }, { claim, refutation, better }) {
  const words = t.reasons;
  const fault = claim === 'loss' ? words.loses(move) : words.missesWin(move);
  return [fault, refutation && costOf(refutation), better && words.better(better.move)].filter(Boolean).join(' ');
}

/**
 * A line as a row of buttons, which is one tab stop. An only turn has its `!`.
 * @param {string} start
 * @param {(Played & {only?: boolean})[]} line
 * @param {(turns: Played[]) => unknown} onPlay Is given the line as far as the turn that was pressed.
 * @param {{first?: number, current?: number}} place The number of the first turn, and the index of the one on the board.
 */
export function playableLine(start, line, onPlay, { first = 1, current } = {}) {
  /** @type {(turn: Played & {only?: boolean}, index: number) => unknown} */
  const turn = ({ move, only }, index) =>
    html`<button
      type="button"
      class=${only ? 'only' : ''}
      tabindex=${index === 0 ? 0 : -1}
      aria-current=${index === current}
      @click=${() => onPlay(line.slice(0, index + 1))}
    >
      ${move}${only ? '!' : ''}
    </button>`;
  return html`<div class="scroller roving" tabindex="-1">${turnLine(start, line, turn, first)}</div>`;
}
