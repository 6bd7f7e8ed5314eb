//! The rules on bitboards: who can capture, and where steps lead. Chains are in `chain`.

use std::ops::ControlFlow;

use super::axes::Axes;
use super::geometry::{Geometry, HasGeometry};
use super::{Bits, Board, Kernel, Rules, Slice, Symmetries};

/// A position without colours.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stones<S> {
    /// The stones of the side to move.
    pub mover: S,
    /// The stones of the other side.
    pub opponent: S,
}

impl<S: Bits> Stones<S> {
    /// The occupied points.
    #[inline(always)]
    pub fn both(self) -> S {
        self.mover | self.opponent
    }

    /// The stone counts; `None` once a side has no stone.
    #[inline(always)]
    pub fn slice(self) -> Option<Slice> {
        Slice::new(self.mover.count(), self.opponent.count())
    }

    /// The same stones in another word, which must be wide enough for the board.
    #[inline(always)]
    pub fn cast<T: Bits>(self) -> Stones<T> {
        Stones { mover: T::narrow(self.mover.wide()), opponent: T::narrow(self.opponent.wide()) }
    }

    /// The same stones with the other side to move.
    #[inline(always)]
    pub fn passed(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// The position after a paika, with the other side to move.
    #[inline(always)]
    pub fn after_step(self, from: u32, to: u32) -> Self {
        Self { mover: self.opponent, opponent: self.mover ^ S::point(from) ^ S::point(to) }
    }
}

/// A tie is a pair of neighbouring points, both free of the opponent, with an opponent's stone next in line.
///
/// A mover who holds one point of such a pair and not the other captures by stepping across it, by
/// approach one way and by withdrawal the other. Each axis marks the lower point of its pairs.
#[derive(Clone, Copy)]
pub struct Ties<K: Kernel>(K::Axes);

/// The pairs of neighbouring points across which one side can step, and which would capture if an enemy stone stood
/// next in line. Each axis marks the lower point of a pair: in `up` if the victim lies above it, in `down` if below.
#[derive(Clone, Copy)]
pub struct Aims<K: Kernel> {
    up: K::Axes,
    down: K::Axes,
}

/// A board and a rule set, ready for fast play.
#[derive(Clone, Copy)]
pub struct Grid<K: Kernel> {
    pub(super) geometry: &'static Geometry<K::Set>,
    /// The rule set.
    pub rules: Rules,
    /// The instructions in use.
    pub kernel: K,
}

impl<K: Kernel> Grid<K> {
    /// The kernel's word must have more bits than the board has points.
    pub fn new(kernel: K, board: Board, rules: Rules) -> Self {
        Self { geometry: K::Set::geometry(board), rules, kernel }
    }

    /// The board.
    #[inline(always)]
    pub fn board(&self) -> Board {
        self.geometry.board
    }

    /// Every point.
    #[inline(always)]
    pub fn all(&self) -> K::Set {
        self.geometry.all
    }

    /// The board's symmetries.
    #[inline(always)]
    pub fn symmetries(&self) -> &'static Symmetries<K::Set> {
        &self.geometry.symmetries
    }

    /// The points one step from a point.
    #[inline(always)]
    pub fn neighbours(&self, point: u32) -> K::Set {
        self.geometry.node(point).near
    }

    /// The points one step from any point of a set.
    #[inline(always)]
    pub fn around(&self, set: K::Set) -> K::Set {
        let (set, stride, pairs) = (self.each_axis(set), self.stride(), self.kernel.axes(self.geometry.pairs));
        ((set & pairs) << stride | set >> stride & pairs).union()
    }

    /// The ties that an opponent's stones make. They tell who can capture only under rules with withdrawal.
    #[inline(always)]
    pub fn ties(&self, opponent: K::Set) -> Ties<K> {
        let (here, stride, triples) = (self.each_axis(opponent), self.stride(), self.triples());
        let next = here >> stride;
        Ties((next >> stride & triples | (here & triples) << stride) & !(here | next))
    }

