//! The whole check: the citations, and then every part against the referee and the tables.

use std::collections::BTreeSet;

use bytesize::ByteSize;
use rayon::prelude::*;

use super::leaves::{Leaves, Lookup};
use super::support::all_stand;
use super::walk::bytes_per_position;
use super::{Claim, Fault, Part, Source, Walk};
use crate::VerifyError;
use fanorona_rules::{Bits, Board, Grid, Instructions, Kernel, Rules, Slice, Stones, Task};

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    /// With the place of the part at fault.
    #[error("a certificate {1}")]
    Part(usize, Fault),
    #[error("checking needs {} of memory, and may use {}", ByteSize(*.needed).display().si(), ByteSize(*.allowed).display().si())]
    Memory { needed: u64, allowed: u64 },
    #[error(transparent)]
    Tables(#[from] VerifyError),
}

/// A check of parts of one board and rule set, on rayon's threads.
pub struct Checker<'a> {
    pub board: Board,
    pub rules: Rules,
    pub parts: &'a [&'a Part],
    pub source: Source<'a>,
    pub memory: u64,
    /// Told of each part that passes.
    pub on_part: &'a (dyn Fn(&Part) + Sync),
}

impl Checker<'_> {
    /// If this succeeds and the tables are right, every part's claim is true.
    pub fn run(&self) -> Result<(), CheckError> {
        Self::citations(self.board, self.parts)?;
        Instructions::default().dispatch(self.board, self.rules, self)
    }

    /// The beginning of the check, which needs no tables: that some parts prove all that they cite.
    pub fn citations(board: Board, parts: &[&Part]) -> Result<(), CheckError> {
        all_stand(board, parts).map_err(|(place, fault)| CheckError::Part(place, fault))
    }

    fn walk_all<S: Bits>(&self, lookup: &Lookup<'_, S>) -> Result<(), CheckError> {
        let walk = Walk::<S>::new(self.board, self.rules);
        self.parts.par_iter().with_max_len(1).enumerate().try_for_each(|(place, part)| {
            let mut leaves = Leaves::new(&walk.referee, lookup);
            let mut judge = |stones: Stones<S>, claim: Claim| -> Result<(), Fault> {
                if leaves.holds(stones, claim)? { Ok(()) } else { Err(Fault::FalseLeaf(walk.position(stones), claim)) }
            };
            walk.through(part, &mut judge, &mut |_, _| {}).map_err(|fault| CheckError::Part(place, fault))?;
            (self.on_part)(part);
            Ok(())
        })
    }
}

impl Task for &Checker<'_> {
    type Output = Result<(), CheckError>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        let mut sizes: Vec<u64> = self.parts.iter().map(|part| part.positions).collect();
        sizes.sort_unstable();
        let at_once = sizes.into_iter().rev().take(rayon::current_num_threads()).fold(0, u64::saturating_add);
        let afford = |tables: u64| -> Result<(), CheckError> {
            let needed = at_once.saturating_mul(bytes_per_position::<K::Set>()).saturating_add(tables);
            if needed > self.memory { Err(CheckError::Memory { needed, allowed: self.memory }) } else { Ok(()) }
        };
        self.source.open(grid, &slices_needed(self.board, self.parts), afford, |lookup| self.walk_all(lookup))
    }
}

/// Every slice that the parts can end in.
pub fn slices_needed(board: Board, parts: &[&Part]) -> BTreeSet<Slice> {
    let named: BTreeSet<Slice> = parts.iter().flat_map(|part| part.slices.iter().copied()).collect();
    named.into_iter().flat_map(|slice| slice.reachable(board)).collect()
}
