//! Where a set's strategy ends in the tables. The checker's rule is in docs/certificates.md.

use std::ops::ControlFlow;

use fanorona_certificate::EXCHANGE;
use fanorona_rules::{Bits, Grid, Kernel, SliceSet, Stones, Value, run_inlined};
use fanorona_tables::tablebase::{ProbeError, Prober, Tablebase};

/// One thread's view of the tables that a set rests on.
pub struct RestingTables<'a, K: Kernel> {
    pub grid: Grid<K>,
    pub prober: Prober<'a, K>,
    pub resting: &'a SliceSet,
    /// The positions after the captures of each position on the path of an exchange.
    captures: Vec<Stones<K::Set>>,
}

impl<'a, K: Kernel> RestingTables<'a, K> {
    pub fn new(grid: Grid<K>, tables: &'a Tablebase, resting: &'a SliceSet) -> Self {
        Self { grid, prober: tables.prober(grid), resting, captures: Vec::new() }
    }

    /// Whether the tables show that the opponent, who is to move, does not win: at once, or after an exchange of
    /// captures.
    #[inline(always)]
    pub fn is_safe(&mut self, stones: Stones<K::Set>) -> Result<bool, ProbeError> {
        self.show(stones, false, EXCHANGE)
    }

    /// Whether the tables show that the prover, who is to move, does not lose: at once, or after a capture of his.
    #[inline(always)]
    pub fn has_safe_capture(&mut self, stones: Stones<K::Set>) -> Result<bool, ProbeError> {
        self.show(stones, true, 1)
    }

    /// Whether the tables show that the prover does not lose, after at most so many turns of forced captures.
    #[inline(always)]
    fn show(&mut self, stones: Stones<K::Set>, prover_moves: bool, turns: u32) -> Result<bool, ProbeError> {
        if self.resting.settles(stones) {
            let least = if prover_moves { Value::Draw } else { Value::Win };
            return Ok(self.prober.reaches(stones, least)? == prover_moves);
        }
        let capturers = self.grid.capturers(stones);
        Ok(turns > 0 && capturers.any() && self.show_by_captures(stones, capturers, prover_moves, turns)?)
    }

    #[inline(never)]
    fn show_by_captures(
        &mut self,
        stones: Stones<K::Set>,
        capturers: K::Set,
        prover_moves: bool,
        turns: u32,
    ) -> Result<bool, ProbeError> {
        let (grid, first) = (self.grid, self.captures.len());
        let shown = run_inlined!(grid.kernel, || {
            // Most sacrifices fail because the prover cannot take back, which is seen without a probe.
            let listed = grid.captures(
                stones,
                capturers,
                #[inline(always)]
                |next| {
                    self.captures.push(next);
                    let is_refuted = !prover_moves && !self.resting.settles(next) && grid.is_quiet(next);
                    if is_refuted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                },
            );
            if listed.is_break() {
                return Ok(false);
            }
            for place in first..self.captures.len() {
                if self.show(self.captures[place], !prover_moves, turns - 1)? == prover_moves {
                    return Ok(prover_moves);
                }
            }
            Ok(!prover_moves)
        });
        self.captures.truncate(first);
        shown
    }
}

pub fn is_quiet<K: Kernel>(grid: &Grid<K>, stones: Stones<K::Set>) -> bool {
    run_inlined!(grid.kernel, || grid.is_quiet(stones))
}
