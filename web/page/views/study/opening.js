// From an address to a study: one that the browser keeps, one in a link, a game of a file, or a new one at a position.

/** @import { Study } from '../../games/study.js' */
/** @import { Failure } from '../../store/requests.js' */
/** @import { Forms, Setup } from '../../store/types.js' */

import { ASSUMED, terseFgn } from '../../games/fgn.js';
import { inOrder, lineAfter, newStudy, studyOfRecord } from '../../games/study.js';
import { button, buttons, failed, link, note, select, valueOf, when } from '../../parts/controls.js';
import { api } from '../../store/api.js';
import { allGames, find, hold, keep } from '../../store/library.js';
import { unpack } from '../../store/links.js';
import { address, currentView, go, setupIn, shortSetup } from '../../store/navigation.js';
import { afterDrawing, state, update } from '../../store/state.js';
import { html, nothing } from '../../vendor/lit-html.js';
import { t } from '../../words/language.js';
import { Cursor } from './cursor.js';

const MAX_FAULTS_LISTED = 4;

/**
 * @param {Forms} forms
 * @param {(cursor: Cursor, href: string | undefined) => unknown} show Draws the study once it is open; `href` links to it.
 */
export function withStudy(forms, show) {
  const { query, place, lastStudy } = state;
  const shown = find('study', place.study);
  if (shown) {
    const cursor = new Cursor(forms, shown, place.at ?? 0);
    if (lastStudy?.study !== shown.id || lastStudy.at !== cursor.at) afterDrawing(() => cursor.remember());
    return show(cursor, cursor.publish());
  }
  if (state.fragment.has('study')) return openLinkedStudy(forms, state.fragment);
  if (query.has('file')) return openGame(forms, query.get('file'), query.get('game'));
  if (query.has('study')) {
    const study = find('study', query.get('study'));
    if (!study) return notHere();
    return arriveAt(new Cursor(forms, study, lineAfter(study).at(-1) ?? 0), true);
  }
  const given = setupIn(query);
  const last = find('study', lastStudy?.study);
  const resumed = last && new Cursor(forms, last, lastStudy?.at ?? 0);
  const isBare = Object.keys(given).length === 0;
  if (resumed && (isBare || address('explore', shortSetup(resumed.setup, forms)) === address('explore', given))) {
    return arriveAt(resumed);
  }
  const { answer, failure } = api.game((isBare && lastStudy?.setup) || given);
  if (failure) return unopened(forms, failure);
  return answer ? arriveAt(new Cursor(forms, newStudy(answer.setup), 0)) : nothing;
}

/** @param {Cursor} cursor */
function arriveAt(cursor, seeksMistake = false) {
  afterDrawing(() => {
    if (!find('study', cursor.study.id)) hold(cursor.study);
    cursor.settle(seeksMistake);
  });
  return nothing;
}

/**
 * Opens the study that an address holds. It is kept as a new one, unless the very same study is kept already.
 * @param {Forms} forms
 * @param {URLSearchParams} fragment
 */
function openLinkedStudy(forms, fragment) {
  const text = unpack(fragment.get('study') ?? '');
  if (!text) return text === undefined ? nothing : unopenedLink();
  const { answer, failure } = api.record(ASSUMED, { body: text });
  if (!answer) return failure ? unopenedLink(failure) : nothing;
  if (!answer.record) return unopenedLink(answer.games[0]);
  const received = studyOfRecord(answer.record);
  afterDrawing(() => {
    const [studies, wanted] = [allGames().filter((game) => game.kind === 'study'), terseFgn(forms, received)];
    const study = studies.find((kept) => terseFgn(forms, kept) === wanted) ?? received;
    if (study === received) keep(study);
    new Cursor(forms, study, inOrder(study)[Number.parseInt(fragment.get('at') ?? '')] ?? 0).settle();
  });
  return nothing;
}

/**
 * Says why a link to a game or a study does not open.
 * @param {Partial<Failure>} [failure] The API's, if the link itself could be unpacked.
 */
export function unopenedLink(failure) {
  return html`<section class="card">
    ${failure ? failed(t.study.unopened, failure) : html`<p class="failure" role="alert">${t.links.damaged}</p>`}
    ${buttons(link(t.games.name, address('games')))}
  </section>`;
}

/**
 * Begins another study. The present one stays in the list of games, and Back returns to it.
 * @param {Forms} forms
 * @param {Setup} setup
 */
