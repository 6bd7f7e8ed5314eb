// A position's turns, best first, each of which can be previewed and played.

/** @import { Played, Traps } from '../../store/types.js' */
/** @import { Knowledge, Ranked } from '../study/appraisal.js' */
/** @import { Cursor } from '../study/cursor.js' */

import { sideOf, sizeOf } from '../../games/placement.js';
import { chancesLine } from '../../parts/chances.js';
import { button, buttons, foldable, link, note, when } from '../../parts/controls.js';
import { expectSecondTap, isTouch } from '../../parts/taps.js';
import { badge, estimateText, installedTables, isExact } from '../../parts/values.js';
import { api } from '../../store/api.js';
import { state, update } from '../../store/state.js';
import { html } from '../../vendor/lit-html.js';
import { named, t } from '../../words/language.js';
import { drillAddress } from '../drill/round.js';

/** @typedef {Ranked & {traps?: Traps}} ListedTurn */

const TURNS_PER_PAGE = 60;

/** @type {{place: string, rows: Map<string, number>} | undefined} The row of each turn in the last drawing. */
let drawn;

/**
 * The turns in the order in which they are listed. New values do not change it while the user is pointing at a row.
 * @param {Cursor} cursor
 * @param {Ranked[]} turns Best first.
 */
export function steadyOrder({ study, at }, turns) {
  const place = `${study.id} ${at}`;
  const rows = drawn?.place === place && (state.holdsOrder || state.preview !== undefined) ? drawn.rows : new Map();
  const rowOf = (/** @type {Ranked} */ { move }) => rows.get(move) ?? rows.size;
  const listed = turns.toSorted((one, two) => rowOf(one) - rowOf(two));
  drawn = { place, rows: new Map(listed.map(({ move }, index) => [move, index])) };
  return listed;
}

/**
 * @param {Played} turn
 * @param {number} index Its row.
 */
export function isPreviewed({ move }, index) {
  return state.preview === move || state.preview === index;
}

/** @param {Traps} traps */
function trapsText({ replies, losing, unknown, likeliest }) {
  const words = t.traps;
  const parts = [words.losing(losing, replies), unknown > 0 && words.unknown(unknown)];
  return [...parts, likeliest && words.likeliest(likeliest.move)].filter(Boolean).join(' · ');
}

/**
 * A finger cannot hover, so its first touch shows the turn and its second plays it.
 * @param {Cursor} cursor
 * @param {ListedTurn} turn
 * @param {number} index
 * @param {{allOffer: boolean, isWon: boolean, proofs?: string}} others Whether every turn lets the opponent capture,
 * whether the position is proved won, and the proof's turn.
 */
function row(cursor, turn, index, { allOffer, isWon, proofs }) {
  const { move, claim, source, score, chances, traps, only, captures, dtc, dte } = turn;
  const words = t.ranking;
  const isShown = isPreviewed(turn, index);
  const preview = (/** @type {typeof state.preview} */ shown) => update({ preview: shown });
  const onClick = () => {
    if (state.preview === move || !isTouch()) return cursor.play([turn]);
    expectSecondTap();
    return preview(move);
  };
  const onPointer = (/** @type {PointerEvent} */ event) =>
    event.pointerType === 'touch' || preview(event.type === 'pointerenter' ? index : undefined);
  const onFocus = (/** @type {Event} */ event) =>
    event.target instanceof Element && event.target.matches(':focus-visible') && preview(index);
  const isHalf = claim && !isExact(claim);
  const notes = [
    turn.opening && named(t.openings.names, move, turn.opening),
    only && words.only,
    isHalf && words.halves[claim],
    captures.length > 0 && t.takes(captures.join(', ')),
    // Nearly every capture allows another, so the note is kept for a paika that gives a stone away by choice.
    turn.sacrifice && captures.length === 0 && !allOffer && !isHalf && words.sacrifice,
  ];
  const distance = dte === null ? dtc !== null && words.dtc(dtc) : words.dte(dte);
  const origin = source ? words.sources[source] : score !== undefined && words.sources.estimate;
  // The lines for traps and chances are there before their answers, so that no row moves when those come.
  const hasTraps = !isWon && (claim === 'draw' || claim === 'not-loss');
  return html`<li>
    <button
      type="button"
      class=${isShown ? 'shown' : ''}
      tabindex=${index === 0 ? 0 : -1}
      @click=${onClick}
      @pointerenter=${onPointer}
      @pointerleave=${onPointer}
      @focus=${onFocus}
      @blur=${() => isShown && preview(undefined)}
    >
      ${badge(claim, score)}
      <span class="name"
        ><b>${move}</b> ${when(move === proofs, () => html`<mark>${words.inProof}</mark>`)}
        <small>${notes.filter(Boolean).join(' · ')}</small></span
      >
      <span class="origin"
        ><span>${origin || ''}</span>
        <i>${distance || (claim && score !== undefined ? estimateText(score) : '')}</i></span
      >
      ${when(hasTraps, () => html`<small class="wide traps">${when(traps, trapsText)}</small>`)}
      ${when(!isExact(claim), () => html`<small class="wide">${when(chances, (it) => chancesLine(it, claim))}</small>`)}
    </button>
  </li>`;
}

