//! Values beyond the tables, proved backwards through a game.

use fanorona_oracle::proof::{ProofError, Question};
use fanorona_oracle::{Budget, Lookup, ProofSearch};
use fanorona_rules::{Color, Position, Value, Variant};
use fanorona_tables::Bounds;
use fanorona_verify::certificate::Claim;

use super::infer;

/// In a first pass the search for the deciding turn gives each position this share of what is left, and in a second the
/// other.
const DECIDING_SHARES: [f64; 2] = [0.1, 0.8];
/// The same for the passes that seek every value.
const VALUE_SHARES: [f64; 3] = [0.02, 0.1, 0.4];
/// A pass ends at this many failures in a row, since earlier positions are seldom easier.
const MAX_FAILURES: u32 = 2;

/// Narrows the bounds of a game's positions until the budget is spent. Where the game has a loser, the turn that lost it
/// comes first.
pub fn prove(
    lookup: &Lookup<'_>,
    (variant, loser): (Variant, Option<Color>),
    budget: Budget<'_>,
    positions: &[Position],
    bounds: &mut [Bounds],
) -> Result<(), ProofError> {
    let first = positions.partition_point(|position| variant.vela_at(position).is_some());
    if bounds[first..].iter().all(|bounds| bounds.value().is_some()) || budget.is_spent() {
        return Ok(());
    }
    let mut steering = Steering { positions: &positions[first..], bounds: bounds[first..].to_vec() };
    lookup.prove(budget, |search| {
        if let Some(loser) = loser {
            DECIDING_SHARES.into_iter().try_for_each(|share| steering.seek_deciding_turn(search, loser, share))?;
        }
        VALUE_SHARES.into_iter().try_for_each(|share| steering.seek_values(search, share))
    })?;
    for (bounds, position) in bounds.iter_mut().zip(positions) {
        *bounds = bounds.and(lookup.recall(position).bounds);
    }
    infer(bounds);
    Ok(())
}

/// What the searches have found so far. It is not checked yet, so it only decides where to search next.
struct Steering<'a> {
    positions: &'a [Position],
    bounds: Vec<Bounds>,
}

impl Steering<'_> {
    /// Asks only whether the loser is lost, from the end backwards, until he is shown not to be.
    fn seek_deciding_turn(&mut self, search: &mut ProofSearch<'_>, loser: Color, share: f64) -> Result<(), ProofError> {
        let mut failures = 0;
        for at in (0..self.positions.len()).rev() {
            let loser_moves = self.positions[at].side_to_move() == loser;
            let for_loser = |bounds: Bounds| if loser_moves { bounds } else { -bounds };
            let is_open = |bounds: Bounds| for_loser(bounds).low == Value::Loss && for_loser(bounds).high > Value::Loss;
            if is_open(self.bounds[at]) {
                let claim = if loser_moves { Claim::Loss } else { Claim::Win };
                search.attempt(&self.positions[at], Question::Whether(claim), share)?;
                self.learn(search, at);
            }
            failures = if is_open(self.bounds[at]) { failures + 1 } else { 0 };
            if for_loser(self.bounds[at]).low > Value::Loss || failures == MAX_FAILURES {
                break;
            }
        }
        Ok(())
    }

    fn seek_values(&mut self, search: &mut ProofSearch<'_>, share: f64) -> Result<(), ProofError> {
        let mut failures = 0;
        for at in (0..self.positions.len()).rev() {
            if failures == MAX_FAILURES {
                break;
            } else if self.bounds[at].value().is_none() {
                let question = match self.bounds[at] {
                    Bounds { low: Value::Draw, .. } => Question::Whether(Claim::Win),
                    Bounds { high: Value::Draw, .. } => Question::Whether(Claim::Loss),
                    _ => Question::Value,
                };
                search.attempt(&self.positions[at], question, share)?;
                self.learn(search, at);
                failures = if self.bounds[at].value().is_none() { failures + 1 } else { 0 };
            }
        }
        Ok(())
    }

    fn learn(&mut self, search: &ProofSearch<'_>, at: usize) {
        self.bounds[at] = self.bounds[at].and(search.unchecked(&self.positions[at]));
        infer(&mut self.bounds);
    }
}
