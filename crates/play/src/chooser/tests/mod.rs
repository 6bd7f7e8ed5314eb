//! The player's endings against a plain solution that knows no tables.

mod plain;

use std::fs;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use plain::{GRAPH, Needs, STONES, shuffled, value, variant};
use tempfile::TempDir;

use crate::{Choice, ChoiceRequest, Engine, Game, Level, Review, Status};
use fanorona_oracle::Oracle;
use fanorona_platform::Limits;
use fanorona_rules::Color::{Black, White};
use fanorona_rules::{Board, Color, NoCapture, Position, Rules, Slice, Value, Variant, Vela};
use fanorona_solver::Build;
use fanorona_tables::table::{Kind, TableId};

/// Tables less some of their files.
fn tables(lacks: impl Fn(Slice, Kind) -> bool) -> (TempDir, Oracle) {
    let (folder, board, rules) = (TempDir::new().unwrap(), variant().board, variant().rules);
    Build::new(&folder, board, rules).stones(STONES).dte().run().unwrap();
    for slice in Slice::up_to(board, STONES) {
        for kind in Kind::ALL.into_iter().filter(|&kind| lacks(slice, kind)) {
            fs::remove_file(TableId::new(board, rules, slice).path(folder.path(), kind)).unwrap();
        }
    }
    let tables = Oracle::open(&folder).unwrap();
    (folder, tables)
}

/// All the tables, without and with distances to the end.
fn both_kinds() -> [(TempDir, Oracle); 2] {
    [tables(|_, kind| kind == Kind::Ends), tables(|_, _| false)]
}

fn choose(tables: &Oracle, game: &Game) -> Choice {
    let limits = Limits::nodes(2_000);
    Engine::with_hash(1 << 12).choose(game, &ChoiceRequest::new(Some(tables), limits, &AtomicBool::new(false))).unwrap()
}

fn fresh(position: Position) -> Game {
    Game::from_position(variant(), position)
}

fn plain(attacker: fanorona_rules::Color) -> Needs {
    Needs::new(attacker, &Game::start(variant()))
}

/// The positions that White wins, and that take at least so many turns to the next capture.
fn wins(least: u32) -> Vec<Position> {
    let needs = plain(White);
    GRAPH.positions.iter().copied().filter(|position| needs.of(position).is_some_and(|need| need >= least)).collect()
}

/// White must win against a defence that takes any draw, and otherwise delays or repeats.
#[track_caller]
fn convert(tables: &Oracle, mut game: Game, needs: &Needs, repeats: bool) {
    while game.status() == Status::Ongoing {
        let history = game.so_far().since_capture().to_vec();
        let delay = |turn: &fanorona_rules::Turn| {
            let count = history.iter().filter(|&&earlier| earlier == turn.after()).count();
            (count > 1, needs.of(&turn.after()).is_none(), repeats && count > 0, needs.of(&turn.after()))
        };
        let is_white = game.position().side_to_move() == White;
        let turn =
            if is_white { choose(tables, &game).turn } else { game.turns().into_iter().max_by_key(delay).unwrap() };
        game.push(turn);
    }
    assert_eq!(game.status(), Status::Won(White), "{}", game.record());
}

/// The mover's turn must keep the game's value, which it returns, and White must convert a win.
#[track_caller]
fn judge(tables: &Oracle, game: &Game) -> Value {
    let (before, choice, mut next) = (value(game, White), choose(tables, game), game.clone());
    next.push(choice.turn);
    assert_eq!(value(&next, White), before, "{}", next.record());
    let claimed = if game.position().side_to_move() == White { choice.proved } else { -choice.proved };
    assert_eq!(claimed.value(), Some(before), "{}", next.record());
    if before == Value::Win {
        convert(tables, game.clone(), &Needs::new(White, game), true);
    }
    before
}

