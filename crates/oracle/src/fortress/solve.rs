//! Solving a fortress's rows. Every entry with no winning exit is assumed to hold, and those with a threat that has no
//! answer are struck out, until nothing changes. What is left is the greatest set that is closed, so it does not depend
//! on the order of the work.

use std::cmp::Reverse;

use fanorona_platform::Deadline;
use fanorona_rules::{Bits, Kernel, Stones, run_inlined};
use fanorona_tables::tablebase::ProbeError;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exits::{Ground, has_safe_sacrifice, list_steps, list_threats};
use super::walls::{EntrySet, FormationStep, Fortress, formation_steps};
use crate::closure::RestingTables;

/// What the tables show of the open rows. It is kept from one round to the next, since the probes take most of the time.
#[derive(Default)]
pub struct Surveys<S> {
    surveys: Vec<Survey<S>>,
    /// For each number of the defender's stones, the entries that were held with fewer when sacrifices were last tried.
    held_below: FxHashMap<u32, u64>,
}

struct Survey<S> {
    /// The row's place.
    place: usize,
    /// The entries with no winning exit.
    viable: EntrySet,
    /// The threats from those entries that have no lasting answer yet.
    threats: Vec<Threat<S>>,
}

/// A quiet position of a row with the defender to move.
struct Threat<S> {
    attackers: S,
    /// The first of the row's steps that may still answer it.
    step: u8,
    /// The entry that this step leads to, once that has been found to be kept.
    entry: Option<u32>,
    /// Whether the defender is known to have no safe sacrifice.
    lacks_sacrifice: bool,
    is_unanswered: bool,
}

impl<S: Bits> Surveys<S> {
    /// About the memory that they take.
    pub fn bytes(&self) -> usize {
        self.surveys.iter().map(|survey| survey.threats.capacity() * size_of::<Threat<S>>()).sum()
    }

    /// Finds all that the open rows hold. If the deadline passes first, they hold less.
    pub fn solve<K: Kernel<Set = S>>(
        &mut self,
        fortress: &mut Fortress<K>,
        ground: Ground<'_>,
        deadline: Deadline<'_>,
    ) -> Result<(), ProbeError> {
        let surveyed = FxHashSet::from_iter(self.surveys.iter().map(|survey| survey.place));
        let new =
            Vec::from_iter((0..fortress.rows.len()).filter(|it| fortress.rows[*it].is_open && !surveyed.contains(it)));
        let new = new.into_par_iter().with_max_len(1).filter(|_| !deadline.has_passed());
        let new = new.map(|place| survey(fortress, place, &mut ground.resting_tables(fortress.grid)));
        self.surveys.extend(new.collect::<Result<Vec<_>, _>>()?);

        // A sacrifice may lead into the rows with fewer stones, so those come first.
        let stones = Vec::from_iter(fortress.rows.iter().map(|row| row.formation.count()));
        self.surveys.sort_by_key(|survey| stones[survey.place]);
        for surveys in self.surveys.chunk_by_mut(|one, other| stones[one.place] == stones[other.place]) {
            let count = stones[surveys[0].place];
            let below =
                fortress.rows.iter().filter(|row| row.formation.count() < count).map(|row| row.held.count()).sum();
            // Trying the sacrifices again is dear, so it waits until the rows below have grown by half.
            let last = self.held_below.entry(count).or_default();
            let is_stale = below > *last + *last / 2;
            *last = if is_stale { below } else { *last };
            for threat in surveys.iter_mut().flat_map(|survey| &mut survey.threats) {
                *threat =
                    Threat { lacks_sacrifice: threat.lacks_sacrifice && !is_stale, ..Threat::new(threat.attackers) };
            }
            let Some(mut kept) = Solution::new(fortress, surveys).strike_out(surveys, ground, deadline)? else { break };
            for Survey { place, threats, .. } in surveys {
                std::mem::swap(&mut fortress.rows[*place].held, &mut kept[*place]);
                threats.retain(|threat| threat.is_unanswered);
                threats.shrink_to_fit();
            }
        }
        Ok(())
    }
}

impl<S> Threat<S> {
    fn new(attackers: S) -> Self {
        Self { attackers, step: 0, entry: None, lacks_sacrifice: false, is_unanswered: false }
    }
}

/// Plays the attacker's steps from each entry of a row that is not held yet.
fn survey<K: Kernel>(
    fortress: &Fortress<K>,
    place: usize,
    tables: &mut RestingTables<'_, K>,
) -> Result<Survey<K::Set>, ProbeError> {
    let (grid, row, viable) = (tables.grid, &fortress.rows[place], fortress.rows[place].held.clone());
    // Several entries share each exit and each threat.
    let (mut exits, mut threats, mut listed) = (FxHashMap::default(), FxHashSet::default(), Vec::new());
    run_inlined!(grid.kernel, || {
        for (attackers, entry) in row.attackers(fortress.attackers).into_iter().zip(0..) {
            let stones = Stones { mover: attackers, opponent: row.formation };
            let is_viable = !viable.contains(entry)
                && grid.is_quiet(stones)
                && list_threats(
                    &grid,
                    stones,
                    &mut listed,
                    #[inline(always)]
                    |exit| match exits.get(&exit.opponent) {
                        Some(&is_safe) => Ok(is_safe),
                        None => {
                            tables.has_safe_capture(exit).inspect(|&is_safe| _ = exits.insert(exit.opponent, is_safe))
                        }
                    },
                )?;
            if is_viable {
                viable.toggle(entry);
                threats.extend(listed.iter().map(|threat| threat.opponent));
            }
        }
        Ok::<_, ProbeError>(())
    })?;
    Ok(Survey { place, viable, threats: threats.into_iter().map(Threat::new).collect() })
}

