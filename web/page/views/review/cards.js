// The cards beside a reviewed game.

/** @import { Study } from '../../games/study.js' */
/** @import { Review } from '../../store/types.js' */
/** @import { Analysis } from '../review.js' */
/** @import { Cursor } from '../study/cursor.js' */
/** @import { Finding, Findings } from './findings.js' */

import { fgn } from '../../games/fgn.js';
import { fileName, studyName } from '../../games/naming.js';
import { sideOf, turnNumber } from '../../games/placement.js';
import { pathTo, tagOf } from '../../games/study.js';
import { button, buttons, download, failed, formName, link, note, when } from '../../parts/controls.js';
import { costOf, playableLine } from '../../parts/reasons.js';
import { shareButtons } from '../../parts/sharing.js';
import { awaited, running } from '../../parts/stopping.js';
import { outcome, stone } from '../../parts/values.js';
import { api } from '../../store/api.js';
import { address } from '../../store/navigation.js';
import { afterDrawing, state, update } from '../../store/state.js';
import { html, nothing } from '../../vendor/lit-html.js';
import { causeOf, t } from '../../words/language.js';

/**
 * The buttons that play a marked turn and the better one.
 * @param {Cursor} cursor
 * @param {Finding} finding
 */
export function choices(cursor, { at, turn, better, isMistake }) {
  const words = t.review;
  return [
    when(cursor.at !== at, () => button(words.played, () => cursor.goTo(at), 'mistaken')),
    when(better, (instead) =>
      button(
        words[isMistake ? 'better' : 'preferred'](instead.move),
        () => cursor.play([instead], turn.parent),
        'primary',
      ),
    ),
  ];
}

/**
 * A mistake's refutation, whose turns are played by a tap.
 * @param {Cursor} cursor
 * @param {Finding} finding
 */
function refuted(cursor, { at, turn, refutation }) {
  if (!refutation) return nothing;
  const { study } = cursor;
  const first = Number.parseInt(turnNumber(study.setup.fen, pathTo(study, at).length, study.number));
  return html`<p class="note">${costOf(refutation)} ${t.review.refutation}</p>
    ${playableLine(turn.fen, refutation.line, (turns) => cursor.play(turns, at), { first })}`;
}

/**
 * @param {Cursor} cursor
 * @param {Findings} findings
 */
function turningPoints(cursor, { key, headline, others, presumes }) {
  const words = t.review;
  const show = (/** @type {Finding} */ { name, turn }) =>
    button(name, () => cursor.goTo(turn.parent), 'small mistaken');
  return html`<h2>${headline}</h2>
    ${when(
      key,
      (it) =>
        html`<p class="title">${stone(it.side)}${show(it)}</p>
          <p>${it.text} ${when(it.isMistake && it.better, ({ move }) => html`<b>${words.better(move)}.</b>`)}</p>
          ${refuted(cursor, it)}`,
    )}
    ${when(others.length, () => html`<div class="buttons"><span class="note">${words.others}</span>${others.map(show)}</div>`)}
    ${when(presumes, () => note(words.presumption))}`;
}

/**
 * Where the game turned, or how far its analysis has come.
 * @param {Cursor} cursor
 * @param {Analysis} analysis
 */
export function summary(cursor, { key, answer, findings, failure, isWorking, deepen }) {
  const words = t.review;
  return html`<section class="card summary" aria-live="polite">
    ${when(findings, (all) => turningPoints(cursor, all))} ${when(answer?.cut_short, () => note(words.cutShort))}
    ${when(answer?.warning, (error) => html`<p class="failure">${causeOf({ status: 500, error })}</p>`)}
    ${when(isWorking, () => (answer ? buttons(running(words.working, () => update({ deepReview: undefined }))) : awaited(key, words.working)))}
    ${when(failure, (cause) => failed(words.failed, cause))}
    ${when(deepen, (onClick) => buttons(button(t.verdict.longer, onClick, 'small')))}
  </section>`;
}

/**
 * What is known after the last turn played.
 * @param {Cursor} cursor
 * @param {Finding | undefined} finding
 * @param {Review} answer
 * @param {boolean} isKey Whether the summary shows this turn, with its refutation.
 */
export function commentary(cursor, finding, answer, isKey) {
  const start = outcome(answer.claim, sideOf(cursor.study.setup.fen));
  return html`<section class="card commentary" aria-live="polite">
    <h2 class="title">${finding ? [stone(finding.side), finding.name] : t.review.beginning}</h2>
    <p>${finding?.text ?? `${start}.`}</p>
    ${when(!isKey && finding, (it) => refuted(cursor, it))}
    ${when(finding?.better && finding, (marked) => buttons(choices(cursor, marked)))}
  </section>`;
}

/**
 * Has the API write a review's notes into a study, and downloads that.
 * @param {Study} study
 * @param {Review} review
 * @param {string} name
 */
function notedDownload(study, { notes }, name) {
  const { language } = state;
  const { answer, failure } = api.annotatedRecord({ language }, { body: `${notes[language]}\n${fgn(study)}` });
  if (answer) {
    afterDrawing(() => {
      update({ downloading: undefined });
      download(answer.text, name);
    });
  }
  return when(failure, (cause) => failed(t.failed, cause));
}

/**
 * Who played, and what can be done with the record.
 * @param {Cursor} cursor
 * @param {Review | undefined} review
 * @param {string | undefined} href The link to the study.
 */
export function heading({ study }, review, href) {
  const tag = (/** @type {string} */ name) => tagOf(study, name);
  const occasion = [tag('event'), tag('site'), tag('date'), study.result !== '*' && study.result].filter(Boolean);
  const name = (prefix = '') => fileName(`${prefix} ${studyName(study)}`, study.changed);
  return html`<section class="card">
    <h2 class="title"><bdi>${tag('white') ?? t.sides.white}</bdi> – <bdi>${tag('black') ?? t.sides.black}</bdi></h2>
    ${note([formName(study.setup), ...occasion].join(' · '))} ${note(t.review.key)}
    ${buttons(
      link(t.toExplorer, address('explore')),
      button(t.review.download, review && (() => update({ downloading: study.id }))),
      button(t.download, () => download(fgn(study), name())),
      shareButtons(href),
    )}
    ${when(state.downloading === study.id && review, (it) => notedDownload(study, it, name(t.review.notes)))}
  </section>`;
}
