//! Guesses at the size of proofs. They steer the search, and no result depends on them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ProofError;
use super::files::{default_folder, write_file};
use fanorona_engine::{Features, Network, OUTPUTS, RoundedNetwork, Tracker};
use fanorona_rules::{Bits, Board, Grid, Kernel, Rules, Stones};
use fanorona_verify::certificate::Claim;

pub(super) type SizeNetwork = Network<true, 256, 32>;

/// The logarithm of the size that stands for a claim that is false.
pub(super) const HOPELESS: f32 = 30.0;
/// What one unit of the network's output adds to a logarithm.
pub(super) const OUTPUT_SCALE: f32 = 4.0;

/// A rule of thumb on the material, and a network that corrects it if one was trained.
#[derive(Clone, Default)]
pub struct Guide(pub(super) Option<Arc<RoundedNetwork<true, 256, 32>>>);

impl Guide {
    pub(super) fn new(network: SizeNetwork) -> Self {
        Self(Some(RoundedNetwork::new(network).into()))
    }

    /// Where the guide for a folder of tables lies. It belongs with them, since they decide what is hard.
    pub fn path(tables: &Path, board: Board, rules: Rules) -> PathBuf {
        default_folder(tables).join(format!("{board}-{rules}.guide"))
    }

    /// The guide among some tables, or else the built-in one.
    pub fn open(tables: &Path, board: Board, rules: Rules) -> Result<Self, ProofError> {
        let found = Self::read(&Self::path(tables, board, rules), board)?;
        Ok(if found.is_trained() { found } else { Self::built_in(board, rules) })
    }

    /// The rule of thumb alone, if none ships for this game.
    pub fn built_in(board: Board, rules: Rules) -> Self {
        let bytes = fanorona_data::GUIDES.iter().find(|(name, _)| *name == format!("{board}-{rules}.guide"));
        let network = bytes.map(|(_, bytes)| SizeNetwork::from_bytes(board, bytes).expect("the tests read this guide"));
        network.map(Self::new).unwrap_or_default()
    }

    /// With no file there, the rule of thumb alone.
    pub fn read(path: &Path, board: Board) -> Result<Self, ProofError> {
        match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self(None)),
            bytes => SizeNetwork::from_bytes(board, &bytes.map_err(ProofError::at(path))?)
                .map(Self::new)
                .map_err(|error| ProofError::Guide(path.to_owned(), error)),
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), ProofError> {
        let Some(network) = &self.0 else { return Ok(()) };
        write_file(path, &network.exact.to_bytes().map_err(ProofError::at(path))?)
    }

    pub fn is_trained(&self) -> bool {
        self.0.is_some()
    }
}

/// One thread's use of a guide.
pub(super) struct Guesser<'a, K: Kernel> {
    grid: Grid<K>,
    /// One for the positions in which each side moves, since those differ least from one another.
    trackers: Option<[Tracker<'a, K::Set, true, 256, 32>; 2]>,
}

impl<'a, K: Kernel> Guesser<'a, K> {
    pub fn new(grid: Grid<K>, guide: &'a Guide) -> Self {
        Self { grid, trackers: guide.0.as_deref().map(|network| [network; 2].map(Tracker::new)) }
    }

    /// For each claim, the logarithm of the expansions that its proof would take. Both sides must have stones.
    /// Who moves changes only the speed.
    pub fn log_sizes(&mut self, stones: Stones<K::Set>, prover_moves: bool) -> [f32; OUTPUTS] {
        self.grid.kernel.run(
            #[inline(always)]
            || {
                let features = SizeNetwork::features(&self.grid, stones);
                let mut sizes = by_material(&features);
                if let Some(trackers) = &mut self.trackers {
                    let outputs = trackers[usize::from(prover_moves)].outputs(self.grid.kernel, &features);
                    for (size, output) in sizes.iter_mut().zip(outputs) {
                        *size += OUTPUT_SCALE * output;
                    }
                }
                sizes.map(|size| size.clamp(0.0, HOPELESS))
            },
        )
    }
}

/// A proof grows with the other side's stones, and faster where the prover has no lead. The guess is hopeful, since
/// the search soon learns that a position is harder than it looked, but may never learn that it is easier.
#[inline(always)]
pub(super) fn by_material<S: Bits>(features: &Features<S>) -> [f32; OUTPUTS] {
    let (mover, opponent) = (features.counts().0 as f32, features.survivors() as f32);
    let mut sizes = [0.0; OUTPUTS];
    for (size, claim) in sizes.iter_mut().zip(Claim::ALL) {
        let (prover, other) = if claim.prover_moves() { (mover, opponent) } else { (opponent, mover) };
        let wanted_lead = if claim.may_loop() { 2.0 } else { 3.0 };
        *size = 0.5 * other + (other + wanted_lead - prover).max(0.0);
    }
    sizes
}
