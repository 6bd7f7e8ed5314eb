//! The values of a row's exits, by searching the opponent's captures.

use std::hint::select_unpredictable;

use super::first_pass::{ExitValuer, Exits};
use super::paika::Paikas;
use super::search::Search;
use super::solved::SolvedSlices;
use fanorona_bulk::RowRecord;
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

/// One thread's exits.
pub struct SearchedExits<'a, K: Kernel> {
    grid: Grid<K>,
    opponent: K::Set,
    search: Search<'a, K>,
    /// A hash table in which a new entry overwrites an old one. A short row uses only its first `used` places, which then stay in the cache.
    kept: Vec<Landings<K::Set>>,
    used: usize,
    /// An entry's exits that no other has tried: the stones that stay, and where the other lands.
    untried: [(K::Set, K::Set); Slice::MAX_COUNT as usize],
}

impl<K: Kernel> ExitValuer<K> for SearchedExits<'_, K> {
    const WHOLE_ROWS: bool = false;

    #[inline(always)]
    fn begin_row(&mut self, record: &RowRecord<K::Set>, entries: usize) {
        (self.opponent, self.used) = (record.opponent, (8 * entries).min(CACHED_EXITS));
    }

    #[inline(always)]
    fn exits(&mut self, paikas: &Paikas<K>, mover: K::Set) -> Exits<K::Set> {
        let (grid, opponent) = (self.grid, self.opponent);
        let (mut exits, mut draws, mut untried) = (Exits::none(mover), K::Set::NONE, 0);
        for from in mover.points() {
            let steps = paikas.of(mover, from);
            let known = *self.landings(Stones { mover: steps.rest, opponent });
            if (steps.exits & known.wins).any() {
                return Exits { best: Value::Win, ..exits };
            }
            exits.add(steps.rest, steps.exits, steps.quiet);
            draws |= steps.exits & known.draws;
            let doubtful = steps.exits & !(known.draws | known.losses);
            self.untried[untried % Slice::MAX_COUNT as usize] = (steps.rest, doubtful);
            untried += usize::from(doubtful.any());
        }
        let best = self.try_exits(&grid, opponent, untried, if draws.any() { Value::Draw } else { Value::Loss });
        Exits { best, ..exits }
    }
}

impl<'a, K: Kernel> SearchedExits<'a, K> {
    pub fn new(grid: Grid<K>, solved: &'a SolvedSlices<K>) -> Self {
        let (search, kept) = (Search::new(grid, solved), vec![Landings::default(); CACHED_EXITS]);
        Self { grid, opponent: K::Set::NONE, search, kept, used: CACHED_EXITS, untried: Default::default() }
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
