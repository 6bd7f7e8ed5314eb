// Explore: any position's value, its ranked turns and its best line.

/** @import { Answer, Estimate, Played, Turn, Visit } from '../lib/types.js' */

import { Board } from '../board/board.js';
import { saveDiagram } from '../board/diagram.js';
import { Entry } from '../board/entry.js';
import { readPlacement, sizeOf } from '../board/placement.js';
import { Trail, iconButton, turnLine } from '../board/trail.js';
import { Refusal, api } from '../lib/api.js';
import { button, card, fill, h, refill } from '../lib/dom.js';
import { boardAndRules, field } from '../lib/fields.js';
import { t } from '../lib/language.js';
import { address, latest, pause, remember } from '../lib/navigation.js';
import { editor } from './explore/editor.js';
import { ranking, turnButton } from './explore/ranking.js';
import { verdict } from './explore/verdict.js';

const SEARCH_TIME = '1s';

/** @param {Answer} answer */
const claims = (answer) => [answer, ...answer.moves].map(({ claim }) => claim).join();

/** @param {Visit} visit */
export async function explore({ main, query, signal, forms }) {
  const words = t.explore;
  const form = boardAndRules(forms, query.get('board'), query.get('rules'));
  const start = () => forms.boards[form.board.selectedIndex].start;
  const board = new Board(start());
  const entry = new Entry(board, signal);
  /** @type {Trail<Played>} */
  const trail = new Trail(start(), show, signal);
  const next = latest(signal);
  const setter = editor(board, { change: (fen) => trail.reset(fen), start, done: () => setEditing(false) });
  const edit = button(words.setUp, () => setEditing(true));
  const text = h('input', { spellcheck: 'false', autocomplete: 'off', autocapitalize: 'off' });
  const said = h('p', { class: 'note', role: 'status' });
  const playOn = h('a', { class: 'button' }, words.playOn);
  const summary = h('section', { class: 'card', 'aria-live': 'polite' });
  const turns = h('section', { class: 'card', tabindex: -1 });
  const line = h('section', { class: 'card' });

  /** @param {boolean} isEditing */
  function setEditing(isEditing) {
    setter.element.hidden = !isEditing;
    entry.element.hidden = trail.element.hidden = edit.hidden = isEditing;
    if (main.contains(board.element)) board.focus();
    return trail.go(trail.at);
  }

  /** @param {boolean} stepped */
  async function show(stepped) {
    const { fen, last } = trail;
    const [rules, current] = [form.rules.value, next()];
    const parameters = { fen, rules: rules === forms.default.rules ? null : rules };
    remember('explore', parameters);
    playOn.href = address('play', parameters);
    text.value = fen;
    form.board.value = sizeOf(fen);
    said.textContent = '';
    // The lists stay in place until the new ones come, but their turns are no longer this position's.
    main.classList.add('stale');
    if (setter.element.hidden) {
      const onTurn = (/** @type {Played} */ turn) => trail.play([turn], false);
      entry.begin({ setup: { fen, rules }, last, onTurn }).catch((error) => {
        if (error.name !== 'AbortError') entry.close(t.explore.unplayable);
      });
      if (stepped && last) board.glide(last.move);
    } else {
      entry.close('');
      setter.show(fen);
    }
    if (readPlacement(fen).stones.size === 0) return explain(words.empty);
    try {
      const [answer, { reach }] = await Promise.all([
        api.mainline({ fen, rules }, current),
        api.tables({ board: sizeOf(fen), rules }, current),
      ]);
      fill(summary, ...verdict(answer, reach));
      list(answer);
      bestLine(answer);
      main.classList.remove('stale');
      if (!answer.moves.some((turn) => turn.value === 'unknown')) return undefined;
      // Someone who steps quickly through a game should not start a search at each step.
      await pause(200, current);
      const estimate = await api.estimate({ fen, rules }, current).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        summary.append(h('p', { class: 'note' }, `${words.noEstimate} ${error.message}`));
      });
      if (estimate) fill(summary, ...verdict(answer, reach, estimate));
      if (estimate) list(answer, estimate);
      // A server that is too busy to search leaves the answer as it is.
      const proved = await api.mainline({ fen, rules, time: SEARCH_TIME }, current).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
      });
      if (!proved || claims(proved) === claims(answer)) return undefined;
      fill(summary, ...verdict(proved, reach, estimate || undefined));
      return list(proved, estimate || undefined);
    } catch (error) {
      if (error instanceof Refusal) return explain(`${t.failed} ${error.message}`);
      throw error;
    }
  }

  /** @param {string} message */
  function explain(message) {
    fill(summary, h('p', {}, message));
    turns.hidden = line.hidden = true;
    main.classList.remove('stale');
  }

  /**
   * @param {Turn[]} played
   * @param {boolean} isPreviewed
   */
  function uses(played, isPreviewed) {
    return {
      preview: (/** @type {Played | undefined} */ turn) => isPreviewed && !entry.isUnderWay && board.preview(turn),
      play: () => main.classList.contains('stale') || trail.play(played),
    };
  }

  /**
   * @param {Answer} answer
   * @param {Estimate} [estimate]
   */
  function list({ moves }, estimate) {
    turns.hidden = moves.length === 0;
    const rows = ranking(moves, estimate, (turn) => uses([turn], true));
    refill(turns, null, h('h2', {}, words.turns(moves.length)), rows);
  }

  /** @param {Answer} answer */
  function bestLine({ fen, line: best, line_end: end }) {
    line.hidden = best.length === 0;
    trail.offer(best);
    const link = (/** @type {Turn} */ turn, /** @type {number} */ at) =>
      at === 0
        ? turnButton([turn.move], turn, uses([turn], true))
        : button(turn.move, uses(best.slice(0, at + 1), false).play);
    const steps = h('div', { class: 'scroller short' }, turnLine(fen, best, link));
    refill(
      line,
      best.length === 0 ? board : turns,
      h('h2', {}, words.line),
      steps,
      h('p', { class: 'note' }, words.ends[end]),
    );
  }

  /** @param {string} written */
  async function open(written) {
    try {
      const { start: fen } = await api.game(
        { fen: written, board: /\//.test(written) ? null : form.board.value, rules: form.rules.value },
        signal,
      );
      return await trail.reset(fen);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      await trail.go(trail.at);
      text.value = written;
      said.textContent = `${words.unreadable} ${error.message}`;
      return undefined;
    }
  }

  async function share() {
    // The clipboard is closed to a page that is served without TLS from another machine.
    const copied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    said.textContent = `${copied ? words.copied : words.address} ${location.href}`;
  }

  const typed = h('form', { class: 'typed' }, field(words.position, text), h('button', {}, words.show));
  typed.addEventListener('submit', (event) => {
    event.preventDefault();
    void open(text.value);
  });
  form.board.addEventListener('change', () => trail.reset(start()));
  form.rules.addEventListener('change', () => trail.reset(trail.fen));
  setter.element.hidden = turns.hidden = line.hidden = true;

  const flip = iconButton('flip', () => (board.flipped = !board.flipped));
  const save = button(words.save, () => saveDiagram(trail.fen, board.flipped));
  main.append(
    h(
      'div',
      { class: 'stage' },
      board.element,
      entry.element,
      setter.element,
      h('div', { class: 'toolbar' }, trail.element, flip, edit),
    ),
    h('div', { class: 'panel' }, summary, turns, line),
    h(
      'div',
      { class: 'beneath' },
      card(
        words.about,
        typed,
        form.element,
        h('div', { class: 'buttons' }, button(words.share, share), save, playOn),
        said,
      ),
    ),
  );
  await open(query.get('fen') ?? 'start');
}
