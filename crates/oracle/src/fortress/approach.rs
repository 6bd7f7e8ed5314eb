//! The search for a way into a fortress's rows from a position outside them.
//!
//! It assumes that the defender holds each position that he moves to, until a threat from it has no answer. The
//! position is then lost, and the threats that it answered get other answers. Once every position that the answers
//! reach has been expanded, they are all held, whatever cycles they form. So no work is undone for resting on a
//! repetition.
//!
//! To refute a bad turn in full could take for ever, so the search gives up early. Each formation has a *danger*, and
//! each line a *ceiling* on it, which falls as the line goes on. A line that cannot stay below counts as lost. A quota
//! of positions for each formation did far worse. The figures were tuned on sivy; no result depends on them.

use std::collections::BinaryHeap;

use fanorona_platform::Deadline;
use fanorona_rules::{Grid, Kernel, Stones, run_inlined};
use fanorona_tables::tablebase::ProbeError;
use rustc_hash::FxHashMap;

use super::exits::{has_safe_sacrifice, list_steps, list_threats};
use super::graph::{ApproachGraph, ApproachNode, HELD, LOST, Standing};
use super::growth::{Scout, Traffic};
use super::walls::{Fortress, formation_steps};

/// A formation's danger is so much for a risk of 1, and so much for each step to the nearest *strong* row, which holds
/// at least `STRONG_SHARE` of its entries, up to `MAX_DISTANCE` steps.
const RISK_DANGER: f32 = 10.0;
const STEP_DANGER: f32 = 0.5;
const STRONG_SHARE: f32 = 0.3;
const MAX_DISTANCE: u8 = 6;
/// An entry that its row does not hold is this much more dangerous.
const STRUCK_DANGER: f32 = 2.0;
/// Among new answers, a formation's danger counts as less by this times the logarithm of its traffic, since answers
/// that share formations are likelier to transpose.
const TRAFFIC_BONUS: f32 = 0.2;
/// A line's ceiling is at most the *slack* above the least danger that it has passed, and falls with each turn. Each time
/// the root is given up, the slack grows by `SLACK_STEP` and the fall shrinks to `FALL_RATIO` of itself.
const FIRST_SLACK: f32 = 1.0;
const SLACK_STEP: f32 = 0.5;
const FIRST_FALL: f32 = 0.5;
const FALL_RATIO: f32 = 0.7;
/// Attacks are followed in the order of their danger less this share of their ceiling, so that refutations come early.
const CEILING_WEIGHT: f32 = 0.5;
/// A walk from the root makes at least so many expansions, and a quarter of those made before it.
const MIN_WALK: u64 = 200;
/// Distances are worked out for no more formations than this.
const MAX_MAPPED: usize = 1 << 21;
const EXPANSIONS_PER_STOP_CHECK: u64 = 64;

/// How a search ended.
pub enum Arrival<S> {
    /// The position is held, and so are these canonical ones on the way, with the attacker to move.
    Held(Vec<Stones<S>>),
    /// The attacker wins.
    Lost,
    /// The expansions, the memory or the time ran out.
    Unknown,
}

/// The searches towards one fortress, for as long as that does not change.
pub struct Approach<'a, K: Kernel> {
    fortress: &'a Fortress<K>,
    scout: Scout<'a, K>,
    grid: Grid<K>,
    /// The steps from each least formation to a strong row.
    distances: FxHashMap<K::Set, u8>,
    /// By the formation in any orientation.
    dangers: FxHashMap<K::Set, f32>,
    graph: ApproachGraph<K::Set>,
    /// The attacks that this walk has reached and not yet followed.
    queue: BinaryHeap<(i32, u32)>,
    slack: f32,
    fall: f32,
    /// Whether the ceilings have barred any turn in the present graph.
    has_given_up: bool,
    /// The traffic and the expansions of the last search.
    pub traffic: Traffic<K::Set>,
    expansions: u64,
    /// Room for lists of positions.
    listed: Vec<Stones<K::Set>>,
}

