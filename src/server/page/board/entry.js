// Entering a turn step by step. The server says at each step what may follow.

/** @import { Played, Setup, Step } from '../lib/types.js' */
/** @import { Board } from './board.js' */

import { api } from '../lib/api.js';
import { button, h, refill } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { latest } from '../lib/navigation.js';
import { pathOf, sideOf } from './placement.js';

/**
 * @typedef {object} Task A turn to be entered.
 * @property {Setup & {fen: string}} setup
 * @property {Played} [last] The turn that led to the position.
 * @property {string} [news] Said before the first question.
 * @property {(turn: Played) => unknown} onTurn
 */

/**
 * @typedef {object} Stage How far the turn has come.
 * @property {Step[]} steps The steps that may follow.
 * @property {Step} [made] The last step made.
 * @property {string[]} captures All that the turn has taken so far.
 * @property {Stage} [earlier]
 * @property {string} [selected]
 * @property {Played} [suggested]
 * @property {Step[]} [fork] One step's approach and withdrawal, of which the player must choose.
 */

export class Entry {
  #prompt = h('p', { role: 'status' });
  #actions = h('div', { class: 'buttons' });
  element = h('div', { class: 'entry' }, this.#prompt, this.#actions);
  #board;
  #next;
  /** @type {{task: Task, stage: Stage} | undefined} */
  #open;

  /**
   * @param {Board} board
   * @param {AbortSignal} visit
   */
  constructor(board, visit) {
    this.#board = board;
    this.#next = latest(visit);
    board.element.addEventListener('keydown', (event) => event.key === 'Escape' && this.#retreat());
  }

  /** @param {Task} task */
  async begin(task) {
    const signal = this.#suspend();
    this.#board.show(task.setup.fen, { last: task.last });
    const { steps } = await api.steps(task.setup, signal);
    if (steps.length === 0) return this.close(t.gameOver);
    this.#enter(task, { steps, captures: [] });
  }

  /**
   * Takes no more steps, and shows something else under the board.
   * @param {string} message
   * @param {HTMLElement[]} actions
   */
  close(message, ...actions) {
    this.#suspend();
    this.#prompt.textContent = message;
    refill(this.#actions, this.#board, ...actions);
  }

  /**
   * Starts the turn afresh, with a whole one drawn on the board.
   * @param {Played} suggested
   */
  suggest(suggested) {
    if (!this.#open) return;
    let { stage } = this.#open;
    while (stage.earlier) stage = stage.earlier;
    this.#enter(this.#open.task, { steps: stage.steps, captures: [], suggested });
  }

  /** Whether part of a chain stands on the board. */
  get isUnderWay() {
    return Boolean(this.#open?.stage.made);
  }

  #suspend() {
    this.#open = undefined;
    this.#board.onPoint = this.#board.onHover = () => {};
    return this.#next();
  }

  /**
   * @param {Task} task
   * @param {Stage} stage
   */
  #enter(task, stage) {
    this.#open = { task, stage };
    const { steps, made, captures, selected, fork } = stage;
    const open = fork ?? steps.filter((step) => step.from === selected);
    const movable = made || fork ? [] : [...new Set(steps.map((step) => step.from))];
    const victims = fork?.map((step) => ({ points: step.captures, letter: step.move.slice(-1) }));
    const last = made ? { move: made.move, captures, fen: made.fen } : task.last;
    const targets = open.map((step) => step.to);
    this.#board.show(made?.fen ?? task.setup.fen, {
      last,
      movable,
      selected,
      targets,
      victims,
      preview: stage.suggested,
    });

    const preview = (/** @type {Step[]} */ shown) =>
      this.#board.preview(
        shown[0] && {
          ...shown[0],
          move: `${shown[0].from}-${shown[0].to}`,
          captures: shown.flatMap((s) => s.captures),
        },
      );
    this.#board.onHover = (point) => preview(fork ? [] : open.filter((step) => step.to === point));
    this.#board.onPoint = (point) => {
      const chosen = open.filter((step) => (fork ? step.captures.includes(point) : step.to === point));
      if (chosen.length === 1) return this.#take(task, stage, chosen[0]);
      if (chosen.length > 1) return this.#enter(task, { ...stage, fork: chosen });
      if (fork) return undefined;
      if (made) return point === selected && made.may_stop && this.#finish(task, made, captures);
      return this.#enter(task, {
        ...stage,
        selected: point !== selected && movable.includes(point) ? point : undefined,
      });
    };

    const choices = (fork ?? []).map((step) => {
      const label = [h('b', { 'aria-hidden': 'true' }, step.move.slice(-1)), t.entry.way(step)];
      return button(label, () => this.#take(task, stage, step), { class: 'primary way' });
    });
    const stop = !fork && made?.may_stop && (() => this.#finish(task, made, captures));
    this.#prompt.textContent = this.#question(task, stage);
    refill(
      this.#actions,
      this.#board,
      ...choices,
      stop && button(t.entry.stop, stop, { class: 'primary' }),
      (fork || made) && button(t.entry.retreat, () => this.#retreat()),
    );
    choices[0]?.focus({ preventScroll: true });
  }

  /**
   * @param {Task} task
   * @param {Stage} stage
   */
  #question(task, { steps, made, selected, fork }) {
    if (fork) return t.entry.fork;
    if (made) return made.may_stop ? t.entry.mayGoOn : t.entry.mustGoOn;
    if (selected) return t.entry.where(selected);
    return `${task.news ?? ''} ${t.entry[steps[0].captures.length > 0 ? 'mustCapture' : 'pick'](sideOf(task.setup.fen))}`;
  }

  /**
   * @param {Task} task
   * @param {Stage} stage
   * @param {Step} step
   */
  async #take(task, stage, step) {
    const captures = [...stage.captures, ...step.captures];
    if (!step.may_continue) return this.#finish(task, step, captures);
    const signal = this.#suspend();
    try {
      const { steps } = await api.steps({ ...task.setup, chain: step.move }, signal);
      this.#enter(task, { steps, made: step, captures, earlier: { ...stage, fork: undefined }, selected: step.to });
      this.#board.glide(`${step.from}-${step.to}`);
    } catch (error) {
      if (!signal.aborted) this.#enter(task, stage);
      throw error;
    }
  }

  /**
   * @param {Task} task
   * @param {Step} step
   * @param {string[]} captures
   */
  #finish(task, step, captures) {
    const turn = { move: step.move, fen: step.fen, captures };
    const hasSlid = this.#open?.stage.made === step;
    this.close('');
    this.#board.show(turn.fen, { last: turn });
    if (!hasSlid) this.#board.glide(pathOf(step.move).slice(-2).join('-'));
    return task.onTurn(turn);
  }

  #retreat() {
    if (!this.#open) return;
    const { task, stage } = this.#open;
    this.#enter(
      task,
      stage.fork ? { ...stage, fork: undefined } : (stage.earlier ?? { ...stage, selected: undefined }),
    );
  }
}
