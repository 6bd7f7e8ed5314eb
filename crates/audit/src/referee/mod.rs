//! The rules again, fast enough for billions of positions. The tests compare its turns with those of [`crate::plain`].

mod lines;
mod mirrors;

use std::ops::ControlFlow;

use lines::{Axes, Star, Window};
pub use mirrors::Mirrors;

use crate::{Bits, Game, Rules, Stones};

/// The rules of one board and rule set.
pub struct Referee<S> {
    /// Every point.
    pub all: S,
    axes: Axes<S>,
    stars: Vec<Star<S>>,
    window: Window,
    withdrawals: bool,
    /// The captures that the rule set has, numbered as in [`MovingStone::captures`].
    kinds: u32,
    chains: bool,
    must_go_on: bool,
}

/// The stone that is being moved, before or after one of its captures.
#[derive(Debug, Clone, Copy)]
pub struct MovingStone<S> {
    at: u32,
    /// The captures open to it: bit `d` for an approach in direction `d`, bit `8 + d` for a withdrawal.
    captures: u32,
    /// Where it has stood this turn.
    trail: S,
    friends: S,
    enemies: S,
}

impl<S: Bits> Referee<S> {
    /// Panics unless the word `S` has more bits than the board has points.
    pub fn new(game: Game) -> Self {
        assert!(game.size() < (!S::NONE).count(), "the word is too narrow for the board");
        let (withdrawals, must_go_on) = (game.rules != Rules::ApproachOnly, game.rules == Rules::ForcedChain);
        let chains = matches!(game.rules, Rules::Standard | Rules::ForcedChain);
        let stars: Vec<Star<S>> = game.points().map(|point| Star::new(game, point)).collect();
        let all = S::point(game.size()).below();
        let kinds = if withdrawals { 0xffff } else { 0x00ff };
        Self { all, axes: Axes::new(game), stars, window: Window::new(game), withdrawals, kinds, chains, must_go_on }
    }

    /// The distinct positions after the legal turns, in order; none once the game is over.
    pub fn successors(&self, stones: Stones<S>) -> Vec<Stones<S>> {
        let mut found = Vec::new();
        let keep = |after| {
            found.push(after);
            ControlFlow::<()>::Continue(())
        };
        if self.capturers(stones).any() {
            let _ = self.captures(stones, self.capturers(stones), &mut Vec::new(), keep);
        } else if stones.opponent.any() {
            let _ = self.paikas(stones, keep);
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The mover's stones that can capture: those with an empty point ahead, and an enemy beyond it or behind them.
    #[inline(always)]
    pub fn capturers(&self, stones: Stones<S>) -> S {
        let empty = self.all & !(stones.mover | stones.opponent);
        let behind = if self.withdrawals { self.all } else { S::NONE };
        let mut able = S::NONE;
        for axis in 0..4 {
            let (before, after) = (|set| self.axes.before(axis, set), |set| self.axes.after(axis, set));
            let forwards = before(empty & before(stones.opponent)) | before(empty) & after(stones.opponent) & behind;
            let backwards = after(empty & after(stones.opponent)) | after(empty) & before(stones.opponent) & behind;
            able = able | forwards | backwards;
        }
        stones.mover & able
    }

    /// Visits each step from a point: where it lands, and the nearest stones that it could capture.
    #[inline(always)]
    pub fn threats(&self, from: u32, mut visit: impl FnMut(S, S)) {
        let star = &self.stars[from as usize];
        for direction in (0..8).filter(|&direction| star.next[direction].any()) {
            let behind = if self.withdrawals { star.behind[direction] } else { S::NONE };
            visit(star.next[direction], star.beyond[direction] | behind);
        }
    }

    /// The empty points that the opponent could step to.
    #[inline(always)]
    pub(crate) fn opponent_room(&self, stones: Stones<S>) -> S {
        let near = stones.opponent.points().fold(S::NONE, |near, from| near | self.stars[from as usize].neighbours);
        near & !(stones.mover | stones.opponent)
    }

    /// Visits the position after each step to an empty point. These are the legal turns if no stone can capture.
    #[inline(always)]
    pub fn paikas<B>(&self, stones: Stones<S>, mut visit: impl FnMut(Stones<S>) -> ControlFlow<B>) -> ControlFlow<B> {
        for from in stones.mover.points() {
            for to in (self.stars[from as usize].neighbours & !(stones.mover | stones.opponent)).points() {
                visit(Stones { mover: stones.opponent, opponent: stones.mover & !S::point(from) | S::point(to) })?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the position after each capturing turn of the stones on `origins`, once for each path.
    /// `pending` is scratch space.
    #[inline(always)]
    pub fn captures<B>(
        &self,
        stones: Stones<S>,
        origins: S,
        pending: &mut Vec<MovingStone<S>>,
        mut visit: impl FnMut(Stones<S>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        pending.clear();
        for at in origins.points() {
            let (trail, friends, enemies) = (S::point(at), stones.mover & !S::point(at), stones.opponent);
            let captures = self.open_captures(at, friends, enemies);
            pending.push(MovingStone { at, captures, trail, friends, enemies });
        }
        while let Some(stone) = pending.pop() {
            for capture in u64::from(stone.captures).points() {
                let next = self.capture(&stone, capture as usize);
                if !self.must_go_on || next.captures == 0 {
                    visit(Stones { mover: next.enemies, opponent: next.friends | S::point(next.at) })?;
                }
                if next.captures != 0 {
                    pending.push(next);
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The stone after one of the captures that are open to it.
    #[inline(always)]
    fn capture(&self, stone: &MovingStone<S>, capture: usize) -> MovingStone<S> {
        let (star, direction) = (&self.stars[stone.at as usize], capture % 8);
        let landing = star.next[direction];
        let enemies = stone.enemies & !star.victims(capture, stone.enemies);
        let (at, trail, friends) = (landing.first(), stone.trail | landing, stone.friends);
        // The stone may not return to its trail, nor keep its direction, which leads to the point beyond.
        let barred = friends | trail | star.beyond[direction];
        let captures = if self.chains { self.open_captures(at, barred, enemies) } else { 0 };
        MovingStone { at, captures, trail, friends, enemies }
    }

    /// The captures from a point that have a line, an enemy to take, and a landing with no enemy that is not `barred`.
    #[inline(always)]
    fn open_captures(&self, at: u32, barred: S, enemies: S) -> u32 {
        let blocked = self.window.landing_on(at, barred | enemies);
        self.stars[at as usize].captures & self.kinds & self.window.taking_from(at, enemies) & !blocked
    }
}
