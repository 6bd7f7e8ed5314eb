// A diagram that can be played on: a grid of buttons lies over its points, for pointer, keyboard and screen reader.

/** @import { Played } from '../lib/types.js' */
/** @import { Marks } from './marks.js' */

import { button, fill, h, svg } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { Layout, PITCH, diagram } from './diagram.js';
import { over, under } from './marks.js';
import { pathOf, readPlacement } from './placement.js';

const STEP_MILLISECONDS = 260;

/** @type {Record<string, [across: number, down: number] | undefined>} */
const KEYS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [-Infinity, 0],
  End: [Infinity, 0],
};

export class Board {
  /** @type {(point: string) => unknown} */
  onPoint = () => {};
  /** @type {(point: string | null) => unknown} */
  onHover = () => {};

  #picture = h('div', { 'aria-hidden': 'true' });
  #grid = h('div', { role: 'grid', 'aria-label': t.boardHelp });
  element = h('div', { class: 'board' }, this.#picture, this.#grid);
  #under = svg('g');
  #over = svg('g');
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Marks} */
  #marks = {};
  #fen;
  #layout;

  /**
   * @param {string} fen
   * @param {boolean} flipped
   */
  constructor(fen, flipped = false) {
    this.#fen = fen;
    this.#layout = new Layout(readPlacement(fen), flipped);
    this.#draw();
  }

  get flipped() {
    return this.#layout.flipped;
  }

  set flipped(flipped) {
    this.#layout = new Layout(this.#layout, flipped);
    this.#draw();
  }

  /**
   * @param {string} fen
   * @param {Marks} marks
   */
  show(fen, marks = {}) {
    this.#marks = marks;
    if (fen === this.#fen) return this.#mark();
    this.#fen = fen;
    this.#layout = new Layout(readPlacement(fen), this.flipped);
    this.#draw();
  }

  /** @param {Played | undefined} turn */
  preview(turn) {
    fill(this.#over, ...over(this.#layout, { ...this.#marks, preview: turn ?? this.#marks.preview }));
  }

  /**
   * Slides the stone that a turn has brought to its place.
   * @param {string} turn
   */
  glide(turn) {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return;
    const path = pathOf(turn);
    const end = this.#layout.at(path[path.length - 1]);
    const offsets = path.map((point) => this.#layout.at(point)).map(({ x, y }) => `${x - end.x}px ${y - end.y}px`);
    const frames = offsets.map((translate) => ({ translate, easing: 'ease-in-out' }));
    const stone = this.#picture.querySelector(`[data-point="${path.at(-1)}"]`);
    stone?.animate(frames, STEP_MILLISECONDS * (path.length - 1));
  }

  focus() {
    const current = [...this.#buttons.values()].find((point) => point.tabIndex === 0);
    (this.#buttons.get(this.#marks.selected ?? '') ?? current)?.focus({ preventScroll: true });
  }

  #draw() {
    const picture = diagram(this.#fen, { flipped: this.flipped });
    picture.querySelector('.stones')?.before(this.#under);
    picture.append(this.#over);
    fill(this.#picture, picture);
    if (this.#layout.grid().flat().join() !== [...this.#buttons.keys()].join()) this.#layButtons();
    this.#mark();
  }

  #layButtons() {
    const { width, height, columns, rows } = this.#layout;
    this.element.style.setProperty('--shape', String(width / height));
    this.element.style.setProperty('--columns', String(width / PITCH));
    this.#grid.style.width = `${(100 * columns * PITCH) / width}%`;
    this.#grid.style.height = `${(100 * rows * PITCH) / height}%`;
    const hadFocus = this.#grid.contains(document.activeElement);
    this.#buttons.clear();
    const cells = this.#layout.grid().map((row, down) => row.map((point, across) => this.#cell(point, across, down)));
    fill(this.#grid, ...cells.map((row) => h('div', { role: 'row' }, ...row)));
    if (hadFocus) this.focus();
  }

  /**
   * @param {string} point
   * @param {number} across
   * @param {number} down
   */
  #cell(point, across, down) {
    const element = button('', () => this.onPoint(point), { tabindex: across + down === 0 ? 0 : -1 });
    element.addEventListener('pointerenter', (event) => event.pointerType === 'touch' || this.onHover(point));
    element.addEventListener('pointerleave', () => this.onHover(null));
    element.addEventListener('focus', () => {
      for (const each of this.#buttons.values()) each.tabIndex = each === element ? 0 : -1;
      this.onHover(point);
    });
    element.addEventListener('keydown', (event) => {
      const step = KEYS[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      const row = this.#layout.grid()[down + step[1]] ?? [];
      this.#buttons.get(row[Math.max(0, Math.min(across + step[0], row.length - 1))])?.focus();
    });
    this.#buttons.set(point, element);
    return h('div', { role: 'gridcell' }, element);
  }

  #mark() {
    fill(this.#under, ...under(this.#layout, this.#marks));
    this.preview(undefined);
    const { stones } = readPlacement(this.#fen);
    const { movable, selected, targets, victims } = this.#marks;
    for (const [point, element] of this.#buttons) {
      const state =
        (point === selected && t.point.selected) ||
        (movable?.includes(point) && t.point.movable) ||
        (targets?.includes(point) && t.point.target) ||
        (victims?.some(({ points }) => points.includes(point)) && t.point.victim);
      element.ariaLabel = [point, t.point[stones.get(point) ?? 'empty'], state].filter(Boolean).join(', ');
      element.classList.toggle('live', Boolean(state));
    }
  }
}