/**
 * The traditional name of the opening that was played, or what is doubtful in the names of those that can be.
 * @param {Cursor} cursor
 * @param {Knowledge} knowledge
 */
function openingNote({ forms, setup, turns: [first] }, { position, turns }) {
  const words = t.openings;
  if (turns.some(({ opening }) => opening)) {
    return [
      note(`${words.about} ${words.doubts['d3-e3W']} ${words.doubts['d2-e3A']}`),
      buttons(link(t.drill.name, drillAddress(forms, { setup, opening: [] }), 'small')),
    ];
  }
  return when(first && position?.opening, (name) =>
    note(`${words.played(named(words.names, first.move, name))} ${named(words.doubts, first.move, '')}`),
  );
}

/**
 * @param {Cursor} cursor
 * @param {Knowledge} knowledge
 * @param {ListedTurn[]} listed The turns, in the order of `steadyOrder`.
 */
export function ranking(cursor, knowledge, listed) {
  const { position, turns, isOpen } = knowledge;
  if (position?.end) return '';
  const words = t.ranking;
  const count = TURNS_PER_PAGE + (state.extraTurns ?? 0);
  const { fen, rules } = cursor.setup;
  const allOffer = turns.every(({ sacrifice }) => sacrifice);
  // Within the tables the distances explain the order, and no one turn belongs to a proof.
  const proofs = position?.source === 'tables' ? undefined : turns.find((turn) => turn.follows_proof)?.move;
  const isWon = position?.claim === 'win';
  const isOutOfOrder = listed.some((turn, index) => turn.move !== turns[index].move);
  const more = () =>
    html`<button type="button" class="more" tabindex="-1" @click=${() => update({ extraTurns: count })}>
      ${words.more(turns.length - count)}
    </button>`;
  const onPointer = (/** @type {PointerEvent} */ event) => update({ holdsOrder: event.type === 'pointerenter' });
  const whyOpen = () => [note(words.key), when(api.tables({ board: sizeOf(fen), rules }).answer, installedTables)];
  return html`<section class="card">
    <div class="heading">
      <h2>${words.title(sideOf(fen))}</h2>
      ${when(isOutOfOrder, () => button(words.sort, () => update({ holdsOrder: false, preview: undefined }), 'small'))}
    </div>
    <div class="scroller roving ranking" tabindex="-1" @pointerenter=${onPointer} @pointerleave=${onPointer}>
      <ol>
        ${listed.slice(0, count).map((turn, index) => row(cursor, turn, index, { allOffer, isWon, proofs }))}
      </ol>
      ${when(turns.length > count, more)}
    </div>
    ${openingNote(cursor, knowledge)} ${when(isOpen, () => foldable(words.whyOpen, 'showsWhyOpen', whyOpen))}
  </section>`;
}
