//! Where a game was won and lost.

mod notes;
mod proofs;

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::books::advice;
use super::lookup::Lookup;
use super::survey::Candidate;
use super::{Game, Level, Player, Status};
use fanorona_engine::{Budget, Limits, Report, Request, Score};
use fanorona_oracle::proof::ProofError;
use fanorona_rules::notation::Record;
use fanorona_rules::{Position, Rules, Turn, Value, Variant};
use fanorona_tables::table::TableError;
use fanorona_tables::tablebase::{Bounds, Deadline};

/// A turn that looks this much worse than the best is doubted, in hundredths of a stone.
const DOUBTFUL: i32 = 100;
/// Beyond this a game looks decided, and how decided no longer matters.
const DECIDED: i32 = 600;

/// How much work an analysis may take.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The time for proving the values that the tables do not give.
    pub proof_time: Option<Duration>,
    /// The memory for that.
    pub proof_bytes: usize,
    /// The search for each estimate; 0 makes none.
    pub nodes: u64,
    /// Whatever is not known by then stays unknown.
    pub deadline: Option<Instant>,
}

impl Default for Effort {
    fn default() -> Self {
        Self { proof_time: None, proof_bytes: 256 << 20, nodes: 50_000, deadline: None }
    }
}

/// What is known of one turn of a game, all for the player who made it.
#[derive(Debug, Clone)]
pub struct Verdict {
    /// Proved of the position before it.
    pub before: Bounds,
    /// Proved of the turn.
    pub after: Bounds,
    /// For a mistake, a turn that is proved to be better.
    pub better: Option<Turn>,
    /// Only where a value is not proved.
    pub estimate: Option<Estimate>,
}

#[derive(Debug, Clone)]
pub struct Estimate {
    pub played: Score,
    pub best: Score,
    pub best_turn: Turn,
}

impl Verdict {
    /// Whether the turn is proved to have lowered the value.
    pub fn is_mistake(&self) -> bool {
        self.after.high < self.before.low
    }

    /// The estimate, if by it the turn was a mistake.
    pub fn doubt(&self) -> Option<&Estimate> {
        let felt = |score: Score| score.hundredths().clamp(-DECIDED, DECIDED);
        let may_be_mistake = self.after.low < self.before.high && !self.is_mistake();
        self.estimate.as_ref().filter(|it| may_be_mistake && felt(it.best) - felt(it.played) >= DOUBTFUL)
    }
}

/// A verdict on each turn of a record's main line.
#[derive(Debug)]
pub struct Analysis {
    record: Record,
    pub verdicts: Vec<Verdict>,
    /// Proved of the first position.
    pub first: Bounds,
    /// The last position whose value is not proved, and which tables could settle.
    pub last_unknown: Option<Position>,
    /// A table that could not be used, and was treated as missing.
    pub damage: Option<TableError>,
    /// What ended the proofs before their time.
    pub unproved: Option<ProofError>,
}

impl Analysis {
    /// Works from the end of the game backwards, where values are easiest to find.
    pub fn new(player: &Player<'_>, record: &Record, effort: Effort, stop: &AtomicBool) -> Self {
        let (variant, game) = (record.variant, Game::from_record(record));
        let positions = game.positions();
        let deadline = Deadline { earliest: Instant::now(), at: effort.deadline, stop };
        let mut lookup = Lookup::new(player.tables, variant, deadline);
        let mut known: FxHashMap<Position, Bounds> = FxHashMap::default();
        for position in positions.iter().rev() {
            known.entry(*position).or_insert_with(|| {
                lookup.solve_vela(position).map_or_else(|| lookup.bounds(position, 1), Bounds::exactly)
            });
        }
        let mut bounds: Vec<Bounds> = positions.iter().map(|position| known[position]).collect();
        infer(&mut bounds);
        let proved = proofs::prove((player, variant), (effort, deadline), &positions, &mut bounds);
        let mut analyst = Analyst { player, variant, effort, deadline, betters: FxHashMap::default() };
        let verdict = |pair: &[Bounds]| Verdict { before: pair[0], after: -pair[1], better: None, estimate: None };
        let mut verdicts: Vec<Verdict> = bounds.windows(2).map(verdict).collect();
        for (at, verdict) in verdicts.iter_mut().enumerate().rev().filter(|(_, verdict)| verdict.is_mistake()) {
            verdict.better = analyst.better(&positions[at], verdict.after).or_else(|| {
                let (after, value) = advice(proved.as_ref().ok()?.as_ref()?, variant, &positions[..=at], deadline)?;
                variant
                    .turns(&positions[at])
                    .into_iter()
                    .find(|turn| turn.after() == after && value > verdict.after.high)
            });
        }
        if let (Some(last), Status::Threefold | Status::Limit) = (verdicts.last_mut(), game.status()) {
            analyst.draw(last, game.clone());
        }
        analyst.estimate(&mut verdicts, &positions);
        let is_unknown = |at: &usize| bounds[*at].value().is_none() && variant.vela_at(&positions[*at]).is_none();
        let last_unknown = (0..positions.len()).rev().find(is_unknown).map(|at| positions[at]);
        Self {
            record: record.clone(),
            verdicts,
            first: bounds[0],
            last_unknown,
            damage: lookup.damage,
            unproved: proved.err(),
        }
    }

