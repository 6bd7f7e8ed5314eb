// Estimated chances. They always have their `≈`, and are never 0% or 100%: an outcome that a proof excludes is left out.

/** @import { Chances, Claim, Value } from '../store/types.js' */

import { html } from '../vendor/lit-html.js';
import { numeral, t } from '../words/language.js';

const OUTCOMES = /** @type {const} */ (['win', 'draw', 'loss']);

/**
 * The outcomes that are still possible, each with its chance in percent. A search may have proved half of the value since
 * the estimate was made, and the other two outcomes then share the chance of the one that it excludes.
 * @param {Chances} chances
 * @param {Claim} claim
 * @returns {[Value, number][]}
 */
function possible(chances, claim) {
  const outcomes = OUTCOMES.filter((outcome) => claim !== `not-${outcome}`);
  const weights = outcomes.map((outcome) => Math.max(chances[outcome], 0.01));
  const sum = weights.reduce((one, two) => one + two);
  const percents = weights.map((weight) => Math.round((100 * weight) / sum));
  percents[percents.indexOf(Math.max(...percents))] += 100 - percents.reduce((one, two) => one + two);
  return outcomes.map((outcome, index) => [outcome, percents[index]]);
}

/**
 * Chances as a hatched bar and in words, as in `≈ draw 70% · loss 30%`.
 * @param {Chances} chances
 * @param {Claim} claim What is proved, which is not an exact value.
 */
export function chancesLine(chances, claim) {
  const parts = possible(chances, claim);
  const words = parts.map(
    ([outcome, percent]) => `${t.values[outcome].toLowerCase()}\u00A0${numeral(percent / 100, { style: 'percent' })}`,
  );
  const bar = parts.map(([outcome, percent]) => html`<span class=${outcome} .style=${`flex: ${percent}`}></span>`);
  return html`<span class="chances"><span class="odds">${bar}</span><span>≈&nbsp;${words.join(' · ')}</span></span>`;
}
