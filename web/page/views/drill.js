// The drill: an opening is played against sound replies, round after round, until the first proved mistake.

/** @import { Scene } from '../board/stage.js' */
/** @import { Forms, Judgement } from '../store/types.js' */
/** @import { DrillTurn, Round } from './drill/round.js' */

import { entry } from '../board/entry.js';
import { stage } from '../board/stage.js';
import { isUsualStart } from '../games/fgn.js';
import { fenOf, newSeed, startOf } from '../games/match.js';
import { other, sideOf, sizeOf } from '../games/placement.js';
import { addTurns, newStudy } from '../games/study.js';
import { boardAndRules, button, buttons, card, choice, failed, note, select, when } from '../parts/controls.js';
import { ending, playedTurns, stone } from '../parts/values.js';
import { api, turnsBody } from '../store/api.js';
import { go, setupIn, stay } from '../store/navigation.js';
import { afterDrawing, state, update } from '../store/state.js';
import { html, nothing } from '../vendor/lit-html.js';
import { causeOf, named, t } from '../words/language.js';
import { addFault, doubtsCard, faultCard, faultScene } from './drill/fault.js';
import { repertoireCard } from './drill/repertoire.js';
import { drillAddress, setTurns } from './drill/round.js';
import { awaitReply, awaitTurn } from './play/opponent.js';
import { openStudy, unopened } from './study/opening.js';

/** @param {Forms} forms */
export function drill(forms) {
  const { query, place } = state;
  const { answer, failure } = api.game(setupIn(query), { body: query.get('turns') ?? '' });
  if (failure) return unopened(forms, failure);
  if (!place.seed) afterDrawing(() => stay({ ...place, seed: newSeed() }));
  if (!answer || !place.seed) return nothing;
  const { setup, moves: opening } = answer;
  const [chosen, turns] = [query.get('side'), place.turns ?? []];
  const side = chosen === 'white' || chosen === 'black' ? chosen : sideOf(fenOf(answer));
  /** @type {Round} */
  const round = { setup, opening, side, turns, moves: [...opening, ...turns] };

  const isJudged = turns.length > 0 && sideOf(fenOf(round)) !== side;
  const judged = isJudged ? api.judgement(setup, turnsBody(round.moves)) : undefined;
  const fault = ['mistake', 'lost'].includes(`${judged?.answer?.soundness}`) ? judged?.answer : undefined;
  const scene = fault ? faultScene(round, fault) : sceneOf(round, judged);
  const lastOwn = turns.findLastIndex(({ fen }) => sideOf(fen) !== side);
  return stage(scene, {
    isBlacks: side === 'black',
    above: html`<h2 class="strip title">${stone(side)}${t.drill.title(side)}</h2>`,
    tools: [
      button(t.play.undo, lastOwn >= 0 && (() => setTurns(turns.slice(0, lastOwn))), fault ? 'primary' : ''),
      button(t.play.hint, scene.onPoint && (() => update({ wantsHint: true }))),
      button(t.drill.newRound, () => setTurns([], { seed: newSeed() })),
    ],
    panel: [
      when(fault, (judgement) => faultCard(round, judgement)),
      doubtsCard(round),
      when(round.moves.length, () =>
        card(
          t.turnsTitle,
          playedTurns(setup.fen, round.moves),
          buttons(button(t.drill.toStudy, () => saveRound(forms, round, fault))),
        ),
      ),
      options(forms, round),
      repertoireCard(forms, round),
    ],
  });
}

/**
 * The board of a round in which nothing has gone wrong.
 * @param {Round} round
 * @param {ReturnType<typeof api.judgement> | undefined} judged The judgement of the last turn, if that is the player's.
 * @returns {Scene}
 */
function sceneOf(round, judged) {
  const { setup, side, moves } = round;
  const fen = fenOf(round);
  const still = { fen, marks: { last: moves.at(-1) } };
  const standing = api.game(setup, turnsBody(moves));
  const failure = standing.failure ?? judged?.failure;
  if (failure) return { ...still, prompt: failure.isPassing ? t.play.waiting : failed(t.failed, failure) };
  if (!standing.answer || (judged && !judged.answer)) return { ...still, prompt: judged && t.drill.judging };
  if (standing.answer.end) return { ...still, prompt: ending(standing.answer.end) };
  return sideOf(fen) === side ? ownTurn(round) : theirTurn(round, judged?.answer);
}

