//! The quiet positions that share an opponent's set.

use std::ops::Range;

use super::sets;
use fanorona_rules::{Bits, Grid, Kernel, Slice, run_inlined};

const MAX_COUNT: usize = Slice::MAX_COUNT as usize;

/// The mover's sets that have no capture against one opponent's set, and their ranks.
///
/// Two free points are *tied* if a mover who held one and not the other could capture. Ties join the free points into
/// groups, and a mover's set is quiet exactly when it is a union of whole groups. Under rules with no withdrawal there
/// are no ties, and every free point is a group by itself, a *single*.
///
/// Write a union as a binary number, with a digit for each single, lowest first, and above those a digit for each
/// larger group, in the order of their lowest points. Its *rank* counts the smaller unions with as many points.
///
/// A `Row` is large, so callers reuse one through [`set`](Self::set).
pub struct Row<K: Kernel> {
    grid: Grid<K>,
    most: usize,
    singles: K::Set,
    leaders: K::Set,
    groups: [K::Set; MAX_COUNT],
    group_count: usize,
    /// `ways[i][n]` counts the unions of `n` points from the singles and the first `i` groups.
    ways: [[u64; MAX_COUNT + 1]; MAX_COUNT + 1],
}

impl<K: Kernel> Row<K> {
    /// A row for movers of at most `most` stones. Ranks do not depend on `most`.
    pub fn new(grid: Grid<K>, most: u32) -> Self {
        let none = K::Set::NONE;
        let ways = [[0; MAX_COUNT + 1]; MAX_COUNT + 1];
        Self {
            grid,
            most: most as usize,
            singles: none,
            leaders: none,
            groups: [none; MAX_COUNT],
            group_count: 0,
            ways,
        }
    }

    /// Becomes the row of `opponent`, which must not be empty.
    #[inline(always)]
    pub fn set(&mut self, opponent: K::Set) {
        let (grid, most) = (&self.grid, self.most);
        let ties = grid.ties(opponent);
        let mut tied = if grid.rules.has_withdrawal() { grid.tied(&ties) } else { K::Set::NONE };
        self.singles = grid.all() & !(opponent | tied);
        (self.leaders, self.group_count) = (K::Set::NONE, 0);
        for (size, ways) in self.ways[0][..=most].iter_mut().enumerate() {
            *ways = sets::count(self.singles.count(), size as u32);
        }
        while most > 1 && tied.any() {
            let mut group = tied.lowest();
            loop {
                let missing = grid.broken(&ties, group);
                if !missing.any() {
                    break;
                }
                group |= missing;
            }
            tied ^= group;
            let (index, size) = (self.group_count, group.count() as usize);
            if size <= most {
                for n in 0..=most {
                    self.ways[index + 1][n] =
                        self.ways[index][n] + n.checked_sub(size).map_or(0, |n| self.ways[index][n]);
                }
                self.groups[index] = group;
                self.leaders |= group.lowest();
                self.group_count += 1;
            }
        }
    }

    /// The points that are groups by themselves.
    #[inline(always)]
    pub fn singles(&self) -> K::Set {
        self.singles
    }

    /// The larger groups, in order, less those of more than `most` points.
    #[inline(always)]
    pub fn groups(&self) -> &[K::Set] {
        &self.groups[..self.group_count]
    }

    /// The lowest point of each of [`groups`](Self::groups).
    #[inline(always)]
    pub fn leaders(&self) -> K::Set {
        self.leaders
    }

    /// For each number of points up to `most`, how many unions of that size the singles and the first `groups` groups
    /// have.
    #[inline(always)]
    pub fn ways(&self, groups: usize) -> &[u64] {
        &self.ways[groups][..=self.most]
    }

    /// The number of entries with `stones` for the mover.
    #[inline(always)]
    pub fn len(&self, stones: u32) -> u64 {
        self.ways[self.group_count][stones as usize]
    }

    /// The rank of a union of whole groups.
    #[inline(always)]
    pub fn rank(&self, mover: K::Set) -> u64 {
        let singles = self.grid.kernel.extract(mover, self.singles);
        let (mut rank, mut size) = (sets::number(singles), singles.count());
        for group in self.grid.kernel.extract(mover, self.leaders).points() {
            size += self.groups[group as usize].count();
            rank += self.ways[group as usize][size as usize];
        }
        rank
    }

    /// Appends the mover's sets of `stones` points whose ranks lie in a range, in order.
    #[inline(always)]
    pub fn movers(&self, stones: u32, ranks: Range<u64>, out: &mut Vec<K::Set>) {
        let mut lowest = [K::Set::NONE; MAX_COUNT + 1];
        for size in 0..stones as usize {
            lowest[size + 1] = lowest[size] | (self.singles ^ lowest[size]).lowest();
        }
        self.unions(K::Set::NONE, self.group_count, stones as usize, ranks, &lowest, out);
    }

    /// Appends `chosen` joined with each union of `size` points from the singles and the first `groups`
    /// groups whose rank among those lies in `ranks`. `lowest[n]` holds the `n` lowest singles.
    #[inline(always)]
    fn unions(
        &self,
        chosen: K::Set,
        groups: usize,
        size: usize,
        ranks: Range<u64>,
        lowest: &[K::Set; MAX_COUNT + 1],
        out: &mut Vec<K::Set>,
    ) {
        let of_singles = ranks.start..ranks.end.min(self.ways[0][size]);
        if !of_singles.is_empty() {
            let mut next = if ranks.start == 0 { lowest[size] } else { self.nth_of_singles(size as u32, ranks.start) };
            out.extend((0..(of_singles.end - of_singles.start) as usize).map(|_| {
                let set = next;
                let carried = set.carry_within(self.singles);
                next = carried | lowest[size - carried.count() as usize];
                chosen | set
            }));
        }
        for (index, &group) in self.groups[..groups].iter().enumerate() {
            let (start, end) = (self.ways[index][size], self.ways[index + 1][size]);
            if start.max(ranks.start) >= end.min(ranks.end) {
                continue;
            }
            let left = size - group.count() as usize;
            if left == 0 {
                out.push(chosen | group);
            } else {
                let ranks = ranks.start.saturating_sub(start)..ranks.end - start;
                run_inlined!(self.grid.kernel, || self.unions(chosen | group, index, left, ranks, lowest, out));
            }
        }
    }

    #[inline(always)]
    fn nth_of_singles(&self, size: u32, rank: u64) -> K::Set {
        let packed: u64 = sets::nth(self.singles.count(), size, rank);
        self.grid.kernel.deposit(packed, self.singles)
    }
}
