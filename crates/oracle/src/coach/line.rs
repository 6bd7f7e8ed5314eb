//! A proved value played out, through the book, the certificates and the search, into the tables and on to the end.
//!
//! Every turn of a line keeps the value, so every position of the line has it. That is carried along, since a proof
//! that is being followed need not say anything of its inner positions alone.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::{Coach, LOOK_UP};
use crate::{Analysis, Answer, GameSoFar, Lookup, OracleError, Proved, ProvedTurn, Purpose, Terms};
use fanorona_engine::{AlphaBeta, SearchRequest};
use fanorona_platform::{Limits, NoWaiting};
use fanorona_rules::{Position, Turn, Value};
use fanorona_tables::{LineEnd, MissingTable};

/// The engine's work on a defence beyond the tables. A limit on time would make the line depend on the machine.
const DEFENCE_NODES: u64 = 20_000;
/// The memory of that choice.
const DEFENCE_HASH_BYTES: usize = 1 << 18;
/// No more turns than this are searched one by one for the next of a line.
const MAX_SEARCHED_TURNS: usize = 40;
/// A drawn line sets traps for this many turns, and then heads for a repetition.
const TESTING_TURNS: usize = 24;
/// Beyond the tables, where each takes milliseconds, only this many turns of a position are weighed for their traps.
const MAX_WEIGHED_BEYOND_TABLES: usize = 4;
/// A drawn line that has found no repetition is cut off after this many turns.
const MAX_DRAWN_TURNS: usize = 200;
/// A refutation has at most this many turns.
const MAX_REFUTATION_TURNS: usize = 12;
/// Of a win that gains no stone so soon, a refutation shows at least this many turns.
const QUIET_REFUTATION_TURNS: usize = 3;

/// Play by both sides that keeps a proved value at every turn.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProofLine {
    /// The turns. There are none unless the value is exact.
    pub turns: Vec<ProvedTurn>,
    /// Why there are no more. `None` if the line stops early, and no table is known to help.
    pub end: Option<LineEnd>,
}

impl ProofLine {
    /// `game-over`, `repetition`, or `unknown` if the line stops early.
    pub fn end_name(&self) -> &'static str {
        self.end.as_ref().map_or("unknown", LineEnd::name)
    }

    /// The table for lack of which the line stops.
    pub fn needs(&self) -> Option<&MissingTable> {
        if let Some(LineEnd::Missing(table)) = &self.end { Some(table) } else { None }
    }
}

/// The opponent's answer to a mistake: the start of a [`ProofLine`], as far as the stones that it wins.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refutation {
    /// The turns after the mistake, of which there is at least one.
    pub turns: Vec<Turn>,
    /// The stones that the player who erred loses in those turns.
    pub lost: u32,
    /// The stones that he captures in them, and with the mistake itself.
    pub taken: u32,
    /// Whether the opponent is proved to win. If not, the line only shows how he holds.
    pub wins: bool,
    /// Whether the game is then over.
    pub ends_game: bool,
    /// Whether the exchanges are then over. Until they are, the stones lost so far say nothing.
    pub is_settled: bool,
}

impl Refutation {
    /// How many more stones the player loses than he captures. It is 0 where the loss comes later, where the mistake
    /// only gives up a win, and where the line ends within an exchange.
    pub fn cost(&self) -> u32 {
        if self.is_settled { self.lost.saturating_sub(self.taken) } else { 0 }
    }
}

