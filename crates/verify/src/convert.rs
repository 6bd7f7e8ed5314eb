//! Between the program's types and the audit's, which shares none with it.

use fanorona_audit::{self as audit, Entry, Game, Processor, ReadError};
use fanorona_rules::{
    Bits, Board, Color, Grid, Instructions, Kernel, Outcome, Position, Rules, Slice, Stones, Task, Value,
};

use crate::VerifyError;

const RULE_SETS: [(Rules, audit::Rules); 4] = [
    (Rules::Standard, audit::Rules::Standard),
    (Rules::ForcedChain, audit::Rules::ForcedChain),
    (Rules::SingleCapture, audit::Rules::SingleCapture),
    (Rules::ApproachOnly, audit::Rules::ApproachOnly),
];

pub fn game(board: Board, rules: Rules) -> Game {
    let rules = RULE_SETS.iter().find(|pair| pair.0 == rules);
    rules
        .and_then(|pair| Game::new(board.columns() as u8, board.rows() as u8, pair.1))
        .expect("both know the same games")
}

pub fn board_and_rules(game: Game) -> (Board, Rules) {
    let (columns, rows, rules) = game.parameters();
    let rules = RULE_SETS.iter().find(|pair| pair.1 == rules).map(|pair| pair.0);
    Board::new(columns.into(), rows.into()).ok().zip(rules).expect("both know the same games")
}

pub fn audit_slice(slice: Slice) -> audit::Slice {
    audit::Slice { mover: slice.mover(), opponent: slice.opponent() }
}

pub fn slice(slice: audit::Slice) -> Slice {
    Slice::new(slice.mover, slice.opponent).expect("the audit names only slices of a board")
}

#[inline(always)]
pub fn audit_stones<S: audit::Bits>(stones: Stones<impl Bits>) -> audit::Stones<S> {
    audit::Stones { mover: stones.mover.wide(), opponent: stones.opponent.wide() }.cast()
}

#[inline(always)]
pub fn stones<S: Bits>(stones: audit::Stones<impl audit::Bits>) -> Stones<S> {
    let audit::Stones { mover, opponent } = stones.cast::<u128>();
    Stones { mover: S::narrow(mover), opponent: S::narrow(opponent) }
}

/// The position with White as its mover.
pub fn position(board: Board, of: audit::Stones<impl audit::Bits>) -> Position {
    Position::from_stones(board, stones::<u128>(of), Color::White)
}

#[inline(always)]
pub fn entry(value: Value, distance: u16) -> Entry {
    Entry::new([audit::Value::Loss, audit::Value::Draw, audit::Value::Win][value as usize], distance)
}

/// The outcome that has an entry's score.
#[inline(always)]
pub fn outcome(score: i32) -> Outcome {
    let distance = u16::try_from(Entry::DECIDED - score.abs()).unwrap_or(u16::MAX);
    match score {
        ..0 => Outcome::Loss(distance),
        0 => Outcome::Draw,
        1.. => Outcome::Win(distance),
    }
}

/// An error in the form in which it passes through the audit.
pub fn stop(error: impl Into<VerifyError>) -> ReadError {
    Box::new(error.into())
}

/// The inverse of [`stop`].
pub fn stopped(error: ReadError) -> VerifyError {
    *error.downcast().expect("the audit only hands back the errors that it is given")
}

/// A kernel's instructions, lent to the audit.
#[derive(Clone, Copy)]
pub struct Cpu<K>(pub K);

impl<K: Kernel> Processor for Cpu<K> {
    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.0.run(work)
    }

    #[inline(always)]
    fn prefetch<T>(self, item: &T) {
        self.0.prefetch(item);
    }
}

/// A [`Task`] that also needs the audit's name, `S`, for the kernel's word.
pub trait AuditTask: Sized {
    type Output;

    fn run<K: Kernel, S: audit::Bits>(self, grid: Grid<K>) -> Self::Output;

    fn dispatch(self, instructions: Instructions, board: Board, rules: Rules) -> Self::Output {
        struct WithWord<T>(T);

        impl<T: AuditTask> Task for WithWord<T> {
            type Output = T::Output;

            fn run<K: Kernel>(self, grid: Grid<K>) -> T::Output {
                if const { size_of::<K::Set>() == 8 } {
                    self.0.run::<K, u64>(grid)
                } else {
                    self.0.run::<K, u128>(grid)
                }
            }
        }

        instructions.dispatch(board, rules, WithWord(self))
    }
}
