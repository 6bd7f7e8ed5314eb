//! A model of people and of the simple programs that they meet: both look a few turns ahead and count the stones.
//!
//! The book uses it to cover the positions that their games reach.

use fanorona_rules::{Position, Variant};

/// The deeper searches are left out once so many positions have been listed.
const MAX_LISTED: usize = 200_000;
/// More than any lead in stones.
const WIN: i32 = 1000;

/// The positions that such a player moves to, each with its chance. One may come more than once. Every depth of search
/// up to `max_depth` is as likely as the next.
pub(super) fn chances(variant: Variant, position: &Position, max_depth: u32) -> Vec<(Position, f64)> {
    let mut search = StoneCounter { variant, listed: 0 };
    let by_depth: Vec<Vec<Position>> = (1..=max_depth).map_while(|depth| search.best_turns(position, depth)).collect();
    let chance = |equals: &[Position]| 1.0 / (equals.len() * by_depth.len()) as f64;
    by_depth.iter().flat_map(|equals| equals.iter().map(|&after| (after, chance(equals)))).collect()
}

/// An alpha-beta search that scores a position by the lead in stones. Its methods give `None` once it has listed more
/// than `MAX_LISTED` positions.
struct StoneCounter {
    variant: Variant,
    listed: usize,
}

impl StoneCounter {
    fn best_turns(&mut self, position: &Position, depth: u32) -> Option<Vec<Position>> {
        let (mut best, mut equals) = (-WIN, Vec::new());
        for after in self.list(position)? {
            let score = -self.score(&after, depth - 1, -WIN, 1 - best)?;
            if score > best {
                (best, equals) = (score, Vec::new());
            }
            equals.extend((score == best).then_some(after));
        }
        Some(equals)
    }

    /// The mover's lead, which is exact if it lies between `low` and `high`.
    fn score(&mut self, position: &Position, depth: u32, low: i32, high: i32) -> Option<i32> {
        let side = position.side_to_move();
        if depth == 0 {
            return Some(position.count(side) as i32 - position.count(!side) as i32);
        }
        let mut best = -WIN;
        for after in self.list(position)? {
            best = best.max(-self.score(&after, depth - 1, -high, -low.max(best))?);
            if best >= high {
                break;
            }
        }
        Some(best)
    }

    /// The successors of a position, with the largest captures first.
    fn list(&mut self, position: &Position) -> Option<Vec<Position>> {
        let mut afters = (self.listed < MAX_LISTED).then(|| self.variant.successors(position))?;
        afters.sort_by_key(|after| after.count(after.side_to_move()));
        self.listed += afters.len();
        Some(afters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fanorona_rules::{Board, Rules};

    fn minimax(variant: Variant, position: &Position, depth: u32) -> i32 {
        let side = position.side_to_move();
        let scores = variant.successors(position).into_iter().map(|after| -minimax(variant, &after, depth - 1));
        match depth {
            0 => position.count(side) as i32 - position.count(!side) as i32,
            _ => scores.max().unwrap_or(-WIN),
        }
    }

    #[test]
    fn it_chooses_among_all_the_turns_that_a_full_search_finds_best() {
        let variant = Variant::plain(Board::DIMY, Rules::Standard);
        let openings = variant.successors(&variant.start());
        for position in openings.iter().flat_map(|opening| variant.successors(opening)) {
            let afters = variant.successors(&position);
            let least = afters.iter().map(|after| minimax(variant, after, 2)).min();
            let mut best = StoneCounter { variant, listed: 0 }.best_turns(&position, 3).unwrap();
            best.sort_by_key(Position::stones::<u128>);
            assert_eq!(best, Vec::from_iter(afters.into_iter().filter(|it| Some(minimax(variant, it, 2)) == least)));
            let sum: f64 = chances(variant, &position, 6).iter().map(|&(_, chance)| chance).sum();
            assert!((sum - 1.0).abs() < 1e-9);
        }
    }
}
