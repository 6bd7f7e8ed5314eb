//! Distances to the end in `probe` and `verify`.

use std::fs;
use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::stats::rows;
use crate::support::{Files, Sandbox, files};

/// The longest win of sivy's 3v1. Ranked by dtc, a sacrifice would come first.
const LONG: &str = "9/9/W8/2B6/W1W6 w";

/// A sandbox with sivy's distances to the end up to 4 stones.
fn with_ends() -> Sandbox {
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        let sandbox = Sandbox::new();
        sandbox.run(&["build", "--stones", "4", "--dte"]).exits(0);
        files(&sandbox.tables())
    });
    Sandbox::holding(&FILES)
}

fn probe(sandbox: &Sandbox, position: &str) -> Json {
    serde_json::from_str(&sandbox.run(&["probe", position, "--json", "--line"]).exits(0).stdout).unwrap()
}

/// The distances of the turns that are as good as the first.
fn distances(turns: &Json, metric: &str) -> Vec<Option<u64>> {
    let best = turns.as_array().unwrap().iter().take_while(|turn| turn["value"] == turns[0]["value"]);
    best.map(|turn| turn[metric].as_u64()).collect()
}

#[test]
fn the_reference_figures_match() {
    let (sandbox, expected) = (with_ends(), rows(include_str!("../data/sivy-ends.tsv")));
    let positions: Vec<&str> = expected.iter().map(|row| row[0]).collect();
    let found = sandbox.feed(&["probe", "--batch", "-", "--json"], positions.join("\n")).exits(0).stdout;
    assert_eq!(found.lines().count(), 126);
    let manifest = fs::read_to_string(sandbox.tables().join("ends.tsv")).unwrap();
    for (line, row) in found.lines().zip(expected) {
        let answer: Json = serde_json::from_str(line).unwrap();
        assert_eq!((answer["value"].as_str().unwrap(), &*answer["dte"].to_string()), (row[1], row[2]), "{}", row[0]);
        // The manifest's longest are those of quiet positions.
        if row[3] == "longest of its slice" && answer["dtc"] != 1 {
            let slice = format!("{}v{}", row[0].matches('W').count(), row[0].matches('B').count());
            assert!(rows(&manifest).iter().any(|line| (line[2], line[6]) == (&slice, row[2])), "{slice}");
        }
    }
}

#[test]
fn turns_are_ranked_by_dte_and_the_line_is_the_shortest() {
    let sandbox = with_ends();
    let answer = probe(&sandbox, LONG);
    assert!(answer["line"].as_array().unwrap().iter().map(|turn| turn["dte"].as_u64()).eq((0..27).rev().map(Some)));
    assert!(distances(&answer["moves"], "dte").is_sorted() && !distances(&answer["moves"], "dtc").is_sorted());
    let lost = probe(&sandbox, answer["moves"][0]["fen"].as_str().unwrap());
    assert!(lost["moves"][0]["dte"] == 25 && distances(&lost["moves"], "dte").iter().rev().is_sorted());
    sandbox.run(&["probe", LONG]).exits(0).prints("\ndte       27 ").prints("value    dtc  dte\n");
}

#[test]
fn with_any_file_missing_the_line_still_wins() {
    for slice in ["1v1", "2v1", "1v2", "3v1", "1v3"] {
        let sandbox = with_ends();
        fs::remove_file(sandbox.tables().join(format!("9x5/standard/{slice}.dte"))).unwrap();
        let answer = probe(&sandbox, LONG);
        assert_eq!((answer["dte"].is_null(), &answer["line_end"]), (slice == "3v1", &"game-over".into()));
        assert_eq!(answer["line"].as_array().unwrap().len() % 2, 1);
        let by = if distances(&answer["moves"], "dte").contains(&None) { "dtc" } else { "dte" };
        assert!(distances(&answer["moves"], by).is_sorted(), "{slice}");
    }
}

#[test]
fn a_damaged_file_fails_only_what_needs_it() {
    let sandbox = with_ends();
    let path = sandbox.tables().join("9x5/standard/3v1.dte");
    fs::write(&path, &fs::read(&path).unwrap()[..500]).unwrap();
    for args in [&["probe", LONG][..], &["verify", "--quick"]] {
        sandbox.run(args).exits(1).says("3v1.dte is cut short").says("--slice 3v1 --dte`");
    }
    sandbox.feed(&["probe", "--batch", "-"], LONG).exits(0).prints("\twin\t");
}

#[test]
fn verify_covers_them_and_needs_those_that_they_rest_on() {
    let sandbox = with_ends();
    let verify = |more: &[&str]| sandbox.run(&[&["verify", "--stones", "3"], more].concat());
    verify(&[]).exits(0).prints("ok: values, dtc and dte of all");
    verify(&["--sample", "50"]).exits(0).prints("ok: values, dtc and dte of 50 sampled");
    fs::remove_file(sandbox.tables().join("9x5/standard/1v1.dte")).unwrap();
    verify(&[]).exits(3).says("1v1.dte is missing").says("--slice 1v1 --dte`");
}
