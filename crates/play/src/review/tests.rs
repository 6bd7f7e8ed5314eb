//! Reviews of whole games.

use std::sync::atomic::AtomicBool;

use rustc_hash::FxHashSet;

use super::notes::remove_notes;
use super::wording::is_note;
use crate::{ChoiceRequest, Engine, Game, Language, Level, Review, Status};
use fanorona_oracle::Oracle;
use fanorona_platform::Limits;
use fanorona_rules::notation::Mark;
use fanorona_rules::{Board, Color, Position, Rules, Value, Variant};
use fanorona_solver::Build;

/// Plays a game to its end, at a level for each side.
fn play(mut game: Game, levels: [Level; 2], seed: u64) -> Game {
    let (engine, stop) = (Engine::with_hash(1 << 16), AtomicBool::new(false));
    let request = ChoiceRequest::new(None, Limits::default(), &stop);
    while game.status() == Status::Ongoing {
        let level = levels[game.position().side_to_move() as usize];
        game.push(engine.clone().level(level, seed).choose(&game, &request).unwrap().turn);
    }
    game
}

fn review(game: &Game, oracle: Option<&Oracle>, nodes: u64) -> Review {
    let (engine, stop) = (Engine::with_hash(1 << 16), AtomicBool::new(false));
    Review::new(&engine, oracle, game.record(), Limits::nodes(0), Limits::nodes(nodes), &stop)
}

#[test]
fn with_no_proofs_a_lost_game_has_a_turn_of_the_losers_and_a_better_one() {
    for seed in 0..4 {
        let game =
            play(Game::start(Variant::plain(Board::SIVY, Rules::Standard)), [Level::Beginner, Level::Medium], seed);
        assert_eq!(game.status(), Status::Won(Color::Black));
        let review = review(&game, None, 2_000);
        let (at, turns) = (review.swing.unwrap(), game.played());
        assert!(at % 2 == 0 && at + 4 < turns.len(), "turn {at} of {game}");
        let better = &review.verdicts[at].estimate.as_ref().unwrap().best_turn;
        assert_ne!(better.after(), turns[at].after());
        assert!(review.summary().ends_with(&format!("{}, where the engine prefers {better}.", turns[at])));
        assert_notes_come_off(&review, &game);
    }
}

fn assert_notes_come_off(review: &Review, game: &Game) {
    for language in Language::all() {
        let mut noted = review.annotated(language).to_string().parse::<Game>().unwrap().record().clone();
        remove_notes(&mut noted);
        assert_eq!(noted.to_string(), game.to_string());
    }
}

#[test]
fn over_complete_tables_each_mistake_is_marked_and_refuted_and_the_notes_stay_short() {
    let (folder, rules) = (tempfile::tempdir().unwrap(), Rules::Standard);
    let first: Position = "BB2B/5/W2WW w".parse().unwrap();
    Build::new(&folder, first.board(), rules).stones(first.stone_count()).run().unwrap();
    let oracle = Oracle::open(&folder).unwrap();
    let value = |position: &Position| oracle.tables().value(position, rules).unwrap();
    let (mut mistakes, mut repeats, mut cut) = (0, 0, 0);
    for seed in 0..40 {
        let game = play(Game::new(first, rules), [Level::Beginner; 2], seed);
        let (review, positions) = (review(&game, Some(&oracle), 0), game.positions());
        let is_plain = positions.iter().collect::<FxHashSet<_>>().len() == positions.len();
        for (at, verdict) in review.verdicts.iter().enumerate().filter(|_| is_plain) {
            let (before, after) = (value(&positions[at]), -value(&positions[at + 1]));
            let mark = (after < before).then_some(if after == Value::Loss { Mark::Blunder } else { Mark::Mistake });
            assert_eq!(
                (verdict.mark(), verdict.keeps_value()),
                (mark, (before > Value::Loss).then_some(after == before))
            );
            if mark.is_some() {
                assert_eq!(-value(&verdict.better.as_ref().unwrap().after()), before);
                assert_eq!(value(&verdict.refutation.as_ref().unwrap().turns[0].after()), after);
                mistakes += 1;
            }
        }
        let (remarks, noted) = (review.remarks(), review.annotated(Language::ENGLISH));
        assert!(review.decided.is_none_or(|at| remarks[0].index == at && remarks[0].refutation.is_some()));
        let named = remarks.iter().flat_map(|it| it.better.into_iter().chain(it.refutation.map(|it| &it.turns[0])));
        let named: Vec<_> = named.map(|turn| (turn.after().side_to_move(), turn.to_string())).collect();
        assert_eq!(named.iter().collect::<FxHashSet<_>>().len(), named.len(), "{review}");
        repeats += review.verdicts.iter().filter(|it| it.is_mistake()).count() - remarks.len();
        cut += remarks.iter().filter(|it| noted.main.entries[it.index].comments.is_empty()).count();
        let length = game.to_string().len();
        assert!(noted.to_string().len() <= length + length.max(300), "{review}");
        assert_notes_come_off(&review, &game);
    }
    assert!(mistakes > 20 && repeats > 0 && cut > 0, "{mistakes}, {repeats} and {cut}");
}

