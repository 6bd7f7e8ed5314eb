// What outlives a reload. A browser may refuse to store anything, and the page then works without.

/**
 * @param {string} key
 * @returns {unknown}
 */
export function load(key) {
  try {
    return JSON.parse(localStorage.getItem(`fanorona.${key}`) ?? 'null');
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} Whether it is stored.
 */
export function save(key, value) {
  try {
    localStorage.setItem(`fanorona.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
