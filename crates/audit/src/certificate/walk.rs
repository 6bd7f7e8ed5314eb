//! Playing a strategy out against every reply.

use rustc_hash::FxHashMap;

use super::{CertificateFault, Leaves, Part};
use crate::referee::{Mirrors, Referee};
use crate::{Bits, Claim, Game, Stones, Tables};

/// The referee of one game, with its symmetries.
pub struct Walk<S> {
    game: Game,
    pub(crate) referee: Referee<S>,
    pub(crate) mirrors: Mirrors<S>,
}

/// How far the walk has come with a position.
#[derive(Clone, Copy)]
enum Mark {
    /// It lies between the root and the present position.
    OnPath,
    Done,
}

impl<S: Bits> Walk<S> {
    /// Panics unless the word `S` has more bits than the board has points.
    pub fn new(game: Game) -> Self {
        Self { game, referee: Referee::new(game), mirrors: Mirrors::new(game) }
    }

    /// Walks a part, and judges its leaves by the tables.
    pub fn check(&self, part: &Part, tables: &dyn Tables<S>) -> Result<(), CertificateFault> {
        let mut leaves = Leaves::new(&self.referee, tables);
        let mut judge = |stones: Stones<S>, claim: Claim| match leaves.holds(stones, claim)? {
            true => Ok(()),
            false => Err(CertificateFault::FalseLeaf(self.game.text(stones), claim)),
        };
        self.through(part, &mut judge, &mut |_, _| {})
    }

    /// Follows a part from its root, depth first. Each position that ends the game or lies in the part's slices goes
    /// to `on_leaf`, which must judge it. `on_choice` is shown each canonical position in which the prover moves,
    /// and the one that he moves to.
    pub fn through(
        &self,
        part: &Part,
        on_leaf: &mut dyn FnMut(Stones<S>, Claim) -> Result<(), CertificateFault>,
        on_choice: &mut dyn FnMut(Stones<S>, Stones<S>),
    ) -> Result<(), CertificateFault> {
        let text = |stones: Stones<S>| self.game.text(stones);
        if !part.cites.iter().chain([&part.root]).all(|statement| self.game.is_position(statement.stones)) {
            return Err(CertificateFault::damaged("a position is impossible"));
        }
        let mut met: FxHashMap<_, _> = part.cites.iter().map(|it| ((it.stones.cast(), it.claim), Mark::Done)).collect();
        let (mut choices, mut positions) = (part.choices()?, 0);
        // Each position on the stack comes with the mark that it is to get: `OnPath` when it is entered, and `Done`
        // when it comes up again, after its successors.
        let mut stack = vec![(part.root.stones.cast::<S>(), part.root.claim, Mark::OnPath)];
        while let Some((stones, claim, next_mark)) = stack.pop() {
            if let Mark::Done = next_mark {
                met.insert((stones, claim), Mark::Done);
                continue;
            } else if stones.slice().is_none_or(|slice| part.slices.iter().any(|named| named.reaches(slice))) {
                on_leaf(stones, claim)?;
                continue;
            }
            let stones = self.mirrors.canonical(stones);
            match met.get(&(stones, claim)) {
                Some(Mark::OnPath) if !claim.may_loop() => return Err(CertificateFault::Loop(text(stones))),
                Some(_) => continue,
                None if positions == part.positions => return Err(CertificateFault::Unanswered(text(stones))),
                None => positions += 1,
            }
            met.insert((stones, claim), Mark::OnPath);
            stack.push((stones, claim, Mark::Done));
            // A prover with no turn has no legal choice. Another mover with none has lost, as the prover wishes.
            let mut successors = self.referee.successors(stones);
            if claim.prover_moves() {
                let choice = choices.next().ok_or_else(|| CertificateFault::Unanswered(text(stones)))??;
                let illegal = || CertificateFault::Illegal { position: text(stones), choice, turns: successors.len() };
                successors = vec![*successors.get(choice as usize).ok_or_else(illegal)?];
                on_choice(stones, successors[0]);
            }
            stack.extend(successors.into_iter().rev().map(|next| (next, claim.reversed(), Mark::OnPath)));
        }
        if positions < part.positions || choices.next().transpose()?.is_some() {
            return Err(CertificateFault::damaged("a strategy holds more than it reaches"));
        }
        Ok(())
    }
}
