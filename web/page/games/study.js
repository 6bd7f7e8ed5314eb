// A study: a game's form, and a tree of turns. The functions that change one do so in place.

/** @import { Listed } from '../store/library.js' */
/** @import { Heading, Played, Sequence, Setup } from '../store/types.js' */

import { newId } from '../store/library.js';
import { turnNumber } from './placement.js';

/**
 * @typedef {object} Links
 * @property {number} parent
 * @property {number[]} children The first child continues the line, and the others begin variations.
 * @property {string | null} [mark]
 * @property {number[]} [signs]
 * @property {string[]} [comments]
 * @property {string[]} [lead] The comments that stand before the turn.
 */

/** @typedef {Played & Links} Node */

/**
 * @typedef {object} Tree
 * @property {'study'} kind
 * @property {Node[]} nodes The first stands for the first position. A node's index never changes, even when it is deleted.
 * @property {number} [last] The last turn of a game that is over. Whatever follows it is only a variation.
 * @property {number} [game] Its number in its file.
 */

/** @typedef {Tree & Heading & Listed} Study */

/**
 * @typedef {object} Written A turn in the order of a record.
 * @property {number} at
 * @property {string} number
 * @property {boolean} isRepeated Whether it repeats the game's last turn, which is how FGN begins a variation after
 * the end.
 * @property {Written[][]} variations
 */

/** A record's variations may nest 32 deep, and the notes of a review take one level. */
const MAX_DEPTH = 30;

/**
 * @param {Setup} setup
 * @returns {Study}
 */
export function newStudy(setup) {
  const nodes = [{ move: '', fen: setup.fen, captures: [], parent: -1, children: [] }];
  return { kind: 'study', id: newId(), setup, tags: [], counter: 0, number: 1, limit: null, result: '*', nodes };
}

/** @param {Heading & {main: Sequence}} record */
export function studyOfRecord({ main, ...heading }) {
  const study = { ...newStudy(heading.setup), ...heading };
  const last = addSequence(study, 0, main);
  if (last > 0 && (study.result !== '*' || study.nodes[last].children.length > 0)) study.last = last;
  return study;
}

/**
 * Adds a record's line of turns, with its notes and variations, after a node.
 * @param {Study} study
 * @param {number} from
 * @param {Sequence} sequence
 * @param {number} [instead] For a variation, the turn that it replaces.
 * @returns {number} The line's last node.
 */
function addSequence(study, from, { comments, moves }, instead) {
  const line = [from];
  for (const turn of moves) line.push(addTurns(study, line[line.length - 1], [turn]));
  if (instead !== undefined && moves.length > 0) (study.nodes[line[1]].lead ??= []).push(...comments);
  else comment(study.nodes[instead ?? from], ...comments);
  moves.forEach(({ mark, signs, comments: notes, variations }, index) => {
    const node = study.nodes[line[index + 1]];
    node.mark ??= mark;
    if (signs.length > 0) node.signs = signs;
    comment(node, ...notes);
    for (const variation of variations) addSequence(study, line[index], variation, line[index + 1]);
  });
  return line[line.length - 1];
}

/**
 * Adds the comments that a node does not have yet.
 * @param {Node} node
 * @param {string[]} texts
 */
export function comment(node, ...texts) {
  if (texts.length > 0)
    node.comments = [...(node.comments ?? []), ...texts.filter((it) => !node.comments?.includes(it))];
}

/**
 * Follows turns from a node, adding those that are new.
 * @param {Study} study
 * @param {number} from
 * @param {Played[]} turns
 * @returns {number} The node that they lead to.
 */
export function addTurns({ nodes }, from, turns) {
  return turns.reduce((parent, { move, fen, captures }) => {
    const known = nodes[parent].children.find((child) => nodes[child].move === move);
    if (known !== undefined) return known;
    nodes[parent].children.push(nodes.length);
    return nodes.push({ move, fen, captures, parent, children: [] }) - 1;
  }, from);
}

