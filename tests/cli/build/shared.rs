//! Several processes in one folder.

use std::{fs, thread};

use super::{BUILD, LAST_PAIR, PAIRS, Running, assert_complete, built, file, finished, hold};
use crate::stats::rows;
use crate::support::Sandbox;

#[test]
fn two_builds_divide_the_pairs_while_probes_go_on() {
    let (sandbox, whole) = (Sandbox::new(), finished());
    let stats = whole.run(&["stats", "--board", "dimy", "--tsv"]).exits(0).stdout;
    let positions = rows(&stats).iter().map(|row| row[5]).collect::<Vec<_>>().join("\n");
    let right = whole.feed(&["probe", "--batch", "-"], &positions).exits(0).stdout;
    let probe = || {
        let run = sandbox.feed(&["probe", "--batch", "-"], &positions);
        assert!(matches!(run.status, Some(0 | 3)) && run.stdout.lines().count() == right.lines().count(), "{run:?}");
        for (line, right) in run.stdout.lines().zip(right.lines()) {
            // The book, or a turn into the smaller tables, may give the value before its own table gives the dtc.
            let is_value = line.strip_suffix('-').is_some_and(|value| right.starts_with(value));
            assert!(line == right || is_value || line.ends_with("\tunknown\t-"), "{line} for {right}");
        }
        run
    };

    let (first, last) = (hold(&sandbox, "1v1"), hold(&sandbox, LAST_PAIR));
    let mut builds = [(); 2].map(|()| Running::start(&mut sandbox.command(&BUILD)));
    builds.iter_mut().for_each(|build| build.until("waiting for another build to finish 1v1"));
    drop(first);
    thread::scope(|scope| {
        let waiter = scope.spawn(|| {
            builds.iter_mut().for_each(|build| build.until(&format!("[{}/{PAIRS}]", PAIRS - 1)));
        });
        while !waiter.is_finished() {
            probe();
        }
    });
    assert_eq!(probe().stdout.matches("\t-\n").count(), 2, "only the last pair is missing");
    drop(last);

    let runs = builds.map(|build| build.end().exits(0));
    assert_eq!(runs.iter().map(|run| built(run).len()).sum::<usize>(), PAIRS, "{runs:#?}");
    assert_eq!(probe().exits(0).stdout, right);
    assert_complete(&sandbox);
}

#[test]
fn a_build_works_around_a_claimed_pair_and_takes_it_over_when_it_is_dropped() {
    let sandbox = Sandbox::new();
    let (claim, mut build) = (hold(&sandbox, "3v2"), Running::start(&mut sandbox.command(&BUILD)));
    build.until("waiting for another build to finish 3v2");
    fs::write(file(&sandbox, "3v2.dtc.part"), "what a killed build left").unwrap();
    drop(claim);
    assert_eq!(built(&build.end().exits(0))[4..], ["4v1", "5v1", "3v2", "3v3", "4v2"]);
    assert_complete(&sandbox);
}
