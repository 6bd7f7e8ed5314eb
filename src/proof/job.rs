//! One thread's search for a proof: depth first, along the least work that is thought to be left.
//!
//! A claim that allows a draw counts a return to the path as proved. What rests on that is only pending, as in
//! Tarjan's search for strong components: it is kept when all that it leans on is proved, and undone otherwise.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::graph::{Child, Graph, State, statement};
use super::library::Library;
use crate::audit::certificate::Claim;
use crate::rules::{Bits, Kernel, Stones};
use crate::tablebase::ProbeError;

/// No estimate is larger, so that no sum of them is endless, which would mean failure.
pub const MOST_WORK: f32 = 1e18;
const DEEPEST: u32 = 300;
/// The search stays with the prover's best turn until it looks this many times as hard as the next.
const PATIENCE: f32 = 2.0;
/// A line that cannot go on, for its depth or a repetition, is put at this many times its limit. It is never false
/// for that, since another path may lead through it.
const DETOUR: f32 = 4.0;
/// The search looks up from its work after this many visits.
const VISITS_PER_LOOK: u32 = 64;

/// When the search must leave a position.
#[derive(Clone, Copy)]
pub struct Limit {
    /// Once it is thought to need more than this.
    pub work: f32,
    /// Once the job has made this many visits.
    pub clock: u32,
    pub depth: u32,
    /// Not a limit: the turns without a capture that led here.
    pub idle: u32,
}

pub struct Job<'a, 'g, K: Kernel> {
    graph: &'a mut Graph<'g, K>,
    library: &'a Library,
    /// Where the expansions are counted for all threads.
    count: &'a AtomicU64,
    /// Whether to stop, given the bytes in use.
    must_stop: &'a dyn Fn(usize) -> bool,
    children: Vec<Child<K::Set>>,
    pending: Vec<u32>,
    clock: u32,
    stopped: bool,
}

/// What a position's successors make of it.
struct Survey {
    work: f32,
    /// The place of the successor that decides it, or is the one to work on.
    next: usize,
    /// How hard that one may come to look.
    allowed: f32,
}

impl<'a, 'g, K: Kernel> Job<'a, 'g, K> {
    pub fn new(
        graph: &'a mut Graph<'g, K>,
        library: &'a Library,
        count: &'a AtomicU64,
        must_stop: &'a dyn Fn(usize) -> bool,
    ) -> Self {
        Self { graph, library, count, must_stop, children: Vec::new(), pending: Vec::new(), clock: 0, stopped: false }
    }

    /// Works on an open node. Gives the earliest entry of any node that what is still pending may lean on.
    pub fn visit(&mut self, at: u32, stones: Stones<K::Set>, claim: Claim, limit: Limit) -> Result<u32, ProbeError> {
        if let Some(holds) = self.library.verdict(statement(stones, claim)) {
            self.graph.nodes[at as usize].state = if holds { State::Proved } else { State::Failed };
            return Ok(u32::MAX);
        }
        self.tick();
        let (entered, start, first_pending) = (self.clock, self.children.len(), self.pending.len());
        self.graph.list((at, stones, claim), limit.idle, &mut self.children)?;
        let node = &mut self.graph.nodes[at as usize];
        (node.state, node.entered) = (State::OnPath, entered);
        // What is left counts as at least what has been spent, so spending alone can reach the limit.
        let clock = limit.clock.min(entered.saturating_add((limit.work - node.effort as f32) as u32 | 1));
        let mut earliest = u32::MAX;
        let survey = loop {
            let survey = self.survey(start, claim, limit.work);
            if survey.work == 0.0 || survey.work > limit.work || self.clock >= clock || self.stopped {
                break survey;
            } else if limit.depth == DEEPEST {
                break Survey { work: DETOUR * limit.work, ..survey };
            }
            let child = self.children[start + survey.next];
            let below = child.node.unwrap_or_else(|| self.graph.node(child.stones, claim.reversed(), child.guess));
            self.children[start + survey.next].node = Some(below);
            if self.graph.nodes[below as usize].state == State::Open {
                let idle = if child.stones.mover.count() == stones.opponent.count() { limit.idle + 1 } else { 0 };
                let limit = Limit { work: survey.allowed, clock, depth: limit.depth + 1, idle };
                earliest = earliest.min(self.visit(below, child.stones, claim.reversed(), limit)?);
            }
        };
        if survey.work == 0.0 {
            let used = if claim.prover_moves() {
                start + survey.next..start + survey.next + 1
            } else {
                start..self.children.len()
            };
            earliest = used.fold(earliest, |earliest, place| earliest.min(self.lean_on(place)));
        }
        self.children.truncate(start);
        Ok(self.leave(at, &survey, earliest, first_pending))
    }

