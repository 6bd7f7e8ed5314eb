// What is drawn over a diagram. Each kind of mark has a shape of its own, so none is known by colour alone.

/** @import { Played } from '../lib/types.js' */
/** @import { Layout } from './diagram.js' */

import { svg } from '../lib/dom.js';
import { RADIUS } from './diagram.js';
import { pathOf } from './placement.js';

/**
 * @typedef {object} Marks
 * @property {Played} [last] The turn that led here, or the part of a chain that has been entered.
 * @property {Played} [preview] A turn that could be played.
 * @property {string[]} [movable]
 * @property {string} [selected]
 * @property {string[]} [targets] Where the selected stone can go.
 * @property {{points: string[], letter: string}[]} [victims] The runs between which the player must choose.
 */

/**
 * @param {Layout} layout
 * @param {string} point
 * @param {string} kind
 * @param {number} r
 */
function ring(layout, point, kind, r) {
  const { x, y } = layout.at(point);
  return svg('circle', { class: kind, cx: x, cy: y, r });
}

/**
 * @param {Layout} layout
 * @param {string} point
 * @param {number} arm
 */
function cross(layout, point, arm) {
  const { x, y } = layout.at(point);
  return `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
}

/**
 * @param {Layout} layout
 * @param {string} turn
 */
function arrow(layout, turn) {
  const path = pathOf(turn).map((point) => layout.at(point));
  const [before, tip] = path.slice(-2);
  const heading = Math.atan2(tip.y - before.y, tip.x - before.x);
  const barb = (/** @type {number} */ turned) =>
    `${tip.x - 28 * Math.cos(heading + turned)} ${tip.y - 28 * Math.sin(heading + turned)}`;
  return `M${path.map(({ x, y }) => `${x} ${y}`).join('L')}M${barb(0.6)}L${tip.x} ${tip.y}L${barb(-0.6)}`;
}

/**
 * A stroke with a pale edge, which shows on wood and on both kinds of stone.
 * @param {string} kind
 * @param {string} d
 */
function edged(kind, d) {
  return svg('g', { class: kind }, svg('path', { class: 'edge', d }), svg('path', { d }));
}

/**
 * The marks that lie under the stones.
 * @param {Layout} layout
 * @param {Marks} marks
 */
export function under(layout, { last, movable = [], selected, targets = [] }) {
  const path = pathOf(last?.move ?? '');
  const trail = path.map((point) => layout.at(point)).map(({ x, y }) => `${x},${y}`);
  return [
    svg('polyline', { class: 'trail', points: trail.join(' ') }),
    ...path.slice(0, -1).map((point) => ring(layout, point, 'footstep', 13)),
    ...(last?.captures ?? []).flatMap((point) => [
      ring(layout, point, 'taken', RADIUS - 9),
      svg('path', { class: 'taken-cross', d: cross(layout, point, 9) }),
    ]),
    ...movable.map((point) => ring(layout, point, 'movable', RADIUS + 7)),
    selected && ring(layout, selected, 'selected', RADIUS + 11),
    ...targets.map((point) => ring(layout, point, 'target', 17)),
  ];
}

/**
 * The marks that lie over the stones.
 * @param {Layout} layout
 * @param {Marks} marks
 */
export function over(layout, { preview, victims = [] }) {
  const letters = victims.flatMap(({ points, letter }) =>
    points.map((point) => {
      const { x, y } = layout.at(point);
      return svg('g', { class: 'victim' }, ring(layout, point, '', 23), svg('text', { x, y: y + 10 }, letter));
    }),
  );
  const doomed = (preview?.captures ?? []).map((point) => edged('doomed', cross(layout, point, 15)));
  return [...letters, ...doomed, preview && edged('arrow', arrow(layout, preview.move))];
}
