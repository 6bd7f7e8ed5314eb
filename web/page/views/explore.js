// Explore: a study's board, with the position's value and its reasons, its ranked turns and the way through its proof.

/** @import { Scene } from '../board/stage.js' */
/** @import { Forms } from '../store/types.js' */

import { entry } from '../board/entry.js';
import { stage } from '../board/stage.js';
import { button, when } from '../parts/controls.js';
import { state } from '../store/state.js';
import { t } from '../words/language.js';
import { about } from './explore/about.js';
import { beginEditing, editingAt, editor } from './explore/editor.js';
import { bestLine, onward } from './explore/best-line.js';
import { isPreviewed, ranking, steadyOrder } from './explore/ranking.js';
import { explain, shownReason } from './explore/reasons.js';
import { invitation } from './learn.js';
import { appraise } from './study/appraisal.js';
import { withStudy } from './study/opening.js';
import { turnList } from './study/turn-list.js';
import { verdict } from './study/verdict.js';

/** @param {Forms} forms */
export function explore(forms) {
  return withStudy(forms, (cursor, href) => {
    const editing = editingAt(cursor);
    if (editing) return editor(cursor, editing);
    const { setup, turns } = cursor;
    const knowledge = appraise(cursor);
    const explanation = explain(cursor, knowledge);
    const traps = new Map(explanation.traps?.map((each) => [each.fen, each]));
    const listed = steadyOrder(cursor, knowledge.turns).map((turn) => ({ ...turn, traps: traps.get(turn.fen) }));
    const [preview, reason] = [listed.find(isPreviewed), shownReason(cursor, explanation)];
    const shown = preview ? { preview, mistake: preview.traps?.likeliest ?? undefined } : reason?.marks;
    const marks = { last: turns.at(-1), ...shown };
    /** @type {Scene} */
    const scene = knowledge.position?.end
      ? { fen: setup.fen, marks, prompt: [t.gameOver, reason?.text].filter(Boolean).join(' ') }
      : entry({ setup, marks, news: reason?.text, onTurn: (turn) => cursor.play([turn]) });
    // There is no room for both the question and a reason's buttons.
    if (reason?.action && scene.onPoint && !scene.marks?.selected)
      Object.assign(scene, { prompt: reason.text, actions: reason.action });
    return stage(scene, {
      isBlacks: cursor.isBlacks,
      above: when(!state.knowsLessons, invitation),
      tools: [cursor.stepper(onward(cursor, knowledge)), button(t.explore.setUp, () => beginEditing(cursor))],
      panel: [
        verdict(knowledge, cursor),
        turnList(cursor),
        ranking(cursor, knowledge, listed),
        bestLine(cursor, knowledge),
      ],
      beneath: about(cursor, scene, href),
    });
  });
}
