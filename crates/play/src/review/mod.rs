//! Where a game was won and lost.

mod notes;
mod old_wording;
mod performance;
mod remarks;
#[cfg(test)]
mod tests;
mod verdict;
mod wording;

pub use notes::add_notes;
pub use performance::Performance;
pub use remarks::Remark;
pub use verdict::{Comparison, Verdict, Worth};

use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashMap;

use super::{Engine, Game, Language, Status};
use fanorona_engine::{Score, SearchReport, SearchRequest};
use fanorona_oracle::proof::ProofError;
use fanorona_oracle::{
    Analysis, Coach, GameSoFar, GameValues, History, Inquiry, NODES_PER_SECOND, Oracle, OracleError, Purpose,
    Refutation, Search,
};
use fanorona_platform::{Deadline, Instant, Limits, NoWaiting};
use fanorona_rules::notation::{GameResult, Record};
use fanorona_rules::{Color, Position, Turn, Value};
use fanorona_tables::table::TableError;
use fanorona_tables::tablebase::Bounds;

/// A lead of this many hundredths of a stone counts as three quarters of a win. So the first stone that is dropped weighs
/// more than the tenth.
const LEAD_SCALE: f64 = 400.0;
/// A book gives values without the turns that prove them, so a refutation may need a search of its own. That of the
/// deciding turn gets this share of the limits of the game's proofs.
const DECIDING_SHARE: f64 = 0.2;
/// The same for each other mistake.
const MISTAKE_SHARE: f64 = 0.01;

/// A verdict on each turn of a record's main line. It prints as the record with its notes, in FGN.
#[derive(Debug, derive_more::Display)]
#[display("{}", self.annotated(Language::ENGLISH))]
#[non_exhaustive]
pub struct Review {
    /// The game, without the notes of any earlier review.
    pub record: Record,
    /// How the game ended: on the board, or else by its record.
    pub result: GameResult,
    /// One for each turn.
    pub verdicts: Vec<Verdict>,
    /// The value of the first position.
    pub first: Worth,
    /// The place of the turn with which the loser gave up a draw or a win for good. Its mark is `??`.
    pub decided: Option<usize>,
    /// If no turn is known to have decided the game, the place of the one that is estimated to have cost the most.
    pub swing: Option<usize>,
    /// The last position whose value is not proved, and which tables could settle.
    pub last_unknown: Option<Position>,
    /// A table that could not be used, and was treated as missing.
    pub damage: Option<TableError>,
    /// What ended the proofs before their time.
    pub unproved: Option<ProofError>,
}

impl Review {
    /// The usual limits of a game's proofs: a few seconds' worth of work, which gives the same result on any machine.
    pub const PROOF_LIMITS: Limits = Limits::nodes(5 * NODES_PER_SECOND);
    /// The usual work for each estimate.
    pub const ESTIMATE_NODES: u64 = 50_000;
    /// The memory of an engine that reviews one game. It starts empty, so that the notes do not depend on other games.
    pub const HASH_BYTES: usize = 2 << 20;

    /// Reviews a game, with a search for proofs within `proof_limits`.
    ///
    /// The time of `limits` is that of the whole review, and whatever is not known by then stays unknown. Its nodes are
    /// those of each estimate, and 0 makes none.
    pub fn new(
        engine: &Engine,
        oracle: Option<&Oracle>,
        record: &Record,
        proof_limits: Limits,
        limits: Limits,
        stop: &AtomicBool,
    ) -> Self {
        let (variant, game, deadline) = (record.variant, Game::from(record.clone()), limits.deadline(stop));
        let (positions, result) = (game.positions(), result(&game));
        let loser = [Color::White, Color::Black].into_iter().find(|&side| result == GameResult::Won(!side));
        let history = &History::new(variant, &positions, game.limit(), game.first_counter());
        let values = history.values(oracle, loser, proof_limits, deadline);
        let mut verdicts = verdicts(&game, &values);
        let decided = deciding_turn(&game, &verdicts, result, loser);

        let nodes = limits.nodes.unwrap_or(Self::ESTIMATE_NODES);
        let reviewer = Reviewer { engine, oracle, positions: &positions, history, nodes, deadline };
        let damaged_distances = reviewer.explain(&mut verdicts, decided, proof_limits);
        reviewer.estimate(&mut verdicts);
        let swing = largest_swing(&game, &verdicts, loser).filter(|_| decided.is_none());
        let GameValues { without_terms: alone, bounds, damage, failure: unproved } = values;
        let is_unknown = |at: &usize| alone[*at].value().is_none() && variant.vela_at(&positions[*at]).is_none();
        let last_unknown = (0..positions.len()).rev().find(is_unknown).map(|at| positions[at]);
        let (mut record, first) = (record.clone(), Worth::new(bounds[0], alone[0]));
        notes::remove_notes(&mut record);
        Self {
            record,
            result,
            verdicts,
            first,
            decided,
            swing,
            last_unknown,
            damage: damage.or(damaged_distances),
            unproved,
        }
    }