    /// Records what a visit found, and keeps or undoes what became pending during it.
    fn leave(&mut self, at: u32, survey: &Survey, earliest: u32, first_pending: usize) -> u32 {
        let node = &mut self.graph.nodes[at as usize];
        let (was_leaned_on, is_closed) = (node.state == State::LeanedOn, earliest >= node.entered);
        node.effort = node.effort.saturating_add(self.clock - node.entered + 1);
        let fate = if survey.work == 0.0 {
            // Should this be undone, it will be quick to prove again.
            (node.state, node.choice, node.work) = (State::Pending, survey.next as u32, 1.0);
            self.pending.push(at);
            is_closed.then_some(State::Proved)
        } else {
            node.state = if survey.work == f32::INFINITY { State::Failed } else { State::Open };
            node.work = survey.work.clamp(node.effort as f32, MOST_WORK);
            (was_leaned_on || is_closed).then_some(State::Open)
        };
        let Some(fate) = fate else { return earliest };
        self.pending.drain(first_pending..).for_each(|pending| self.graph.nodes[pending as usize].state = fate);
        u32::MAX
    }

    /// Notes that a proof uses a successor. Gives its entry if that is only assumed.
    fn lean_on(&mut self, place: usize) -> u32 {
        let Some(at) = self.children[place].node else { return u32::MAX };
        let node = &mut self.graph.nodes[at as usize];
        if node.state == State::OnPath {
            node.state = State::LeanedOn;
        }
        if node.state == State::Proved { u32::MAX } else { node.entered }
    }

    fn survey(&self, start: usize, claim: Claim, limit: f32) -> Survey {
        let works = self.children[start..].iter().map(|child| self.work(child, claim, limit)).enumerate();
        if claim.prover_moves() {
            let (mut best, mut second, mut next) = (f32::INFINITY, f32::INFINITY, 0);
            for (place, work) in works {
                second = second.min(work.max(best));
                if work < best {
                    (best, next) = (work, place);
                }
            }
            return Survey { work: best.max(0.0), next, allowed: limit.min(PATIENCE * second + 1.0) };
        }
        // The hardest reply comes first, as the likeliest to show that the line is no good.
        let (mut sum, mut hardest, mut next) = (0.0, 0.0, 0);
        for (place, work) in works {
            sum += work.max(0.0);
            if work > hardest {
                (hardest, next) = (work, place);
            }
        }
        Survey { work: sum, next, allowed: (limit - (sum - hardest)).max(hardest) }
    }

    /// What is left to do for a successor. One that is proved outright gets less than nothing, to be preferred.
    #[inline(always)]
    fn work(&self, child: &Child<K::Set>, claim: Claim, limit: f32) -> f32 {
        let Some(at) = child.node else { return if child.guess == 0.0 { -2.0 } else { child.guess } };
        let node = &self.graph.nodes[at as usize];
        match node.state {
            State::Open => node.work,
            State::Proved => -1.0,
            State::Failed => f32::INFINITY,
            _ if claim.may_loop() => 0.0,
            _ => DETOUR * limit,
        }
    }

    fn tick(&mut self) {
        self.clock += 1;
        if self.clock.is_multiple_of(VISITS_PER_LOOK) {
            self.count.fetch_add(std::mem::take(&mut self.graph.expansions), Relaxed);
            self.stopped = self.stopped || (self.must_stop)(self.graph.bytes());
        }
    }
}
