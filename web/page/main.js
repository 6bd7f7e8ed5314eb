// Draws the page from the store, and connects the store to the browser.

import { failed } from './parts/controls.js';
import { drawKeepingFocus, watchKeys } from './parts/focus.js';
import { banners, dialog, footer, header } from './parts/frame.js';
import { watchTaps } from './parts/taps.js';
import { api } from './store/api.js';
import { host } from './store/host.js';
import { openLibrary } from './store/library.js';
import { migrateMatch, migrateRecord } from './store/migration.js';
import { arrive, currentView, go } from './store/navigation.js';
import { dropUnwanted, retry } from './store/requests.js';
import { start, state } from './store/state.js';
import { html, render } from './vendor/lit-html.js';
import { drill } from './views/drill.js';
import { explore } from './views/explore.js';
import { games } from './views/games.js';
import { learn } from './views/learn.js';
import { play } from './views/play.js';
import { newGameForm } from './views/play/new-game.js';
import { puzzles } from './views/puzzles.js';
import { review } from './views/review.js';
import { sheet } from './views/sheet.js';
import { statistics } from './views/statistics.js';
import { recordForm } from './views/study/record-form.js';
import { loadWords, t } from './words/language.js';

const VIEWS = { learn, play, puzzles, explore, review, statistics, sheet, drill, games };

function page() {
  const [view, hosted] = [currentView(), host.views.get(state.query.get('view') ?? '')];
  const { name, draw } = hosted
    ? { name: hosted.name(), draw: hosted.draw }
    : { name: t[view].name, draw: VIEWS[view] };
  const { answer: forms, failure } = api.forms({});
  const isWaiting = migrateMatch() && view === 'play';
  const content = failure ? failed(t.failed, failure) : forms && !isWaiting ? draw(forms) : '';
  const asked =
    forms &&
    state.dialog &&
    (state.dialog === 'record'
      ? { title: t.record.open, content: recordForm(forms) }
      : { title: t.play.newGame, content: newGameForm(forms) });
  document.documentElement.lang = state.language;
  document.title = `${name} · Fanorona`;
  // The banners come last, as they tell of the requests that the view has made.
  return html`${header(hosted ? undefined : view)}
    <main class=${hosted ? '' : view} tabindex="-1">
      <h1 class="unseen">${name}</h1>
      ${content}
    </main>
    ${footer()} ${dialog(asked)} ${banners()}`;
}

addEventListener('click', (event) => {
  const link = event.target instanceof Element ? event.target.closest('a[href^="?"]') : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
  document.querySelector('main')?.focus({ preventScroll: true });
});
addEventListener('popstate', arrive);
addEventListener('online', retry);
watchTaps();
watchKeys();
openLibrary();
migrateRecord();
void loadWords().then(() =>
  start(() => {
    drawKeepingFocus(() => render(page(), document.body));
    dropUnwanted();
  }),
);
