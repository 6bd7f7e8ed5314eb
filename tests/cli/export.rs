//! `export`, and the counts by distance of `stats`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use fanorona::{Board, Build, Color, Position, Probe, Rules, Slice, Tablebase, Value};
use serde_json::{Value as Json, json};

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
    export("2v2").exits(3).says("2v2.wdl is not in").says("build --board dimy --slice 2v2");
    export("13v1").exits(2).says("no slice 13v1");
    sandbox.run(&["export"]).exits(2).says("--slice");
    fs::remove_file(sandbox.tables().join("5x5/standard/2v1.dtc")).unwrap();
    export("2v1").exits(0).says("distances").prints("win\t-");
    sandbox.run(&["export", "--board", "dimy", "--slice", "2v1", "--dtc", "3"]).exits(3).says("2v1.dtc");
    let stats = sandbox.run(&["stats", "--board", "dimy", "--slice", "2v1", "--json"]).exits(0);
    stats.says("distances").prints(r#""wins":3580"#).prints(r#""wins_by_dtc":null"#);
    for (option, text) in [("--dtc", "9..3"), ("--dtc", "1-5"), ("--dtc", ""), ("--dtc", "70000"), ("--value", "won")] {
        sandbox.run(&["export", "--slice", "2v1", option, text]).exits(2).says("give ");
    }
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

/// What a plain loop finds of one symmetry class.
struct PlainClass {
    position: Position,
    probe: Probe,
    weight: u64,
    is_quiet: bool,
    is_zugzwang: bool,
    has_only_turn: bool,
}

/// Probes every position of a slice, and gives its classes in the order of `export`.
fn plain_classes(tables: &Tablebase, board: Board, rules: Rules, slice: Slice) -> Vec<PlainClass> {
    let sets = |size| (0..1u128 << board.points().count()).filter(move |set| set.count_ones() == size);
    let (movers, mut weights) = (Vec::from_iter(sets(slice.mover())), BTreeMap::new());
    for opponent in sets(slice.opponent()) {
        for &mover in movers.iter().filter(|&&mover| mover & opponent == 0) {
            let least = Position::from_bitboards(board, mover, opponent, Color::White).unwrap().canonical();
            weights.entry((least.bitboards().1, least.bitboards().0)).or_insert((least, 0)).1 += 1;
        }
    }
    let value = |position: &Position| tables.value(position, rules).unwrap();
    let class = |(position, weight): (Position, u64)| {
        let (probe, turns) = (tables.probe(&position, rules).unwrap(), position.turns(rules));
        let results = BTreeSet::from_iter(turns.iter().map(|turn| (-value(&turn.after()), turn.after().bitboards())));
        let keeping = results.iter().filter(|(value, _)| *value == probe.value).count();
        let is_quiet = !turns.iter().any(|turn| turn.is_capture());
        let has_only_turn = probe.value != Value::Loss && keeping == 1 && results.len() > 1;
        PlainClass {
            position,
            probe,
            weight,
            is_quiet,
            is_zugzwang: -value(&position.passed()) > probe.value,
            has_only_turn,
        }
    };
    weights.into_values().map(class).collect()
}

#[test]
fn filters_weights_and_distributions_are_those_of_a_plain_loop() {
    type Wanted = fn(&PlainClass) -> bool;
    let filters: [(&str, Wanted); 6] = [
        ("", |class| class.is_quiet),
        ("--zugzwang", |class| class.is_quiet && class.is_zugzwang),
        ("--count all", |_| true),
        // So little memory makes the memo of values overwrite itself.
        ("--count all --zugzwang --memory 4KB", |class| class.is_zugzwang),
        ("--count all --only-turn", |class| class.has_only_turn),
        ("--count all --only-turn --value win --dtc 1..3", |class| {
            class.has_only_turn && class.probe.value == Value::Win && matches!(class.probe.dtc, Some(1..=3))
        }),
    ];
    let games = [("5x3", "standard", "3v2"), ("5x3", "approach-only", "2v2"), ("3x3", "forced-chain", "3v3")];
    for (board, rules, slice) in games {
        let sandbox = Sandbox::new();
        let run = |command: &str| -> Vec<Json> {
            let line = format!("{command} --board {board} --rules {rules} --slice {slice}");
            let printed = sandbox.run(&Vec::from_iter(line.split_whitespace())).exits(0).stdout;
            printed.lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
        };
        run("build --dte");
        let tables = Tablebase::open(sandbox.tables()).unwrap();
        let classes = plain_classes(&tables, board.parse().unwrap(), rules.parse().unwrap(), slice.parse().unwrap());
        for (options, is_wanted) in filters {
            let object = |PlainClass { position, probe, weight, .. }: &PlainClass| json!({"fen": position.to_string(), "value": probe.value.name(), "dtc": probe.dtc, "dte": probe.dte, "weight": weight});
            let expected = Vec::from_iter(classes.iter().filter(|class| is_wanted(class)).map(object));
            assert!(
                !expected.is_empty() && run(&format!("export --json {options}")) == expected,
                "{board} {rules} {options}"
            );
        }
        assert_eq!(run("export --json --limit 7"), run("export --json")[..7]);

        // Captures are swept if there is the memory, and otherwise searched.
        for count in ["quiet", "all", "classes", "all --memory 1KB", "classes --memory 1KB"] {
            let stats = &run(&format!("stats --json --count {count}"))[0];
            for (value, name) in [(Value::Win, "wins"), (Value::Draw, "draws"), (Value::Loss, "losses")] {
                let (mut total, mut by_dtc) = (0, Vec::new());
                for class in classes.iter().filter(|it| it.probe.value == value && (it.is_quiet || count != "quiet")) {
                    let times = if count.starts_with("classes") { 1 } else { class.weight };
                    total += times;
                    if let Some(dtc) = class.probe.dtc.map(usize::from) {
                        by_dtc.resize(by_dtc.len().max(dtc + 1), 0);
                        by_dtc[dtc] += times;
                    }
                }
                let by_dtc = json!((value != Value::Draw).then_some(by_dtc));
                assert_eq!(
                    (&stats[name], &stats[format!("{name}_by_dtc")]),
                    (&json!(total), &by_dtc),
                    "{board} {count}"
                );
            }
        }
    }
}
