//! Puzzles: endings from the tables in which only one turn wins, or only one holds the draw.
//!
//! A browser fetches each block of a table that is read, so the search keeps to few blocks. A table is ordered by the
//! stones of the side that waits. The search therefore holds one side's stones still, and tries many places for the
//! other side's. Going through the table in order would find only neighbours of one position.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fastrand::Rng;

use super::{Game, Status, play_out};
use fanorona_oracle::{Analysis, Inquiry, Oracle, OracleError, ProvedTurn, Purpose};
use fanorona_platform::Limits;
use fanorona_rules::{Board, Color, Point, Position, Rules, Slice, Turn, Value, Variant};
use fanorona_tables::table::Kind;
use fanorona_tables::{ProbeError, Tablebase};

/// How many places of the other side are tried against one side's stones.
const TRIES_PER_ANCHOR: usize = 1_000;
/// Small tables may hold no puzzle of a kind, so the search ends after holding this many sets of stones still.
const MAX_ANCHORS: usize = 200;
/// Zugzwangs are rarer.
const MAX_ZUGZWANG_ANCHORS: usize = 600;
/// With fewer turns to choose from, guessing would do.
const MIN_CHOICES: usize = 3;
/// With more stones, a position is too crowded to be read at a glance.
const MAX_STONES: u32 = 8;
/// The most stones of the sets `All` and `Zugzwang` where the tables are fetched. Lines in larger slices cost megabytes, while all the
/// tables up to this size are small enough to keep for play offline.
const MAX_REMOTE_STONES: u32 = 6;
/// No sheet could print a longer line.
const MAX_LENGTH: usize = 200;

/// How hard a puzzle is, which depends on the length of its solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Difficulty {
    /// 3 to 5 turns. Only here may the answer be simply the turn that captures the most.
    Easy,
    /// 6 to 15 turns.
    Medium,
    /// 16 to 200 turns.
    Hard,
}

impl Difficulty {
    /// The turns of both sides in the best line. Where a draw is held, those of the longest loss after a wrong turn.
    fn length(self) -> RangeInclusive<usize> {
        match self {
            Self::Easy => 3..=5,
            Self::Medium => 6..=15,
            Self::Hard => 16..=MAX_LENGTH,
        }
    }
}

/// The endings that puzzles are drawn from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PuzzleSet {
    /// The largest installed slices whose sides differ by one stone at most.
    All,
    /// The traditional ending of three stones against five.
    ThreeAgainstFive,
    /// Endings as in `All` whose solution puts the opponent in zugzwang: he has no capture, and would do better if he
    /// could pass.
    Zugzwang,
}

impl PuzzleSet {
    /// The slices that the set may draw on, smallest first.
    pub fn slices(self, board: Board) -> Vec<Slice> {
        let is_in_set = |slice: &Slice| match self {
            Self::All | Self::Zugzwang => slice.mover() >= 2 && slice.mover().abs_diff(slice.opponent()) <= 1,
            Self::ThreeAgainstFive => (slice.mover(), slice.opponent()) == (3, 5),
        };
        Slice::up_to(board, MAX_STONES).into_iter().filter(is_in_set).collect()
    }

    /// The slices to draw from now: those within two stones of the largest that is installed with its distances. The
    /// set of zugzwangs keeps the smaller ones too, since the larger have hardly any that end the game soon.
    pub fn installed(self, tables: &Tablebase, board: Board, rules: Rules) -> Vec<Slice> {
        let (inventory, mut slices) = (tables.inventory(board, rules), self.slices(board));
        slices.retain(|&slice| {
            [Kind::Values, Kind::Distances].iter().all(|&it| inventory.missing(&[slice], it).is_empty())
        });
        let is_dear = self != Self::ThreeAgainstFive && tables.storage().is_remote();
        slices.retain(|slice| !is_dear || slice.stones() <= MAX_REMOTE_STONES);
        let most_stones = slices.last().map_or(0, |slice| slice.stones());
        slices.retain(|slice| self == Self::Zugzwang || slice.stones() + 2 >= most_stones);
        slices
    }
}

/// A position in which only one of three or more turns reaches the goal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Puzzle {
    /// The side to move is the one to solve it.
    pub position: Position,
    /// For a win, the game [played out](play_out) to its end. For a draw, only the turn that holds it.
    pub line: Vec<Turn>,
}

/// Why the search for puzzles has ended.
#[derive(Debug, thiserror::Error)]
pub enum PuzzleError {
    /// A table is damaged, or a part of it is not at hand.
    #[error(transparent)]
    Probe(#[from] ProbeError),
    /// The analysis of a position failed.
    #[error(transparent)]
    Analysis(#[from] OracleError),
}

/// What puzzles to look for, and where.
#[derive(Clone, Copy)]
pub struct PuzzleFinder<'a> {
    /// The oracle, whose tables are searched.
    pub oracle: &'a Oracle,
    /// The board.
    pub board: Board,
    /// The rule set.
    pub rules: Rules,
    /// The kind of ending.
    pub set: PuzzleSet,
    /// The set's [installed](PuzzleSet::installed) slices.
    pub slices: &'a [Slice],
    /// A win or a draw.
    pub goal: Value,
    /// How hard the puzzles are.
    pub difficulty: Difficulty,
    /// Raised to end the search with the puzzles that it has.
    pub stop: &'a AtomicBool,
}

impl PuzzleFinder<'_> {
    /// Up to `count` puzzles. The same seed and slices give the same ones: a block that is not at hand is an error,
    /// since passing over it would make the result depend on what a browser happens to have fetched.
    pub fn find(&self, count: usize, seed: u64) -> Result<Vec<Puzzle>, PuzzleError> {
        let (mut rng, mut puzzles) = (Rng::with_seed(seed), Vec::new());
        for _ in 0..if self.set == PuzzleSet::Zugzwang { MAX_ZUGZWANG_ANCHORS } else { MAX_ANCHORS } {
            let wants_more = puzzles.len() < count && !self.stop.load(Relaxed);
            let Some(&slice) = self.slices.get(below(self.slices.len(), &mut rng)).filter(|_| wants_more) else {
                break;
            };
            let found = self.around_an_anchor(slice, &mut rng)?;
            puzzles.extend(found.filter(|puzzle| !puzzles.contains(puzzle)));
        }
        Ok(puzzles)
    }