/// One solution while it is worked out.
struct Solution<'a, K: Kernel> {
    fortress: &'a Fortress<K>,
    /// For each row, the entries that have not been struck out.
    kept: Vec<EntrySet>,
    /// For each row, the steps into other rows, with the places of those. The rows that keep most come first.
    steps: Vec<Vec<(FormationStep<K::Set>, usize)>>,
}

impl<'a, K: Kernel> Solution<'a, K> {
    fn new(fortress: &'a Fortress<K>, surveys: &[Survey<K::Set>]) -> Self {
        let mut kept = Vec::from_iter(fortress.rows.iter().map(|row| row.held.clone()));
        surveys.iter().for_each(|survey| kept[survey.place] = survey.viable.clone());
        let shares = Vec::from_iter(
            fortress
                .rows
                .iter()
                .zip(&kept)
                .map(|(row, kept)| (row.held.count() + kept.count()) * 1024 / u64::from(row.entries.max(1))),
        );
        let mut steps = vec![Vec::new(); kept.len()];
        for &Survey { place, .. } in surveys {
            let all = formation_steps(&fortress.grid, fortress.rows[place].formation).into_iter();
            steps[place].extend(all.filter_map(|step| Some((step, fortress.place(step.formation)?))));
            steps[place].sort_by_key(|step| Reverse(shares[step.1]));
        }
        Self { fortress, kept, steps }
    }

    /// Makes passes until one strikes nothing out, and gives the entries that are left. `None` if the deadline passes.
    fn strike_out(
        self,
        surveys: &mut [Survey<K::Set>],
        ground: Ground<'_>,
        deadline: Deadline<'_>,
    ) -> Result<Option<Vec<EntrySet>>, ProbeError> {
        let mut changed: Option<FxHashSet<usize>> = None;
        while changed.as_ref().is_none_or(|changed| !changed.is_empty()) {
            let passes = surveys.par_iter_mut().with_max_len(1).map(|Survey { place, threats, .. }| {
                let is_due =
                    changed.as_ref().is_none_or(|it| self.steps[*place].iter().any(|step| it.contains(&step.1)));
                let has_struck = is_due
                    && !deadline.has_passed()
                    && self.pass(*place, threats, &mut ground.resting_tables(self.fortress.grid))?;
                Ok(has_struck.then_some(*place))
            });
            changed = Some(passes.filter_map(Result::transpose).collect::<Result<_, ProbeError>>()?);
            if deadline.has_passed() {
                return Ok(None);
            }
        }
        Ok(Some(self.kept))
    }

    /// Finds a new answer to each of a row's threats that has lost its answer, or else strikes out the entries that
    /// lead to the threat. Says whether it has struck any.
    fn pass(
        &self,
        place: usize,
        threats: &mut Vec<Threat<K::Set>>,
        tables: &mut RestingTables<'_, K>,
    ) -> Result<bool, ProbeError> {
        let (grid, row, kept) = (&self.fortress.grid, &self.fortress.rows[place], &self.kept[place]);
        let (mut has_struck, mut at, mut before, mut sources) = (false, 0, Vec::new(), Vec::new());
        run_inlined!(grid.kernel, || {
            while let Some(threat) = threats.get_mut(at) {
                at += 1;
                if threat.is_unanswered || self.has_kept_step(place, threat) {
                    continue;
                }
                // A step can be taken back, so the attacker's steps from the threat lead to its sources.
                list_steps(grid, Stones { mover: threat.attackers, opponent: row.formation }, &mut before);
                sources.clear();
                for stones in &before {
                    sources.extend(row.entry(grid, stones.opponent).filter(|&entry| kept.contains(entry)));
                }
                if !sources.is_empty() && !threat.lacks_sacrifice {
                    if has_safe_sacrifice(
                        self.fortress,
                        tables,
                        Stones { mover: row.formation, opponent: threat.attackers },
                    )? {
                        at -= 1;
                        threats.swap_remove(at);
                        continue;
                    }
                    threat.lacks_sacrifice = true;
                }
                threat.is_unanswered = true;
                has_struck |= !sources.is_empty();
                sources.iter().for_each(|&entry| kept.toggle(entry));
            }
            Ok(has_struck)
        })
    }

    /// Whether a step to a kept entry answers a threat. Entries are only ever struck out, so a step that has failed is
    /// not tried again.
    #[inline(always)]
    fn has_kept_step(&self, place: usize, threat: &mut Threat<K::Set>) -> bool {
        let grid = &self.fortress.grid;
        while let Some(&(step, target)) = self.steps[place].get(usize::from(threat.step)) {
            if threat.entry.is_none() && !(step.landing & threat.attackers).any() {
                let attackers = grid.symmetries().image(step.symmetry, threat.attackers);
                threat.entry = self.fortress.rows[target].entry(grid, attackers);
            }
            if threat.entry.is_some_and(|entry| self.kept[target].contains(entry)) {
                return true;
            }
            (threat.step, threat.entry) = (threat.step + 1, None);
        }
        false
    }
}
