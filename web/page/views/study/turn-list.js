// A study's turns with their variations and comments. The list follows the board.

/** @import { Written } from '../../games/study.js' */

import { forksTo, graft, promote, written } from '../../games/study.js';
import { button, note, when } from '../../parts/controls.js';
import { change, find } from '../../store/library.js';
import { offerUndo, state } from '../../store/state.js';
import { html } from '../../vendor/lit-html.js';
import { t } from '../../words/language.js';
import { Cursor } from './cursor.js';

/**
 * Takes the present turn out of the tree, with all that follows it.
 * @param {Cursor} cursor
 */
function cut(cursor) {
  const { forms, study, at, node } = cursor;
  const index = study.nodes[node.parent].children.indexOf(at);
  const show = (/** @type {number} */ shown) => new Cursor(forms, find('study', study.id) ?? study, shown).settle();
  change(
    study,
    ({ nodes }) => (nodes[node.parent].children = nodes[node.parent].children.filter((child) => child !== at)),
  );
  show(node.parent);
  offerUndo(
    () => t.study.deleted(node.move),
    () => {
      change(study, (newest) => graft(newest, at, index));
      if (state.place.study === study.id) show(at);
    },
  );
}

/**
 * @param {Cursor} cursor
 * @param {Map<number, string>} marks A review's marks, by node. They are shown in place of the record's own.
 */
export function turnList(cursor, marks = new Map()) {
  const { study } = cursor;
  /** @type {(texts?: string[]) => unknown} */
  const comments = (texts = []) => texts.filter(Boolean).map((text) => html`<li class="comment">${text}</li>`);

  /** @type {(turns: Written[]) => unknown} */
  const line = (turns) =>
    turns.map(({ at, number, isRepeated, variations }, index) => {
      if (isRepeated) return '';
      const { move, mark, comments: after, lead } = study.nodes[at];
      const before = turns[index - 1];
      const needsNumber = !number.endsWith('..') || !before || before.isRepeated || before.variations.length > 0;
      const isEntrance = at === cursor.at || (cursor.at === 0 && at === study.nodes[0].children[0]);
      return html`${comments(lead)}
        <li>
          ${when(needsNumber, () => html`<small>${number}</small>`)}<button
            type="button"
            class=${marks.has(at) ? 'marked' : ''}
            tabindex=${isEntrance ? 0 : -1}
            aria-current=${at === cursor.at}
            @click=${() => cursor.goTo(at)}
          >
            ${move}${marks.get(at) ?? mark}
          </button>
        </li>
        ${comments(after)}
        ${variations.map(
          (variation) =>
            html`<li class="variation">
              <ol class="line">
                ${line(variation)}
              </ol>
            </li>`,
        )}`;
    });

  const turns = written(study);
  // The turns of a game that is over stay as they were played.
  const [isVariation, isFixed] = [forksTo(study, cursor.at).length > 0, study.last !== undefined];
  const mayCut = cursor.at > 0 && (isVariation || !isFixed);
  return html`<section class="card turns ${study.tags.length > 0 ? 'of-record' : ''}">
    <div class="heading">
      <h2>${t.turnsTitle}</h2>
      ${when(isVariation && !isFixed, () => button(t.study.promote, () => change(study, (it) => promote(it, cursor.at)), 'small'))}
      ${when(mayCut, () => button(t.study.delete, () => cut(cursor), 'small'))}
    </div>
    <div class="scroller roving follows" tabindex="-1">
      ${when(turns.length === 0, () => note(t.study.empty))}
      <ol class="line">
        ${comments(study.nodes[0].comments)} ${line(turns)}
      </ol>
    </div>
  </section>`;
}
