// A position's value in words, and where it comes from.

/** @import { Knowledge } from './appraisal.js' */
/** @import { Cursor } from './cursor.js' */

import { other, sideOf } from '../../games/placement.js';
import { chancesLine } from '../../parts/chances.js';
import { button, buttons, failed, when } from '../../parts/controls.js';
import { running } from '../../parts/stopping.js';
import { ending, estimateText, isExact, outcome } from '../../parts/values.js';
import { update } from '../../store/state.js';
import { html } from '../../vendor/lit-html.js';
import { t } from '../../words/language.js';

const LONGER_SECONDS = 10;

/**
 * The turn that "Follow the proof" plays: the proof's own, or the best try where the proof is the opponent's.
 * @param {Knowledge} knowledge
 */
export function proofTurn({ position, turns }) {
  // A draw has a proof for each side, and the mover's may not be at hand.
  const isOpponents = ['not-win', 'loss', 'draw'].includes(`${position?.claim}`);
  return turns.find((turn) => turn.follows_proof) ?? (isOpponents ? turns[0] : undefined);
}

/**
 * @param {Knowledge} knowledge
 * @param {Cursor} [cursor] With it, the card offers to follow the proof and to search longer.
 */
export function verdict(knowledge, cursor) {
  const { position, failure, turns, chances, isOpen, isSearching, searched = [] } = knowledge;
  const words = t.verdict;
  /** @type {(content: unknown) => unknown} */
  const framed = (content) => html`<section class="card verdict" aria-live="polite">${content}</section>`;
  if (!position)
    return framed(failure ? failed(words.none, failure) : html`<p class="note waiting">${words.looking}</p>`);

  const { fen, source, dtc, dte, end } = position;
  const side = sideOf(fen);
  // A game that is over has its result, whatever its last position would be worth with another history.
  const claim = end ? (end.winner ? (end.winner === side ? 'win' : 'loss') : 'draw') : position.claim;
  const next = proofTurn(knowledge);
  const details = end
    ? [ending(end)]
    : [
        `${t.toMove(side)}.`,
        source && source !== 'rules' && words.sources[source],
        dte ? words.endsIn(dte) : dtc && dtc > 1 && words.capturesIn(dtc),
        cursor && !next && !isSearching && words[claim ? 'noTurn' : 'noProof'],
        cursor && claim === 'draw' && next?.claim === 'not-win' && !isSearching && words.onlyTry,
      ];
  const best = isExact(claim) ? undefined : turns.find((turn) => turn.score !== undefined || turn.claim === 'draw');
  const sign = claim === 'win' || claim === 'loss' ? (claim === 'win' ? side : other(side)) : (claim ?? 'open');
  const search = isSearching
    ? running(words.searching, () => update({ searches: searched }))
    : when(isOpen || !next, () =>
        button(words.longer, () => update({ searches: [...searched, LONGER_SECONDS] }), 'small'),
      );
  return framed(
    html`<div class="statement">
        <b class="sign ${sign}" aria-hidden="true"
          >${{ draw: '=', open: '?', white: '', black: '', 'not-loss': '½', 'not-win': '½' }[sign]}</b
        >
        <div>
          <h2>${outcome(claim, side)}${when(claim && !end, () => html`<small>, ${words.proved}</small>`)}</h2>
          <p>${details.filter(Boolean).join(' ')}</p>
          ${when(best && turns.some((turn) => turn.score !== undefined), () => html`<p class="estimated">${words.estimate(estimateText(best?.score ?? 0), side)}</p>`)}
        </div>
      </div>
      ${when(!end && chances, (it) => chancesLine(it, claim))}
      ${when(!end && cursor, (on) => buttons(button(words.follow, next && (() => on.play([next])), 'small primary'), search))}`,
  );
}
