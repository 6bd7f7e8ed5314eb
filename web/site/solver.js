// Answers the page's requests in this browser. A request is run, the pieces that it missed are fetched, and it is run
// again, until it misses none. Its answer is then the one that a server with the same files would give.

/** @import { Answer, Question } from '../page/store/host.js' */
/** @import { Job } from './core.js' */
/** @import { SiteFile } from './layout.js' */

import { state } from '../page/store/state.js';
import { download } from './download.js';
import { digestsIn } from './layout.js';
import { Lane } from './lane.js';
import { addLoose, isHeld, loaded, readPiece, saveLoose } from './packs.js';
import { files } from './release.js';
import { words } from './words.js';

/** A search that ends in small tables can prove much, so those up to this size are fetched whole when one has failed. */
const SMALL_TABLE_BYTES = 1 << 20;
/** A mobile line drops a connection now and then, so pieces that fail are tried once more after this pause. */
const PAUSE_MILLISECONDS = 700;

/** Entering a turn never waits for the oracle, nor either of them for the engine. */
const lanes = { rules: new Lane(), engine: new Lane(), oracle: new Lane(), spare: new Lane() };
/** The long searches that are running in the oracle's lane, or waiting there. @type {Set<AbortSignal>} */
const searches = new Set();

/** Whether `perfect` is waiting for pieces that cannot be fetched, and whether the user has let it play without them. */
export const perfect = { isWaiting: false, mayGuess: false };
addEventListener('online', () => (perfect.mayGuess = false));

/** @typedef {'rules' | 'engine' | 'search' | 'lookup'} Work */

/**
 * @param {string} path
 * @param {URLSearchParams} query
 */
function isLongSearch(path, query) {
  return query.has('time') || /review|puzzles/.test(path);
}

/**
 * Lines, reasons and the drill may search briefly, and need the proofs that the oracle's worker has found.
 * @param {string} path
 * @param {URLSearchParams} query
 * @returns {Work}
 */
function workOf(path, query) {
  if (isLongSearch(path, query) || query.has('line') || /why|judgement|drill|repertoire/.test(path)) return 'search';
  if (/reply|estimate/.test(path)) return 'engine';
  return /forms|steps|game|record|tables/.test(path) ? 'rules' : 'lookup';
}

/**
 * Runs a job once. Look-ups and searches share a worker, since a strategy takes up to 170 MB in each worker that unpacks
 * it. A look-up takes the spare one while a search runs, unless that search is about to end and the strategy is there.
 * @param {Work} work
 * @param {Job} job
 * @param {AbortSignal} signal
 */
async function runOnce(work, job, signal) {
  if (work === 'rules') return lanes.rules.run(job, signal);
  const isTaken = [...searches].some(({ aborted }) => !aborted || !lanes.oracle.isLarge);
  const lane = work === 'engine' ? lanes.engine : work === 'lookup' && isTaken ? lanes.spare : lanes.oracle;
  if (lane === lanes.oracle && work === 'lookup') lanes.spare.shrink();
  if (work !== 'search') return lane.run(job, signal);
  searches.add(signal);
  return lane.run(job, signal).finally(() => searches.delete(signal));
}

/** @param {{claim?: string | null}} json */
const isExact = ({ claim }) => ['win', 'draw', 'loss'].includes(claim ?? '');

/**
 * Gets those of some pieces that this browser lacks, and says whether any of them is here now.
 * @param {string[]} digests
 * @param {AbortSignal} [signal]
 */
async function obtain(digests, signal) {
  const lacking = () => digests.filter((digest) => !isHeld(digest));
  const pieces = await download(lacking(), signal);
  addLoose(new Map([...pieces].filter(([digest]) => !isHeld(digest))));
  return lacking().length < digests.length;
}

/** @param {SiteFile} file A small one, which has at most one list. */
async function obtainWhole({ first, lists }) {
  await obtain([first, ...lists]);
  const list = await readPiece(lists[0]);
  if (list) await obtain(digestsIn(new Uint8Array(list)));
}

