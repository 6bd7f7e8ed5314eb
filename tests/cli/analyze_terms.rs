//! `analyze` under a game's own terms, and the turn that decided a game.

use fanorona::{Position, Rules, Tablebase, Value};
use serde_json::Value as Json;

use crate::support::Sandbox;

/// White wins, and with the best play the 22nd turn captures.
const CHASE: &str = "[FEN \"8B/9/9/9/WW7 w\"]";

fn analyze(sandbox: &Sandbox, record: &str) -> Json {
    serde_json::from_str(
        &sandbox.feed(&["analyze", "-", "--time", "0s", "--json", "--nodes", "0"], record).exits(0).stdout,
    )
    .unwrap()
}

#[test]
fn a_turn_that_lets_the_limit_draw_is_marked() {
    let sandbox = Sandbox::with_tables();
    let with_limit = |limit: u32| format!("{CHASE} [NoCaptureLimit \"{limit}\"] 1. a1-a2 *");
    sandbox
        .feed(&["analyze", "-", "--time", "0s"], with_limit(22))
        .exits(0)
        .prints("a1-a2?")
        .prints("{proved: a draw, by 1... ")
        .prints("(1. a1-b2");
    for (limit, before, value) in [(20, "draw", "draw"), (22, "win", "draw"), (100, "win", "win")] {
        let turn = &analyze(&sandbox, &with_limit(limit))["moves"][0];
        assert!(turn["before"] == before && turn["value"] == value, "{limit}: {turn}");
        assert_eq!(turn["better"].as_str(), (before != value).then_some("a1-b2"), "{limit}");
    }
}

#[test]
fn a_win_that_cannot_be_checked_against_the_limit_is_not_called_proved() {
    let sandbox = Sandbox::new();
    sandbox.run(&["build", "--board", "5x3", "--stones", "4"]).exits(0);
    let args = ["analyze", "-", "--json", "--board", "5x3", "--nodes", "0", "--time", "1h"];
    // The proof that b2-c2A loses says nothing of the turns between its captures.
    let run = sandbox.feed(&args, "[NoCaptureLimit \"8\"] b2c2A 0-1").exits(0);
    let game: Json = serde_json::from_str(&run.stdout).unwrap();
    assert!(game["moves"][0]["value"] == "unknown" && game["moves"][0]["claim"] == "not-win", "{game}");
    assert!(game["decided"]["index"] == 0 && game["decided"]["better"].is_string(), "{game}");
    run.prints("A presumed win is proved unless a repetition or the limit draws it.");
}

#[test]
fn the_turn_that_decided_a_game_is_named_after_a_loss_that_was_let_go() {
    let (sandbox, first) = (Sandbox::with_tables(), "2W6/1W7/3B5/9/9 w");
    let tables = Tablebase::open(sandbox.tables()).unwrap();
    /// Turns that have these values for their players.
    fn line(tables: &Tablebase, position: Position, values: &[Value]) -> Option<Vec<String>> {
        let Some((&value, rest)) = values.split_first() else { return Some(Vec::new()) };
        let ranked = tables.rank_turns(&position, Rules::Standard).unwrap().into_iter();
        ranked
            .filter(|ranked| ranked.value == Some(value))
            .find_map(|ranked| Some([vec![ranked.turn.to_string()], line(tables, ranked.turn.after(), rest)?].concat()))
    }
    // Black loses for a moment, White lets the win go, and White then loses.
    let values = [Value::Draw, Value::Loss, Value::Draw, Value::Draw, Value::Loss, Value::Win];
    let turns = line(&tables, first.parse().unwrap(), &values).unwrap();
    let record = |count: usize, result: &str| format!("[FEN \"{first}\"] {} {result}", turns[..count].join(" "));

    let game = analyze(&sandbox, &record(6, "0-1"));
    assert_eq!((&game["earliest_loss"]["index"], &game["decided"]["index"]), (&Json::from(1), &Json::from(4)));
    assert!(game["decided"]["number"] == "3." && game["decided"]["move"] == *turns[4], "{game}");
    let before: Position = game["moves"][3]["fen"].as_str().unwrap().parse().unwrap();
    let better = before.read_turn(game["decided"]["better"].as_str().unwrap(), Rules::Standard).unwrap();
    assert_eq!(tables.value(&better.after(), Rules::Standard).unwrap(), Value::Draw);
    let noted = sandbox
        .feed(&["analyze", "-", "--time", "0s"], record(6, "0-1"))
        .exits(0)
        .prints("decided by White's 3.")
        .stdout;
    assert_eq!(sandbox.feed(&["analyze", "-", "--time", "0s"], &noted).exits(0).stdout, noted);

    assert_eq!(analyze(&sandbox, &record(2, "*"))["decided"]["index"], 1);
    // Neither a draw nor a resignation in a drawn position was decided by a turn.
    for result in ["*", "1/2-1/2", "1-0"] {
        assert!(analyze(&sandbox, &record(4, result))["decided"].is_null(), "{result}");
    }
}
