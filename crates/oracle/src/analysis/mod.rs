//! The one analysis: what a game's present position is worth, and each of its turns.
//!
//! Every answer that a user sees, and every turn that the level `perfect` plays, starts from [`Analysis::new`]. It asks
//! the sources in order, each for what the earlier ones left open:
//!
//! 1. the tables, and in a vela its solver;
//! 2. the book, the certificates and a proof search (`strategy.rs`);
//! 3. the tables' distances, and the game's repetitions and limit (`ending.rs`);
//! 4. the engine, for estimates (`estimate.rs`).

mod ending;
mod estimate;
mod history;
mod listing;
mod lookup;
mod route;
mod strategy;
mod terms;

pub use history::{GameValues, History};
pub use listing::likeliest_turns;
pub use lookup::{Lookup, is_ending};
pub use terms::{GameSoFar, Terms};

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::book::sivy_book_slices;
use crate::proof::ProofError;
use crate::vela::VelaSolver;
use crate::{Answer, Oracle, OracleError, Proved, ProvedTurn, Search, Source};
use fanorona_platform::{Deadline, Instant, Limits, NoWaiting};
use fanorona_rules::{Board, Position, Rules, Slice, Turn, Value, Variant};
use fanorona_tables::table::Kind;
use fanorona_tables::tablebase::BUDGET;
use fanorona_tables::{Bounds, MissingTable, Probe, ProbeError, TableError};

/// The work that a position's turns share where tables are missing, in lone probes' budgets.
const TURNS_BUDGET: f64 = 2.0;
/// Outside play, the least time allowed for unpacking a strategy, solving a vela or checking a win against the terms.
const QUICK_TIME: Duration = Duration::from_millis(250);
/// Inside the tables a choice may take this long whatever the clock says, so that haste gives no value away.
pub const GRACE: Duration = Duration::from_millis(10);
/// On a board larger than sivy's, a position with more stones than this can have so many turns that one probe overruns
/// the clock. No tables come near it, so in play they are not asked.
const CROWDED_STONES: u32 = 20;
/// With so few stones, a probe is quick even if it fails.
const SMALL_ENDING_STONES: u32 = 9;
/// The positions that the vela's solver may search for each value, unless a player's limits say otherwise.
const VELA_NODES: u64 = 50_000;

/// What an analysis is for, which decides where its effort goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The position's value. The turns are looked at only if that takes them.
    Value,
    /// The value of every turn too. Under a limit on work alone, proofs are sought only if the position's own value is
    /// open. With a limit on time, they are sought for the turns as well.
    Turns,
    /// The same with no distances, and with proofs sought for the turns under any limit. Turns with one result count as one.
    TurnValues,
    /// A turn to play. The limits cover the look-ups too, most of the time is left to the caller's engine, and a proof
    /// is sought only for its strategy. Turns with one result count as one.
    Play {
        /// Whether the turns that are worse than the best are wanted with their distances and under the game's terms.
        with_runners_up: bool,
    },
}

/// What to analyse, and how far.
#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    /// What the analysis is for.
    pub purpose: Purpose,
    /// The limits of the proof search. `Limits::nodes(0)` turns it off.
    pub limits: Limits,
    /// Raised to end the searches early.
    pub stop: &'a AtomicBool,
    /// The results of the turns to consider, if not all. Each must be that of a legal turn, and none be given twice.
    pub only: Option<&'a [Position]>,
    /// The limits of the engine's search, if the values that are not exact are to be estimated.
    pub estimates: Option<Limits>,
}

impl<'a> Inquiry<'a> {
    /// An inquiry into all turns, with no estimates.
    pub fn new(purpose: Purpose, limits: Limits, stop: &'a AtomicBool) -> Self {
        Self { purpose, limits, stop, only: None, estimates: None }
    }
}

/// An answer, with how it was reached and what got in its way.
#[derive(Debug)]
pub struct Analysis {
    /// The values, under the game's terms.
    pub answer: Answer,
    /// Whether the tables alone show the best turn, and that none is better.
    pub is_in_tables: bool,
    /// Whether a player should keep to the turns that follow the proof, even if another looks more promising.
    pub is_binding: bool,
    /// Whether a strategy goes on from a turn that follows the proof, where the book would give only that turn.
    pub(crate) has_strategy: bool,
    /// Whether the time ran out outside the proof search, so that asking again may show more.
    pub is_cut_short: bool,
    /// The positions that the engine searched for the estimates.
    pub estimate_nodes: u64,
    /// A table that could not be used, and was treated as missing.
    pub damage: Option<TableError>,
    /// What ended the proof search before its time.
    pub failure: Option<ProofError>,
}

