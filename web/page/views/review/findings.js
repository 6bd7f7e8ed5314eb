// A review in words. What is proved is kept apart from what is estimated.

/** @import { Study } from '../../games/study.js' */
/** @import { Claim, Color, Played, Refutation, Review } from '../../store/types.js' */

import { other, sideOf, turnNumber } from '../../games/placement.js';
import { lineAfter } from '../../games/study.js';
import { bounded, estimateText, isExact, outcome } from '../../parts/values.js';
import { t } from '../../words/language.js';

/**
 * @typedef {object} Finding What the review says of one turn of the game.
 * @property {number} at The turn's node in the study.
 * @property {Played & {parent: number}} turn
 * @property {Color} side Who played it.
 * @property {string} name Its number, the turn and its mark.
 * @property {Claim} claim What is proved of it, for its player.
 * @property {number} [score] The estimate, where its value is not exact.
 * @property {string} [mark]
 * @property {boolean} isNotable Whether it is marked, or is the largest swing.
 * @property {boolean} isMistake Whether its mark rests on a proof.
 * @property {Played} [better] For a notable turn, the one that should have been played.
 * @property {Refutation} [refutation]
 * @property {string} text
 */

/**
 * @typedef {object} Findings
 * @property {Finding[]} turns
 * @property {Finding} [key] The turn that decided the game, or else the largest swing, or else the first mistake.
 * @property {string} headline Says which of these `key` is.
 * @property {Finding[]} others The other mistakes, without those that miss the same idea again.
 * @property {boolean} presumes Whether some value is presumed to survive the game's repetitions and limit.
 */

/**
 * @param {Study} study
 * @param {Review} review
 * @returns {Findings}
 */
export function findingsOf(study, { analysis, moves, remarks }) {
  const words = t.review;
  const [decided, swing] = [analysis.decided?.index, analysis.swing?.index];
  /** @type {Finding[]} */
  const turns = lineAfter(study).map((at, index) => {
    const { claim, estimate, mark, refutation } = analysis.moves[index];
    const { before, presumed_before, presumed_after, better, preferred } = moves[index];
    const turn = study.nodes[at];
    const side = other(sideOf(turn.fen));
    const isMistake = mark === '?' || mark === '??';
    const isNotable = Boolean(mark) || index === swing;
    const score = estimate && !isExact(claim) ? bounded(estimate.score, claim) : undefined;
    /** @type {(proved: Claim, presumed: Claim) => string} */
    const worth = (proved, presumed) => (presumed ? words.presumed(outcome(presumed, side)) : outcome(proved, side));
    const known = presumed_after ? `${worth(claim, presumed_after)}.` : claim && words.proved(outcome(claim, side));
    const sentences = isMistake
      ? [words.change(worth(before, presumed_before), worth(claim, presumed_after))]
      : [
          known || (score === undefined && `${t.unproved}.`),
          isNotable && (presumed_after ?? claim) === 'loss' && words.maybeEarlier,
          !presumed_after && score !== undefined && t.verdict.estimate(estimateText(score), side),
          isNotable &&
            estimate &&
            preferred &&
            words.prefers(preferred.move, estimateText(bounded(estimate.best_score, before))),
        ];
    return {
      at,
      turn,
      side,
      name: `${turnNumber(study.setup.fen, index, study.number)} ${turn.move}${mark ?? ''}`,
      claim,
      score,
      mark: mark ?? undefined,
      isNotable,
      isMistake,
      better: (isNotable && (isMistake ? better : preferred)) || undefined,
      refutation: refutation ?? undefined,
      text: sentences.filter(Boolean).join(' '),
    };
  });
  const mistakes = turns.filter(({ isMistake }, index) => isMistake && remarks.includes(index));
  const presumes = moves.some(({ presumed_before, presumed_after }) => presumed_before ?? presumed_after);
  /** @type {(key: Finding | undefined, headline: string) => Findings} */
  const led = (key, headline) => ({ turns, key, headline, others: mistakes.filter((it) => it !== key), presumes });
  const isPresumed = (/** @type {Finding} */ finding) => analysis.moves[turns.indexOf(finding)].presumed;
  const isDrawn = !['1-0', '0-1'].includes(study.result);
  if (decided !== undefined)
    return led(turns[decided], words[isPresumed(turns[decided]) ? 'decidedUnless' : 'decided']);
  if (swing !== undefined && !(mistakes[0] && isDrawn)) return led(turns[swing], words.swing);
  if (mistakes[0]) return led(mistakes[0], words[isPresumed(mistakes[0]) ? 'mistakeUnless' : 'mistake']);
  return led(undefined, words.faultless);
}