impl<'a, K: Kernel> Approach<'a, K> {
    pub fn new(fortress: &'a Fortress<K>, scout: Scout<'a, K>) -> Self {
        let (dangers, graph, queue, slack, fall, has_given_up, traffic, expansions, listed) = Default::default();
        let (grid, distances) = (fortress.grid, distances(fortress));
        Self {
            fortress,
            scout,
            grid,
            distances,
            dangers,
            graph,
            queue,
            slack,
            fall,
            has_given_up,
            traffic,
            expansions,
            listed,
        }
    }

    /// Searches a canonical position under ever higher ceilings. If the defender is to move, he must have no capture.
    pub fn search(
        &mut self,
        (stones, defender_moves): (Stones<K::Set>, bool),
        (expansions, memory): (u64, usize),
        deadline: Deadline<'_>,
    ) -> Result<Arrival<K::Set>, ProbeError> {
        (self.slack, self.fall, self.traffic, self.expansions) = (FIRST_SLACK, FIRST_FALL, Traffic::default(), 0);
        let is_spent = |search: &Self| {
            let is_due = search.expansions.is_multiple_of(EXPANSIONS_PER_STOP_CHECK);
            search.expansions > expansions || is_due && (search.graph.is_full(memory) || deadline.has_passed())
        };
        loop {
            (self.graph, self.has_given_up) = (ApproachGraph::new(), false);
            match run_inlined!(self.grid.kernel, || self.search_once(stones, defender_moves, &is_spent))? {
                Arrival::Lost if self.has_given_up => {}
                arrival => return Ok(arrival),
            }
            (self.slack, self.fall) = (self.slack + SLACK_STEP, self.fall * FALL_RATIO);
        }
    }

    #[inline(always)]
    fn search_once(
        &mut self,
        stones: Stones<K::Set>,
        defender_moves: bool,
        is_spent: &dyn Fn(&Self) -> bool,
    ) -> Result<Arrival<K::Set>, ProbeError> {
        let formation = if defender_moves { stones.mover } else { stones.opponent };
        let (ceiling, first) = (self.danger(formation)? + STRUCK_DANGER + self.slack, self.expansions);
        // A threat at the root gets a node even if a sacrifice answers it, so that its answer is among the results.
        let root = match defender_moves {
            true if self.fortress.has_step_in(stones) => HELD,
            true => self.add_threat(stones, ceiling)?,
            false => self.attack(stones, ceiling)?,
        };
        // Many of the attacks that wait are no longer needed once others are lost, so the walk begins again now and then.
        loop {
            (self.graph.walk, self.queue) = (self.graph.walk + 1, BinaryHeap::new());
            if defender_moves { self.reach_threat(root) } else { self.reach_attack(root) }?;
            let (end, mut followed) = (self.expansions + MIN_WALK.max((self.expansions - first) / 4), Vec::new());
            while self.expansions < end {
                self.answer_again()?;
                if self.graph.is_lost(root) {
                    return Ok(Arrival::Lost);
                }
                let Some((_, at)) = self.queue.pop() else {
                    let held = followed.into_iter().filter(|&at| !self.graph.is_lost(at));
                    return Ok(Arrival::Held(held.map(|at| self.graph[at].stones).collect()));
                };
                if is_spent(self) {
                    return Ok(Arrival::Unknown);
                } else if self.graph.is_needed(at, root) {
                    followed.push(at);
                    self.follow(at)?;
                }
            }
        }
    }

