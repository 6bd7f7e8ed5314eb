//! Growing a set until every turn from it has an answer.

use std::time::Duration;

use fanorona_certificate::{CertificateFile, Claim, Set};
use fanorona_platform::{Deadline, Instant};
use fanorona_rules::{Bits, Board, Color, Grid, Instructions, Kernel, Position, Slice, Stones, Task};
use rayon::prelude::*;

use super::blocks::{pack, unpack};
use super::choice::{Response, ResponseChooser};
use super::goal::Closure;
use super::leaves::RestingTables;
use super::rows::SetRows;
use crate::proof::{ProofError, successors};

/// The prover's positions that one thread answers at a time.
const CHUNK: usize = 512;
const SAVE_INTERVAL: Duration = Duration::from_secs(600);

/// How far a set has come.
#[derive(Debug, Clone, Copy, Default)]
pub struct Growth {
    /// The positions in the set.
    pub positions: u64,
    /// Those whose turns have not been answered yet.
    pub waiting: u64,
}

/// The set if it is closed, and how far it came.
type Closed = Result<(Option<Set>, Growth), ProofError>;

/// Saves a set's bytes, now and then and at the end. The first argument is the index, in `run`'s `saved`, of the file
/// that the work resumed from, if any.
pub type SaveSet<'a> = &'a dyn Fn(Option<usize>, &[u8]) -> Result<(), ProofError>;

impl Closure<'_> {
    /// Works on rayon's threads until the set is closed or the deadline passes, going on from the first of the `saved`
    /// files that fits. It saves its work now and then, and at the end. The set has not been checked.
    pub fn run(
        &self,
        (saved, save): (&[CertificateFile], SaveSet<'_>),
        deadline: Deadline<'_>,
        on_growth: &dyn Fn(Growth),
    ) -> Closed {
        let task = Closing { closure: self, saved, save, deadline, on_growth };
        Instructions::default().dispatch(self.board(), self.rules, task)
    }

    fn board(&self) -> Board {
        self.position.board()
    }

    /// The set of some positions. It names the largest resting slices that play can reach from the root.
    fn set_of(&self, positions: impl Iterator<Item = Stones<u128>>) -> Set {
        let reached = self.position.slice().into_iter().flat_map(|slice| slice.reachable(self.board()));
        let resting: Vec<Slice> = reached.filter(|&it| self.resting.contains(it) && it <= it.reversed()).collect();
        let is_largest = |slice: &Slice| resting.iter().all(|other| other == slice || !other.reaches(*slice));
        Set {
            roots: self.claims.iter().map(|&claim| (self.position, claim)).collect(),
            slices: resting.iter().copied().filter(is_largest).collect(),
            blocks: pack(self.board(), positions),
        }
    }

    /// The set so far, and a file that holds it and then the positions that wait. Once none waits, that file is the
    /// finished certificate.
    fn checkpoint<S: Bits>(&self, rows: &SetRows<S>) -> (Set, Vec<u8>) {
        let all = self.set_of(rows.sorted(false));
        let waiting = (rows.waiting > 0).then(|| self.set_of(rows.sorted(true)));
        let sets = Vec::from_iter([&all].into_iter().chain(&waiting));
        let bytes = CertificateFile::bytes_of(self.board(), self.rules, &[], &sets);
        (all, bytes)
    }

    /// The work in a checkpoint. `None` if it was done for other claims or slices, or steered by tables, a proof or a
    /// fortress that are gone.
    fn load<S: Bits>(&self, saved: &CertificateFile) -> Option<SetRows<S>> {
        let (Set { roots, slices, .. }, mut rows) = (self.set_of(std::iter::empty()), SetRows::default());
        let mut fits =
            saved.rules == self.rules && saved.sets.iter().all(|set| set.slices == slices && set.roots == roots);
        for (place, set) in saved.sets.iter().enumerate().rev() {
            fits.then_some(())?;
            let mut add = |stones: Stones<u128>| {
                let is_sacrifice = || !Position::from_stones(saved.board, stones, Color::White).is_quiet(self.rules);
                fits &= self.steering.settles(stones)
                    || self.top.contains(&stones)
                    || self.fortress_shows(stones, Claim::NotWin)
                    || self.fortress.is_some() && is_sacrifice();
                rows.insert(stones.cast(), place > 0);
            };
            unpack(saved.board, &set.blocks, &mut add).ok()?;
        }
        fits.then_some(rows)
    }

    /// Adds what the roots need.
    fn begin<K: Kernel>(&self, grid: Grid<K>, rows: &mut SetRows<K::Set>) -> Result<(), ProofError> {
        let root = self.position.stones();
        if self.claims.contains(&Claim::NotWin)
            && !RestingTables::new(grid, self.tables, &self.resting).is_safe(root)?
        {
            rows.insert(grid.symmetries().canonical(root), true);
        }
        let is_asked = self.claims.contains(&Claim::NotLoss) && !self.resting.settles(root);
        self.answer_all(grid, rows, &Vec::from_iter(is_asked.then_some(root)))
    }

    /// Answers every turn from the next batch of waiting positions.
    fn advance<K: Kernel>(&self, grid: Grid<K>, rows: &mut SetRows<K::Set>) -> Result<(), ProofError> {
        let replies_in = |row: Vec<Stones<K::Set>>| {
            let replies = row.into_iter().flat_map(|stones| successors(&grid, stones));
            let mut replies: Vec<_> = replies.filter(|&reply| !self.resting.settles(reply)).collect();
            replies.par_sort_unstable();
            replies.dedup();
            replies
        };
        let asked: Vec<_> = rows.take_batch().into_iter().flat_map(replies_in).collect();
        self.answer_all(grid, rows, &asked)
    }

    /// Adds an answer for each of some positions with the prover to move, unless one is free.
    fn answer_all<K: Kernel>(
        &self,
        grid: Grid<K>,
        rows: &mut SetRows<K::Set>,
        asked: &[Stones<K::Set>],
    ) -> Result<(), ProofError> {
        let chosen = asked.par_chunks(CHUNK).map(|chunk| {
            let (mut chooser, mut kept) = (ResponseChooser::new(self, rows, grid), Vec::new());
            for &stones in chunk {
                match chooser.answer(stones, 0)? {
                    Response::Free => {}
                    Response::Keep(next, _) => kept.push(grid.symmetries().canonical(next)),
                    Response::Unknown => {
                        return Err(ProofError::Unanswered(Position::from_stones(self.board(), stones, Color::White)));
                    }
                }
            }
            Ok(kept)
        });
        let chosen = chosen.collect::<Result<Vec<_>, ProofError>>()?;
        chosen.into_iter().flatten().for_each(|stones| rows.insert(stones, true));
        Ok(())
    }
}

