//! Guesses at the size of proofs. They steer the search, and no result depends on them.
//!
//! The guide is taught by temporal differences: a position's size should follow from its successors'.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use super::error::ProofError;
use super::facing::Facing;
use super::graph::successors;
use crate::book::sivy_book_slices;
use fanorona_certificate::{Claim, PROOFS_FOLDER};
use fanorona_engine::{
    Features, Network, OUTPUTS, RoundedNetwork, SampleSource, Schedule, Tracker, TrainingSample, learn,
};
use fanorona_platform::Storage;
use fanorona_rules::{Bits, Board, Grid, Instructions, Kernel, Position, Rules, SliceSet, Stones, Task, run_inlined};
use fanorona_tables::table::Kind;
use fanorona_tables::tablebase::{ProbeError, Tablebase};
use fastrand::Rng;

type SizeNetwork = Network<true, 256, 32>;

/// The logarithm of the proof size that stands for a false claim. It is little more than that of the largest job. With a
/// higher one, a slight doubt about a claim outweighs its size, and the network spends itself on proofs beyond reach.
pub const HOPELESS: f32 = 17.0;
/// What one unit of the network's output adds to a logarithm.
const OUTPUT_SCALE: f32 = 4.0;

/// Guesses how large a proof will be: by a rule of thumb on the material, and by a network that corrects it if one was
/// trained.
#[derive(Clone, Default)]
pub struct Guide(Option<Arc<RoundedNetwork<true, 256, 32>>>);

impl Guide {
    fn new(network: SizeNetwork) -> Self {
        Self(Some(RoundedNetwork::new(network).into()))
    }

    /// The name of a game's guide among the tables. It belongs with them, since they decide which proofs are hard.
    pub fn name(board: Board, rules: Rules) -> String {
        format!("{PROOFS_FOLDER}/{board}-{rules}.guide")
    }

    /// The guide among the tables, or else the [shipped](Self::shipped) one.
    pub fn open(tables: &Tablebase, shipped: &dyn Storage, board: Board, rules: Rules) -> Result<Self, ProofError> {
        let own = Self::read(&**tables.storage(), &Self::name(board, rules), board)?;
        if own.is_trained() { Ok(own) } else { Self::shipped(tables, shipped, board, rules) }
    }

    /// The project's guide for tables such as these. Only sivy has any: one for the default tables, and one for `5v4`.
    pub fn shipped(tables: &Tablebase, shipped: &dyn Storage, board: Board, rules: Rules) -> Result<Self, ProofError> {
        let [larger, _] = sivy_book_slices();
        let reach = if tables.inventory(board, rules).has(larger, Kind::Values) { "5v4" } else { "4v3" };
        Self::read(shipped, &format!("{PROOFS_FOLDER}/{board}-{rules}-{reach}.guide"), board)
    }

    /// The guide in a file, or the rule of thumb alone if there is no such file.
    fn read(storage: &dyn Storage, name: &str, board: Board) -> Result<Self, ProofError> {
        match storage.open(name).and_then(|file| Ok(SizeNetwork::from_bytes(board, &file.read_all()?))) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(ProofError::File(storage.path(name), error)),
            Ok(network) => network.map(Self::new).map_err(|error| ProofError::Guide(storage.path(name), error)),
        }
    }

    /// The bytes of its file. The rule of thumb alone has none.
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        self.0.as_ref().map_or(Ok(Vec::new()), |network| network.exact.to_bytes())
    }

    /// Whether it has a network.
    pub fn is_trained(&self) -> bool {
        self.0.is_some()
    }

    /// How much easier the mover's claims look to prove than the other side's, as a logarithm.
    pub(crate) fn lead<K: Kernel>(&self, grid: Grid<K>, position: &Position) -> f32 {
        match position.slice() {
            Some(_) => {
                let [win, not_loss, not_win, loss] = Guesser::new(grid, self).log_sizes(position.stones(), false);
                not_win + loss - win - not_loss
            }
            None if position.count(position.side_to_move()) == 0 => -2.0 * HOPELESS,
            None => 2.0 * HOPELESS,
        }
    }
}

/// One thread's use of a guide.
pub(super) struct Guesser<'a, K: Kernel> {
    grid: Grid<K>,
    facing: Facing<K::Set>,
    /// The network's state for the positions in which each side moves. It is updated by differences, which are least
    /// between positions with the same mover.
    trackers: Option<[Tracker<'a, K::Set, true, 256, 32>; 2]>,
}

