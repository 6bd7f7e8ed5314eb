// Puzzles: choosing one from the tables, or opening the one that an address names.

/** @import { Failure } from '../store/requests.js' */
/** @import { Forms } from '../store/types.js' */

import { newSeed } from '../games/match.js';
import { sizeOf } from '../games/placement.js';
import {
  boardAndRules,
  boardAndRulesIn,
  buttons,
  card,
  choice,
  failed,
  link,
  note,
  select,
  when,
} from '../parts/controls.js';
import { awaited, isStopped } from '../parts/stopping.js';
import { command, installedTables } from '../parts/values.js';
import { api } from '../store/api.js';
import { address, go, queryOf, stay } from '../store/navigation.js';
import { afterDrawing, state } from '../store/state.js';
import { html } from '../vendor/lit-html.js';
import { named, t } from '../words/language.js';
import { attempt } from './puzzles/attempt.js';

/**
 * The kind of puzzle that the address asks for. An address with neither a seed nor a position is given a seed.
 * @param {Forms} forms
 * @param {'puzzles' | 'sheet'} view
 */
export function wantedPuzzles(forms, view) {
  const { query } = state;
  const wanted = {
    ...boardAndRulesIn(forms, query),
    set: query.get('set') || 'all',
    goal: query.get('goal') || 'win',
    difficulty: query.get('difficulty') || 'easy',
    seed: query.get('seed'),
  };
  const isPosed = view === 'puzzles' && query.get('fen');
  if (!wanted.seed && !isPosed) afterDrawing(() => stay({}, address(view, { ...wanted, seed: newSeed() })));
  return wanted;
}

/**
 * Asks for puzzles from the tables, unless the user has stopped the search.
 * @param {ReturnType<typeof wantedPuzzles>} wanted
 * @param {number} count
 */
export function drawPuzzles(wanted, count) {
  return wanted.seed && !isStopped(queryOf(wanted)) ? api.puzzles({ ...wanted, count }) : {};
}

/**
 * What stands in place of puzzles while they are sought, or if there are none.
 * @param {ReturnType<typeof wantedPuzzles>} wanted
 * @param {Failure & {build?: string | null} | undefined} failure `build` is the command for the tables that they need.
 */
export function noPuzzle(wanted, failure) {
  const words = t.puzzles;
  if (!failure) return html`<section class="card">${awaited(queryOf(wanted), words.searching)}</section>`;
  if (failure.status !== 404) return html`<section class="card">${failed(words.noPuzzle, failure)}</section>`;
  const { answer } = api.tables({ board: wanted.board, rules: wanted.rules });
  // The command that takes the tables further in general may not be the one that these puzzles need.
  return html`<section class="card" role="status">
    <h2 class="title">${words.none[wanted.set === 'three-against-five' ? 'legend' : 'all']}</h2>
    ${when(answer, (it) => installedTables({ ...it, reach: { ...it.reach, build: null } }))}
    ${when(failure.build, (build) => command(words.build, build))}
  </section>`;
}

/** @param {Forms} forms */
export function puzzles(forms) {
  const words = t.puzzles;
  const [asked, given] = [wantedPuzzles(forms, 'puzzles'), state.query.get('fen') || undefined];
  const drawn = given ? {} : drawPuzzles(asked, 1);
  const fen = given ?? drawn.answer?.puzzles[0].fen;
  const posed = fen ? api.position({ fen, rules: asked.rules }) : {};
  const wanted = { ...asked, board: posed.answer ? sizeOf(posed.answer.fen) : asked.board, seed: null };
  if (given && posed.answer?.claim === 'draw') wanted.goal = 'draw';
  const choose = (/** @type {Partial<typeof wanted>} */ changes) => go(address('puzzles', { ...wanted, ...changes }));
  const options = card(
    words.options,
    choice(words.goal, words.goals, wanted.goal, (goal) => choose({ goal })),
    choice(words.difficulty, words.difficulties, wanted.difficulty, (difficulty) => choose({ difficulty })),
    select(words.set, Object.entries(words.sets), wanted.set, (set) => choose({ set })),
    when(named(words.aboutSets, wanted.set, ''), note),
    boardAndRules(forms, wanted, choose),
    buttons(link(words.print, address('sheet', wanted))),
  );
  if (!posed.answer) return [noPuzzle(asked, drawn.failure ?? posed.failure), options];
  return attempt(posed.answer, {
    rules: wanted.rules,
    another: address('puzzles', wanted),
    options,
    isPrinted: Boolean(given),
  });
}
