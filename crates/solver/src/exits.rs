//! The first pass over a slice: what each quiet position gets from its exits, the steps that give the
//! opponent a capture.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::cell::Cell;
use super::paika::Paikas;
use super::search::Search;
use super::solved::SolvedSlices;
use fanorona_bulk::SliceIndex;
use fanorona_rules::{Bits, Grid, Kernel, Slice, Stones, Value};

/// The most [`Landings`] that a thread keeps.
const CACHED_EXITS: usize = 1 << 12;

/// What is known of the exits in which one stone joins some others, by the point where it lands.
///
/// Where the stone came from does not matter, so several entries of a row share each exit.
#[derive(Clone, Copy, Default)]
struct Landings<S> {
    /// The position less that stone.
    without: Stones<S>,
    wins: S,
    draws: S,
    /// Those known not to win, and those known to lose.
    unwon: S,
    losses: S,
}

/// One thread's first pass.
pub struct FirstPass<'a, K: Kernel> {
    index: &'a SliceIndex<K>,
    search: Search<'a, K>,
    /// A hash table in which a new entry overwrites an old one. A short row uses only its first `used` places, which then stay in the cache.
    kept: Vec<Landings<K::Set>>,
    used: usize,
    /// An entry's exits that no other has tried: the stones that stay, and where the other lands.
    untried: [(K::Set, K::Set); Slice::MAX_COUNT as usize],
}

impl<'a, K: Kernel> FirstPass<'a, K> {
    pub fn new(index: &'a SliceIndex<K>, solved: &'a SolvedSlices<K>) -> Self {
        let (search, kept) = (Search::new(*index.rows().grid(), solved), vec![Landings::default(); CACHED_EXITS]);
        Self { index, search, kept, used: CACHED_EXITS, untried: Default::default() }
    }

    /// Fills the cells of the entries from `first` on. Every distance up to 2 is then final.
    pub fn fill(&mut self, first: u64, cells: &mut [u8]) {
        let (index, grid) = (self.index, *self.index.rows().grid());
        index.for_each_row(first..first + cells.len() as u64, |record, entry, movers| {
            self.used = (8 * movers.len()).min(CACHED_EXITS);
            grid.kernel.run(
                #[inline(always)]
                || {
                    let paikas = Paikas::against(grid, record.opponent);
                    for (cell, &mover) in cells[(entry - first) as usize..].iter_mut().zip(movers) {
                        let stones = Stones { mover, opponent: record.opponent };
                        let void = !grid.rules.has_withdrawal() && !grid.is_quiet(stones);
                        *cell = if void { Cell::VOID } else { self.cell(&grid, &paikas, stones) }.0;
                    }
                },
            );
        });
    }

    #[inline(always)]
    fn cell(&mut self, grid: &Grid<K>, paikas: &Paikas<K>, Stones { mover, opponent }: Stones<K::Set>) -> Cell {
        if paikas.can_block(mover) {
            return Cell::win(1);
        }
        let none = K::Set::NONE;
        let (mut exits, mut draws) = (none, none);
        let (mut quiet_turns, mut some_quiet, mut untried) = (0, mover, 0);
        for from in mover.points() {
            let steps = paikas.of(mover, from);
            let known = *self.landings(Stones { mover: steps.rest, opponent });
            if (steps.exits & known.wins).any() {
                return Cell::win(2);
            }
            (exits, draws) = (exits | steps.exits, draws | steps.exits & known.draws);
            let doubtful = steps.exits & !(known.draws | known.losses);
            self.untried[untried % Slice::MAX_COUNT as usize] = (steps.rest, doubtful);
            untried += usize::from(doubtful.any());
            quiet_turns += steps.quiet.count();
            some_quiet = select_unpredictable(steps.quiet.any(), steps.rest | steps.quiet.lowest(), some_quiet);
        }
        let best = self.try_exits(grid, opponent, untried, if draws.any() { Value::Draw } else { Value::Loss });
        // It is lost at once if every quiet turn lets the opponent block it. One of them nearly always shows otherwise.
        if (best == Value::Loss) & ((quiet_turns == 0) | Paikas::against(*grid, some_quiet).can_block(opponent)) {
            let escape = paikas.quiet(
                mover,
                #[inline(always)]
                |next| {
                    if Paikas::against(*grid, next.opponent).can_block(next.mover) {
                        ControlFlow::Continue(())
                    } else {
                        ControlFlow::Break(())
                    }
                },
            );
            if escape.is_continue() {
                return Cell::loss(if exits.any() || quiet_turns > 0 { 2 } else { 0 });
            }
        }
        [Cell::open(quiet_turns), Cell::SAFE, Cell::win(2)][best as usize]
    }

    /// Searches the first `count` of the untried exits until one wins, and gives the best value found.
    #[inline(always)]
    fn try_exits(&mut self, grid: &Grid<K>, opponent: K::Set, count: usize, mut best: Value) -> Value {
        for at in 0..count {
            let (rest, landings) = self.untried[at];
            let without = Stones { mover: rest, opponent };
            let mut known = *self.landings(without);
            for to in landings.points().map(K::Set::point) {
                if (best == Value::Draw) & (known.unwon & to).any() {
                    continue;
                }
                let next = Stones { mover: opponent, opponent: rest | to };
                let value = -self.search.resolve(next, grid.capturers(next), Value::Loss, -best);
                let only_if = |condition: bool| -> K::Set { select_unpredictable(condition, to, K::Set::NONE) };
                known.wins |= only_if(value == Value::Win);
                known.unwon |= only_if(value != Value::Win);
                // With a draw in hand, the search does not tell a draw from a loss.
                known.draws |= only_if((value == Value::Draw) & (best == Value::Loss));
                known.losses |= only_if(value == Value::Loss);
                best = best.max(value);
                if best == Value::Win {
                    break;
                }
            }
            *self.landings(without) = known;
            if best == Value::Win {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn landings(&mut self, without: Stones<K::Set>) -> &mut Landings<K::Set> {
        let hash = (without.mover.wide() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let place = &mut self.kept[((hash * self.used as u64) >> 32) as usize];
        let keep = select_unpredictable(
            (place.without.mover == without.mover) & (place.without.opponent == without.opponent),
            !K::Set::NONE,
            K::Set::NONE,
        );
        let Landings { wins, draws, unwon, losses, .. } = *place;
        *place =
            Landings { without, wins: wins & keep, draws: draws & keep, unwon: unwon & keep, losses: losses & keep };
        place
    }
}
