//! One choice at full strength. The analysis says which turns keep the value, and this chooses among those by taste: the
//! quickest win, the draw with the most traps, or the turn that the engine likes.

#[cfg(test)]
mod tests;

use super::choice::ValuedLine;
use super::level::FRESH_HASH_BYTES;
use super::{Choice, ChoiceRequest};
use fanorona_engine::{AlphaBeta, SearchReport, SearchRequest};
use fanorona_oracle::{
    Analysis, Answer, GRACE, GameSoFar, Inquiry, Lookup, Oracle, ProvedTurn, Purpose, Terms, is_ending,
};
use fanorona_platform::{Deadline, Instant, Limits, NoWaiting};
use fanorona_rules::{Position, Value};
use fanorona_tables::{Bounds, MissingTable};

/// The nodes of the search for a quick end to a won game, where no dte shows one.
const FINISHING_NODES: u64 = 8_000;
/// That search is tried when the opponent has at most this many stones.
const FINISHING_STONES: u32 = 2;
/// A draw that no certificate prescribes is left for a turn that is estimated at this many hundredths of a stone.
const PROMISING_SCORE: i32 = 100;
/// A lost game is defended for at least this share of the longest dtc, in fifths.
const DEFENCE_FIFTHS: u32 = 4;
/// No more turns are weighed for their traps after this much probing: about a tenth of a second of it.
const MAX_TRAP_WORK: u64 = 1_000_000;
/// The chance that an opponent lets a win slip on any one of the later turns that it takes.
const SLIP_CHANCE: f64 = 0.04;

/// A turn, and the search that chose it if one did.
type Chosen<'t> = (&'t ProvedTurn, Option<SearchReport>);

/// The state of one choice.
pub struct Chooser<'a> {
    engine: &'a AlphaBeta,
    wanted: &'a ChoiceRequest<'a>,
    game: &'a GameSoFar<'a>,
    terms: Terms,
    request: SearchRequest<'a>,
    began: Instant,
    lookup: Lookup<'a>,
    /// Hears of each depth of the engine's search.
    on_depth: &'a mut dyn FnMut(&SearchReport),
}

impl<'a> Chooser<'a> {
    /// A choice that begins now.
    pub fn new(
        engine: &'a AlphaBeta,
        wanted: &'a ChoiceRequest<'a>,
        game: &'a GameSoFar<'a>,
        request: SearchRequest<'a>,
        on_depth: &'a mut dyn FnMut(&SearchReport),
    ) -> Self {
        let (began, mut lookup) = (Instant::now(), Lookup::new(wanted.oracle, game.variant));
        let at = request.limits.planned_time().and_then(|time| began.checked_add(time.mul_f64(0.9)));
        lookup.set_deadline(Deadline { earliest: began + GRACE, at, stop: request.stop });
        Self { engine, wanted, game, terms: Terms::of(game), request, began, lookup, on_depth }
    }

    /// `None` if there is no turn to choose.
    pub fn choose(mut self) -> Option<Choice> {
        let ChoiceRequest { oracle, lines, only, .. } = *self.wanted;
        let purpose = Purpose::Play { with_runners_up: lines > 1 };
        let inquiry = Inquiry { only, ..Inquiry::new(purpose, self.request.limits, self.request.stop) };
        let analysis = Analysis::new(oracle, self.game, &inquiry);
        let (answer, best) = (&analysis.answer, analysis.answer.turns.first()?);
        let (chosen, estimate) = match analysis.is_in_tables {
            true => self.in_tables(answer),
            false => self.beyond_tables(answer, analysis.is_binding),
        };
        let mut choice = Choice::guessed(chosen.turn.clone(), estimate);
        (choice.proved, choice.source) = (chosen.proved.bounds, chosen.proved.source);
        (choice.position, choice.dte) = (answer.without_terms, chosen.dte);
        // Beyond the tables, turns that all keep a win may still make no progress, which a repetition gives away.
        let is_circling = !analysis.is_in_tables && self.terms.has_repeated() && !chosen.turn.is_capture();
        let kept = chosen.proved.bounds.low.max(if is_circling { Value::Loss } else { chosen.without_terms.low });
        choice.leaves_proof = only.is_none() && kept < answer.without_terms.low;
        choice.missing = self.missing(&analysis, &choice);
        if is_valued(chosen) || chosen.follows_proof {
            // A defence may be chosen for its traps, but the score is the position's, which is that of the longest.
            let dtc = if chosen.without_terms.high == Value::Loss { best.dtc.or(chosen.dtc) } else { chosen.dtc };
            choice.lines.push(ValuedLine { dtc, ..self.line(chosen) });
        }
        if analysis.is_in_tables {
            let others = answer.turns.iter().filter(|other| other.turn != chosen.turn && is_valued(other));
            choice.lines.extend(others.take(lines.saturating_sub(1)).map(|other| self.line(other)));
        }
        let failure = analysis.failure.map(|error| error.to_string());
        choice.warnings = oracle.map(Oracle::take_warnings).into_iter().flatten().chain(failure).collect();
        choice.damage = analysis.damage.or(self.lookup.damage);
        Some(choice)
    }

