// The page's addresses. Each view keeps what it shows in its query, so an address can be shared.

/** @typedef {Record<string, string | number | null | undefined>} Parameters */

/**
 * A query string that stays readable: `?fen=3WW4/W8/9/2B6/1B1B5_w`.
 * @param {Parameters} parameters
 */
export function queryOf(parameters) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (value || value === 0) query.set(name, String(value));
  }
  return `?${query}`.replaceAll('%2F', '/').replace(/\+([wb])(?=&|$)/, '_$1');
}

/**
 * @param {string} view
 * @param {Parameters} parameters
 */
export function address(view, parameters = {}) {
  return queryOf({ view: view === 'explore' ? null : view, ...parameters });
}

/**
 * Puts a view's state in the address bar.
 * @param {string} view
 * @param {Parameters} parameters
 */
export function remember(view, parameters = {}) {
  history.replaceState(null, '', address(view, parameters));
}

/**
 * Waits, and then fails as a request would if it has been cancelled meanwhile.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * A source of signals, each of which cancels the requests of the one before. Leaving the view cancels them all.
 * @param {AbortSignal} visit
 */
export function latest(visit) {
  let current = new AbortController();
  visit.addEventListener('abort', () => current.abort());
  return () => {
    current.abort();
    current = new AbortController();
    if (visit.aborted) current.abort();
    return current.signal;
  };
}
