//! The part of an analysis that goes beyond the tables: the book, the certificates and the proof search.
//!
//! A proved value is worth little to a player who cannot find the next turn of its proof. So among turns of one value,
//! one whose whole strategy is at hand is marked before one that the book merely values.

use std::sync::Arc;
use std::time::Duration;

use super::{Analyst, Nearness, Purpose, Terms};
use crate::certificates::{Advice, Strategies};
use crate::knowledge::Knowledge;
use crate::oracle::Citing;
use crate::proof::{Claim, ProofError, Question};
use crate::search::{Budget, NODES_PER_SECOND};
use crate::{Answer, Oracle, Proved, ProvedTurn, Source};
use fanorona_platform::{Deadline, Limits};
use fanorona_rules::{Position, Value};
use fanorona_tables::Bounds;

/// The share of a turn's time that the proof search may take.
const PROOF_SHARE: f64 = 0.25;
/// The same where the proof is sure to exist: the position is proved won, or proved not lost with no turn to show it.
const SURE_PROOF_SHARE: f64 = 0.7;
/// With less time than this for a turn, a win of the book is too often lost again for lack of its next turns, and with it
/// the draw that a set would have held.
const HURRY: Duration = Duration::from_millis(100);
/// The proof search's work in play, where neither time nor nodes are limited.
const UNTIMED_PROOF_NODES: u64 = NODES_PER_SECOND / 10;

/// How well a turn can be followed up, from worst to best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Backing {
    /// Only its value is known.
    #[default]
    Value,
    /// It is the turn that the book gives, or with which a proof begins.
    FirstTurn,
    /// A strategy that a search has found goes on from it.
    Search,
    /// The tables or a certificate's strategy go on from it.
    Stored,
    /// It stays within a certificate's set, which needs only look-ups and so holds at any speed.
    Set,
}

impl Backing {
    /// Whether a strategy is at hand for all that a turn is sure of. A set shows how not to lose, and never how to win.
    fn secures(self, turn: &ProvedTurn) -> bool {
        self >= Self::Search && (self != Self::Set || turn.proved.bounds.low < Value::Win)
    }
}

