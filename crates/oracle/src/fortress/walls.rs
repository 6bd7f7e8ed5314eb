//! The positions that a defender is known to hold against one number of attacking stones.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fanorona_rules::{Bits, Grid, Kernel, Stones, Symmetry};
use fanorona_tables::index::Row;
use rustc_hash::{FxHashMap, FxHashSet};

/// Positions with the attacker to move, none of which he wins. After each of his turns the defender has a safe capture,
/// a safe sacrifice, or a step to another of them.
pub struct Fortress<K: Kernel> {
    pub grid: Grid<K>,
    /// The number of the attacker's stones. It never changes, since each capture of the defender's leads into the
    /// tables. The defender may give up stones and hold on with fewer.
    pub attackers: u32,
    /// The formations that are solved against every quiet set of the attacker's.
    pub rows: Vec<FortressRow<K>>,
    places: FxHashMap<K::Set, usize>,
    row_bytes: usize,
    /// Single canonical positions, from which a search has found the way into the rows.
    pub approaches: FxHashSet<Stones<K::Set>>,
}

/// One formation of the defender's. Its *entries* are the attacker's sets, ranked as in a table.
pub struct FortressRow<K: Kernel> {
    /// The least of its images.
    pub formation: K::Set,
    index: Box<Row<K>>,
    pub entries: u32,
    pub held: EntrySet,
    /// Whether this run tries to hold more of them. A stored row stays closed until a search needs it, so that a large
    /// fortress costs no more to grow than a small one.
    pub is_open: bool,
}

/// A step of the defender's, whatever the attacker's stones.
#[derive(Clone, Copy)]
pub struct FormationStep<S> {
    pub landing: S,
    /// The least image of the formation after it, and the symmetry that gives that image.
    pub formation: S,
    pub symmetry: Symmetry,
}

impl<K: Kernel> Fortress<K> {
    pub fn new(grid: Grid<K>, attackers: u32) -> Self {
        Self {
            grid,
            attackers,
            rows: Vec::new(),
            places: FxHashMap::default(),
            row_bytes: 0,
            approaches: FxHashSet::default(),
        }
    }

    /// The place of a least formation's row, which is added with nothing held if it is new. `None` if the formation has
    /// too many entries.
    pub fn add_row(&mut self, formation: K::Set) -> Option<usize> {
        self.place(formation).or_else(|| {
            let row = FortressRow::new(self.grid, formation, self.attackers)?;
            self.row_bytes += size_of::<Row<K>>() + row.entries as usize / 8;
            self.places.insert(formation, self.rows.len());
            self.rows.push(row);
            Some(self.rows.len() - 1)
        })
    }

    /// Opens a least formation's row, and gives the number of entries that this leaves to solve.
    pub fn open_row(&mut self, formation: K::Set) -> u64 {
        let Some(place) = self.add_row(formation) else { return 0 };
        let row = &mut self.rows[place];
        if std::mem::replace(&mut row.is_open, true) {
            0
        } else {
            u64::from(row.entries).saturating_sub(row.held.count())
        }
    }

    /// The place of a least formation among the rows.
    #[inline(always)]
    pub fn place(&self, formation: K::Set) -> Option<usize> {
        self.places.get(&formation).copied()
    }

    /// Whether it holds a canonical position with its number of attacking stones.
    #[inline(always)]
    pub fn holds(&self, stones: Stones<K::Set>) -> bool {
        let row = self.place(stones.opponent).map(|place| &self.rows[place]);
        row.is_some_and(|row| row.entry(&self.grid, stones.mover).is_some_and(|entry| row.held.contains(entry)))
            || self.approaches.contains(&stones)
    }

    /// Whether the defender, who is to move in a quiet position, has a step to one that it holds.
    #[inline(always)]
    pub fn has_step_in(&self, stones: Stones<K::Set>) -> bool {
        let canonical = self.grid.symmetries().canonical_after_step(stones);
        let found = self.grid.steps(
            stones,
            #[inline(always)]
            |next| if self.holds(canonical(next)) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) },
        );
        found.is_break()
    }

    /// The number of positions that it holds.
    pub fn positions(&self) -> u64 {
        self.rows.iter().map(|row| row.held.count()).sum::<u64>() + self.approaches.len() as u64
    }

    /// About the memory that it takes.
    pub fn bytes(&self) -> usize {
        self.row_bytes + 2 * size_of::<Stones<K::Set>>() * self.approaches.len()
    }
}

impl<K: Kernel> FortressRow<K> {
    /// A formation with more entries than this gets no row, since solving it would take minutes.
    const MAX_ENTRIES: u64 = 1 << 24;

    fn new(grid: Grid<K>, formation: K::Set, attackers: u32) -> Option<Self> {
        let mut index = Box::new(Row::new(grid, attackers));
        index.set(formation);
        let entries = Some(index.len(attackers)).filter(|&entries| entries <= Self::MAX_ENTRIES)? as u32;
        Some(Self { formation, index, entries, held: EntrySet::new(entries), is_open: false })
    }

    /// The attacker's sets of so many stones, in the order of their entries. Under rules with no withdrawal, some of
    /// them have a capture.
    pub fn attackers(&self, stones: u32) -> Vec<K::Set> {
        let mut all = Vec::with_capacity(self.entries as usize);
        self.index.movers(stones, 0..self.entries.into(), &mut all);
        all
    }

    /// The entry of a set of the attacker's, unless he has a capture.
    #[inline(always)]
    pub fn entry(&self, grid: &Grid<K>, attackers: K::Set) -> Option<u32> {
        let is_quiet = grid.is_quiet(Stones { mover: attackers, opponent: self.formation });
        if is_quiet { Some(self.index.rank(attackers) as u32) } else { None }
    }

    /// The share of its entries that are held.
    pub fn share(&self) -> f32 {
        self.held.count() as f32 / self.entries.max(1) as f32
    }
}

/// The steps of a formation on an otherwise empty board.
#[inline(always)]
pub fn formation_steps<K: Kernel>(grid: &Grid<K>, formation: K::Set) -> Vec<FormationStep<K::Set>> {
    let mut steps = Vec::with_capacity(32);
    for from in formation.points() {
        for to in (grid.neighbours(from) & !formation).points() {
            let landing = K::Set::point(to);
            let (formation, symmetry) = grid.symmetries().least(formation ^ K::Set::point(from) ^ landing);
            steps.push(FormationStep { landing, formation, symmetry });
        }
    }
    steps
}

/// A bit for each entry of a row. One thread may change it while others read it.
pub struct EntrySet(Vec<AtomicU64>);

impl EntrySet {
    pub fn new(entries: u32) -> Self {
        Self::from_words(vec![0; entries.div_ceil(u64::BITS) as usize])
    }

    pub fn from_words(words: Vec<u64>) -> Self {
        Self(words.into_iter().map(AtomicU64::new).collect())
    }

    #[inline(always)]
    pub fn contains(&self, entry: u32) -> bool {
        self.0[entry as usize / 64].load(Relaxed) >> (entry % 64) & 1 == 1
    }

    /// Puts an entry in if it is out, and out if it is in.
    #[inline(always)]
    pub fn toggle(&self, entry: u32) {
        let word = &self.0[entry as usize / 64];
        word.store(word.load(Relaxed) ^ 1 << (entry % 64), Relaxed);
    }

    pub fn words(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|word| word.load(Relaxed))
    }

    pub fn count(&self) -> u64 {
        self.words().map(|word| u64::from(word.count_ones())).sum()
    }
}

impl Clone for EntrySet {
    fn clone(&self) -> Self {
        Self::from_words(self.words().collect())
    }
}
