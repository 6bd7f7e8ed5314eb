//! How parts rest on one another, and what they prove together.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::canonical;
use super::{Claim, Fault, Part, Statement};
use crate::referee::Mirrors;
use fanorona_rules::{Board, Position};

/// What a part proves: its own statement, and the weaker one that follows.
fn proved_by(mirrors: &Mirrors<u128>, part: &Part) -> [Statement; 2] {
    let stones = canonical(mirrors, part.root.stones());
    [part.claim, part.claim.weakened()].map(|claim| Statement { stones, claim })
}

/// The places of the parts that stand, each after some that prove all it cites. Nothing stands on a circle.
pub fn in_order(board: Board, parts: &[&Part]) -> Vec<usize> {
    let mut waiting: FxHashMap<Statement, Vec<usize>> = FxHashMap::default();
    for (place, part) in parts.iter().enumerate() {
        part.cites.iter().for_each(|&cite| waiting.entry(cite).or_default().push(place));
    }
    let mut lacking: Vec<usize> = parts.iter().map(|part| part.cites.len()).collect();
    let mut standing: Vec<usize> = (0..parts.len()).filter(|&place| lacking[place] == 0).collect();
    let (mirrors, mut next) = (Mirrors::new(board), 0);
    while let Some(&place) = standing.get(next) {
        for statement in proved_by(&mirrors, parts[place]) {
            for waiter in waiting.remove(&statement).unwrap_or_default() {
                lacking[waiter] -= 1;
                standing.extend((lacking[waiter] == 0).then_some(waiter));
            }
        }
        next += 1;
    }
    standing
}

/// Fails with the place of a part that does not stand.
pub(super) fn all_stand(board: Board, parts: &[&Part]) -> Result<(), (usize, Fault)> {
    let mirrors = Mirrors::new(board);
    let proved: FxHashSet<Statement> =
        in_order(board, parts).into_iter().flat_map(|place| proved_by(&mirrors, parts[place])).collect();
    let claimed: FxHashSet<Statement> = parts.iter().flat_map(|part| proved_by(&mirrors, part)).collect();
    let cites = parts.iter().enumerate().flat_map(|(place, part)| part.cites.iter().map(move |&cite| (place, cite)));
    // A part that is missing is the likelier cause, and makes those above it fall too.
    match cites.filter(|(_, cite)| !proved.contains(cite)).min_by_key(|(_, cite)| claimed.contains(cite)) {
        None => Ok(()),
        Some((place, cite)) => {
            let fault = if claimed.contains(&cite) { Fault::Circular } else { Fault::Unsupported };
            Err((place, fault(cite.position(board), cite.claim)))
        }
    }
}

/// The strongest thing that checked parts prove of each root that was asked for, or that no part cites:
/// `win`, `draw`, `loss`, `not-loss` or `not-win`.
pub fn conclusions(board: Board, parts: &[&Part]) -> Vec<(Position, String)> {
    let mirrors = Mirrors::new(board);
    let proved: FxHashSet<Statement> = parts.iter().flat_map(|part| proved_by(&mirrors, part)).collect();
    let cited: FxHashSet<Statement> = parts.iter().flat_map(|part| part.cites.iter().copied()).collect();
    let is_shown = |part: &&&Part| part.asked || !proved_by(&mirrors, part).iter().any(|it| cited.contains(it));
    let mut listed = FxHashSet::default();
    let roots = parts.iter().filter(is_shown).map(|part| part.root).filter(|&root| listed.insert(root));
    let conclusion = |root: Position| -> Option<(Position, String)> {
        let stones = canonical(&mirrors, root.stones());
        let is_proved = |claim: &Claim| proved.contains(&Statement { stones, claim: *claim });
        if is_proved(&Claim::NotLoss) && is_proved(&Claim::NotWin) {
            return Some((root, "draw".to_owned()));
        }
        let strongest = [Claim::Win, Claim::Loss, Claim::NotLoss, Claim::NotWin].into_iter().find(is_proved)?;
        Some((root, strongest.to_string()))
    };
    roots.filter_map(conclusion).collect()
}
