// The page's language: the reader's choice, or else the browser's.

import { en } from '../words/en.js';
import { fr } from '../words/fr.js';
import { load, save } from './storage.js';

const preferred = [load('language'), ...navigator.languages].find((tag) => /^(en|fr)\b/.test(String(tag)));

/** @type {'en' | 'fr'} */
export let language = String(preferred).startsWith('fr') ? 'fr' : 'en';

/** The words of the present language. */
export let t = { en, fr }[language];

/** @param {'en' | 'fr'} chosen */
export function setLanguage(chosen) {
  language = chosen;
  t = { en, fr }[chosen];
  save('language', chosen);
}

/**
 * The words for a name that the server gave.
 * @param {Record<string, string>} words
 * @param {string} name
 */
export function named(words, name, otherwise = name) {
  return Object.hasOwn(words, name) ? words[name] : otherwise;
}

/**
 * @param {number} number
 * @param {Intl.NumberFormatOptions} [options]
 */
export function numeral(number, options) {
  return number.toLocaleString(language, options);
}
