//! Choosing the prover's answers so that the set stays small. The figures were tuned on sivy; no result depends on them.

use std::ops::ControlFlow;
use std::rc::Rc;

use fanorona_certificate::Claim;
use fanorona_rules::{Bits, Grid, Kernel, Stones, Symmetry, Value, run_inlined};
use fanorona_tables::tablebase::ProbeError;
use rustc_hash::{FxHashMap, FxHashSet};

use super::goal::Closure;
use super::leaves::{RestingTables, is_quiet};
use super::rows::{RowKey, SetRows};
use crate::proof::successors;

/// A position's *cost* is the number of positions that it is guessed to bring into the set. For a quiet position in an
/// empty row, its logarithm is a constant, plus so much for each of the opponent's stones, plus so much for each stone
/// by which he leads.
const LOG_COST: f32 = 5.0;
const LOG_COST_PER_STONE: f32 = 1.0;
const LOG_COST_PER_LEAD: f32 = 1.0;
/// The logarithm is this much more where the prover leads, since he should give a stone up and come nearer to the
/// tables.
const LOG_COST_AHEAD: f32 = 2.0;
/// A won position costs this share of a drawn one, since captures will soon end it.
const WON_SHARE: f32 = 0.3;
/// So many of the quiet turns that do not lose are compared by the opponent's replies that have no answer in the set
/// yet.
const COMPARED: usize = 5;
/// Such a turn's cost is multiplied by this power of its unanswered replies over `USUAL_OPEN`.
const OPEN_POWER: f32 = 3.0;
const USUAL_OPEN: f32 = 8.0;
/// A reply that lets the prover capture counts as this much of an unanswered one.
const CAPTURE_SHARE: f32 = 0.1;
/// Forced captures are followed for so many turns of each side.
const MAX_DEPTH: u32 = 3;

/// What the prover does in a position.
pub enum Response<S> {
    /// He has a turn into the set, or into the tables that it rests on.
    Free,
    /// This position must join the set, at this cost.
    Keep(Stones<S>, f32),
    /// Nothing shows that he does not lose.
    Unknown,
}

/// A step of the prover's into a row that has positions.
struct KeptStep<'a, S> {
    landing: S,
    /// The symmetries that take his stones after it to the row's, a bit each.
    symmetries: u64,
    movers: &'a FxHashSet<S>,
}

type KeptSteps<'a, S> = Rc<[KeptStep<'a, S>]>;

/// One thread's chooser, for as long as the set does not change.
pub struct ResponseChooser<'a, K: Kernel> {
    closure: &'a Closure<'a>,
    rows: &'a SetRows<K::Set>,
    grid: Grid<K>,
    leaves: RestingTables<'a, K>,
    steering: RestingTables<'a, K>,
    /// By the prover's stones in any orientation, and the number of the opponent's.
    steps: FxHashMap<RowKey<K::Set>, KeptSteps<'a, K::Set>>,
}

impl<'a, K: Kernel> ResponseChooser<'a, K> {
    pub fn new(closure: &'a Closure<'a>, rows: &'a SetRows<K::Set>, grid: Grid<K>) -> Self {
        let [leaves, steering] =
            [&closure.resting, &closure.steering].map(|it| RestingTables::new(grid, closure.tables, it));
        Self { closure, rows, grid, leaves, steering, steps: FxHashMap::default() }
    }