    pub fn rules(&self) -> Rules {
        self.record.variant.rules
    }

    /// The place of the earliest turn that is proved to lose, of those not made in a position proved lost already.
    pub fn earliest_loss(&self) -> Option<usize> {
        self.verdicts.iter().position(|it| it.after.high == Value::Loss && it.before.high > Value::Loss)
    }
}

/// Narrows the bounds of a game's positions by one another: no turn is worth more than the position that has it.
fn infer(bounds: &mut [Bounds]) {
    for at in (1..bounds.len()).rev() {
        bounds[at - 1].low = bounds[at - 1].low.max(-bounds[at].high);
    }
    for at in 1..bounds.len() {
        bounds[at].low = bounds[at].low.max(-bounds[at - 1].high);
    }
}

struct Analyst<'a> {
    player: &'a Player<'a>,
    variant: Variant,
    effort: Effort,
    deadline: Deadline<'a>,
    /// The best turn of a position, and what is proved of it.
    betters: FxHashMap<Position, Option<(Turn, Bounds)>>,
}

impl Analyst<'_> {
    /// A turn that is proved to be worth more than the one played.
    fn better(&mut self, position: &Position, played: Bounds) -> Option<Turn> {
        if !self.betters.contains_key(position) {
            let best = self.best(&Game::from_position(self.variant, *position));
            self.betters.insert(*position, best);
        }
        self.betters[position].clone().filter(|(_, bounds)| bounds.low > played.high).map(|(turn, _)| turn)
    }

    fn best(&self, game: &Game) -> Option<(Turn, Bounds)> {
        if self.deadline.has_passed() {
            return None;
        }
        let player = Player { lines: 1, threads: 1, ..*self.player };
        let choice = player.choose(game, Level::Perfect, self.limits(None), self.deadline.stop)?;
        Some((choice.turn, choice.proved))
    }

    /// Corrects the verdict on a last turn that draws by repetition or by the limit, whatever its position is worth.
    fn draw(&self, verdict: &mut Verdict, mut game: Game) {
        game.undo();
        (verdict.after, verdict.better) = (Bounds::exactly(Value::Draw), None);
        verdict.before =
            Bounds { low: verdict.before.low.max(Value::Draw), high: verdict.before.high.max(Value::Draw) };
        if verdict.is_mistake() {
            match self.best(&game) {
                Some((turn, Bounds { low: Value::Win, .. })) => verdict.better = Some(turn),
                // The win had slipped away before.
                Some((_, Bounds { high: Value::Draw, .. })) => verdict.before = verdict.after,
                _ => {}
            }
        }
    }

    /// Adds estimates wherever a value is not proved. The played turn is searched as deep as the best one was.
    fn estimate(&self, verdicts: &mut [Verdict], positions: &[Position]) {
        let mut made: FxHashMap<&[Position], Option<Estimate>> = FxHashMap::default();
        for (verdict, pair) in verdicts.iter_mut().zip(positions.windows(2)).rev() {
            if self.effort.nodes == 0 || self.deadline.has_passed() {
                return;
            } else if verdict.before.value().is_none() || verdict.after.value().is_none() {
                verdict.estimate = made.entry(pair).or_insert_with(|| self.compare(pair[0], pair[1])).clone();
            }
        }
    }

    fn compare(&self, position: Position, after: Position) -> Option<Estimate> {
        let search = |only: Option<&[Position]>, depth: Option<u32>| -> Report {
            let (limits, tables) = (self.limits(depth), self.player.tables);
            let request = Request { only, limits, tables, ..Request::new(self.variant, position, self.deadline.stop) };
            self.player.engine.search(&request, |_| {})
        };
        let (report, mut candidates) = (search(None, None), Candidate::all(self.variant, &position));
        let best = report.lines.first()?.score;
        let best_turn = candidates.swap_remove(Candidate::first_of(&candidates, &report)).turn;
        let played = if best_turn.after() == after {
            best
        } else {
            search(Some(&[after]), Some(report.depth)).lines.first()?.score
        };
        (!self.deadline.has_passed()).then(|| Estimate { played, best: best.max(played), best_turn })
    }

    fn limits(&self, depth: Option<u32>) -> Limits {
        let time = self.deadline.at.map(|at| Budget::fixed(at.saturating_duration_since(Instant::now())));
        Limits { depth, nodes: Some(self.effort.nodes.max(1)), time }
    }
}
