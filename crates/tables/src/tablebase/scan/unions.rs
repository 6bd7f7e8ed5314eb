//! The mover's sets against one opponent's set, in numeric order. A table has them in another order.

use std::ops::Range;

use fanorona_rules::Bits;

/// The unions of some disjoint sets of points, the *parts*, that have a given number of points.
///
/// Of two unions the greater is the one with the highest part that the other lacks. So a union's place in numeric order
/// follows from counts of the unions of the lowest parts.
pub struct Unions<S> {
    size: usize,
    /// In numeric order.
    parts: Vec<S>,
    /// For each `i`, a line of counts: the unions of 0 to `size` points from the first `i` parts.
    ways: Vec<u64>,
}

impl<S: Bits> Unions<S> {
    pub fn new(size: u32) -> Self {
        Self { size: size as usize, parts: Vec::new(), ways: Vec::new() }
    }

    /// Takes as parts each point of `singles`, and the `groups`.
    #[inline(always)]
    pub fn set(&mut self, singles: S, groups: &[S]) {
        let Self { size, parts, ways } = self;
        parts.clear();
        parts.extend(singles.points().map(S::point).chain(groups.iter().copied()));
        parts.sort_unstable();
        ways.clear();
        ways.extend((0..=*size).map(|points| u64::from(points == 0)));
        for (line, part) in (0..).step_by(*size + 1).zip(parts) {
            for points in 0..=*size {
                let with_part = points.checked_sub(part.count() as usize).map_or(0, |others| ways[line + others]);
                ways.push(ways[line + points] + with_part);
            }
        }
    }

    /// The number of unions.
    pub fn count(&self) -> u64 {
        self.ways(self.parts.len(), self.size)
    }

    /// Appends the unions whose places in numeric order lie in a range.
    pub fn list(&self, places: Range<u64>, out: &mut Vec<S>) {
        self.complete(S::NONE, self.parts.len(), self.size, places, out);
    }

    /// Appends `chosen` joined with each union of `size` points from the first `parts` parts whose place among those
    /// lies in `places`.
    fn complete(&self, chosen: S, parts: usize, size: usize, places: Range<u64>, out: &mut Vec<S>) {
        for (index, &highest) in self.parts[..parts].iter().enumerate() {
            let (start, end) = (self.ways(index, size), self.ways(index + 1, size));
            if start.max(places.start) >= end.min(places.end) {
                continue;
            }
            // With one point left, only a single can be the highest part. That spares most counts of points.
            match if size == 1 { 0 } else { size - highest.count() as usize } {
                0 => out.push(chosen | highest),
                left => {
                    let places = places.start.saturating_sub(start)..places.end - start;
                    self.complete(chosen | highest, index, left, places, out);
                }
            }
        }
    }

    #[inline(always)]
    fn ways(&self, parts: usize, points: usize) -> u64 {
        self.ways[parts * (self.size + 1) + points]
    }
}