#[test]
fn every_long_win_and_a_sample_of_the_rest_is_converted() {
    let ((_folder, tables), needs) = (tables(|_, kind| kind == Kind::Ends), plain(White));
    let starts: Vec<Position> = wins(9).into_iter().chain(wins(1).into_iter().step_by(23)).collect();
    assert!(wins(9).len() > 100);
    for (at, &position) in starts.iter().enumerate() {
        convert(&tables, fresh(position), &needs, at % 2 == 0);
    }
}

#[test]
fn with_distances_to_the_end_wins_are_the_shortest() {
    let (_folder, tables) = tables(|_, _| false);
    for position in wins(2).into_iter().step_by(23) {
        let (mut game, dte) = (fresh(position), tables.tables().probe(&position, variant().rules).unwrap().dte);
        while game.status() == Status::Ongoing {
            let longest = || tables.tables().rank_turns(&game.position(), variant().rules).unwrap().swap_remove(0).turn;
            game.push(if game.position().side_to_move() == White { choose(&tables, &game).turn } else { longest() });
        }
        assert_eq!((game.status(), Some(game.played().len() as u16)), (Status::Won(White), dte), "{position}");
    }
}

#[test]
fn no_draw_is_given_up_and_traps_are_set() {
    let ((_folder, tables), white, black) = (tables(|_, _| false), plain(White), plain(Black));
    let is_drawn = |position: &Position| white.of(position).is_none() && black.of(position).is_none();
    let traps = |position: &Position| {
        let replies = variant().turns(position);
        replies.iter().filter(|reply| !is_drawn(&reply.after())).count() as f64 / replies.len() as f64
    };
    let mut mattered = 0;
    for position in GRAPH.positions.iter().filter(|position| is_drawn(position)) {
        let after = choose(&tables, &fresh(*position)).turn.after();
        assert!(is_drawn(&after), "{position}");
        let draws = variant().turns(position).into_iter().map(|turn| turn.after()).filter(is_drawn);
        let quiet = |position: &Position| variant().turns(position).iter().all(|turn| !turn.is_capture());
        for other in draws.filter(|other| quiet(other) && quiet(&after)) {
            assert!(traps(&other) <= traps(&after), "{position}");
            mattered += usize::from(traps(&other) < traps(&after));
        }
    }
    assert!(mattered > 20, "{mattered}");
}

#[test]
fn wins_survive_positions_that_have_stood_twice() {
    let (kinds, needs, starts, mut rng) = (both_kinds(), plain(White), wins(2), Rng::with_seed(1));
    let (mut detours, mut spoiled) = (0, 0);
    // White's quickest turns lead to old positions, and a slower one does not. That is rare, so it is sought.
    let is_turned_aside = |game: &Game| {
        let (seen, now) = (game.positions(), game.position());
        let new = game.turns().into_iter().map(|turn| turn.after()).filter(|after| !seen.contains(after));
        let least = new.filter_map(|after| needs.of(&after)).min();
        now.side_to_move() == White && least.is_some() && least >= needs.of(&now)
    };
    for round in 0..80 {
        let games = std::iter::repeat_with(|| shuffled(starts[rng.usize(..starts.len())], &needs, &mut rng));
        let is_wanted = |game: &Game| !game.played().is_empty() && (round < 30 || is_turned_aside(game));
        let game = games.take(100_000).find(is_wanted).unwrap();
        match judge(&kinds[round % 2].1, &game) {
            Value::Win => {
                detours += usize::from(Needs::new(White, &game).of(&game.position()) > needs.of(&game.position()))
            }
            _ => spoiled += 1,
        }
    }
    assert!(detours >= 5 && spoiled >= 5, "{detours} detours, {spoiled} spoiled");
}

