//! The promised routes.

use std::fs;

use fanorona::{Position, Rules, Tablebase, Value};
use serde_json::{Value as Json, json};

use super::{Server, WON, each};
use crate::support::{Sandbox, files};

#[test]
fn probe_and_mainline_give_the_command_s_objects() {
    let sandbox = Sandbox::with_tables();
    let server = Server::start(&sandbox, &[]);
    for fen in [WON, "2W6/1W7/3B5/9/9_w", "BB3/5/1BW1B/5/5_w", "5/5/5/5/W4_b", "start"] {
        let printed = |more: &[&str]| sandbox.run(&[&["probe", "--json", fen, "--time", "0s"], more].concat()).stdout;
        assert_eq!(server.get(&format!("/probe?fen={fen}")).0.as_str().unwrap(), printed(&[]));
        assert_eq!(server.get(&format!("/mainline?fen={fen}")).0.as_str().unwrap(), printed(&["--line"]));
    }
    for spelling in [WON, "5/W4/5/1B3/2W2+w", "5%2FW4%2F5%2F1B3%2F2W2%20w"] {
        let answer = server.get(&format!("/probe?fen={spelling}")).ok();
        assert_eq!((&answer["value"], &answer["dtc"]), (&json!("win"), &json!(11)));
    }
    assert_eq!(server.get("/probe?fen=start").ok()["source"], "book");
    let beyond = |time: &str| server.get(&format!("/probe?fen=B3B/5/5/5/WWWWW_w{time}"));
    assert_eq!([&beyond("").ok()["value"], &beyond("&time=10s").ok()["value"]], ["unknown", "win"]);
    // The server keeps what it has proved.
    assert_eq!(beyond("").ok()["source"], "search");
    assert_eq!(server.get(&format!("/probe?fen={WON}&rules=single-capture")).ok()["dtc"], json!(null));
}

#[test]
fn the_server_s_options_are_the_defaults_of_requests() {
    let server = Server::start(&Sandbox::new(), &["--board", "dimy", "--rules", "approach-only"]);
    let start = server.get("/probe?fen=start").ok();
    assert_eq!(start["fen"], "BBBBB/BBBBB/BW1BW/WWWWW/WWWWW w");
    assert!(each(&start["moves"], "move").iter().all(|turn| turn.ends_with('A')));
    assert!(each(&server.get("/probe?fen=start&board=sivy&rules=standard").ok()["moves"], "move").contains(&"d3-e3W"));
    server.get("/probe?fen=2W6/1W7/3B5/9/9_w").ok();
}

#[test]
fn tables_and_stats_say_what_is_installed() {
    let sandbox = Sandbox::with_tables();
    let server = Server::start(&sandbox, &[]);
    assert_eq!(server.get("/tables").ok()["tables"].as_array().unwrap().len(), 12);
    let dimy = server.get("/tables?board=dimy").ok();
    assert_eq!(each(&dimy["tables"], "slice"), ["1v1", "2v1", "1v2", "3v1", "2v2", "1v3"]);
    assert_eq!(dimy["reach"]["stones"], 4);
    assert_eq!(dimy["reach"]["build"], "fanorona build --board dimy --stones 5");
    let longest = json!({ "dtc": 13, "fen": "5/2W2/B2B1/5/4W w" });
    let row = json!({ "slice": "2v2", "wins": 9230, "draws": 10184, "losses": 5766, "longest": longest });
    assert_eq!(server.get("/stats?board=dimy").ok()["slices"][4], row);
}

#[test]
fn with_no_tables_it_names_the_build_and_starts_none() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &["--board", "dimy"]);
    let listed = server.get("/tables").ok();
    assert_eq!((&listed["tables"], &listed["reach"]["build"]), (&json!([]), &json!("fanorona build --board dimy")));
    assert_eq!(server.get(&format!("/probe?fen={WON}&build=true&tables=elsewhere")).ok()["value"], "unknown");
    server.get("/app/puzzles").refuses(404, "are not in");
    assert!(files(sandbox.path()).is_empty());

    sandbox.run(&["build", "--board", "dimy", "--stones", "3"]).exits(0);
    assert_eq!(server.get(&format!("/probe?fen={WON}")).ok()["value"], "win");
}

