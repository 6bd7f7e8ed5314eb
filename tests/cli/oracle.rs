//! Answers beyond the tables, and the certificates that may be believed.

use std::fs;
use std::path::Path;

use serde_json::Value as Json;

use crate::support::Sandbox;

/// Beyond the tables of 4 stones and the book, but not a brief search.
const SEARCHED: &str = "B3B/5/5/1WWW1/1W1W1 w";

fn json(sandbox: &Sandbox, args: &[&str], status: i32) -> Json {
    serde_json::from_str(&sandbox.run(args).exits(status).stdout).unwrap()
}

fn with_case(name: &str) -> Sandbox {
    let sandbox = Sandbox::with_tables();
    fs::create_dir_all(sandbox.tables().join("proofs")).unwrap();
    let case = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/cases").join(name);
    fs::copy(case, sandbox.tables().join("proofs").join(name)).unwrap();
    sandbox
}

#[test]
fn the_starts_are_answered_with_no_tables() {
    let sandbox = Sandbox::new();
    sandbox.run(&["probe", "start"]).exits(0).prints("value     draw\nsource    book");
    let answer = json(&sandbox, &["probe", "start", "--json"], 0);
    let turn = |name: &str| answer["moves"].as_array().unwrap().iter().find(|turn| turn["move"] == name).unwrap();
    assert_eq!([&turn("f2-e3A")["value"], &turn("d3-e3A")["claim"], &turn("e2-e3A")["value"]], ["draw"; 3]);
    // A larger book may settle this opening.
    let (value, claim) = (turn("d3-e3W")["value"].as_str().unwrap(), turn("d3-e3W")["claim"].as_str().unwrap());
    assert!([("unknown", "not-win"), ("draw", "draw"), ("loss", "loss")].contains(&(value, claim)), "{answer}");
    sandbox.feed(&["probe", "--batch", "-", "--board", "dimy"], "start\n").exits(0).prints("\tdraw\t-\n");
}

#[test]
fn a_search_runs_unless_it_is_turned_off_and_in_a_batch_only_if_asked() {
    let sandbox = Sandbox::with_tables();
    let answer = json(&sandbox, &["probe", SEARCHED, "--json"], 0);
    assert_eq!([&answer["value"], &answer["source"], &answer["moves"][0]["value"]], ["win", "search", "win"]);
    let answer = json(&sandbox, &["probe", SEARCHED, "--json", "--time", "0s"], 3);
    assert!(answer["value"] == "unknown" && answer["claim"].is_null() && answer["needs"]["table"].is_string());
    sandbox.feed(&["probe", "--batch", "-"], SEARCHED).exits(3).prints("\tunknown\t");
    sandbox.feed(&["probe", "--batch", "-", "--time", "5m"], SEARCHED).exits(0).prints("\twin\t");
}

#[test]
fn a_false_or_stray_certificate_is_named_and_the_others_serve() {
    let sandbox = with_case("false-dimy-win.proof");
    sandbox.run(&["prove", SEARCHED]).exits(0).says("false-dimy-win.proof cannot be checked");
    fs::write(sandbox.tables().join("proofs/._x.proof"), b"\0\x05\x16\x07").unwrap();
    let run = sandbox.run(&["probe", SEARCHED, "--time", "0s"]).exits(0).prints("source    certificate");
    run.says("false-dimy-win.proof cannot be checked").says("._x.proof is not a certificate");
    let run = sandbox
        .feed(&["play", "--board", "dimy"], "hint\nquit\n")
        .exits(0)
        .says("false-dimy-win.proof cannot be checked");
    assert!(run.stdout.contains("b2-c3A") && !run.stdout.contains("proved to win"), "{run:#?}");
}

#[test]
fn a_pass_is_remembered_by_the_files_digest() {
    let sandbox = Sandbox::with_tables();
    sandbox.run(&["prove", SEARCHED]).exits(0);
    let (passed, probe) = (sandbox.passed(), ["probe", SEARCHED, "--time", "0s"]);
    fs::remove_dir_all(&passed).unwrap();
    sandbox.run(&probe).exits(0);
    assert_eq!(fs::read_dir(&passed).unwrap().count(), 1);
    // The pass holds only for the tables over which it was earned.
    fs::remove_dir_all(sandbox.tables().join("5x5")).unwrap();
    sandbox.run(&probe).exits(3).says("cannot be checked");
}

