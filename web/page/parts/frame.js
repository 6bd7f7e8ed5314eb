// What stands around every view: the header, the footer, the banners and the dialog.

/** @import { Language } from '../store/state.js' */
/** @import { View } from '../store/navigation.js' */

import { host } from '../store/host.js';
import { address, queryOf } from '../store/navigation.js';
import { retry, trouble } from '../store/requests.js';
import { afterDrawing, state, update } from '../store/state.js';
import { html } from '../vendor/lit-html.js';
import { LANGUAGES, causeOf, setLanguage, t } from '../words/language.js';
import { button, iconButton, valueOf, when } from './controls.js';

const ICON = new URL('../icon.svg', import.meta.url).href;
const TABS = /** @type {const} */ (['learn', 'play', 'puzzles', 'explore', 'review', 'statistics']);
/** @type {Record<string, View | undefined>} The tab under which a view lies that has none of its own. */
const TAB_OF = { sheet: 'puzzles', drill: 'explore' };

/** @param {View | undefined} view */
export function header(view) {
  const tab = (/** @type {View} */ name) =>
    html`<a class=${name} href=${address(name)} aria-current=${name === (TAB_OF[view ?? ''] ?? view) ? 'page' : 'false'}
      >${t[name].name}</a
    >`;
  const languages = Object.entries(LANGUAGES).map(
    ([code, name]) => html`<option lang=${code} value=${code} .selected=${code === state.language}>${name}</option>`,
  );
  const onLanguage = (/** @type {Event} */ event) => {
    const language = /** @type {Language} */ (valueOf(event));
    // The menu shows the new language only once its words have come.
    /** @type {HTMLSelectElement} */ (event.target).value = state.language;
    return setLanguage(language);
  };
  return html`<header>
    <p class="brand"><img src=${ICON} alt="" /><span>Fanorona</span></p>
    <nav>${TABS.map(tab)}</nav>
    ${tab('games')}
    <select aria-label=${t.language} @change=${onLanguage}>
      ${languages}
    </select>
  </header>`;
}

/** Links to the host's own views, and says so where the words are a model's translation that no speaker has corrected. */
export function footer() {
  const links = [...host.views].map(([view, { name }]) => html`<p><a href=${queryOf({ view })}>${name()}</a></p>`);
  return when(links.length > 0 || t.unreviewed, () => html`<footer class="note">${links}${t.unreviewed}</footer>`);
}

/** Banners lie over the page, so they are in view wherever it is scrolled to, and move nothing. */
export function banners() {
  const [held, { notice, deletions }] = [trouble(), state];
  const undo = () => {
    update({ deletions: deletions.slice(0, -1) });
    deletions.at(-1)?.undo();
  };
  return html`<aside class="banners" aria-live="polite" aria-label=${t.messages}>
    ${when(held, (cause) => html`<p class="banner trouble"><span>${cause === 'slow' ? t.trouble.slow : `${causeOf(cause)} ${t.trouble.retrying}`}</span>${button(t.retry, retry)}</p>`)}
    ${when(state.isUnsaved, () => html`<p class="banner trouble"><span>${t.notKept}</span>${iconButton('close', () => update({ isUnsaved: false }))}</p>`)}
    ${when(notice, ({ text }) => html`<p class="banner"><span>${text()}</span>${iconButton('close', () => update({ notice: undefined }))}</p>`)}
    ${when(deletions.at(-1), ({ text }) => html`<p class="banner"><span>${text()}</span>${button(t.undo, undo)}${iconButton('close', () => update({ deletions: [] }))}</p>`)}
    ${host.banners()}
  </aside>`;
}

/** @param {{title: string, content: unknown} | undefined} shown */
export function dialog(shown) {
  afterDrawing(() => {
    const element = document.querySelector('dialog');
    if (shown && !element?.open) element?.showModal();
    if (!shown) element?.close();
  });
  const close = () => update({ dialog: undefined, upload: undefined });
  return html`<dialog aria-label=${shown?.title ?? ''} @cancel=${close}>
    ${when(
      shown,
      ({ title, content }) =>
        html`<div class="card">
          <div class="heading">
            <h2 class="title">${title}</h2>
            ${iconButton('close', close)}
          </div>
          ${content}
        </div>`,
    )}
  </dialog>`;
}
