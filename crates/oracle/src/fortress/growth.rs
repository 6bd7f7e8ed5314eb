//! Choosing the formations that join a fortress. The figures were tuned on sivy; no result depends on them.

use std::collections::BinaryHeap;

use fanorona_platform::Deadline;
use fanorona_rules::{Bits, Kernel, Stones, run_inlined};
use fanorona_tables::index::Row;
use fanorona_tables::tablebase::ProbeError;
use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::exits::list_threats;
use super::walls::{Fortress, formation_steps};
use crate::closure::RestingTables;

/// A formation is tried against random quiet sets of the attacker's: so many, or until so many have a winning exit.
const MAX_SAMPLES: usize = 128;
const MAX_LOSSES: u32 = 12;
/// A formation with fewer steps a stone than this is weaker than its sample shows, since it can be hemmed in.
const FREE_STEPS: f32 = 5.5;
/// Of a round's entries, this share goes to the formations with most traffic, and at least this share to formations
/// with a stone fewer than the search began with.
const BUSY_SHARE: f32 = 0.4;
const REDUCED_SHARE: f32 = 0.5;
/// What a formation with no neighbour among the rows has in place of their strength.
const BASE_SUPPORT: f32 = 0.3;

/// For each least formation, the threats against it for which searches have had to look for an answer.
pub type Traffic<S> = FxHashMap<S, u32>;

/// The [risk](Scout::risk) of each least formation that has been considered.
pub type Risks<S> = FxHashMap<S, f32>;

/// Judges formations by the tables.
pub struct Scout<'a, K: Kernel> {
    pub tables: RestingTables<'a, K>,
    row: Box<Row<K>>,
    attackers: u32,
    risks: &'a mut Risks<K::Set>,
    /// Room for a list of threats.
    threats: Vec<Stones<K::Set>>,
}

impl<'a, K: Kernel> Scout<'a, K> {
    pub fn new(tables: RestingTables<'a, K>, attackers: u32, risks: &'a mut Risks<K::Set>) -> Self {
        Self { row: Box::new(Row::new(tables.grid, attackers)), tables, attackers, risks, threats: Vec::new() }
    }

    /// Whether the attacker, who is to move, has no winning exit.
    #[inline(always)]
    pub fn is_viable(&mut self, stones: Stones<K::Set>) -> Result<bool, ProbeError> {
        let (grid, Self { tables, threats, .. }) = (self.tables.grid, self);
        list_threats(
            &grid,
            stones,
            threats,
            #[inline(always)]
            |exit| tables.has_safe_capture(exit),
        )
    }

    /// About the share of the attacker's sets that win against a least formation. It is guessed from a sample of those
    /// that have a winning exit; looking a turn further ahead did no better.
    pub fn risk(&mut self, formation: K::Set) -> Result<f32, ProbeError> {
        if let Some(&risk) = self.risks.get(&formation) {
            return Ok(risk);
        }
        let (grid, mut random) = (self.tables.grid, Rng::with_seed(formation.wide() as u64));
        run_inlined!(grid.kernel, || {
            self.row.set(formation);
            let (entries, mut movers, mut samples, mut losses) = (self.row.len(self.attackers), Vec::new(), 0, 0);
            while entries > 0 && movers.len() < MAX_SAMPLES && losses < MAX_LOSSES {
                let rank = random.u64(..entries);
                self.row.movers(self.attackers, rank..rank + 1, &mut movers);
                let stones = Stones { mover: movers[movers.len() - 1], opponent: formation };
                if grid.is_quiet(stones) {
                    samples += 1;
                    losses += u32::from(!self.is_viable(stones)?);
                }
            }
            let freedom = formation_steps(&grid, formation).len() as f32 / (FREE_STEPS * formation.count() as f32);
            let risk = 1.0 - freedom.min(1.0).sqrt() * (1.0 - losses as f32 / samples.max(1) as f32);
            self.risks.insert(formation, risk);
            Ok(risk)
        })
    }

    fn strength(&mut self, formation: K::Set) -> Result<f32, ProbeError> {
        Ok((1.0 - self.risk(formation)?).powi(2))
    }

    /// Opens rows with about so many entries in all. The first are the formations with most traffic. The others spread
    /// out from those, and from what is left of them when a stone is given up.
    pub fn open_rows(
        &mut self,
        fortress: &mut Fortress<K>,
        traffic: &Traffic<K::Set>,
        entries: f32,
        deadline: Deadline<'_>,
    ) -> Result<(), ProbeError> {
        let mut busiest = Vec::new();
        for (&formation, &threats) in traffic {
            busiest.push((threats as f32 * self.strength(formation)?, formation));
        }
        busiest.sort_unstable_by(|one, other| other.0.total_cmp(&one.0).then(one.1.cmp(&other.1)));
        let (mut left, mut opened) = (BUSY_SHARE * entries, Vec::new());
        for (_, formation) in busiest {
            if left > 0.0 {
                left -= fortress.open_row(formation) as f32;
                opened.push(formation);
            }
        }
        let most = traffic.keys().map(|formation| formation.count()).max();
        // The rest is divided as the busy formations are, between those with all their stones and those with fewer.
        let (whole, mut reduced): (Vec<_>, Vec<_>) = opened.into_iter().partition(|it| Some(it.count()) == most);
        let share = reduced.len() as f32 / (whole.len() + reduced.len()).max(1) as f32;
        let less_one = |&it: &K::Set| it.points().map(move |point| it ^ K::Set::point(point)).filter(|it| it.any());
        reduced.extend(whole.iter().flat_map(less_one).map(|it| fortress.grid.symmetries().least(it).0));
        let rest = (1.0 - BUSY_SHARE - REDUCED_SHARE) * entries;
        self.spread(fortress, whole, (1.0 - share) * rest, deadline)?;
        self.spread(fortress, reduced, REDUCED_SHARE * entries + share * rest, deadline)
    }

    /// Opens rows with about so many entries, best first from some formations. A formation's merit is its own strength,
    /// times that of its neighbours among the rows, since the defender must always have a step to a row that holds.
    fn spread(
        &mut self,
        fortress: &mut Fortress<K>,
        mut reached: Vec<K::Set>,
        mut entries: f32,
        deadline: Deadline<'_>,
    ) -> Result<(), ProbeError> {
        let (mut done, mut queue) = (FxHashSet::default(), BinaryHeap::new());
        while entries > 0.0 && !deadline.has_passed() {
            for formation in reached.drain(..).filter(|formation| !done.contains(formation)) {
                let mut support = BASE_SUPPORT;
                for step in formation_steps(&fortress.grid, formation) {
                    if fortress.place(step.formation).is_some() {
                        support += self.strength(step.formation)?;
                    }
                }
                // Positive numbers sort as their bits do.
                queue.push(((self.strength(formation)? * support).to_bits(), formation));
            }
            let Some((_, formation)) = queue.pop() else { break };
            if done.insert(formation) {
                entries -= fortress.open_row(formation) as f32;
                reached.extend(formation_steps(&fortress.grid, formation).iter().map(|step| step.formation));
            }
        }
        Ok(())
    }
}
