// A position drawn in SVG. It carries its own colours, so that a saved diagram needs no style sheet.

import { download, svg } from '../lib/dom.js';
import { coordinates, pointAt, readPlacement } from './placement.js';

export const PITCH = 100;
export const RADIUS = 35;
const MARGIN = 82;

const LOOKS = {
  screen: {
    wood: ['#e6bd80', '#cf9a55'],
    white: ['#ffffff', '#e2d7c1'],
    black: ['#5b6068', '#111316'],
    rim: '#6e401b',
    line: '#5a3313',
    shadow: 0.3,
    letters: 23,
  },
  paper: {
    wood: ['#fff', '#fff'],
    white: ['#fff', '#fff'],
    black: ['#000', '#000'],
    rim: 'none',
    line: '#000',
    shadow: 0,
    letters: 36,
  },
};

let gradients = 0;

/** Where things lie in a diagram. */
export class Layout {
  /**
   * @param {{columns: number, rows: number}} size
   * @param {boolean} flipped Whether Black's side is at the bottom.
   */
  constructor({ columns, rows }, flipped) {
    this.columns = columns;
    this.rows = rows;
    this.flipped = flipped;
    this.width = (columns - 1) * PITCH + 2 * MARGIN;
    this.height = (rows - 1) * PITCH + 2 * MARGIN;
  }

  /** @param {string} point */
  at(point) {
    const { column, row } = coordinates(point);
    const [across, down] = this.flipped ? [this.columns - 1 - column, row] : [column, this.rows - 1 - row];
    return { x: MARGIN + across * PITCH, y: MARGIN + down * PITCH };
  }

  /** The points as they are seen: rows from the top, each from the left. */
  grid() {
    const rows = Array.from({ length: this.rows }, (_, row) =>
      Array.from({ length: this.columns }, (__, column) => pointAt(column, row)),
    );
    return this.flipped ? rows.map((row) => row.toReversed()) : rows.toReversed();
  }
}

/** @param {Layout} layout */
function lines(layout) {
  return layout
    .grid()
    .flat()
    .flatMap((point) => {
      const { column, row } = coordinates(point);
      const diagonals =
        (column + row) % 2 === 0
          ? [
              [column + 1, row + 1],
              [column + 1, row - 1],
            ]
          : [];
      return [[column + 1, row], [column, row + 1], ...diagonals]
        .filter(([across, up]) => across < layout.columns && up >= 0 && up < layout.rows)
        .map(([across, up]) => [layout.at(point), layout.at(pointAt(across, up))])
        .map(([from, to]) => `M${from.x} ${from.y}L${to.x} ${to.y}`);
    })
    .join('');
}

/**
 * On a single row no lines cross, so only these show where the points are.
 * @param {Layout} layout
 */
function dots(layout) {
  const places = layout.grid().flatMap((row) => row.map((point) => layout.at(point)));
  return places.map(({ x, y }) => svg('circle', { cx: x, cy: y, r: 7 }));
}

/**
 * @param {Layout} layout
 * @param {number} size
 */
function labels(layout, size) {
  const grid = layout.grid();
  return [
    ...grid[0].map((point) => svg('text', { x: layout.at(point).x, y: layout.height - 30 + size / 2 }, point[0])),
    ...grid.map(([point]) => svg('text', { x: 22, y: layout.at(point).y, dy: '0.35em' }, point.slice(1))),
  ];
}

/**
 * @param {'linearGradient' | 'radialGradient'} kind
 * @param {Record<string, number>} shape
 * @param {string[]} colors
 */
function gradient(kind, shape, colors) {
  const stops = colors.map((color, offset) => svg('stop', { offset, 'stop-color': color }));
  return svg(kind, { id: `shade-${gradients++}`, ...shape }, ...stops);
}

/**
 * @param {string} fen
 * @param {{flipped?: boolean, look?: keyof typeof LOOKS}} options
 */
export function diagram(fen, { flipped = false, look = 'screen' } = {}) {
  const placement = readPlacement(fen);
  const layout = new Layout(placement, flipped);
  const { width, height } = layout;
  const colors = LOOKS[look];
  const light = { cx: 0.36, cy: 0.3, r: 0.75 };
  const shades = {
    wood: gradient('linearGradient', { x2: 0.35, y2: 1 }, colors.wood),
    white: gradient('radialGradient', light, colors.white),
    black: gradient('radialGradient', light, colors.black),
  };
  const stones = [...placement.stones].map(([point, color]) => {
    const { x, y } = layout.at(point);
    const edge = { stroke: color === 'white' ? colors.line : '#000', 'stroke-width': colors.shadow ? 1.5 : 4 };
    return svg(
      'g',
      { 'data-point': point },
      svg('circle', { cx: x + 2, cy: y + 5, r: RADIUS + 1, fill: '#2a1405', opacity: colors.shadow }),
      svg('circle', { cx: x, cy: y, r: RADIUS, fill: `url(#${shades[color].id})`, ...edge }),
    );
  });
  const slab = { x: 3, y: 3, width: width - 6, height: height - 6, rx: 22 };
  const type = {
    'font-family': 'sans-serif',
    'font-size': colors.letters,
    'font-weight': 600,
    'text-anchor': 'middle',
  };
  return svg(
    'svg',
    { viewBox: `0 0 ${width} ${height}`, role: 'img' },
    svg('title', {}, fen),
    svg('defs', {}, ...Object.values(shades)),
    svg('rect', { ...slab, fill: `url(#${shades.wood.id})`, stroke: colors.rim, 'stroke-width': 6 }),
    svg('path', { d: lines(layout), stroke: colors.line, 'stroke-width': 3, 'stroke-linecap': 'round' }),
    svg('g', { fill: colors.line, ...type }, ...dots(layout), ...labels(layout, colors.letters)),
    svg('g', { class: 'stones' }, ...stones),
  );
}

/**
 * @param {string} fen
 * @param {boolean} flipped
 */
export function saveDiagram(fen, flipped) {
  download('fanorona.svg', 'image/svg+xml', new XMLSerializer().serializeToString(diagram(fen, { flipped })));
}
