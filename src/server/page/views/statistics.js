// Statistics: each installed slice's wins, draws and losses, and its longest ending.

/** @import { SliceStats, Visit } from '../lib/types.js' */

import { api } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { boardAndRules } from '../lib/fields.js';
import { numeral, t } from '../lib/language.js';
import { address, latest, remember } from '../lib/navigation.js';
import { SIGNS } from '../lib/values.js';
import { limit } from './explore/verdict.js';

const VALUES = /** @type {const} */ (['win', 'draw', 'loss']);

/** @param {number} share */
function percent(share) {
  // A rounded 0% or 100% would deny that the exceptions exist.
  const text = (/** @type {number} */ shown) => numeral(shown, { style: 'percent', maximumFractionDigits: 1 });
  if (share > 0 && share < 0.001) return `< ${text(0.001)}`;
  return share < 1 && share > 0.999 ? `> ${text(0.999)}` : text(share);
}

/**
 * @param {SliceStats} stats
 * @param {string} rules
 */
function row({ slice, wins, draws, losses, longest, error }, rules) {
  const [mover, opponent] = slice.split('v');
  const name = h('th', { scope: 'row' }, t.statistics.slice(mover, opponent));
  if (error) return h('tr', {}, name, h('td', { colspan: 5, class: 'wrong' }, error));
  const counts = [wins, draws, losses];
  const shares = counts.map((count) => count / (wins + draws + losses || 1));
  const parts = VALUES.map((value, at) => {
    const part = h('span', { class: value, title: `${t.values[value]}: ${numeral(counts[at])}` });
    part.style.flexGrow = String(shares[at]);
    if (shares[at] >= 0.01)
      part.append(h('b', {}, `${SIGNS[value]} ${numeral(Math.floor(shares[at] * 100) / 100, { style: 'percent' })}`));
    return shares[at] > 0 && part;
  });
  const link = longest && h('a', { href: address('explore', { fen: longest.fen, rules }) }, t.turns(longest.dtc));
  return h(
    'tr',
    {},
    name,
    h('td', { class: 'plot' }, h('div', { class: 'bar', 'aria-hidden': 'true' }, ...parts)),
    ...shares.map((share, at) =>
      h('td', { class: 'share', title: numeral(counts[at]) }, h('span', {}, percent(share))),
    ),
    h('td', { class: 'longest' }, link ?? '–'),
  );
}

/**
 * @param {SliceStats[]} slices
 * @param {string} rules
 */
function chart(slices, rules) {
  const words = t.statistics;
  const stones = (/** @type {SliceStats} */ { slice }) =>
    slice.split('v').reduce((sum, count) => sum + Number(count), 0);
  const groups = [...new Set(slices.map(stones))].map((total) =>
    h(
      'tbody',
      {},
      h('tr', {}, h('th', { scope: 'rowgroup', colspan: 6 }, t.stones(total))),
      ...slices.filter((slice) => stones(slice) === total).map((slice) => row(slice, rules)),
    ),
  );
  const key = VALUES.map((value) =>
    h('span', { class: 'key' }, h('i', { class: value }), `${SIGNS[value]} ${t.values[value]}`),
  );
  const heading = h(
    'tr',
    {},
    h('th', { scope: 'col' }, words.sides),
    h('th', { scope: 'col' }, ...key),
    ...VALUES.map((value) => h('th', { scope: 'col', class: 'share' }, h('span', {}, t.values[value]))),
    h('th', { scope: 'col', class: 'longest' }, words.longest),
  );
  return h('table', { class: 'chart' }, h('thead', {}, heading), ...groups);
}

/** @param {Visit} visit */
export async function statistics({ main, query, signal, forms }) {
  const form = boardAndRules(forms, query.get('board'), query.get('rules'));
  const results = h('section', { class: 'card' });
  const next = latest(signal);

  async function show() {
    const [wanted, current] = [{ board: form.board.value, rules: form.rules.value }, next()];
    remember('statistics', wanted);
    const [{ slices }, { reach }] = await Promise.all([api.stats(wanted, current), api.tables(wanted, current)]);
    fill(results, slices.length > 0 && chart(slices, wanted.rules), limit(reach));
  }

  form.element.addEventListener('change', show);
  const about = h('div', {}, h('h2', { class: 'title' }, t.statistics.title), h('p', {}, t.statistics.about));
  main.append(h('section', { class: 'card lead' }, about, form.element), results);
  await show();
}
