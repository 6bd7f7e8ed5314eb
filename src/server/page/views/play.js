// Play: a game against the engine, or between two people at one screen.

/** @import { Route } from '../lib/api.js' */
/** @import { Played, Standing, Visit } from '../lib/types.js' */
/** @import { Match } from './play/match.js' */

import { Board } from '../board/board.js';
import { Entry } from '../board/entry.js';
import { other, sideOf } from '../board/placement.js';
import { iconButton } from '../board/trail.js';
import { Refusal, api } from '../lib/api.js';
import { button, download, enable, fill, h, refill } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { address, latest, pause, remember } from '../lib/navigation.js';
import { save } from '../lib/storage.js';
import { isEngine, parametersOf, rematch, savedMatch, withoutLastTurn } from './play/match.js';
import { newGame } from './play/new-game.js';
import { lessonText, scoresheet } from './play/scoresheet.js';

/** An answer that comes at once is held back, so that the player's own turn can be seen first. */
const REPLY_MILLISECONDS = 600;

/** @param {Visit} visit */
export async function play({ main, query, signal, forms }) {
  const words = t.play;
  const saved = savedMatch();
  const form = newGame(forms, query, saved, begin);
  let match = saved ?? form.match();
  const board = new Board(forms.boards[0].start);
  const entry = new Entry(board, signal);
  const next = latest(signal);
  const state = h('section', { class: 'card' });
  const lesson = h('section', { class: 'card', hidden: true });
  const said = h('p', { class: 'note centred', role: 'status' });
  const undo = button(words.undo, () => change(withoutLastTurn(match)));
  /** @type {() => unknown} */
  let onHint = () => {};
  const hint = button(words.hint, () => onHint());

  /**
   * @template T
   * @param {Route<T>} route
   * @param {AbortSignal} current
   */
  function ask(route, current, level = match.level) {
    return route({ ...parametersOf(match), level }, current, match.turns.join(' '));
  }

  /** @param {Match} fresh */
  function begin(fresh) {
    remember('play');
    form.element.open = false;
    board.flipped = fresh.engine === 'white';
    scrollTo(0, 0);
    board.focus();
    return change(fresh);
  }

  /**
   * @param {Match} changed
   * @param {boolean} slides Whether its last turn is yet to be seen.
   */
  function change(changed, slides = false) {
    match = changed;
    said.textContent = save('match', match) ? '' : words.notKept;
    return show(slides);
  }

  /** @param {Played} turn */
  const after = (turn) => ({ ...match, turns: [...match.turns, turn.move] });

  /** @returns {Promise<void>} */
  async function show(slides = false) {
    const current = next();
    entry.close('');
    enable(hint, false);
    enable(undo, withoutLastTurn(match) !== match);
    try {
      const standing = await ask(api.game, current);
      const last = standing.moves.at(-1);
      const fen = last?.fen ?? standing.start;
      board.show(fen, { last });
      if (slides && last) board.glide(last.move);
      describe(standing);
      if (standing.end) return finish(standing.end, standing.start);
      if (isEngine(match, sideOf(fen))) return await answer(current);
      const isAnswered = last && match.engine && words.played(other(sideOf(fen)), last.move);
      const onTurn = (/** @type {Played} */ turn) => change(after(turn));
      await entry.begin({ setup: { ...match.setup, fen }, last, news: isAnswered || '', onTurn });
      onHint = () => advise(current);
      return enable(hint, true);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return entry.close(
        `${t.failed} ${error.message}`,
        button(words.retry, () => show(), { class: 'primary' }),
      );
    }
  }

  /** @param {AbortSignal} current */
  async function answer(current) {
    entry.close(words.thinking);
    const [reply] = await Promise.all([ask(api.reply, current), pause(REPLY_MILLISECONDS, current)]);
    await change(after(reply), true);
    said.textContent ||= reply.warning ?? (reply.leaves_proof ? t.leavesProof : '');
  }

  /** @param {AbortSignal} current */
  async function advise(current) {
    said.textContent = words.thinking;
    const best = await ask(api.reply, current, 'perfect');
    said.textContent = `${words.advice(best.move)} ${words.proved[best.value]}`;
    entry.suggest(best);
  }

  /**
   * @param {NonNullable<Standing['end']>} end
   * @param {string} start
   */
  function finish({ winner, cause }, start) {
    const vela = winner && rematch(match, other(winner), start, forms);
    entry.close(
      `${winner ? t.wins(winner) : t.values.draw}${t.colon} ${words.causes[cause]}`,
      ...(vela ? [button(words.toVela, () => begin(vela), { class: 'primary' })] : []),
      button(words.again, () => begin(form.match())),
    );
  }

  /** @param {Standing} standing */
  function describe(standing) {
    const review = h('a', { class: 'button', href: address('review') }, words.review);
    review.addEventListener('click', () => save('review', { text: standing.record }));
    const keep = button(t.download, () => download('fanorona.fgn', 'text/plain', standing.record));
    refill(
      state,
      null,
      ...scoresheet(match, standing),
      standing.moves.length > 0 && h('div', { class: 'buttons' }, review, keep),
    );
    state.querySelector('.scroller')?.scrollTo(0, 1e6);
    const step = forms.lessons.find(({ number }) => number === match.lesson);
    lesson.hidden = !step;
    fill(lesson, ...(step ? lessonText(step) : []));
  }

  const flip = iconButton('flip', () => (board.flipped = !board.flipped));
  board.flipped = match.engine === 'white';
  // A game under way is never replaced by following a link: the form offers the link's position instead.
  const isOffered = query.has('fen') && match.turns.length > 0;
  form.element.open = isOffered || !saved;
  main.append(
    h('div', { class: 'stage' }, board.element, entry.element, h('div', { class: 'toolbar' }, undo, hint, flip), said),
    h('div', { class: 'panel' }, state, form.element),
    h('div', { class: 'beneath' }, lesson),
  );
  await (query.has('fen') && !isOffered ? begin(form.match()) : show());
}
