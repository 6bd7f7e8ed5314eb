// The form that starts a game.

/** @import { Color, Forms } from '../../lib/types.js' */
/** @import { Match } from './match.js' */

import { other, sideOf, sizeOf } from '../../board/placement.js';
import { fill, h } from '../../lib/dom.js';
import { boardAndRules, choice, field, select } from '../../lib/fields.js';
import { language, named, t } from '../../lib/language.js';
import { fresh } from './match.js';

/**
 * @param {Forms} forms
 * @param {URLSearchParams} query May offer a position to play from.
 * @param {Match | null} earlier The form starts as this game was set up.
 * @param {(match: Match) => unknown} onStart
 */
export function newGame(forms, query, earlier, onStart) {
  const words = t.play;
  const given = query.get('fen');
  const like = given ? null : earlier;
  /** @type {[Color, string][]} */
  const colors = [
    ['white', t.sides.white],
    ['black', t.sides.black],
  ];
  /** @type {[string, string][]} */
  const kinds = [
    ['plain', words.plain],
    ['vela', words.vela],
    ...forms.lessons.map(
      (step) =>
        /** @type {[string, string]} */ ([String(step.number), `${words.step(step.number)} · ${step[language].title}`]),
    ),
  ];
  if (given) kinds.unshift(['given', words.given]);
  const kind = select(kinds, like && String(like.lesson ?? (like.setup.vela ? 'vela' : 'plain')));
  const size = like?.setup.fen ? sizeOf(like.setup.fen) : like?.setup.board;
  const form = boardAndRules(forms, given ? sizeOf(given) : size, given ? query.get('rules') : like?.setup.rules);
  const opponent = choice(
    words.opponent,
    [
      ['engine', words.engine],
      ['person', words.person],
    ],
    earlier && !earlier.engine ? 'person' : null,
  );
  const level = select(
    forms.levels.map((name) => [name, named(words.levels, name)]),
    earlier?.level ?? 'easy',
  );
  const side = choice(words.side, colors, given ? sideOf(given) : earlier?.engine && other(earlier.engine));
  const challenger = choice(words.challenger, colors, like?.setup.vela);
  const threshold = select([], null);
  const reading = select(Object.entries(words.readings), like?.setup.no_capture);
  const against = h('div', { class: 'fields' }, field(words.level, level), side.element);
  const terms = h(
    'div',
    { class: 'fields' },
    challenger.element,
    field(words.threshold, threshold),
    field(words.reading, reading),
  );

  /** @param {number} [chosen] */
  function listThresholds(chosen) {
    const board = forms.boards[form.board.selectedIndex];
    const counts = Array.from({ length: Math.max(1, board.stones - 1) }, (_, at) => at + 1);
    fill(
      threshold,
      ...counts.map((count) => h('option', { selected: count === (chosen ?? board.threshold) }, String(count))),
    );
  }

  function arrange() {
    form.element.hidden = !['plain', 'vela'].includes(kind.value);
    terms.hidden = kind.value !== 'vela';
    against.hidden = opponent.value !== 'engine';
  }

  /** @returns {Match} */
  function match() {
    const common = { ...fresh(), engine: opponent.value === 'engine' ? other(side.value) : null, level: level.value };
    const step = forms.lessons.find(({ number }) => String(number) === kind.value);
    const fen = step ? step.starts[Number(common.seed) % step.starts.length] : kind.value === 'given' && given;
    if (fen)
      return {
        ...common,
        setup: { fen, rules: step?.rules ?? form.rules.value },
        first: sideOf(fen),
        lesson: step?.number,
      };
    const setup = { board: form.board.value, rules: form.rules.value };
    if (kind.value !== 'vela') return { ...common, setup, first: 'white' };
    const vela = { vela: challenger.value, threshold: Number(threshold.value), no_capture: reading.value };
    return { ...common, setup: { ...setup, ...vela }, first: challenger.value };
  }

  const fields = h(
    'form',
    {},
    field(words.kind, kind),
    form.element,
    terms,
    opponent.element,
    against,
    h('button', { class: 'primary' }, words.start),
  );
  fields.addEventListener('submit', (event) => {
    event.preventDefault();
    onStart(match());
  });
  fields.addEventListener('change', arrange);
  form.board.addEventListener('change', () => listThresholds());
  listThresholds(like?.setup.threshold);
  arrange();
  return { element: h('details', { class: 'card' }, h('summary', {}, words.newGame), fields), match };
}
