//! The lines of a board as masks and tables, worked out once.

use std::array;
use std::sync::OnceLock;

use super::{Bits, Board, Point, Symmetries};

/// The directions as (column, row) steps, in the order of the bits that they lead to. The opposite
/// of direction `d` is `7 - d`.
const DIRECTIONS: [(isize, isize); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// Everything about a board that does not depend on the stones.
pub struct Geometry<S> {
    pub board: Board,
    pub all: S,
    /// For each of the four axes, by how many bits a step along it rises.
    pub strides: [u32; 4],
    /// For each axis, the points that have a line to a next point.
    pub pairs: [S; 4],
    /// For each axis, the points that have a line through two more.
    pub triples: [S; 4],
    pub nodes: Vec<Node<S>>,
    pub symmetries: Symmetries<S>,
}

/// The surroundings of one point. A set of directions is a byte, with bit `d` for direction `d`.
pub struct Node<S> {
    /// The points one step away.
    pub near: S,
    /// The points two steps away along a line.
    pub far: S,
    /// The directions that have a line.
    pub lines: u8,
    /// Where each direction leads.
    pub targets: [u8; 8],
    /// The points that an approach (first eight) or a withdrawal in each direction can take.
    pub runs: [S; 16],
    /// From a subset of `near`, packed, to the directions of its points.
    pub near_directions: [u8; 256],
    /// From a subset of `near`, packed, to the directions that lead straight away from its points.
    pub away_directions: [u8; 256],
    /// From a subset of `far`, packed, to the directions of its points.
    pub far_directions: [u8; 256],
}

/// A word for which geometries are kept, since a static cannot be generic.
pub trait Stored: Sized + 'static {
    /// The board's geometry in this word, which must be wide enough.
    fn geometry(board: Board) -> &'static Geometry<Self>;
}

macro_rules! store_geometries {
    ($word:ty) => {
        impl Stored for $word {
            fn geometry(board: Board) -> &'static Geometry<Self> {
                static KEPT: [[OnceLock<Geometry<$word>>; 7]; 7] = [const { [const { OnceLock::new() }; 7] }; 7];
                KEPT[board.columns() / 2][board.rows() / 2].get_or_init(|| Geometry::new(board))
            }
        }
    };
}

store_geometries!(u64);
store_geometries!(u128);

impl<S: Bits> Geometry<S> {
    fn new(board: Board) -> Self {
        let with_reach = |axis: usize, steps: usize| -> S {
            set_of((0..board.size()).filter(|&from| ray(board, from, 4 + axis).len() >= steps))
        };
        Self {
            board,
            all: set_of(0..board.size()),
            strides: array::from_fn(|axis| {
                let (across, up) = DIRECTIONS[4 + axis];
                (across + up * board.columns() as isize) as u32
            }),
            pairs: array::from_fn(|axis| with_reach(axis, 1)),
            triples: array::from_fn(|axis| with_reach(axis, 2)),
            nodes: (0..board.size()).map(|index| Node::new(board, index)).collect(),
            symmetries: Symmetries::new(board),
        }
    }
}

impl<S: Bits> Node<S> {
    fn new(board: Board, index: u32) -> Self {
        let rays: [Vec<u32>; 8] = array::from_fn(|direction| ray(board, index, direction));
        let ring = |distance: usize| -> S { set_of(rays.iter().filter_map(|ray| ray.get(distance).copied())) };
        let directions = |distance: usize| -> [u8; 256] {
            let present: Vec<usize> = (0..8).filter(|&direction| rays[direction].len() > distance).collect();
            let mut table = [0; 256];
            for packed in 1..1usize << present.len() {
                table[packed] = table[packed & (packed - 1)] | 1 << present[packed.trailing_zeros() as usize];
            }
            table
        };
        let near_directions = directions(0);
        Self {
            near: ring(0),
            far: ring(1),
            lines: near_directions[(1 << ring(0).count()) - 1],
            targets: array::from_fn(|direction| rays[direction].first().map_or(0, |&to| to as u8)),
            runs: array::from_fn(|option| match option {
                0..8 => set_of(rays[option].iter().skip(1).copied()),
                _ => set_of(rays[15 - option].iter().copied()),
            }),
            near_directions,
            away_directions: near_directions.map(u8::reverse_bits),
            far_directions: directions(1),
        }
    }
}

/// The points along a line from `from`, nearest first.
fn ray(board: Board, from: u32, direction: usize) -> Vec<u32> {
    let (origin, (across, up)) = (board.point(from), DIRECTIONS[direction]);
    if across != 0 && up != 0 && !origin.is_strong() {
        return Vec::new();
    }
    let at = |distance: isize| -> Option<u32> {
        let column = origin.column().checked_add_signed(across * distance)?;
        board.index(Point::new(column, origin.row().checked_add_signed(up * distance)?)?)
    };
    (1..).map_while(at).collect()
}

fn set_of<S: Bits>(points: impl Iterator<Item = u32>) -> S {
    points.fold(S::NONE, |set, point| set | S::point(point))
}
