// Review: a record, stepped through, with the turns that changed its value.

/** @import { Noted, Review, Visit } from '../lib/types.js' */

import { Board } from '../board/board.js';
import { Trail, iconButton } from '../board/trail.js';
import { Refusal, api } from '../lib/api.js';
import { button, card, download, fill, h, refill } from '../lib/dom.js';
import { boardAndRules, field, select } from '../lib/fields.js';
import { t } from '../lib/language.js';
import { latest } from '../lib/navigation.js';
import { load, save } from '../lib/storage.js';
import { commentary, gameName, overview, scoreLine, timeline } from './review/findings.js';

const EXAMPLE = '1. d3-e3A …';

/** @typedef {{text: string, board?: string, rules?: string}} Kept */

/** @param {Visit} visit */
export async function review({ main, signal, forms }) {
  const words = t.review;
  const kept = /** @type {Kept | null} */ (load('review'));
  const form = boardAndRules(forms, kept?.board, kept?.rules);
  const text = h('textarea', { rows: 6, spellcheck: 'false', autocapitalize: 'off', placeholder: EXAMPLE }, kept?.text);
  const file = h('input', { type: 'file' });
  const said = h('p', { role: 'status' });
  const board = new Board(forms.boards[0].start);
  /** @type {Trail<Noted>} */
  const trail = new Trail(forms.boards[0].start, show, signal);
  const next = latest(signal);
  const [summary, turns] = [h('section', { class: 'card', tabindex: -1 }), h('section', { class: 'card' })];
  const place = h('section', { class: 'card', 'aria-live': 'polite' });
  const flip = iconButton('flip', () => (board.flipped = !board.flipped));
  const strip = h('div');
  const stage = h('div', { class: 'stage' }, board.element, strip, h('div', { class: 'toolbar' }, trail.element, flip));
  const panel = h('div', { class: 'panel' }, summary, place, turns);
  /** @type {Review | undefined} */
  let shown;

  /** @param {boolean} stepped */
  function show(stepped) {
    if (!shown) return;
    const { fen, last, at } = trail;
    const before = trail.turns[at - 2]?.fen ?? trail.start;
    board.show(fen, { last });
    if (stepped && last) board.glide(last.move);
    const compare = () => board.show(before, { preview: last?.instead ?? undefined });
    refill(place, null, ...commentary(shown, at, compare));
    for (const list of [strip, turns]) {
      list.querySelectorAll('[data-at]').forEach((turn, index) => (turn.ariaCurrent = String(index + 1 === at)));
    }
  }

  /**
   * @param {string | File} record
   * @param {number} [game]
   */
  async function open(record, game) {
    const wanted = { board: form.board.value, rules: form.rules.value };
    said.className = 'note';
    said.textContent = words.working;
    try {
      shown = await api.review({ ...wanted, game }, next(), record);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      said.className = 'wrong';
      said.textContent = `${words.unreadable} ${error.message}`;
      return;
    }
    const { analysis, games, moves, record: annotated } = shown;
    save('review', { ...wanted, text: typeof record === 'string' ? record : annotated });
    said.textContent = '';
    const picker = select(
      games.map((each, at) => [String(at + 1), gameName(each, at)]),
      String(shown.game),
    );
    picker.addEventListener('change', () => open(record, Number(picker.value)));
    const go = (/** @type {number} */ at) => trail.go(at);
    const keep = button(words.download, () => download('fanorona.fgn', 'text/plain', annotated));
    fill(summary, games.length > 1 && field(words.game, picker), ...overview(shown, go));
    fill(
      turns,
      h('h2', {}, t.play.turns),
      scoreLine(shown, go),
      h('p', { class: 'note' }, words.key),
      h('div', { class: 'buttons' }, keep),
    );
    fill(strip, timeline(shown, go));
    stage.hidden = panel.hidden = false;
    const turning = analysis.moves.findIndex(({ mistake }) => mistake);
    trail.reset(analysis.fen, moves, ((analysis.decided ?? analysis.earliest_loss)?.index ?? turning) + 1);
    summary.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  const paste = h(
    'form',
    { class: 'stack' },
    field(words.paste, text),
    form.element,
    h('p', { class: 'note' }, words.assumed),
    h('div', { class: 'buttons' }, h('button', { class: 'primary' }, words.submit)),
  );
  paste.addEventListener('submit', (event) => {
    event.preventDefault();
    void open(text.value);
  });
  // The file goes as its bytes, since the server knows the encodings in which records are saved.
  file.addEventListener('change', () => file.files?.[0] && open(file.files[0]));
  // Otherwise choosing a file again, after mending it, would be no change.
  file.addEventListener('click', () => (file.value = ''));
  stage.hidden = panel.hidden = true;
  main.append(
    stage,
    panel,
    h('div', { class: 'beneath' }, card(words.open, h('p', {}, words.about), field(words.file, file), paste, said)),
  );
  if (text.value) await open(text.value);
}