#[test]
fn a_limit_is_heeded_by_both_sides() {
    let (kinds, needs, starts, mut rng) = (both_kinds(), plain(White), wins(3), Rng::with_seed(2));
    let mut won = 0;
    for round in 0..60 {
        let first = starts[rng.usize(..starts.len())];
        let mut game = if round % 3 == 0 { shuffled(first, &needs, &mut rng) } else { fresh(first) };
        game.set_first_counter(rng.u32(0..3));
        game.set_limit(Some(game.counter() + needs.of(&game.position()).unwrap() + rng.u32(0..4) - 1));
        won += usize::from(judge(&kinds[round % 2].1, &game) == Value::Win);
    }
    assert!((15..55).contains(&won), "{won}");
}

/// Won games that have gone round in circles, and every other one under a limit that is nearly too short.
fn games_with_terms(count: usize) -> Vec<Game> {
    let (needs, starts, mut rng) = (plain(White), wins(3), Rng::with_seed(5));
    let game = |round: usize| {
        let games = std::iter::repeat_with(|| shuffled(starts[rng.usize(..starts.len())], &needs, &mut rng));
        let mut game = games.take(1_000).find(|game| game.played().len() > 4).unwrap();
        let limit = game.counter() + needs.of(&game.position()).unwrap() + rng.u32(0..3) - 1;
        game.set_limit(round.is_multiple_of(2).then_some(limit));
        game
    };
    (0..count).map(game).collect()
}

#[test]
fn an_analysis_gives_the_values_of_the_game_with_its_repetitions_and_limit() {
    let (kinds, mut drawn) = (both_kinds(), [0, 0]);
    for (round, mut game) in games_with_terms(16).into_iter().enumerate() {
        let engine = Engine::with_hash(1 << 12);
        let oracle = Some(&kinds[round / 2 % 2].1);
        let analysis = Review::new(
            &engine,
            oracle,
            game.record(),
            Review::PROOF_LIMITS,
            Limits::nodes(0),
            &AtomicBool::new(false),
        );
        for verdict in analysis.verdicts.iter().rev().take(4) {
            let mover = !game.position().side_to_move();
            assert_eq!(verdict.after.proved.value(), Some(value(&game, mover)), "{}", game.record());
            drawn[round % 2] += usize::from(verdict.after.proved.value() == Some(Value::Draw));
            game.undo();
            assert_eq!(verdict.better.is_some(), verdict.is_mistake(), "{}", game.record());
            if let Some(better) = &verdict.better {
                game.push(better.clone());
                assert_eq!(verdict.before.proved.value(), Some(value(&game, mover)), "{}", game.record());
                game.undo();
            }
        }
    }
    assert!(drawn.iter().all(|&count| (1..32).contains(&count)), "{drawn:?}");
}

#[test]
fn every_line_has_the_value_of_the_game_and_a_whole_one_can_be_played() {
    let (kinds, mut whole) = (both_kinds(), 0);
    for (round, game) in games_with_terms(12).into_iter().enumerate() {
        let (engine, mover) = (Engine::with_hash(1 << 12), game.position().side_to_move());
        let stop = AtomicBool::new(false);
        let request = ChoiceRequest::new(Some(&kinds[round / 2 % 2].1), Limits::default(), &stop);
        let lines = engine.choose(&game, &ChoiceRequest { lines: 4, whole_lines: true, ..request }).unwrap().lines;
        assert!(lines.len() == game.turns().len().min(4) && lines.is_sorted_by_key(|line| -line.value));
        for line in lines {
            let mut next = game.clone();
            for (at, after) in line.positions.iter().enumerate() {
                assert_eq!(next.status(), Status::Ongoing, "{}", next.record());
                next.push(next.turns().into_iter().find(|turn| turn.after() == *after).unwrap());
                assert!(at > 0 || line.value == value(&next, mover), "{}", next.record());
            }
            assert!(line.positions.len() == 1 || matches!(next.status(), Status::Won(_)), "{}", next.record());
            whole += usize::from(line.positions.len() > 1);
        }
    }
    assert!(whole > 0);
}

