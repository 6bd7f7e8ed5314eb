//! A prover's fortresses, and the rounds in which they grow towards the standoffs that stall him.

use std::sync::{OnceLock, PoisonError, RwLock};

use fanorona_certificate::{Claim, Statement, bounds_of};
use fanorona_platform::Deadline;
use fanorona_rules::{Bits, Board, Grid, Instructions, Kernel, Rules, Slice, SliceSet, Stones, Task, run_inlined};
use fanorona_tables::tablebase::{Bounds, ProbeError, Tablebase};
use rustc_hash::FxHashSet;

use super::approach::{Approach, Arrival};
use super::exits::Ground;
use super::file::{FortressFault, FortressFile, bytes_of};
use super::growth::{Risks, Scout, Traffic};
use super::solve::Surveys;
use super::walls::Fortress;

/// The entries that the first round opens. Each later round opens `GROWTH` times as many as the last.
const FIRST_ENTRIES: f32 = 1.5e6;
const GROWTH: f32 = 1.5;
/// A round's search makes one expansion for so many of its entries, and then takes about a quarter as long as they do.
const ENTRIES_PER_EXPANSION: f32 = 80.0;
/// About the most memory that an entry takes while its row is first solved.
const BYTES_PER_ENTRY: f32 = 48.0;

/// A fortress is full once the memory has room for less than a round's entries divided by this.
const CRAMPED_RATIO: f32 = 64.0;

/// A fortress for each number of attacking stones, over one prover's tables.
pub struct Fortresses<'a> {
    tables: &'a Tablebase,
    board: Board,
    rules: Rules,
    horizon: SliceSet,
    /// The entries that a fortress's first round opens.
    pub first_entries: f32,
    by_attackers: [OnceLock<RwLock<Box<dyn AnyDefence>>>; Slice::MAX_COUNT as usize + 1],
}

/// How large a fortress is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FortressSize {
    /// The formations that have rows.
    pub formations: usize,
    /// The positions that it holds.
    pub positions: u64,
}

impl<'a> Fortresses<'a> {
    /// Empty fortresses, whose lines end in the tables of these slices.
    pub fn new(tables: &'a Tablebase, board: Board, rules: Rules, horizon: SliceSet) -> Self {
        let by_attackers = std::array::from_fn(|_| OnceLock::new());
        Self { tables, board, rules, horizon, first_entries: FIRST_ENTRIES, by_attackers }
    }

    /// The attacker's stones, if a fortress could prove a statement. It must be a claim of not losing, beyond the
    /// tables, in which any capture of the defender's leads into them, and which the fortress has not given up.
    pub fn attackers(&self, statement @ Statement { stones, claim }: Statement) -> Option<u32> {
        let slice = stones.slice().filter(|&slice| claim.may_loop() && !self.horizon.contains(slice))?;
        let is_capturing = claim.prover_moves() && !statement.position(self.board).is_quiet(self.rules);
        let slice = if claim.prover_moves() { slice.reversed() } else { slice };
        let has_exits = Slice::new(slice.mover() - 1, slice.opponent()).is_none_or(|it| self.horizon.contains(it));
        (has_exits
            && !is_capturing
            && self.read(slice.mover(), |defence| defence.has_given_up(statement)) != Some(true))
        .then(|| slice.mover())
    }

    /// What they show of some canonical stones. It has not been checked.
    pub fn bounds(&self, stones: Stones<u128>) -> Bounds {
        let shown = |attackers: u128, claim: Claim| {
            let holds = self.read(attackers.count(), |defence| defence.shows(stones, claim)) == Some(true);
            if holds { bounds_of(claim) } else { Bounds::ANY }
        };
        shown(stones.mover, Claim::NotWin).and(shown(stones.opponent, Claim::NotLoss))
    }

    /// Takes up a stored fortress, and gives its number of attacking stones. `None` if it is of another game, rests on
    /// tables that are not there, or comes after another against as many stones.
    pub fn adopt(&self, bytes: &[u8], memory: usize) -> Result<Option<u32>, FortressFault> {
        let file = FortressFile::new(bytes)?;
        let slot = &self.by_attackers[file.attackers as usize];
        if slot.get().is_some() || !file.fits(self.board, self.rules, &self.horizon) {
            return Ok(None);
        }
        let mut defence = self.new_defence(file.attackers);
        defence.load(&file, memory)?;
        Ok(slot.set(defence.into()).ok().map(|()| file.attackers))
    }

    /// Works for one round on those of some statements that have so many [`attackers`](Self::attackers), on rayon's
    /// threads. It opens rows where the last round's search was busy, and then searches for a way in from each.
    pub fn defend(
        &self,
        attackers: u32,
        standoffs: &[Statement],
        memory: usize,
        deadline: Deadline<'_>,
    ) -> Result<(), ProbeError> {
        let standoffs = Vec::from_iter(standoffs.iter().copied().filter(|&it| self.attackers(it) == Some(attackers)));
        let Some(slot) = self.by_attackers.get(attackers as usize).filter(|_| !standoffs.is_empty()) else {
            return Ok(());
        };
        let defence = slot.get_or_init(|| self.new_defence(attackers).into());
        let ground = Ground { tables: self.tables, horizon: &self.horizon };
        defence.write().unwrap_or_else(PoisonError::into_inner).round(&standoffs, ground, memory, deadline)
    }