impl Analysis {
    /// Analyses a game's present position. With no oracle, only the rules prove anything.
    pub fn new(oracle: Option<&Oracle>, game: &GameSoFar<'_>, inquiry: &Inquiry<'_>) -> Self {
        let position = game.position();
        let is_crowded = position.board().size() > Board::SIVY.size() && position.stone_count() > CROWDED_STONES;
        let is_play = matches!(inquiry.purpose, Purpose::Play { .. });
        let oracle = oracle.filter(|_| !(is_play && is_crowded) || game.variant.vela_at(&position).is_some());
        let mut analysis = Self {
            answer: Answer::open(position),
            is_in_tables: false,
            is_binding: false,
            has_strategy: false,
            is_cut_short: false,
            estimate_nodes: 0,
            damage: None,
            failure: None,
        };
        // A small ending is probed in less time than the rest takes to set up, which a batch of millions would feel.
        let is_lone = game.positions.len() == 1 && game.limit.is_none() && game.variant.vela.is_none();
        if let Some(oracle) = oracle.filter(|_| inquiry.purpose == Purpose::Value && is_lone)
            && position.stone_count() <= SMALL_ENDING_STONES
            && let Ok(Probe { value, dtc, .. }) = oracle.tables().probe_dtc(&position, game.variant.rules)
        {
            let (bounds, source) =
                (Bounds::exactly(value), if dtc == Some(0) { Source::Rules } else { Source::Tables });
            analysis.answer =
                Answer { proved: Proved::new(bounds, source), without_terms: bounds, dtc, ..analysis.answer };
            return analysis;
        }
        let (lookup, began) = (Lookup::new(oracle, game.variant), Instant::now());
        let mut analyst =
            Analyst { oracle, game, inquiry, began, lookup, nearness: Nearness::Far, has_all: true, analysis };
        analyst.run();
        Self { damage: analyst.lookup.damage, ..analyst.analysis }
    }

    /// The answer, unless a table was damaged or the proof search failed.
    pub fn into_answer(self) -> Result<Answer, OracleError> {
        Ok(self.checked()?.answer)
    }

    /// The same for the whole analysis.
    pub(crate) fn checked(mut self) -> Result<Self, OracleError> {
        self.damage.take().map(OracleError::from).or(self.failure.take().map(OracleError::from)).map_or(Ok(self), Err)
    }

    /// A file that the tables lack, and with which a proof of the position could be followed further.
    pub fn table_to_follow(&self, lookup: &Lookup<'_>) -> Option<MissingTable> {
        let Answer { position, missing, .. } = &self.answer;
        if self.is_in_tables {
            let slice = position.slice().filter(|_| lookup.variant.vela_at(position).is_none())?;
            [slice.reversed(), slice].into_iter().find_map(|slice| lookup.lacking(slice, Kind::Distances))
        } else if is_ending(position) {
            missing.clone()
        } else {
            let lacking = sivy_book_slices().into_iter().find_map(|slice| lookup.lacking(slice, Kind::Values));
            lacking.filter(|_| position.board() == Board::SIVY)
        }
    }
}

impl Oracle {
    /// What is proved of a position and of each of its turns.
    pub fn answer(&self, position: &Position, rules: Rules, search: Search) -> Result<Answer, OracleError> {
        self.answer_unless_stopped(position, rules, search, &AtomicBool::new(false))
    }

    /// As [`answer`](Self::answer), but the search ends early once another thread raises `stop`.
    pub fn answer_unless_stopped(
        &self,
        position: &Position,
        rules: Rules,
        search: Search,
        stop: &AtomicBool,
    ) -> Result<Answer, OracleError> {
        self.analyse(position, rules, &Inquiry::new(Purpose::Turns, search.into(), stop))
    }

    /// What is proved of the position alone. Where the tables settle it, this is as quick as their probe.
    pub fn value(&self, position: &Position, rules: Rules, search: Search) -> Result<Proved, OracleError> {
        Ok(self.analyse(position, rules, &Inquiry::new(Purpose::Value, search.into(), &AtomicBool::new(false)))?.proved)
    }

    fn analyse(&self, position: &Position, rules: Rules, inquiry: &Inquiry<'_>) -> Result<Answer, OracleError> {
        let game = GameSoFar::lone(Variant::plain(position.board(), rules), position);
        Analysis::new(Some(self), &game, inquiry).into_answer()
    }
}

/// How much the tables are likely to say of a position.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Nearness {
    Inside,
    Near,
    Far,
}

