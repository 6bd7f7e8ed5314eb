//! Going through a slice, one symmetry class at a time.

mod histogram;
mod piece;
mod unions;
mod valuer;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::store::Store;
use super::{MissingTable, Probe, ProbeError, Tablebase};
use crate::index::sets;
use crate::table::{Kind, Metric, TableId};
use fanorona_rules::{Instructions, Position, Value};
use piece::PieceScan;
use valuer::ValueMemo;

pub use histogram::{DtcBar, Histogram};

/// A piece has about this many classes, unless few of its opponent's sets are the least of their images.
const PIECE_CLASSES: u64 = 1 << 16;

/// A symmetry class: a position together with its mirror images and rotations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// The [canonical](Position::canonical) position, with White to move.
    pub position: Position,
    /// The number of positions in the class.
    pub weight: u32,
    /// Its value and distances. It has a dte only in a scan [`with_dte`](Scan::with_dte).
    pub probe: Probe,
}

/// Which classes a [`Scan`] gives: those that meet every condition. The default is all quiet ones.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// Whether to give the positions in which the mover has a capture too.
    pub with_captures: bool,
    /// Only positions of this value.
    pub value: Option<Value>,
    /// Only wins and losses whose dtc lies in this range.
    pub dtc: Option<RangeInclusive<u16>>,
    /// Only positions in which one turn of several keeps a win or a draw. Two paths to one position count as one.
    pub only_turn: bool,
    /// Only positions whose mover would have a better value if he could pass.
    pub zugzwang: bool,
}

/// The symmetry classes of a slice, divided into numbered pieces.
///
/// The classes rise by the opponent's [bitboard](Position::bitboards) and then by the mover's, within a piece and from one
/// piece to the next. Threads may visit pieces at once, in any order. Memory does not grow with the slice.
///
/// ```
/// # mod fanorona { pub use {fanorona_rules::*, fanorona_solver::*, fanorona_tables::*}; }
/// use fanorona::{Board, Build, Class, Filter, Rules, TableId, Tablebase};
///
/// # let folder = tempfile::tempdir()?;
/// Build::new(&folder, Board::DIMY, Rules::Standard).stones(3).run()?;
/// let id = TableId::new(Board::DIMY, Rules::Standard, "2v1".parse()?);
/// let scan = Tablebase::open(&folder)?.scan(id, Filter { dtc: Some(11..=u16::MAX), ..Filter::default() })?;
/// let mut longest: Vec<Class> = Vec::new();
/// for piece in 0..scan.pieces() {
///     scan.visit(piece, &mut |class| longest.push(*class))?;
/// }
/// assert_eq!(longest[0].position.to_string(), "5/5/W4/1B3/3W1 w");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Scan {
    store: Arc<Store>,
    instructions: Instructions,
    id: TableId,
    filter: Filter,
    has_dtc: bool,
    has_dte: bool,
    wants_dte: bool,
    positions: u64,
    /// A piece takes many opponent's sets if each has few mover's sets, and otherwise a part of one set's.
    sets_per_piece: u64,
    pieces_per_set: u64,
    memo: ValueMemo,
}

impl Tablebase {
    /// Prepares to go through a slice. That needs its values, and its distances to filter by them. Captures, only turns
    /// and zugzwangs need the tables that play leads to as well, and memory of up to half the cache's bound.
    pub fn scan(&self, id: TableId, filter: Filter) -> Result<Scan, ProbeError> {
        let (table, TableId { board, slice, .. }) = (self.store.required_table(id)?, id);
        let (has_dtc, summary) = (table.has(Metric::Dtc)?, table.summary());
        if filter.dtc.is_some() && !has_dtc {
            return Err(MissingTable::new(id, Kind::Distances, self.folder()).into());
        }
        let positions = if filter.with_captures { sets::positions(board, slice) } else { summary.positions() };
        let movers = (positions / sets::count(board.size(), slice.opponent())).max(1);
        let is_searched = filter.with_captures || filter.only_turn || filter.zugzwang;
        Ok(Scan {
            store: self.store.clone(),
            instructions: self.instructions,
            id,
            filter,
            has_dtc,
            has_dte: false,
            wants_dte: false,
            positions,
            sets_per_piece: (PIECE_CLASSES / movers).max(1),
            pieces_per_set: movers.div_ceil(PIECE_CLASSES),
            memo: ValueMemo::new(board, slice, if is_searched { self.store.cache.bound / 2 } else { 0 }),
        })
    }
}

impl Scan {
    /// Gives the distances to the end too, where they are installed. That of a position with a capture takes a search.
    pub fn with_dte(self) -> Result<Self, ProbeError> {
        let has_dte = self.store.required_table(self.id)?.has(Metric::Dte)?;
        Ok(Self { has_dte, wants_dte: true, ..self })
    }

    /// Whether the slice's distances to capture are installed. Without them a quiet position has no dtc.
    pub fn has_dtc(&self) -> bool {
        self.has_dtc
    }

    /// The positions to go through, symmetric images counted each: the quiet ones, or all if captures are wanted.
    pub fn positions(&self) -> u64 {
        self.positions
    }

    /// The number of pieces. Most have some tens of thousands of classes before they are filtered, or none.
    pub fn pieces(&self) -> u64 {
        let opponents = sets::count(self.id.board.size(), self.id.slice.opponent());
        opponents.div_ceil(self.sets_per_piece).saturating_mul(self.pieces_per_set)
    }

    /// Calls `visit` with each class of a piece that passes the filter, and gives the number of
    /// [`positions`](Self::positions) that the piece covers. A piece beyond the last is empty.
    pub fn visit(&self, piece: u64, visit: &mut dyn FnMut(&Class)) -> Result<u64, ProbeError> {
        self.instructions.dispatch(self.id.board, self.id.rules, PieceScan { scan: self, piece, visit })
    }
}

impl fmt::Debug for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scan").field("id", &self.id).field("filter", &self.filter).finish_non_exhaustive()
    }
}