    /// The size of the fortress against so many stones.
    pub fn size(&self, attackers: u32) -> FortressSize {
        self.read(attackers, |defence| defence.size()).unwrap_or_default()
    }

    /// The file of the fortress against so many stones, if there is one.
    pub fn to_bytes(&self, attackers: u32) -> Option<Vec<u8>> {
        self.read(attackers, |defence| defence.to_bytes(&self.horizon))
    }

    fn read<R>(&self, attackers: u32, read: impl FnOnce(&dyn AnyDefence) -> R) -> Option<R> {
        let defence = self.by_attackers.get(attackers as usize)?.get()?;
        Some(read(&**defence.read().unwrap_or_else(PoisonError::into_inner)))
    }

    fn new_defence(&self, attackers: u32) -> Box<dyn AnyDefence> {
        Instructions::default().dispatch(self.board, self.rules, NewDefence { attackers, entries: self.first_entries })
    }
}

/// A [`Defence`], whatever its kernel.
trait AnyDefence: Send + Sync {
    fn shows(&self, stones: Stones<u128>, claim: Claim) -> bool;
    fn has_given_up(&self, standoff: Statement) -> bool;
    fn round(
        &mut self,
        standoffs: &[Statement],
        ground: Ground<'_>,
        memory: usize,
        deadline: Deadline<'_>,
    ) -> Result<(), ProbeError>;
    fn size(&self) -> FortressSize;
    fn load(&mut self, file: &FortressFile<'_>, memory: usize) -> Result<(), FortressFault>;
    fn to_bytes(&self, horizon: &SliceSet) -> Vec<u8>;
}

/// A fortress, with what this run has learned in growing it.
struct Defence<K: Kernel> {
    fortress: Fortress<K>,
    surveys: Surveys<K::Set>,
    risks: Risks<K::Set>,
    /// That of the last round's searches which found no way in.
    traffic: Traffic<K::Set>,
    /// The entries that the next round opens.
    entries: f32,
    /// The standoffs that are lost, or for which the memory is not enough.
    given_up: FxHashSet<Statement>,
}

struct NewDefence {
    attackers: u32,
    entries: f32,
}

impl Task for NewDefence {
    type Output = Box<dyn AnyDefence>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        let (surveys, risks, traffic, given_up) = Default::default();
        let fortress = Fortress::new(grid, self.attackers);
        Box::new(Defence { fortress, surveys, risks, traffic, entries: self.entries, given_up })
    }
}

impl<K: Kernel> AnyDefence for Defence<K> {
    fn shows(&self, stones: Stones<u128>, claim: Claim) -> bool {
        let (fortress, stones) = (&self.fortress, stones.cast());
        run_inlined!(fortress.grid.kernel, || match claim.prover_moves() {
            true => fortress.grid.is_quiet(stones) && fortress.has_step_in(stones),
            false => fortress.holds(stones),
        })
    }

    fn has_given_up(&self, standoff: Statement) -> bool {
        self.given_up.contains(&standoff)
    }

    fn round(
        &mut self,
        standoffs: &[Statement],
        ground: Ground<'_>,
        memory: usize,
        deadline: Deadline<'_>,
    ) -> Result<(), ProbeError> {
        let Self { fortress, surveys, risks, traffic, entries, given_up } = self;
        let mut scout = Scout::new(ground.resting_tables(fortress.grid), fortress.attackers, risks);
        // The rows leave half of the memory to the search.
        let room = (memory / 2).saturating_sub(fortress.bytes() + surveys.bytes()) as f32 / BYTES_PER_ENTRY;
        let is_full = room < *entries / CRAMPED_RATIO;
        if !traffic.is_empty() {
            scout.open_rows(fortress, &std::mem::take(traffic), entries.min(room), deadline)?;
            surveys.solve(fortress, ground, deadline)?;
            *entries *= GROWTH;
        }
        let expansions = (*entries / ENTRIES_PER_EXPANSION / standoffs.len() as f32) as u64;
        let memory = memory.saturating_sub(fortress.bytes() + surveys.bytes());
        let mut approach = Approach::new(fortress, scout);
        let mut held = Vec::new();
        for &standoff @ Statement { stones, claim } in standoffs {
            match approach.search((stones.cast(), claim.prover_moves()), (expansions, memory), deadline)? {
                Arrival::Held(positions) => held.extend(positions),
                Arrival::Lost => _ = given_up.insert(standoff),
                Arrival::Unknown if is_full => _ = given_up.insert(standoff),
                Arrival::Unknown => {
                    approach.traffic.iter().for_each(|(&it, count)| *traffic.entry(it).or_default() += count)
                }
            }
        }
        fortress.approaches.extend(held);
        Ok(())
    }

    fn size(&self) -> FortressSize {
        FortressSize { formations: self.fortress.rows.len(), positions: self.fortress.positions() }
    }

    fn load(&mut self, file: &FortressFile<'_>, memory: usize) -> Result<(), FortressFault> {
        file.read_into(&mut self.fortress, memory)
    }

    fn to_bytes(&self, horizon: &SliceSet) -> Vec<u8> {
        bytes_of(&self.fortress, horizon).expect("a vector takes any bytes")
    }
}
