//! The positions of one search for a way into a fortress, and how a loss spreads back through them.

use std::iter::successors;
use std::ops::{Index, IndexMut};

use fanorona_rules::{Bits, Stones};
use rustc_hash::FxHashMap;

/// The node that stands for every position that is held for good.
pub const HELD: u32 = 0;
/// The node that stands for every position in which the attacker has a winning exit.
pub const LOST: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// The attacker is to move and has no winning exit. His threats are not listed yet.
    Unexpanded,
    /// It is assumed to hold.
    Assumed,
    /// It is lost, or has been given up.
    Lost,
}

/// A canonical position. It is an *attack* if the attacker is to move, and otherwise a *threat*.
#[derive(Clone, Copy)]
pub struct ApproachNode<S> {
    pub stones: Stones<S>,
    pub standing: Standing,
    /// The greatest danger that the defender may run from here on.
    pub ceiling: f32,
    /// For a threat, the attack that answers it. For an attack, where its list of threats begins.
    pub next: u32,
    /// The last walk from the root that reached it, or 0.
    pub walk: u16,
    /// The first of the links to the nodes that lead to it, or 0.
    parents: u32,
}

#[derive(Default)]
pub struct ApproachGraph<S> {
    nodes: Vec<ApproachNode<S>>,
    pub attacks: FxHashMap<Stones<S>, u32>,
    pub threats: FxHashMap<Stones<S>, u32>,
    /// For each expanded attack, its threats that are not held for good, and then `HELD`.
    pub lists: Vec<u32>,
    /// Linked lists of parents. Each link has a node, and the place of the next link or 0.
    links: Vec<(u32, u32)>,
    /// The threats whose answers have been lost.
    pub unanswered: Vec<u32>,
    /// The number of the present walk from the root.
    pub walk: u16,
}

impl<S: Bits> ApproachGraph<S> {
    pub fn new() -> Self {
        let mut graph = Self { links: vec![(HELD, 0)], ..Self::default() };
        graph.add(Stones::default(), Standing::Assumed, 0.0);
        graph.add(Stones::default(), Standing::Lost, 0.0);
        graph
    }

    /// Whether it may outgrow so many bytes, or its numbers of 32 bits, when its arrays next double.
    pub fn is_full(&self, memory: usize) -> bool {
        let maps = (self.attacks.capacity() + self.threats.capacity()) * size_of::<(Stones<S>, u32)>();
        let arrays = size_of_val(&*self.nodes) + size_of_val(&*self.lists) + size_of_val(&*self.links);
        2 * (maps + arrays) > memory || self.links.len().max(self.nodes.len()) > i32::MAX as usize
    }

    #[inline(always)]
    pub fn add(&mut self, stones: Stones<S>, standing: Standing, ceiling: f32) -> u32 {
        self.nodes.push(ApproachNode { stones, standing, ceiling, next: LOST, walk: 0, parents: 0 });
        self.nodes.len() as u32 - 1
    }

    /// Gives a node that is met again the higher of its ceilings.
    #[inline(always)]
    pub fn revisit(&mut self, at: u32, ceiling: f32) -> u32 {
        self[at].ceiling = self[at].ceiling.max(ceiling);
        at
    }

    #[inline(always)]
    pub fn link(&mut self, parent: u32, child: u32) {
        self.links.push((parent, self[child].parents));
        self[child].parents = self.links.len() as u32 - 1;
    }

    #[inline(always)]
    pub fn is_lost(&self, at: u32) -> bool {
        self[at].standing == Standing::Lost
    }

    /// Notes that this walk has reached a node. Says whether the node is open, and had not been reached.
    #[inline(always)]
    pub fn reach(&mut self, at: u32) -> bool {
        let walk = self.walk;
        at != HELD && !self.is_lost(at) && std::mem::replace(&mut self[at].walk, walk) != walk
    }

    /// Whether an attack is the root, or answers a threat that can still be made. If not, it and the threats that it
    /// answers count as unreached again.
    #[inline(always)]
    pub fn is_needed(&mut self, at: u32, root: u32) -> bool {
        let can_be_made = |threat: u32| threat == root || self.parents(threat).any(|attack| !self.is_lost(attack));
        let is_needed = at == root || self.parents(at).any(can_be_made);
        if !is_needed {
            Vec::from_iter(self.parents(at).chain([at])).into_iter().for_each(|node| self[node].walk = 0);
        }
        is_needed
    }

    /// Marks an attack as lost. The threats that it answered need other answers.
    pub fn lose_attack(&mut self, at: u32) {
        if !self.is_lost(at) {
            self[at].standing = Standing::Lost;
            self.unanswered.extend(Vec::from_iter(self.parents(at)));
        }
    }

    /// Marks a threat as lost, and with it every attack from which it can be made.
    pub fn lose_threat(&mut self, at: u32) {
        self[at].standing = Standing::Lost;
        Vec::from_iter(self.parents(at)).into_iter().for_each(|attack| self.lose_attack(attack));
    }

    #[inline(always)]
    fn parents(&self, at: u32) -> impl Iterator<Item = u32> {
        let link = |place: u32| (place != 0).then(|| self.links[place as usize]);
        successors(link(self[at].parents), move |&(_, next)| link(next)).map(|(parent, _)| parent)
    }
}

impl<S> Index<u32> for ApproachGraph<S> {
    type Output = ApproachNode<S>;

    #[inline(always)]
    fn index(&self, at: u32) -> &ApproachNode<S> {
        &self.nodes[at as usize]
    }
}

impl<S> IndexMut<u32> for ApproachGraph<S> {
    #[inline(always)]
    fn index_mut(&mut self, at: u32) -> &mut ApproachNode<S> {
        &mut self.nodes[at as usize]
    }
}