/**
 * The computer plays one of the sound turns. Where none is at hand, it plays at full strength.
 * @param {Round} round
 * @param {Judgement | undefined} judgement That of the player's last turn, unless the round has just begun.
 */
function theirTurn(round, judgement) {
  const { setup, turns, moves } = round;
  const [{ seed, learnt }, own, isOpen] = [state.place, turns.at(-1), judgement?.soundness === 'open'];
  const news = own ? t.drill[isOpen ? 'open' : 'sound'](own.move) : '';
  const onReply = (/** @type {DrillTurn} */ reply) => {
    if (!own) return setTurns([reply]);
    const added = isOpen ? {} : { [fenOf({ setup, moves: moves.slice(0, -1) })]: own.move };
    const judged = { ...own, isOpen, sound: judgement?.better?.move };
    return setTurns([...turns.slice(0, -1), judged, reply], { learnt: { ...learnt, ...added } });
  };
  const { answer, failure } = api.drill({ ...setup, seed }, turnsBody(moves));
  if (!answer || answer.turn) return awaitTurn(round, { answer: answer?.turn ?? undefined, failure }, onReply, news);
  return awaitReply(
    { ...round, level: 'perfect', seed },
    (reply) => onReply({ ...reply, isOpen: reply.leaves_proof || !reply.claim || reply.claim === 'not-win' }),
    news,
  );
}

/** @param {Round} round */
function ownTurn(round) {
  const { setup, side, turns, moves } = round;
  const [words, own, reply] = [t.drill, turns.at(-2), turns.at(-1)];
  const { answer, failure } = state.wantsHint ? api.repertoire(setup, turnsBody(moves)) : {};
  const hint = answer && (answer.turn ? words.hint(answer.turn.move) : words.noHint);
  const news = [
    own && words[own.isOpen ? 'open' : 'sound'](own.move),
    reply && (reply.isOpen ? words.guessed : t.play.played)(other(side), reply.move),
  ];
  return entry({
    setup: { ...setup, fen: fenOf(round) },
    marks: { last: moves.at(-1), preview: answer?.turn ?? undefined },
    news: news.filter(Boolean).join(' '),
    advice: state.wantsHint ? (hint ?? (failure ? causeOf(failure) : t.play.thinking)) : undefined,
    onTurn: (turn) => setTurns([...turns, turn]),
  });
}

/**
 * Keeps a round as a study, and shows it in Explore.
 * @param {Forms} forms
 * @param {Round} round
 * @param {Judgement | undefined} fault What was wrong with its last turn.
 */
function saveRound(forms, { setup, moves }, fault) {
  const study = newStudy(setup);
  const last = addTurns(study, 0, moves);
  if (fault) addFault(study, last, fault);
  openStudy(forms, study, last);
}

/**
 * The card in which the colour, the opening and the board are chosen.
 * @param {Forms} forms
 * @param {Round} round
 */
function options(forms, round) {
  const { setup, opening, side } = round;
  const words = t.drill;
  const choose = (/** @type {Partial<Round>} */ changes) =>
    go(drillAddress(forms, { ...round, ...changes }), changes.setup ? {} : { learnt: state.place.learnt });
  const firsts = (isUsualStart(forms, setup) && api.position(setup).answer?.moves) || [];
  const given = turnsBody(opening).body;
  /** @type {[string, string][]} */
  const names = firsts
    .toSorted((one, two) => one.move.localeCompare(two.move))
    .map(({ move, opening: name }) => [move, name ? `${move} · ${named(t.openings.names, move, name)}` : move]);
  if (given && !names.some(([move]) => move === given)) names.push([given, given]);
  const onOpening = (/** @type {string} */ move) => choose({ opening: firsts.filter((turn) => turn.move === move) });
  return card(
    words.name,
    note(words.about),
    choice(t.play.side, t.sides, side, (color) => choose({ side: color })),
    when(names.length, () => select(words.opening, [['', words.anyOpening], ...names], given, onOpening)),
    boardAndRules(forms, { board: sizeOf(setup.fen), rules: setup.rules }, ({ board, rules }) =>
      choose({ setup: startOf(forms, board, { rules }), opening: [] }),
    ),
  );
}
