// Puzzles: find the one winning turn.

/** @import { Answer as Puzzle, Played, Visit } from '../lib/types.js' */

import { Board } from '../board/board.js';
import { Entry } from '../board/entry.js';
import { sideOf } from '../board/placement.js';
import { Trail, turnLine } from '../board/trail.js';
import { Refusal, api } from '../lib/api.js';
import { button, card, fill, h, refill } from '../lib/dom.js';
import { boardAndRules, choice, field, select } from '../lib/fields.js';
import { t } from '../lib/language.js';
import { address, latest, remember } from '../lib/navigation.js';
import { stone } from '../lib/values.js';
import { limit } from './explore/verdict.js';

/** A number that picks puzzles, and picks the same again. */
export function newSeed() {
  return String(Math.floor(Math.random() * 1e6));
}

/** @param {Visit} visit */
export async function puzzles({ main, query, signal, forms }) {
  const words = t.puzzles;
  const form = boardAndRules(forms, query.get('board'), query.get('rules'));
  const set = select(Object.entries(words.sets), query.get('set'));
  const difficulty = choice(words.difficulty, Object.entries(words.difficulties), query.get('difficulty'));
  const board = new Board(forms.boards[form.board.selectedIndex].start);
  const entry = new Entry(board, signal);
  const trail = new Trail(forms.boards[0].start, showLine, signal);
  const next = latest(signal);
  const task = h('section', { class: 'card', 'aria-live': 'polite' });
  const stage = h(
    'div',
    { class: 'stage' },
    board.element,
    entry.element,
    h('div', { class: 'toolbar' }, trail.element),
  );
  const print = h('a', { class: 'button' }, words.print);
  const another = (/** @type {string} */ kind) => button(words.next, () => draw(newSeed()), { class: kind });

  /** @param {boolean} stepped */
  function showLine(stepped) {
    board.show(trail.fen, { last: trail.last });
    if (stepped && trail.last) board.glide(trail.last.move);
    task.querySelectorAll('.line button').forEach((turn, at) => (turn.ariaCurrent = String(at + 1 === trail.at)));
  }

  /** @param {string} seed */
  async function draw(seed) {
    const wanted = { board: form.board.value, rules: form.rules.value, set: set.value, difficulty: difficulty.value };
    const current = next();
    remember('puzzles', { ...wanted, seed });
    print.href = address('sheet', { ...wanted, seed: newSeed() });
    entry.close(words.searching);
    try {
      const found = await api.puzzles({ ...wanted, seed, count: 1 }, current);
      stage.hidden = print.hidden = false;
      board.flipped = sideOf(found.puzzles[0].fen) === 'black';
      await pose(found.puzzles[0], words.task);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { reach } = await api.tables({ board: wanted.board, rules: wanted.rules }, current);
      stage.hidden = print.hidden = true;
      const cause = error.status === 404 ? words.none[set.value === 'all' ? 'all' : 'legend'] : error.message;
      fill(task, h('h2', {}, words.noPuzzle), h('p', {}, cause), error.status === 404 && limit(reach));
    }
  }

  /**
   * @param {Puzzle} puzzle
   * @param {string} message
   */
  function pose(puzzle, message) {
    const side = sideOf(puzzle.fen);
    const reveal = button(words.reveal, () => solve(puzzle, words.solution(puzzle.line[0].move)));
    trail.element.hidden = true;
    refill(
      task,
      board,
      h('h2', { class: 'title' }, stone(side), words.toWin(side)),
      h('p', { class: message === words.task ? '' : 'wrong' }, message),
      set.value !== 'all' && h('p', { class: 'note' }, words.legend),
      h('div', { class: 'buttons' }, reveal, another('')),
    );
    return entry.begin({ setup: { fen: puzzle.fen, rules: form.rules.value }, onTurn: (turn) => judge(puzzle, turn) });
  }

  /**
   * Two paths to one position are one solution.
   * @param {Puzzle} puzzle
   * @param {Played} turn
   */
  function judge(puzzle, turn) {
    if (turn.fen === puzzle.line[0].fen) return solve(puzzle, words.solved(turn.move), turn);
    const value = puzzle.moves.find((each) => each.fen === turn.fen)?.value;
    const message = words[value === 'draw' ? 'draws' : 'loses'](turn.move);
    const retry = button(words.retry, () => pose(puzzle, message), { class: 'primary' });
    entry.close(message, retry);
    return retry.focus({ preventScroll: true });
  }

  /**
   * @param {Puzzle} puzzle
   * @param {string} message
   * @param {Played} [found]
   */
  function solve({ fen, line }, message, found) {
    const turns = [found ?? line[0], ...line.slice(1)];
    const steps = turnLine(fen, turns, (turn, at) => button(turn.move, () => trail.go(at + 1)));
    const explore = h(
      'a',
      { class: 'button', href: address('explore', { fen, rules: form.rules.value }) },
      t.toExplorer,
    );
    entry.close(words.follow);
    trail.element.hidden = false;
    refill(
      task,
      null,
      h('h2', { class: found ? 'title right' : 'title' }, message),
      h('div', { class: 'buttons' }, another('primary'), explore),
      h('div', { class: 'scroller short' }, steps),
    );
    trail.reset(fen, turns, 1);
  }

  const options = card(
    words.options,
    difficulty.element,
    field(words.set, set),
    form.element,
    h('div', { class: 'buttons' }, print),
  );
  options.addEventListener('change', () => draw(newSeed()));
  stage.hidden = true;
  fill(task, h('p', {}, words.searching));
  main.append(stage, h('div', { class: 'panel' }, task, options));
  await draw(query.get('seed') ?? newSeed());
}