#[test]
fn an_abridged_refutation_keeps_its_cost_and_is_known_for_a_note() {
    let folder = tempfile::tempdir().unwrap();
    Build::new(&folder, Board::SIVY, Rules::Standard).stones(3).run().unwrap();
    let game: Game = "[FEN \"2W6/W8/3B5/9/9 b\"] d3-d2".parse().unwrap();
    let review = review(&game, Some(&Oracle::open(&folder).unwrap()), 0);
    let refutation = review.verdicts[0].refutation.as_ref().unwrap();
    let note = review.abridged_consequence(0, Some(refutation), refutation.turns.len() - 1).unwrap().to_string();
    assert_eq!(note, format!("proved: White wins; 2. {}... costs Black a stone", refutation.turns[0]));
    assert!(is_note(&note));
}

#[test]
fn a_refutation_that_ends_within_an_exchange_has_no_cost() {
    let folder = tempfile::tempdir().unwrap();
    Build::new(&folder, Board::SIVY, Rules::Standard).stones(3).run().unwrap();
    let game: Game = "[FEN \"2W6/W8/3B5/9/9 b\"] d3-d2".parse().unwrap();
    let review = review(&game, Some(&Oracle::open(&folder).unwrap()), 0);
    let mut refutation = review.verdicts[0].refutation.clone().unwrap();
    assert_eq!((refutation.is_settled, refutation.cost()), (true, 1));
    refutation.is_settled = false;
    assert!(!review.consequence(0, Some(&refutation)).unwrap().to_string().contains("costs"));
}

#[test]
fn the_notes_of_release_0_2_are_known_and_comments_like_them_are_the_users() {
    for note in [
        "The earliest turn proved to lose is Black's 1... d3-c3. It decided the game; d3-d4 is proved not to lose.",
        "The game was decided by White's 3. a1-a2, which loses unless a repetition or the limit draws.",
        "proved: Black does not lose, and wins unless a repetition or the limit draws",
        "estimated at -1.25 stones",
        "The deciding turn, proved: 5... i4-i5W??",
        "Proved: Black does not lose. Estimate, not proved: ≈\u{a0}−3.1 for White. The engine prefers a4-a3 (≈\u{a0}0.0).",
        "Avant ce coup\u{a0}: Nulle. Après\u{a0}: Les Noirs gagnent.",
        "Estimation, sans preuve : ≈\u{a0}perte pour les Blancs. Le moteur préfère a4-a3 (≈\u{a0}+0,4).",
        "était noté !?",
    ] {
        assert!(is_note(note), "{note}");
    }
    for comment in [
        "",
        "1985",
        "a draw",
        "No mistake was found",
        "estimated at 2 stones",
        "It decided the game.",
        "The game may have been lost before it.",
        "proved: White wins, by 2. c5-c4A!!",
        "proved: White wins, by 2. c5-c4A (1-0, Rakoto2019)",
        "White wins",
        "proved to win, I think",
        "The game was decided by the clock.",
        "The game was decided by White's 3. a1-a2. Rakoto was tired.",
        "Before this turn: a long think. After it: a sigh.",
        "proved: White wins, by 3... a1-a2 or by a1-b1",
    ] {
        assert!(!is_note(comment), "{comment}");
    }
}