struct Closing<'a> {
    closure: &'a Closure<'a>,
    saved: &'a [CertificateFile],
    save: SaveSet<'a>,
    deadline: Deadline<'a>,
    on_growth: &'a dyn Fn(Growth),
}

impl Task for Closing<'_> {
    type Output = Closed;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Closed {
        let Self { closure, saved, save, deadline, on_growth } = self;
        let (resumed, rows) =
            saved.iter().enumerate().find_map(|(place, file)| Some((place, closure.load(file)?))).unzip();
        let (mut rows, mut saved) = (rows.unwrap_or_default(), Instant::now());
        let growth = |rows: &SetRows<K::Set>| Growth { positions: rows.positions, waiting: rows.waiting };
        closure.begin(grid, &mut rows)?;
        while rows.waiting > 0 && rows.bytes() <= closure.memory && !deadline.has_passed() {
            if saved.elapsed() >= SAVE_INTERVAL {
                save(resumed, &closure.checkpoint(&rows).1)?;
                saved = Instant::now();
            }
            closure.advance(grid, &mut rows)?;
            on_growth(growth(&rows));
        }
        let (set, bytes) = closure.checkpoint(&rows);
        save(resumed, &bytes)?;
        if rows.waiting > 0 && rows.bytes() > closure.memory {
            return Err(ProofError::SetTooLarge(rows.positions));
        }
        Ok(((rows.waiting == 0).then_some(set), growth(&rows)))
    }
}
