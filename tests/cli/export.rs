//! `export`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fanorona::{Board, Build, Color, Position, Rules};

use crate::support::{Run, Sandbox};

fn built(board: Board, rules: Rules, stones: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    Build::new(sandbox.tables(), board, rules).stones(stones).run().unwrap();
    sandbox
}

fn column(text: &str, number: usize) -> impl Iterator<Item = &str> {
    text.lines().map(move |line| line.split('\t').nth(number).unwrap())
}

#[test]
fn the_classes_of_sivy_have_their_known_counts() {
    let sandbox = built(Board::SIVY, Rules::Standard, 4);
    for slice in ["1v1", "2v1", "1v2", "2v2", "1v3"] {
        let row = include_str!("../data/sivy-all.tsv").lines().find(|row| row.starts_with(slice)).unwrap();
        let known: Vec<usize> = row.split('\t').skip(4).take(3).map(|count| count.parse().unwrap()).collect();
        let lines = sandbox.run(&["export", "--slice", slice, "--count", "all"]).exits(0).stdout;
        let counts = ["win", "draw", "loss"].map(|value| column(&lines, 1).filter(|&it| it == value).count());
        assert_eq!(counts[..], known, "{slice}");
    }
}

#[test]
fn lines_are_those_of_a_batch_in_the_documented_order() {
    for (board, rules, slice) in
        [("dimy", Rules::Standard, "2v2"), ("5x3", Rules::ApproachOnly, "3v1"), ("catat", Rules::ForcedChain, "1v1")]
    {
        let sandbox = built(board.parse().unwrap(), rules, slice.parse::<fanorona::Slice>().unwrap().stones());
        let name = rules.to_string();
        let export = |more: &[&str]| {
            sandbox
                .run(&[&["export", "--board", board, "--rules", &name, "--slice", slice], more].concat())
                .exits(0)
                .stdout
        };
        let all = export(&["--count", "all", "--threads", "3"]);
        assert_eq!(all, export(&["--count", "all", "--threads", "1"]));
        let input = column(&all, 0).collect::<Vec<_>>().join("\n");
        assert_eq!(sandbox.feed(&["probe", "--batch", "-", "--rules", &name], input).exits(0).stdout, all);

        let positions: Vec<Position> = column(&all, 0).map(|text| text.parse().unwrap()).collect();
        let number = |position: &Position, color: Color| -> u128 {
            let points = position.board().points().enumerate();
            points.filter(|&(_, point)| position.stone_at(point) == Some(color)).map(|(bit, _)| 1 << bit).sum()
        };
        let keys: Vec<_> = positions.iter().map(|it| (number(it, Color::Black), number(it, Color::White))).collect();
        assert!(keys.is_sorted_by(|one, next| one < next));
        assert!(positions.iter().all(|position| position.side_to_move() == Color::White));

        let is_quiet = |position: &Position| !position.turns(rules).iter().any(|turn| turn.is_capture());
        let quiet = all.lines().zip(&positions).filter(|(_, position)| is_quiet(position)).map(|(line, _)| line);
        assert!(export(&[]).lines().eq(quiet));
    }
}

#[test]
fn what_is_missing_or_impossible_is_named() {
    let sandbox = built(Board::DIMY, Rules::Standard, 3);
    let export = |slice| sandbox.run(&["export", "--board", "dimy", "--slice", slice]);
    export("2v2").exits(3).says("2v2.wdl is missing").says("build --board dimy --slice 2v2");
    export("13v1").exits(2).says("no slice 13v1");
    sandbox.run(&["export"]).exits(2).says("--slice");
    fs::remove_file(sandbox.tables().join("5x5/standard/2v1.dtc")).unwrap();
    export("2v1").exits(0).says("distances").prints("win\t-");
    fs::remove_file(sandbox.tables().join("5x5/standard/1v1.wdl")).unwrap();
    sandbox
        .run(&["export", "--board", "dimy", "--slice", "1v2", "--count", "all"])
        .exits(3)
        .says("1v1.wdl")
        .says("build --board dimy --slice 1v2");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = built(Board::SIVY, Rules::Standard, 3);
    let mut command = sandbox.command(&["export", "--slice", "2v1"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("9/9/9/9/B"), "{first}");
    assert_eq!(Run::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}