impl Coach<'_> {
    /// Plays out the value of a game's present position for up to `max_turns`, if it is exact without a search.
    ///
    /// A win is played against the longest defence, and a draw against the most testing attack.
    pub fn line(&self, game: &GameSoFar<'_>, max_turns: usize) -> Result<ProofLine, OracleError> {
        let mut playout = Playout::new(self, game, Proved::NOTHING);
        while playout.line.turns.len() < max_turns && playout.advance()? {}
        Ok(playout.line)
    }

    /// The refutation of a game's last turn, which the caller knows for a mistake. `None` if no reply is proved to win or
    /// to hold.
    pub fn refutation(&self, game: &GameSoFar<'_>) -> Result<Option<Refutation>, OracleError> {
        let [.., before, _] = game.positions[..] else { return Ok(None) };
        let (player, answer) = (before.side_to_move(), self.analyse(game, Purpose::Value, self.limits())?.answer);
        let wins = answer.proved.value() == Some(Value::Win);
        let refutation = |turns: &[ProvedTurn]| {
            let last = turns.last()?.turn.after();
            let [lost, taken] = [player, !player].map(|color| before.count(color) - last.count(color));
            let turns = turns.iter().map(|turn| turn.turn.clone()).collect();
            let ends_game = game.variant.winner(&last).is_some();
            let is_settled = ends_game || game.variant.is_quiet(&last);
            Some(Refutation { turns, lost, taken, wins, ends_game, is_settled })
        };
        if answer.proved.value() < Some(Value::Draw) {
            let holding = answer.turns.into_iter().find(|turn| turn.proved.bounds.low > Value::Loss);
            return Ok(refutation(holding.as_slice()));
        }
        let (mut playout, mut short) = (Playout::new(self, game, answer.proved), None);
        while playout.line.turns.len() < MAX_REFUTATION_TURNS && playout.advance()? {
            let Some(so_far) = refutation(&playout.line.turns).filter(|it| it.is_settled) else { continue };
            if !wins || so_far.ends_game || so_far.cost() > 0 {
                return Ok(Some(so_far));
            }
            short = short.or((so_far.turns.len() >= QUIET_REFUTATION_TURNS).then_some(so_far));
        }
        Ok(short.or_else(|| refutation(&playout.line.turns)))
    }
}

/// A line in the making.
struct Playout<'a> {
    coach: &'a Coach<'a>,
    game: GameSoFar<'a>,
    /// What the line so far proves for the side to move.
    proved: Proved,
    /// The number of stones at which a search has found no strategy, so that each further turn need not pay for one.
    searched_in_vain: Option<u32>,
    line: ProofLine,
}

impl<'a> Playout<'a> {
    fn new(coach: &'a Coach<'a>, game: &GameSoFar<'a>, proved: Proved) -> Self {
        Self {
            coach,
            game: game.clone(),
            proved,
            searched_in_vain: None,
            line: ProofLine { turns: Vec::new(), end: None },
        }
    }

    /// Adds a turn and says so, or else notes why the line ends.
    fn advance(&mut self) -> Result<bool, OracleError> {
        let (position, is_draw) = (self.game.position(), self.proved.value() == Some(Value::Draw));
        let has_come_round = self.earlier().contains(&position);
        if self.game.is_threefold() || (is_draw && has_come_round) {
            self.line.end = Some(LineEnd::Repetition);
            return Ok(false);
        } else if self.game.is_drawn() || self.game.variant.winner(&position).is_some() {
            self.line.end = Some(LineEnd::GameOver);
            return Ok(false);
        } else if self.coach.stop.load(Relaxed) || (is_draw && self.line.turns.len() >= MAX_DRAWN_TURNS) {
            return Ok(false);
        }
        let mut analysis = self.coach.analyse(&self.game, Purpose::Turns, LOOK_UP)?;
        self.proved = analysis.answer.proved.and(self.proved);
        let Some(value) = self.proved.value() else { return Ok(false) };
        // A win that comes round has followed turns that keep it and make no progress.
        let next = match value {
            _ if has_come_round => None,
            Value::Loss => self.longest_defence(&analysis),
            _ => self.keeping_turn(&mut analysis, value)?,
        };
        let Some(mut turn) = next else {
            let table = analysis.table_to_follow(&Lookup::new(Some(self.coach.oracle), self.game.variant));
            self.line.end = table.map(LineEnd::Missing);
            return Ok(false);
        };
        turn.proved = turn.proved.and(self.proved);
        self.proved = -turn.proved;
        self.game.push(&turn.turn);
        self.line.turns.push(turn);
        Ok(true)
    }

    /// The positions of the line before the present one.
    fn earlier(&self) -> &[Position] {
        let now = self.game.positions.len() - 1;
        &self.game.positions[now - self.line.turns.len()..now]
    }

    /// The loser's turn. The tables' distances show the longest, and beyond the tables the engine chooses.
    fn longest_defence(&self, analysis: &Analysis) -> Option<ProvedTurn> {
        let Answer { position, turns, .. } = &analysis.answer;
        if analysis.is_in_tables || turns.len() == 1 {
            let is_vela = self.game.variant.vela_at(position).is_some();
            let is_measured = |turn: &&ProvedTurn| turn.dtc.or(turn.dte).is_some() || turn.turn.is_capture() || is_vela;
            return turns.first().filter(|turn| turns.len() == 1 || is_measured(turn)).cloned();
        }
        let request = self.game.search_request(Some(self.coach.oracle), self.coach.stop);
        let request = SearchRequest { limits: Limits::nodes(DEFENCE_NODES), ..request };
        let afters: Vec<Position> = turns.iter().map(|turn| turn.turn.after()).collect();
        turns.get(AlphaBeta::new(DEFENCE_HASH_BYTES).search(&request, |_| {}).place_among(&afters)).cloned()
    }

