// The frame around the views: navigation, the language, and failures.

import { api } from './lib/api.js';
import { button, h } from './lib/dom.js';
import { language, setLanguage, t } from './lib/language.js';
import { address } from './lib/navigation.js';
import { explore } from './views/explore.js';
import { play } from './views/play.js';
import { puzzles } from './views/puzzles.js';
import { review } from './views/review.js';
import { sheet } from './views/sheet.js';
import { statistics } from './views/statistics.js';

const VIEWS = { explore, play, review, puzzles, sheet, statistics };
const TABS = /** @type {const} */ (['explore', 'play', 'review', 'puzzles', 'statistics']);

const failure = h('div', { class: 'failure', role: 'alert' });
let visit = new AbortController();

/** @param {keyof typeof VIEWS} current */
function header(current) {
  const tab = current === 'sheet' ? 'puzzles' : current;
  const links = TABS.map((view) =>
    h('a', { href: address(view), 'aria-current': view === tab && 'page' }, t[view].name),
  );
  const other = language === 'en' ? 'fr' : 'en';
  const translate = async () => {
    setLanguage(other);
    await render();
    document.querySelector('header')?.querySelector('button')?.focus();
  };
  return h(
    'header',
    {},
    h('p', { class: 'brand' }, h('img', { src: 'page/icon.svg', alt: '' }), 'Fanorona'),
    h('nav', {}, ...links),
    button({ en: 'English', fr: 'Français' }[other], translate, { lang: other, class: 'language' }),
  );
}

async function render() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  const query = new URLSearchParams(location.search);
  const name = /** @type {(keyof typeof VIEWS)[]} */ (Object.keys(VIEWS)).find((key) => key === query.get('view'));
  const view = name ?? 'explore';
  const main = h('main', { class: view, tabindex: -1 }, h('h1', { class: 'unseen' }, t[view].name));
  document.documentElement.lang = language;
  document.title = `${t[view].name} · Fanorona`;
  failure.replaceChildren();
  document.body.replaceChildren(header(view), failure, main);
  await VIEWS[view]({ main, query, signal, forms: await api.forms({}, signal) });
}

// Every view leaves its failed requests to this, except those that it can explain better itself.
addEventListener('unhandledrejection', (event) => {
  event.preventDefault();
  if (event.reason?.name === 'AbortError') return;
  const dismiss = button(t.dismiss, () => failure.replaceChildren());
  failure.replaceChildren(h('p', {}, h('strong', {}, t.failed), ` ${event.reason?.message}`), dismiss);
});

addEventListener('click', (event) => {
  const link = event.target instanceof Element ? event.target.closest('a[href^="?"]') : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, '', link.href);
  void render();
  document.querySelector('main')?.focus({ preventScroll: true });
  scrollTo(0, 0);
});

addEventListener('popstate', () => void render());
void render();
