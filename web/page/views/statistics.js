// Statistics: each installed slice's wins, draws and losses, its longest distance to a capture, and a plot.

/** @import { Forms, SliceStats } from '../store/types.js' */

import { boardAndRules, boardAndRulesIn, card, failed, select, when } from '../parts/controls.js';
import { SIGNS, installedTables } from '../parts/values.js';
import { api } from '../store/api.js';
import { address, stay } from '../store/navigation.js';
import { state } from '../store/state.js';
import { html } from '../vendor/lit-html.js';
import { causeOf, numeral, t } from '../words/language.js';
import { distances } from './statistics/distances.js';

const VALUES = /** @type {const} */ (['win', 'draw', 'loss']);
/** Until a slice is chosen, the plot shows one of at most this many stones, which is counted at once. */
const FIRST_PLOT_STONES = 5;

/** @param {number} share */
function percent(share) {
  // A share is never rounded to 0% or 100%, which would hide its exceptions.
  const text = (/** @type {number} */ shown) => numeral(shown, { style: 'percent', maximumFractionDigits: 1 });
  if (share > 0 && share < 0.001) return `< ${text(0.001)}`;
  return share < 1 && share > 0.999 ? `> ${text(0.999)}` : text(share);
}

/** @param {SliceStats} stats */
function stones({ slice }) {
  return slice.split('v').reduce((sum, count) => sum + Number(count), 0);
}

/** @param {SliceStats} stats */
function sliceName({ slice }) {
  return t.statistics.slice(...slice.split('v'));
}

/**
 * @param {SliceStats} stats
 * @param {string} rules
 * @param {number} record The longest distance to a capture in any slice.
 */
function row(stats, rules, record) {
  const { wins, draws, losses, longest, error } = stats;
  const name = html`<th scope="row">${sliceName(stats)}</th>`;
  if (error)
    return html`<tr>
      ${name}
      <td colspan="5" class="wrong">${causeOf({ status: 500, error })}</td>
    </tr>`;
  const counts = [wins, draws, losses];
  const shares = counts.map((count) => count / (wins + draws + losses || 1));
  const parts = VALUES.map((value, at) => {
    const rounded = numeral(Math.floor(shares[at] * 100) / 100, { style: 'percent' });
    const label = when(shares[at] >= 0.01, () => html`<b>${SIGNS[value]} ${rounded}</b>`);
    return when(
      shares[at],
      (share) =>
        html`<span class=${value} title="${t.values[value]}: ${numeral(counts[at])}" .style=${`flex-grow: ${share}`}
          >${label}</span
        >`,
    );
  });
  const star = when(longest?.dtc === record, () => html`<span role="img" aria-label=${t.statistics.record}>★</span> `);
  return html`<tr class=${longest?.dtc === record ? 'record' : ''}>
    ${name}
    <td class="plot"><div class="bar" aria-hidden="true">${parts}</div></td>
    ${shares.map((share, at) => html`<td class="share" title=${numeral(counts[at])}><span>${percent(share)}</span></td>`)}
    <td class="longest">
      ${star}${longest ? html`<a href=${address('explore', { fen: longest.fen, rules })}>${t.turns(longest.dtc)}</a>` : '–'}
    </td>
  </tr>`;
}

/**
 * @param {SliceStats[]} slices
 * @param {string} rules
 */
function chart(slices, rules) {
  const words = t.statistics;
  const record = Math.max(...slices.map(({ longest }) => longest?.dtc ?? 0));
  const holder = slices.find(({ longest }) => longest?.dtc === record);
  const groups = [...new Set(slices.map(stones))].map(
    (total) =>
      html`<tbody>
        <tr>
          <th scope="rowgroup" colspan="6">${t.stones(total)}</th>
        </tr>
        ${slices.filter((slice) => stones(slice) === total).map((slice) => row(slice, rules, record))}
      </tbody>`,
  );
  return html`${when(holder, (it) => html`<p>★ ${words.record}${t.colon} <a href=${address('explore', { fen: it.longest?.fen, rules })}>${sliceName(it)}, ${t.turns(record)}</a></p>`)}
    <table class="chart">
      <thead>
        <tr>
          <th scope="col">${words.sides}</th>
          <th scope="col">
            ${VALUES.map((value) => html`<span class="key"><i class=${value}></i>${SIGNS[value]} ${t.values[value]}</span>`)}
          </th>
          ${VALUES.map((value) => html`<th scope="col" class="share"><span>${t.values[value]}</span></th>`)}
          <th scope="col" class="longest">${words.longest}</th>
        </tr>
      </thead>
      ${groups}
    </table>`;
}

/**
 * @param {SliceStats[]} slices
 * @param {{board: string, rules: string}} wanted
 */
function plotCard(slices, wanted) {
  const decided = slices.filter(({ longest }) => longest);
  const longestFirst = decided.toSorted((one, other) => (other.longest?.dtc ?? 0) - (one.longest?.dtc ?? 0));
  const chosen =
    decided.find(({ slice }) => slice === state.query.get('slice')) ??
    longestFirst.find((stats) => stones(stats) <= FIRST_PLOT_STONES) ??
    decided.at(0);
  /** @type {[string, string][]} */
  const names = decided.map((stats) => [stats.slice, sliceName(stats)]);
  return when(chosen, (stats) =>
    card(
      t.statistics.plot,
      select(t.statistics.sides, names, stats.slice, (slice) => stay({}, address('statistics', { ...wanted, slice }))),
      distances(wanted, stats),
    ),
  );
}

/** @param {Forms} forms */
export function statistics(forms) {
  const wanted = boardAndRulesIn(forms, state.query);
  const { answer, failure } = api.stats(wanted);
  return html`<section class="card lead">
      <div>
        <h2 class="title">${t.statistics.title}</h2>
        <p>${t.statistics.about}</p>
      </div>
      ${boardAndRules(forms, wanted, (chosen) => stay({}, address('statistics', chosen)))}
    </section>
    ${when(answer, ({ slices }) => plotCard(slices, wanted))}
    <section class="card">
      ${when(failure, (cause) => failed(t.failed, cause))}
      ${when(answer?.slices.length && answer, ({ slices }) => chart(slices, wanted.rules))}
      ${when(api.tables(wanted).answer, installedTables)}
    </section>`;
}
