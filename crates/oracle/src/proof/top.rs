//! The top tree: the positions that are too large for one job, the jobs below them, and the cheapest way to an answer.

use rustc_hash::FxHashMap;

use super::prover::ProofStep;
use fanorona_certificate::Statement;
use fanorona_tables::tablebase::ProbeError;

/// What a node takes, with its place in the index and its parents' lists.
pub const NODE_BYTES: usize = 400;

/// How large a job is thought to be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JobEstimate {
    /// The expansions that are left.
    pub work: f32,
    /// The visits of the search that gave this estimate. It is zero for the guide's guess.
    pub effort: f32,
}

/// Something that a search has learned, short of a proof. Replaying the notes in order rebuilds the top tree.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Note {
    /// A job's new estimate.
    Work(JobEstimate),
    /// The job was split: its successors became nodes of the top tree.
    Split,
    /// The statement was refuted.
    Failed,
}

/// One thread's search, whatever its kernel. It remembers the nodes of earlier jobs until its memory is half full.
pub trait Worker: Send {
    /// The expansions that a proof should take: zero if the tables show the statement, and infinite if it is known to
    /// fail.
    fn guess(&mut self, statement: Statement) -> Result<f32, ProbeError>;

    /// The statement that must hold after each turn, in the order of a certificate.
    fn consequences(&self, statement: Statement) -> Vec<Statement>;

    /// The largest estimate for which a job fits the memory.
    fn capacity(&self) -> f32;

    /// Tries to prove a statement. Whatever it proves goes to the library. It returns no notes if the job is proved.
    fn attempt(
        &mut self,
        job: Statement,
        estimate: JobEstimate,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<(Statement, Note)>, ProbeError>;
}

pub enum TopStatus {
    /// A job.
    Open(JobEstimate),
    /// It was too large for one job, and has a node for each successor.
    Split(Vec<usize>),
    /// The tables or the library show it.
    Proved,
    Failed,
}

pub struct TopNode {
    pub statement: Statement,
    pub status: TopStatus,
}

#[derive(Default)]
pub struct TopTree {
    pub nodes: Vec<TopNode>,
    places: FxHashMap<Statement, usize>,
    /// The notes that have not been taken for the journal yet.
    pub unsaved: Vec<(Statement, Note)>,
}

impl TopTree {
    /// The place of a statement's node, which is added if it is new.
    pub fn node(&mut self, statement: Statement, worker: &mut dyn Worker) -> Result<usize, ProbeError> {
        if let Some(place) = self.place(statement) {
            return Ok(place);
        }
        let status = match worker.guess(statement)? {
            0.0 => TopStatus::Proved,
            f32::INFINITY => TopStatus::Failed,
            work => TopStatus::Open(JobEstimate { work, effort: 0.0 }),
        };
        self.places.insert(statement, self.nodes.len());
        self.nodes.push(TopNode { statement, status });
        Ok(self.nodes.len() - 1)
    }

    pub fn place(&self, statement: Statement) -> Option<usize> {
        self.places.get(&statement).copied()
    }

    /// Applies a note, unless the node is past it.
    pub fn apply(&mut self, statement: Statement, note: Note, worker: &mut dyn Worker) -> Result<(), ProbeError> {
        let place = self.node(statement, worker)?;
        self.nodes[place].status = match (&self.nodes[place].status, note) {
            (TopStatus::Open(old), Note::Work(new)) if new.effort >= old.effort => TopStatus::Open(new),
            (TopStatus::Open(_), Note::Split) => {
                let below = worker.consequences(statement).into_iter().map(|next| self.node(next, worker));
                TopStatus::Split(below.collect::<Vec<_>>().into_iter().collect::<Result<_, _>>()?)
            }
            (TopStatus::Open(_) | TopStatus::Split(_), Note::Failed) => TopStatus::Failed,
            _ => return Ok(()),
        };
        self.unsaved.push((statement, note));
        Ok(())
    }

    /// Closes the nodes that have a verdict by now.
    pub fn consult(&mut self, verdict: &dyn Fn(Statement) -> Option<bool>) {
        for TopNode { statement, status } in &mut self.nodes {
            if matches!(status, TopStatus::Open(_) | TopStatus::Split(_))
                && let Some(holds) = verdict(*statement)
            {
                *status = if holds { TopStatus::Proved } else { TopStatus::Failed };
            }
        }
    }

