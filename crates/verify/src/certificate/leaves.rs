//! Whether a claim holds where a strategy ends: forced captures are played out down to the tables' quiet positions.

use rustc_hash::FxHashMap;

use super::Claim;
use crate::referee::Referee;
use fanorona_rules::{Bits, Stones, Value};
use fanorona_tables::table::TableError;

/// The memo starts afresh at this size.
const MOST_REMEMBERED: usize = 1 << 18;

/// The tables' value of a quiet position in which both sides have stones.
pub type Lookup<'a, S> = dyn Fn(Stones<S>) -> Result<Value, TableError> + Sync + 'a;

pub struct Leaves<'a, S> {
    referee: &'a Referee<S>,
    lookup: &'a Lookup<'a, S>,
    memo: FxHashMap<(Stones<S>, Claim), bool>,
}

impl<'a, S: Bits> Leaves<'a, S> {
    pub fn new(referee: &'a Referee<S>, lookup: &'a Lookup<'a, S>) -> Self {
        Self { referee, lookup, memo: FxHashMap::default() }
    }

    pub fn holds(&mut self, stones: Stones<S>, claim: Claim) -> Result<bool, TableError> {
        if stones.slice().is_none() {
            return Ok(claim.is_met_by(if stones.mover.any() { Value::Win } else { Value::Loss }));
        } else if !self.referee.capturers(stones).any() {
            return Ok(claim.is_met_by((self.lookup)(stones)?));
        } else if let Some(&holds) = self.memo.get(&(stones, claim)) {
            return Ok(holds);
        }
        let mut successors = self.referee.successors(stones);
        // The largest captures are likeliest to decide.
        successors.sort_by_key(|next| next.mover.count());
        // The prover needs one turn that keeps the claim, and the other side one that breaks it.
        let mut holds = !claim.prover_moves();
        for next in successors {
            if self.holds(next, claim.reversed())? == claim.prover_moves() {
                holds = claim.prover_moves();
                break;
            }
        }
        if self.memo.len() >= MOST_REMEMBERED {
            self.memo.clear();
        }
        self.memo.insert((stones, claim), holds);
        Ok(holds)
    }
}
