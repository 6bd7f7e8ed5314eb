//! What a pupil is told: where the game turned, and each idea that a player missed, once.

use rustc_hash::FxHashSet;

use super::{Review, Verdict, wording};
use fanorona_oracle::Refutation;
use fanorona_rules::notation::Mark;
use fanorona_rules::{Message, Turn};

/// A marked turn that has something new to teach.
#[derive(Debug, Clone, Copy)]
pub struct Remark<'a> {
    /// The turn's place in the main line.
    pub index: usize,
    /// What should have been played, unless another remark names that turn.
    pub better: Option<&'a Turn>,
    /// The turn's refutation, unless another remark names the reply that begins it.
    pub refutation: Option<&'a Refutation>,
}

impl Review {
    /// Sentences on the turn that decided the game or else the largest swing, and on what the marks presume.
    pub fn findings(&self) -> Vec<Message> {
        let named = |at| wording::named(self.player(at), &self.record.number(at), &self.turn(at).to_string());
        let mut findings = vec![match (self.decided, self.earliest_loss()) {
            (Some(at), _) => wording::decided(&named(at)),
            (None, Some(at)) if self.verdicts[at].is_mistake() => wording::undecided(),
            (None, Some(at)) => wording::lost_by(&named(at)),
            (None, None) if self.verdicts.iter().any(|it| it.mark() == Some(Mark::Blunder)) => wording::undecided(),
            (None, None) => wording::never_lost(),
        }];
        let swing = self.swing.and_then(|at| Some((at, self.verdicts[at].estimate.as_ref()?)));
        findings.extend(swing.map(|(at, estimate)| wording::swing(&named(at), &estimate.best_turn.to_string())));
        let presumes = self.first.is_presumed() || self.verdicts.iter().any(Verdict::is_presumed);
        findings.extend(presumes.then(wording::presumption));
        findings
    }

    /// The [`findings`](Self::findings) as one paragraph of English.
    pub fn summary(&self) -> String {
        self.findings().iter().map(Message::to_string).collect::<Vec<_>>().join(" ")
    }

    /// The marked turns that deserve a note, most important first: the deciding turn, then by their marks.
    ///
    /// A win can lie unseen for many turns, and so can a threat. Only the first remark that meets such a turn names it.
    pub fn remarks(&self) -> Vec<Remark<'_>> {
        let weight = |at: usize| {
            [Mark::Blunder, Mark::Mistake, Mark::Dubious].map(Some).map(|it| it != self.verdicts[at].mark())
        };
        let mut marked: Vec<usize> =
            (0..self.verdicts.len()).filter(|&at| self.verdicts[at].mark().is_some()).collect();
        marked.sort_by_key(|&at| (Some(at) != self.decided, weight(at)));
        let mut named = FxHashSet::default();
        let mut is_new = |turn: &Turn| named.insert((turn.after().side_to_move(), turn.to_string()));
        let remark = |index: usize| {
            let verdict = &self.verdicts[index];
            let instead = verdict.better.as_ref().or(verdict.doubt().map(|doubt| &doubt.best_turn));
            let better = instead.filter(|turn| is_new(turn));
            // All that a `?` teaches is the win that it missed.
            if instead.is_some() && better.is_none() && verdict.mark() != Some(Mark::Blunder) {
                return None;
            }
            let refutation = verdict.refutation.as_ref().filter(|it| is_new(&it.turns[0]));
            let is_unexplained = instead.is_none() && verdict.refutation.is_none();
            (better.is_some() || refutation.is_some() || is_unexplained).then_some(Remark { index, better, refutation })
        };
        marked.into_iter().filter_map(remark).collect()
    }

    /// What a mistake leads to, with the `refutation` as a numbered line.
    pub fn consequence(&self, at: usize, refutation: Option<&Refutation>) -> Option<Message> {
        self.abridged_consequence(at, refutation, 0)
    }

    /// The same, with an ellipsis in place of the last `left_out` turns of the line.
    pub(super) fn abridged_consequence(
        &self,
        at: usize,
        refutation: Option<&Refutation>,
        left_out: usize,
    ) -> Option<Message> {
        let (verdict, player) = (&self.verdicts[at], self.player(at));
        let outcome = wording::outcome(verdict.after, player).filter(|_| verdict.is_mistake())?;
        let Some(refutation) = refutation else { return Some(outcome) };
        let numbered = |(played, turn): (usize, &Turn)| match self.record.number(played) {
            number if played == at + 1 || !number.ends_with("...") => format!("{number} {turn}"),
            _ => turn.to_string(),
        };
        let shown = &refutation.turns[..refutation.turns.len() - left_out];
        let line =
            (at + 1..).zip(shown).map(numbered).collect::<Vec<_>>().join(" ") + if left_out > 0 { "..." } else { "" };
        Some(wording::refuted(&outcome, &line, player, refutation.cost()))
    }
}