    pub fn below(&self, place: usize) -> &[usize] {
        if let TopStatus::Split(below) = &self.nodes[place].status { below } else { &[] }
    }
}

/// The prover's cheapest turn in each node of the top tree, and the work that the node would then need.
pub struct ProofPlan {
    pub costs: Vec<f64>,
    choices: Vec<u32>,
}

impl ProofPlan {
    /// Works out the costs below some roots, and marks the nodes that are refuted.
    ///
    /// A claim of a win starts at an infinite cost that only falls, so its choices never form a cycle. Claims of not
    /// losing may depend on one another in a cycle, so they start at zero. One that fails even so is refuted for good.
    pub fn new(top: &mut TopTree, roots: &[usize]) -> Self {
        let order = children_first(top, roots);
        let mut plan = Self { costs: vec![f64::INFINITY; top.nodes.len()], choices: vec![0; top.nodes.len()] };
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &place in order.iter().filter(|&&place| top.nodes[place].statement.claim.may_loop()) {
                plan.costs[place] =
                    if matches!(top.nodes[place].status, TopStatus::Failed) { f64::INFINITY } else { 0.0 };
            }
            for &place in &order {
                let (cost, choice) = plan.cost(top, place);
                let node = &mut top.nodes[place];
                if node.statement.claim.may_loop() {
                    if cost == f64::INFINITY && !matches!(node.status, TopStatus::Failed) {
                        (node.status, has_changed) = (TopStatus::Failed, true);
                    }
                } else if cost < plan.costs[place] {
                    has_changed = true;
                } else {
                    continue;
                }
                (plan.costs[place], plan.choices[place]) = (cost, choice);
            }
        }
        plan
    }

    fn cost(&self, top: &TopTree, place: usize) -> (f64, u32) {
        let below = match &top.nodes[place].status {
            TopStatus::Open(estimate) => return (f64::from(estimate.work), 0),
            TopStatus::Proved => return (0.0, 0),
            TopStatus::Failed => return (f64::INFINITY, 0),
            TopStatus::Split(below) => below.iter().map(|&below| self.costs[below]),
        };
        let (cost, choice) = if top.nodes[place].statement.claim.prover_moves() {
            below.zip(0..).min_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or((f64::INFINITY, 0))
        } else {
            (below.sum(), 0)
        };
        // A node must cost strictly more than what it rests on, or a win could choose a cycle. Only failure is infinite.
        (if cost.is_finite() { (cost * (1.0 + 1e-9) + 1e-6).min(1e300) } else { cost }, choice)
    }

    /// The jobs that stand between a root of finite cost and its proof, with their estimates.
    pub fn jobs(&self, top: &TopTree, root: usize) -> Vec<(Statement, JobEstimate)> {
        let job = |node: &TopNode| match node.status {
            TopStatus::Open(estimate) => Some((node.statement, estimate)),
            _ => None,
        };
        self.frontier(top, root, job)
    }

    /// What `pick` gives of the nodes that the plan reaches from a root. The walk goes no deeper than those.
    pub fn frontier<T>(&self, top: &TopTree, root: usize, pick: impl Fn(&TopNode) -> Option<T>) -> Vec<T> {
        let (mut open, mut met, mut picked) = (vec![root], vec![false; top.nodes.len()], Vec::new());
        while let Some(place) = open.pop() {
            let node = &top.nodes[place];
            match &node.status {
                _ if std::mem::replace(&mut met[place], true) => {}
                _ if let Some(item) = pick(node) => picked.push(item),
                TopStatus::Split(below) if node.statement.claim.prover_moves() => {
                    open.push(below[self.choices[place] as usize]);
                }
                _ => open.extend(top.below(place)),
            }
        }
        picked
    }

    /// How the plan proves a statement.
    pub fn step(&self, top: &TopTree, statement: Statement) -> ProofStep {
        let Some(place) = top.place(statement) else { return ProofStep::Replies(Vec::new()) };
        let (below, choice) = (top.below(place), self.choices[place]);
        match statement.claim.prover_moves() {
            true => ProofStep::Turn(choice, top.nodes[below[choice as usize]].statement),
            false => ProofStep::Replies(below.iter().map(|&below| top.nodes[below].statement).collect()),
        }
    }
}

/// The nodes below some roots, each after its children unless they lead back to it.
fn children_first(top: &TopTree, roots: &[usize]) -> Vec<usize> {
    let (mut order, mut met) = (Vec::new(), vec![false; top.nodes.len()]);
    let mut tasks: Vec<(usize, bool)> = roots.iter().map(|&root| (root, false)).collect();
    while let Some((place, is_done)) = tasks.pop() {
        if is_done {
            order.push(place);
        } else if !std::mem::replace(&mut met[place], true) {
            tasks.push((place, true));
            tasks.extend(top.below(place).iter().map(|&below| (below, false)));
        }
    }
    order
}