    /// Expands an attack if that is still to do, and reaches its threats.
    #[inline(always)]
    fn follow(&mut self, at: u32) -> Result<(), ProbeError> {
        if self.graph[at].standing == Standing::Unexpanded {
            self.expand(at)?;
        }
        let mut place = self.graph[at].next as usize;
        while !self.graph.is_lost(at) && self.graph.lists[place] != HELD {
            self.reach_threat(self.graph.lists[place])?;
            place += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn expand(&mut self, at: u32) -> Result<(), ProbeError> {
        let (ApproachNode { stones, ceiling, .. }, first) = (self.graph[at], self.graph.lists.len());
        let mut threats = Vec::with_capacity(32);
        list_threats(&self.grid, stones, &mut threats, |_| Ok(true))?;
        self.expansions += 1;
        for threat in threats {
            let threat = self.threat(self.grid.symmetries().canonical(threat), ceiling)?;
            if self.graph.is_lost(threat) {
                self.graph.lists.truncate(first);
                self.graph.lose_attack(at);
                return Ok(());
            } else if threat != HELD {
                self.graph.lists.push(threat);
                self.graph.link(at, threat);
            }
        }
        self.graph.lists.push(HELD);
        (self.graph[at].standing, self.graph[at].next) = (Standing::Assumed, first as u32);
        Ok(())
    }

    /// The node of a canonical position with the attacker to move.
    #[inline(always)]
    fn attack(&mut self, stones: Stones<K::Set>, ceiling: f32) -> Result<u32, ProbeError> {
        if let Some(&at) = self.graph.attacks.get(&stones) {
            return Ok(self.graph.revisit(at, ceiling));
        }
        let at = if self.fortress.holds(stones) {
            HELD
        } else if self.scout.tables.resting.settles(stones) {
            if self.scout.tables.is_safe(stones)? { HELD } else { LOST }
        } else if self.scout.is_viable(stones)? {
            self.graph.add(stones, Standing::Unexpanded, ceiling)
        } else {
            LOST
        };
        self.graph.attacks.insert(stones, at);
        Ok(at)
    }

    /// The node of a canonical quiet position with the defender to move.
    #[inline(always)]
    fn threat(&mut self, stones: Stones<K::Set>, ceiling: f32) -> Result<u32, ProbeError> {
        let tables = &mut self.scout.tables;
        if let Some(&at) = self.graph.threats.get(&stones) {
            return Ok(self.graph.revisit(at, ceiling));
        }
        let at = if tables.resting.settles(stones) {
            if tables.has_safe_capture(stones)? { HELD } else { LOST }
        } else if self.fortress.has_step_in(stones) || has_safe_sacrifice(self.fortress, tables, stones)? {
            HELD
        } else {
            return self.add_threat(stones, ceiling);
        };
        self.graph.threats.insert(stones, at);
        Ok(at)
    }

    #[inline(always)]
    fn add_threat(&mut self, stones: Stones<K::Set>, ceiling: f32) -> Result<u32, ProbeError> {
        *self.traffic.entry(self.grid.symmetries().least(stones.mover).0).or_default() += 1;
        let at = self.graph.add(stones, Standing::Assumed, ceiling);
        self.graph.threats.insert(stones, at);
        self.answer(at).map(|()| at)
    }

    /// Gives a threat the least dangerous answer that is not known to lose, or else marks it as lost. An attack that a
    /// walk has reached comes before any new one.
    fn answer(&mut self, at: u32) -> Result<(), ProbeError> {
        run_inlined!(self.grid.kernel, || {
            let ApproachNode { stones, ceiling, .. } = self.graph[at];
            let (mut steps, mut turns) = (Vec::with_capacity(32), Vec::with_capacity(32));
            list_steps(&self.grid, stones, &mut steps);
            let canonical = self.grid.symmetries().canonical_after_step(stones);
            for step in steps {
                let next = canonical(step);
                let known = self.graph.attacks.get(&next).copied();
                if known.is_none_or(|known| !self.graph.is_lost(known))
                    && let Some(danger) = self.danger_of_turn(next)?
                {
                    let bonus = self.traffic.get(&next.opponent).map_or(0.0, |&it| TRAFFIC_BONUS * (it as f32).ln());
                    turns.push((known.is_none_or(|known| self.graph[known].walk == 0), danger - bonus, danger, next));
                }
            }
            turns.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
            for (is_new, _, danger, next) in turns {
                if is_new && danger > ceiling {
                    self.has_given_up = true;
                    continue;
                }
                let answer = self.attack(next, (ceiling - self.fall).min(danger + self.slack))?;
                if !self.graph.is_lost(answer) {
                    self.graph[at].next = answer;
                    self.graph.link(at, answer);
                    return Ok(());
                }
            }
            self.graph.lose_threat(at);
            Ok(())
        })
    }

    /// Finds other answers for the threats that have lost theirs. One that this walk has not reached may never be needed
    /// again, so it waits until it is.
    #[inline(always)]
    fn answer_again(&mut self) -> Result<(), ProbeError> {
        while let Some(at) = self.graph.unanswered.pop() {
            if self.graph[at].walk == self.graph.walk {
                self.graph[at].walk = 0;
                self.reach_threat(at)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn reach_threat(&mut self, at: u32) -> Result<(), ProbeError> {
        if self.graph.reach(at) {
            if self.graph.is_lost(self.graph[at].next) {
                self.answer(at)?;
            }
            self.reach_attack(self.graph[at].next)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn reach_attack(&mut self, at: u32) -> Result<(), ProbeError> {
        if self.graph.reach(at) {
            let danger = self.danger_of_turn(self.graph[at].stones)?.unwrap_or(f32::INFINITY);
            self.queue.push(((1e3 * (danger - CEILING_WEIGHT * self.graph[at].ceiling)) as i32, at));
        }
        Ok(())
    }

    /// The danger of moving to a canonical position. For a sacrifice it is that of the worst formation that may be left
    /// with no capture, and `None` if the last stone can be taken.
    #[inline(always)]
    fn danger_of_turn(&mut self, next: Stones<K::Set>) -> Result<Option<f32>, ProbeError> {
        if self.grid.is_quiet(next) {
            let struck = if self.fortress.place(next.opponent).is_some() { STRUCK_DANGER } else { 0.0 };
            return Ok(Some(self.danger(next.opponent)? + struck));
        } else if !list_threats(&self.grid, next, &mut self.listed, |_| Ok(true))? {
            return Ok(None);
        }
        let mut worst = 0.0f32;
        for place in 0..self.listed.len() {
            worst = worst.max(self.danger(self.listed[place].mover)?);
        }
        Ok(Some(worst))
    }

    /// The danger of a formation in any orientation.
    #[inline(always)]
    fn danger(&mut self, formation: K::Set) -> Result<f32, ProbeError> {
        if let Some(&danger) = self.dangers.get(&formation) {
            return Ok(danger);
        }
        let least = self.grid.symmetries().least(formation).0;
        let distance = f32::from(self.distances.get(&least).copied().unwrap_or(MAX_DISTANCE));
        let danger = RISK_DANGER * self.scout.risk(least)? + STEP_DANGER * distance;
        self.dangers.insert(formation, danger);
        Ok(danger)
    }
}

/// The distances of the formations near the strong rows, by a breadth-first search.
fn distances<K: Kernel>(fortress: &Fortress<K>) -> FxHashMap<K::Set, u8> {
    let strong = fortress.rows.iter().filter(|row| row.share() >= STRONG_SHARE);
    let mut layer = Vec::from_iter(strong.map(|row| row.formation));
    let mut distances = FxHashMap::from_iter(layer.iter().map(|&formation| (formation, 0)));
    for distance in 1..MAX_DISTANCE {
        for formation in std::mem::take(&mut layer) {
            for step in formation_steps(&fortress.grid, formation) {
                if distances.len() < MAX_MAPPED && !distances.contains_key(&step.formation) {
                    distances.insert(step.formation, distance);
                    layer.push(step.formation);
                }
            }
        }
    }
    distances
}
