//! The vela, from the referee's own lines.

use std::ops::ControlFlow;

use super::Referee;
use fanorona_rules::{Bits, NoCapture, Stones, Vela};

impl<S: Bits> Referee<S> {
    /// The distinct positions after the legal turns of a game that began as a vela, in order.
    pub fn vela_successors(&self, vela: Vela, stones: Stones<S>, challenger_moves: bool) -> Vec<Stones<S>> {
        if !is_on(vela, stones, challenger_moves) || !stones.opponent.any() {
            return self.successors(stones);
        }
        let mut found = if challenger_moves { self.single_takings(stones) } else { self.offers(stones) };
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Whether a mover with no legal turn has won.
    pub fn wins_without_a_turn(vela: Vela, stones: Stones<S>, challenger_moves: bool) -> bool {
        let is_owed_a_capture = challenger_moves && is_on(vela, stones, challenger_moves) && stones.mover.any();
        !stones.opponent.any() || (is_owed_a_capture && vela.no_capture == NoCapture::Wins)
    }

    fn single_takings(&self, stones: Stones<S>) -> Vec<Stones<S>> {
        let mut found = Vec::new();
        for from in stones.mover.points() {
            self.threats(from, |landing, nearest| {
                if !(landing & (stones.mover | stones.opponent)).any() {
                    let moved = stones.mover & !S::point(from) | landing;
                    let after = |victim| Stones { mover: stones.opponent & !S::point(victim), opponent: moved };
                    found.extend((nearest & stones.opponent).points().map(after));
                }
            });
        }
        found
    }

    /// The champion's steps that leave a capture, or all of them if none does.
    fn offers(&self, stones: Stones<S>) -> Vec<Stones<S>> {
        let mut steps = Vec::new();
        let _ = self.paikas(stones, |after| {
            steps.push(after);
            ControlFlow::<()>::Continue(())
        });
        let (offers, others): (Vec<_>, _) =
            steps.into_iter().partition(|&after| !self.single_takings(after).is_empty());
        if offers.is_empty() { others } else { offers }
    }
}

fn is_on<S: Bits>(vela: Vela, stones: Stones<S>, challenger_moves: bool) -> bool {
    let champion = if challenger_moves { stones.opponent } else { stones.mover };
    champion.count() > vela.threshold
}
