// Setting up a position by clicking.

/** @import { Board } from '../../board/board.js' */
/** @import { Color } from '../../lib/types.js' */

import { readPlacement, sideOf, writePlacement } from '../../board/placement.js';
import { button, h } from '../../lib/dom.js';
import { choice } from '../../lib/fields.js';
import { t } from '../../lib/language.js';

/**
 * @param {Board} board
 * @param {{change(fen: string): unknown, start(): string, done(): unknown}} owner
 */
export function editor(board, owner) {
  /** @type {[Color, string][]} */
  const colors = [
    ['white', t.sides.white],
    ['black', t.sides.black],
  ];
  const brush = choice(t.explore.place, colors, 'white');
  const side = choice(t.explore.toMove, colors, 'white');
  let fen = '';

  /** @param {(stones: Map<string, Color>) => unknown} alter */
  function edit(alter) {
    const placement = readPlacement(fen);
    alter(placement.stones);
    return owner.change(writePlacement({ ...placement, side: side.value }));
  }

  side.element.addEventListener('change', () => edit(() => {}));
  const element = h(
    'div',
    { class: 'editor' },
    h('p', {}, t.explore.editing),
    brush.element,
    side.element,
    h(
      'div',
      { class: 'buttons' },
      button(t.explore.clear, () => edit((stones) => stones.clear())),
      button(t.explore.start, () => owner.change(owner.start())),
      button(t.explore.done, () => owner.done(), { class: 'primary' }),
    ),
  );

  return {
    element,
    /** @param {string} position */
    show(position) {
      fen = position;
      side.value = sideOf(fen);
      board.show(fen);
      board.onPoint = (point) =>
        edit((stones) => (stones.get(point) === brush.value ? stones.delete(point) : stones.set(point, brush.value)));
    },
  };
}