    /// Reviews a game as `fanorona analyze` does. [`Search::Brief`] is a few seconds' work for the whole game.
    ///
    /// ```
    /// # mod fanorona { pub use {fanorona_oracle::*, fanorona_play::*}; }
    /// use fanorona::{Game, Oracle, Review, Search};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let game: Game = "d3-e3A c3-d3A b3-c3W b4-b3A 0-1".parse()?;
    /// let review = Review::of(&game, &Oracle::open(&folder)?, Search::Off)?;
    /// assert_eq!(review.decided, Some(2));
    /// assert!(review.to_string().contains("b3-c3W??"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn of(game: &Game, oracle: &Oracle, search: Search) -> Result<Self, OracleError> {
        Self::unless_stopped(game, oracle, search, &AtomicBool::new(false))
    }

    /// As [`of`](Self::of), but the searches end early once another thread raises `stop`.
    pub fn unless_stopped(
        game: &Game,
        oracle: &Oracle,
        search: Search,
        stop: &AtomicBool,
    ) -> Result<Self, OracleError> {
        let proof_limits = if search == Search::Brief { Self::PROOF_LIMITS } else { search.into() };
        let (engine, limits) = (Engine::with_hash(Self::HASH_BYTES), Limits::nodes(Self::ESTIMATE_NODES));
        let mut review = Self::new(&engine, Some(oracle), game.record(), proof_limits, limits, stop);
        let failure = review.damage.take().map(OracleError::from).or(review.unproved.take().map(OracleError::from));
        failure.map_or(Ok(review), Err)
    }

    /// The turn at a place in the main line.
    pub fn turn(&self, at: usize) -> &Turn {
        &self.record.main.entries[at].turn
    }

    /// The side that made the turn at a place.
    pub fn player(&self, at: usize) -> Color {
        !self.turn(at).after().side_to_move()
    }

    /// The place of the earliest turn that is proved to lose, of those not made in a position proved lost already.
    pub fn earliest_loss(&self) -> Option<usize> {
        self.verdicts.iter().position(|it| it.after.proved.high == Value::Loss && it.before.proved.high > Value::Loss)
    }
}

/// How a game ended: on the board, or else by its record.
fn result(game: &Game) -> GameResult {
    match (game.status(), game.record().result) {
        (Status::Won(winner), _) => GameResult::Won(winner),
        (Status::Threefold | Status::Limit, GameResult::Unfinished) => GameResult::Drawn,
        (_, stated) => stated,
    }
}

/// The values before and after each turn of a game.
fn verdicts(game: &Game, GameValues { without_terms: alone, bounds, .. }: &GameValues) -> Vec<Verdict> {
    let is_drawn_by_rule = matches!(game.status(), Status::Threefold | Status::Limit);
    let verdict = |at: usize| {
        let (mut before, mut after) = (bounds[at - 1], -bounds[at]);
        if is_drawn_by_rule && at + 1 == bounds.len() {
            // This holds even if the record has played on past such a draw before.
            after = Bounds::exactly(Value::Draw);
            before = Bounds { low: before.low.max(Value::Draw), high: before.high.max(Value::Draw) };
        }
        // Where only the game's terms stop a turn from winning, they may well stop all the others.
        let is_win_too_slow = alone[at].high == Value::Loss && after.high < Value::Win;
        let before = Worth::new(before, if is_win_too_slow { Bounds::ANY } else { alone[at - 1] });
        Verdict { before, after: Worth::new(after, -alone[at]), better: None, refutation: None, estimate: None }
    };
    (1..bounds.len()).map(verdict).collect()
}

