//! The values of a row's exits, read from a sweep of its captures.

use std::hint::select_unpredictable;

use super::captures::{Captures, Sweep};
use super::subsets::{DRAW, WIN, result};
use crate::first_pass::{ExitValuer, Exits, FirstPass, fill_singly};
use crate::paika::Paikas;
use fanorona_bulk::{RowRecord, SliceIndex};
use fanorona_rules::{Bits, Grid, Kernel, Slice, Value};
use fanorona_tables::index::sets;

/// The steps in which one stone joins the same other stones, as sets of the points where it lands. Where the stone came
/// from does not matter, so several entries of a row share these.
#[derive(Clone, Copy, Default)]
struct SweptLandings<S> {
    /// The other stones.
    rest: S,
    /// The points that give the opponent no capture.
    quiet: S,
    /// Of the others, those that win and those that do not lose.
    wins: S,
    safe: S,
}

/// One thread's way to value exits by a sweep.
pub struct SweptExits<'a, K: Kernel> {
    grid: Grid<K>,
    captures: Captures<'a, K>,
    stones: u32,
    /// The row's points that are tied to no other, and all that its opponent leaves free.
    singles: K::Set,
    free: K::Set,
    /// The landings of a stone that leaves a single, by the set number of the mover's other singles.
    kept: Vec<SweptLandings<K::Set>>,
}

impl<'a, K: Kernel> SweptExits<'a, K> {
    pub fn new(sweep: &'a Sweep<K>, slice: Slice) -> Self {
        let (captures, none) = (Captures::new(sweep, slice.opponent(), slice.mover()), K::Set::NONE);
        Self { grid: sweep.grid, captures, stones: slice.mover(), singles: none, free: none, kept: Vec::new() }
    }

    /// Values the landings on some free `points`.
    #[inline(always)]
    fn landings(&self, paikas: &Paikas<K>, rest: K::Set, points: K::Set) -> SweptLandings<K::Set> {
        let (steps, number) = (paikas.onto(rest, points), sets::number(rest) as usize);
        // Where the opponent can draw at least, and where he can win.
        let (mut held, mut won) = (K::Set::NONE, K::Set::NONE);
        let note = |held: &mut K::Set, won: &mut K::Set, to: u32, result: u64| {
            *held |= K::Set::narrow((result & DRAW).into()) << to;
            *won |= K::Set::narrow((result / WIN).into()) << to;
        };
        for to in (steps.exits & steps.threatened).points() {
            note(&mut held, &mut won, to, result(self.captures.first_on(to), number));
        }
        for hanging in (steps.threatened & rest).points() {
            let (others, results) = (rest ^ K::Set::point(hanging), self.captures.first_on(hanging));
            let partial = numbers_around(others);
            for to in (steps.exits & !won).points() {
                let below = (others & K::Set::point(to).below()).count();
                let number = partial[below as usize % MAX_STONES] + sets::count(to, below + 1);
                note(&mut held, &mut won, to, result(results, number as usize));
            }
        }
        SweptLandings { rest, quiet: steps.quiet, wins: steps.exits & !held, safe: steps.exits & !won }
    }
}

impl<K: Kernel> FirstPass<K> for SweptExits<'_, K> {
    const WHOLE_ROWS: bool = true;

    fn fill(&mut self, index: &SliceIndex<K>, first: u64, cells: &mut [u8]) {
        fill_singly(index, self, first, cells);
    }
}

impl<K: Kernel> ExitValuer<K> for SweptExits<'_, K> {
    #[inline(always)]
    fn begin_row(&mut self, record: &RowRecord<K::Set>, _entries: usize) {
        self.captures.set(record.opponent);
        (self.singles, self.free) = (record.singles, self.grid.all() ^ record.opponent);
        let places = (0..self.stones).map(|size| sets::count(self.singles.count(), size)).max().unwrap_or(0);
        // Valuing all the landings here, to spare each entry a branch, gains nothing.
        self.kept.clear();
        self.kept.resize(places as usize, SweptLandings { rest: !K::Set::NONE, ..SweptLandings::default() });
    }

    #[inline(always)]
    fn exits(&mut self, paikas: &Paikas<K>, mover: K::Set) -> Exits<K::Set> {
        let (mut exits, mut safe) = (Exits::none(mover), K::Set::NONE);
        let mut add = |from: u32, landings: &SweptLandings<K::Set>| -> bool {
            let open = self.grid.neighbours(from) & self.free & !mover;
            exits.add(landings.rest, open & !landings.quiet, open & landings.quiet);
            safe |= open & landings.safe;
            (open & landings.wins).any()
        };
        // `number` is the set number of the mover's singles without the stone that moves. From one stone to the next,
        // only one of its terms changes.
        let packed = self.grid.kernel.extract(mover, self.singles);
        let (mut number, mut later) = (sets::number(packed.rest()), packed);
        for (size, from) in (1..).zip((mover & self.singles).points()) {
            let rest = mover ^ K::Set::point(from);
            if self.kept[number as usize].rest != rest {
                self.kept[number as usize] = self.landings(paikas, rest, self.free & !rest);
            }
            if add(from, &self.kept[number as usize]) {
                return Exits { best: Value::Win, ..exits };
            }
            number = (number + sets::count(later.first(), size)).wrapping_sub(sets::count(later.rest().first(), size));
            later = later.rest();
        }
        // A tied stone leaves a rest that no other entry has, so its landings are not kept.
        for from in (mover & !self.singles).points() {
            let open = self.grid.neighbours(from) & self.free & !mover;
            if add(from, &self.landings(paikas, mover ^ K::Set::point(from), open)) {
                return Exits { best: Value::Win, ..exits };
            }
        }
        Exits { best: select_unpredictable(safe.any(), Value::Draw, Value::Loss), ..exits }
    }
}

/// A sweep is used only where both sides have fewer stones than this.
pub const MAX_STONES: usize = 8;

/// Parts of the number of a set with one more point: what the old points add to it, by how many of them lie below the
/// new point.
#[inline(always)]
fn numbers_around<S: Bits>(set: S) -> [u64; MAX_STONES] {
    let mut partial = [0; MAX_STONES];
    partial[0] = (2..).zip(set.points()).map(|(size, point)| sets::count(point, size)).sum();
    for (below, point) in (1..MAX_STONES).zip(set.points()) {
        partial[below] = partial[below - 1] + sets::count(point, below as u32) - sets::count(point, below as u32 + 1);
    }
    partial
}
