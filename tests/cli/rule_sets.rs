//! Each rule set, and Catat's board, through the commands for tables.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use crate::support::Sandbox;

const RULES: [&str; 4] = ["standard", "forced-chain", "single-capture", "approach-only"];
/// A quiet position that the book lacks.
const UNBOOKED: &str = "B3B/5/5/5/W3W w";
const QUIET: &str = "5/5/4W/5/1B3 w";

#[test]
fn each_rule_set_has_its_own_turns_and_only_its_own_tables() {
    let sandbox = Sandbox::new();
    // White can take d4 by approach or a1 by withdrawal, and then c4 by withdrawal.
    let position = "5/2BB1/5/1W3/B4 w";
    let (mut turns, mut counts, mut exports) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for rules in RULES {
        let options = ["--board", "dimy", "--rules", rules];
        let run = |args: &[&str]| sandbox.run(&[args, &options].concat());
        let batch = || sandbox.feed(&[&["probe", "--batch", "-"][..], &options].concat(), UNBOOKED);
        let (stats, export) = (["stats", "--slice", "2v2", "--tsv"], ["export", "--slice", "2v2"]);
        // The tables of the rule sets before this one are there by now.
        for args in [&["probe", UNBOOKED, "--time", "0s"][..], &["verify", "--stones", "3"], &stats, &export] {
            run(args).exits(3).says(rules);
        }
        batch().exits(3).prints("unknown");

        run(&["build", "--stones", "4"]).exits(0);
        run(&["verify", "--stones", "4"]).exits(0);
        batch().exits(0);
        counts.insert(run(&stats).exits(0).stdout);
        exports.insert(run(&export).exits(0).stdout);
        let answer: Value = serde_json::from_str(&run(&["probe", position, "--json"]).exits(0).stdout).unwrap();
        let moves: BTreeSet<&str> =
            answer["moves"].as_array().unwrap().iter().map(|it| it["move"].as_str().unwrap()).collect();
        assert_eq!(run(&["perft", "1", position]).stdout, format!("{}\n", moves.len()));
        turns.push(Vec::from_iter(moves).join(" "));
    }
    assert_eq!(turns, ["b2-c3A b2-c3A-c2W b2-c3W b2-c3W-c2W", "b2-c3A-c2W b2-c3W-c2W", "b2-c3A b2-c3W", "b2-c3A"]);
    // Against two stones, to go on with a chain is to win, so forcing it changes no value.
    assert_eq!((counts.len(), exports.len()), (3, 3));

    // These two rule sets therefore differ in nothing but their files' headers.
    let file = |rules: &str| sandbox.tables().join(format!("5x5/{rules}/1v1.wdl"));
    fs::copy(file("standard"), file("forced-chain")).unwrap();
    sandbox.run(&["probe", QUIET, "--rules", "forced-chain"]).exits(1).says("1v1.wdl").says("standard");
    sandbox.run(&["verify", "--board", "dimy", "--rules", "forced-chain"]).exits(1).says("1v1");
}

#[test]
fn catats_board_is_counted_built_verified_and_probed_to_its_last_point() {
    let sandbox = Sandbox::new();
    let run = |args: &[&str]| sandbox.run(&[args, &["--board", "catat"]].concat()).exits(0);
    assert_eq!(run(&["perft", "3"]).stdout, "748\n");
    run(&["build", "--stones", "3"]);
    run(&["verify", "--stones", "3"]);
    // m5 is the sixty-fifth point, which no 64-bit word holds.
    run(&["probe", "10W1B/13/13/13/13 w", "--json"]).prints(r#""k5-l5A""#).prints(r#"["m5"]"#);
    let values = ["11WW/13/13/13/B12 w", "12B/13/13/13/WW11 w"].map(|position| {
        let answer: Value = serde_json::from_str(&run(&["probe", position, "--json"]).stdout).unwrap();
        (answer["value"].clone(), answer["dtc"].clone())
    });
    assert_eq!(values[0], values[1], "a half turn of the board changes nothing");
}
