//! The terms of a game that no table or proof knows: threefold repetition, and the limit of turns without a capture.
//!
//! They can turn a win or a loss into a draw, and change nothing else.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use crate::answer::or_drawn;
use crate::{Oracle, ProvedTurn, Source};
use fanorona_engine::SearchRequest;
use fanorona_rules::{Bits, Color, Point, Position, Turn, Variant};

/// A limit is near once it leaves fewer turns than this. Hardly any win needs more between two captures.
const NEAR_LIMIT: u32 = 50;

/// All of a game that its value depends on.
#[derive(Debug, Clone)]
pub struct GameSoFar<'a> {
    /// The form of the game.
    pub variant: Variant,
    /// The positions that have stood, of which the last is the present one. There is at least one.
    pub positions: Cow<'a, [Position]>,
    /// The number of turns without a capture that draws the game.
    pub limit: Option<u32>,
    /// The turns without a capture that led to the present position.
    pub counter: u32,
}

impl<'a> GameSoFar<'a> {
    /// A position with no history and no limit.
    pub fn lone(variant: Variant, position: &'a Position) -> Self {
        Self { variant, positions: std::slice::from_ref(position).into(), limit: None, counter: 0 }
    }

    /// The present position.
    pub fn position(&self) -> Position {
        *self.positions.last().expect("a game has a position")
    }

    /// A request for the engine's search of the present position, over an oracle's tables.
    pub fn search_request(&'a self, oracle: Option<&'a Oracle>, stop: &'a AtomicBool) -> SearchRequest<'a> {
        let (request, tables) = (SearchRequest::new(self.variant, self.position(), stop), oracle.map(Oracle::tables));
        SearchRequest { history: self.since_capture(), quiet_left: self.turns_left(), tables, ..request }
    }

    /// Plays one of the present position's turns.
    pub fn push(&mut self, turn: &Turn) {
        self.positions.to_mut().push(turn.after());
        self.counter = if turn.is_capture() { 0 } else { self.counter.saturating_add(1) };
    }

    /// The game after one of the present position's turns.
    #[must_use]
    pub fn after(&self, turn: &Turn) -> Self {
        let mut game = self.clone();
        game.push(turn);
        game
    }

    /// A game that begins with the same stones and the other side to move, one turn nearer to the limit. `None` once the
    /// game is over, and while a vela is on, where each side's turn is bound to the other's.
    pub(crate) fn passed(&self) -> Option<Self> {
        let position = self.position();
        let goes_on = self.variant.winner(&position).is_none() && !self.is_drawn();
        let (positions, counter) = (vec![position.passed()].into(), self.counter.saturating_add(1));
        (goes_on && self.variant.vela_at(&position).is_none()).then_some(Self { positions, counter, ..*self })
    }

    /// Whether the present position has stood three times.
    pub fn is_threefold(&self) -> bool {
        let position = self.position();
        self.since_capture().iter().filter(|&&earlier| earlier == position).count() >= 2
    }

    /// Whether a repetition or the limit has drawn the game. A win on the same turn comes first.
    pub fn is_drawn(&self) -> bool {
        (self.is_threefold() || self.limit.is_some_and(|limit| self.counter >= limit))
            && self.variant.winner(&self.position()).is_none()
    }

    /// The earlier positions since the last capture, oldest first. Only these can come again.
    pub fn since_capture(&self) -> &[Position] {
        let (earlier, stones) = (&self.positions[..self.positions.len() - 1], self.position().stone_count());
        &earlier[earlier.partition_point(|position| position.stone_count() > stones)..]
    }

    /// The turns that the limit leaves. Whoever asks for a turn beyond the limit does not apply it.
    fn turns_left(&self) -> Option<u32> {
        self.limit?.checked_sub(self.counter).filter(|&left| left > 0)
    }
}

/// The terms as they stand at one position.
pub struct Terms {
    /// How often each position since the last capture has stood, the present one included.
    counts: FxHashMap<Position, u32>,
    /// Whether one of them has stood twice.
    has_repeated: bool,
    /// Whether the game is drawn by its limit already.
    is_past_limit: bool,
    /// The turns allowed after a capture, up to and including the next capture.
    pub limit: Option<u32>,
    /// The turns allowed from the present position, likewise.
    pub(super) left: Option<u32>,
}

impl Terms {
    /// The terms at a game's present position.
    pub fn of(game: &GameSoFar<'_>) -> Self {
        let mut counts = FxHashMap::<Position, u32>::default();
        // No turn leads back to the position that has it, so a lone position needs no count.
        if let earlier @ [_, ..] = game.since_capture() {
            earlier.iter().chain([&game.position()]).for_each(|&position| *counts.entry(position).or_default() += 1);
        }
        let (left, has_repeated) = (game.turns_left(), counts.values().any(|&count| count >= 2));
        let (limit, is_past_limit) = (left.and(game.limit), game.limit.is_some() && left.is_none());
        Self { counts, has_repeated, is_past_limit, limit, left }
    }

