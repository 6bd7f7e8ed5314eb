//! Probes of the tables for one form of the game, which keep to a deadline and never fail.

use crate::{Oracle, Proved, Source};
use fanorona_platform::Deadline;
use fanorona_rules::{Position, Slice, Value, Variant};
use fanorona_tables::table::{Kind, TableError};
use fanorona_tables::tablebase::{BUDGET, Bounds, MissingTable, Reader};

/// As many stones as the largest tables of sivy have.
const ENDING_STONES: u32 = 9;

/// Whether a position has so few stones that a player could expect tables for it, and should hear of their lack.
pub fn is_ending(position: &Position) -> bool {
    position.slice().is_some_and(|slice| slice.stones() <= ENDING_STONES)
}

/// Probes for one game. What a missing or damaged table would have said is unknown, and the table is noted.
pub struct Lookup<'a> {
    oracle: Option<&'a Oracle>,
    reader: Option<Box<dyn Reader<'a> + 'a>>,
    pub(super) variant: Variant,
    deadline: Option<Deadline<'a>>,
    /// The work of all probes so far, in positions generated.
    pub work: u64,
    /// The first table that could not be used.
    pub damage: Option<TableError>,
}

impl<'a> Lookup<'a> {
    /// Probes of an oracle's tables, with no deadline yet. With no oracle, only finished games have a value.
    pub fn new(oracle: Option<&'a Oracle>, variant: Variant) -> Self {
        let reader = oracle.map(|oracle| oracle.tables().reader(variant.board, variant.rules));
        Self { oracle, reader, variant, deadline: None, work: 0, damage: None }
    }

    /// Sets the deadline after which probes give what they have so far.
    pub fn set_deadline(&mut self, deadline: Deadline<'a>) {
        self.deadline = Some(deadline);
        self.reader.iter_mut().for_each(|reader| reader.set_deadline(deadline));
    }

    /// Whether the deadline has passed.
    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(Deadline::has_passed)
    }

    /// What the rules or the tables show of the mover's value. Where tables are missing, the search over captures gives
    /// up after a `share` of a lone probe's budget.
    pub fn proved(&mut self, position: &Position, share: f64) -> Proved {
        if let Some(winner) = self.variant.winner(position) {
            let value = if winner == position.side_to_move() { Value::Win } else { Value::Loss };
            return Proved::new(Bounds::exactly(value), Source::Rules);
        }
        let bounds =
            self.ask(position, |reader| reader.bounds(position, ((share * BUDGET as f64) as u64).max(1)).map(Some));
        self.work += 1 + self.reader.as_ref().map_or(0, |reader| reader.work());
        Proved::new(bounds.unwrap_or(Bounds::ANY), Source::Tables)
    }

    /// The largest table that the last call of [`proved`](Self::proved) looked for in vain.
    pub(super) fn missed(&self) -> Option<MissingTable> {
        self.reader.as_ref()?.missed()
    }

    /// The dtc of a position whose value is known.
    pub fn dtc(&mut self, position: &Position, value: Value) -> Option<u16> {
        let is_over = value != Value::Draw && self.variant.winner(position).is_some();
        if is_over { Some(0) } else { self.ask(position, |reader| reader.dtc(position, value)) }
    }

    /// The dte of a position whose value is known, if there is time to find it.
    pub fn dte(&mut self, position: &Position, value: Value) -> Option<u16> {
        if self.is_late() { None } else { self.ask(position, |reader| reader.dte(position, value)) }
    }

    /// The longest dtc of a slice, if it is installed.
    pub(super) fn longest_dtc(&mut self, slice: Slice) -> Option<u16> {
        self.note(|reader| reader.longest_dtc(slice))
    }

    /// Those of some slices whose values are installed.
    pub(super) fn installed(&self, slices: impl Iterator<Item = Slice>) -> Vec<Slice> {
        let inventory = self.oracle.map(|oracle| oracle.tables().inventory(self.variant.board, self.variant.rules));
        slices.filter(|&slice| inventory.as_ref().is_some_and(|it| it.has(slice, Kind::Values))).collect()
    }

    /// One of a slice's files, if the folder lacks it.
    pub(super) fn lacking(&self, slice: Slice, kind: Kind) -> Option<MissingTable> {
        let installed = self.oracle?.tables().inventory(self.variant.board, self.variant.rules);
        Some(self.reader.as_ref()?.lacking(slice, kind)).filter(|_| !installed.has(slice, kind))
    }

    /// Puts a question about a position to the tables, unless the vela is on there, which they do not know.
    fn ask<T>(&mut self, position: &Position, question: impl FnOnce(&mut dyn Reader<'a>) -> Read<T>) -> Option<T> {
        if self.variant.vela_at(position).is_some() { None } else { self.note(question) }
    }

    /// Puts a question to the tables, and notes any damage that it meets.
    fn note<T>(&mut self, question: impl FnOnce(&mut dyn Reader<'a>) -> Read<T>) -> Option<T> {
        question(self.reader.as_deref_mut()?).unwrap_or_else(|error| {
            self.damage.get_or_insert(error);
            None
        })
    }
}

/// What the tables say, if they say anything.
type Read<T> = Result<Option<T>, TableError>;
