//! Games, their records, and the engine that plays them.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fanorona::{Board, Color, Engine, Game, GameError, GameResult, Level, Limit, Position, Rules, Status, Value};

#[test]
fn a_record_keeps_its_notes_while_the_game_goes_on() {
    let mut game: Game = "[Event \"École\"]\n\n{first} 1. f2-e3A! {good} (1. d3-e3A) d5-d4A 1-0".parse().unwrap();
    assert_eq!((game.status(), game.result()), (Status::Ongoing, GameResult::Won(Color::White)));
    assert_eq!(Vec::from_iter(game.comments()), [&["first"][..], &["good"], &[]]);
    let last = game.undo().unwrap();
    assert_eq!(game.result(), GameResult::Unfinished);
    game.play(&last).unwrap();
    game.set_tag("Black", "\"Bé\" \\ ]\nB").unwrap();
    game.add_comment("a } and a {");
    game.set_result(GameResult::Drawn);
    assert!(game.to_string().contains("{first} 1. f2-e3A! {good} (1. d3-e3A) 1... d5-d4A"), "{game}");
    assert_eq!(game.to_string().parse::<Game>().unwrap(), game);
}

#[test]
fn a_game_refuses_what_would_spoil_its_record() {
    let mut game = Game::new(Position::start(Board::DIMY), Rules::Standard);
    let (before, of_sivy) = (game.clone(), Position::start(Board::SIVY).turns(Rules::Standard));
    let lookalike = "BBBBB/BBBBB/BW1BW/WWWWW/1WWWW w".parse::<Position>().unwrap().read_turn("c2c3", Rules::Standard);
    for turn in [&of_sivy[0], &lookalike.unwrap()] {
        assert!(matches!(game.play(turn), Err(GameError::ForeignTurn(_))));
    }
    for name in ["", "FEN", "result", "No_Capture_Limit", "two words", "]"] {
        assert!(matches!(game.set_tag(name, "x"), Err(GameError::TagName(_))), "{name}");
    }
    assert_eq!((game.undo(), &game), (None, &before));
    assert!(matches!(format!("{game}\n{game}").parse::<Game>(), Err(GameError::SeveralGames)));
}

#[test]
fn a_vela_is_played_by_its_own_rules() {
    let mut game: Game = "[Vela \"White\"]\n*".parse().unwrap();
    let ordinary = game.position().read_turn("e2-e3A", Rules::Standard).unwrap();
    assert!(game.is_in_vela() && game.play(&ordinary).is_err());
    game.play(&game.read_turn("e2-e3A").unwrap()).unwrap();
    assert_eq!(game.position().count(Color::Black), 21);
}

#[test]
fn the_engine_plays_a_game_to_its_end() {
    let engines = [Engine::new(), Engine::new().level(Level::Beginner, 1)];
    let mut game = Game::new(Position::start(Board::new(5, 3).unwrap()), Rules::Standard);
    let mut last = None;
    while let Some(best) = engines[game.played().len() % 2].best_turn(&game, None, Limit::Depth(8)) {
        game.play(&best.turn).unwrap();
        assert!(game.played().len() < 100, "{game}");
        last = Some(best);
    }
    assert_eq!((game.status(), game.result()), (Status::Won(Color::White), GameResult::Won(Color::White)));
    assert_ne!(last.unwrap().proved.value(), Some(Value::Loss));
}

#[test]
fn any_limit_gives_a_legal_turn_that_is_not_called_proved() {
    let game = Game::new(Position::start(Board::CATAT), Rules::Standard);
    let limits = [Limit::Depth(0), Limit::Nodes(0), Limit::Time(Duration::ZERO), Limit::Time(Duration::MAX)];
    for limit in limits {
        let stop = AtomicBool::new(limit == Limit::Time(Duration::MAX));
        let best = Engine::new().best_turn_unless_stopped(&game, None, limit, &stop).unwrap();
        assert!(game.turns().contains(&best.turn) && best.proved.claim().is_none(), "{limit:?}");
    }
}
