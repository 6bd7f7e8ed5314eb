// The position as text and as an address, the form of its game, and what can be saved.

/** @import { Scene } from '../../board/stage.js' */
/** @import { Setup } from '../../store/types.js' */
/** @import { Cursor } from '../study/cursor.js' */

import { saveDiagram } from '../../board/diagram.js';
import { fgn } from '../../games/fgn.js';
import { startOf } from '../../games/match.js';
import { fileName, studyName } from '../../games/naming.js';
import { sizeOf } from '../../games/placement.js';
import { boardAndRules, button, buttons, card, download, failed, link, velaTerms, when } from '../../parts/controls.js';
import { shareButtons } from '../../parts/sharing.js';
import { api } from '../../store/api.js';
import { pastedLink } from '../../store/links.js';
import { address, go, setupIn, shortSetup } from '../../store/navigation.js';
import { afterDrawing, state, update } from '../../store/state.js';
import { t } from '../../words/language.js';
import { drillAddress } from '../drill/round.js';
import { anotherRecord, beginStudy, positionField } from '../study/opening.js';

/**
 * The position in a typed text. An address gives its own form of the game; any other text keeps the present form.
 * @param {string} text
 * @param {Setup} setup
 */
function typedSetup(text, setup) {
  const query = text.trim().match(/\?(.*=.*)/)?.[1];
  if (!query) return { ...setup, fen: text, board: /^\s*start/i.test(text) ? sizeOf(setup.fen) : undefined };
  const given = setupIn(new URLSearchParams(query.replaceAll('&amp;', '&').split('#')[0]));
  return { ...given, fen: given.fen ?? (given.board ? 'start' : text) };
}

/**
 * @param {Cursor} cursor
 * @param {Scene} scene
 * @param {string | undefined} href The link to the study.
 */
export function about({ forms, study, setup, turns, isBlacks }, scene, href) {
  const words = t.explore;
  const size = sizeOf(setup.fen);
  const { answer, failure } = state.opening ? api.game(state.opening) : { answer: undefined, failure: undefined };
  if (answer) afterDrawing(() => beginStudy(forms, answer.setup));
  // A change of form keeps the position, except that the usual set-up becomes the new form's set-up.
  const isStart = setup.fen === startOf(forms, size, setup).fen;
  const onForm = (/** @type {Setup} */ form, board = size) => {
    const start = startOf(forms, board, board === size ? form : { ...form, threshold: undefined });
    beginStudy(forms, isStart || board !== size ? start : { ...start, fen: setup.fen });
  };
  const chain = scene.fen === setup.fen ? undefined : scene.marks?.last;
  const picture = {
    flipped: state.flipped ?? isBlacks,
    marks: { last: chain },
    title: chain && `${setup.fen} ${chain.move}…`,
  };
  const onText = (/** @type {string} */ text) => {
    const linked = pastedLink(text);
    if (linked) go(linked);
    else update({ opening: typedSetup(text, setup) });
  };
  return card(
    words.about,
    positionField(setup.fen, onText),
    when(failure, (cause) => failed(words.unreadable, cause)),
    boardAndRules(forms, { board: size, rules: setup.rules }, ({ board, rules }) => onForm({ ...setup, rules }, board)),
    velaTerms(forms, setup, onForm),
    buttons(
      link(words.playOn, address('play', shortSetup(setup, forms))),
      link(t.drill.fromHere, drillAddress(forms, { setup: study.setup, opening: turns })),
      button(words.newBoard, () => beginStudy(forms, startOf(forms, size, setup))),
      anotherRecord(),
      button(t.download, () => download(fgn(study), fileName(studyName(study), study.changed))),
      shareButtons(href),
      button(words.save, () => saveDiagram(scene.fen, picture)),
    ),
  );
}