    /// Places one side at random, and looks for a place of the other side that makes a puzzle.
    ///
    /// Wins are rare, so most tries end at the position's own value: holding the opponent still keeps that in one
    /// block. Draws are common, so most tries end at the values of the turns: holding the mover still keeps those in
    /// one block a turn.
    fn around_an_anchor(&self, slice: Slice, rng: &mut Rng) -> Result<Option<Puzzle>, PuzzleError> {
        let mover = if rng.bool() { Color::White } else { Color::Black };
        let (held, held_count) =
            if self.goal == Value::Win { (!mover, slice.opponent()) } else { (mover, slice.mover()) };
        let mut points: Vec<Point> = self.board.points().collect();
        shuffle(&mut points, rng);
        for _ in 0..TRIES_PER_ANCHOR {
            shuffle(&mut points[held_count as usize..], rng);
            let colors = (0..slice.stones()).map(|at| if at < held_count { held } else { !held });
            let position = Position::new(self.board, points.iter().copied().zip(colors), mover);
            let position = position.expect("an installed slice fits its board");
            if self.is_promising(&position)?
                && let Some(puzzle) = self.puzzle(position)?
            {
                return Ok(Some(puzzle));
            }
        }
        Ok(None)
    }

    /// Whether just one of enough turns reaches the goal, in the way that the set asks for. This reads far fewer blocks than
    /// an analysis would.
    fn is_promising(&self, position: &Position) -> Result<bool, ProbeError> {
        let Self { board, rules, goal, difficulty, .. } = *self;
        let tables = self.oracle.tables();
        if goal == Value::Win {
            let probe = tables.probe_dtc(position, rules)?;
            if probe.value != goal || probe.dtc.is_some_and(|dtc| usize::from(dtc) > *difficulty.length().end()) {
                return Ok(false);
            }
        }
        // A sacrifice's value lies in other slices, so it is read last.
        let mut successors = Variant::plain(board, rules).successors(position);
        successors.sort_by_cached_key(|after| !after.is_quiet(rules));
        let (mut solution, mut missing) = (None, None);
        for after in &successors {
            match tables.value(after, rules) {
                Ok(value) if -value >= goal && solution.replace(after).is_some() => return Ok(false),
                Ok(_) => {}
                // The other turns are still read, so that a browser fetches their blocks together.
                Err(error) => missing = Some(error),
            }
        }
        match missing.map_or(Ok(solution.filter(|_| successors.len() >= MIN_CHOICES)), Err)? {
            Some(after) if self.set == PuzzleSet::Zugzwang => {
                Ok(after.is_quiet(rules) && after.slice().is_some() && tables.value(&after.passed(), rules)? < goal)
            }
            solution => Ok(solution.is_some()),
        }
    }

    /// A promising position as a puzzle, if it is as hard as is wanted.
    fn puzzle(&self, position: Position) -> Result<Option<Puzzle>, OracleError> {
        let Self { oracle, rules, goal, difficulty, stop, .. } = *self;
        let (mut game, inquiry) = (Game::new(position, rules), Inquiry::new(Purpose::Turns, Limits::nodes(0), stop));
        let answer = Analysis::new(Some(oracle), &game.so_far(), &inquiry).into_answer()?;
        let (right, wrong): (Vec<_>, Vec<_>) = answer.turns.iter().partition(|it| it.proved.bounds.high >= goal);
        let (Some(solution), Some(longest_loss)) = (right.first(), wrong.first()) else { return Ok(None) };
        let taken = |turn: &ProvedTurn| turn.turn.captured().count();
        let is_greedy = wrong.iter().all(|other| taken(other) < taken(solution));
        if answer.proved.value() != Some(goal) || (is_greedy && difficulty != Difficulty::Easy) {
            return Ok(None);
        } else if goal == Value::Draw {
            game.push(longest_loss.turn.clone());
        }
        let line = play_out(oracle, &mut game, *difficulty.length().end(), stop)?;
        let fits = matches!(game.status(), Status::Won(_)) && difficulty.length().contains(&line.len());
        Ok(fits.then(|| Puzzle { position, line: if goal == Value::Win { line } else { vec![solution.turn.clone()] } }))
    }
}

/// A random number below `count`, or 0 if that is 0. fastrand's own choices and shuffles draw as many bits as a `usize`
/// has, so with them a seed would give other puzzles in a browser.
fn below(count: usize, rng: &mut Rng) -> usize {
    rng.u64(..count.max(1) as u64) as usize
}

fn shuffle(points: &mut [Point], rng: &mut Rng) {
    for last in 1..points.len() {
        points.swap(last, below(last + 1, rng));
    }
}
