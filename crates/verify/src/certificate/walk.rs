//! Playing a strategy out against every reply.

use rustc_hash::FxHashMap;

use super::claim::canonical;
use super::{Claim, Fault, Part};
use crate::referee::{Mirrors, Referee};
use fanorona_rules::{Bits, Board, Color, Position, Rules, Stones};

/// The memory that a walk takes for each position, at the worst moment of its table's growth.
pub(super) const fn bytes_per_position<S>() -> u64 {
    4 * size_of::<((Stones<S>, Claim), Mark)>() as u64
}

/// The referee of one board and rule set, with its symmetries.
pub struct Walk<S> {
    board: Board,
    pub(super) referee: Referee<S>,
    mirrors: Mirrors<S>,
}

/// How far the walk has come with a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    /// It lies between the root and the present position.
    OnPath,
    Done,
}

enum Task<S> {
    Enter(Stones<S>, Claim),
    Leave(Stones<S>, Claim),
}

impl<S: Bits> Walk<S> {
    pub fn new(board: Board, rules: Rules) -> Self {
        Self { board, referee: Referee::new(board, rules), mirrors: Mirrors::new(board) }
    }

    /// Follows a part from its root, depth first. Each position that ends the game or lies in the part's slices goes
    /// to `on_leaf`, which must judge it. `on_choice` is shown each canonical position in which the prover moves,
    /// and the one that he moves to.
    pub fn through(
        &self,
        part: &Part,
        on_leaf: &mut dyn FnMut(Stones<S>, Claim) -> Result<(), Fault>,
        on_choice: &mut dyn FnMut(Stones<S>, Stones<S>),
    ) -> Result<(), Fault> {
        let mut met: FxHashMap<(Stones<S>, Claim), Mark> = FxHashMap::default();
        met.extend(part.cites.iter().map(|cite| ((cite.position(self.board).stones(), cite.claim), Mark::Done)));
        let (mut choices, mut positions) = (part.choices()?, 0);
        let mut tasks = vec![Task::Enter(part.root.stones(), part.claim)];
        while let Some(task) = tasks.pop() {
            let (stones, claim) = match task {
                Task::Enter(stones, claim) => (stones, claim),
                Task::Leave(stones, claim) => {
                    met.insert((stones, claim), Mark::Done);
                    continue;
                }
            };
            if stones.slice().is_none_or(|slice| part.slices.iter().any(|named| named.reaches(slice))) {
                on_leaf(stones, claim)?;
                continue;
            }
            let stones = canonical(&self.mirrors, stones);
            match met.get(&(stones, claim)) {
                Some(Mark::OnPath) if !claim.may_loop() => return Err(Fault::Loop(self.position(stones))),
                Some(_) => continue,
                None if positions == part.positions => return Err(Fault::Unanswered(self.position(stones))),
                None => positions += 1,
            }
            met.insert((stones, claim), Mark::OnPath);
            tasks.push(Task::Leave(stones, claim));
            let mut successors = self.referee.successors(stones);
            if claim.prover_moves() {
                let choice = choices.next()?.ok_or_else(|| Fault::Unanswered(self.position(stones)))?;
                let illegal = || Fault::Illegal { position: self.position(stones), choice, turns: successors.len() };
                successors = vec![*successors.get(choice as usize).ok_or_else(illegal)?];
                on_choice(stones, successors[0]);
            }
            tasks.extend(successors.into_iter().rev().map(|next| Task::Enter(next, claim.reversed())));
        }
        if positions < part.positions || choices.next()?.is_some() {
            return Err(Fault::damaged("a strategy holds more than it reaches"));
        }
        Ok(())
    }

    pub(super) fn position(&self, stones: Stones<S>) -> Position {
        Position::from_stones(self.board, stones, Color::White)
    }
}