impl Analyst<'_> {
    /// Narrows the bounds by every proof at hand and by a search, and marks the turns that follow the best proof.
    pub(super) fn consult_proofs(&mut self, terms: &Terms) {
        let (variant, positions) = (self.game.variant, &*self.game.positions);
        let Some(oracle) = self.oracle else { return };
        let knowledge = oracle.knowledge(variant.board, variant.rules);
        let limits = self.inquiry.limits.after(self.began.elapsed());
        let deadline = match limits.planned_time() {
            _ if !self.is_play() => {
                knowledge.wait_for_certificates();
                self.deadline(Nearness::Far, 1.0)
            }
            Some(time) => Deadline::after(time.mul_f64(PROOF_SHARE / 2.0), self.inquiry.stop),
            None => Deadline::when_stopped(self.inquiry.stop),
        };
        knowledge.certificates(deadline);
        // No proof knows the vela, though a turn that ends it may lead to one.
        let game = &positions[positions.partition_point(|position| variant.vela_at(position).is_some())..];
        if game.is_empty() {
            let turns = self.analysis.answer.turns.iter_mut();
            for turn in turns.filter(|turn| variant.vela_at(&turn.turn.after()).is_none()) {
                turn.proved = turn.proved.and(-knowledge.recall(&turn.turn.after()));
            }
            return self.analysis.answer.reconcile(self.has_all);
        }
        let is_hurried = self.is_play() && game.len() > 2 && limits.planned_time().is_some_and(|time| time < HURRY);
        let proofs = Proofs { oracle, knowledge, deadline, is_play: self.is_play(), is_hurried };
        let mut backings = proofs.recall(game, &mut self.analysis.answer, self.has_all);
        self.analysis.is_cut_short |= deadline.has_passed();
        if unkept_claim(&self.analysis.answer).is_some() && oracle.tables().storage().is_remote() {
            // A proof has ended in the tables, so here they are worth fetching, however crowded the position is.
            self.probe_turns(true);
            backings = proofs.recall(game, &mut self.analysis.answer, self.has_all);
        }
        let searched = match self.is_play() {
            true => self.seek_strategy(&proofs, &backings, limits),
            false => self.seek_values(&proofs, game),
        };
        if !matches!(searched, Ok(false)) {
            backings = proofs.recall(game, &mut self.analysis.answer, self.has_all);
        }
        self.analysis.failure = searched.err();
        let answer = &mut self.analysis.answer;
        answer.seconds_left = answer.seconds_left.filter(|_| answer.proved.value().is_none());
        if !self.analysis.is_in_tables {
            self.analysis.is_binding = mark_turns(answer, &backings, terms, is_hurried);
            let is_backed = |(turn, &backing): (&ProvedTurn, &Backing)| turn.follows_proof && backing.secures(turn);
            self.analysis.has_strategy = answer.turns.iter().zip(&backings).any(is_backed);
        }
    }

    /// Searches for a turn that keeps what is proved of the position, then for its value or either half of that, and
    /// gives what is left to the other turns. Says whether it proved anything.
    fn seek_values(&mut self, proofs: &Proofs<'_>, game: &[Position]) -> Result<bool, ProofError> {
        let (Proofs { oracle, knowledge, .. }, limits) = (proofs, self.inquiry.limits);
        let (mut budget, mut has_proved) = (Budget::new(limits, self.inquiry.stop), false);
        let unkept = unkept_claim(&self.analysis.answer);
        let seeks_turns = limits.time.is_some() || self.inquiry.purpose == Purpose::TurnValues;
        let is_wanted = self.analysis.answer.proved.value().is_none() || unkept.is_some() || seeks_turns;
        if !self.is_open() || !is_wanted || budget.is_spent() {
            return Ok(false);
        }
        let answer = &mut self.analysis.answer;
        if answer.proved.value().is_none() || unkept.is_some() {
            has_proved = oracle.prove(knowledge, Citing::All, &mut budget, |search| {
                if let Some(claim) = unkept {
                    search.insist(&answer.position, claim)?;
                }
                if answer.proved.value().is_none() {
                    answer.seconds_left = search.settle(&answer.position)?;
                }
                Ok(())
            })?;
            proofs.recall(game, answer, self.has_all);
        }
        if self.inquiry.purpose == Purpose::Value && answer.proved.value().is_some() {
            return Ok(has_proved);
        }
        if !seeks_turns {
            // Nobody has asked for the turns, so they get only what is left of the first second.
            budget = budget.less(limits.nodes.unwrap_or(0).saturating_sub(NODES_PER_SECOND));
        }
        let mut open: Vec<Position> = answer.turns.iter().filter(|it| it.is_open()).map(|it| it.turn.after()).collect();
        let has_proved_turns = oracle.prove(knowledge, Citing::All, &mut budget, |search| {
            // A second pass hands what the easy turns have saved to the hard ones.
            for _ in 0..2 {
                for (turns_left, after) in (1..=open.len()).rev().zip(std::mem::take(&mut open)) {
                    open.extend(search.attempt(&after, Question::Value, 1.0 / turns_left as f64)?.map(|_| after));
                }
            }
            Ok(())
        })?;
        Ok(has_proved || has_proved_turns)
    }

    /// Searches for a strategy that wins, or else for one that does not lose, unless the best is at hand already. Says
    /// whether it proved anything.
    fn seek_strategy(&self, proofs: &Proofs<'_>, backings: &[Backing], limits: Limits) -> Result<bool, ProofError> {
        let Answer { position, proved: Proved { bounds, .. }, turns, .. } = &self.analysis.answer;
        let backed = turns.iter().zip(backings).filter(|(turn, backing)| backing.secures(turn));
        let secured = backed.map(|(turn, _)| turn.proved.bounds.low).max().unwrap_or(Value::Loss);
        if secured == bounds.high {
            return Ok(false);
        }
        let sure = if bounds.low == Value::Win { Some(Claim::Win) } else { unkept_claim(&self.analysis.answer) };
        let share = if sure.is_some() { SURE_PROOF_SHARE } else { PROOF_SHARE };
        let time = limits.planned_time().map(|time| time.mul_f64(share));
        let nodes = limits.nodes.or(time.is_none().then_some(UNTIMED_PROOF_NODES));
        let mut budget = Budget::new(Limits { time, nodes, ..Limits::default() }, self.inquiry.stop);
        let has_book_turn = turns.iter().any(|turn| turn.proved.bounds.low > secured);
        let keeps_to_set = proofs.is_hurried && backings.contains(&Backing::Set);
        let citing =
            if has_book_turn || keeps_to_set { Citing::NoBook } else { Citing::WinsBelow(position.stone_count()) };
        proofs.oracle.prove(&proofs.knowledge, citing, &mut budget, |search| {
            if let Some(claim) = sure {
                search.insist(position, claim)?;
            }
            if bounds.high == Value::Win {
                search.attempt(position, Question::Whether(Claim::Win), 0.6)?;
            }
            if secured == Value::Loss {
                search.attempt(position, Question::Whether(Claim::NotLoss), 1.0)?;
            }
            Ok(())
        })
    }
}

