//! A position's successors with no allocation, as another program's search needs them.

use std::ops::ControlFlow;
use std::sync::LazyLock;

use crate::{Grid, Instructions, Kernel, Position, Rules, Task, run_inlined};

/// Chosen once, since the choice reads the environment.
static INSTRUCTIONS: LazyLock<Instructions> = LazyLock::new(Instructions::default);

impl Position {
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

    /// The one of the position's mirror images and rotations that stands for them all: that with the least
    /// [bitboard](Self::bitboards) for the opponent, and then the least for the mover. The side to move stays the same.
    ///
    /// ```
    /// # use fanorona_rules as fanorona;
    /// let position: fanorona::Position = "4B/5/5/5/WW3 w".parse()?;
    /// assert_eq!(position.canonical().to_string(), "4W/4W/5/5/B4 w");
    /// # Ok::<(), fanorona::NotationError>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        INSTRUCTIONS.dispatch(self.board(), Rules::Standard, LeastImage(self))
    }

    /// Calls `visit` with the position after each legal turn, until it breaks. Nothing is allocated.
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

    /// This is not generic, so that the kernels are compiled once in this crate, and not again in each caller's.
    fn visit_successors(&self, rules: Rules, visit: &mut dyn FnMut(Position) -> ControlFlow<()>) -> ControlFlow<()> {
        INSTRUCTIONS.dispatch(self.board(), rules, VisitSuccessors(self, visit))
    }
}

struct IsQuiet<'a>(&'a Position);

impl Task for IsQuiet<'_> {
    type Output = bool;

    fn run<K: Kernel>(self, grid: Grid<K>) -> bool {
        run_inlined!(grid.kernel, || grid.is_quiet(self.0.stones()))
    }
}

struct LeastImage<'a>(&'a Position);

impl Task for LeastImage<'_> {
    type Output = Position;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Position {
        Position::from_stones(grid.board(), grid.symmetries().canonical(self.0.stones()), self.0.side_to_move())
    }
}

struct VisitSuccessors<'a>(&'a Position, &'a mut dyn FnMut(Position) -> ControlFlow<()>);

impl Task for VisitSuccessors<'_> {
    type Output = ControlFlow<()>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> ControlFlow<()> {
        let Self(position, visit) = self;
        let (board, side) = (position.board(), !position.side_to_move());
        run_inlined!(grid.kernel, || grid
            .successors(position.stones(), |after| visit(Position::from_stones(board, after, side))))
    }
}