#[test]
fn values_without_distances_win_and_say_what_is_lacking() {
    let ((_folder, tables), needs) = (tables(|_, kind| kind != Kind::Values), plain(White));
    let starts = wins(7).into_iter().filter(|position| position.side_to_move() == White);
    for position in starts.step_by(11) {
        let lack = choose(&tables, &fresh(position)).missing.unwrap();
        assert!(lack.to_string().contains(".dtc is not in"), "{lack}");
        convert(&tables, fresh(position), &needs, true);
    }
}

#[test]
fn with_some_tables_nothing_false_is_claimed_and_nothing_known_is_given_up() {
    let ((_folder, tables), white, black) = (tables(|slice, _| slice.stones() == STONES), plain(White), plain(Black));
    let worth = |position: &Position| match (white.of(position), black.of(position)) {
        (Some(_), _) => Value::Win,
        (_, Some(_)) => Value::Loss,
        _ => Value::Draw,
    };
    let (mut known, mut unknown) = (0, 0);
    let playable = |position: &&Position| position.side_to_move() == White && variant().winner(position).is_none();
    for position in GRAPH.positions.iter().filter(playable).step_by(37) {
        let choice = choose(&tables, &fresh(*position));
        let kept = worth(&choice.turn.after());
        assert!((choice.proved.low..=choice.proved.high).contains(&kept), "{position}");
        if tables.tables().value(position, variant().rules).is_ok() {
            assert_eq!(kept, worth(position), "{position}");
            known += 1;
        } else {
            assert!(choice.proved.value().is_some() || choice.missing.unwrap().table().slice.stones() == STONES);
            unknown += 1;
        }
    }
    assert!(known > 50 && unknown > 50, "{known} known, {unknown} unknown");
}

#[test]
fn a_won_vela_is_known_to_be_won_from_its_first_turn_to_its_last() {
    let (folder, board): (_, Board) = (tempfile::tempdir().unwrap(), "5x3".parse().unwrap());
    Build::new(&folder, board, Rules::Standard).slice("7v2".parse().unwrap()).run().unwrap();
    let (tables, engine, stop) = (Oracle::open(&folder).unwrap(), Engine::with_hash(1 << 16), AtomicBool::new(false));
    let limits = Limits::depth(2);
    for (seed, challenger) in (0..10).zip([Color::White, Color::Black].into_iter().cycle()) {
        let vela = Vela::new(board, challenger, Some(2), NoCapture::Loses).ok();
        let mut game = Game::start(Variant { board, rules: Rules::Standard, vela });
        while game.status() == Status::Ongoing {
            let is_challengers = game.position().side_to_move() == challenger;
            let level = if is_challengers || seed < 2 { Level::Perfect } else { Level::Easy };
            let choice = engine
                .clone()
                .level(level, seed)
                .choose(&game, &ChoiceRequest::new(Some(&tables), limits, &stop))
                .unwrap();
            assert!(!is_challengers || choice.proved.low == Value::Win, "{}", game.record());
            game.push(choice.turn);
        }
        assert_eq!(game.status(), Status::Won(challenger), "{}", game.record());
    }
}

#[test]
fn a_win_is_not_shown_to_fit_a_limit_while_the_length_of_a_smaller_ending_is_unknown() {
    let ((_folder, tables), needs) = (tables(|slice, _| slice.stones() < STONES), plain(White));
    let mut unconfirmed = 0;
    for position in
        wins(2).into_iter().filter(|it| it.side_to_move() == White && it.stone_count() == STONES).step_by(41)
    {
        let mut game = fresh(position);
        game.set_limit(needs.of(&position));
        let Choice { turn, proved, .. } = choose(&tables, &game);
        game.push(turn);
        assert!((proved.low..=proved.high).contains(&value(&game, White)), "{game}");
        unconfirmed += usize::from(proved.value().is_none());
    }
    assert!(unconfirmed > 0);
}