impl<'a, K: Kernel> Guesser<'a, K> {
    pub fn new(grid: Grid<K>, guide: &'a Guide) -> Self {
        let trackers = guide.0.as_deref().map(|network| [network; 2].map(Tracker::new));
        Self { grid, facing: Facing::new(grid.board()), trackers }
    }

    /// For each claim, the logarithm of the expansions that its proof would take. Both sides must have stones.
    /// `prover_moves` affects only the speed.
    pub fn log_sizes(&mut self, stones: Stones<K::Set>, prover_moves: bool) -> [f32; OUTPUTS] {
        run_inlined!(self.grid.kernel, || {
            let seen = if self.trackers.is_some() { self.facing.image(self.grid.symmetries(), stones) } else { stones };
            let features = SizeNetwork::features(&self.grid, seen);
            let mut sizes = by_material(&features);
            if let Some(trackers) = &mut self.trackers {
                let outputs = trackers[usize::from(prover_moves)].outputs(self.grid.kernel, &features);
                for (size, output) in sizes.iter_mut().zip(outputs) {
                    *size += OUTPUT_SCALE * output;
                }
            }
            sizes.map(|size| size.clamp(0.0, HOPELESS))
        })
    }
}

/// A proof grows with the other side's stones, and faster where the prover has no lead. The guess is optimistic, since
/// the search soon learns that a position is harder than it looked, but may never learn that it is easier.
#[inline(always)]
fn by_material<S: Bits>(features: &Features<S>) -> [f32; OUTPUTS] {
    let (mover, opponent) = (features.counts().0 as f32, features.survivors() as f32);
    let mut sizes = [0.0; OUTPUTS];
    for (size, claim) in sizes.iter_mut().zip(Claim::ALL) {
        let (prover, other) = if claim.prover_moves() { (mover, opponent) } else { (opponent, mover) };
        let wanted_lead = if claim.may_loop() { 2.0 } else { 3.0 };
        *size = 0.5 * other + (other + wanted_lead - prover).max(0.0);
    }
    sizes
}

/// A line is given up after this many turns.
const MAX_LINE_LENGTH: usize = 40;
/// This share of the lines begin after up to so many careless turns, since people ask about positions that no proof reaches.
const CARELESS_SHARE: f32 = 0.8;
const MAX_CARELESS_TURNS: usize = 36;
/// One of the prover's turns in so many is random, so that the guide also learns what to avoid.
const RANDOM_TURNS: u32 = 10;
/// The other side's turns are drawn in proportion to this power of their proof sizes. It is below 1, so that the guide
/// also meets the easy replies.
const REPLY_EXPONENT: f32 = 0.4;
/// The prover's turns are drawn in inverse proportion to this power of their proof sizes.
const TURN_EXPONENT: f32 = 1.5;

/// Improves a guide for the proofs from one position, in which both sides must have stones.
pub fn train_guide(
    (root, rules): (Position, Rules),
    (tables, horizon): (&Tablebase, &SliceSet),
    guide: Guide,
    course: &Schedule<'_>,
) -> Result<Guide, ProbeError> {
    let board = root.board();
    let network =
        guide.0.map_or_else(|| SizeNetwork::random(board, &mut Rng::with_seed(course.seed)), |it| it.exact.clone());
    let trained =
        Instructions::default().dispatch(board, rules, Training { root, tables, horizon, network, course })?;
    Ok(Guide::new(trained))
}

struct Training<'a> {
    root: Position,
    tables: &'a Tablebase,
    horizon: &'a SliceSet,
    network: SizeNetwork,
    course: &'a Schedule<'a>,
}

impl Task for Training<'_> {
    type Output = Result<SizeNetwork, ProbeError>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        let Self { root, tables, horizon, network, course } = self;
        learn(grid, &Lines { grid, facing: Facing::new(grid.board()), root, tables, horizon }, network, course)
    }
}

/// Lines of play such as a proof would follow.
struct Lines<'a, K: Kernel> {
    grid: Grid<K>,
    facing: Facing<K::Set>,
    root: Position,
    tables: &'a Tablebase,
    horizon: &'a SliceSet,
}

