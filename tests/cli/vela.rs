//! `vela`, on boards small enough to build.

use std::fs;

use serde_json::Value;

use crate::support::{Run, Sandbox};

fn run(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.run(&line.split(' ').collect::<Vec<_>>())
}

fn object(sandbox: &Sandbox, line: &str) -> Value {
    serde_json::from_str(&run(sandbox, line).exits(0).stdout).unwrap()
}

#[test]
fn missing_tables_are_named_and_then_built() {
    let sandbox = Sandbox::new();
    let vela = "vela --board 5x3 --threshold 2";
    run(&sandbox, vela).exits(3).says("not in").says("`fanorona build --board 5x3 --slice 7v2`");
    let answer = object(&sandbox, &format!("{vela} --build --json"));
    assert_eq!((&answer["threshold"], &answer["no_capture"]), (&2.into(), &"loses".into()));
    assert_eq!(answer["value"], answer["moves"][0]["value"]);

    // Five captures bring the champion to the threshold, and the tables then give him the opposite value.
    let line = answer["line"].as_array().unwrap();
    let counts: Vec<usize> = line[..9].iter().map(|turn| turn["captures"].as_array().unwrap().len()).collect();
    assert_eq!(counts, [1, 0, 1, 0, 1, 0, 1, 0, 1]);
    let champions = object(&sandbox, &format!("probe {} --json", line[8]["fen"].as_str().unwrap()));
    assert_eq!((&answer["value"], &champions["value"]), (&"win".into(), &"loss".into()));

    let text = run(&sandbox, vela).exits(0).prints("value     win for the challenger").prints("[Result \"1-0\"]");
    assert_eq!(run(&sandbox, &format!("{vela} --threads 3 --memory 1K")).exits(0).stdout, text.stdout);
    run(&sandbox, &format!("{vela} --rules single-capture")).exits(3).says("--rules single-capture --slice 7v2");

    fs::write(sandbox.tables().join("5x3/standard/2v7.wdl"), "damaged").unwrap();
    run(&sandbox, vela).exits(1).says("2v7.wdl").says("rebuild it with");
}

#[test]
fn the_reading_decides_where_no_capture_is_left() {
    let sandbox = Sandbox::new();
    // Every step of the champion's leaves the challenger without a capture.
    let value = |reading: &str| {
        let vela = format!("vela --board 9x1 --rules approach-only --threshold 1 --no-capture {reading}");
        object(&sandbox, &format!("{vela} --build --json"))["value"].clone()
    };
    assert_eq!([value("loses"), value("wins")], ["loss", "win"]);
}

#[test]
fn sivy_is_out_of_reach_and_gets_an_estimate_marked_as_one() {
    let sandbox = Sandbox::new();
    run(&sandbox, "vela --build").exits(3).says("22v5").says("out of reach").says("--estimate");
    run(&sandbox, "vela --estimate --depth 4").exits(0).prints("value     unknown").prints("proves nothing");
    let answer = object(&sandbox, "vela --estimate --depth 4 --json");
    assert_eq!(answer["value"], "unknown");
    // The challenger's seventeenth capture leaves Black with five stones, and Black's turn follows.
    let line = answer["line"].as_array().unwrap();
    assert_eq!((line[32]["fen"].as_str().unwrap().matches('B').count(), line.len() > 33), (5, true));
}

#[test]
fn games_depend_on_the_seed_and_the_levels_alone() {
    let sandbox = Sandbox::new();
    let games = "vela --board dimy --threshold 6 --games 40";
    let results = |options: &str| object(&sandbox, &format!("{games} --json {options}"))["results"].clone();
    let even = results("--threads 1");
    assert_eq!(even.as_array().unwrap().len(), 3);
    for row in even.as_array().unwrap() {
        assert_eq!(["wins", "draws", "losses"].map(|name| row[name].as_u64().unwrap()).iter().sum::<u64>(), 40);
    }
    assert_eq!(results("--threads 3 --level beginner")[0], even[0]);
    assert_ne!(results("--seed 1 --level beginner")[0], even[0]);
    let outplayed = results("--level beginner --champion medium");
    assert!(outplayed[0]["wins"].as_u64() < even[0]["wins"].as_u64(), "{outplayed} {even}");
    run(&sandbox, &format!("{games} --level easy")).exits(0).prints("40 a row").prints("easy        easy");
}

#[test]
fn impossible_velas_name_the_cause() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("--board dimy --threshold 12", "a side starts with 12 stones: give 1 to 11"),
        ("--board dimy --threshold 0", "give 1 to 11"),
        ("--board 3x1", "has no vela"),
        ("--board 6x5", "odd number"),
        ("--board telo", "three in a row"),
        ("--games 10 --level easy,perfect", "perfect play needs no games"),
        ("--games 10 --estimate", "cannot be used with"),
        ("--level easy", "--games"),
        ("--no-capture draws", "`loses` or `wins`"),
    ] {
        run(&sandbox, &format!("vela {options}")).exits(2).says(cause);
    }
}
