// A proved value played out. That reads many tables and may search, so it is asked for only when the user wants it.

/** @import { Appraisal } from '../../store/types.js' */
/** @import { Knowledge } from '../study/appraisal.js' */
/** @import { Cursor } from '../study/cursor.js' */

import { turnNumber } from '../../games/placement.js';
import { failed, foldable, note, when } from '../../parts/controls.js';
import { playableLine } from '../../parts/reasons.js';
import { command, isExact } from '../../parts/values.js';
import { api, turnsBody } from '../../store/api.js';
import { afterDrawing, state, update } from '../../store/state.js';
import { html } from '../../vendor/lit-html.js';
import { t } from '../../words/language.js';
import { proofTurn } from '../study/verdict.js';

/** @param {Cursor} cursor */
function askForLine({ terms, turns }) {
  return api.position({ ...terms, line: true }, { ...turnsBody(turns), patience: 15 });
}

/** @param {Knowledge} knowledge */
function hasLine({ position }) {
  return position && isExact(position.claim) && !position.end && !position.vela_on;
}

/**
 * What the forward buttons do at the end of the study's line: they play the best turn, and the whole best line.
 * @param {Cursor} cursor
 * @param {Knowledge} knowledge
 */
export function onward(cursor, knowledge) {
  const best = proofTurn(knowledge) ?? knowledge.turns[0];
  if (!best) return {};
  const { answer, failure } = state.playsLine ? askForLine(cursor) : {};
  if (answer ?? (failure && !failure.isPassing)) {
    afterDrawing(() => {
      update({ playsLine: false });
      cursor.play(answer?.line.length ? answer.line : [best]);
      if (answer?.line_end === 'unknown') update({ notice: { text: () => whyItStops(answer) } });
    });
  }
  const next = () => cursor.play([best]);
  return { next, last: hasLine(knowledge) ? () => update({ playsLine: true }) : next };
}

/** @param {Appraisal} answer One whose line stops short of the game's end. */
function whyItStops({ line_needs: table }) {
  const [mover, opponent] = table?.match(/(\d+)v(\d+)/)?.slice(1) ?? [];
  return mover ? t.line.needs(t.statistics.slice(mover, opponent)) : t.line.stops;
}

/** @param {Appraisal} answer */
function lineEnd(answer) {
  if (answer.line_end !== 'unknown') return note(t.line.ends[answer.line_end ?? 'game-over']);
  return answer.line_build
    ? command(`${whyItStops(answer)} ${t.line.build}`, answer.line_build)
    : note(whyItStops(answer));
}

/**
 * @param {Cursor} cursor
 * @param {Knowledge} knowledge
 */
export function bestLine(cursor, knowledge) {
  const words = t.line;
  const content = () => {
    const { answer, failure } = askForLine(cursor);
    if (!answer) return failure ? failed(t.failed, failure) : html`<p class="note waiting">${words.working}</p>`;
    const [{ line, claim }, { study, node, turns }] = [answer, cursor];
    const first = Number.parseInt(turnNumber(study.setup.fen, turns.length, study.number));
    const about = [words[claim === 'draw' ? 'ofDraw' : 'ofWin'], line.some(({ only }) => only) && words.key];
    return [
      when(line.length, () => [
        note(about.filter(Boolean).join(' ')),
        playableLine(node.fen, line, (played) => cursor.play(played), { first }),
      ]),
      lineEnd(answer),
    ];
  };
  return when(hasLine(knowledge), () => foldable(words.title, 'showsLine', content, 'card best-line'));
}
