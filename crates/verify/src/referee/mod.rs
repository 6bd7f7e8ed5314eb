//! A second implementation of the rules, worked out from coordinates.
//!
//! It shares no geometry, symmetry or move generation with `rules`. It takes from there only the
//! names of things, and words used as sets, in which bit `row * columns + column` stands for a point.

mod lines;
mod mirrors;
#[cfg(test)]
mod tests;
mod vela;
#[cfg(test)]
mod vela_tests;

use std::array;
use std::ops::ControlFlow;

use lines::{Axes, Star, Window};
pub use mirrors::Mirrors;

use fanorona_rules::{Bits, Board, Rules, Stones};

/// The rules of one board and rule set. The word `S` must have more bits than the board has points.
pub struct Referee<S> {
    /// Every point.
    pub all: S,
    axes: Axes<S>,
    stars: Vec<Star<S>>,
    window: Window,
    withdrawals: bool,
    /// The captures that the rule set has, a bit each.
    kinds: u32,
    chains: bool,
    must_go_on: bool,
}

/// The stone that is being moved, before or after one of its captures.
#[derive(Debug, Clone, Copy)]
pub struct Runner<S> {
    at: u32,
    /// The captures open to it: bit `d` for an approach in direction `d`, bit `8 + d` for a withdrawal.
    captures: u32,
    /// Where it has stood this turn.
    trail: S,
    friends: S,
    enemies: S,
}

impl<S: Bits> Referee<S> {
    pub fn new(board: Board, rules: Rules) -> Self {
        let (withdrawals, chains, must_go_on) = match rules {
            Rules::Standard => (true, true, false),
            Rules::ForcedChain => (true, true, true),
            Rules::SingleCapture => (true, false, false),
            Rules::ApproachOnly => (false, false, false),
            _ => unreachable!("the referee knows every rule set"),
        };
        let stars: Vec<Star<S>> = lines::coordinates(board).map(|point| Star::new(board, point)).collect();
        let all = S::point(stars.len() as u32).below();
        let kinds = if withdrawals { 0xffff } else { 0x00ff };
        Self { all, axes: Axes::new(board), stars, window: Window::new(board), withdrawals, kinds, chains, must_go_on }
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
        let along: [S; 4] = array::from_fn(
            #[inline(always)]
            |axis| {
                let (before, after) = (|set| self.axes.before(axis, set), |set| self.axes.after(axis, set));
                let forwards =
                    before(empty & before(stones.opponent)) | before(empty) & after(stones.opponent) & behind;
                let backwards = after(empty & after(stones.opponent)) | after(empty) & before(stones.opponent) & behind;
                forwards | backwards
            },
        );
        stones.mover & (along[0] | along[1] | along[2] | along[3])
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
    pub fn room(&self, stones: Stones<S>) -> S {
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
        pending: &mut Vec<Runner<S>>,
        mut visit: impl FnMut(Stones<S>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        pending.clear();
        for origin in origins.points() {
            pending.push(self.pick_up(stones, origin));
        }
        while let Some(runner) = pending.pop() {
            for capture in u64::from(runner.captures).points() {
                let next = self.capture(&runner, capture as usize);
                if self.may_stop(&next) {
                    visit(Stones { mover: next.enemies, opponent: next.friends | S::point(next.at) })?;
                }
                if next.captures != 0 {
                    pending.push(next);
                }
            }
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn pick_up(&self, stones: Stones<S>, at: u32) -> Runner<S> {
        let (trail, friends, enemies) = (S::point(at), stones.mover & !S::point(at), stones.opponent);
        Runner { at, captures: self.open_captures(at, friends, enemies), trail, friends, enemies }
    }

    #[inline(always)]
    fn capture(&self, runner: &Runner<S>, capture: usize) -> Runner<S> {
        let (star, direction) = (&self.stars[runner.at as usize], capture % 8);
        let landing = star.next[direction];
        let enemies = runner.enemies & !star.victims(capture, runner.enemies);
        let (at, trail, friends) = (landing.first(), runner.trail | landing, runner.friends);
        // The stone may not return to its trail, nor keep its direction, which leads to the point beyond.
        let barred = friends | trail | star.beyond[direction];
        let captures = if self.chains { self.open_captures(at, barred, enemies) } else { 0 };
        Runner { at, captures, trail, friends, enemies }
    }

    #[inline(always)]
    fn may_stop(&self, runner: &Runner<S>) -> bool {
        !self.must_go_on || runner.captures == 0
    }

    /// The captures from a point that have a line, an enemy to take, and a landing that is neither his nor `barred`.
    #[inline(always)]
    fn open_captures(&self, at: u32, barred: S, enemies: S) -> u32 {
        let blocked = self.window.landing_on(at, barred | enemies);
        self.stars[at as usize].captures & self.kinds & self.window.taking_from(at, enemies) & !blocked
    }
}
