// Review: a study's board, with the turn that decided its game and the course of that game.

/** @import { Study } from '../games/study.js' */
/** @import { Forms } from '../store/types.js' */
/** @import { Cursor } from './study/cursor.js' */

import { entry } from '../board/entry.js';
import { stage } from '../board/stage.js';
import { bareFgn } from '../games/fgn.js';
import { lineAfter } from '../games/study.js';
import { when } from '../parts/controls.js';
import { isStopped } from '../parts/stopping.js';
import { api } from '../store/api.js';
import { hasLasted } from '../store/requests.js';
import { afterDrawing, state, update } from '../store/state.js';
import { html } from '../vendor/lit-html.js';
import { t } from '../words/language.js';
import { choices, commentary, heading, summary } from './review/cards.js';
import { findingsOf } from './review/findings.js';
import { graph } from './review/graph.js';
import { fileTables } from './review/tables.js';
import { appraise } from './study/appraisal.js';
import { anotherRecord, gamePicker, withStudy } from './study/opening.js';
import { recordForm } from './study/record-form.js';
import { turnList } from './study/turn-list.js';
import { verdict } from './study/verdict.js';

/** @typedef {ReturnType<typeof analyse>} Analysis */

/** Someone who is entering a game should not start an analysis at each turn. */
const PAUSE_MILLISECONDS = 400;

/** @param {Forms} forms */
export function review(forms) {
  return withStudy(forms, (cursor, href) => {
    if (lineAfter(cursor.study).length > 0 || cursor.study.of) return reviewed(cursor, href);
    return html`<section class="card">
      <h2 class="title">${t.record.open}</h2>
      ${recordForm(forms)}
    </section>`;
  });
}

/**
 * Asks for the review of a study's main line. Where that leaves something open, `deepen` asks for a longer one.
 * @param {Study} study
 */
function analyse(study) {
  const body = bareFgn(study);
  const isWanted = lineAfter(study).length > 0 && !isStopped(body);
  const first = isWanted && hasLasted(body, PAUSE_MILLISECONDS) ? api.review({}, { body }) : {};
  const isDeep = isWanted && state.deepReview === body;
  const latest = isDeep ? api.review({ deep: true }, { body }) : first;
  const answer = latest.answer ?? first.answer;
  const findings = answer && findingsOf(study, answer);
  const isOpen = !answer?.analysis.decided && findings?.turns.some(({ score }) => score !== undefined);
  const deepen = !isDeep && (answer?.cut_short || isOpen) && (() => update({ deepReview: body }));
  return { key: body, answer, findings, failure: latest.failure, isWorking: !latest.answer && !latest.failure, deepen };
}

/**
 * @param {Cursor} cursor
 * @param {string | undefined} href The link to the study.
 */
function reviewed(cursor, href) {
  const { study, setup, turns, at } = cursor;
  const analysis = analyse(study);
  const { answer, findings } = analysis;
  if (findings && state.place.seeksMistake && !state.entering) {
    afterDrawing(() => cursor.goTo(findings.key?.turn.parent ?? at));
  }

  const game = [0, ...lineAfter(study)];
  const played = cursor.path.filter((node, index) => node === game[index + 1]).length;
  const isInGame = played === turns.length;
  // Before a marked turn, the board compares it with the better one.
  const coming = isInGame && findings?.turns[played]?.isNotable ? findings.turns[played] : undefined;
  const latest = findings?.turns[played - 1];
  // After a mistake it shows the refutation, unless another marked turn follows.
  const refutation = isInGame && !coming ? latest?.refutation?.line : undefined;
  const marks = { last: turns.at(-1), mistake: coming?.turn, preview: coming?.better, refutation };
  const scene = entry({ setup, marks, onTurn: (turn) => cursor.play([turn]) });
  if (coming && !scene.marks?.selected) {
    scene.prompt = t.review.arrows(coming.name, Boolean(coming.better));
    scene.actions = choices(cursor, coming);
  }
  const marked = new Map(findings?.turns.flatMap(({ at: node, mark }) => (mark ? [[node, mark]] : [])));
  return stage(scene, {
    isBlacks: cursor.isBlacks,
    above: gamePicker(study.of, study.game),
    tools: [cursor.stepper(), anotherRecord(t.record.another)],
    under: when(game.length > 1 && findings, (all) => graph(all, played, (count) => cursor.goTo(game[count]))),
    panel: [
      when(game.length > 1, () => summary(cursor, analysis)),
      isInGame
        ? when(answer, (it) => commentary(cursor, latest, it, latest === findings?.key))
        : verdict(appraise(cursor), cursor),
      turnList(cursor, marked),
      heading(cursor, answer, href),
    ],
    beneath: fileTables(study, analysis),
  });
}
