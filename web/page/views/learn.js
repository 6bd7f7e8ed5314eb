// Learn: each lesson's text, an example to play, and the way on to its game and to the next lesson.

/** @import { Forms, Lesson, Played } from '../store/types.js' */

import { diagram } from '../board/diagram.js';
import { entry } from '../board/entry.js';
import { stage } from '../board/stage.js';
import { lessonTerms } from '../games/match.js';
import { button, iconButton, link, when } from '../parts/controls.js';
import { address, stay } from '../store/navigation.js';
import { afterDrawing, state, update } from '../store/state.js';
import { save } from '../store/storage.js';
import { html } from '../vendor/lit-html.js';
import { t } from '../words/language.js';
import { beginMatch } from './play/new-game.js';

function stopInviting() {
  save('knows-lessons', true);
  update({ knowsLessons: true });
}

/** What the first screen says to someone who has not seen the lessons. */
export function invitation() {
  return html`<p class="strip invitation">
    <span>${t.learn.invitation}</span
    >${link(t.learn.begin, address('learn'), 'small primary')}${iconButton('close', stopInviting, 'small')}
  </p>`;
}

/** @param {Forms} forms */
export function learn(forms) {
  const words = t.learn;
  const lesson = forms.lessons.find(({ number }) => String(number) === state.query.get('lesson')) ?? forms.lessons[0];
  const next = forms.lessons.find(({ number }) => number === lesson.number + 1);
  const { title, text, aside } = lesson[state.language];
  if (!state.knowsLessons) afterDrawing(stopInviting);
  const steps = forms.lessons.map(
    (each) =>
      html`<a href=${address('learn', { lesson: each.number })} aria-current=${each === lesson ? 'step' : 'false'}>
        <b>${each.number}</b> <span>${each[state.language].title}</span>
      </a>`,
  );
  const isDone = state.place.turns?.[0].fen === lesson.example.turn.fen;
  return stage(example(lesson, isDone), {
    above: html`<section class="card lesson" tabindex="0">
      <h2 class="title">${words.lesson(lesson.number)} · ${title}</h2>
      <p>${text}</p>
    </section>`,
    tools: [
      button(words.play, () => beginMatch(lessonTerms(lesson)), isDone ? 'primary' : ''),
      next ? link(words.next, address('learn', { lesson: next.number })) : link(t.drill.name, address('drill')),
    ],
    panel: [
      html`<nav class="card ladder" aria-label=${words.name}>${steps}</nav>`,
      when(
        aside,
        ({ text: why, example: { fen, turn } }) =>
          html`<details class="card">
            <summary>${words.aside}</summary>
            <p>${why}</p>
            ${diagram(fen, { marks: { preview: turn } })}
          </details>`,
      ),
    ],
  });
}

/**
 * @param {Lesson} lesson
 * @param {boolean} isDone
 */
function example({ rules, example: { fen, turn } }, isDone) {
  const words = t.learn;
  const tried = state.place.turns?.[0];
  if (tried) {
    const prompt = isDone ? words.done(tried.move, tried.captures.join(', ')) : words.otherTurn(tried.move);
    return {
      fen: tried.fen,
      marks: { last: tried },
      prompt,
      actions: button(isDone ? words.again : t.retry, () => stay({}), isDone ? '' : 'primary'),
    };
  }
  return entry({
    setup: { fen, rules },
    marks: { preview: turn },
    advice: words.task,
    onTurn: (/** @type {Played} */ made) => stay({ turns: [made] }),
  });
}
