// Review: a study's board, with the turn that decided its game and the course of that game.

/** @import { Forms, Review } from '../store/types.js' */
/** @import { Finding, Findings } from './review/findings.js' */
/** @import { Cursor } from './study/cursor.js' */

import { entry } from '../board/entry.js';
import { stage } from '../board/stage.js';
import { bareFgn, fgn } from '../games/fgn.js';
import { sideOf } from '../games/placement.js';
import { lineAfter } from '../games/study.js';
import { button, buttons, download, failed, formName, link, note, when } from '../parts/controls.js';
import { outcome, stone } from '../parts/values.js';
import { api } from '../store/api.js';
import { address } from '../store/navigation.js';
import { hasLasted } from '../store/requests.js';
import { afterDrawing, state, update } from '../store/state.js';
import { html } from '../vendor/lit-html.js';
import { t } from '../words/language.js';
import { annotated, findingsOf } from './review/findings.js';
import { graph } from './review/graph.js';
import { appraise } from './study/appraisal.js';
import { anotherRecord, gamePicker, withStudy } from './study/opening.js';
import { recordForm } from './study/record-form.js';
import { turnList } from './study/turn-list.js';
import { verdict } from './study/verdict.js';

/** Someone who is entering a game should not start an analysis at each turn. */
const PAUSE_MILLISECONDS = 400;

/** @param {Forms} forms */
export function review(forms) {
  return withStudy(forms, (cursor) => {
    if (lineAfter(cursor.study).length > 0 || cursor.study.of) return reviewed(cursor);
    return html`<section class="card">
      <h2 class="title">${t.record.open}</h2>
      ${recordForm(forms)}
    </section>`;
  });
}

/** @param {Cursor} cursor */
function reviewed(cursor) {
  const { study, setup, turns, at } = cursor;
  const body = bareFgn(study);
  const first = hasLasted(body, PAUSE_MILLISECONDS) ? api.review({}, { body }) : {};
  const deep = state.deepReview === body ? api.review({ deep: true }, { body }) : undefined;
  const answer = deep?.answer ?? first.answer;
  const findings = answer && findingsOf(study, answer);
  if (findings && state.place.seeksMistake && !state.entering)
    afterDrawing(() => cursor.goTo(findings.key?.turn.parent ?? at));

  const game = [0, ...lineAfter(study)];
  const played = cursor.path.filter((node) => game.includes(node)).length;
  const isInGame = played === turns.length;
  const coming = isInGame && findings?.turns[played]?.mark ? findings.turns[played] : undefined;
  const marks = { last: turns.at(-1), mistake: coming?.turn, preview: coming?.better };
  const scene = entry({ setup, marks, onTurn: (turn) => cursor.play([turn]) });
  const isAnalysing = deep ? !deep.answer && !deep.failure : !first.answer && !first.failure;
  const progress = [
    when(isAnalysing, () => html`<p class="note waiting">${t.review.working}</p>`),
    when(deep?.failure ?? first.failure, (failure) => failed(t.review.failed, failure)),
    when(
      answer &&
        !deep &&
        (answer.cut_short || (!answer.analysis.decided && findings?.turns.some(({ score }) => score !== undefined))),
      () => buttons(button(t.verdict.longer, () => update({ deepReview: body }), 'small')),
    ),
  ];
  const compared = coming && !scene.isUnderWay && !scene.marks?.selected;
  return stage(
    compared
      ? { ...scene, prompt: t.review.arrows(coming.name, Boolean(coming.better)), actions: choices(cursor, coming) }
      : scene,
    {
      isBlacks: cursor.isBlacks,
      tools: cursor.stepper(),
      under: when(findings?.turns.length && findings, (all) => graph(all, played, (count) => cursor.goTo(game[count]))),
      panel: [
        html`<section class="card summary" aria-live="polite">
          ${when(answer && findings, (all) => summary(cursor, all, answer))} ${progress}
        </section>`,
        isInGame
          ? when(answer && findings, (all) => commentary(cursor, all.turns[played - 1], answer))
          : verdict(appraise(cursor), cursor),
        turnList(cursor, new Map(findings?.turns.flatMap(({ at: node, mark }) => (mark ? [[node, mark]] : [])))),
        heading(cursor, findings),
      ],
    },
  );
}

/**
 * The buttons that play a marked turn and the better one.
 * @param {Cursor} cursor
 * @param {Finding} finding
 */
function choices(cursor, { at, turn, better, isProved }) {
  const words = t.review;
  return [
    when(cursor.at !== at, () => button(words.played, () => cursor.goTo(at), 'mistaken')),
    when(better, (instead) =>
      button(
        words[isProved ? 'better' : 'preferred'](instead.move),
        () => cursor.play([instead], turn.parent),
        'primary',
      ),
    ),
  ];
}

/**
 * @param {Cursor} cursor
 * @param {Findings} findings
 * @param {Review | undefined} answer
 */
function summary(cursor, { turns, key, headline }, answer) {
  const words = t.review;
  const show = (/** @type {Finding} */ { name, turn }) =>
    button(name, () => cursor.goTo(turn.parent), 'small mistaken');
  const others = turns.filter((finding) => finding.isProved && finding !== key);
  return html`<h2>${headline}</h2>
    ${when(
      key,
      (it) =>
        html`<p class="title">${stone(it.side)}${show(it)}</p>
          <p>${it.text} ${when(it.isProved && it.better, ({ move }) => html`<b>${words.better(move)}.</b>`)}</p>`,
    )}
    ${when(others.length, () => html`<div class="buttons"><span class="note">${words.others}</span>${others.map(show)}</div>`)}
    ${when(answer?.cut_short, () => note(words.cutShort))}
    ${when(answer?.warning, (error) => failed('', { status: 500, isPassing: true, error }))}`;
}

/**
 * What is known after the last turn played.
 * @param {Cursor} cursor
 * @param {Finding | undefined} finding
 * @param {Review | undefined} answer
 */
function commentary(cursor, finding, answer) {
  const start = outcome(answer?.claim ?? null, sideOf(cursor.study.setup.fen));
  return html`<section class="card commentary" aria-live="polite">
    <h2 class="title">${finding ? [stone(finding.side), finding.name] : t.review.beginning}</h2>
    <p>${finding?.text ?? `${start}.`}</p>
    ${when(finding?.better && finding, (marked) => buttons(choices(cursor, marked)))}
  </section>`;
}

/**
 * Who played, and what can be done with the record.
 * @param {Cursor} cursor
 * @param {Findings | undefined} findings
 */
function heading({ study }, findings) {
  const tag = (/** @type {string} */ wanted) => study.tags.find(([name]) => name.toLowerCase() === wanted)?.[1];
  const occasion = [tag('event'), tag('site'), tag('date'), study.result].filter(
    (part) => part && !/^[?.*]+$/.test(part),
  );
  return html`<section class="card">
    <h2 class="title"><bdi>${tag('white') ?? t.sides.white}</bdi> – <bdi>${tag('black') ?? t.sides.black}</bdi></h2>
    ${note([formName(study.setup), ...occasion].join(' · '))} ${gamePicker(study.of, study.game)} ${note(t.review.key)}
    ${buttons(
      link(t.toExplorer, address('explore')),
      button(t.review.download, findings && (() => download(fgn(annotated(study, findings))))),
      button(t.download, () => download(fgn(study))),
      anotherRecord(),
    )}
  </section>`;
}
