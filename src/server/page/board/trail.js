// A sequence of turns with a place in it, and the controls that move the place.

/** @import { Played } from '../lib/types.js' */

import { button, enable, h, svg } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { sideOf } from './placement.js';

const ICONS = {
  first: 'M6 5v14M18 5l-8 7 8 7',
  back: 'M15 5l-7 7 7 7',
  next: 'M9 5l7 7-7 7',
  last: 'M18 5v14M6 5l8 7-8 7',
  flip: 'M8 20V4L4 8M16 4v16l4-4',
};

/**
 * @param {keyof typeof ICONS} name
 * @param {() => unknown} onClick
 */
export function iconButton(name, onClick) {
  const icon = svg('svg', { viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));
  return button(icon, onClick, { class: 'icon', 'aria-label': t.steps[name], title: t.steps[name] });
}

/**
 * A turn's number as a record gives it: `3.` for White's, `3…` for Black's.
 * @param {string} start
 * @param {number} at How many turns precede it.
 */
function turnNumber(start, at) {
  const ply = at + Number(sideOf(start) === 'black');
  return `${Math.floor(ply / 2) + 1}${ply % 2 ? '…' : '.'}`;
}

/**
 * Turns in running text, numbered as in a record.
 * @template {Played} T
 * @param {string} start
 * @param {T[]} turns
 * @param {(turn: T, at: number) => Node | string} show
 */
export function turnLine(start, turns, show = (turn) => h('span', {}, turn.move)) {
  const items = turns.map((turn, at) => {
    const number = turnNumber(start, at);
    return h('li', {}, (at === 0 || number.endsWith('.')) && h('small', {}, number), show(turn, at));
  });
  return h('ol', { class: 'line' }, ...items);
}

/** @template {Played} T */
export class Trail {
  /** @type {T[]} */
  turns = [];
  /** How many of the turns have been played. */
  at = 0;
  /**
   * The turns that `next` and `last` go on with, once the trail's own are played.
   * @type {T[]}
   */
  #onward = [];
  #onChange;
  #buttons = {
    first: iconButton('first', () => this.go(0)),
    back: iconButton('back', () => this.go(this.at - 1)),
    next: iconButton('next', () => this.#advance(1)),
    last: iconButton('last', () => this.#advance(Infinity)),
  };
  element = h('div', { class: 'stepper' }, ...Object.values(this.#buttons));

  /**
   * @param {string} start
   * @param {(stepped: boolean) => unknown} onChange Told whether the place has gone on by one turn.
   * @param {AbortSignal} visit
   */
  constructor(start, onChange, visit) {
    this.start = start;
    this.#onChange = onChange;
    this.#refresh();
    addEventListener('keydown', (event) => this.#onKey(event), { signal: visit });
  }

  /** @returns {T | undefined} */
  get last() {
    return this.turns[this.at - 1];
  }

  get fen() {
    return this.last?.fen ?? this.start;
  }

  /**
   * @param {string} start
   * @param {T[]} turns
   */
  reset(start, turns = [], at = 0) {
    this.start = start;
    this.turns = turns;
    this.at = at;
    return this.go(at);
  }

  /** @param {number} at */
  go(at, slide = true) {
    const stepped = slide && at === this.at + 1;
    this.at = at;
    this.offer([]);
    return this.#onChange(stepped);
  }

  /**
   * Plays turns from the present place, in place of any that followed.
   * @param {T[]} turns
   */
  play(turns, slide = true) {
    this.turns = [...this.turns.slice(0, this.at), ...turns];
    return this.go(this.turns.length, slide);
  }

  /** @param {T[]} onward */
  offer(onward) {
    this.#onward = onward;
    this.#refresh();
  }

  /** @param {number} count */
  #advance(count) {
    if (this.at < this.turns.length) return this.go(Math.min(this.at + count, this.turns.length));
    return this.play(this.#onward.slice(0, count));
  }

  #refresh() {
    const { first, back, next, last } = this.#buttons;
    for (const each of [first, back]) enable(each, this.at > 0);
    for (const each of [next, last]) enable(each, this.at < this.turns.length || this.#onward.length > 0);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isTyping = event.target instanceof Element && event.target.closest('input, select, textarea, [role=grid]');
    if (isTyping || event.altKey || event.metaKey || !this.element.checkVisibility()) return;
    if (event.key === 'ArrowLeft') this.#buttons.back.click();
    if (event.key === 'ArrowRight') this.#buttons.next.click();
  }
}