/// The searches of a review that follow its proofs.
struct Reviewer<'a> {
    engine: &'a Engine,
    oracle: Option<&'a Oracle>,
    positions: &'a [Position],
    history: &'a History<'a>,
    /// The work of each search.
    nodes: u64,
    deadline: Deadline<'a>,
}

impl Reviewer<'_> {
    /// Adds a better turn and a refutation to each mistake, and first to the turn that `decided` the game. Gives any
    /// table that a refutation found damaged.
    fn explain(&self, verdicts: &mut [Verdict], decided: Option<usize>, proof_limits: Limits) -> Option<TableError> {
        let mut damage = None;
        let others = (0..verdicts.len()).rev().filter(|&at| Some(at) != decided && verdicts[at].is_mistake());
        for at in decided.into_iter().chain(others.collect::<Vec<_>>()).take_while(|_| !self.deadline.has_passed()) {
            let share = if Some(at) == decided { DECIDING_SHARE } else { MISTAKE_SHARE };
            let limits = Limits {
                nodes: proof_limits.nodes.map(|nodes| (nodes as f64 * share) as u64),
                time: proof_limits.time.map(|time| time.mul_f64(share)),
                ..proof_limits
            };
            verdicts[at].better = self.turn_worth(at, verdicts[at].before);
            match self.refutation(at, verdicts[at].after, limits) {
                Err(OracleError::Table(error)) => damage = damage.or(Some(error)),
                found => verdicts[at].refutation = found.ok().flatten(),
            }
        }
        damage
    }

    /// The game at a place, with its last turn. It has no terms if the value in question is only presumed to survive them.
    ///
    /// Earlier positions are left out unless a repetition needs them, since an analysis would follow the game from its
    /// start through the certificates, which take long to unpack.
    fn game_at(&self, at: usize, worth: Worth) -> GameSoFar<'_> {
        let (game, has_terms, stones) =
            (self.history.game_at(at), !worth.is_presumed(), self.positions[at].stone_count());
        let since_capture = self.positions.partition_point(|position| position.stone_count() > stones);
        let first = if has_terms && self.history.is_repeating(at) { since_capture } else { at.saturating_sub(1) };
        GameSoFar { positions: self.positions[first..=at].into(), limit: game.limit.filter(|_| has_terms), ..game }
    }

    /// A turn that keeps the value of the position at a place.
    fn turn_worth(&self, at: usize, worth: Worth) -> Option<Turn> {
        let inquiry =
            Inquiry::new(Purpose::Play { with_runners_up: false }, self.limits(None, 0.25), self.deadline.stop);
        let best = Analysis::new(self.oracle, &self.game_at(at, worth), &inquiry).answer.turns.into_iter().next();
        best.filter(|best| best.proved.bounds.low >= worth.presumed.low).map(|best| best.turn)
    }

    /// The answer to the mistake at a place.
    fn refutation(&self, at: usize, worth: Worth, limits: Limits) -> Result<Option<Refutation>, OracleError> {
        let (Some(oracle), game) = (self.oracle, self.game_at(at + 1, worth)) else { return Ok(None) };
        let within = |limits: Limits| Coach::new(oracle, limits, self.deadline.stop).refutation(&game);
        // Each piece of the tables that a browser fetches runs the whole review again, so only the first turn may ask for any.
        let at_hand = NoWaiting::begin();
        let found = within(limits)?;
        drop(at_hand);
        if found.is_some() { Ok(found) } else { within(Limits::nodes(0)) }
    }

    /// Adds estimates wherever a value is not proved. The time that is left is shared out, so that a slow machine makes
    /// the searches shallower, and still comes to the first turns.
    fn estimate(&self, verdicts: &mut [Verdict]) {
        let is_open = |verdict: &Verdict| [verdict.before, verdict.after].iter().any(|it| it.proved.value().is_none());
        let open: Vec<usize> = (0..verdicts.len()).filter(|&at| self.nodes > 0 && is_open(&verdicts[at])).collect();
        let mut made = FxHashMap::default();
        for (earlier, &at) in open.iter().enumerate().rev().take_while(|_| !self.deadline.has_passed()) {
            let key = (
                self.positions[at],
                self.positions[at + 1],
                self.history.is_repeating(at).then_some(at),
                self.history.left(at),
            );
            let share = 1.0 / (2 * earlier + 3) as f64;
            verdicts[at].estimate = made.entry(key).or_insert_with(|| self.compare(at, share)).clone();
        }
    }

    /// The best turn's search takes at most a share of the time left. The played turn is then searched as deep.
    fn compare(&self, at: usize, share: f64) -> Option<Comparison> {
        let (position, after, mut game) = (self.positions[at], self.positions[at + 1], self.history.game_at(at));
        if !self.history.is_repeating(at) {
            // The engine scores any return to an earlier position as a draw, which one return is not.
            game.positions = self.positions[at..=at].into();
        }
        let search = |only: Option<&[Position]>, depth: Option<u32>| -> SearchReport {
            let request = SearchRequest {
                only,
                limits: self.limits(depth, if depth.is_some() { 1.0 } else { share }),
                ..game.search_request(self.oracle, self.deadline.stop)
            };
            self.engine.alpha_beta().search(&request, |_| {})
        };
        let report = search(None, None);
        let line = report.lines.first()?;
        let (best, best_turn) = (line.score, game.variant.turn_between(&position, &line.positions[0])?);
        let played = if best_turn.after() == after {
            best
        } else {
            search(Some(&[after]), Some(report.depth)).lines.first()?.score
        };
        (!self.deadline.has_passed()).then(|| Comparison { played, best: best.max(played), best_turn })
    }

    fn limits(&self, depth: Option<u32>, share: f64) -> Limits {
        let time = self.deadline.at.map(|at| at.saturating_duration_since(Instant::now()).mul_f64(share));
        Limits { depth, time, ..Limits::nodes(self.nodes.max(1)) }
    }
}

