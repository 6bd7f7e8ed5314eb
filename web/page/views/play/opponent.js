// The computer as an opponent, in a game, a puzzle or the drill.

/** @import { Scene } from '../../board/stage.js' */
/** @import { Asked } from '../../store/requests.js' */
/** @import { Played, Reply, Setup } from '../../store/types.js' */

import { fenOf } from '../../games/match.js';
import { failed } from '../../parts/controls.js';
import { api, turnsBody } from '../../store/api.js';
import { hasLasted } from '../../store/requests.js';
import { afterDrawing } from '../../store/state.js';
import { t } from '../../words/language.js';

/** The computer's turn is shown no sooner than this, so that the player's own turn can be seen first. */
const REPLY_MILLISECONDS = 600;

/**
 * The board while the computer chooses its turn at some level.
 * @param {{setup: Setup, moves: Played[], level: string, seed?: string}} game
 * @param {(reply: Reply) => unknown} onReply
 * @returns {Scene}
 */
export function awaitReply(game, onReply, news = '') {
  const { setup, moves, level, seed } = game;
  return awaitTurn(game, api.reply({ ...setup, level, seed }, turnsBody(moves)), onReply, news);
}

/**
 * The board until the computer's turn has come and is due.
 * @template {Played} T
 * @param {{setup: Setup, moves: Played[]}} game
 * @param {Asked<T>} asked
 * @param {(reply: T) => unknown} onReply
 * @param {string} news
 * @returns {Scene}
 */
export function awaitTurn(game, { answer, failure }, onReply, news) {
  const { setup, moves } = game;
  const isDue = hasLasted(`reply ${setup.fen} ${turnsBody(moves).body}`, REPLY_MILLISECONDS);
  if (isDue && answer) afterDrawing(() => onReply(answer));
  const prompt = !failure
    ? `${news} ${t.play.thinking}`
    : failure.isPassing
      ? t.play.waiting
      : failed(t.failed, failure);
  return { fen: fenOf(game), marks: { last: moves.at(-1) }, prompt };
}
