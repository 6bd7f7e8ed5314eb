//! The rules again, fast enough for billions of positions. The tests compare its turns with those of [`crate::plain`].

mod lines;
mod mirrors;

use std::ops::ControlFlow;

use lines::{AxisShifts, Star, Window};
pub use mirrors::Mirrors;

use crate::{CaptureRules, GameRules, Sides, Word};

/// Generates the turns of one board and rule set, on bitboards.
pub struct Referee<S> {
    /// Every point.
    pub all: S,
    axes: AxisShifts<S>,
    stars: Vec<Star<S>>,
    window: Window,
    withdrawals: bool,
    /// The kinds of capture that the rule set has, as bits like those of [`MovingStone::captures`].
    kinds: u32,
    /// Whether a stone may capture again in the same turn, and whether it must.
    chains: bool,
    must_go_on: bool,
}

/// The state of a chain of captures: the stone that is being moved, and the board around it.
#[derive(Debug, Clone, Copy)]
pub struct MovingStone<S> {
    at: u32,
    /// The captures open to it: bit `d` for an approach in direction `d`, bit `8 + d` for a withdrawal.
    captures: u32,
    /// The points on which it has stood in this turn, to which it may not return.
    trail: S,
    /// The mover's other stones.
    friends: S,
    enemies: S,
}

impl<S: Word> Referee<S> {
    /// Panics unless the word `S` has more bits than the board has points.
    pub fn new(game: GameRules) -> Self {
        assert!(game.size() < (!S::NONE).count(), "the word is too narrow for the board");
        let (withdrawals, must_go_on) =
            (game.rules != CaptureRules::ApproachOnly, game.rules == CaptureRules::ForcedChain);
        let chains = matches!(game.rules, CaptureRules::Standard | CaptureRules::ForcedChain);
        let stars: Vec<Star<S>> = game.points().map(|point| Star::new(game, point)).collect();
        let all = S::point(game.size()).below();
        let kinds = if withdrawals { 0xffff } else { 0x00ff };
        Self {
            all,
            axes: AxisShifts::new(game),
            stars,
            window: Window::new(game),
            withdrawals,
            kinds,
            chains,
            must_go_on,
        }
    }

    /// The distinct positions after the legal turns, in order; none once the game is over.
    pub fn successors(&self, stones: Sides<S>) -> Vec<Sides<S>> {
        let mut found = Vec::with_capacity(32);
        self.append_successors(stones, &mut Vec::new(), &mut found);
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Appends the position after each legal turn, once for each path. `pending` is scratch space.
    pub fn append_successors(&self, stones: Sides<S>, pending: &mut Vec<MovingStone<S>>, found: &mut Vec<Sides<S>>) {
        let keep = |after| {
            found.push(after);
            ControlFlow::<()>::Continue(())
        };
        if self.capturers(stones).any() {
            let _ = self.captures(stones, self.capturers(stones), pending, keep);
        } else if stones.opponent.any() {
            let _ = self.paikas(stones, keep);
        }
    }

    /// The mover's stones that can capture: those with an empty point ahead, and an enemy beyond it or behind them.
    #[inline(always)]
    pub fn capturers(&self, stones: Sides<S>) -> S {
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

    /// Visits each step from a point, with the point on which it lands and the points of the nearest stones that it
    /// could capture.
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
    pub(crate) fn opponent_room(&self, stones: Sides<S>) -> S {
        let near = stones.opponent.points().fold(S::NONE, |near, from| near | self.stars[from as usize].neighbours);
        near & !(stones.mover | stones.opponent)
    }

    /// Visits the position after each step to an empty point. These are the legal turns if no stone can capture.
    #[inline(always)]
    pub fn paikas<B>(&self, stones: Sides<S>, mut visit: impl FnMut(Sides<S>) -> ControlFlow<B>) -> ControlFlow<B> {
        for from in stones.mover.points() {
            for to in (self.stars[from as usize].neighbours & !(stones.mover | stones.opponent)).points() {
                visit(Sides { mover: stones.opponent, opponent: stones.mover & !S::point(from) | S::point(to) })?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the position after each capturing turn of the stones on `origins`, once for each path.
    /// `pending` is scratch space.
    #[inline(always)]
    pub fn captures<B>(
        &self,
        stones: Sides<S>,
        origins: S,
        pending: &mut Vec<MovingStone<S>>,
        mut visit: impl FnMut(Sides<S>) -> ControlFlow<B>,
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
                    visit(Sides { mover: next.enemies, opponent: next.friends | S::point(next.at) })?;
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

    /// The captures that are possible from a point: the board has the line, an enemy stands next in it, and the landing
    /// point holds no enemy and is not `barred`.
    #[inline(always)]
    fn open_captures(&self, at: u32, barred: S, enemies: S) -> u32 {
        let blocked = self.window.landing_on(at, barred | enemies);
        self.stars[at as usize].captures & self.kinds & self.window.taking_from(at, enemies) & !blocked
    }
}