#[test]
fn a_damaged_table_fails_only_the_requests_that_need_it() {
    let sandbox = Sandbox::with_tables();
    let path = sandbox.tables().join("5x5/standard/2v2.wdl");
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    let server = Server::start(&sandbox, &[]);
    let needy = "/probe?fen=5/2W2/B2B1/5/4W_w";
    server.get(needy).refuses(500, "2v2.wdl is cut short");
    assert_eq!(server.get(&format!("/probe?fen={WON}")).ok()["value"], "win");
    let stats = server.get("/stats?board=dimy").ok();
    let failed: Vec<&Json> =
        stats["slices"].as_array().unwrap().iter().filter(|row| row["error"].is_string()).collect();
    assert_eq!((failed.len(), &failed[0]["slice"]), (1, &json!("2v2")));
    let reply = server.post("/app/reply?fen=5/2W2/B2B1/5/4W_w", "").ok();
    assert!(reply["warning"].as_str().unwrap().contains("2v2.wdl"));

    fs::write(&path, whole).unwrap();
    assert_eq!(server.get(needy).ok()["dtc"], 13);
}

#[test]
fn a_table_that_is_cut_or_copied_over_while_open_fails_its_requests() {
    let sandbox = Sandbox::with_tables();
    let (server, folder) = (Server::start(&sandbox, &[]), sandbox.tables().join("5x5/standard"));
    let (path, needy) = (folder.join("2v2.wdl"), "/probe?fen=5/2W2/B2B1/5/4W_w");
    // This opens the table, and caches none of it.
    server.get("/stats?board=dimy").ok();
    let whole = fs::read(&path).unwrap();
    fs::write(&path, "").unwrap();
    server.get(needy).refuses(500, "2v2.wdl is cut short (0 of");
    fs::copy(sandbox.tables().join("9x5/standard/2v2.wdl"), &path).unwrap();
    server.get(needy).refuses(500, "2v2.wdl is damaged");
    fs::write(&path, whole).unwrap();
    assert_eq!(server.get(needy).ok()["dtc"], 13);
}

#[test]
fn the_bars_of_a_slice_are_the_command_s_counts_and_each_has_a_position_that_long() {
    let sandbox = Sandbox::with_tables();
    let server = Server::start(&sandbox, &[]);
    let stats: Json = serde_json::from_str(&sandbox.run(&["stats", "--slice", "2v2", "--json"]).stdout).unwrap();
    let part = server.get("/app/distances?slice=2v2").ok();
    assert_eq!((&part["positions"], &part["next"]), (&json!(440_918), &Json::Null));
    for (name, value) in [("wins", "win"), ("losses", "loss")] {
        let bars = part[name].as_array().unwrap();
        assert_eq!(Json::from_iter(bars.iter().map(|bar| bar["count"].clone())), stats[format!("{name}_by_dtc")]);
        for (dtc, bar) in bars.iter().enumerate().filter(|(_, bar)| bar["count"] != 0) {
            let probe = server.get(&format!("/probe?fen={}", bar["fen"].as_str().unwrap().replace(' ', "_"))).ok();
            assert_eq!((&probe["value"], &probe["dtc"]), (&json!(value), &json!(dtc)));
        }
    }
    assert_eq!(server.get(&format!("/app/distances?slice=2v2&from={}", u64::MAX)).ok()["positions"], 0);
    server.get("/app/distances?slice=4v3").refuses(404, "the distances of 4v3 are not installed");
    server.get("/app/distances").refuses(400, "`slice` is missing");
}

#[test]
fn the_solution_of_a_zugzwang_puzzle_leaves_an_opponent_who_would_rather_pass() {
    let sandbox = Sandbox::with_tables();
    let (server, tables) = (Server::start(&sandbox, &["--board", "dimy"]), Tablebase::open(sandbox.tables()).unwrap());
    let puzzles = server.get("/app/puzzles?set=zugzwang&difficulty=medium&count=3").ok()["puzzles"].take();
    assert_eq!(puzzles.as_array().unwrap().len(), 3);
    for puzzle in puzzles.as_array().unwrap() {
        let after: Position = puzzle["line"][0]["fen"].as_str().unwrap().parse().unwrap();
        let [forced, passed] = [after, after.passed()].map(|it| tables.value(&it, Rules::Standard).unwrap());
        assert!(after.is_quiet(Rules::Standard) && forced == Value::Loss && passed != Value::Win, "{puzzle}");
    }
}