#[test]
fn a_false_half_makes_no_draw() {
    let sandbox = with_case("false-not-win.proof");
    let run = sandbox.run(&["prove", "BBBBB/BBBBB/B1W1W/WWWWW/WWWWW b", "--claim", "not-loss", "--time", "1s"]);
    assert!(!run.says("false-not-win.proof is wrong").stdout.contains("draw"));
}

#[test]
fn an_endless_certificate_is_refused_at_once() {
    let sandbox = with_case("endless-walk.proof");
    sandbox.feed(&["engine"], "isready\ngo nodes 100\n").exits(0).prints("endless-walk.proof is damaged: it promises");
}

#[test]
fn perfect_opens_on_the_proof_and_says_when_it_leaves_it() {
    let sandbox = Sandbox::new();
    let run = sandbox.feed(&["engine"], "go movetime 1\n").exits(0);
    assert!(["bestmove f2e3A", "bestmove d3e3A"].iter().any(|turn| run.stdout.contains(turn)), "{run:#?}");
    // The proof of this win ends in tables that are not installed.
    let script = "position startpos moves b2c3A a3b2A e3d4A a4a3A e2e3A b2a1W b3b2Wc3Wb4Aa4Wa5W d3c3Wb4W\ngo nodes 1\n";
    sandbox.feed(&["engine", "--board", "dimy"], script).exits(0).prints("no proof is at hand from here on");
}

#[test]
fn a_book_is_extended_verified_and_never_written_over_another_file() {
    let sandbox = Sandbox::new();
    let book = ["book", "--board", "3x3", "--rules", "single-capture", "--games", "20", "--turns", "3"];
    sandbox.run(&book).exits(0).says(" 0 half values and 0 open positions");
    let made = fs::read(sandbox.tables().join("book.bin")).unwrap();
    sandbox.run(&book).exits(0);
    assert_eq!(fs::read(sandbox.tables().join("book.bin")).unwrap(), made);
    sandbox
        .run(&[&book[..5], &["--verify", "--sample", "3"]].concat())
        .exits(0)
        .prints("3 of 3 entries are proved again");
    fs::write(sandbox.path().join("notes.txt"), "mine").unwrap();
    sandbox.run(&["book", "--file", "notes.txt"]).exits(2).says("is not a book").says("--file");
}

#[test]
fn two_runs_on_one_book_keep_both_sections_and_say_that_no_command_consults_it() {
    let sandbox = Sandbox::new();
    let book = |rules| ["book", "--board", "3x3", "--rules", rules];
    let all = ["single-capture", "approach-only"];
    std::thread::scope(|scope| {
        for rules in all {
            let (sandbox, args) = (&sandbox, [&book(rules)[..], &["--games", "20", "--turns", "3"]].concat());
            scope.spawn(move || sandbox.run(&args).exits(0).says("only the book that is compiled into the program"));
        }
    });
    for rules in all {
        sandbox.run(&[&book(rules)[..], &["--verify", "--sample", "3"]].concat()).exits(0).prints("3 of 3 entries");
    }
}

#[test]
fn a_book_can_be_extended_along_one_opening() {
    let sandbox = Sandbox::new();
    let book = ["book", "--board", "3x3", "--rules", "single-capture", "--games", "2", "--turns", "0", "--opening"];
    let after = |opening: &str| sandbox.run(&[&book[..], &[opening]].concat());
    after("a1-b2A").exits(0).says(": 1 exact values");
    after("c2-b2A").exits(0).says(": 2 exact values");
    after("a1-c3").exits(2).says("turn 1");
}

fn engine(sandbox: &Sandbox, script: &str) -> String {
    sandbox.feed(&["engine"], script).exits(0).stdout
}

