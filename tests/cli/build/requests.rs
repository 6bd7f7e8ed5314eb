//! A build does what is asked and no more, or says why it cannot.

use std::fs;

use fanorona::{Board, Build, Rules};

use super::{BUILD, assert_complete, built, file, files, finished};
use crate::stats::rows;
use crate::support::Sandbox;

#[test]
fn too_little_memory_is_refused_with_a_figure_that_works() {
    let sandbox = Sandbox::new();
    let refused = sandbox.run(&[&BUILD[..], &["--memory", "1M"]].concat()).exits(1).says("may use only 1.0 MB");
    assert!(!sandbox.tables().exists());
    let figure = refused.stderr.split("--memory ").nth(1).unwrap().split(',').next().unwrap();
    sandbox.run(&[&BUILD[..], &["--estimate"]].concat()).exits(0).prints(&format!("will do is {figure}."));
    sandbox.run(&[&BUILD[..], &["--memory", figure]].concat()).exits(0);
    assert_complete(&sandbox);
}

#[test]
fn an_estimate_lists_what_is_missing_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run(&["build", "--estimate"]).exits(0).prints("9x5 ").prints("5x5 ").prints("\n5v4 ").prints("\nall ");
    assert!(!sandbox.tables().exists());

    let sandbox = finished();
    sandbox.run(&[&BUILD[..], &["--estimate"]].concat()).exits(0).prints("5x5: nothing is missing");
    fs::write(file(&sandbox, "2v3.wdl"), "spoilt").unwrap();
    fs::remove_file(sandbox.tables().join("manifest.tsv")).unwrap();
    let before = files(&sandbox.tables());
    let run = sandbox.run(&["build", "--board", "dimy", "--slice", "5v3", "--estimate", "--tsv"]).exits(0);
    let jobs: Vec<_> = rows(&run.stdout).iter().map(|row| (row[1], row[2])).collect();
    assert_eq!(jobs, [("3v2", "-"), ("4v3", "3v2"), ("5v2", "3v2"), ("5v3", "4v3,5v2")]);
    assert!(files(&sandbox.tables()) == before);
}

#[test]
fn an_estimate_counts_on_a_sweep_only_where_it_fits() {
    let sandbox = Sandbox::new();
    let build = || Build::new(sandbox.tables(), Board::SIVY, Rules::Standard).slice("4v4".parse().unwrap());
    let roomy = build().estimate().unwrap();
    assert!(build().memory(roomy.least_memory).estimate().unwrap().time > 2 * roomy.time);
}

#[test]
fn each_estimated_pair_can_be_built_alone_in_its_least_memory() {
    let sandbox = Sandbox::new();
    let estimate = sandbox.run(&[&BUILD[..], &["--estimate", "--tsv"]].concat()).exits(0).stdout;
    for row in rows(&estimate) {
        let run = sandbox.run(&["build", "--board", row[0], "--slice", row[1], "--memory", row[6]]).exits(0);
        assert_eq!(built(&run), [row[1]]);
    }
    assert_complete(&sandbox);
}

#[test]
fn a_slice_is_built_with_what_it_needs_and_no_more() {
    let sandbox = Sandbox::new();
    let build = |slice| sandbox.run(&["build", "--board", "dimy", "--slice", slice]).exits(0);
    assert_eq!(built(&build("1v4")), ["1v1", "2v1", "3v1", "4v1"]);
    assert_eq!(built(&build("3v3")), ["2v2", "3v2", "3v3"]);
    assert_eq!(files(&sandbox.tables()).len(), 2 * 11 + 1);
    assert!(built(&build("2v3")).is_empty());

    // Only a pair that is asked for needs its distances.
    fs::remove_file(file(&sandbox, "2v3.dtc")).unwrap();
    assert_eq!(built(&build("4v2")), ["4v2"]);
    assert_eq!(built(&build("3v2")), ["3v2"]);
}

#[test]
fn a_subfolder_stands_for_the_folder_that_probes_read() {
    let sandbox = Sandbox::new();
    for (stones, folder) in [("2", "built/5x5/"), ("3", "built/5x5/standard"), ("4", "built/9x5")] {
        sandbox.run(&["build", "--board", "dimy", "--stones", stones, "--tables", folder]).exits(0);
        sandbox.run(&["probe", "5/5/4W/5/1B3 w", "--tables", folder]).exits(0).prints("dtc       7");
    }
    Build::new(file(&sandbox, ""), Board::DIMY, Rules::Standard).stones(6).run().unwrap();
    assert_complete(&sandbox);
}

#[test]
fn an_absurd_request_is_refused_and_can_be_estimated() {
    let sandbox = Sandbox::new();
    for (request, beyond_counting) in [
        (["sivy", "--stones", "all"], false),
        (["sivy", "--slice", "1v22"], false),
        (["catat", "--stones", "all"], true),
        (["13x5", "--slice", "32v32"], true),
    ] {
        let args = [&["build", "--board"], &request[..]].concat();
        let refused = sandbox.run(&args).exits(1).says("more than this machine has");
        assert_eq!(refused.stderr.contains("needs more than 18.4 EB"), beyond_counting);
        let estimate = sandbox.run(&[&args[..], &["--estimate"]].concat()).exits(0).prints("this machine has");
        assert_eq!(estimate.stdout.contains("It needs over 18.45 EB"), beyond_counting);
    }
    sandbox.run(&["build", "--slice", "11v1", "--estimate"]).exits(0).prints("from 11v1 on");
    assert!(!sandbox.run(&["build", "--stones", "11", "--estimate"]).exits(0).stdout.contains("No machine"));
    for [board, slice, largest] in [["sivy", "32v32", "22v22"], ["1x3", "2v1", "1v1"]] {
        for more in [&[][..], &["--estimate"]] {
            let run = sandbox.run(&[&["build", "--board", board, "--slice", slice], more].concat());
            run.exits(2).says(&format!("no slice {slice}: its largest is {largest}"));
        }
    }
    sandbox.run(&["build", "--slice", "33v1"]).exits(2).says("not a slice");
    sandbox.run(&["build", "--stones", "1"]).exits(2).says("at least 2");
    assert!(!sandbox.tables().exists());
}

#[test]
fn the_smallest_board_has_one_pair() {
    for more in [&[][..], &["--stones", "all"], &["--stones", "4000000000"]] {
        assert_eq!(built(&Sandbox::new().run(&[&["build", "--board", "1x3"], more].concat()).exits(0)), ["1v1"]);
    }
}