export function beginStudy(forms, setup) {
  openStudy(forms, newStudy(setup), 0);
}

/**
 * Shows a new study in Explore, at one of its nodes. It is kept once it has a turn.
 * @param {Forms} forms
 * @param {Study} study
 * @param {number} at
 */
export function openStudy(forms, study, at) {
  const cursor = new Cursor(forms, study, at);
  if (cursor.isBare) hold(study);
  else keep(study);
  go(address('explore', shortSetup(study.setup, forms)));
  cursor.settle();
}

/**
 * @param {Forms} forms
 * @param {string | null} id
 * @param {string | null} number
 */
function openGame(forms, id, number) {
  const file = find('file', id);
  if (!file) return notHere();
  const { answer, failure } = readFile(file.id, number);
  if (failure) return html`<section class="card">${failed(t.record.unreadable, failure)}${anotherRecord()}</section>`;
  if (!answer) return note(t.record.reading);
  const { record, game, games } = answer;
  if (!record) {
    return html`<section class="card">
      ${failed(t.record.unreadable, games[game - 1])} ${gamePicker(file.id, game)} ${anotherRecord()}
    </section>`;
  }
  const study = find('study', `${file.id}-${game}`) ?? {
    ...studyOfRecord(record),
    id: `${file.id}-${game}`,
    of: file.id,
    game,
  };
  afterDrawing(() => study.revision ?? keep(study));
  return arriveAt(new Cursor(forms, study, 0), true);
}

/**
 * @param {string | undefined} id
 * @param {string | number | null | undefined} game
 */
export function readFile(id, game) {
  const file = find('file', id);
  return file ? api.record({ board: file.board, rules: file.rules, game }, { body: file.text }) : {};
}

/**
 * The choice among a file's games, if it has several, and links to any that cannot be read.
 * @param {string | undefined} file
 * @param {number | undefined} game
 */
export function gamePicker(file, game) {
  const { games = [] } = (find('file', file)?.count !== 1 && readFile(file, game).answer) || {};
  const names = games.map(({ white, black, result, error }, index) => {
    const name = error ? t.record.badGame : `${white ?? t.sides.white} – ${black ?? t.sides.black} ${result}`;
    return /** @type {[string, string]} */ ([String(index + 1), `${index + 1}. ${name}`]);
  });
  const unreadable = games.flatMap(({ error }, index) => (error && index + 1 !== game ? [index + 1] : []));
  const links = unreadable
    .slice(0, MAX_FAULTS_LISTED)
    .map((number) => html` <a href=${address(currentView(), { file, game: number })}>${t.record.game} ${number}</a>`);
  return when(games.length > 1, () => [
    select(t.record.game, names, String(game), (chosen) => go(address(currentView(), { file, game: chosen }))),
    when(
      unreadable.length,
      (count) =>
        html`<p class="failure unreadable">${t.record.badGames(count)}${links}${count > links.length ? ' …' : ''}</p>`,
    ),
  ]);
}

export function anotherRecord(label = t.record.open) {
  return button(label, () => update({ dialog: 'record' }));
}

export function notHere() {
  return html`<section class="card">
    <p class="failure" role="alert">${t.games.notHere}</p>
    ${buttons(link(t.games.name, address('games')))}
  </section>`;
}

/**
 * Says why the address's position cannot be shown, and offers it for correction.
 * @param {Forms} forms
 * @param {Failure} failure
 */
export function unopened(forms, failure) {
  const onText = (/** @type {string} */ fen) => go(address(currentView(), { ...setupIn(state.query), fen }));
  const start = address(currentView(), { fen: 'start', board: forms.default.board });
  return html`<section class="card">
    ${failed(t.study.unopened, failure)}
    ${when(!failure.isPassing, () => [positionField(state.query.get('fen') ?? '', onText), buttons(link(t.explore.start, start))])}
  </section>`;
}

/**
 * @param {string} fen
 * @param {(text: string) => unknown} onText
 */
export function positionField(fen, onText) {
  const onSubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    onText(state.typed ?? fen);
  };
  const onInput = (/** @type {Event} */ event) => update({ typed: valueOf(event), opening: undefined });
  return html`<form class="typed" @submit=${onSubmit}>
    <label class="field"
      ><span>${t.explore.position}</span>
      <input
        spellcheck="false"
        autocomplete="off"
        autocapitalize="off"
        .value=${state.typed ?? fen}
        @input=${onInput}
      />
    </label>
    <button>${t.explore.show}</button>
  </form>`;
}
