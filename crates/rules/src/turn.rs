//! Whole turns with their paths, as players see them. Searches use [`Grid`], which gives only results.

use super::chain::Chain;
use super::{Bits, Grid, Point, Portable, Position, Rules, Stones};

/// How a step captures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Capture {
    /// Takes the run of stones straight ahead.
    Approach,
    /// Takes the run of stones straight behind the step's origin.
    Withdrawal,
}

/// One step of a [`Turn`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Step {
    /// Where the stone lands.
    pub to: Point,
    /// `None` for a paika.
    pub capture: Option<Capture>,
}

/// A legal turn of some position: a paika, or a chain of one or more captures.
///
/// ```
/// # use fanorona_rules as fanorona;
/// use fanorona::{Board, Position, Rules};
///
/// let turn = &Position::start(Board::SIVY).turns(Rules::Standard)[0];
/// assert_eq!(turn.origin().to_string(), "d2");
/// assert_eq!(turn.steps()[0].to.to_string(), "e3");
/// assert_eq!(turn.captured().count(), 2);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Turn {
    origin: Point,
    steps: Box<[Step]>,
    captured: u128,
    after: Position,
}

impl Turn {
    /// The caller vouches that the steps are legal and lead to `after`.
    pub(super) fn new(before: &Position, origin: u32, steps: &[Step], after: Stones<u128>) -> Self {
        Self {
            origin: before.board().point(origin),
            steps: steps.into(),
            captured: before.stones::<u128>().opponent ^ after.mover,
            after: Position::from_stones(before.board(), after, !before.side_to_move()),
        }
    }

    /// Where the stone stood.
    pub fn origin(&self) -> Point {
        self.origin
    }

    /// The steps, of which there is at least one.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The points of the captured stones, row by row from `a1`.
    pub fn captured(&self) -> impl Iterator<Item = Point> + use<> {
        let board = self.after.board();
        self.captured.points().map(move |index| board.point(index))
    }

    /// Whether the turn captures.
    pub fn is_capture(&self) -> bool {
        self.captured.any()
    }

    /// The position that the turn leads to.
    pub fn after(&self) -> Position {
        self.after
    }
}

/// Whether a turn that starts from a point with these steps is of interest, and so worth following further.
pub(super) type Wanted<'a> = &'a dyn Fn(Point, &[Step]) -> bool;

pub(super) fn legal_turns(position: &Position, rules: Rules, wanted: Wanted) -> Vec<Turn> {
    let stones = position.stones::<u128>();
    if stones.slice().is_none() {
        return Vec::new();
    }
    let grid = Grid::new(Portable::<u128>::default(), position.board(), rules);
    let mut lister = Lister { grid, position, wanted, path: Vec::new(), turns: Vec::new() };
    let capturers = grid.capturers(stones);
    for origin in capturers.points() {
        lister.extend(origin, grid.begin_chain(stones, origin));
    }
    if !capturers.any() {
        for origin in stones.mover.points() {
            for to in (grid.neighbours(origin) & !stones.both()).points() {
                let steps = [Step { to: position.board().point(to), capture: None }];
                if wanted(position.board().point(origin), &steps) {
                    lister.turns.push(Turn::new(position, origin, &steps, stones.after_step(origin, to)));
                }
            }
        }
    }
    lister.turns
}

struct Lister<'a> {
    grid: Grid<Portable<u128>>,
    position: &'a Position,
    wanted: Wanted<'a>,
    path: Vec<Step>,
    turns: Vec<Turn>,
}

impl Lister<'_> {
    fn extend(&mut self, origin: u32, chain: Chain<u128>) {
        for option in chain.options() {
            let next = self.grid.extend_chain(chain, option);
            self.path
                .push(Step { to: self.position.board().point(next.at), capture: Some(Chain::<u128>::kind(option)) });
            if (self.wanted)(self.position.board().point(origin), &self.path) {
                if self.grid.may_stop(next) {
                    self.turns.push(Turn::new(self.position, origin, &self.path, next.result()));
                }
                self.extend(origin, next);
            }
            self.path.pop();
        }
    }
}
