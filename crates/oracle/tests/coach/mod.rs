//! Reasons, traps, lines and chances, against the complete tables of small boards.

use std::collections::{BTreeMap, HashSet};
use std::sync::atomic::AtomicBool;

use fanorona_oracle::{
    Analysis, Coach, Explanation, Extras, GameSoFar, Inquiry, Oracle, ProofLine, Purpose, Reason, Search,
};
use fanorona_platform::Limits;
use fanorona_rules::{Board, Color, NoCapture, Position, Rules, Turn, Value, Variant, Vela};
use fanorona_tables::{Bounds, LineEnd, Tablebase};

use crate::{board, built, positions};

const EVERYTHING: Extras = Extras { line: true, estimate: false, traps: true, refute: true };

/// The complete tables, and what follows from their values by the definitions.
struct Truth(Tablebase, Rules);

impl Truth {
    fn value(&self, position: &Position) -> Value {
        self.0.value(position, self.1).unwrap()
    }

    /// What each distinct turn is worth to its player.
    fn worths(&self, position: &Position) -> Vec<Value> {
        Variant::plain(position.board(), self.1).successors(position).iter().map(|it| -self.value(it)).collect()
    }

    fn has_only_turn(&self, position: &Position) -> bool {
        let (worths, value) = (self.worths(position), self.value(position));
        value > Value::Loss && worths.len() > 1 && worths.iter().filter(|&&worth| worth == value).count() == 1
    }

    fn kinds(&self, position: &Position) -> Vec<&'static str> {
        let pass = -self.value(&position.passed());
        let holds = [pass == Value::Loss, pass > self.value(position), self.has_only_turn(position)];
        let kinds = ["threat", "zugzwang", "only-turn"].into_iter().zip(holds);
        kinds.filter(|it| it.1 && !self.worths(position).is_empty()).map(|it| it.0).collect()
    }

    /// Asserts that some turns are legal and keep the value, and gives the position that they end in.
    fn follow<'t>(&self, start: &Position, turns: impl Iterator<Item = &'t Turn>) -> Position {
        turns.fold(*start, |position, turn| {
            assert!(position.turns(self.1).contains(turn), "{turn} in {position}");
            assert_eq!(-self.value(&turn.after()), self.value(&position), "{turn} in {position}");
            turn.after()
        })
    }

    /// Asserts that all that is said is true. Where it `is_whole`, nothing may be left unsaid either.
    fn check(&self, Explanation { answer, reasons, line, .. }: &Explanation, is_whole: bool) {
        let (position, kinds) = (&answer.position, self.kinds(&answer.position));
        let said = Vec::from_iter(reasons.iter().map(Reason::kind).filter(|&kind| kind != "refutation"));
        assert!(
            if is_whole { said == kinds } else { said.iter().all(|it| kinds.contains(it)) },
            "{position}: {said:?}"
        );
        reasons.iter().for_each(|reason| self.check_reason(position, reason));
        let is_refuted = |turn: &Turn| reasons.iter().any(|it| matches!(it, Reason::Refuted(own, _) if own == turn));
        for turn in &answer.turns {
            let (after, worth) = (turn.turn.after(), -self.value(&turn.turn.after()));
            let (replies, is_mistake) = (self.worths(&after), worth < self.value(position));
            assert!(!is_whole || is_refuted(&turn.turn) == is_mistake, "{position}");
            assert!(!is_whole || turn.traps.is_some() == (worth == Value::Draw && !is_mistake), "{position}");
            let Some(traps) = &turn.traps else { continue };
            let losing = replies.iter().filter(|&&worth| worth == Value::Loss).count();
            assert!(traps.replies == replies.len() && (!is_whole || traps.unknown == 0), "{after}");
            assert!((traps.losing..=traps.losing + traps.unknown).contains(&losing), "{after}");
            let likeliest = traps.likeliest.as_ref().map(|reply| self.value(&reply.after()));
            assert_eq!(likeliest, (traps.losing > 0).then_some(Value::Win), "{after}");
        }
        self.check_line(position, line.as_ref().unwrap(), is_whole);
    }

    fn check_reason(&self, position: &Position, reason: &Reason) {
        let allows = |bounds: &Bounds, value: Value| bounds.contains(Bounds::exactly(value));
        match reason {
            Reason::Threat(turn) => drop(self.follow(&position.passed(), [turn].into_iter())),
            Reason::Zugzwang(pass) => assert!(allows(pass, -self.value(&position.passed())), "{position}"),
            Reason::OnlyTurn(turn, bounds) => {
                assert!(allows(bounds, -self.value(&self.follow(position, [turn].into_iter()))), "{position}");
            }
            Reason::Refuted(mistake, refutation) => {
                let (player, after) = (position.side_to_move(), mistake.after());
                assert!(-self.value(&after) < self.value(position), "{mistake} in {position}");
                assert!(!refutation.wins || self.value(&after) == Value::Win, "{mistake} in {position}");
                // Where only half of the value is proved, the one turn that is shown need not be the best.
                let last = match &refutation.turns[..] {
                    [reply] if !refutation.wins && self.value(&reply.after()) < Value::Win => reply.after(),
                    turns => self.follow(&after, turns.iter()),
                };
                let gone = |color: Color| position.count(color) - last.count(color);
                assert_eq!((refutation.lost, refutation.taken), (gone(player), gone(!player)), "{position}");
                assert_eq!(refutation.ends_game, self.worths(&last).is_empty(), "{position}");
            }
            _ => panic!("{reason} has no check"),
        }
    }

    fn check_line(&self, start: &Position, line: &ProofLine, is_whole: bool) {
        let last = self.follow(start, line.turns.iter().map(|turn| &turn.turn));
        let passed = Vec::from_iter([*start].into_iter().chain(line.turns.iter().map(|turn| turn.turn.after())));
        for (before, turn) in passed.iter().zip(&line.turns) {
            assert_eq!(turn.proved.value(), Some(self.value(before)), "{before}");
            assert!(turn.is_only == self.has_only_turn(before) || (!is_whole && !turn.is_only), "{before}");
        }
        match line.end {
            Some(LineEnd::GameOver) => assert!(self.worths(&last).is_empty(), "{start}"),
            Some(LineEnd::Repetition) => {
                assert!(self.value(start) == Value::Draw && passed[..line.turns.len()].contains(&last), "{start}");
            }
            _ => assert!(!is_whole, "{start}"),
        }
    }
}