#[test]
fn perfect_plays_the_win_that_the_book_gives_and_says_when_it_cannot_go_on() {
    let (sandbox, won) = (Sandbox::new(), "1B5WW/3W2W2/B8/B4W3/2B6 w");
    let answer = json(&sandbox, &["probe", won, "--json", "--time", "0s"], 0);
    let best = &answer["moves"][0];
    assert_eq!([&answer["value"], &best["value"]], ["win", "win"]);
    let said = engine(&sandbox, &format!("position fen {won}\ngo nodes 1000\n"));
    assert!(said.contains(&format!("bestmove {}", best["move"].as_str().unwrap().replace('-', ""))), "{said}");

    // With no tables and no work, some reply leads out of the book, where the position is known to be won and no more.
    let replies = json(&sandbox, &["probe", best["fen"].as_str().unwrap(), "--json", "--time", "0s"], 3);
    let (first, replies) = (best["move"].as_str().unwrap(), replies["moves"].as_array().unwrap());
    let go =
        |reply: &Json| format!("position fen {won} moves {first} {}\ngo nodes 1\n", reply["move"].as_str().unwrap());
    let said = engine(&sandbox, &replies.iter().map(go).collect::<String>());
    assert!(
        said.contains("the position is proved won, but no proof is at hand") && said.contains(".wdl is not in"),
        "{said}"
    );
}

#[test]
fn a_win_is_not_scored_where_the_limit_draws_it_or_may() {
    let score = |counter: u32| {
        let script =
            format!("setoption name Variant value dimy\nposition fen 5/4W/B2W1/4W/2B2 w {counter} 60\ngo depth 4\n");
        let said = engine(&Sandbox::new(), &script);
        said.rsplit_once("score cp ").unwrap().1.split(' ').next().unwrap().parse::<i32>().unwrap()
    };
    assert_eq!([score(99), score(98)], [0, 9000]);
    assert!(score(0) > 9000);
}

#[test]
fn a_lost_ending_is_defended_for_long_and_has_the_positions_score() {
    let (sandbox, lost) = (Sandbox::with_tables(), "9/9/1W7/3B5/1W7 b");
    let answer = json(&sandbox, &["probe", lost, "--json"], 0);
    let said = engine(&sandbox, &format!("position fen {lost}\ngo nodes 1000\n"));
    let is_played =
        |turn: &&Json| said.contains(&format!("bestmove {}", turn["move"].as_str().unwrap().replace('-', "")));
    let dtc = |turn: &Json| turn["dtc"].as_i64().unwrap();
    assert!(dtc(answer["moves"].as_array().unwrap().iter().find(is_played).unwrap()) >= 18, "{said}");
    assert!(said.contains(&format!("score cp {} ", dtc(&answer) - 9800)), "{said}");
}

#[test]
fn an_unknown_value_gets_what_is_known_and_then_the_likeliest_remedy() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["probe", "start", "moves", "d3-e3W", "--time", "0s"]).exits(3);
    assert!(
        run.stderr.starts_with("error: Black is proved not to lose, but") && !run.stderr.contains("build"),
        "{run:#?}"
    );
    run.says("help: this is an open question");

    let unknown = ["probe", "1B3B1BB/2W6/1B7/2W3W2/W5WWW b", "--time", "0s"];
    sandbox.run(&unknown).exits(3).says("error: the value is not known\n").says("`fanorona build --board sivy`");
}

#[test]
fn a_crowded_position_lists_only_its_first_turns() {
    let crowded = "B1BWBBBBBWBWB/1B2B3B2BW/B2B2B2B3/2BBBBBB2B1W/BBB1B3BWBBB w";
    let run = Sandbox::new().run(&["probe", crowded, "--time", "0s"]).prints("and 270294 more, which --json lists");
    assert!(run.stdout.lines().count() < 1_100);
}

#[test]
fn perfect_says_so_when_the_books_winning_turn_has_led_round_a_cycle() {
    let (sandbox, won) = (Sandbox::new(), "1B5WW/3W2W2/B8/B4W3/2B6 w");
    let said = engine(&sandbox, &format!("position fen {won} moves i5i4 c1b1 i4i5 b1c1\ngo nodes 1\n"));
    assert!(said.contains("the position is proved won, but no proof is at hand"), "{said}");
}
