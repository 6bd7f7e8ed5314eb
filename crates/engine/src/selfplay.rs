//! Fitting the evaluation to the tables' values, and to its own searches in games against itself.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;

use super::evaluation::{self, Evaluation, UNIT, material};
use super::{AlphaBeta, Features, OUTPUTS, SampleSource, Schedule, SearchRequest, TrainingSample, learn};
use fanorona_platform::Limits;
use fanorona_rules::{Bits, Board, Grid, Instructions, Kernel, Position, Rules, Stones, Symmetry, Task, Variant};
use fanorona_tables::tablebase::{ProbeError, Tablebase};

const DEPTH: u32 = 2;
/// How much of a position's target comes from the rest of its game, rather than from its own search.
const LATER_WEIGHT: f32 = 0.7;
/// Targets are clamped to this, so that the stones still count in a won position.
const MAX_TARGET: f32 = 0.97;
/// One turn in N is random: N for the opening, and N for the rest of the game.
const RANDOM_TURNS: (u32, u32) = (3, 8);
const OPENING_PLIES: usize = 8;
/// A game is cut off after this many turns in a row without a capture, or inside the tables.
const IDLE_PLIES: usize = 14;

/// An evaluation for a board, which goes on from the engine's own unless `afresh`.
pub fn fit_evaluation(
    board: Board,
    rules: Rules,
    tables: &Tablebase,
    afresh: bool,
    schedule: &Schedule<'_>,
) -> Result<Evaluation, ProbeError> {
    let known = evaluation::fitted(board, rules).filter(|_| !afresh).cloned();
    let network = known.unwrap_or_else(|| Evaluation::random(board, &mut Rng::with_seed(schedule.seed)));
    Instructions::default().dispatch(board, rules, Fit(tables, network, schedule))
}

struct Fit<'a>(&'a Tablebase, Evaluation, &'a Schedule<'a>);

impl Task for Fit<'_> {
    type Output = Result<Evaluation, ProbeError>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        learn(grid, &Games { grid, tables: self.0 }, self.1, self.2)
    }
}

struct Games<'a, K: Kernel> {
    grid: Grid<K>,
    tables: &'a Tablebase,
}

impl<K: Kernel> SampleSource<K, false, 128, 16> for Games<'_, K> {
    const USES: usize = 8;

    fn samples(&self, network: &Evaluation, count: usize, seed: u64) -> Result<Vec<TrainingSample>, ProbeError> {
        let (engine, mut random, mut samples) = (AlphaBeta::new(1 << 18), Rng::with_seed(seed), Vec::new());
        while samples.len() < count {
            let mut later = None;
            for (position, own, is_followed) in self.play(&engine, network, &mut random)?.into_iter().rev() {
                let target =
                    later.filter(|_| is_followed).map_or(own, |later: f32| own + LATER_WEIGHT * (-later - own));
                samples.push(TrainingSample { stones: position.stones(), targets: [target, 0.0, 0.0, 0.0] });
                later = Some(target);
            }
        }
        Ok(samples)
    }

    /// Any image, since the engine evaluates positions as they lie.
    fn image(&self, stones: Stones<K::Set>, random: &mut Rng) -> Stones<K::Set> {
        let symmetries = self.grid.symmetries();
        symmetries.image_of_both(Symmetry(random.u8(..symmetries.count() as u8)), stones)
    }

    /// The gradient of the cross-entropy, which does not fade where the network is sure and wrong.
    fn errors<S: Bits>(features: &Features<S>, outputs: [f32; OUTPUTS], targets: [f32; OUTPUTS]) -> [f32; OUTPUTS] {
        [(material(features) + outputs[0]).tanh() - targets[0], 0.0, 0.0, 0.0]
    }
}

impl<K: Kernel> Games<'_, K> {
    /// A game's positions, each with its expected result, and whether the next position bears on that.
    fn play(
        &self,
        engine: &AlphaBeta,
        network: &Evaluation,
        random: &mut Rng,
    ) -> Result<Vec<(Position, f32, bool)>, ProbeError> {
        let (stop, rules) = (AtomicBool::new(false), self.grid.rules);
        let variant = Variant::plain(self.grid.board(), rules);
        let (mut position, mut game, mut idle) = (variant.start(), Vec::new(), 0);
        while idle < IDLE_PLIES {
            let limits = Limits::depth(DEPTH);
            let request = SearchRequest { limits, ..SearchRequest::new(variant, position, &stop) };
            let Some(best) = engine.search_with(Some(network), &request, &mut |_| {}).lines.pop() else { break };
            let known = self.known(&position)?;
            let own = known.unwrap_or((best.score.hundredths() as f32 / UNIT).tanh()).clamp(-MAX_TARGET, MAX_TARGET);
            let is_random = random.u32(..if game.len() < OPENING_PLIES { RANDOM_TURNS.0 } else { RANDOM_TURNS.1 }) == 0;
            game.push((position, own, known.is_none() && !is_random));
            let other = if is_random { random.choice(position.turns(rules)) } else { None };
            let next = other.map_or(best.positions[0], |turn| turn.after());
            let captured = next.stone_count() < position.stone_count();
            idle = if captured && known.is_none() { 0 } else { idle + 1 + usize::from(known.is_some()) };
            position = next;
        }
        Ok(game)
    }

    /// The result of a quiet position that the tables hold.
    fn known(&self, position: &Position) -> Result<Option<f32>, ProbeError> {
        let rules = self.grid.rules;
        if !position.is_quiet(rules) {
            return Ok(None);
        }
        match self.tables.value(position, rules) {
            Ok(value) => Ok(Some(f32::from(value as u8) - 1.0)),
            Err(ProbeError::Missing(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }
}
