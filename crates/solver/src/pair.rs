//! Two slices that are solved together, and what they rest on.

use fanorona_rules::Slice;

/// A slice and its reverse, named by the one with the stronger mover. Pairs sort in the order in which
/// they are built: by stones, and then the most even first, since those matter most to play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    stones: u32,
    larger: u32,
    name: Slice,
}

impl Pair {
    pub fn of(slice: Slice) -> Self {
        let name = slice.min(slice.reversed());
        Self { stones: name.stones(), larger: name.mover(), name }
    }

    pub fn name(self) -> Slice {
        self.name
    }

    /// Its one or two slices.
    pub fn slices(self) -> impl Iterator<Item = Slice> {
        let other = (self.name != self.name.reversed()).then(|| self.name.reversed());
        std::iter::once(self.name).chain(other)
    }

    /// Every pair that captures can lead to.
    pub fn below(self) -> impl Iterator<Item = Self> {
        let fewer = move |larger: u32| {
            (1..=larger.min(self.name.opponent())).filter_map(move |smaller| Slice::new(larger, smaller))
        };
        (1..=self.larger).flat_map(fewer).map(Self::of).filter(move |&pair| pair != self)
    }
}