/// The claim that is proved of a position, if none of its turns is proved to keep it. That happens where the proof of an
/// earlier turn is not stored whole.
fn unkept_claim(answer: &Answer) -> Option<Claim> {
    let least = answer.proved.bounds.low;
    let is_unkept = least > Value::Loss && answer.turns.iter().all(|turn| turn.proved.bounds.low < least);
    is_unkept.then_some(if least == Value::Win { Claim::Win } else { Claim::NotLoss })
}

/// Marks the best backed of the turns that have the best lower bound, and says whether a player must keep to them.
///
/// A player who `is_hurried` leaves a set only for a win whose whole strategy is at hand, or if every turn in the set is
/// proved worse than the position.
fn mark_turns(answer: &mut Answer, backings: &[Backing], terms: &Terms, is_hurried: bool) -> bool {
    let keeps_to_set = is_hurried && backings.contains(&Backing::Set);
    let (least, has_come_back) = (answer.proved.bounds.low, terms.is_barred(&answer.position));
    let rank = |turn: &ProvedTurn, backing: Backing| {
        let is_new = !terms.has_seen(&turn.turn.after());
        let preference = match (turn.proved.bounds.low, backing) {
            // A whole strategy never comes back to a position, so one that has done so rests on the book somewhere.
            (Value::Win, Backing::Search | Backing::Stored) if is_new || !has_come_back => 4,
            // The book's winning turns come from many proofs, and a mixture of them could go round a cycle for ever.
            (Value::Win, Backing::FirstTurn | Backing::Set) if is_new => 3,
            (Value::Win, _) => u8::from(is_new) + u8::from(turn.turn.is_capture()),
            _ => backing as u8,
        };
        let is_spoiled = turn.proved.bounds.low == Value::Win && terms.draws(turn);
        let keeps_value = turn.proved.bounds.low > Value::Loss && turn.proved.bounds.high >= least && !is_spoiled;
        let is_secure = keeps_to_set && backing >= Backing::Search;
        keeps_value.then_some((is_secure, turn.proved.bounds.low, preference))
    };
    let best = answer.turns.iter().zip(backings).filter_map(|(turn, &backing)| rank(turn, backing)).max();
    let mut is_binding = false;
    for (turn, &backing) in answer.turns.iter_mut().zip(backings) {
        turn.follows_proof = best.is_some() && rank(turn, backing) == best;
        let is_certified = backing == Backing::Set || turn.proved.source == Some(Source::Certificate);
        // Where no table is missing, only time was lacking, and a sure draw is not staked on a turn that was not looked up.
        is_binding |=
            turn.follows_proof && turn.proved.bounds.low >= least && (is_certified || answer.missing.is_none());
    }
    is_binding || best.is_some_and(|(is_secure, low, _)| is_secure || low == Value::Win)
}

/// The proofs that are at hand for one board and rule set.
struct Proofs<'a> {
    oracle: &'a Oracle,
    knowledge: Arc<Knowledge>,
    /// Until when a strategy that is being unpacked is waited for.
    deadline: Deadline<'a>,
    is_play: bool,
    /// Whether a game is being played with less than [`HURRY`] for this turn.
    is_hurried: bool,
}