impl<K: Kernel> SampleSource<K, true, 256, 32> for Lines<'_, K> {
    const USES: usize = 2;
    const ACTIVITY_COST: f32 = 0.012;

    fn samples(&self, network: &SizeNetwork, count: usize, seed: u64) -> Result<Vec<TrainingSample>, ProbeError> {
        let (mut random, mut prober) = (Rng::with_seed(seed), self.tables.prober(self.grid));
        let guide = Guide::new(network.clone());
        let mut guesser = Guesser::new(self.grid, &guide);
        let (mut samples, mut sizes) = (Vec::new(), Vec::new());
        while samples.len() < count {
            let mut stones = self.beginning(&mut random);
            let mut claim = Claim::ALL[random.usize(..4)];
            for _ in 0..MAX_LINE_LENGTH {
                let next = successors(&self.grid, stones);
                sizes.clear();
                for &next in &next {
                    // A claim that the tables settle costs nothing, or is hopeless.
                    sizes.push(if self.horizon.settles(next) {
                        let value = prober.value(next)?;
                        Claim::ALL.map(|claim| if claim.is_met_by(value) { f32::NEG_INFINITY } else { HOPELESS })
                    } else {
                        guesser.log_sizes(next, !claim.prover_moves())
                    });
                }
                let targets = Claim::ALL.map(|claim| backed_up(claim, &sizes));
                samples.push(TrainingSample { stones: stones.cast(), targets });
                // A claim that looks false is no longer what a proof would follow.
                if targets[claim as usize] > targets[claim.contrary() as usize] + 4.0 {
                    claim = claim.contrary();
                }
                match self.draw(claim, &next, &sizes, &mut random) {
                    Some(chosen) => (stones, claim) = (chosen, claim.reversed()),
                    None => break,
                }
            }
        }
        Ok(samples)
    }

    fn image(&self, stones: Stones<K::Set>, _: &mut Rng) -> Stones<K::Set> {
        self.facing.image(self.grid.symmetries(), stones)
    }

    fn errors<S: Bits>(features: &Features<S>, outputs: [f32; OUTPUTS], targets: [f32; OUTPUTS]) -> [f32; OUTPUTS] {
        let base = by_material(features);
        std::array::from_fn(|claim| {
            let (size, target) = (base[claim] + OUTPUT_SCALE * outputs[claim], targets[claim]);
            // A size is never guessed beyond its limits, so there is nothing to learn there.
            if size.clamp(0.0, HOPELESS) == target { 0.0 } else { (size - target) / OUTPUT_SCALE }
        })
    }
}

impl<K: Kernel> Lines<'_, K> {
    /// A line's first position. A careless turn is whichever of three random ones takes the most stones.
    fn beginning(&self, random: &mut Rng) -> Stones<K::Set> {
        let mut stones = self.root.stones();
        let turns = if random.f32() < CARELESS_SHARE { random.usize(..=MAX_CARELESS_TURNS) } else { 0 };
        for _ in 0..turns {
            let next = successors(&self.grid, stones);
            match (0..3).filter_map(|_| random.choice(&next)).min_by_key(|next| next.mover.count()) {
                Some(&chosen) if !self.horizon.settles(chosen) => stones = chosen,
                _ => break,
            }
        }
        stones
    }

    /// The line's next position, unless it ends in the tables.
    fn draw(
        &self,
        claim: Claim,
        positions: &[Stones<K::Set>],
        sizes: &[[f32; OUTPUTS]],
        random: &mut Rng,
    ) -> Option<Stones<K::Set>> {
        let power = match claim.prover_moves() {
            true if random.u32(..RANDOM_TURNS) == 0 => 0.0,
            true => -TURN_EXPONENT,
            false => REPLY_EXPONENT,
        };
        // The Gumbel-max trick: the greatest of these is a draw in proportion to the power of the size.
        let appeals = positions.iter().zip(sizes).map(|(&stones, sizes)| {
            (power * sizes[claim.reversed() as usize].max(-5.0) - (-random.f32().max(1e-9).ln()).ln(), stones)
        });
        let open = appeals.filter(|&(_, stones)| claim.prover_moves() || !self.horizon.settles(stones));
        let (_, chosen) = open.max_by(|one, other| one.0.total_cmp(&other.0))?;
        (!self.horizon.settles(chosen)).then_some(chosen)
    }
}

/// A position's proof size from its successors': the least of them where the prover moves, and otherwise their sum.
fn backed_up(claim: Claim, sizes: &[[f32; OUTPUTS]]) -> f32 {
    let sizes = sizes.iter().map(|sizes| sizes[claim.reversed() as usize].exp());
    let below = if claim.prover_moves() { sizes.fold(f32::INFINITY, f32::min) } else { sizes.sum() };
    below.ln_1p().min(HOPELESS)
}