/// An analysis in the making.
struct Analyst<'a> {
    oracle: Option<&'a Oracle>,
    game: &'a GameSoFar<'a>,
    inquiry: &'a Inquiry<'a>,
    began: Instant,
    lookup: Lookup<'a>,
    nearness: Nearness,
    /// Whether the answer's turns lead to every successor of the position.
    has_all: bool,
    analysis: Analysis,
}

impl<'a> Analyst<'a> {
    fn run(&mut self) {
        self.probe_position();
        let is_vela = self.game.variant.vela_at(&self.game.position()).is_some();
        let terms = Terms::of(self.game);
        if self.inquiry.purpose == Purpose::Value && !terms.may_matter() {
            if is_vela {
                return self.solve_vela();
            } else if self.analysis.answer.proved.value().is_some() {
                return;
            }
        }
        let other_paths = self.list_turns();
        let is_unsettled_play = self.is_play() && self.analysis.answer.missing.is_some();
        self.probe_turns(self.is_worth_fetching() && !is_unsettled_play);
        if is_vela {
            self.solve_vela();
        }
        self.analysis.answer.reconcile(self.has_all);
        self.analysis.is_in_tables = self.analysis.answer.is_best_turn_known();
        if self.is_open() {
            self.consult_proofs(&terms);
        }
        self.finish_ending(&terms);
        if self.has_all {
            self.analysis.answer.mark_only_turn();
        }
        self.estimate();
        self.analysis.answer.add_paths(other_paths);
        self.analysis.answer.sort_turns();
    }

    fn is_play(&self) -> bool {
        matches!(self.inquiry.purpose, Purpose::Play { .. })
    }

    /// Whether a browser should fetch tables for this position. The captures of a crowded one lead into megabytes of
    /// them, and seldom settle anything.
    fn is_worth_fetching(&self) -> bool {
        self.game.position().stone_count() <= if self.inquiry.purpose == Purpose::Value { 12 } else { 16 }
    }

    /// Whether anything that the purpose needs is not proved yet.
    fn is_open(&self) -> bool {
        let answer = &self.analysis.answer;
        match self.inquiry.purpose {
            Purpose::Value => answer.proved.value().is_none(),
            Purpose::Turns | Purpose::TurnValues => {
                answer.proved.value().is_none() || answer.turns.iter().any(ProvedTurn::is_open)
            }
            Purpose::Play { .. } => !answer.is_best_turn_known(),
        }
    }

    /// Asks the tables for the position alone. That also finds a turn that keeps its value, and leaves it in the
    /// look-up's memory, so a turn's small share of the budget cannot hide it later.
    fn probe_position(&mut self) {
        let position = self.game.position();
        if self.is_play() {
            let mut has = |slice: Option<Slice>| slice.is_some_and(|slice| self.lookup.longest_dtc(slice).is_some());
            let half = |slice: Slice| Slice::new(slice.mover().div_ceil(2), slice.opponent().div_ceil(2));
            if has(position.slice()) {
                self.nearness = Nearness::Inside;
            } else if has(position.slice().and_then(half)) {
                self.nearness = Nearness::Near;
            }
            self.lookup.set_deadline(self.deadline(self.nearness, 0.5));
        }
        let _at_hand = (!self.is_worth_fetching()).then(NoWaiting::begin);
        let answer = &mut self.analysis.answer;
        answer.proved = self.lookup.proved(&position, 1.0);
        answer.without_terms = answer.proved.bounds;
        let Some(value) = answer.proved.value() else { return answer.missing = self.lookup.missed() };
        self.nearness = Nearness::Inside;
        if matches!(self.inquiry.purpose, Purpose::Value | Purpose::Turns) {
            answer.dtc = self.lookup.dtc(&position, value);
        }
        if self.inquiry.purpose == Purpose::Turns {
            answer.dte = self.lookup.dte(&position, value);
        }
    }

    /// Puts a turn to each successor in the answer. If there are more paths than successors, gives all the paths.
    fn list_turns(&mut self) -> Vec<Turn> {
        let (variant, position, mut paths) = (self.game.variant, self.game.position(), Vec::new());
        let turns: Vec<Turn>;
        (turns, self.has_all) = match (self.inquiry.only, self.inquiry.purpose) {
            (Some(only), _) => {
                (only.iter().filter_map(|after| variant.turn_between(&position, after)).collect(), false)
            }
            (_, Purpose::Play { .. }) => likeliest_turns(variant, &position, self.deadline(Nearness::Near, 1.0)),
            (_, Purpose::Value | Purpose::TurnValues) => {
                listing::distinct_turns(variant, &position, self.deadline(Nearness::Near, 1.0))
            }
            (_, Purpose::Turns) => {
                paths = variant.turns(&position);
                // Only captures can reach one position by two paths.
                let has_chains = paths.first().is_some_and(Turn::is_capture);
                (if has_chains { listing::first_paths(&paths) } else { std::mem::take(&mut paths) }, true)
            }
        };
        paths.truncate(if paths.len() == turns.len() { 0 } else { paths.len() });
        self.analysis.answer.turns = turns.into_iter().map(|turn| ProvedTurn::open(variant, turn)).collect();
        paths
    }