/** @param {SiteFile[]} wished */
async function obtainSmallTables(wished) {
  for (const file of wished) if (file.name.endsWith('.wdl') && file.size <= SMALL_TABLE_BYTES) await obtainWhole(file);
  await saveLoose();
}

/** Fetches what leads into the book and the certificates while the module is on its way, which saves round trips. */
export async function obtainIndexes() {
  await loaded;
  const book = files.find(({ name }) => name === 'book.bin');
  const indexes = files.filter(({ name }) => /\.(index|outline)$/.test(name));
  await Promise.all([obtain(book?.lists ?? []), ...indexes.map(obtainWhole)]);
}

/**
 * Runs a request until it misses no piece, or until no more of them can be had.
 * @param {Work} work
 * @param {Question} question
 */
async function runFetching(work, { url, body, signal, onEarly }) {
  const job = { url, body: body === undefined ? undefined : asUtf8(await new Blob([body]).arrayBuffer()) };
  const pause = () => new Promise((resolve) => setTimeout(resolve, navigator.onLine ? PAUSE_MILLISECONDS : 0));
  const fetched = new Set();
  for (let isShown = work !== 'lookup'; ;) {
    const run = await runOnce(work, job, signal);
    if (run.missed.length === 0) return run;
    if (!isShown && run.json.source === 'book' && isExact(run.json)) {
      isShown = true;
      onEarly({ ...run.json, provisional: true });
    }
    // A piece that was fetched and is still missed cannot be read in this browser, and must not be fetched without end.
    const wanted = run.missed.filter((digest) => !fetched.has(digest));
    const hasMore = (await obtain(wanted, signal)) || (await pause().then(() => obtain(wanted, signal)));
    if (!hasMore) return runOnce(work, { ...job, isLast: true }, signal);
    for (const digest of wanted) if (isHeld(digest)) fetched.add(digest);
  }
}

/**
 * @param {Question} question
 * @returns {Promise<Answer>}
 */
export async function send(question) {
  const [path, search] = question.url.split('?');
  const query = new URLSearchParams(search);
  const work = workOf(path, query);
  // A module's memory never shrinks, and a new game seldom needs the last one's strategies.
  if (path.endsWith('review')) lanes.oracle.shrink();
  let run;
  try {
    run = await runFetching(work, question);
  } catch (error) {
    if (!(error instanceof WebAssembly.CompileError)) return { status: 0 };
    return { status: 501, json: { error: words().oldBrowser, [state.language]: words().oldBrowser } };
  } finally {
    void saveLoose();
  }
  const { status, json, missed, wished } = run;
  if (path.endsWith('reply') && (query.get('level') ?? 'perfect') === 'perfect') {
    // A turn chosen without the missing pieces could give away a win or a draw that they show.
    perfect.isWaiting = missed.length > 0 && !perfect.mayGuess;
    if (perfect.isWaiting) return { status: 0 };
  }
  if (missed.length > 0) return status === 200 ? { status, json: { ...json, incomplete: true } } : { status: 0 };
  if (isLongSearch(path, query) && (path.endsWith('review') || !isExact(json))) void obtainSmallTables(wished);
  return { status, json };
}

/**
 * A file's text in UTF-8, which is all that the core reads. The file may be in UTF-8, marked UTF-16 or Latin-1.
 * @param {ArrayBuffer} bytes
 */
function asUtf8(bytes) {
  const [first] = new Uint8Array(bytes);
  const marked = first === 0xfe ? 'utf-16be' : first === 0xff ? 'utf-16le' : undefined;
  try {
    return new TextEncoder().encode(new TextDecoder(marked, { fatal: !marked }).decode(bytes));
  } catch {
    return new TextEncoder().encode(new TextDecoder('latin1').decode(bytes));
  }
}
