//! What can be wrong with a board, a rule set, a slice or a placing of stones.

use super::{Board, Color, Point};

/// A board, rule set, slice or position that the game does not have.
///
/// ```
/// # use fanorona_rules as fanorona;
/// let error = "8x5".parse::<fanorona::Board>().unwrap_err();
/// assert!(error.to_string().contains("odd"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A board needs a centre.
    #[error("a board has an odd number of columns and of rows, and {0}x{1} has not")]
    EvenBoard(usize, usize),
    /// Too few or too many columns, rows or points.
    #[error("a board has at most 13 columns, at most 13 rows and 3 to 65 points, and {0}x{1} has not")]
    BoardSize(usize, usize),
    /// Neither a board's name nor a size.
    #[error("unknown board {0:?}: give sivy, dimy, catat, or columns x rows such as 7x5")]
    UnknownBoard(String),
    /// The name of another game.
    #[error("Fanorona-telo is a game of three in a row, not a form of this game")]
    Telo,
    /// Not the name of a rule set.
    #[error("unknown rules {0:?}: give standard, forced-chain, single-capture or approach-only")]
    UnknownRules(String),
    /// Not two stone counts.
    #[error("{0:?} is not a slice: give the mover's and the opponent's stones, 1 to 32 each, as in 4v3")]
    BadSlice(String),
    /// A stone beyond the edge.
    #[error("{0} is not a point of the {1} board")]
    OffBoard(Point, Board),
    /// A bitboard has a bit that stands for no point.
    #[error("bit {0} is not a point of the {1} board, whose last is bit {last}", last = .1.size() - 1)]
    BitOffBoard(u32, Board),
    /// Two stones on one point.
    #[error("{0} holds two stones")]
    Occupied(Point),
    /// An empty board.
    #[error("the position has no stones")]
    NoStones,
    /// More stones than the side starts with.
    #[error("{0} has {1} stones, but a side starts with {most} on the {2} board", most = .2.stones_per_side())]
    TooManyStones(Color, u32, Board),
}