    /// The cheapest answer in a position with the prover to move. `depth` counts the forced captures that led to it.
    pub fn answer(&mut self, stones: Stones<K::Set>, depth: u32) -> Result<Response<K::Set>, ProbeError> {
        let must_capture = !is_quiet(&self.grid, stones);
        if !must_capture && self.has_kept_step(stones) {
            return Ok(Response::Free);
        }
        let turns = successors(&self.grid, stones);
        if must_capture && turns.iter().any(|&next| self.is_kept(next)) {
            return Ok(Response::Free);
        } else if depth == MAX_DEPTH || (depth > 0 && !must_capture) {
            let share = if stones.mover.count() > stones.opponent.count() { WON_SHARE } else { 1.0 };
            let guesses = turns.into_iter().map(|next| (1.0 + share * self.first_guess(next), next));
            let cheapest = guesses.min_by(|one, other| one.0.total_cmp(&other.0));
            return Ok(cheapest.map_or(Response::Unknown, |(cost, next)| Response::Keep(next, cost)));
        }
        for &next in &turns {
            if self.leaves.is_safe(next)? {
                return Ok(Response::Free);
            }
        }
        self.cheapest_of(turns, depth)
    }

    /// The cheapest of some turns, none of which is free.
    fn cheapest_of(&mut self, turns: Vec<Stones<K::Set>>, depth: u32) -> Result<Response<K::Set>, ProbeError> {
        let (mut best, mut least, mut quiet) = (Response::Unknown, f32::INFINITY, Vec::with_capacity(turns.len()));
        for next in turns.into_iter().filter(|&next| !self.closure.resting.settles(next)) {
            let is_beyond = !self.closure.steering.settles(next);
            let cost = if is_beyond && self.closure.top.contains(&self.canonical(next)) {
                Some(self.first_guess(next))
            } else if is_beyond && self.closure.fortress.is_none() {
                None
            } else if is_quiet(&self.grid, next) {
                quiet.push((self.first_guess(next), next));
                None
            } else if self.steering_value(next)? == Value::Win {
                None
            } else {
                Some(self.cost_of_captures(next, depth, least)?)
            };
            if let Some(cost) = cost.filter(|&cost| cost < least || least == f32::INFINITY) {
                (best, least) = (Response::Keep(next, cost), cost);
            }
        }
        quiet.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut compared = 0;
        for (guess, next) in quiet {
            let share = match self.steering_value(next)? {
                Value::Win => continue,
                Value::Draw => 1.0,
                Value::Loss => WON_SHARE,
            };
            let cost = 1.0 + guess * share * (self.open_replies(next) / USUAL_OPEN).powf(OPEN_POWER);
            if cost < least || least == f32::INFINITY {
                (best, least) = (Response::Keep(next, cost), cost);
            }
            compared += 1;
            if compared == COMPARED {
                break;
            }
        }
        Ok(best)
    }

    /// The most that the opponent, who is to move, can get according to the steering tables or the fortress. Where he
    /// must capture, a loss may count as a draw.
    fn steering_value(&mut self, stones: Stones<K::Set>) -> Result<Value, ProbeError> {
        let (closure, is_forced) = (self.closure, !is_quiet(&self.grid, stones));
        let is_held = if closure.steering.settles(stones) {
            if !is_forced {
                return self.steering.prober.value(stones);
            }
            self.steering.is_safe(stones)?
        } else {
            closure.fortress_shows(self.canonical(stones), Claim::NotWin)
                || is_forced && self.is_safe_sacrifice(stones)?
        };
        Ok(if is_held { Value::Draw } else { Value::Win })
    }

