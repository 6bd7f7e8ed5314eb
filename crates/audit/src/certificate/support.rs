//! How parts rest on one another.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CertificateFault, Part};
use crate::referee::Mirrors;
use crate::{Game, PartFault, Statement};

impl Statement {
    /// The statement and the weaker one that follows from it, both about the canonical image.
    pub fn consequences(self, mirrors: &Mirrors<u128>) -> [Self; 2] {
        [self.claim, self.claim.weakened()].map(|claim| Self { stones: mirrors.canonical(self.stones), claim })
    }
}

/// The places of the parts that *stand*, each after some that prove all it cites. Nothing stands on a circle.
pub fn in_order(game: Game, parts: &[Part]) -> Vec<usize> {
    let mut waiting: FxHashMap<Statement, Vec<usize>> = FxHashMap::default();
    for (place, part) in parts.iter().enumerate() {
        part.cites.iter().for_each(|&cite| waiting.entry(cite).or_default().push(place));
    }
    let mut lacking: Vec<usize> = parts.iter().map(|part| part.cites.len()).collect();
    let mut standing: Vec<usize> = (0..parts.len()).filter(|&place| lacking[place] == 0).collect();
    let (mirrors, mut next) = (Mirrors::new(game), 0);
    while let Some(&place) = standing.get(next) {
        for statement in parts[place].root.consequences(&mirrors) {
            for waiter in waiting.remove(&statement).unwrap_or_default() {
                lacking[waiter] -= 1;
                standing.extend((lacking[waiter] == 0).then_some(waiter));
            }
        }
        next += 1;
    }
    standing
}

/// Fails, with the place of a part at fault, unless all stand and none contradicts another.
pub fn all_stand(game: Game, parts: &[Part]) -> Result<(), PartFault> {
    let mirrors = Mirrors::new(game);
    let shown = |place: usize| parts[place].root.consequences(&mirrors);
    let claimed: FxHashSet<Statement> = (0..parts.len()).flat_map(shown).collect();
    let proved: FxHashSet<Statement> = in_order(game, parts).into_iter().flat_map(shown).collect();
    let cites = parts.iter().enumerate().flat_map(|(place, part)| part.cites.iter().map(move |&cite| (place, cite)));
    // If every citation is proved, every part stands. Otherwise name one that no part claims, as the likely cause.
    if let Some((place, cite)) = cites.filter(|it| !proved.contains(&it.1)).min_by_key(|it| claimed.contains(&it.1)) {
        let fault = if claimed.contains(&cite) { CertificateFault::Circular } else { CertificateFault::Unsupported };
        return Err((place, fault(game.text(cite.stones), cite.claim)));
    }
    for (place, [Statement { stones, claim }, _]) in (0..parts.len()).map(shown).enumerate() {
        if claimed.contains(&Statement { stones, claim: claim.contrary() }) {
            return Err((place, CertificateFault::Contradicted(game.text(stones), claim)));
        }
    }
    Ok(())
}
