//! `build --dte` keeps every promise of the plain build.

use std::fs;
use std::sync::LazyLock;

use super::{Running, assert_same, built, file, hold};
use crate::stats::rows;
use crate::support::{Files, Run, Sandbox, files};

const PLAIN: [&str; 5] = ["build", "--board", "dimy", "--stones", "5"];
const ENDS: [&str; 6] = ["build", "--board", "dimy", "--stones", "5", "--dte"];
const PAIRS: [&str; 6] = ["1v1", "2v1", "2v2", "3v1", "3v2", "4v1"];

/// What `ENDS` writes in an empty folder when it is left alone.
static WHOLE: LazyLock<Files> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    assert_eq!(built(&sandbox.run(&ENDS).exits(0)), PAIRS.repeat(2));
    files(&sandbox.tables())
});

/// A sandbox in which `PLAIN` has run.
fn with_values() -> Sandbox {
    let mut plain = WHOLE.clone();
    plain.retain(|path, _| path.extension().unwrap() != "dte" && !path.ends_with("ends.tsv"));
    Sandbox::holding(&plain)
}

#[test]
fn they_are_added_to_values_that_stay_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.run(&PLAIN).exits(0);
    assert_same(&files(&sandbox.tables()), &files(&with_values().tables()));
    assert_eq!(
        built(&sandbox.run(&["build", "--board", "dimy", "--slice", "1v3", "--dte"]).exits(0)),
        ["1v1", "2v1", "3v1"]
    );
    assert_eq!(built(&sandbox.run(&ENDS).exits(0)), ["2v2", "3v2", "4v1"]);
    assert!(built(&sandbox.run(&ENDS).exits(0)).is_empty());
    assert_same(&files(&sandbox.tables()), &WHOLE);
}

#[test]
fn threads_instructions_and_memory_do_not_change_the_bytes() {
    let args = ["build", "--board", "5x3", "--slice", "5v4", "--dte"];
    let refused = Sandbox::new().run(&[&args[..], &["--threads", "1", "--memory", "1M"]].concat()).exits(1).stderr;
    let least = refused.split("--memory ").nth(1).unwrap().split(',').next().unwrap();
    let folders = [("1", "", least), ("8", "", "1G"), ("2", "1", "1G")].map(|(threads, portable, memory)| {
        let (sandbox, args) = (Sandbox::new(), [&args[..], &["--threads", threads, "--memory", memory]].concat());
        Run::of(sandbox.command(&args).env("FANORONA_PORTABLE", portable)).exits(0);
        files(&sandbox.tables())
    });
    assert_eq!(folders[0].len(), 3 * 24 + 2);
    folders[1..].iter().for_each(|folder| assert_same(folder, &folders[0]));
}

#[test]
fn each_estimated_pair_can_be_built_alone_in_its_least_memory() {
    let sandbox = with_values();
    fs::remove_file(file(&sandbox, "2v3.wdl")).unwrap();
    let before = files(&sandbox.tables());
    let estimate = sandbox.run(&[&ENDS[..], &["--estimate", "--tsv"]].concat()).exits(0).stdout;
    assert_same(&files(&sandbox.tables()), &before);
    assert_eq!(
        rows(&estimate).iter().map(|row| row[2]).collect::<Vec<_>>(),
        ["-", "1v1", "2v1", "2v1", "2v2,3v1", "3v1"]
    );
    for row in rows(&estimate) {
        let run = sandbox.run(&["build", "--board", row[0], "--slice", row[1], "--memory", row[6], "--dte"]).exits(0);
        assert_eq!(built(&run), [row[1]].repeat(if row[1] == "3v2" { 2 } else { 1 }));
    }
    assert_same(&files(&sandbox.tables()), &WHOLE);
}

#[test]
fn damaged_ones_are_built_again_and_a_newer_release_s_are_kept() {
    let sandbox = Sandbox::holding(&WHOLE);
    let mut bytes = fs::read(file(&sandbox, "2v3.dte")).unwrap();
    bytes[300] ^= 1;
    fs::write(file(&sandbox, "2v3.dte"), &bytes).unwrap();
    fs::copy(file(&sandbox, "2v1.dtc"), file(&sandbox, "2v1.dte")).unwrap();
    fs::remove_file(sandbox.tables().join("ends.tsv")).unwrap();
    assert!(built(&sandbox.run(&PLAIN).exits(0)).is_empty());
    let run = sandbox.run(&ENDS).exits(0).says("2v3.dte is damaged").says("2v1.dte is misplaced");
    assert_eq!(built(&run), ["2v1", "3v2"]);
    assert_same(&files(&sandbox.tables()), &WHOLE);

    bytes[8] = 200;
    fs::write(file(&sandbox, "2v3.dte"), &bytes).unwrap();
    sandbox.run(&ENDS).exits(1).says("2v3.dte has format version 200");
    assert_eq!(fs::read(file(&sandbox, "2v3.dte")).unwrap(), bytes);
}

#[test]
fn builds_share_a_folder_and_go_on_after_a_kill() {
    let sandbox = with_values();
    let claim = hold(&sandbox, "3v2");
    let [mut killed, mut other] = [(); 2].map(|()| Running::start(&mut sandbox.command(&ENDS)));
    killed.until("waiting for another build to finish 3v2");
    other.until("waiting for another build to finish 3v2");
    killed.child.kill().unwrap();
    let killed = killed.end();
    fs::write(file(&sandbox, "3v2.dte.part"), "what a killed build left").unwrap();
    drop(claim);
    assert!(built(&other.end().exits(0)).iter().all(|pair| !built(&killed).contains(pair)));
    assert_same(&files(&sandbox.tables()), &WHOLE);
}