    /// Whether each of the opponent's captures lets the prover capture into the steering tables, or step into the
    /// fortress.
    fn is_safe_sacrifice(&mut self, stones: Stones<K::Set>) -> Result<bool, ProbeError> {
        for reply in successors(&self.grid, stones) {
            if !self.closure.fortress_shows(self.canonical(reply), Claim::NotLoss)
                && !self.steering.has_safe_capture(reply)?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn canonical(&self, stones: Stones<K::Set>) -> Stones<u128> {
        self.grid.symmetries().canonical(stones).cast()
    }

    /// The cost of a position in which the opponent must capture. It is not summed further than `enough`.
    fn cost_of_captures(&mut self, stones: Stones<K::Set>, depth: u32, enough: f32) -> Result<f32, ProbeError> {
        let mut sum = 1.0;
        for reply in successors(&self.grid, stones) {
            if sum < enough
                && !self.closure.resting.settles(reply)
                && let Response::Keep(_, cost) = self.answer(reply, depth + 1)?
            {
                sum += cost;
            }
        }
        Ok(sum)
    }

    /// The cost of a position with the opponent to move, by its stones and by how full its row is.
    ///
    /// A fuller row is cheaper, and so attracts still more answers. The prover thus holds a standoff with a few
    /// formations of his own stones, against any of the opponent's.
    fn first_guess(&self, Stones { mover, opponent }: Stones<K::Set>) -> f32 {
        let row = self.rows.row((self.grid.symmetries().least(opponent).0, mover.count()));
        let lead = (mover.count() as f32 - opponent.count() as f32).max(0.0);
        let ahead = if opponent.count() > mover.count() { LOG_COST_AHEAD } else { 0.0 };
        let cost = (LOG_COST + LOG_COST_PER_STONE * mover.count() as f32 + LOG_COST_PER_LEAD * lead + ahead).exp();
        cost / (1.0 + row.map_or(0, FxHashSet::len) as f32).sqrt()
    }

    /// About how many of the opponent's steps have no answer in the set yet.
    fn open_replies(&mut self, stones: Stones<K::Set>) -> f32 {
        let (grid, steps, mut open) = (self.grid, self.steps((stones.opponent, stones.mover.count())), 0.5);
        let _ = run_inlined!(grid.kernel, || {
            grid.steps(
                stones,
                #[inline(always)]
                |reply| {
                    if !grid.is_quiet(reply) {
                        open += CAPTURE_SHARE;
                    } else if !is_any_kept(&grid, &steps, reply.opponent) {
                        open += 1.0;
                    }
                    ControlFlow::<()>::Continue(())
                },
            )
        });
        open
    }

    fn is_kept(&self, stones: Stones<K::Set>) -> bool {
        !self.closure.resting.settles(stones) && {
            let Stones { mover, opponent } = self.grid.symmetries().canonical(stones);
            self.rows.row((opponent, mover.count())).is_some_and(|movers| movers.contains(&mover))
        }
    }

    fn has_kept_step(&mut self, stones: Stones<K::Set>) -> bool {
        let steps = self.steps((stones.mover, stones.opponent.count()));
        is_any_kept(&self.grid, &steps, stones.opponent)
    }

    /// The prover's steps from some stones into rows that have positions, the fullest first.
    fn steps(&mut self, key @ (prover, opponents): RowKey<K::Set>) -> KeptSteps<'a, K::Set> {
        let (grid, rows, symmetries) = (self.grid, self.rows, self.grid.symmetries());
        let list = || {
            let mut steps = Vec::new();
            let _ =
                grid.steps(Stones { mover: prover, opponent: K::Set::NONE }, |Stones { opponent: after, .. }| {
                    let least = symmetries.least(after).0;
                    if let Some(movers) = rows.row((least, opponents)) {
                        let fitting = symmetries.all().filter(|&symmetry| symmetries.image(symmetry, after) == least);
                        let symmetries = fitting.map(|symmetry| 1 << symmetry.0).sum();
                        steps.push(KeptStep { landing: after & !prover, symmetries, movers });
                    }
                    ControlFlow::<()>::Continue(())
                });
            steps.sort_by_key(|step| std::cmp::Reverse(step.movers.len()));
            steps.into()
        };
        Rc::clone(self.steps.entry(key).or_insert_with(list))
    }
}

/// Whether one of the prover's steps leads into the set, where the opponent has these stones.
#[inline(always)]
fn is_any_kept<K: Kernel>(grid: &Grid<K>, steps: &[KeptStep<'_, K::Set>], opponent: K::Set) -> bool {
    steps.iter().filter(|step| !(step.landing & opponent).any()).any(|step| {
        let image = |symmetry: u32| grid.symmetries().image(Symmetry(symmetry as u8), opponent);
        step.symmetries.points().any(|symmetry| step.movers.contains(&image(symmetry)))
    })
}