/// The distinct positions of random games, from crowded ones to endings.
fn distinct_positions(rules: Rules, count: usize) -> Vec<Position> {
    let mut seen = HashSet::new();
    positions(rules, count).into_iter().filter(|&position| seen.insert(position)).collect()
}

#[test]
fn over_complete_tables_every_reason_is_given_and_over_few_none_is_false() {
    for rules in [Rules::Standard, Rules::SingleCapture] {
        let (few, all) = (built(rules, 4), built(rules, u32::MAX));
        let truth = Truth(Tablebase::open(&all).unwrap(), rules);
        let (whole, searching) = (Oracle::open(&all).unwrap(), Oracle::open(&few).unwrap());
        let mut counts = BTreeMap::<&str, usize>::new();
        for (at, position) in distinct_positions(rules, 400).iter().enumerate() {
            let explained = whole.explain(position, rules, Search::Off, EVERYTHING).unwrap();
            truth.check(&explained, true);
            explained.reasons.iter().for_each(|reason| *counts.entry(reason.kind()).or_default() += 1);
            if at % 4 == 0 {
                let explained = searching.explain(position, rules, Search::Brief, EVERYTHING).unwrap();
                truth.check(&explained, false);
                assert!(matches!(explained.line.unwrap().end, Some(LineEnd::GameOver | LineEnd::Repetition)));
            }
        }
        assert!(counts.len() == 4 && counts.values().all(|&count| count >= 5), "{counts:?}");
    }
}

#[test]
fn a_win_meets_the_longest_defence_and_a_draw_the_most_traps() {
    let (rules, mut tested) = (Rules::Standard, 0);
    let all = built(rules, u32::MAX);
    let oracle = Oracle::open(&all).unwrap();
    for position in distinct_positions(rules, 400) {
        let Explanation { answer, line, .. } = oracle.explain(&position, rules, Search::Off, EVERYTHING).unwrap();
        let turns = line.unwrap().turns;
        if let Some(dtc @ 1..) = answer.dtc {
            let quiet = turns.iter().position(|turn| turn.turn.is_capture()).map_or(turns.len(), |at| at + 1);
            assert_eq!(quiet, usize::from(dtc), "{position}");
        } else if let Some(first) = turns.first() {
            let share = |turn: &Turn| {
                let traps = answer.turns.iter().find(|it| it.turn == *turn)?.traps.as_ref()?;
                Some(1000 * traps.losing / traps.replies)
            };
            assert_eq!(share(&first.turn), answer.turns.iter().filter_map(|it| share(&it.turn)).max(), "{position}");
            tested += usize::from(share(&first.turn) > Some(0));
        }
    }
    assert!(tested >= 5, "{tested}");
}

