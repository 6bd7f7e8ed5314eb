//! `stats`, against the reference figures.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::LazyLock;

use fanorona::{Board, Color, Point, Position, Rules, Slice, Tablebase, Value};

use crate::support::{Files, Sandbox, files};

const SIVY_ALL: &str = include_str!("../data/sivy-all.tsv");
const QUIET: [(&str, &str); 2] =
    [("9x5", include_str!("../data/sivy-quiet.tsv")), ("5x5", include_str!("../data/dimy-quiet.tsv"))];

/// A sandbox with sivy's tables to 5 stones and dimy's to 7.
pub fn larger_tables() -> Sandbox {
    static FILES: LazyLock<Files> = LazyLock::new(|| {
        let sandbox = Sandbox::new();
        sandbox.run(&["build", "--board", "sivy", "--stones", "5"]).exits(0);
        sandbox.run(&["build", "--board", "dimy", "--stones", "7"]).exits(0);
        files(&sandbox.tables())
    });
    Sandbox::holding(&FILES)
}

/// The fields of each line under the header.
pub fn rows(tsv: &str) -> Vec<Vec<&str>> {
    tsv.lines().skip(1).map(|line| line.split('\t').collect()).collect()
}

fn stats(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.run(&[&["stats", "--tsv"], args].concat()).exits(0).stdout
}

#[test]
fn all_and_classes_are_the_reference_counts() {
    let sandbox = larger_tables();
    for (count, columns) in [("all", 1..4), ("classes", 4..7)] {
        let ours = stats(&sandbox, &["--stones", "5", "--count", count]);
        let ours: Vec<_> = rows(&ours).iter().map(|row| (row[0], row[1..4].to_vec())).collect();
        let theirs: Vec<_> = rows(SIVY_ALL).iter().map(|row| (row[0], row[columns.clone()].to_vec())).collect();
        assert_eq!(ours, theirs);
    }
}

#[test]
fn the_paper_leaves_out_positions_equal_to_their_half_turn() {
    let sandbox = larger_tables();
    let tables = Tablebase::open(sandbox.tables()).unwrap();
    let ours = stats(&sandbox, &["--count", "classes"]);
    assert_eq!(rows(&ours).len(), rows(SIVY_ALL).len());
    for (ours, reference) in rows(&ours).iter().zip(rows(SIVY_ALL)) {
        let slice: Slice = ours[0].parse().unwrap();
        let classes = half_turn_classes(slice);
        let values: Vec<Value> = classes.iter().map(|it| tables.value(it, Rules::Standard).unwrap()).collect();
        for (column, value) in (1..).zip([Value::Win, Value::Draw, Value::Loss]) {
            let left_out = values.iter().filter(|&&other| other == value).count();
            let paper = ours[column].parse::<usize>().unwrap() - left_out;
            assert_eq!(paper.to_string(), reference[column + 6], "{slice} {value}");
        }
    }
}

/// One of each class of sivy positions that a half turn leaves unchanged.
fn half_turn_classes(slice: Slice) -> Vec<Position> {
    // Numbered row by row, a point `n` faces `44 - n`. A side holds whole pairs, and the centre if it is odd.
    let sides = |stones: u32| -> Vec<BTreeSet<usize>> {
        let mut sides = BTreeSet::from([BTreeSet::from_iter((stones % 2 == 1).then_some(22))]);
        for _ in 0..stones / 2 {
            let grow = |side: BTreeSet<usize>| (0..22).map(move |n| &side | &BTreeSet::from([n, 44 - n]));
            sides = sides.into_iter().flat_map(grow).collect();
        }
        sides.into_iter().filter(|side| side.len() == stones as usize).collect()
    };
    let mirrored = |side: &BTreeSet<usize>| -> BTreeSet<usize> { side.iter().map(|n| n / 9 * 9 + 8 - n % 9).collect() };
    let mut classes = Vec::new();
    for white in sides(slice.mover()) {
        for black in sides(slice.opponent()) {
            if white.is_disjoint(&black) && (&white, &black) <= (&mirrored(&white), &mirrored(&black)) {
                let stones = white.iter().map(|n| (n, Color::White)).chain(black.iter().map(|n| (n, Color::Black)));
                let stones = stones.map(|(n, color)| (Point::new(n % 9, n / 9).unwrap(), color));
                classes.push(Position::new(Board::SIVY, stones, Color::White).unwrap());
            }
        }
    }
    classes
}

#[test]
fn quiet_counts_are_the_reference_counts_and_the_examples_are_that_long() {
    let sandbox = larger_tables();
    let tables = Tablebase::open(sandbox.tables()).unwrap();
    for ((board, reference), slices) in QUIET.into_iter().zip([10, 21]) {
        let ours = stats(&sandbox, &["--board", board]);
        assert_eq!((ours.lines().next(), rows(&ours).len()), (reference.lines().next(), slices));
        for (ours, theirs) in rows(&ours).iter().zip(rows(reference)) {
            assert_eq!(ours[..5], theirs[..5]);
            for example in [ours[5], theirs[5]] {
                let position: Position = example.parse().unwrap();
                let dtc = tables.probe(&position, Rules::Standard).unwrap().dtc;
                assert_eq!((position.slice(), dtc), (ours[0].parse().ok(), ours[4].parse().ok()), "{example}");
            }
        }
    }
}

