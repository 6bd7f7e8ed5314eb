//! A certificate's sets as a strategy to play.

use std::path::Path;

use fanorona_audit::set::Numbering;
use fanorona_rules::{Board, Grid, Portable, Position, Rules, Slice, SliceSet, Stones, Turn};
use fanorona_tables::tablebase::{ProbeError, Tablebase};
use fanorona_verify::certificate::{Certificate, CertificateFault, Set};

use super::leaves::Leaves;

/// Positions that the side to move cannot win, and a turn back to them from wherever he goes.
///
/// Nothing is unpacked in advance. A look-up unpacks one small block.
pub struct SafeSet {
    board: Board,
    rules: Rules,
    sets: Vec<Set>,
    numbering: Numbering,
    resting: SliceSet,
}

impl SafeSet {
    /// The sets of a certificate's file. One of version 1 has none.
    pub fn open(path: &Path) -> Result<Self, CertificateFault> {
        let Certificate { board, rules, sets, .. } = Certificate::read(path)?;
        Ok(Self::new(board, rules, sets))
    }

    /// Sets of this board and rule set.
    pub fn new(board: Board, rules: Rules, sets: Vec<Set>) -> Self {
        let resting = sets.iter().flat_map(|set| &set.slices).flat_map(|slice| slice.reachable(board)).collect();
        Self { board, rules, sets, numbering: Numbering::new(board.size()), resting }
    }

    /// The board and the rule set that it is for.
    pub fn game(&self) -> (Board, Rules) {
        (self.board, self.rules)
    }

    /// Every slice whose values the strategy may need.
    pub fn slices(&self) -> Vec<Slice> {
        Slice::up_to(self.board, u32::MAX).into_iter().filter(|&slice| self.resting.contains(slice)).collect()
    }

    /// Whether a position is listed, in any orientation and either colour. Its side to move then cannot win.
    pub fn contains(&self, position: &Position) -> bool {
        if position.board() != self.board {
            return false;
        }
        let Stones { mover, opponent } = self.grid().symmetries().canonical(position.stones());
        let number = self.numbering.number(fanorona_audit::Stones { mover, opponent });
        self.sets.iter().any(|set| {
            let block = set.blocks[..set.blocks.partition_point(|block| block.first <= number)].last();
            block.is_some_and(|block| block.numbers().is_ok_and(|numbers| numbers.binary_search(&number).is_ok()))
        })
    }

    pub fn is_empty(&self) -> bool {
        self.sets.is_empty()
    }

    /// Whether the strategy shows that the side to move cannot win, and has an answer to whatever he plays.
    pub fn is_safe(&self, position: &Position, tables: &Tablebase) -> Result<bool, ProbeError> {
        Ok(self.contains(position) || Leaves::new(self.grid(), tables, &self.resting).is_safe(position.stones())?)
    }

    /// A turn that does not lose: into the set, into its tables, or into an exchange of captures that ends in them.
    ///
    /// There is one in a root under `not-loss`, after any turn from a root under `not-win`, and after any reply to a
    /// turn that it gave, until the game is over.
    pub fn safe_turn(&self, position: &Position, tables: &Tablebase) -> Result<Option<Turn>, ProbeError> {
        let mut turns = if position.board() == self.board { position.turns(self.rules) } else { Vec::new() };
        // The largest captures are the likeliest to be safe.
        turns.sort_by_key(|turn| turn.after().stones::<u128>().mover.count_ones());
        let is_listed = |after: Position| !self.resting.settles(after.stones::<u128>()) && self.contains(&after);
        if let Some(place) = turns.iter().position(|turn| is_listed(turn.after())) {
            return Ok(Some(turns.swap_remove(place)));
        }
        let mut leaves = Leaves::new(self.grid(), tables, &self.resting);
        for turn in turns {
            if leaves.is_safe(turn.after().stones())? {
                return Ok(Some(turn));
            }
        }
        Ok(None)
    }

    fn grid(&self) -> Grid<Portable<u128>> {
        Grid::new(Portable::default(), self.board, self.rules)
    }
}