    /// Chooses where the tables show the best turns.
    fn in_tables<'t>(&mut self, answer: &'t Answer) -> Chosen<'t> {
        let best = &answer.turns[0];
        let is_as_good =
            |turn: &&ProvedTurn| (turn.proved.bounds, turn.without_terms) == (best.proved.bounds, best.without_terms);
        let mut equals: Vec<&ProvedTurn> = answer.turns.iter().filter(is_as_good).collect();
        if best.proved.bounds.high == Value::Win {
            return self.win(answer);
        } else if best.proved.bounds.low == Value::Loss && self.game.variant.vela_at(&answer.position).is_some() {
            return self.search(self.engine, self.request, &equals);
        } else if best.proved.bounds.low == Value::Loss {
            // A reported mate must be that of the line, so by dte only the longest defences will do.
            prefer(&mut equals, |turn| match (turn.dte.zip(best.dte), turn.dtc.zip(best.dtc)) {
                (Some((own, longest)), _) => own >= longest,
                (_, dtcs) => {
                    dtcs.is_none_or(|(own, longest)| 5 * u32::from(own) >= DEFENCE_FIFTHS * u32::from(longest))
                }
            });
        }
        (self.trickiest(equals), None)
    }

    /// Chooses among the turns that the tables give as won.
    fn win<'t>(&mut self, answer: &'t Answer) -> Chosen<'t> {
        let mut wins: Vec<&ProvedTurn> =
            answer.turns.iter().filter(|turn| turn.proved.bounds.high == Value::Win).collect();
        prefer(&mut wins, |win| win.without_terms.low == Value::Win);
        let haste = |win: &&&ProvedTurn| (win.dtc != Some(0), win.turn.after().stone_count(), win.sacrifice, win.dtc);
        let marked = wins.iter().filter(|win| win.follows_proof).min_by_key(haste).copied();
        let has_distance = marked.is_some_and(|win| win.dte.is_some() || win.dtc == Some(0));
        if let Some(win) = if has_distance { marked } else { self.finish(&wins).or(marked) } {
            return (win, None);
        }
        // Nothing shows which win makes progress. One reply may draw by repetition, however little time there is to look.
        prefer(&mut wins, |win| !self.terms.has_seen(&win.turn.after()));
        let can_repeat =
            |after: &Position| self.game.variant.successors(after).iter().any(|it| self.terms.is_barred(it));
        prefer(&mut wins, |win| !can_repeat(&win.turn.after()));
        // To the tables all wins look alike, so they would hide which of them gets anywhere.
        self.search(&AlphaBeta::new(FRESH_HASH_BYTES), SearchRequest { tables: None, ..self.request }, &wins)
    }

    /// A winning turn that a short search sees to end the game. It need not shorten the way to the next capture, so it is
    /// taken only into a new position, and only where the win is sure to survive the game's terms.
    fn finish<'t>(&self, wins: &[&'t ProvedTurn]) -> Option<&'t ProvedTurn> {
        let standing = |win: &&ProvedTurn| win.turn.after().count(win.turn.after().side_to_move());
        if wins.len() == 1 || wins.iter().map(standing).min() > Some(FINISHING_STONES) {
            return None;
        }
        let time = self.request.limits.after(self.began.elapsed()).planned_time().map(|time| time / 4);
        let only: Vec<Position> = wins.iter().map(|win| win.turn.after()).collect();
        let limits = Limits { time, ..Limits::nodes(FINISHING_NODES) };
        let request = SearchRequest { only: Some(&only), lines: 1, threads: 1, limits, tables: None, ..self.request };
        let report = AlphaBeta::new(FRESH_HASH_BYTES).search(&request, |_| {});
        let is_safe =
            |win: &&ProvedTurn| win.proved.bounds.low == Value::Win && !self.terms.has_seen(&win.turn.after());
        (report.lines.first()?.score.end_in()? > 0).then(|| wins[report.place_among(&only)]).filter(is_safe)
    }

    /// Chooses by the engine: among the turns that follow a proof, and where none does, among those not proved worse.
    fn beyond_tables<'t>(&mut self, answer: &'t Answer, is_binding: bool) -> Chosen<'t> {
        let mut turns: Vec<&ProvedTurn> = answer.turns.iter().collect();
        let marked = answer.turns.iter().find(|turn| turn.follows_proof);
        if marked.is_some() {
            // A proof of not losing takes no interest in winning, so the engine may look at the turns that might win.
            turns.retain(|turn| turn.follows_proof || (!is_binding && turn.without_terms.high == Value::Win));
        }
        let sure = answer.turns[0].proved.bounds.low;
        prefer(&mut turns, |turn| turn.proved.bounds.high >= answer.proved.bounds.low);
        prefer(&mut turns, |turn| {
            turn.follows_proof || turn.proved.bounds.low == sure || turn.proved.bounds.high > sure
        });
        let worth = |turn: &ProvedTurn| turn.without_terms.high.max(turn.proved.bounds.low);
        prefer(&mut turns, |turn| worth(turn) >= answer.without_terms.low.max(Value::Draw));
        if let ([only], Some(_), false) = (&turns[..], marked, self.request.searches_lone_turn) {
            return (only, None);
        }
        let (found, report) = self.search(self.engine, self.request, &turns);
        let score = report.iter().flat_map(|report| report.lines.first()).map(|line| line.score.hundredths()).next();
        // A position that is proved won has a turn that wins, so a turn that is only known to draw is no gain.
        let is_worth_risk = score >= Some(PROMISING_SCORE) || answer.without_terms.low == Value::Win;
        match marked {
            Some(marked) if !found.follows_proof && !is_worth_risk => (marked, None),
            _ => (found, report),
        }
    }

    /// The engine's choice among some turns, in the time that is left.
    fn search<'t>(&mut self, engine: &AlphaBeta, request: SearchRequest<'_>, turns: &[&'t ProvedTurn]) -> Chosen<'t> {
        let only: Vec<Position> = turns.iter().map(|turn| turn.turn.after()).collect();
        let limits = request.limits.after(self.began.elapsed());
        let report = engine.search(&SearchRequest { only: Some(&only), limits, ..request }, &mut *self.on_depth);
        (turns[report.place_among(&only)], Some(report))
    }

    /// Of some turns that all draw or all lose, the one after which the opponent is likeliest to go wrong.
    ///
    /// That chance is the share of the replies that give value away. A win can also slip later, the likelier the
    /// longer it is.
    fn trickiest<'t>(&mut self, mut turns: Vec<&'t ProvedTurn>) -> &'t ProvedTurn {
        if let [only] = turns[..] {
            return only;
        }
        // The replies lie in many blocks of the tables, which a browser should not fetch for a matter of taste.
        let (_at_hand, max_work) = (NoWaiting::begin(), self.lookup.work + MAX_TRAP_WORK);
        let is_lost = turns[0].proved.bounds.low == Value::Loss;
        // Of equals, a player who holds the draw plays on, and one who has lost repeats.
        turns.sort_by_key(|turn| {
            let after = turn.turn.after();
            (self.terms.draws(turn), after.stone_count(), turn.sacrifice, self.terms.has_seen(&after) != is_lost)
        });
        let by_dte = turns.iter().all(|turn| turn.dte.is_some());
        let chance = |turn: &'t ProvedTurn| {
            // An opponent who has found the answer once will find it again.
            let is_spent = self.terms.draws(turn) || (!is_lost && self.terms.has_seen(&turn.turn.after()));
            let share = if is_spent { None } else { self.wrong_share(turn, max_work) };
            let distance = if by_dte { turn.dte } else { turn.dtc };
            (turn, 1.0 - (1.0 - share.unwrap_or(0.0)) * (1.0 - SLIP_CHANCE).powi(i32::from(distance.unwrap_or(0) / 2)))
        };
        let best = turns.iter().copied().map(chance).reduce(|best, next| if next.1 > best.1 { next } else { best });
        best.map_or(turns[0], |(turn, _)| turn)
    }

    /// The share of the replies to a turn that give value away. `None` if there was no time to tell, or if the game
    /// ends with this turn or could with the reply.
    fn wrong_share(&mut self, turn: &ProvedTurn, max_work: u64) -> Option<f64> {
        let is_over = |lookup: &Lookup<'_>| lookup.is_late() || lookup.work > max_work;
        let (position, left) = (turn.turn.after(), self.terms.left_after(turn));
        if is_over(&self.lookup) || self.game.variant.winner(&position).is_some() {
            return None;
        }
        let replies = self.game.variant.successors(&position);
        let (mut wrong, expected) = (0, turn.without_terms.high.min(turn.proved.bounds.high));
        for reply in &replies {
            if is_over(&self.lookup) || self.game.variant.winner(reply).is_some() {
                return None;
            }
            let left =
                if reply.stone_count() < position.stone_count() { self.terms.limit } else { left.map(|left| left - 1) };
            wrong += u32::from(self.assured(reply, left, replies.len()) > expected);
        }
        Some(f64::from(wrong) / replies.len() as f64)
    }

    /// The value that the mover is sure of, with the draws that need no search.
    fn assured(&mut self, position: &Position, left: Option<u32>, shares: usize) -> Value {
        if self.terms.is_barred(position) || left == Some(0) {
            return Value::Draw;
        }
        let bounds = self.lookup.proved(position, 1.0 / shares as f64).bounds;
        let is_too_long = left.zip(bounds.value()).is_some_and(|(left, value)| {
            value != Value::Draw && self.lookup.dtc(position, value).is_some_and(|dtc| u32::from(dtc) > left)
        });
        if is_too_long { Value::Draw } else { bounds.low }
    }

    /// A file with which the choice would be perfect, or nearer to it.
    fn missing(&self, analysis: &Analysis, choice: &Choice) -> Option<MissingTable> {
        let Answer { position, without_terms, .. } = &analysis.answer;
        let would_help = match analysis.is_in_tables {
            true => *without_terms != Bounds::exactly(Value::Draw) && !choice.turn.is_capture(),
            false => choice.leaves_proof || (is_ending(position) && without_terms.value().is_none()),
        };
        would_help.then(|| analysis.table_to_follow(&self.lookup)).flatten()
    }

    /// A turn's value, with the rest of the game by dte if that is wanted and there is time to find it.
    fn line(&mut self, turn: &ProvedTurn) -> ValuedLine {
        let value = turn.proved.value().unwrap_or(turn.without_terms.low);
        let (variant, lookup) = (self.game.variant, &mut self.lookup);
        let mut to_end = || {
            let (mut line, mut value) = (vec![turn.turn.after()], -value);
            for dte in (0..turn.dte?).rev() {
                value = -value;
                let mut is_next = |next: &Position| {
                    lookup.proved(next, 1.0).value() == Some(value) && lookup.dte(next, value) == Some(dte)
                };
                line.push(variant.successors(line.last()?).into_iter().find(&mut is_next)?);
            }
            Some(line)
        };
        let positions = self.wanted.whole_lines.then(&mut to_end).flatten().unwrap_or_else(|| vec![turn.turn.after()]);
        let is_in_doubt = value != Value::Draw && turn.proved.value().is_none() && self.terms.are_pressing(turn);
        ValuedLine { value, is_in_doubt, dtc: turn.dtc, positions }
    }
}

/// Whether a turn has an exact value, in this game or without its terms.
fn is_valued(turn: &ProvedTurn) -> bool {
    turn.proved.value().or(turn.without_terms.value()).is_some()
}

/// Keeps the turns that pass a test, if any does.
fn prefer(turns: &mut Vec<&ProvedTurn>, test: impl Fn(&ProvedTurn) -> bool) {
    if turns.iter().any(|turn| test(turn)) {
        turns.retain(|turn| test(turn));
    }
}
