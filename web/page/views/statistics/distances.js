// The plot of one slice's wins and losses by their distance to a capture. A bar opens a position of that length.

/** @import { Bar, Distances, SliceStats } from '../../store/types.js' */

import { button, failed, note, when } from '../../parts/controls.js';
import { SIGNS } from '../../parts/values.js';
import { api } from '../../store/api.js';
import { address, stay } from '../../store/navigation.js';
import { state } from '../../store/state.js';
import { html } from '../../vendor/lit-html.js';
import { numeral, t } from '../../words/language.js';

/** Where counting downloads the table, one of more bytes than this waits for the user's word. */
const MAX_UNASKED_BYTES = 1_000_000;
/** A longer axis names every fifth distance. */
const MAX_TICKS = 15;

/**
 * The bars of several parts of a slice together.
 * @param {Bar[][]} parts
 */
function added(parts) {
  /** @type {Bar[]} */
  const bars = [];
  for (const part of parts) {
    for (const [dtc, { count, fen }] of part.entries()) {
      bars[dtc] = { count: count + (bars[dtc]?.count ?? 0), fen: bars[dtc]?.fen ?? fen };
    }
  }
  return bars;
}

/**
 * Wins stand on the axis, and losses hang from it. The scale is logarithmic, or the long endings would not show.
 * @param {Distances[]} parts
 * @param {string} rules
 */
function plot(parts, rules) {
  const bars = { win: added(parts.map(({ wins }) => wins)), loss: added(parts.map(({ losses }) => losses)) };
  // A count of 1 gets the height of one power of ten.
  const height = (/** @type {number} */ count) => 1 + Math.log10(count);
  const top = height(Math.max(1, ...[...bars.win, ...bars.loss].map(({ count }) => count)));
  /** @type {(value: 'win' | 'loss', dtc: number) => unknown} */
  const bar = (value, dtc) => {
    const { count, fen } = bars[value][dtc] ?? {};
    if (!fen) return html`<span></span>`;
    const label = t.statistics.bar(t.values[value], t.turns(dtc), numeral(count));
    return html`<a class=${value} href=${address('explore', { fen, rules })} title=${label} aria-label=${label}
      ><i .style=${`height: ${(100 * height(count)) / top}%`}></i
    ></a>`;
  };
  const powers = Array.from({ length: Math.ceil(top / 2) }, (_, step) => 100 ** step).filter((it) => height(it) <= top);
  /** @type {(side: string) => unknown} */
  const scale = (side) =>
    html`<span
      >${powers.map((count) => html`<small .style=${`${side}: ${(100 * height(count)) / top}%`}>${numeral(count, { notation: 'compact' })}</small>`)}</span
    >`;
  const length = Math.max(bars.win.length, bars.loss.length);
  const tick = (/** @type {number} */ dtc) => (length <= MAX_TICKS || dtc % 5 === 0 ? dtc : '');
  const columns = Array.from(
    { length },
    (_, dtc) => html`<div>${bar('win', dtc)}<b aria-hidden="true">${tick(dtc)}</b>${bar('loss', dtc)}</div>`,
  );
  const key = (/** @type {'win' | 'loss'} */ value) =>
    html`<span class="key"><i class=${value}></i>${SIGNS[value]} ${t.values[value]}</span>`;
  return html`<p class="chart">${key('win')}${key('loss')}</p>
    <div class="distances">
      <div class="powers" aria-hidden="true">${scale('bottom')}<b></b>${scale('top')}</div>
      ${columns}
    </div>
    ${note(t.statistics.plotted)}`;
}

/**
 * No file holds the counts, so the API makes them a part at a time, and the plot grows as the parts come.
 * @param {{board: string, rules: string}} wanted
 * @param {SliceStats} stats
 */
export function distances(wanted, { slice, wins, draws, losses }) {
  const words = t.statistics;
  const bytes = api.tables(wanted).answer?.tables.find((table) => table.slice === slice)?.bytes;
  /** @type {Distances[]} */
  const parts = [];
  for (let from = /** @type {number | null} */ (0); from !== null;) {
    const { answer, failure } = api.distances({ ...wanted, slice, from });
    if (failure) return failed(t.failed, failure);
    const isLarge = answer?.is_fetched && answer.next !== null && bytes && bytes > MAX_UNASKED_BYTES;
    if (isLarge && !state.place.mayDownload) {
      return html`<p>${button(words.download(numeral(Math.ceil(bytes / 1e6))), () => stay({ mayDownload: true }))}</p>`;
    }
    if (!answer) {
      const counted = parts.reduce((sum, { positions }) => sum + positions, 0);
      return html`<label class="counting"
          >${words.counting} <progress .value=${counted / (wins + draws + losses)}></progress
        ></label>
        ${when(parts.length, () => plot(parts, wanted.rules))}`;
    }
    parts.push(answer);
    from = answer.next;
  }
  return plot(parts, wanted.rules);
}
