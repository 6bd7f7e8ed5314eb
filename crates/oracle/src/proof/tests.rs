use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::Duration;

use fastrand::Rng;
use tempfile::TempDir;

use super::*;
use crate::certificates::Strategies;
use fanorona_engine::Schedule;
use fanorona_platform::{Deadline, Instant, MemoryStorage};
use fanorona_rules::{Board, Position, Rules, Value};
use fanorona_solver::Build;
use fanorona_tables::Tablebase;
use fanorona_tables::tablebase::Bounds;
use fanorona_verify::certificate::ProofCheck;

/// With only one kind of capture, even 5x3 has standoffs that take millions of expansions.
fn board(rules: Rules) -> Board {
    Board::new(if rules == Rules::ApproachOnly { 3 } else { 5 }, 3).unwrap()
}

/// All of each rule set's board.
fn tables() -> &'static Tablebase {
    static TABLES: LazyLock<(Tablebase, TempDir)> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        for &rules in Rules::ALL {
            Build::new(folder.path(), board(rules), rules).stones(u32::MAX).run().unwrap();
        }
        (Tablebase::open(folder.path()).unwrap(), folder)
    });
    &TABLES.0
}

fn prover(rules: Rules, stones: u32) -> Prover<'static> {
    Prover {
        horizon: tables().inventory(board(rules), rules).horizon(stones),
        ..Prover::new(tables(), board(rules), rules)
    }
}

fn never() -> Deadline<'static> {
    static STOP: AtomicBool = AtomicBool::new(false);
    Deadline { earliest: Instant::now(), at: None, stop: &STOP }
}

/// The positions of random games.
fn positions(rules: Rules, count: usize) -> Vec<Position> {
    let mut random = Rng::with_seed(1);
    let mut next = |position: &Position| random.choice(position.turns(rules)).map(|turn| turn.after());
    let games = std::iter::repeat_with(|| {
        std::iter::successors(Some(Position::start(board(rules))), &mut next).take(12).collect::<Vec<_>>()
    });
    games.flatten().take(count).collect()
}

/// Proves a position, first split into so many jobs, and has the checker confirm all the prover's parts.
fn prove(prover: &Prover<'_>, position: Position, question: Question, jobs: usize) -> Bounds {
    let (split, run) = [(); 2].map(|()| ProofRun::new(prover, position, question, never())).into();
    split.share_out(jobs).unwrap();
    run.replay(&split.take_notes()).and_then(|()| run.run(&|| {})).unwrap();
    let parts = prover.library.since(0);
    let parts = Vec::from_iter(parts.iter().map(|part| &**part));
    ProofCheck::new(prover.board, prover.rules, &parts, &[]).probe_parts(tables()).unwrap();
    prover.proved(&position)
}

