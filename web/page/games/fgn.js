// A study as FGN. The page writes it itself, so that a game can be saved while the API is out of reach.

/** @import { Forms, Setup } from '../store/types.js' */
/** @import { Study, Written } from './study.js' */

import { sizeOf } from './placement.js';
import { lineAfter, written } from './study.js';

/** The board and the rules of a link that names none. They never change, so that old links keep their meaning. */
export const ASSUMED = { board: '9x5', rules: 'standard' };

const WIDTH = 80;
/** @type {Record<string, string | undefined>} */
const BOARD_NAMES = { '9x5': 'Fanoron-Tsivy', '5x5': 'Fanoron-Dimy' };

/** Characters that would end or alter a tag or a comment. They are written as numbered references (docs/notation.md). */
const UNSAFE_IN_TAG = /["\p{Cc}\p{Zl}\p{Zp}]|&(?=#)/gu;
const UNSAFE_IN_COMMENT = /[{}[\p{Zl}\p{Zp}]|(?![\n\t])\p{Cc}|&(?=#)|^[$\s]|\s$/gu;

/** @param {string} character */
const reference = (character) => `&#${character.codePointAt(0)};`;

/** @param {string[]} comments */
const braced = (comments = []) => comments.map((text) => `{${text.replace(UNSAFE_IN_COMMENT, reference)}}`);

/** @param {[name: string, text: string | number | null | undefined][]} tags */
function tagLines(tags) {
  const given = tags.filter(([, text]) => text !== null && text !== undefined);
  return given
    .map(([name, text]) => `[${name} "${String(text).replace(UNSAFE_IN_TAG, reference).replaceAll('\\', '\\\\')}"]\n`)
    .join('');
}

/**
 * The tags that give a study's result, form and first position.
 * @param {Study} study
 * @returns {[name: string, text: string | number | null | undefined][]}
 */
function formTags({ setup, result, limit, counter, number }) {
  return [
    ['Result', result],
    ['Variant', BOARD_NAMES[sizeOf(setup.fen)] ?? sizeOf(setup.fen)],
    ['Rules', setup.rules],
    ['Vela', setup.vela && { white: 'Blancs', black: 'Noirs' }[setup.vela]],
    ['VelaThreshold', setup.threshold],
    ['VelaNoCapture', setup.no_capture],
    ['NoCaptureLimit', limit],
    ['FEN', `${setup.fen} ${counter} ${number}`],
  ];
}

/**
 * A line of turns as FGN tokens. The text may be wrapped between them, but not within one.
 * @param {Study} study
 * @param {Written[]} line
 * @param {boolean} isTerse Whether to leave out the turns' numbers and hyphens.
 * @returns {string[]}
 */
function parts(study, line, isTerse = false) {
  let needsNumber = true;
  return line.flatMap(({ at, number, isRepeated, variations }) => {
    const { move } = study.nodes[at];
    const { mark, signs = [], comments, lead } = isRepeated ? study.nodes[0] : study.nodes[at];
    const numbered = needsNumber || !number.endsWith('..') ? `${number} ${move}` : move;
    const turn = (isTerse ? move.replaceAll('-', '') : numbered) + (mark ?? '');
    const notes = [...signs.map((sign) => `{$${sign}}`), ...braced(isRepeated ? [] : comments)];
    for (const variation of variations) {
      const inner = parts(study, variation, isTerse);
      notes.push(
        ...inner.map((part, index) => `${index === 0 ? '(' : ''}${part}${index === inner.length - 1 ? ')' : ''}`),
      );
    }
    needsNumber = notes.length > 0;
    return [...braced(lead), turn, ...notes];
  });
}

/** @param {Study} study */
export function fgn(study) {
  const lines = [''];
  for (const part of [...braced(study.nodes[0].comments), ...parts(study, written(study)), study.result]) {
    const line = lines.pop();
    if (!line) lines.push(part);
    else if (line.length + part.length < WIDTH) lines.push(`${line} ${part}`);
    else lines.push(line, part);
  }
  return `${tagLines([...study.tags, ...formTags(study)])}\n${lines.join('\n')}\n`;
}

/**
 * Whether a game is no vela, and begins with its board's usual set-up.
 * @param {Forms} forms
 * @param {Setup} setup
 */
export function isUsualStart(forms, { fen, vela }) {
  return !vela && forms.boards.some(({ start }) => start === fen);
}

/**
 * A whole study in the shortest FGN, for a link: without turn numbers, or tags that say what is assumed anyway.
 * @param {Forms} forms
 * @param {Study} study
 */
export function terseFgn(forms, study) {
  const { setup, counter, number } = study;
  const isUsual = isUsualStart(forms, setup) && counter === 0 && number === 1;
  const implied = [
    'Result',
    isUsual && 'FEN',
    (!isUsual || sizeOf(setup.fen) === ASSUMED.board) && 'Variant',
    setup.rules === ASSUMED.rules && 'Rules',
  ];
  const tags = [...study.tags, ...formTags(study).filter(([name]) => !implied.includes(name))];
  const turns = [...braced(study.nodes[0].comments), ...parts(study, written(study), true), study.result];
  return tagLines(tags) + turns.join(' ');
}

/**
 * The tags and the main line, as it is sent to be reviewed. Adding a variation or a note does not change it.
 * @param {Study} study
 */
export function bareFgn(study) {
  const tags = tagLines([...study.tags, ...formTags(study)]);
  return [tags, ...lineAfter(study).map((at) => study.nodes[at].move), study.result].join(' ');
}
