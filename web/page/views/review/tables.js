// The tables of a file's games and players. Each game is reviewed by a request of its own, so the rows come one by one.

/** @import { Study } from '../../games/study.js' */
/** @import { Kept } from '../../store/library.js' */
/** @import { GameRow, PlayerRow } from '../../store/types.js' */
/** @import { Analysis } from '../review.js' */

import { bareFgn } from '../../games/fgn.js';
import { button, buttons, note, when } from '../../parts/controls.js';
import { awaited, isStopped } from '../../parts/stopping.js';
import { api } from '../../store/api.js';
import { find } from '../../store/library.js';
import { address } from '../../store/navigation.js';
import { afterDrawing, state, update } from '../../store/state.js';
import { html, nothing } from '../../vendor/lit-html.js';
import { named, numeral, t } from '../../words/language.js';
import { readFile } from '../study/opening.js';

const COUNTS = /** @type {const} */ (['games', 'wins', 'draws', 'losses', 'blunders', 'mistakes']);
const SUMMED = /** @type {const} */ ([...COUNTS, 'kept', 'judged']);

/**
 * Keeps a game's row, or null for a game that cannot be reviewed.
 * @param {number} game
 * @param {GameRow | null} row
 */
function keepRow(game, row) {
  const { summary } = state;
  if (!summary || summary.rows[game] === row) return;
  afterDrawing(() => update({ summary: { ...summary, rows: { ...summary.rows, [game]: row } } }));
}

/**
 * Asks for the review of a game, as the user has edited it if he has.
 * @param {Kept & {kind: 'file'}} file
 * @param {number} game
 * @param {string} text
 */
function seekRow({ id, board, rules }, game, text) {
  const study = find('study', `${id}-${game}`);
  const { answer, failure } = api.review({ board, rules }, { body: study ? bareFgn(study) : text });
  if (answer || failure?.isPassing === false) keepRow(game, answer?.row ?? null);
}

/**
 * Each player's games added up, in the order of the names, whose case does not matter.
 * @param {GameRow[]} rows
 */
function playersOf(rows) {
  /** @type {Map<string, PlayerRow>} */
  const sums = new Map();
  for (const row of rows.flatMap(({ players }) => players)) {
    const sum = sums.get(row.player.toLowerCase());
    if (sum) for (const count of SUMMED) sum[count] += row[count];
    else sums.set(row.player.toLowerCase(), { ...row });
  }
  return [...sums.values()].toSorted((one, two) => one.player.localeCompare(two.player));
}

/**
 * A player without a name is called after his side.
 * @param {PlayerRow} row
 */
const nameOf = ({ player }) => html`<bdi>${named(t.sides, player.toLowerCase(), player)}</bdi>`;

/**
 * It is rounded down, so that 100% means no mistake.
 * @param {PlayerRow} row
 */
function share({ kept, judged }) {
  if (judged === 0) return '–';
  return t.review.tables.share(numeral(Math.floor((100 * kept) / judged) / 100, { style: 'percent' }), judged);
}

/** @param {GameRow} row */
function turningPoint({ decided, swing }) {
  if (decided) return `${decided.number} ${decided.move}??`;
  return swing ? t.review.tables.perhaps(`${swing.number} ${swing.move}`) : '–';
}

/**
 * @param {string} caption
 * @param {string[]} headings
 * @param {unknown[][]} rows The first cell names its row.
 */
function table(caption, headings, rows) {
  return html`<div class="standings" tabindex="0" role="group" aria-label=${caption}>
    <table>
      <thead>
        <tr>
          ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          ([name, ...cells]) =>
            html`<tr>
              <th scope="row">${name}</th>
              ${cells.map((cell) => html`<td>${cell}</td>`)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

/**
 * @param {string} file
 * @param {Record<number, GameRow | null>} rows
 */
function filledTables(file, rows) {
  const words = t.review.tables;
  const games = Object.entries(rows).map(([game, row]) => {
    const link = html`<a href=${address('review', { file, game })}>${t.record.game} ${game}</a>`;
    if (!row) return [link, t.record.badGame];
    const [white, black] = row.players.map((player) => html`${nameOf(player)} <small>${share(player)}</small>`);
    return [html`${link} <small>${row.result}</small>`, white, black, turningPoint(row)];
  });
  const players = playersOf(Object.values(rows).filter((row) => row !== null));
  return [
    table(words.games, [t.record.game, t.sides.white, t.sides.black, words.decided], games),
    table(
      words.players,
      [words.player, words.games, words.wins, words.draws, words.losses, '??', '?'],
      players.map((row) => [html`${nameOf(row)} <small>${share(row)}</small>`, ...COUNTS.map((count) => row[count])]),
    ),
    note(words.key),
  ];
}

/**
 * For a game from a file of several, the offer to review them all, and then the tables.
 * @param {Study} study
 * @param {Analysis} analysis The review of that game, which comes first.
 */
export function fileTables(study, analysis) {
  const file = find('file', study.of);
  const { games = [] } = (file?.count !== 1 && readFile(study.of, study.game).answer) || {};
  if (!file || games.length < 2) return nothing;
  const words = t.review.tables;
  const rows = state.summary?.file === file.id ? state.summary.rows : undefined;
  const next = games.findIndex((_, index) => rows?.[index + 1] === undefined) + 1;
  if (rows && analysis.answer && rows[study.game ?? 0] !== analysis.answer.row)
    keepRow(study.game ?? 0, analysis.answer.row);
  else if (rows && next && !isStopped(file.id) && (!analysis.isWorking || isStopped(analysis.key)))
    seekRow(file, next, games[next - 1].text);
  const begin = () => update({ summary: { file: file.id, rows: {} } });
  return html`<section class="card">
    <h2>${words.title}</h2>
    ${rows ? filledTables(file.id, rows) : buttons(button(words.begin(games.length), begin))}
    ${when(rows && next, (game) => awaited(file.id, words.working(game, games.length)))}
  </section>`;
}
