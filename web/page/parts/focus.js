// The keyboard's focus and the scrolling, which templates cannot express. An element asks for them by its class:
//
// - `roving`: a list that is one tab stop, in which the up and down arrows go from button to button;
// - `follows`: a list that scrolls to its current item, or else to its tab stop or its end;
// - `reveal` and `takes-focus`: an element that is scrolled into view, or focused, when it appears.

/** @type {WeakMap<Element, unknown>} Each element's content when it was last scrolled to or focused. */
const attended = new WeakMap();

/**
 * @param {Element} element
 * @param {unknown} content
 */
function hasChanged(element, content) {
  const isSame = attended.get(element) === content;
  attended.set(element, content);
  return !isSame;
}

/**
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(selector, within = document.documentElement) {
  return [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];
}

/**
 * Draws the page, and moves the focus somewhere near if the focused element is removed.
 * @param {() => unknown} draw
 */
export function drawKeepingFocus(draw) {
  const focused = document.activeElement;
  const list = focused?.closest('.roving');
  draw();
  if (focused && !focused.isConnected) {
    const near = list?.isConnected ? list : (all('.board [tabindex="0"]')[0] ?? all('main')[0]);
    if (near instanceof HTMLElement) near.focus({ preventScroll: true });
  }
  for (const element of all('.takes-focus')) if (hasChanged(element, true)) element.focus({ preventScroll: true });
  for (const element of all('.reveal'))
    if (hasChanged(element, element.textContent)) element.scrollIntoView({ block: 'nearest' });
  for (const element of all('.follows')) {
    const current = all('[aria-current="true"], button[tabindex="0"]', element)[0] ?? all('li', element).at(-1);
    if (current && hasChanged(element, current))
      element.scrollTop = current.offsetTop - (element.clientHeight - current.offsetHeight) / 2;
  }
}

/** @param {KeyboardEvent} event */
function rove(event) {
  const list = event.target instanceof Element && event.target.closest('.roving');
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!(list instanceof HTMLElement) || !step) return;
  event.preventDefault();
  const items = all('button', list);
  items[Math.max(0, items.findIndex((item) => item === event.target) + step)]?.focus();
}

/** @param {KeyboardEvent} event The left and right arrows press the buttons that step through a game. */
function stepThrough(event) {
  const isTyping =
    event.target instanceof Element && event.target.closest('input, select, textarea, dialog, [role=grid]');
  const kind = { ArrowLeft: 'steps-back', ArrowRight: 'steps-on' }[event.key];
  if (kind && !isTyping && !event.altKey && !event.metaKey) all(`.${kind}`)[0]?.click();
}

/**
 * Makes a held Enter one press. Otherwise its repeats would press whatever takes the place of the first button.
 * @param {KeyboardEvent} event
 */
function dropRepeats(event) {
  const mayRepeat = event.target instanceof Element && event.target.closest('textarea, .repeats');
  if (event.key === 'Enter' && event.repeat && !mayRepeat) event.preventDefault();
}

export function watchKeys() {
  addEventListener('keydown', dropRepeats);
  addEventListener('keydown', rove);
  addEventListener('keydown', stepThrough);
}
