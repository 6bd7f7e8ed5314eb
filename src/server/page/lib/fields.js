// The labelled controls of forms.

/** @import { Forms } from './types.js' */

import { h } from './dom.js';
import { named, t } from './language.js';

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.id ||= `field-${Math.random().toString(36).slice(2)}`;
  return h('div', { class: 'field' }, h('label', { for: control.id }, label), control);
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string | null | undefined} chosen The first option is taken if there is no such value.
 */
export function select(options, chosen) {
  return h('select', {}, ...options.map(([value, label]) => h('option', { value, selected: value === chosen }, label)));
}

/**
 * A row of radio buttons.
 * @template {string} V
 * @param {string} legend
 * @param {[value: V, label: string][]} options
 * @param {string | null | undefined} chosen
 */
export function choice(legend, options, chosen) {
  const name = Math.random().toString(36).slice(2);
  const first = Math.max(
    0,
    options.findIndex(([value]) => value === chosen),
  );
  const inputs = options.map(([value], at) => h('input', { type: 'radio', name, value, checked: at === first }));
  const labels = options.map(([, label], at) => h('label', {}, inputs[at], h('span', {}, label)));
  return {
    element: h('fieldset', { class: 'choice' }, h('legend', {}, legend), h('div', {}, ...labels)),
    get value() {
      return options[inputs.findIndex((input) => input.checked)][0];
    },
    set value(value) {
      for (const input of inputs) input.checked = input.value === value;
    },
  };
}

/**
 * The choice of a board and of a rule set.
 * @param {Forms} forms
 * @param {string | null | undefined} size
 * @param {string | null | undefined} ruleSet
 */
export function boardAndRules(forms, size, ruleSet) {
  const board = select(
    forms.boards.map((form) => [form.size, boardName(form.size)]),
    forms.boards.find(({ name }) => name === size)?.size ?? size ?? forms.default.board,
  );
  const rules = select(
    forms.rules.map((name) => [name, named(t.ruleSets, name)]),
    ruleSet ?? forms.default.rules,
  );
  return { board, rules, element: h('div', { class: 'fields' }, field(t.board, board), field(t.rules, rules)) };
}

/** @param {string} size */
export function boardName(size) {
  return named(t.boards, size, size.replace('x', '×'));
}