#[test]
fn the_projects_manifest_has_the_reference_counts() {
    let manifest = rows(include_str!("../../tables/manifest.tsv"));
    for (board, reference) in QUIET {
        let listed = manifest.iter().filter(|row| row[..2] == [board, "standard"]);
        let listed: BTreeMap<Slice, _> = listed.map(|row| (row[2].parse().unwrap(), &row[2..7])).collect();
        for theirs in rows(reference) {
            let slice: Slice = theirs[0].parse().unwrap();
            match listed.get(&slice) {
                Some(&ours) => assert_eq!(*ours, theirs[..5], "{board}"),
                None => assert!(slice.stones() > 6, "the manifest lacks {board} {slice}"),
            }
        }
    }
}

#[test]
fn counts_agree_with_single_probes_on_any_board_and_rules() {
    let sandbox = Sandbox::new();
    for (size, name) in [("3x3", "standard"), ("5x3", "approach-only"), ("1x5", "forced-chain"), ("13x5", "standard")] {
        let place = ["--board", size, "--rules", name];
        sandbox.run(&[&["build", "--slice", "2v1"], &place[..]].concat()).exits(0);
        let (board, rules): (Board, Rules) = (size.parse().unwrap(), name.parse().unwrap());
        let (tables, points) = (Tablebase::open(sandbox.tables()).unwrap(), board.points().collect::<Vec<_>>());
        let (mut counts, mut longest) = ([0; 3], None);
        for (at, &one) in points.iter().enumerate() {
            for &other in &points[..at] {
                for &lone in points.iter().filter(|&&point| point != one && point != other) {
                    let stones = [(lone, Color::White), (one, Color::Black), (other, Color::Black)];
                    let probe = tables.probe(&Position::new(board, stones, Color::White).unwrap(), rules).unwrap();
                    counts[probe.value as usize] += 1;
                    longest = longest.max(probe.dtc);
                }
            }
        }
        let ours = stats(&sandbox, &[&["--slice", "1v2", "--count", "all"], &place[..]].concat());
        let expected = [counts[2], counts[1], counts[0], longest.unwrap().into()].map(|n: u64| n.to_string());
        assert_eq!(rows(&ours)[0][1..5], expected, "{size} {name}");
    }
}

#[test]
fn a_capture_is_the_longest_ending_where_no_quiet_position_lasts_a_turn() {
    let sandbox = Sandbox::new();
    sandbox.run(&["build", "--board", "3x1"]).exits(0);
    assert_eq!(rows(&stats(&sandbox, &["--board", "3x1"]))[0][..5], ["1v1", "0", "0", "2", "0"]);
    let all = stats(&sandbox, &["--board", "3x1", "--count", "all"]);
    assert_eq!(rows(&all), [["1v1", "4", "0", "2", "1", "BW1 w"]]);
}

#[test]
fn the_plain_form_is_aligned_and_lists_what_is_installed() {
    let run = Sandbox::with_tables().run(&["stats"]).exits(0);
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert_eq!(lines.len(), 7);
    assert_eq!(lines[0], "slice     wins    draws   losses  longest dtc  a position that long");
    assert!(lines[5].starts_with("2v2    122,367  253,722   64,829           30  "), "{run:?}");
}

#[test]
fn a_missing_table_exits_3_with_the_command_that_builds_it() {
    let sandbox = Sandbox::new();
    let folder = sandbox.tables().display().to_string();
    sandbox.run(&["stats"]).exits(3).says(&folder).says("`fanorona build --board sivy`");
    let args = ["stats", "--board", "dimy", "--rules", "forced-chain", "--stones", "3", "--slice", "2v2"];
    let run = sandbox.run(&args).exits(3).says(&folder);
    assert_eq!(run.stdout, "");
    let command: Vec<&str> = run.stderr.split('`').nth(1).unwrap().split(' ').skip(1).collect();
    sandbox.run(&command).exits(0);
    assert_eq!(sandbox.run(&args).exits(0).stdout.lines().count(), 5);
    sandbox.run(&["stats", "--slice", "23v1"]).exits(2).says("no slice 23v1");
}

#[test]
fn no_count_rests_on_a_missing_or_damaged_table() {
    let (sandbox, args) = (Sandbox::with_tables(), ["stats", "--slice", "2v2", "--count", "all"]);
    let smaller = sandbox.tables().join("9x5/standard/1v2.wdl");
    fs::write(&smaller, "FANORONA").unwrap();
    assert!(!sandbox.run(&args).exits(1).says("1v2.wdl is cut short").stdout.contains("2v2"));
    sandbox.run(&["stats"]).exits(1).says("rebuild it with `fanorona build --board sivy --slice 1v2`");
    fs::remove_file(smaller).unwrap();
    assert!(!sandbox.run(&args).exits(3).says("--slice 1v2").stdout.contains("2v2"));
}
