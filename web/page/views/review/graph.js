// The game's course from left to right: up for White and down for Black, solid where proved and hatched where estimated.

/** @import { Finding, Findings } from './findings.js' */

import { valueOf } from '../../parts/controls.js';
import { isExact } from '../../parts/values.js';
import { html } from '../../vendor/lit-html.js';
import { t } from '../../words/language.js';

/** An estimate never reaches as far as a proved win. */
const MAX_ESTIMATED_LEAD = 0.85;
/** A lead of this many hundredths of a stone is drawn at three quarters of that height. */
const LEAD_SCALE = 400;
const TICKS = 6;

/**
 * From -1 where Black wins to 1 where White does.
 * @param {Finding} finding
 */
function lead({ claim, score = 0, side }) {
  const own = isExact(claim)
    ? { win: 1, draw: 0, loss: -1 }[claim]
    : MAX_ESTIMATED_LEAD * Math.tanh(score / LEAD_SCALE);
  return side === 'white' ? own : -own;
}

/**
 * @param {Findings} findings
 * @param {number} played How many of the game's turns lead to the board.
 * @param {(played: number) => unknown} onChoice
 */
export function graph({ turns, key }, played, onChoice) {
  const words = t.review.graph;
  const across = (/** @type {number} */ count) => `${(100 * count) / turns.length}%`;
  /** @type {(kind: string, test: (finding: Finding) => boolean) => unknown} */
  const area = (kind, test) => {
    const corners = turns.flatMap((finding, index) => {
      const height = `${50 - 50 * (test(finding) ? lead(finding) : 0)}%`;
      return [`${across(index)} ${height}`, `${across(index + 1)} ${height}`];
    });
    return html`<i class="area ${kind}" .style=${`clip-path: polygon(0 50%, ${corners.join()}, 100% 50%)`}></i>`;
  };
  const each = (/** @type {(finding: Finding, index: number) => unknown} */ draw) =>
    turns.map((finding, index) => draw(finding, index) || '');
  const every = 2 * Math.ceil(turns.length / 2 / TICKS);
  const current = turns[played - 1];
  return html`<figure class="card graph">
    <div class="scale" aria-hidden="true">
      <span>${t.sides.white}</span><span>${t.values.draw}</span><span>${t.sides.black}</span>
    </div>
    <div class="course">
      <div aria-hidden="true">
        ${area('proved', ({ claim }) => isExact(claim))} ${area('estimated', ({ claim }) => !isExact(claim))}
        ${each(({ claim }, index) => claim === 'draw' && html`<i class="level" .style=${`left: ${across(index)}; width: ${across(1)}`}></i>`)}
        <i class="cursor" .style=${`left: ${across(played)}`}></i>
        ${each((it, index) => (it.isMistake || it === key) && html`<b class=${it === key ? 'key' : ''} .style=${`left: ${across(index)}`}>${it.mark ?? '•'}</b>`)}
        ${each(({ name }, index) => index % every === 0 && html`<small .style=${`left: ${across(index)}`}>${Number.parseInt(name)}</small>`)}
      </div>
      <input
        type="range"
        class="repeats"
        min="0"
        max=${turns.length}
        .value=${String(played)}
        aria-label=${words.name}
        aria-valuetext=${current ? `${current.name}. ${current.text}` : t.review.beginning}
        @input=${(/** @type {Event} */ event) => onChoice(Number(valueOf(event)))}
      />
    </div>
    <figcaption class="note">
      <span><i class="proved"></i>${words.proved}</span> <span><i class="estimated"></i>${words.estimated}</span>
    </figcaption>
  </figure>`;
}