#[test]
fn proofs_agree_with_complete_tables_under_every_rule_set() {
    let mut seen = [0; 3];
    for &rules in Rules::ALL {
        for (position, stones) in positions(rules, 30).into_iter().zip([2, 3, 4].into_iter().cycle()) {
            let value = tables().value(&position, rules).unwrap();
            let proved = prove(&prover(rules, stones), position, Question::Value, 0);
            assert_eq!(proved, Bounds::exactly(value), "{position} {rules}");
            seen[value as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count >= 5), "{seen:?}");
}

/// Split so far, the top tree does much of the work, repetitions included.
#[test]
fn a_top_tree_of_tiny_jobs_agrees_too() {
    for position in positions(Rules::Standard, 25) {
        let prover = Prover { threads: 2, ..prover(Rules::Standard, 0) };
        let value = tables().value(&position, Rules::Standard).unwrap();
        assert_eq!(prove(&prover, position, Question::Value, 300), Bounds::exactly(value), "{position}");
    }
}

#[test]
fn a_false_claim_is_answered_by_its_contrary() {
    for (position, claim) in positions(Rules::Standard, 24).into_iter().zip(Claim::ALL.into_iter().cycle()) {
        let (prover, question) = (prover(Rules::Standard, 2), Question::Whether(claim));
        prove(&prover, position, question, 0);
        let holds = claim.is_met_by(tables().value(&position, Rules::Standard).unwrap());
        assert_eq!(prover.answer(&position, question), Some(vec![if holds { claim } else { claim.contrary() }]));
    }
}

/// What a search shows of the board's start.
fn start_bounds(prover: &Prover<'_>, deadline: Deadline<'_>) -> Bounds {
    let start = Position::start(prover.board);
    ProofRun::new(prover, start, Question::Value, deadline).run(&|| {}).unwrap();
    prover.proved(&start)
}

#[test]
fn a_passed_deadline_proves_nothing() {
    let deadline = Deadline { at: Some(Instant::now()), ..never() };
    assert_eq!(start_bounds(&prover(Rules::Standard, 0), deadline), Bounds::ANY);
}

#[test]
fn short_searches_add_up_only_if_they_share_a_memory() {
    let start = Position::start(board(Rules::Standard));
    let is_answered = |is_shared: bool| {
        let prover = prover(Rules::Standard, 0);
        let mut memory = prover.new_memory();
        (0..100).any(|_| {
            if !is_shared {
                memory = prover.new_memory();
            }
            prover.search_with(&mut memory, (&start, Question::Value), (never(), 100)).unwrap();
            prover.answer(&start, Question::Value).is_some()
        })
    };
    assert_eq!([is_answered(true), is_answered(false)], [true, false]);
}

#[test]
fn a_trained_guide_is_stored_and_changes_no_value() {
    let prover = prover(Rules::Standard, 3);
    let course = Schedule { time: Duration::from_millis(100), seed: 0, on_round: &|_| {} };
    let guide = train_guide(
        (Position::start(board(Rules::Standard)), Rules::Standard),
        (tables(), &prover.horizon),
        Guide::default(),
        &course,
    );
    let bytes = guide.unwrap().to_bytes().unwrap();
    let open = |board| {
        let own = MemoryStorage::from_iter([(Guide::name(board, Rules::Standard), bytes.clone())]);
        Guide::open(
            &Tablebase::with_storage(Arc::new(own), 1 << 20),
            &*fanorona_data::shipped(),
            board,
            Rules::Standard,
        )
    };
    assert!(matches!(open(Board::DIMY), Err(ProofError::Guide(..))));
    let prover = Prover { guide: open(board(Rules::Standard)).unwrap(), ..prover };
    assert!(prover.guide.is_trained());
    assert_eq!(start_bounds(&prover, never()), Bounds::exactly(Value::Win));
}

#[test]
fn a_strategy_keeps_its_claim_against_any_reply() {
    let (rules, start, mut random) = (Rules::Standard, Position::start(board(Rules::Standard)), Rng::with_seed(2));
    let drawn: Position = "BBBBB/2WBW/WWWWW b".parse().unwrap();
    let prover = prover(rules, 0);
    for position in [start, drawn] {
        prove(&prover, position, Question::Value, 20);
    }
    let book = Strategies::of(board(rules), rules, &prover.library.since(0));
    for (first, claim) in [(start, Claim::Win), (drawn, Claim::NotLoss)].into_iter().cycle().take(60) {
        let mut game = vec![first];
        while let Some(other) = random.choice(game[game.len() - 1].turns(rules)).filter(|_| game.len() < 60) {
            let next = if game.len() % 2 == 1 { book.advice(&game, never()).unwrap().after } else { other.after() };
            let kept = if game.len() % 2 == 1 { claim.reversed() } else { claim };
            assert!(kept.is_met_by(tables().value(&next, rules).unwrap()));
            game.push(next);
        }
        assert!(claim.may_loop() || game.len() < 60);
    }
}

/// A standoff takes the search deep.
#[test]
fn one_thread_searches_on_the_callers_own_small_stack() {
    let search = || {
        let (prover, caller) = (
            Prover { horizon: std::iter::empty().collect(), ..Prover::new(tables(), Board::SIVY, Rules::Standard) },
            thread::current().id(),
        );
        let given = |_| {
            assert_eq!(thread::current().id(), caller);
            Bounds::ANY
        };
        let (prover, standoff) = (Prover { given: &given, ..prover }, "B7B/9/9/9/W7W w".parse().unwrap());
        prover
            .search_with(&mut prover.new_memory(), (&standoff, Question::Value), (never(), 1_000_000))
            .unwrap()
            .expansions
    };
    tables();
    assert!(thread::Builder::new().stack_size(128 << 10).spawn(search).unwrap().join().unwrap() > 10_000);
}
