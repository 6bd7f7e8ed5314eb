//! `verify`. Tables that lie with valid checksums are forged in the library's own tests.

use std::fs;
use std::path::PathBuf;

use fanorona::{Board, Build, Rules};

use crate::support::{Run, Sandbox};

/// Three tables of dimy, one of sivy, and one of dimy under other rules.
fn built() -> Sandbox {
    let sandbox = Sandbox::new();
    for (board, rules, stones) in
        [(Board::DIMY, Rules::Standard, 3), (Board::SIVY, Rules::Standard, 2), (Board::DIMY, Rules::ApproachOnly, 2)]
    {
        Build::new(sandbox.tables(), board, rules).stones(stones).run().unwrap();
    }
    sandbox
}

fn file(sandbox: &Sandbox, name: &str) -> PathBuf {
    sandbox.tables().join("5x5/standard").join(name)
}

fn verify(sandbox: &Sandbox, options: &str) -> Run {
    sandbox.run(&["verify"].into_iter().chain(options.split_whitespace()).collect::<Vec<_>>())
}

#[test]
fn options_choose_the_tables_and_the_depth() {
    let sandbox = built();
    for (options, summary) in [
        ("", "5 tables passed the full check"),
        ("--quick", "5 tables passed the quick check"),
        ("--sample 10 --seed 3", "5 tables passed the sampled check"),
        ("--rules standard", "4 tables"),
        ("--board dimy", "3 tables"),
        ("--board dimy --rules approach-only", "1 table"),
        ("--stones 2", "3 tables"),
        ("--board dimy --slice 1v2", "1 table"),
        ("--board dimy --slice 1v2 --stones 2 --threads 1 --memory 100M", "2 tables"),
    ] {
        let run = verify(&sandbox, options).exits(0);
        assert!(run.stdout.lines().last().unwrap().starts_with(summary), "{options}: {run:#?}");
    }
    sandbox.run(&["--rules", "standard", "verify"]).exits(0).prints("4 tables");
    verify(&sandbox, "--sample 10").prints("5x5/standard/2v1").prints("of 10 sampled positions");
}

#[test]
fn nothing_to_verify_is_no_success() {
    for options in ["", "--quick", "--sample 5"] {
        verify(&Sandbox::new(), options).exits(3).says("no table to verify").says("fanorona build");
    }
    verify(&built(), "--board 7x5").exits(3);
}

#[test]
fn a_table_that_is_asked_for_or_needed_must_be_there() {
    let sandbox = built();
    verify(&sandbox, "--board dimy --stones 4").exits(3).says("3v1.wdl is missing").says("only 3 of 6");
    verify(&sandbox, "--board dimy --slice 2v2 --quick").exits(3).says("2v2.wdl is missing");
    fs::remove_file(file(&sandbox, "1v1.wdl")).unwrap();
    verify(&sandbox, "--board dimy").exits(3).says("1v1.wdl is missing").says("only 0 of 2");
    verify(&sandbox, "--board dimy --sample 5").exits(3).says("1v1.wdl is missing");
    // The manifest still lists it.
    verify(&sandbox, "--board dimy --stones all --quick").exits(0).prints("2 tables");
}

#[test]
fn every_damaged_file_is_named() {
    let sandbox = built();
    for name in ["2v1.dtc", "1v2.wdl"] {
        let mut bytes = fs::read(file(&sandbox, name)).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(file(&sandbox, name), bytes).unwrap();
    }
    for options in ["", "--quick", "--sample 5", "--board dimy --stones 4"] {
        let run = verify(&sandbox, options).exits(1).says("2v1.dtc is damaged").says("1v2.wdl is damaged");
        run.says("build --board dimy --slice 2v1").prints("5x5/standard/1v1");
    }
}

#[test]
fn values_without_distances_are_not_called_proved() {
    let sandbox = built();
    fs::remove_file(file(&sandbox, "1v2.dtc")).unwrap();
    verify(&sandbox, "").exits(3).prints("values only").says("2 of 5 tables are consistent but not proved");
    verify(&sandbox, "--quick").exits(0).prints("checksums of values only");
    verify(&sandbox, "--sample 50").exits(0).prints("values only of 50 sampled");
}

#[test]
fn a_manifest_may_be_absent_but_not_damaged() {
    let sandbox = built();
    fs::write(sandbox.tables().join("manifest.tsv"), "something else\n").unwrap();
    verify(&sandbox, "--quick").exits(1).says("manifest.tsv is damaged");
    fs::remove_file(sandbox.tables().join("manifest.tsv")).unwrap();
    verify(&sandbox, "--quick").exits(0).prints("in no manifest");
}

#[test]
fn bad_requests_are_refused() {
    let sandbox = built();
    for options in ["--sample 0", "--quick --sample 5", "--seed 1", "--stones 1", "--board dimy --slice 13v1"] {
        verify(&sandbox, options).exits(2);
    }
    verify(&sandbox, "--memory 1M").exits(1).says("of memory").says("--sample");
}

#[test]
fn a_quick_check_warns_of_a_table_lost_below_others() {
    let sandbox = Sandbox::with_tables();
    assert!(!sandbox.run(&["verify", "--quick"]).exits(0).stderr.contains("warning"));
    fs::remove_file(sandbox.tables().join("5x5/standard/2v1.wdl")).unwrap();
    sandbox.run(&["verify", "--quick"]).exits(0).says("2v1.wdl is missing");
}
