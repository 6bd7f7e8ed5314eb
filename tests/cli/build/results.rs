//! The tables depend on nothing but the board, the rules and the slice.

use fanorona::{Board, Build, BuildError, Position, Rules, Tablebase};

use super::{BUILD, assert_complete, assert_same, files};
use crate::stats::larger_tables;
use crate::support::{Run, Sandbox};

#[test]
fn threads_and_instructions_do_not_change_the_bytes() {
    // Sivy's 3v2 is large enough to be shared out, and has distances that do not fit the solver's bytes.
    let requests = [
        ["sivy", "standard", "3v2"],
        ["dimy", "forced-chain", "3v3"],
        ["dimy", "approach-only", "3v2"],
        ["3x3", "single-capture", "4v4"],
    ];
    let folders = [("1", ""), ("2", ""), ("8", ""), ("2", "1")].map(|(threads, portable)| {
        let sandbox = Sandbox::new();
        for [board, rules, slice] in requests {
            let args = ["build", "--board", board, "--rules", rules, "--slice", slice, "--threads", threads];
            Run::of(sandbox.command(&args).env("FANORONA_PORTABLE", portable)).exits(0);
        }
        files(&sandbox.tables())
    });
    assert_eq!(folders[0].len(), 2 * (8 + 9 + 8 + 16) + 1);
    folders[1..].iter().for_each(|folder| assert_same(folder, &folders[0]));
}

#[test]
fn the_least_memory_and_plenty_give_the_same_bytes() {
    let (least, plenty) = (Sandbox::new(), Sandbox::new());
    let build = |sandbox: &Sandbox, bytes| {
        Build::new(sandbox.tables(), Board::DIMY, Rules::Standard).slice("4v2".parse().unwrap()).memory(bytes)
    };
    let roomy = build(&plenty, 1 << 30).estimate().unwrap();
    let needed = roomy.least_memory;
    assert!(roomy.memory > needed, "spare memory is put to use");
    assert_eq!(build(&least, needed).estimate().unwrap().memory, needed);
    assert!(matches!(build(&least, needed - 1).run(), Err(BuildError::Memory { .. })));
    for (sandbox, bytes) in [(&least, needed), (&plenty, 1 << 30)] {
        build(sandbox, bytes).run().unwrap();
        sandbox.run(&BUILD).exits(0);
        assert_complete(sandbox);
    }
}

#[test]
fn a_build_in_stages_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    for slice in ["1v4", "2v3", "4v2"] {
        sandbox.run(&["build", "--board", "dimy", "--slice", slice]).exits(0);
    }
    sandbox.run(&BUILD).exits(0);
    assert_complete(&sandbox);
}

#[test]
fn distances_above_44_count_down_turn_by_turn() {
    let sandbox = Sandbox::new();
    sandbox.run(&["build", "--board", "catat", "--stones", "3"]).exits(0);
    for (sandbox, position) in [(larger_tables(), "WW7/9/3B5/1B7/4W4 w"), (sandbox, "13/3W9/13/13/BB11 w")] {
        let (tables, position) = (Tablebase::open(sandbox.tables()).unwrap(), position.parse::<Position>().unwrap());
        assert_eq!(tables.probe(&position, Rules::Standard).unwrap().dtc, Some(45));
        let line = tables.best_line(&position, Rules::Standard).unwrap().turns;
        let distances: Vec<u16> = line.iter().take(44).filter_map(|turn| turn.dtc).collect();
        assert_eq!(distances, (1..45).rev().collect::<Vec<u16>>());
        assert_eq!(line.iter().position(|turn| turn.turn.is_capture()), Some(44));
    }
}