/**
 * The nodes from the first turn to this one; none for a node that has been deleted.
 * @param {Study} study
 * @param {number} at
 */
export function pathTo({ nodes }, at) {
  const path = [];
  for (let node = at; node > 0; node = nodes[node].parent) {
    if (!nodes[nodes[node]?.parent]?.children.includes(node)) return [];
    path.push(node);
  }
  return path.toReversed();
}

/**
 * The nodes that continue a node's line. From the first position, that is the main line.
 * @param {Study} study
 */
export function lineAfter({ nodes, last }, from = 0) {
  const line = [];
  for (let at = nodes[from].children[0]; at !== undefined; at = nodes[at].children[0]) {
    line.push(at);
    if (at === last) break;
  }
  return line;
}

/**
 * The nodes on the way to this one at which a variation begins.
 * @param {Study} study
 * @param {number} at
 */
export function forksTo(study, at) {
  const { nodes, last } = study;
  return pathTo(study, at).filter(
    (node) => nodes[node].parent === last || nodes[nodes[node].parent].children[0] !== node,
  );
}

/**
 * Whether a turn can be added after a node without nesting variations deeper than a record allows.
 * @param {Study} study
 * @param {number} at
 * @param {Played} turn
 */
export function hasRoomFor(study, at, turn) {
  const { children } = study.nodes[at];
  const isOld = children.some((child) => study.nodes[child].move === turn.move);
  return isOld || children.length === 0 || forksTo(study, at).length < MAX_DEPTH;
}

/**
 * Makes the line through a node the main one.
 * @param {Study} study
 * @param {number} at
 */
export function promote(study, at) {
  for (const node of pathTo(study, at)) {
    const parent = study.nodes[study.nodes[node].parent];
    parent.children = [node, ...parent.children.filter((child) => child !== node)];
  }
}

/**
 * Puts a deleted node back among its parent's children. If its turn has been played again since, the two are merged.
 * @param {Study} study
 * @param {number} at
 * @param {number} index Its place among the children.
 */
export function graft(study, at, index) {
  const { nodes } = study;
  const { children } = nodes[nodes[at].parent];
  const twin = children.findIndex((child) => nodes[child].move === nodes[at].move);
  /** @type {(from: number, to: number) => void} */
  const copy = (from, to) => nodes[from].children.forEach((child) => copy(child, addTurns(study, to, [nodes[child]])));
  if (twin >= 0) copy(children.splice(twin, 1)[0], at);
  children.splice(index, 0, at);
}

/**
 * The nodes in an order that depends only on the tree's shape, so that a link can name one by its index.
 * @param {Study} study
 */
export function inOrder({ nodes }) {
  const order = [0];
  for (const at of order) order.push(...nodes[at].children);
  return order;
}

/**
 * A tag's text, unless it is absent or says nothing.
 * @param {Study} study
 * @param {string} wanted Its name in lower case.
 */
export function tagOf({ tags }, wanted) {
  return tags.find(([name, text]) => name.toLowerCase() === wanted && /[^?.*\s-]/.test(text))?.[1];
}

/**
 * The whole tree in the order of a record.
 * @param {Study} study
 */
export function written(study) {
  const { nodes, last } = study;
  /** @type {(first: number | undefined, played: number, isVariation: boolean) => Written[]} */
  const line = (first, played, isVariation) => {
    /** @type {Written[]} */
    const turns = [];
    for (let at = first; at !== undefined; at = nodes[at].children[0]) {
      const [before, isHead] = [played + turns.length, isVariation && turns.length === 0];
      const others = isHead ? [] : nodes[nodes[at].parent].children.slice(1);
      const isEnd = at === last && !isHead;
      if (isEnd && nodes[at].children.length > 0) others.push(at);
      const number = turnNumber(study.setup.fen, before, study.number);
      const variations = others.map((other) => line(other, before, true));
      turns.push({ at, number, isRepeated: isHead && at === last, variations });
      if (isEnd) break;
    }
    return turns;
  };
  return line(nodes[0].children[0], 0, false);
}