    /// The terms for any position of a game in which the `barred` positions have stood twice.
    pub(super) fn barring(barred: &[Position], limit: Option<u32>) -> Self {
        let counts = barred.iter().map(|&position| (position, 2)).collect();
        Self { counts, has_repeated: !barred.is_empty(), is_past_limit: false, limit, left: None }
    }

    /// Whether any value could differ from that of the position alone.
    pub(crate) fn may_matter(&self) -> bool {
        self.limit.is_some() || self.has_repeated || self.is_past_limit
    }

    /// Whether the terms could draw the game after a turn that is won or lost without them.
    pub(super) fn may_draw(&self, turn: &ProvedTurn) -> bool {
        !turn.ends_game() && (self.limit.is_some() || self.may_repeat(turn))
    }

    /// Whether a position that has stood twice could come again after a turn. A capture ends all repetitions, and a
    /// sacrifice forces one.
    pub(crate) fn may_repeat(&self, turn: &ProvedTurn) -> bool {
        self.has_repeated && !turn.turn.is_capture() && !turn.sacrifice
    }

    /// Whether the terms could well draw the game after a turn: a position has stood twice, or the limit is near.
    pub fn are_pressing(&self, turn: &ProvedTurn) -> bool {
        self.has_repeated || self.left_after(turn).is_some_and(|left| left < NEAR_LIMIT)
    }

    /// Takes from a turn's bounds whatever the terms could undo, and draws it if they do so at once.
    pub(super) fn weaken(&self, turn: &mut ProvedTurn) {
        if self.draws(turn) {
            turn.mark_drawn(Source::Rules);
        } else if self.may_draw(turn) {
            turn.proved.bounds = or_drawn(turn.proved.bounds);
        }
    }

    /// Whether some position since the last capture has stood twice.
    pub fn has_repeated(&self) -> bool {
        self.has_repeated
    }

    /// Whether the position has stood in this game.
    pub fn has_seen(&self, position: &Position) -> bool {
        self.counts.contains_key(position)
    }

    /// Whether the position has stood twice, so that a turn into it draws the game.
    pub fn is_barred(&self, position: &Position) -> bool {
        self.counts.get(position).is_some_and(|&count| count >= 2)
    }

    /// Every position that has stood twice.
    pub fn barred(&self) -> impl Iterator<Item = Position> {
        self.counts.keys().copied().filter(|position| self.is_barred(position))
    }

    /// The turns that the limit leaves after one of the present position's.
    pub fn left_after(&self, turn: &ProvedTurn) -> Option<u32> {
        if turn.turn.is_capture() { self.limit } else { self.left.map(|left| left - 1) }
    }

    /// Whether one of the present position's turns draws the game at once.
    pub fn draws(&self, turn: &ProvedTurn) -> bool {
        (self.is_barred(&turn.turn.after()) || self.left_after(turn) == Some(0)) && !turn.ends_game()
    }
}

/// The fewest turns without a capture that could lead from one position to another; `None` if they differ in stones.
pub(super) fn min_turns(from: &Position, to: &Position) -> Option<u32> {
    let steps = |color: Color| {
        let (here, there) = (from.set_of(color), to.set_of(color));
        let points = |set: u128| set.points().map(|index| from.board().point(index));
        let nearest = |stone: Point| {
            let apart =
                |place: Point| stone.column().abs_diff(place.column()).max(stone.row().abs_diff(place.row())) as u32;
            points(there & !here).map(apart).min().unwrap_or(0)
        };
        (here.count_ones() == there.count_ones()).then(|| points(here & !there).map(nearest).sum::<u32>())
    };
    let mover = from.side_to_move();
    Some((2 * steps(mover)?).saturating_sub(1).max(2 * steps(!mover)?))
}