impl Proofs<'_> {
    /// Narrows an answer about the last of a game's positions, and gives the backing of each of its turns.
    ///
    /// A strategy is traced along the turns that led to the position, so a game knows more than its position alone. A
    /// proof's last turn and the reply to it still bound the value where the proof itself has ended.
    fn recall(&self, game: &[Position], answer: &mut Answer, has_all: bool) -> Vec<Backing> {
        let mut carried = Proved::NOTHING;
        for at in game.len().saturating_sub(2).max(1)..game.len() {
            // A player has no use for the opponent's strategies, which take time to unpack.
            let traces = !self.is_play || at + 2 == game.len();
            let played = self.of_turns(&game[..at], &game[at..=at], traces)[0].0;
            carried = -played.and(carried.ceiling());
        }
        answer.proved = answer.proved.and(self.knowledge.recall(&answer.position)).and(carried);
        let afters: Vec<Position> = answer.turns.iter().map(|turn| turn.turn.after()).collect();
        let found = self.of_turns(game, &afters, self.is_play || game.len() > 1);
        let narrow = |(turn, (proved, backing)): (&mut ProvedTurn, (Proved, Backing))| {
            turn.proved = turn.proved.and(proved);
            let is_in_tables = turn.proved.bounds.low > Value::Loss && turn.proved.source <= Some(Source::Tables);
            if is_in_tables { backing.max(Backing::Stored) } else { backing }
        };
        let backings = answer.turns.iter_mut().zip(found).map(narrow).collect();
        // The only turn that can keep the position's bound has no proof of its own, so the next analysis must be told.
        let is_unkept = unkept_claim(answer).is_some();
        answer.reconcile(has_all);
        for turn in answer.turns.iter().filter(|turn| is_unkept && turn.proved.bounds.low == answer.proved.bounds.low) {
            self.knowledge.keep_inferred(&turn.turn.after(), -turn.proved);
        }
        backings
    }

    /// What is proved of the turns from the last of a game's positions to each of `afters`, and how each is backed. Only
    /// if it `traces` does it follow the game through the strategies, which may have to be unpacked.
    fn of_turns(&self, game: &[Position], afters: &[Position], traces: bool) -> Vec<(Proved, Backing)> {
        let position = game.last().expect("a game has a position");
        let at_least = |low: Value, source: Source| Proved::new(Bounds { low, ..Bounds::ANY }, source);
        let (ceiling, first_turns) = (self.knowledge.recall(position).ceiling(), self.knowledge.best_turns(position));
        // An entry of the book holds all that the sets show, so a lone position that it settles need not read them.
        let safe = if traces || ceiling == Proved::NOTHING { self.safe_turns(game, afters) } else { Vec::new() };
        let advice = if traces { self.advice(game, safe.contains(&true)) } else { None };
        let of_turn = |(at, after): (usize, &Position)| {
            let mut proved = -self.knowledge.recall(after);
            let mut backing = if proved.bounds.low == Value::Draw { self.backing_from(after) } else { Backing::Value };
            for &(_, first) in first_turns.iter().filter(|first| first.0 == self.knowledge.canonical(after)) {
                proved = proved.and(first);
                backing = backing.max(if first.bounds.low == proved.bounds.low { Backing::FirstTurn } else { backing });
            }
            if safe.get(at) == Some(&true) {
                proved = proved.and(at_least(Value::Draw, Source::Certificate));
                backing = if proved.bounds.low == Value::Win && !self.is_hurried { backing } else { Backing::Set };
            }
            if let Some((advice, source)) = advice.filter(|it| it.0.after == *after && it.0.least >= proved.bounds.low)
            {
                let backed = if source == Source::Search { Backing::Search } else { Backing::Stored };
                backing = if advice.least == Value::Win { backed } else { backing.max(backed) };
                proved = proved.and(at_least(advice.least, source));
            }
            (proved.and(ceiling), backing)
        };
        afters.iter().enumerate().map(of_turn).collect()
    }

    /// The backing of a turn that is proved not to lose, if a strategy for a draw begins after it. A win is followed only
    /// by its advice, since a mixture of two winning strategies could go round a cycle.
    fn backing_from(&self, after: &Position) -> Backing {
        let stones = self.knowledge.canonical(after);
        let holds = |strategies: &Strategies| strategies.bounds(stones).high == Value::Draw;
        if self.certified().is_some_and(holds) {
            Backing::Stored
        } else if holds(&self.knowledge.found()) {
            Backing::Search
        } else {
            Backing::Value
        }
    }

    /// The best turn that a strategy prescribes. Between two draws, a certificate's is the one that lasts.
    ///
    /// A certificate's strategy can take seconds to unpack. Where a set holds the draw, it is read only if it may win.
    fn advice(&self, game: &[Position], is_in_set: bool) -> Option<(Advice, Source)> {
        let searched = self.knowledge.found().advice(game, self.deadline).map(|advice| (advice, Source::Search));
        let may_win = |strategies: &Strategies| {
            let is_decided = |bounds: Bounds| bounds.low == Value::Win || bounds.high == Value::Loss;
            game.iter().any(|position| is_decided(strategies.bounds(self.knowledge.canonical(position))))
        };
        let certified =
            self.certified().filter(|it| !is_in_set || may_win(it)).and_then(|it| it.advice(game, self.deadline));
        searched.into_iter().chain(certified.map(|advice| (advice, Source::Certificate))).max_by_key(|it| it.0.least)
    }

    fn certified(&self) -> Option<&Strategies> {
        self.knowledge.certificates(self.deadline).map(|certificates| &certificates.strategies)
    }

    /// If the game is in a certificate's set, or can enter one: whether each turn stays in it, or ends in its tables
    /// without a loss. One always does, and each takes only a few look-ups, so no deadline may cut this short.
    fn safe_turns(&self, game: &[Position], afters: &[Position]) -> Vec<bool> {
        let certificates = self.knowledge.certificates(self.deadline);
        let Some(sets) = certificates.map(|it| &it.sets).filter(|sets| !sets.is_empty()) else {
            return Vec::new();
        };
        let is_safe = |position: &Position| sets.is_safe(position, self.oracle.tables()).unwrap_or(false);
        let is_in_set =
            afters.iter().any(|after| sets.contains(after)) || matches!(game, [.., left, _] if is_safe(left));
        if is_in_set { afters.iter().map(is_safe).collect() } else { Vec::new() }
    }
}