    /// A turn that follows the proof of a win or a draw. If none is at hand, the analysis is made again as a player's,
    /// which searches for a strategy.
    fn keeping_turn(&mut self, analysis: &mut Analysis, value: Value) -> Result<Option<ProvedTurn>, OracleError> {
        let (variant, position) = (self.game.variant, self.game.position());
        let keeps = |turn: &&ProvedTurn| turn.follows_proof && turn.proved.bounds.low >= value;
        // The book's winning turns come from many proofs, so unless they capture, they may wander for ever.
        let may_wander = |turn: &ProvedTurn| value == Value::Win && !turn.turn.is_capture() && !analysis.has_strategy;
        let is_wanted = match analysis.answer.turns.iter().find(keeps) {
            Some(turn) => may_wander(turn) && self.searched_in_vain != Some(position.stone_count()),
            None => true,
        };
        if is_wanted && !analysis.is_in_tables {
            if variant.vela_at(&position).is_none() && !Terms::of(&self.game).may_matter() {
                // A search that knows the value does not give up on it, and seeks nothing better.
                self.coach.oracle.knowledge(variant.board, variant.rules).keep_inferred(&position, self.proved);
            }
            *analysis =
                self.coach.analyse(&self.game, Purpose::Play { with_runners_up: false }, self.coach.limits())?;
            self.searched_in_vain = (!analysis.has_strategy).then(|| position.stone_count());
            if !analysis.answer.turns.iter().any(|turn| keeps(&turn)) {
                self.seek_among_turns(&analysis.answer, value)?;
                *analysis = self.coach.analyse(&self.game, Purpose::Turns, LOOK_UP)?;
            }
        }
        let turns: Vec<&ProvedTurn> = analysis.answer.turns.iter().filter(keeps).collect();
        Ok(match value {
            Value::Draw => self.most_testing(turns, analysis.is_in_tables)?,
            _ => turns.first().copied(),
        }
        .cloned())
    }

    /// Searches each turn briefly, until one is proved to have a value. Such a search may end in the book's wins, and it
    /// finds a sacrifice that a search of the whole position would come to last.
    fn seek_among_turns(&self, answer: &Answer, value: Value) -> Result<(), OracleError> {
        let able = Vec::from_iter(answer.turns.iter().filter(|turn| turn.proved.bounds.high >= value));
        let limits = self.coach.limits().share(1.0 / able.len().max(1) as f64);
        for after in able.iter().take(MAX_SEARCHED_TURNS).map(|turn| turn.turn.after()) {
            let analysis = self.coach.analyse(&GameSoFar::lone(self.game.variant, &after), Purpose::Value, limits)?;
            if -analysis.answer.proved.bounds.high >= value {
                break;
            }
        }
        Ok(())
    }

    /// Of some turns that draw, the one into a new position that leaves the largest share of losing replies. If none
    /// leaves any, or the line is long enough, it is one that heads for a repetition.
    fn most_testing<'t>(
        &self,
        turns: Vec<&'t ProvedTurn>,
        is_in_tables: bool,
    ) -> Result<Option<&'t ProvedTurn>, OracleError> {
        let is_new = |turn: &ProvedTurn| !self.earlier().contains(&turn.turn.after());
        if turns.len() > 1 && self.line.turns.len() < TESTING_TURNS {
            // The replies lie in many blocks of the tables, which a browser should not fetch for a matter of taste.
            let _at_hand = NoWaiting::begin();
            let count = if is_in_tables { usize::MAX } else { MAX_WEIGHED_BEYOND_TABLES };
            let mut best = (0, None);
            for &turn in turns.iter().filter(|turn| is_new(turn)).take(count) {
                let share = self.coach.losing_share(&self.game, &turn.turn)?;
                best = if share > best.0 { (share, Some(turn)) } else { best };
            }
            if best.1.is_some() {
                return Ok(best.1);
            }
        }
        // Once each side goes back to a formation that it has had, a repetition is near.
        let mover = self.game.position().side_to_move();
        let last_had = |turn: &ProvedTurn| {
            self.earlier().iter().rposition(|it| it.set_of(mover) == turn.turn.after().set_of(mover))
        };
        Ok(turns.into_iter().min_by_key(|turn| (is_new(turn), Reverse(last_had(turn)))))
    }
}
