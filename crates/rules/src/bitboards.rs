//! Positions as two bitboards, and their successors with no allocation: what another program's search needs.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use super::{Board, Color, Grid, Instructions, Kernel, Position, Rules, SetupError, Stones, Task};

/// Chosen once, since the choice reads the environment.
static INSTRUCTIONS: LazyLock<Instructions> = LazyLock::new(Instructions::default);

impl Position {
    /// The position with the stones of the side to move and those of its opponent. Bit `row * columns + column` stands
    /// for a point, so `a1` is bit 0.
    ///
    /// ```
    /// # use fanorona_rules as fanorona;
    /// use fanorona::{Board, Color, Position};
    ///
    /// let position = Position::from_bitboards(Board::DIMY, 0b11, 1 << 24, Color::White)?;
    /// assert_eq!(position.to_string(), "4B/5/5/5/WW3 w");
    /// assert_eq!(position.bitboards(), (0b11, 1 << 24));
    /// # Ok::<(), fanorona::SetupError>(())
    /// ```
    #[inline]
    pub fn from_bitboards(board: Board, mover: u128, opponent: u128, side_to_move: Color) -> Result<Self, SetupError> {
        let position = Self::from_stones(board, Stones { mover, opponent }, side_to_move);
        let both = mover | opponent;
        // One count is enough for an ending, and is the dearest step where the processor has no instruction for it.
        let fits = both.count_ones() <= board.stones_per_side()
            || mover.count_ones().max(opponent.count_ones()) <= board.stones_per_side();
        if both >> board.size() == 0 && mover & opponent == 0 && both != 0 && fits {
            Ok(position)
        } else {
            Err(position.setup_error())
        }
    }

    /// The bitboards of the side to move and of its opponent, as [`from_bitboards`](Self::from_bitboards) takes them.
    #[inline]
    pub fn bitboards(&self) -> (u128, u128) {
        let Stones { mover, opponent } = self.stones();
        (mover, opponent)
    }

    /// Whether the side to move has no capture.
    ///
    /// ```
    /// # use fanorona_rules as fanorona;
    /// use fanorona::{Board, Position, Rules};
    ///
    /// assert!(!Position::start(Board::SIVY).is_quiet(Rules::Standard));
    /// ```
    pub fn is_quiet(&self, rules: Rules) -> bool {
        INSTRUCTIONS.dispatch(self.board(), rules, IsQuiet(self))
    }

    /// Shows `visit` the position after each legal turn, until it breaks. Nothing is allocated.
    ///
    /// Two paths to one position are two visits. The order is fixed, but is not that of [`turns`](Self::turns).
    ///
    /// ```
    /// # use fanorona_rules as fanorona;
    /// use std::ops::ControlFlow;
    /// use fanorona::{Board, Color, Position, Rules};
    ///
    /// let mut fewest = u32::MAX;
    /// let _ = Position::start(Board::SIVY).for_each_successor(Rules::Standard, |after| {
    ///     fewest = fewest.min(after.count(Color::Black));
    ///     ControlFlow::Continue(())
    /// });
    /// assert_eq!(fewest, 20);
    /// ```
    pub fn for_each_successor(
        &self,
        rules: Rules,
        mut visit: impl FnMut(Position) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.visit_successors(rules, &mut visit)
    }

    /// Not generic, so that the kernels are compiled once, here.
    fn visit_successors(&self, rules: Rules, visit: &mut dyn FnMut(Position) -> ControlFlow<()>) -> ControlFlow<()> {
        INSTRUCTIONS.dispatch(self.board(), rules, Successors(self, visit))
    }

    /// What is wrong with bitboards that were refused.
    #[cold]
    fn setup_error(self) -> SetupError {
        let (board, (mover, opponent), side) = (self.board(), self.bitboards(), self.side_to_move());
        let beyond = (mover | opponent) >> board.size();
        if beyond != 0 {
            SetupError::BitOffBoard(board.size() + beyond.trailing_zeros(), board)
        } else if mover & opponent != 0 {
            SetupError::Occupied(board.point((mover & opponent).trailing_zeros()))
        } else if mover | opponent == 0 {
            SetupError::NoStones
        } else {
            let larger = if self.count(side) > self.count(!side) { side } else { !side };
            SetupError::TooManyStones(larger, self.count(larger), board)
        }
    }
}

struct IsQuiet<'a>(&'a Position);

impl Task for IsQuiet<'_> {
    type Output = bool;

    fn run<K: Kernel>(self, grid: Grid<K>) -> bool {
        grid.kernel.run(
            #[inline(always)]
            || grid.is_quiet(self.0.stones()),
        )
    }
}

struct Successors<'a>(&'a Position, &'a mut dyn FnMut(Position) -> ControlFlow<()>);

impl Task for Successors<'_> {
    type Output = ControlFlow<()>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> ControlFlow<()> {
        let Self(position, visit) = self;
        let (board, side) = (position.board(), !position.side_to_move());
        grid.kernel.run(
            #[inline(always)]
            || grid.successors(position.stones(), |after| visit(Position::from_stones(board, after, side))),
        )
    }
}
