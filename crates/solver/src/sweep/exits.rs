//! The values of a row's exits, read from a sweep of its captures.

use std::hint::select_unpredictable;

use super::Sweep;
use super::captures::Captures;
use super::subsets::{DRAW, WIN, result};
use crate::first_pass::{ExitValuer, Exits};
use crate::paika::Paikas;
use fanorona_bulk::RowRecord;
use fanorona_rules::{Bits, Grid, Kernel, Slice, Value};
use fanorona_tables::index::sets;

/// What comes of one stone's joining some others, by the point where it lands. Where it came from does not matter,
/// so several entries of a row share this.
#[derive(Clone, Copy, Default)]
pub struct Landings<S> {
    /// The other stones.
    rest: S,
    /// The points that give the opponent no capture.
    quiet: S,
    /// Of the others, those that win and those that do not lose.
    wins: S,
    safe: S,
}

/// One thread's exits.
pub struct SweptExits<'a, K: Kernel> {
    grid: Grid<K>,
    captures: Captures<'a, K>,
    stones: u32,
    /// The row's points that are tied to no other, and all that its opponent leaves free.
    singles: K::Set,
    free: K::Set,
    /// The landings of the stones that stand on singles, by the number of the other singles held.
    kept: Vec<Landings<K::Set>>,
}

impl<'a, K: Kernel> SweptExits<'a, K> {
    pub fn new(sweep: &'a Sweep<K>, slice: Slice) -> Self {
        let (captures, none) = (Captures::new(sweep, slice.opponent(), slice.mover()), K::Set::NONE);
        Self { grid: sweep.grid, captures, stones: slice.mover(), singles: none, free: none, kept: Vec::new() }
    }

    /// Values the landings on some free `points`.
    #[inline(always)]
    fn landings(&self, paikas: &Paikas<K>, rest: K::Set, points: K::Set) -> Landings<K::Set> {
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
        Landings { rest, quiet: steps.quiet, wins: steps.exits & !held, safe: steps.exits & !won }
    }
}

impl<K: Kernel> ExitValuer<K> for SweptExits<'_, K> {
    const WHOLE_ROWS: bool = true;

    #[inline(always)]
    fn begin_row(&mut self, record: &RowRecord<K::Set>, _entries: usize) {
        self.captures.set(record.opponent);
        (self.singles, self.free) = (record.singles, self.grid.all() ^ record.opponent);
        let places = (0..self.stones).map(|size| sets::count(self.singles.count(), size)).max().unwrap_or(0);
        self.kept.clear();
        self.kept.resize(places as usize, Landings { rest: !K::Set::NONE, ..Landings::default() });
    }

    #[inline(always)]
    fn exits(&mut self, paikas: &Paikas<K>, mover: K::Set) -> Exits<K::Set> {
        let (mut exits, mut safe) = (Exits::none(mover), K::Set::NONE);
        let mut add = |from: u32, landings: &Landings<K::Set>| -> bool {
            let open = self.grid.neighbours(from) & self.free & !mover;
            exits.add(landings.rest, open & !landings.quiet, open & landings.quiet);
            safe |= open & landings.safe;
            (open & landings.wins).any()
        };
        // The number of the singles less the lowest; it changes by one term as each next one is left out instead.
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
        // No other entry has the same rest as a tied stone.
        for from in (mover & !self.singles).points() {
            let open = self.grid.neighbours(from) & self.free & !mover;
            if add(from, &self.landings(paikas, mover ^ K::Set::point(from), open)) {
                return Exits { best: Value::Win, ..exits };
            }
        }
        Exits { best: select_unpredictable(safe.any(), Value::Draw, Value::Loss), ..exits }
    }
}

/// No sweep has so many victims.
pub const MAX_STONES: usize = 8;

/// What a set's points add to the number of that set with one more point, by how many of them lie below it.
#[inline(always)]
fn numbers_around<S: Bits>(set: S) -> [u64; MAX_STONES] {
    let mut partial = [0; MAX_STONES];
    partial[0] = (2..).zip(set.points()).map(|(size, point)| sets::count(point, size)).sum();
    for (below, point) in (1..MAX_STONES).zip(set.points()) {
        partial[below] = partial[below - 1] + sets::count(point, below as u32) - sets::count(point, below as u32 + 1);
    }
    partial
}
