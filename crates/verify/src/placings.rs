//! The mover's placings against the opponent's, found from the referee's steps and without the index.

use super::referee::Referee;
use fanorona_rules::Bits;

/// Lists in numeric order the mover's sets that go with a given set of the opponent's.
///
/// A step captures only if it lands on an empty point. So with the opponent's stones fixed, being quiet comes
/// to rules of the form "a stone here implies one on that landing", and the sets sought are those that hold
/// all that their points imply.
pub struct Placings<S> {
    /// For each point, those that must be in a set that holds it, itself included.
    implied: Vec<S>,
    /// Partial sets, each with the points that may still join it.
    pending: Vec<(S, S)>,
}

impl<S: Bits> Placings<S> {
    pub fn new(referee: &Referee<S>) -> Self {
        Self { implied: vec![S::NONE; referee.all.count() as usize], pending: Vec::new() }
    }

    /// Starts on every set that avoids `taken`.
    #[inline(always)]
    pub fn any_beside(&mut self, referee: &Referee<S>, taken: S) {
        for (point, implied) in (0..).zip(&mut self.implied) {
            *implied = S::point(point);
        }
        self.pending.clear();
        self.pending.push((S::NONE, referee.all & !taken));
    }

    /// Starts on the mover's sets that can capture nothing from `opponent`.
    #[inline(always)]
    pub fn quiet_movers(&mut self, referee: &Referee<S>, opponent: S) {
        self.any_beside(referee, opponent);
        let mut threatening = S::NONE;
        for from in (referee.all & !opponent).points() {
            referee.threats(from, |landing, victims| {
                if !(landing & opponent).any() && (victims & opponent).any() {
                    threatening |= S::point(from);
                    self.implied[from as usize] |= landing;
                }
            });
        }
        self.close(threatening);
    }

    /// The next set of `size` points.
    #[inline(always)]
    pub fn next(&mut self, size: u32) -> Option<S> {
        while let Some((chosen, mut open)) = self.pending.pop() {
            if chosen.count() == size {
                return Some(chosen);
            }
            // Each open point in turn is the highest to join, and is then barred.
            while (chosen | open).count() >= size {
                let highest = (!open.above()).count() - 1;
                let larger = chosen | self.implied[highest as usize];
                if !(larger & !(chosen | open)).any() && larger.count() <= size {
                    self.pending.push((larger, open & !larger));
                }
                open ^= S::point(highest);
            }
        }
        None
    }

    /// Warshall's transitive closure, through the points that imply others.
    #[inline(always)]
    fn close(&mut self, implying: S) {
        for via in implying.points() {
            let onward = self.implied[via as usize];
            for implied in &mut self.implied {
                *implied |= if (*implied & S::point(via)).any() { onward } else { S::NONE };
            }
        }
    }
}

/// Every set of `size` (at least one) of the points in `all`, which begin at the lowest, in numeric order.
#[inline(always)]
pub fn sets_of<S: Bits>(all: S, size: u32) -> impl Iterator<Item = S> {
    sets_from(all, S::point(size).below())
}

/// The same, from a given set on.
#[inline(always)]
pub fn sets_from<S: Bits>(all: S, first: S) -> impl Iterator<Item = S> {
    std::iter::successors(Some(first), move |set| Some(set.next_of_its_size()).filter(|&next| next <= all))
}

#[cfg(test)]
mod tests {
    use super::*;
    use fanorona_rules::{Board, Rules, Stones};

    #[test]
    fn the_sets_are_those_that_a_filter_finds() {
        let mut rng = fastrand::Rng::with_seed(1);
        for board in ["3x3", "5x3", "3x5", "13x1", "1x7"].map(|name| name.parse::<Board>().unwrap()) {
            for &rules in Rules::ALL {
                let referee = Referee::<u64>::new(board, rules);
                let is_quiet = |mover, opponent| referee.capturers(Stones { mover, opponent }) == 0;
                let mut placings = Placings::new(&referee);
                for _ in 0..60 {
                    let (fixed, size) = (rng.u64(..) & referee.all, rng.u32(1..=board.stones_per_side()));
                    let sets: Vec<u64> = (0..=referee.all).filter(|set| set.count() == size).collect();
                    assert!(sets_of(referee.all, size).eq(sets.iter().copied()));
                    let beside = || sets.iter().copied().filter(|set| set & fixed == 0);
                    placings.any_beside(&referee, fixed);
                    assert!(std::iter::from_fn(|| placings.next(size)).eq(beside()));
                    placings.quiet_movers(&referee, fixed);
                    assert!(std::iter::from_fn(|| placings.next(size)).eq(beside().filter(|&s| is_quiet(s, fixed))));
                }
            }
        }
    }
}