    /// Asks the tables for each turn, as far as the time allows. What one turn leaves of its budget goes to the others.
    ///
    /// Only if it `fetches` does a browser wait for the parts of the tables that it lacks.
    fn probe_turns(&mut self, fetches: bool) {
        let _at_hand = (!fetches).then(NoWaiting::begin);
        if self.is_play() {
            self.lookup.set_deadline(self.deadline(self.nearness, 1.0));
        }
        let (turns, work_before) = (&mut self.analysis.answer.turns, self.lookup.work);
        for (turns_left, turn) in (1..=turns.len()).rev().zip(turns) {
            let budget_left = TURNS_BUDGET - (self.lookup.work - work_before) as f64 / BUDGET as f64;
            let share = (budget_left / turns_left as f64).min(1.0);
            turn.proved = turn.proved.and(-self.lookup.proved(&turn.turn.after(), share));
        }
    }

    /// Values the turns of a vela, or the position if none are listed. A player needs only the first turn that wins.
    fn solve_vela(&mut self) {
        let (position, is_play, limits) = (self.game.position(), self.is_play(), self.inquiry.limits);
        let Deadline { at, earliest, stop } = self.deadline(Nearness::Inside, 0.7);
        let answer = &mut self.analysis.answer;
        // A limit on depth means nothing to a search that must reach the vela's threshold, so work stands in for it.
        let positions = match is_play {
            true => limits.nodes.or(limits.depth.map(|_| 2 * VELA_NODES)),
            false => Some(VELA_NODES * answer.turns.len().max(1) as u64),
        };
        // Clearing more memory than the search can fill would only spend its time.
        let millis = at.map_or(u64::MAX, |at| at.saturating_duration_since(self.began).as_millis() as u64);
        let bytes = positions.unwrap_or(u64::MAX).min(millis.saturating_mul(512)).saturating_mul(32).min(64 << 20);
        let time = at.map(|at| at.max(earliest).saturating_duration_since(Instant::now()));
        let (limits, game) = (Limits { nodes: positions, time, ..Limits::default() }, (self.game.variant, &position));
        let Some(solver) = self.oracle.and_then(|it| VelaSolver::new(it.tables(), game, bytes as usize, limits, stop))
        else {
            return;
        };
        let mut solve = |position: &Position| match solver.value(position) {
            Ok(Some(value)) => Proved::new(Bounds::exactly(value), Source::Tables),
            Err(ProbeError::Table(error)) => {
                self.lookup.damage.get_or_insert(error);
                Proved::NOTHING
            }
            _ => Proved::NOTHING,
        };
        if answer.turns.is_empty() && answer.proved.value().is_none() {
            answer.proved = solve(&position);
            answer.without_terms = answer.proved.bounds;
        }
        for turn in answer.turns.iter_mut().filter(|turn| turn.is_open()) {
            turn.proved = turn.proved.and(-solve(&turn.turn.after()));
            if is_play && turn.proved.bounds.low == Value::Win {
                break;
            }
        }
        self.analysis.is_cut_short |= Deadline { at, earliest, stop }.has_passed();
    }

    /// When a step must end that may take `part` of the tables' time.
    ///
    /// In play the tables' share of the turn's time is smaller, and the engine's larger, the further the position is from
    /// them. Otherwise the step gets the proof search's time, from now, and at least a moment.
    fn deadline(&self, nearness: Nearness, part: f64) -> Deadline<'a> {
        let Inquiry { limits, stop, .. } = *self.inquiry;
        if !self.is_play() {
            return Deadline::after(limits.time.unwrap_or_default().max(QUICK_TIME), stop);
        }
        let (share, grace) = match nearness {
            Nearness::Inside => (0.9, GRACE),
            Nearness::Near => (0.3, GRACE / 4),
            Nearness::Far => (0.05, GRACE / 10),
        };
        let at = limits.planned_time().and_then(|time| self.began.checked_add(time.mul_f64(share * part)));
        Deadline { earliest: self.began + grace.mul_f64(part), at, stop }
    }
}
