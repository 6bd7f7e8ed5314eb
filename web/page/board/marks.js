// What is drawn on a diagram. Each kind of mark has a shape of its own, so none is told by colour alone.

/** @import { Played } from '../store/types.js' */
/** @import { Layout } from './layout.js' */

import { pathOf } from '../games/placement.js';
import { svg } from '../vendor/lit-html.js';
import { RADIUS } from './layout.js';

/**
 * @typedef {object} Marks
 * @property {Played} [last] The turn that led here, or the part of a chain that has been entered.
 * @property {Played} [preview] A turn that could be played.
 * @property {Played} [mistake] A turn that was played, and should not have been.
 * @property {Played[]} [refutation] The line that punishes a mistake. It begins with the opponent's turn.
 * @property {Played} [threat] The turn by which the opponent would win if the mover passed.
 * @property {Played} [only] The one turn that keeps the value.
 * @property {string[]} [zugzwang] The stones of a mover who would rather pass.
 * @property {string[]} [movable]
 * @property {string} [selected]
 * @property {string[]} [targets] Where the selected stone can go.
 * @property {{points: string[], letter: string}[]} [victims] The stones that approach and withdrawal would take, of which
 * the player must choose.
 */

const [PALE, GREEN, BLUE, RUST, RED, GREY] = ['#fff6dc', '#14573f', '#0f4f8a', '#8f2f06', '#c93d06', '#4a4f57'];
/** More arrows than this would hide one another, and the stones. */
const MAX_DRAWN_TURNS = 3;

/**
 * @param {Layout} layout
 * @param {string} point
 * @param {number} radius
 */
function circle(layout, point, radius) {
  const { x, y } = layout.at(point);
  return svg`<circle cx=${x} cy=${y} r=${radius} />`;
}

/**
 * @param {Layout} layout
 * @param {string[]} points
 * @param {number} arm
 */
function crosses(layout, points, arm) {
  const cross = (/** @type {{x: number, y: number}} */ { x, y }) =>
    `M${x - arm} ${y - arm}l${2 * arm} ${2 * arm}m0 ${-2 * arm}l${-2 * arm} ${2 * arm}`;
  return points.map((point) => cross(layout.at(point))).join('');
}

/**
 * @param {Layout} layout
 * @param {string} turn
 */
function trail(layout, turn) {
  return pathOf(turn)
    .map((point, index) => `${index ? 'L' : 'M'}${layout.at(point).x} ${layout.at(point).y}`)
    .join('');
}

/**
 * A stroke with a pale edge, which shows on wood and on both kinds of stone.
 * @param {string} kind
 * @param {string} d
 * @param {string} color
 */
function edged(kind, d, color, dashes = 'none') {
  return svg`<g class=${kind} fill="none">
    <path d=${d} stroke="#fff" stroke-width="15" /><path d=${d} stroke=${color} stroke-width="9" stroke-dasharray=${dashes} />
  </g>`;
}

/**
 * @param {Layout} layout
 * @param {string} turn
 */
function arrow(layout, turn) {
  const [before, tip] = pathOf(turn)
    .slice(-2)
    .map((point) => layout.at(point));
  const heading = Math.atan2(tip.y - before.y, tip.x - before.x);
  const barb = (/** @type {number} */ turned) =>
    `${tip.x - 28 * Math.cos(heading + turned)} ${tip.y - 28 * Math.sin(heading + turned)}`;
  return `${trail(layout, turn)}M${barb(0.6)}L${tip.x} ${tip.y}L${barb(-0.6)}`;
}

/**
 * A sign on a disc.
 * @param {{x: number, y: number}} centre
 * @param {string | number} sign
 * @param {string} color
 */
function disc({ x, y }, sign, color, radius = 18) {
  return svg`<circle cx=${x} cy=${y} r=${radius} fill=${color} stroke="#fff" stroke-width="3" />
    <text x=${x} y=${y} dy="0.35em" fill="#fff" font-size=${radius + 6}>${sign}</text>`;
}

/**
 * The place for a turn's label: to the right of its first step, so that a step back has another place.
 * @param {Layout} layout
 * @param {string} turn
 */
function beside(layout, turn) {
  const [from, to] = pathOf(turn).map((point) => layout.at(point));
  const heading = Math.atan2(to.y - from.y, to.x - from.x);
  return { x: (from.x + to.x) / 2 - 24 * Math.sin(heading), y: (from.y + to.y) / 2 + 24 * Math.cos(heading) };
}

/**
 * @param {Layout} layout
 * @param {string[]} points
 */
function doomed(layout, points) {
  return points.map((point) => edged('doomed', crosses(layout, [point], 15), RED));
}

/**
 * The beginning of a refutation as numbered arrows, with crosses on the stones that it takes.
 * @param {Layout} layout
 * @param {Played[]} line
 */
function punishment(layout, line) {
  const turns = line.slice(0, MAX_DRAWN_TURNS);
  const colorOf = (/** @type {number} */ index) => (index % 2 ? GREY : RED);
  return svg`<g class="refutation">
    ${turns.map(({ captures }, index) => doomed(layout, index % 2 ? [] : captures))}
    ${turns.map(({ move }, index) => edged('reply', arrow(layout, move), colorOf(index))).toReversed()}
    ${turns.map(({ move }, index) => disc(beside(layout, move), index + 1, colorOf(index))).toReversed()}
  </g>`;
}

/**
 * The marks that lie under the stones.
 * @param {Layout} layout
 * @param {Marks} marks
 */
export function under(layout, { last, movable = [], selected, targets = [] }) {
  const { move = '', captures = [] } = last ?? {};
  /** @type {(points: string[], radius: number) => unknown} */
  const circles = (points, radius) => points.map((point) => circle(layout, point, radius));
  return svg`
    <path d=${trail(layout, move)} fill="none" stroke=${PALE} stroke-width="13" opacity="0.8" />
    <g fill=${PALE}>${circles(pathOf(move).slice(0, -1), 13)}</g>
    <g fill="#dcae6d" stroke=${RUST} stroke-width="3" stroke-dasharray="5 8.6">${circles(captures, RADIUS - 9)}</g>
    <path d=${crosses(layout, captures, 9)} stroke=${RUST} stroke-width="4" />
    <g fill="none" stroke=${GREEN} stroke-width="4">${circles(movable, RADIUS + 7)}</g>
    <g fill=${GREEN} stroke="#fff" stroke-width="3">${circles(selected ? [selected] : [], RADIUS + 11)} ${circles(targets, 17)}</g>`;
}

/**
 * The marks that lie over the stones.
 * @param {Layout} layout
 * @param {Marks} marks
 */
export function over(layout, { preview, mistake, refutation, threat, only, zugzwang, victims = [] }) {
  return [
    victims.map(({ points, letter }) => points.map((point) => disc(layout.at(point), letter, '#b83a08', 23))),
    zugzwang && svg`<g class="zugzwang">${zugzwang.map((point) => disc(layout.at(point), 'Z', RUST))}</g>`,
    threat && [doomed(layout, threat.captures), edged('threat', arrow(layout, threat.move), RED, '16 16')],
    refutation && punishment(layout, refutation),
    only && [edged('only', arrow(layout, only.move), GREEN), disc(beside(layout, only.move), '!', GREEN)],
    mistake && edged('mistake', arrow(layout, mistake.move), RED, '2 15'),
    preview && doomed(layout, preview.captures),
    preview && edged('arrow', arrow(layout, preview.move), BLUE),
  ];
}
