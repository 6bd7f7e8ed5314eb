//! A certificate's sets as a strategy to play.

use fanorona_audit::set::Numbering;
use fanorona_rules::{Board, Grid, Portable, Position, Rules, SliceSet, Stones};
use fanorona_tables::tablebase::{ProbeError, Tablebase};
use fanorona_verify::certificate::Set;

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
    /// Sets of this board and rule set.
    pub fn new(board: Board, rules: Rules, sets: Vec<Set>) -> Self {
        let resting = sets.iter().flat_map(|set| &set.slices).flat_map(|slice| slice.reachable(board)).collect();
        Self { board, rules, sets, numbering: Numbering::new(board.size()), resting }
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

    /// Whether the strategy shows that the side to move cannot win, and has an answer to whatever he plays: a turn to
    /// a position of which this holds too.
    pub fn is_safe(&self, position: &Position, tables: &Tablebase) -> Result<bool, ProbeError> {
        Ok(self.contains(position) || Leaves::new(self.grid(), tables, &self.resting).is_safe(position.stones())?)
    }

    fn grid(&self) -> Grid<Portable<u128>> {
        Grid::new(Portable::default(), self.board, self.rules)
    }
}
