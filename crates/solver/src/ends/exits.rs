//! The first pass over a slice: the distance that each decided position gets from its exits.

use super::search::{ByteSpan, DteSearch};
use crate::levels::{ByteScore, LevelSearch, Levels};
use crate::paika::Paikas;
use crate::solved::SolvedSlices;
use fanorona_bulk::SliceIndex;
use fanorona_rules::{Bits, Grid, Kernel, Stones, Value, run_inlined};
use fanorona_tables::table::packed_value;

/// An entry's distance and its count. The distance is the shortest found so far for a win, and so odd, and the longest
/// for a loss, and so even. A loss counts its quiet turns whose distances are still unknown; other counts are 0.
pub type DteCell = [u8; 2];

/// In place of a distance: a draw, or a win to which no way has been found yet.
pub const NO_DISTANCE: u8 = u8::MAX;
/// The most exits that a thread keeps.
const CACHED_EXITS: usize = 1 << 14;

/// One thread's first pass.
pub struct DteFirstPass<'a, K: Kernel> {
    index: &'a SliceIndex<K>,
    values: &'a [u8],
    /// The search that is used if there are levels. Otherwise the fields below serve.
    level_search: Option<LevelSearch<'a, K, ByteScore>>,
    search: DteSearch<'a, K>,
    /// A cache of the exits that several entries of a row share: the mover's set after the step, and bounds on the
    /// opponent's score. A short row gets a short table, which stays in the processor's cache.
    kept: Vec<(K::Set, ByteSpan)>,
    /// An entry's exits that need a search.
    doubtful: Vec<(K::Set, ByteSpan)>,
}

impl<'a, K: Kernel> DteFirstPass<'a, K> {
    pub fn new(
        index: &'a SliceIndex<K>,
        values: &'a [u8],
        solved: &'a SolvedSlices<K>,
        levels: Option<&'a Levels<K, ByteScore>>,
    ) -> Self {
        let level_search = levels.map(|levels| LevelSearch::new(levels, solved));
        let search = DteSearch::new(*index.rows().grid(), solved);
        Self { index, values, level_search, search, kept: Vec::new(), doubtful: Vec::new() }
    }

    /// Fills the cells of the entries from `first` on.
    pub fn fill(&mut self, first: u64, cells: &mut [DteCell]) {
        let (index, values, grid) = (self.index, self.values, *self.index.rows().grid());
        let entries = first..first + cells.len() as u64;
        // A draw needs no search. Any other entry's value leaves half of the window.
        let window = |entry: u64| -> Option<ByteSpan> {
            let value = packed_value(values, entry as usize);
            (value != Value::Draw).then_some(ByteSpan::decided(value == Value::Win))
        };
        let mut record_best = |entry: u64, score: i32, quiet_turns: u32| {
            let (value, place) = (packed_value(values, entry as usize), (entry - first) as usize);
            let is_open = value == Value::Draw || score == 0;
            let distance = if is_open { NO_DISTANCE } else { ByteSpan::distance(score) as u8 };
            cells[place] = [distance, if value == Value::Loss { quiet_turns as u8 } else { 0 }];
        };
        if let Some(search) = &mut self.level_search {
            return search.value_exits(
                index,
                entries,
                |entry, _| window(entry).map(|span| (ByteScore(span.low as i8), ByteScore(span.high as i8))),
                |entry, _, best, exits| record_best(entry, best.0.into(), exits.quiet_turns),
            );
        }
        index.for_each_row(entries, |record, start, movers| {
            self.kept.clear();
            self.kept.resize((6 * movers.len()).min(CACHED_EXITS), (K::Set::NONE, ByteSpan::ANY));
            run_inlined!(grid.kernel, || {
                let paikas = Paikas::against(grid, record.opponent);
                for (entry, &mover) in (start..).zip(movers) {
                    let stones = Stones { mover, opponent: record.opponent };
                    let (score, quiet_turns) = match window(entry) {
                        Some(window) => self.best_exit(&grid, &paikas, stones, window),
                        None => (0, 0),
                    };
                    record_best(entry, score, quiet_turns);
                }
            });
        });
    }

    /// The best score that an exit gives, and the number of other turns. A win with no winning exit scores 0.
    #[inline(always)]
    fn best_exit(
        &mut self,
        grid: &Grid<K>,
        paikas: &Paikas<K>,
        stones: Stones<K::Set>,
        mut window: ByteSpan,
    ) -> (i32, u32) {
        let mut quiet_turns = 0;
        self.doubtful.clear();
        for from in stones.mover.points() {
            let steps = paikas.of(stones.mover, from);
            quiet_turns += steps.quiet.count();
            for moved in steps.exits.points().map(|to| steps.rest | K::Set::point(to)) {
                let (other, span) = *self.slot(moved);
                let known = std::hint::select_unpredictable(other == moved, span, ByteSpan::GOING_ON);
                window = window.above(known.before().low);
                if known.before().high > window.low {
                    self.doubtful.push((moved, known));
                }
            }
        }
        for at in 0..self.doubtful.len() {
            let (moved, known) = self.doubtful[at];
            if !known.before().answers(window) {
                let next = Stones { mover: stones.opponent, opponent: moved };
                let found = self.search.resolve(next, grid.capturers(next), window.after().and(known)).and(known);
                *self.slot(moved) = (moved, found);
                window = window.above(found.before().low);
            }
        }
        (window.low, quiet_turns)
    }

    #[inline(always)]
    fn slot(&mut self, moved: K::Set) -> &mut (K::Set, ByteSpan) {
        let hash = (moved.wide() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let place = (hash * self.kept.len() as u64) >> 32;
        &mut self.kept[place as usize]
    }
}