#[test]
fn a_threat_is_a_win_in_this_game() {
    let (folder, stop) = (built(Rules::Standard, 4), AtomicBool::new(false));
    let (oracle, variant) = (Oracle::open(&folder).unwrap(), Variant::plain(board(), Rules::Standard));
    let coach = Coach::new(&oracle, Limits::nodes(0), &stop);
    let is_slow = |position: &Position| {
        let probe = oracle.tables().probe(&position.passed(), Rules::Standard);
        position.is_quiet(Rules::Standard) && probe.is_ok_and(|it| it.value == Value::Win && it.dtc > Some(4))
    };
    let position = positions(Rules::Standard, 4000).into_iter().find(is_slow).unwrap();
    let lone = GameSoFar::lone(variant, &position);
    assert!(coach.threat(&lone).unwrap().is_some());
    assert!(coach.threat(&GameSoFar { limit: Some(500), ..lone.clone() }).unwrap().is_some());
    // The limit comes before the capture.
    assert_eq!(coach.threat(&GameSoFar { limit: Some(4), ..lone.clone() }).unwrap(), None);
    // A position has stood twice, and might lie on the way to the win.
    let repeated = GameSoFar { positions: vec![position, position.passed(), position].into(), ..lone.clone() };
    assert_eq!(coach.threat(&repeated).unwrap(), None);
}

#[test]
fn a_vela_has_a_line_but_no_pass() {
    let (folder, stop) = (built(Rules::Standard, u32::MAX), AtomicBool::new(false));
    let vela = Some(Vela::new(board(), Color::White, None, NoCapture::Loses).unwrap());
    let (oracle, variant) = (Oracle::open(&folder).unwrap(), Variant { board: board(), rules: Rules::Standard, vela });
    let (coach, start) = (Coach::new(&oracle, Limits::nodes(0), &stop), variant.start());
    let mut game = GameSoFar::lone(variant, &start);
    let line = coach.line(&game, usize::MAX).unwrap();
    assert!(matches!(line.end, Some(LineEnd::GameOver | LineEnd::Repetition)) && !line.turns.is_empty());
    for turn in line.turns.iter().take_while(|turn| variant.vela_at(&turn.turn.after()).is_some()) {
        game.push(&turn.turn);
        let answer = Analysis::new(Some(&oracle), &game, &Inquiry::new(Purpose::Turns, Limits::nodes(0), &stop)).answer;
        assert!(coach.reasons(&game, &answer).unwrap().iter().all(|reason| reason.kind() == "only-turn"));
    }
}

#[test]
fn chances_agree_with_what_is_proved_and_are_never_sure() {
    let (folder, stop) = (tempfile::tempdir().unwrap(), AtomicBool::new(false));
    let (oracle, variant) = (Oracle::open(&folder).unwrap(), Variant::plain(Board::SIVY, Rules::Standard));
    let inquiry =
        Inquiry { estimates: Some(Limits::nodes(500)), ..Inquiry::new(Purpose::Turns, Limits::nodes(0), &stop) };
    let (mut random, mut claims, mut position) = (fastrand::Rng::with_seed(1), HashSet::new(), variant.start());
    for opening in variant.successors(&position).into_iter().chain([variant.start()]) {
        for turn in 0..4 {
            position = if turn == 0 { opening } else { random.choice(variant.successors(&position)).unwrap() };
            let answer = Analysis::new(Some(&oracle), &GameSoFar::lone(variant, &position), &inquiry).answer;
            let turns = answer.turns.iter().map(|turn| (turn.proved.bounds, turn.estimate));
            for (bounds, estimate) in turns.chain([(answer.proved.bounds, answer.estimate)]) {
                assert_eq!(estimate.is_none(), bounds.value().is_some(), "{position}");
                let Some(chances) = estimate else { continue };
                assert_eq!(chances.win + chances.draw + chances.loss, 100);
                for (share, value) in
                    [(chances.win, Value::Win), (chances.draw, Value::Draw), (chances.loss, Value::Loss)]
                {
                    assert!(share < 100 && (share > 0) == bounds.contains(Bounds::exactly(value)), "{position}");
                }
                claims.insert(bounds.claim());
            }
        }
    }
    assert_eq!(claims, HashSet::from([None, Some("not-win"), Some("not-loss")]));
}
