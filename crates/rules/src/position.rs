//! Stones on a board, and the side to move.

use crate::{Bits, Board, Color, Point, SetupError, Slice, Stones};

/// The state of a game between two turns.
///
/// ```
/// # use fanorona_rules as fanorona;
/// use fanorona::{Board, Color, Position, Rules};
///
/// let start = Position::start(Board::SIVY);
/// let openings = start.turns(Rules::Standard);
/// assert_eq!(openings.len(), 5);
/// assert_eq!(openings[0].after().side_to_move(), Color::Black);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    stones: Stones<u128>,
    board: Board,
    side: Color,
}

impl Position {
    /// A position with the given stones.
    pub fn new(
        board: Board,
        stones: impl IntoIterator<Item = (Point, Color)>,
        side_to_move: Color,
    ) -> Result<Self, SetupError> {
        let (mut mover, mut opponent) = (0, 0);
        for (point, color) in stones {
            let bit = 1 << board.index(point).ok_or(SetupError::OffBoard(point, board))?;
            if (mover | opponent) & bit != 0 {
                return Err(SetupError::Occupied(point));
            }
            *if color == side_to_move { &mut mover } else { &mut opponent } |= bit;
        }
        Self::from_bitboards(board, mover, opponent, side_to_move)
    }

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
        // One count is enough for an ending, and counting is the slowest step on a processor without `popcnt`.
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

    /// The board's set-up, with White to move.
    pub fn start(board: Board) -> Self {
        let (columns, centre) = (board.columns() as u32, board.size() / 2);
        let middle_row = centre - columns / 2;
        let mut stones = Stones::<u128>::default();
        // The half after the centre is the half before it, turned by 180 degrees and with the colours swapped.
        for index in 0..centre {
            let (here, opposite) = (u128::point(index), u128::point(2 * centre - index));
            let white = index < middle_row || (index - middle_row) % 2 == 1;
            stones.mover |= if white { here } else { opposite };
            stones.opponent |= if white { opposite } else { here };
        }
        Self::from_stones(board, stones, Color::White)
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// Whose turn it is.
    pub fn side_to_move(&self) -> Color {
        self.side
    }

    /// The stone on a point, if any.
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        let bit = u128::point(self.board.index(point)?);
        [self.side, !self.side].into_iter().find(|&color| (self.set_of(color) & bit).any())
    }

    /// The number of a side's stones.
    pub fn count(&self, color: Color) -> u32 {
        self.set_of(color).count()
    }

    /// The stones of both sides. A turn is a capture exactly if it lowers this count.
    pub fn stone_count(&self) -> u32 {
        self.stones.both().count()
    }

    /// The slice that holds the position; `None` once a side has no stone.
    pub fn slice(&self) -> Option<Slice> {
        self.stones.slice()
    }

    /// The same stones with the other side to move, as if the mover could pass.
    #[must_use]
    pub fn passed(&self) -> Self {
        Self { stones: self.stones.passed(), board: self.board, side: !self.side }
    }

    /// As [`from_bitboards`](Self::from_bitboards), but unchecked. The sets must be disjoint and on the board, and
    /// neither may have more stones than a side starts with.
    #[inline]
    pub fn from_stones<S: Bits>(board: Board, stones: Stones<S>, side: Color) -> Self {
        Self { stones: Stones { mover: stones.mover.wide(), opponent: stones.opponent.wide() }, board, side }
    }

    /// The stones of the mover and the opponent, as searches and tables take them. `S` must be wide enough for the board.
    #[inline(always)]
    pub fn stones<S: Bits>(&self) -> Stones<S> {
        Stones { mover: S::narrow(self.stones.mover), opponent: S::narrow(self.stones.opponent) }
    }

    /// The bitboard of one side.
    pub fn set_of(&self, color: Color) -> u128 {
        if color == self.side { self.stones.mover } else { self.stones.opponent }
    }
}