/// The place of the turn after which the game's loser never again had a proved draw or win, if it loses.
/// The loser of an unfinished game is the side that has a lost position at its end.
fn deciding_turn(game: &Game, verdicts: &[Verdict], result: GameResult, loser: Option<Color>) -> Option<usize> {
    let player = |at: usize| -> Color { !game.played()[at].after().side_to_move() };
    let value =
        |at: usize, side: Color, worth: Worth| if player(at) == side { worth.presumed } else { -worth.presumed };
    let loses = |at: usize, side: Color| value(at, side, verdicts[at].after).high == Value::Loss;
    let last = verdicts.len().checked_sub(1)?;
    let is_lost_now = |side: &Color| result == GameResult::Unfinished && loses(last, *side);
    let loser = loser.or([Color::White, Color::Black].into_iter().find(is_lost_now))?;
    let at = (0..=last).rfind(|&at| value(at, loser, verdicts[at].before).low > Value::Loss)?;
    let stays_lost = value(last, loser, verdicts[last].after).low == Value::Loss;
    (stays_lost && player(at) == loser && loses(at, loser)).then_some(at)
}

/// The place of the turn that is estimated to have cost its player the most, against the engine's best.
///
/// In a game with a loser it is one of the loser's turns, from the last position in which he is proved not to be lost. In
/// any other game it is one of the turns that are doubted.
fn largest_swing(game: &Game, verdicts: &[Verdict], loser: Option<Color>) -> Option<usize> {
    let is_losers = |at: usize| loser == Some(!game.played()[at].after().side_to_move());
    let first =
        (0..verdicts.len()).rfind(|&at| is_losers(at) && verdicts[at].before.proved.low > Value::Loss).unwrap_or(0);
    let swing = |at: usize| {
        let verdict = &verdicts[at];
        let estimate =
            if is_losers(at) { verdict.estimate.as_ref() } else { verdict.doubt().filter(|_| loser.is_none()) }?;
        let cost = outlook(estimate.best, verdict.before.presumed) - outlook(estimate.played, verdict.after.presumed);
        (cost > 0.0 && estimate.best_turn.after() != game.played()[at].after()).then_some((at, cost))
    };
    (first..verdicts.len()).filter_map(swing).max_by(|one, other| one.1.total_cmp(&other.1)).map(|(at, _)| at)
}

/// A score from -1 for a loss to 1 for a win, held within what is proved.
fn outlook(score: Score, proved: Bounds) -> f64 {
    let of = |value: Value| f64::from(i8::from(value));
    (f64::from(score.hundredths()) / LEAD_SCALE).tanh().max(of(proved.low)).min(of(proved.high))
}
