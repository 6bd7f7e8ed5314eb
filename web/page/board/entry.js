// Entering a turn step by step. The API says at each step what may follow.

/** @import { Entering } from '../store/state.js' */
/** @import { Played, Setup, Step } from '../store/types.js' */
/** @import { Marks } from './marks.js' */
/** @import { Scene } from './stage.js' */

import { pathOf, readPlacement, sideOf } from '../games/placement.js';
import { button, iconButton, when } from '../parts/controls.js';
import { api } from '../store/api.js';
import { state, update } from '../store/state.js';
import { html } from '../vendor/lit-html.js';
import { causeOf, t } from '../words/language.js';

/**
 * @typedef {object} Task A turn to be entered.
 * @property {Setup} setup The position, in its form of the game.
 * @property {Marks} marks The last turn, any turn that is suggested, and any reasons.
 * @property {string} [news] Said before the first question.
 * @property {string} [advice] Said in place of the first question. With it, the prompt guides through `marks.preview`.
 * @property {(turn: Played) => unknown} onTurn
 */

/**
 * The part of a suggested turn that remains after the steps made; nothing if they have left it.
 * @param {Played | undefined} turn
 * @param {Step | undefined} chain The last step made.
 */
function remainder(turn, chain) {
  if (!turn || !chain) return turn;
  if (!turn.move.startsWith(`${chain.move}-`)) return undefined;
  const { stones } = readPlacement(chain.fen);
  const captures = turn.captures.filter((point) => stones.has(point));
  return { ...turn, move: chain.to + turn.move.slice(chain.move.length), captures };
}

/**
 * @param {Task} task
 * @returns {Scene & {isUnderWay: boolean}} `isUnderWay` holds in the middle of a chain, or of a choice between captures.
 */
export function entry({ setup, marks, news, advice, onTurn }) {
  const key = JSON.stringify(setup);
  /** @type {Entering} */
  const entering = state.entering?.key === key ? state.entering : { key, made: [] };
  const { made, selected, fork } = entering;
  const chain = made.at(-1);
  const soFar = (/** @type {Step[]} */ steps) => {
    const { move, fen } = steps[steps.length - 1];
    return { move, fen, captures: steps.flatMap(({ captures }) => captures) };
  };
  const { answer, failure } = api.steps({ ...setup, chain: chain?.move });
  const steps = answer?.steps ?? [];
  const open = fork ?? steps.filter(({ from }) => from === selected);
  const movable = chain || fork ? [] : [...new Set(steps.map(({ from }) => from))];

  const enter = (/** @type {Partial<Entering>} */ changes) =>
    update({ entering: { ...entering, fork: undefined, ...changes }, preview: undefined });
  const finish = (/** @type {Step[]} */ whole) => {
    update({ entering: undefined });
    onTurn(soFar(whole));
  };
  const take = (/** @type {Step} */ step) =>
    step.may_continue ? enter({ made: [...made, step], selected: step.to }) : finish([...made, step]);
  const stop = !fork && chain?.may_stop && (() => finish(made));
  const retreat = () => enter(fork ? {} : { made: made.slice(0, -1), selected: chain?.from });

  /** @type {(from: string, to: string) => void} */
  function onDrop(from, to) {
    const chosen = steps.filter((step) => step.from === from && step.to === to);
    if (chosen.length === 1) take(chosen[0]);
    else if (chosen.length > 1) enter({ selected: from, fork: chosen });
    else if (advice && marks.preview) {
      // A stone that is dragged along the whole arrow of a suggested chain plays that chain.
      const path = pathOf(remainder(marks.preview, chain)?.move ?? '');
      if (path[0] !== from || path.at(-1) !== to) return;
      update({ entering: undefined });
      onTurn(marks.preview);
    }
  }

  /** @param {string} point */
  function onPoint(point) {
    const chosen = open.filter((step) => (fork ? step.captures.includes(point) : step.to === point));
    if (chosen.length === 1) take(chosen[0]);
    else if (chosen.length > 1) enter({ fork: chosen });
    else if (stop && point === selected) stop();
    else if (!chain && !fork) enter({ selected: point !== selected && movable.includes(point) ? point : undefined });
  }

  function question() {
    if (failure && !failure.isPassing) return causeOf(failure);
    if (fork) return t.entry.fork;
    if (chain) return chain.may_stop ? t.entry.mayGoOn : t.entry.mustGoOn;
    if (selected) return t.entry.where(selected);
    if (!answer) return news ?? '';
    if (steps.length === 0) return t.gameOver;
    return `${news ?? ''} ${t.entry[steps[0].captures.length > 0 ? 'mustCapture' : 'pick'](sideOf(setup.fen))}`;
  }

  function prompt() {
    if (!advice || (failure && !failure.isPassing)) return question();
    const { preview } = marks;
    if (!selected || !preview) return advice;
    if (chain?.move === preview.move && !fork) return t.entry.adviceEnds;
    return remainder(preview, chain)
      ? `${question()} ${t.entry.advice(preview.move)}`
      : t.entry.adviceLeft(preview.move);
  }

  const way = (/** @type {Step} */ step, /** @type {number} */ index) => {
    const letter = step.move.endsWith('A') ? 'A' : 'W';
    const label = html`<b aria-hidden="true">${letter}</b>${t.entry.ways[letter]}<span class="unseen"
        >${t.colon} ${t.takes(step.captures.join(', '))}</span
      >`;
    return button(label, () => take(step), `primary way ${index === 0 ? 'takes-focus reveal' : ''}`);
  };
  const pointed = fork ? [] : open.filter(({ to }) => to === state.hovered);
  const step = pointed[0] && { ...soFar(pointed), move: `${selected}-${state.hovered}` };
  const isUnderWay = Boolean(chain ?? fork);
  return {
    fen: chain?.fen ?? setup.fen,
    marks: {
      // The reasons would lie over the points that a chosen stone can reach.
      ...(selected ? {} : marks),
      last: chain ? soFar(made) : marks.last,
      preview: step ?? remainder(marks.preview, chain),
      mistake: isUnderWay ? undefined : marks.mistake,
      movable,
      selected,
      targets: open.map(({ to }) => to),
      victims: fork?.map(({ captures, move }) => ({ points: captures, letter: move.slice(-1) })),
    },
    onPoint,
    dragging: {
      from: chain && !fork ? [chain.to] : movable,
      onLift: (point) => enter({ selected: point }),
      onDrop,
    },
    onEscape: retreat,
    prompt: prompt(),
    actions: [
      when(fork, (ways) => ways.map(way)),
      when(stop, (onClick) => button(t.entry.stop, onClick, 'primary reveal')),
      when(isUnderWay, () => iconButton('retreat', retreat)),
    ],
    isUnderWay,
  };
}