    /// Both ends of every tie with exactly one end in `set`. For the mover's set, these are the capturing steps.
    #[inline(always)]
    pub fn broken(&self, ties: &Ties<K>, set: K::Set) -> K::Set {
        let set = self.each_axis(set);
        self.tied(&Ties((set ^ set >> self.stride()) & ties.0))
    }

    /// Both ends of every tie.
    #[inline(always)]
    pub fn tied(&self, ties: &Ties<K>) -> K::Set {
        (ties.0 | ties.0 << self.stride()).union()
    }

    /// The [`Aims`] of a side's stones, which do not depend on the other side's.
    #[inline(always)]
    pub fn aims(&self, side: K::Set) -> Aims<K> {
        let (side, stride, triples) = (self.each_axis(side), self.stride(), self.triples());
        let one_end = side ^ side >> stride;
        let (up, down) = (one_end & triples, one_end & triples << stride);
        if self.rules.has_withdrawal() { Aims { up, down } } else { Aims { up: up & side, down: down & !side } }
    }

    /// The points where a stone would be the nearest victim of a capture by the side with these aims. `blockers` are
    /// the victims' side's stones, which close the steps that they stand on.
    #[inline(always)]
    pub fn threatened(&self, aims: &Aims<K>, blockers: K::Set) -> K::Set {
        let (blockers, stride) = (self.each_axis(blockers), self.stride());
        let open = !(blockers | blockers >> stride);
        ((aims.up & open) << stride << stride | (aims.down & open) >> stride).union()
    }

    /// Both ends of each step by which a side with these aims takes one of `victims` as the nearest stone of a run.
    #[inline(always)]
    pub fn striking(&self, aims: &Aims<K>, victims: K::Set) -> K::Set {
        let (victims, stride) = (self.each_axis(victims), self.stride());
        let pairs = aims.up & victims >> stride >> stride | aims.down & victims << stride;
        self.tied(&Ties(pairs & !(victims | victims >> stride)))
    }

    /// The mover's stones that can capture.
    #[inline(always)]
    pub fn capturers(&self, stones: Stones<K::Set>) -> K::Set {
        if self.rules.has_withdrawal() {
            return stones.mover & self.broken(&self.ties(stones.opponent), stones.mover);
        }
        let (opponent, stride) = (self.each_axis(stones.opponent), self.stride());
        let open = self.each_axis(!stones.both()) >> stride & self.triples();
        stones.mover & (open & opponent >> stride >> stride | (open & opponent) << stride << stride).union()
    }

    /// Whether the mover has no capture.
    #[inline(always)]
    pub fn is_quiet(&self, stones: Stones<K::Set>) -> bool {
        !self.capturers(stones).any()
    }

    /// Visits the position after each step to an empty point, as if it captured nothing.
    #[inline(always)]
    pub fn steps<B>(
        &self,
        stones: Stones<K::Set>,
        mut visit: impl FnMut(Stones<K::Set>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for from in stones.mover.points() {
            for to in (self.neighbours(from) & !stones.both()).points() {
                visit(stones.after_step(from, to))?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Visits the position after each legal turn, once for each path to it.
    #[inline(always)]
    pub fn successors<B>(
        &self,
        stones: Stones<K::Set>,
        visit: impl FnMut(Stones<K::Set>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let capturers = self.capturers(stones);
        if capturers.any() {
            self.captures(stones, capturers, visit)
        } else if stones.opponent.any() {
            self.steps(stones, visit)
        } else {
            ControlFlow::Continue(())
        }
    }

    #[inline(always)]
    fn each_axis(&self, set: K::Set) -> K::Axes {
        self.kernel.axes([set; 4])
    }

    #[inline(always)]
    fn stride(&self) -> K::Axes {
        self.kernel.axes(self.geometry.strides)
    }

    #[inline(always)]
    fn triples(&self) -> K::Axes {
        self.kernel.axes(self.geometry.triples)
    }
}
