//! Random positions of some slices, with their values.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::{Board, Color, Position, Probe, ProbeError, Rules, Slice, TableId, Tablebase, Value};
use fanorona_tables::index::sets;

/// A balanced sample leaves out a value that none of this many random positions has, since finding each position of that
/// value would take about as many draws.
const MAX_TRIAL_DRAWS: u32 = 300_000;
const VALUES: [Value; 3] = [Value::Win, Value::Draw, Value::Loss];

/// An endless, numbered series of random positions of one slice or of several, with White to move.
///
/// Each is drawn independently, so one may come twice, and each mirror image is as likely as any other position.
/// A position depends only on the settings and its number: not on the machine, or on the order in which threads ask.
///
/// ```
/// use fanorona::{Board, Build, Rules, Sample, TableId, Tablebase, Value};
///
/// let folder = tempfile::tempdir()?;
/// Build::new(&folder, Board::DIMY, Rules::Standard).stones(4).run()?;
/// let (tables, id) = (Tablebase::open(&folder)?, TableId::new(Board::DIMY, Rules::Standard, "2v2".parse()?));
///
/// let seed = 7;
/// let sample = Sample::quiet(&tables, id, seed)?.balanced()?;
/// let (position, probe) = sample.get(1)?;
/// assert!(position.is_quiet(Rules::Standard));
/// assert_eq!(probe.value, Value::Draw);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Sample<'a> {
    tables: &'a Tablebase,
    board: Board,
    rules: Rules,
    /// Each slice, with the number of positions to draw from in it and in those before it.
    slices: Vec<(Slice, u128)>,
    seed: u64,
    only_quiet: bool,
    /// The values that successive positions must have, in rotation. Empty if the sample is not balanced.
    rotation: Vec<Value>,
}

/// Why there is no [`Sample`].
///
/// ```
/// use fanorona::{Board, Rules, Sample, TableId, Tablebase};
///
/// let id = TableId::new(Board::DIMY, Rules::Standard, "13v1".parse()?);
/// let error = Sample::uniform(&Tablebase::open("my-tables")?, id, 0).unwrap_err();
/// assert_eq!(error.to_string(), "the 5x5 board has no slice 13v1: a side has at most 12 stones");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// A side has more stones than it starts with.
    #[error("the {0} board has no slice {1}: a side has at most {most} stones", most = .0.stones_per_side())]
    NoSuchSlice(Board, Slice),
    /// No slice was given.
    #[error("there is no slice to draw from")]
    NoSlice,
    /// The mover can capture in every position.
    #[error("{0} has no quiet position")]
    NoQuietPosition(TableId),
    /// A table is missing or cannot be used. Passing over the positions that need it would bias the sample.
    #[error(transparent)]
    Probe(#[from] ProbeError),
}

impl<'a> Sample<'a> {
    /// Every position of the slice is as likely. It needs the slice's table and those that captures lead to.
    pub fn uniform(tables: &'a Tablebase, id: TableId, seed: u64) -> Result<Self, SampleError> {
        Self::across(tables, id.board, id.rules, &[id.slice], false, seed)
    }

    /// Every position in which the mover has no capture is as likely.
    pub fn quiet(tables: &'a Tablebase, id: TableId, seed: u64) -> Result<Self, SampleError> {
        Self::across(tables, id.board, id.rules, &[id.slice], true, seed)
    }

    /// Every position of some slices is as likely, or every quiet one, so the largest slices give the most. Neither the
    /// order of the slices nor a repeated one matters.
    pub fn across(
        tables: &'a Tablebase,
        board: Board,
        rules: Rules,
        slices: &[Slice],
        only_quiet: bool,
        seed: u64,
    ) -> Result<Self, SampleError> {
        let (wanted, mut slices, mut total) = (BTreeSet::from_iter(slices), Vec::new(), 0);
        for &slice in wanted {
            if !slice.fits(board) {
                return Err(SampleError::NoSuchSlice(board, slice));
            }
            // A probe can often do without the slice's own table, so its absence might show only late in the series.
            let summary = tables.summary(TableId::new(board, rules, slice))?;
            total += u128::from(if only_quiet { summary.positions() } else { sets::positions(board, slice) });
            slices.push((slice, total));
        }
        match slices.last() {
            None => Err(SampleError::NoSlice),
            Some(&(slice, 0)) => Err(SampleError::NoQuietPosition(TableId::new(board, rules, slice))),
            Some(_) => Ok(Self { tables, board, rules, slices, seed, only_quiet, rotation: Vec::new() }),
        }
    }

    /// Gives a win, a draw and a loss in rotation, each as likely as any other of its value.
    ///
    /// A value is [left out](Self::left_out) if none of 300,000 trial positions has it. The trial is the same for every seed.
    pub fn balanced(self) -> Result<Self, SampleError> {
        let (mut rng, mut seen) = (Rng::with_seed(0), Vec::new());
        for _ in 0..MAX_TRIAL_DRAWS {
            let value = self.tables.value(&self.draw(&mut rng), self.rules)?;
            seen.extend((!seen.contains(&value)).then_some(value));
            if seen.len() == VALUES.len() {
                break;
            }
        }
        Ok(Self { rotation: VALUES.into_iter().filter(|value| seen.contains(value)).collect(), ..self })
    }

    /// The values that are too rare for a balanced sample, or that no position has.
    pub fn left_out(&self) -> Vec<Value> {
        VALUES.into_iter().filter(|value| !self.rotation.is_empty() && !self.rotation.contains(value)).collect()
    }

    /// The position of a number, with its value and the distances that are installed.
    pub fn get(&self, number: u64) -> Result<(Position, Probe), SampleError> {
        let mut rng = Rng::with_seed(mixed(mixed(self.seed).wrapping_add(number)));
        let wanted = number.checked_rem(self.rotation.len() as u64).map(|place| self.rotation[place as usize]);
        loop {
            let position = self.draw(&mut rng);
            if wanted.is_none() || wanted == Some(self.tables.value(&position, self.rules)?) {
                return Ok((position, self.tables.probe(&position, self.rules)?));
            }
        }
    }

    fn draw_slice(&self, rng: &mut Rng) -> Slice {
        let number = match self.slices[..] {
            [_, .., (_, total)] => rng.u128(..total),
            // One slice takes no random number, which would change the positions that a seed is known to give.
            _ => 0,
        };
        self.slices[self.slices.partition_point(|&(_, end)| end <= number)].0
    }

    fn draw(&self, rng: &mut Rng) -> Position {
        let (board, rules, slice) = (self.board, self.rules, self.draw_slice(rng));
        let mut place = |count: u32, occupied: u128| {
            let mut all = occupied;
            for _ in 0..count {
                let before = all;
                while all == before {
                    all |= 1 << rng.u32(..board.size());
                }
            }
            all ^ occupied
        };
        loop {
            let mover = place(slice.mover(), 0);
            let position = Position::from_bitboards(board, mover, place(slice.opponent(), mover), Color::White);
            let position = position.expect("the slice fits the board");
            if !self.only_quiet || position.is_quiet(rules) {
                return position;
            }
        }
    }
}

/// A hash, so that neighbouring seeds and numbers start unrelated random streams.
fn mixed(number: u64) -> u64 {
    Rng::with_seed(Rng::with_seed(number).u64(..)).u64(..)
}
