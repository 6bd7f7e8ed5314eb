//! Batches of positions as arrays of bitboards, with their successors and their canonical images.

use std::ops::ControlFlow;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::convert::{parse, table_error, thread_count, value_error};
use crate::work::{ByteColumns, rows};
use fanorona::{Board, Color, Position, Rules, Snapshot, Tablebase, Value};

/// In an array of values: the tables do not settle the position.
const UNKNOWN: i8 = -128;
const NO_DISTANCE: i32 = -1;

/// Positions of one board, as the little-endian bitboards of their movers and of their opponents.
pub struct BitboardBatch<'a> {
    sets: [&'a [[u8; 8]]; 2],
    board: Board,
}

impl<'a> BitboardBatch<'a> {
    fn new(movers: &'a [u8], opponents: &'a [u8], board: Board) -> PyResult<Self> {
        let sets: [&[[u8; 8]]; 2] = [movers, opponents].map(|bytes| bytes.as_chunks().0);
        let [count, other] = sets.map(<[_]>::len);
        if count != other {
            return Err(value_error(format_args!("movers has shape ({count},), but opponents has shape ({other},)")));
        }
        Ok(Self { sets, board })
    }

    /// A batch to probe. Its board may be left out where the tables leave no doubt that it is sivy.
    pub fn for_tables(
        movers: &'a [u8],
        opponents: &'a [u8],
        board: Option<&str>,
        tables: &Tablebase,
    ) -> PyResult<Self> {
        let Self { sets, .. } = Self::new(movers, opponents, Board::SIVY)?;
        let occupied = || sets.into_iter().flatten().fold(0, |all, &set| all | u64::from_le_bytes(set));
        Ok(Self { sets, board: board.map_or_else(|| unnamed_board(occupied(), tables), board_of_64_bits)? })
    }

    pub fn count(&self) -> usize {
        self.sets[0].len()
    }

    pub fn position(&self, number: usize) -> PyResult<Position> {
        let [mover, opponent] = self.sets.map(|sets| u64::from_le_bytes(sets[number]).into());
        Position::from_bitboards(self.board, mover, opponent, Color::White)
            .map_err(|error| value_error(format_args!("position {number}: {error}")))
    }
}

/// `fanorona.canonical`: a row of two bitboards for each position.
#[pyfunction]
pub fn canonical<'py>(
    py: Python<'py>,
    movers: &[u8],
    opponents: &[u8],
    board: &str,
    threads: Option<i64>,
) -> PyResult<Bound<'py, PyByteArray>> {
    let batch = BitboardBatch::new(movers, opponents, board_of_64_bits(board)?)?;
    rows(py, batch.count(), thread_count(threads)?, |number| Ok(bitboard_row(&batch.position(number)?.canonical())))
}

/// Appends the successors of a position to the arrays of `fanorona.Successors`, the last of which gets their number.
pub fn add_successors(position: &Position, rules: Rules, tables: &Snapshot, out: &mut ByteColumns<7>) -> PyResult<()> {
    const VALUES: usize = 2;
    let (first, mover, mut outcome) = (out.0[VALUES].len(), position.bitboards().0, Ok(()));
    let mut add = |after: Position| {
        let value = tables.search(&after, rules).map_err(|error| outcome = Err(table_error(error)));
        let Ok(value) = value else { return ControlFlow::Break(()) };
        let (sets, moved) = (bitboard_row(&after), after.bitboards().1);
        let [origin, target] = [mover & !moved, moved & !mover].map(|point| point.trailing_zeros() as u8);
        out.push([&sets[..8], &sets[8..], &value_byte(value), &[origin], &[target]]);
        ControlFlow::Continue(())
    };
    // Both ways give paikas in the same order, and the first is quicker.
    let _ = match position.is_quiet(rules) {
        true => position.for_each_successor(rules, &mut add),
        false => position.turns(rules).iter().try_for_each(|turn| add(turn.after())),
    };
    let [_, _, values, _, _, best, counts] = &mut out.0;
    let values = values[first..].iter().map(|value| value.cast_signed());
    // No turn is better than one that leaves the opponent lost. Any other may be worse than one of unknown value.
    let lowest = values.clone().min().filter(|&lowest| lowest != UNKNOWN).unwrap_or(Value::Loss.into());
    counts.extend((values.len() as u32).to_le_bytes());
    best.extend(values.map(|value| u8::from(value == lowest)));
    outcome
}

/// The bitboards of the mover and the opponent, little-endian. The board must have at most 64 points.
#[inline]
pub fn bitboard_row(position: &Position) -> [u8; 16] {
    let (mover, opponent) = position.bitboards();
    (mover | opponent << 64).to_le_bytes()
}

#[inline]
pub fn value_byte(value: Option<Value>) -> [u8; 1] {
    value.map_or(UNKNOWN, i8::from).to_le_bytes()
}

#[inline]
pub fn distance_bytes(turns: Option<u16>) -> [u8; 4] {
    turns.map_or(NO_DISTANCE, i32::from).to_le_bytes()
}

/// Sivy, unless the points that a batch occupies could be those of dimy or of another installed board.
fn unnamed_board(occupied: u64, tables: &Tablebase) -> PyResult<Board> {
    let installed = tables.installed().map_err(table_error)?.into_iter().map(|table| table.id.board);
    let bits = (u64::BITS - occupied.leading_zeros()) as usize;
    let could_be = |board: &Board| *board != Board::SIVY && bits > 0 && (bits..=64).contains(&board.points().count());
    match installed.chain([Board::DIMY]).find(could_be) {
        Some(other) => Err(value_error(format_args!(
            "these bitboards could be of the {other} board: name theirs, as with board=\"sivy\" or board=sample.board"
        ))),
        None => Ok(Board::SIVY),
    }
}

pub fn board_of_64_bits(name: &str) -> PyResult<Board> {
    let board: Board = parse(name)?;
    match board.points().count() {
        ..=64 => Ok(board),
        points => Err(value_error(format_args!("the {board} board has {points} points, too many for a uint64"))),
    }
}
