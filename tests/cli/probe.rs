//! `probe` of one position.

use std::{fs, io};

use fanorona::{Position, Rules};
use serde_json::{Value as Json, json};

use crate::support::{Run, Sandbox};

/// From the reference figures: a loss with dtc 6, and a draw.
pub const LOST: &str = "7W1/5B3/9/9/9 w";
pub const DRAWN: &str = "9/9/5B3/3W5/9 w";
/// Quiet, with a stone more than the shared tables have.
pub const BEYOND: &str = "B3B/5/5/5/2WWW w";

fn object(run: &Run) -> Json {
    assert_eq!(run.stdout.lines().count(), 1);
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn the_report_has_the_board_the_value_and_every_turn() {
    let position: Position = LOST.parse().unwrap();
    let mut run = Sandbox::with_tables().run(&["probe", LOST]).exits(0).prints(&position.diagram().to_string());
    for turn in position.turns(Rules::Standard) {
        run = run.prints(&format!("\n  {turn} "));
    }
    assert_eq!(run.prints("value     loss for White\ndtc       6 ").stderr, "");
}

#[test]
fn json_ranks_the_turns_and_agrees_with_their_positions() {
    let sandbox = Sandbox::with_tables();
    let answer = object(&sandbox.run(&["probe", "--json", "7w1/5b3/9/9/9_w"]).exits(0));
    let moves = answer["moves"].as_array().unwrap();
    assert_eq!(
        answer,
        json!({"fen": LOST, "value": "loss", "claim": "loss", "source": "tables", "dtc": 6, "dte": null, "opening": null,
            "notes": answer["notes"], "moves": moves})
    );
    assert_eq!(moves[0]["dtc"], 5);
    assert!(moves.is_sorted_by_key(|turn| -turn["dtc"].as_i64().unwrap()));
    for turn in moves {
        let next = object(&sandbox.run(&["probe", "--json", turn["fen"].as_str().unwrap()]));
        assert_eq!((&turn["value"], &next["value"], &turn["dtc"]), (&json!("loss"), &json!("win"), &next["dtc"]));
        assert_eq!(turn["sacrifice"], next["moves"][0]["captures"] != json!([]));
    }
}

#[test]
fn a_game_that_ends_at_once_needs_no_table() {
    let sandbox = Sandbox::new();
    let turn = json!({"move": "a1-b1A", "fen": "5/5/5/5/1W3 b", "captures": ["c1", "d1"], "sacrifice": false,
        "value": "win", "claim": "win", "source": "rules", "dtc": 0, "dte": null, "opening": null});
    assert_eq!(object(&sandbox.run(&["probe", "5/5/5/5/W1BB1 w", "--json"]).exits(0))["moves"], json!([turn]));
    sandbox.run(&["probe", "9/4W4/9/9/9 b"]).exits(0).prints("loss for Black").prints("Black has no stone left");
    sandbox.run(&["probe", "9/4W4/9/9/9 w", "--line"]).exits(0).prints("win for White");
    sandbox.run(&["probe", "WB3 w"]).exits(0).prints("White is blocked");
    assert!(!sandbox.tables().exists());
}

#[test]
fn a_line_runs_to_the_end_or_a_repetition() {
    let sandbox = Sandbox::with_tables();
    for (start, end) in [(LOST, "game-over"), (DRAWN, "repetition")] {
        let answer = object(&sandbox.run(&["probe", start, "--line", "--json"]).exits(0));
        assert_eq!(answer["line_end"], end);
        let mut passed: Vec<Position> = vec![start.parse().unwrap()];
        for turn in answer["line"].as_array().unwrap() {
            let played = passed.last().unwrap().read_turn(turn["move"].as_str().unwrap(), Rules::Standard);
            passed.push(played.unwrap().after());
        }
        let last = passed.pop().unwrap();
        assert!(if start == LOST { passed.len() == 6 && last.slice().is_none() } else { passed.contains(&last) });
    }
    sandbox.run(&["probe", LOST, "--line"]).exits(0).prints("3... ").prints("Black has won");
    sandbox.run(&["probe", DRAWN, "--line"]).exits(0).prints("The position repeats");
}

#[test]
fn the_reasons_and_traps_are_in_the_text_and_in_json() {
    let (sandbox, position) = (Sandbox::with_tables(), "9/W6W1/9/9/2B1B4 w");
    let run = sandbox.run(&["probe", position, "--refute"]).exits(0).prints("Only a4-b4 does not lose.");
    run.prints("Black would win by c1-b2.").prints("only turn; 6 of 10 replies lose").prints("a4-a3 is answered by ");
    let plain = object(&sandbox.run(&["probe", position, "--json"]));
    let notes =
        Vec::from_iter(plain["notes"].as_array().unwrap().iter().map(|note| json!([note["kind"], note["move"]])));
    assert_eq!(notes, [json!(["threat", "c1-b2"]), json!(["only-turn", "a4-b4"])]);
    assert_eq!((&plain["moves"][0]["only"], plain["moves"][0].get("traps")), (&json!(true), None));
    let full = object(&sandbox.feed(&["probe", "--batch", "-", "--json", "--traps", "--refute"], position));
    assert_eq!((&full["moves"][0]["traps"]["losing"], &full["notes"][2]["wins"]), (&json!(6), &json!(true)));
    assert_eq!(full["notes"].as_array().unwrap().len(), 1 + full["moves"].as_array().unwrap().len());
    sandbox.feed(&["probe", "--batch", "-", "--traps"], position).exits(2).says("--json");
}

#[test]
fn a_line_goes_on_beyond_the_tables_or_names_the_one_that_it_needs() {
    let sandbox = Sandbox::with_tables();
    let won = object(&sandbox.run(&["probe", "B3B/5/5/5/WWWWW w", "--json", "--line"]).exits(0));
    let last = won["line"].as_array().unwrap().last().unwrap();
    assert_eq!((&won["source"], &won["line_end"]), (&json!("search"), &json!("game-over")));
    assert!(last["value"] == "win" && !last["fen"].as_str().unwrap().contains('B'), "{last}");
    let drawn = ["probe", "start", "--line", "--time", "0s"];
    let bare = Sandbox::new();
    assert!(object(&bare.run(&[&drawn[..], &["--json"]].concat()))["line_needs"].is_string());
    bare.run(&drawn).exits(0).prints("The line stops here: the table").says("fanorona build");
}

#[test]
fn an_open_value_has_chances_in_the_text_and_on_request_in_json() {
    let (sandbox, probe) = (Sandbox::new(), ["probe", BEYOND, "--time", "0s"]);
    sandbox.run(&probe).exits(3).prints("estimate  about ").prints("which is no proof");
    assert_eq!(object(&sandbox.run(&[&probe[..], &["--json"]].concat())).get("estimate"), None);
    let answer = object(&sandbox.run(&[&probe[..], &["--json", "--estimate"]].concat()).exits(3));
    for open in answer["moves"].as_array().unwrap().iter().chain([&answer]).filter(|it| it["value"] == "unknown") {
        let sum: f64 = ["win", "draw", "loss"].iter().map(|value| open["estimate"][value].as_f64().unwrap()).sum();
        assert!((sum - 1.0).abs() < 1e-9 && open["estimate"]["score"].is_i64(), "{open}");
    }
}

#[test]
fn an_unknown_value_exits_3_and_still_lists_the_turns() {
    let sandbox = Sandbox::with_tables();
    let run = sandbox.run(&["probe", BEYOND, "--time", "0s"]).exits(3).prints("value     unknown").prints("c1-b1");
    run.says(sandbox.tables().to_str().unwrap()).says("`fanorona build --board dimy --slice 3v2`");
    let answer = object(&sandbox.run(&["probe", BEYOND, "--json", "--time", "0s"]).exits(3));
    assert_eq!((&answer["value"], &answer["dtc"]), (&json!("unknown"), &Json::Null));
    sandbox
        .run(&["probe", LOST, "--rules", "forced-chain", "--time", "0s"])
        .exits(3)
        .says("--rules forced-chain --slice 1v1");
}

#[cfg(unix)]
#[test]
fn the_command_in_the_message_builds_what_was_missing() {
    // The second has a capture, so it needs smaller tables than its own.
    for position in [BEYOND, "B3B/5/2B2/5/W2WW w"] {
        let sandbox = Sandbox::new();
        let probe =
            ["probe", position, "--time", "0s", "--rules", "single-capture", "--tables", "l'été $HOME/mes tables"];
        let message = sandbox.run(&probe).exits(3).stderr;
        let command = message.split('`').nth(1).unwrap().replacen("fanorona", r#""$0""#, 1);
        Run::of(sandbox.program("sh").args(["-c", &command, env!("CARGO_BIN_EXE_fanorona")])).exits(0);
        assert_eq!(sandbox.run(&probe).exits(0).stderr, "");
    }
}

#[test]
fn build_makes_the_missing_tables_first() {
    let sandbox = Sandbox::new();
    assert_eq!(object(&sandbox.run(&["probe", LOST, "--build", "--json"]).exits(0))["dtc"], 6);
    assert_eq!(sandbox.run(&["probe", LOST, "--build"]).exits(0).stderr, "");
}

#[test]
fn a_build_that_is_out_of_reach_is_neither_offered_nor_begun() {
    let sandbox = Sandbox::new();
    let run =
        sandbox.run(&["probe", "start", "--build", "--board", "catat", "--time", "0s"]).exits(3).prints("5 turns");
    assert!(run.stderr.contains("default tables") && !run.stderr.contains("--slice") && !sandbox.tables().exists());
}

#[test]
fn values_alone_are_enough() {
    let sandbox = Sandbox::with_tables();
    fs::remove_file(sandbox.tables().join("9x5/standard/1v1.dtc")).unwrap();
    let run = sandbox.run(&["probe", LOST, "--line"]).exits(0).prints("loss for White").prints("not installed");
    run.prints("The line stops here").says("--slice 1v1");
    sandbox.run(&["probe", LOST, "--build"]).exits(0).prints("dtc       6");
}

#[test]
fn a_damaged_table_exits_1_with_no_value() {
    let sandbox = Sandbox::with_tables();
    let file = sandbox.tables().join("9x5/standard/1v1.wdl");
    let bytes = fs::read(&file).unwrap();
    fs::write(&file, &bytes[..bytes.len() - 9]).unwrap();
    let run = sandbox.run(&["probe", LOST]).exits(1).says("1v1.wdl is cut short").says("--board sivy --slice 1v1");
    assert_eq!(run.stdout, "");
    sandbox.run(&["probe", LOST, "--build"]).exits(0).prints("loss for White");
}

#[test]
fn bad_input_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.run(&["probe", ""]).exits(2).says("nothing given");
    sandbox.run(&["probe", "3WX4/W8/9/2B6/1B1B5 w", "--json"]).exits(2).says("an unknown letter, X, in row 5");
    sandbox.run(&["probe"]).exits(2).says("POSITION");
    sandbox.run(&["probe", LOST, "--batch", "-"]).exits(2).says("--batch");
}

#[test]
fn thousands_of_turns_are_all_listed() {
    let run = Sandbox::new().run(&["probe", "--json", "BB2BWBWB/2BB1BW1B/B2B3B1/BB2B1B1W/WBB1BBBWB w"]);
    assert_eq!(object(&run)["moves"].as_array().unwrap().len(), 14_811);
}

#[test]
fn a_closed_output_ends_quietly() {
    let sandbox = Sandbox::with_tables();
    fs::write(sandbox.path().join("list"), LOST).unwrap();
    for args in [["probe", LOST, "--line"], ["probe", LOST, "--json"], ["probe", "--batch", "list"]] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(Run::of(sandbox.command(&args).stdout(writer)).exits(0).stderr, "");
    }
}

#[test]
fn a_line_gets_the_distances_of_the_smaller_tables_built_too() {
    let sandbox = Sandbox::with_tables();
    for slice in ["1v1", "2v1", "1v2", "2v2"] {
        fs::remove_file(sandbox.tables().join(format!("5x5/standard/{slice}.dtc"))).unwrap();
    }
    let probe = ["probe", "4W/5/B2B1/2W2/5 w", "--line"];
    sandbox.run(&probe).exits(0).says("--slice 1v1 --slice 2v1 --slice 2v2");
    sandbox.run(&[&probe[..], &["--build"]].concat()).exits(0);
    assert_eq!(sandbox.run(&probe).exits(0).stderr, "");
}
