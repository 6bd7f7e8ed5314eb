//! The page's routes.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::{Server, WON, each};
use crate::support::Sandbox;

/// Every turn that can be entered step by step after a chain's beginning.
fn entered(server: &Server, query: &str, chain: &str) -> BTreeSet<String> {
    let mut turns = BTreeSet::new();
    for step in server.get(&format!("/app/steps?{query}&chain={chain}")).ok()["steps"].as_array().unwrap() {
        let turn = step["move"].as_str().unwrap();
        turns.extend((step["may_stop"] == true).then(|| turn.to_owned()));
        if step["may_continue"] == true {
            turns.extend(entered(server, query, turn));
        }
    }
    turns
}

#[test]
fn steps_add_up_to_exactly_the_legal_turns() {
    let server = Server::start(&Sandbox::new(), &[]);
    for rules in ["standard", "forced-chain", "single-capture", "approach-only"] {
        for fen in ["B1B1B/2B2/1BW1B/B4/2B1W_w", WON] {
            let query = format!("fen={fen}&rules={rules}");
            let probe = server.get(&format!("/probe?{query}")).ok();
            let legal: BTreeSet<String> = each(&probe["moves"], "move").into_iter().map(str::to_owned).collect();
            assert_eq!(entered(&server, &query, ""), legal, "{query}");
        }
    }
    server.get("/app/steps?fen=start&chain=a1-a2").refuses(400, "illegal");
}

#[test]
fn a_game_is_played_out() {
    let server = Server::start(&Sandbox::new(), &[]);
    let won = server.post("/app/game?fen=5/5/W1B2/5/5_w", "a3b3").ok();
    assert_eq!(won["moves"], json!([{ "move": "a3-b3A", "fen": "5/5/1W3/5/5 b", "captures": ["c3"] }]));
    assert_eq!(won["end"], json!({ "winner": "white", "cause": "no-stone" }));

    let shuffle = "a1-b1 e5-d5 b1-a1 d5-e5 ".repeat(2);
    let drawn = server.post("/app/game?fen=4B/5/5/5/W4_w", shuffle.clone()).ok();
    assert_eq!(drawn["end"], json!({ "winner": null, "cause": "repetition" }));
    server.post("/app/reply?fen=4B/5/5/5/W4_w", shuffle).refuses(400, "the game is over");
    let limited = "fen=4B/5/5/5/W4_w&limit=10&counter=8";
    assert_eq!(server.post(&format!("/app/game?{limited}"), "a1-b1").ok()["end"], Json::Null);
    let drawn = server.post(&format!("/app/position?{limited}"), "a1-b1 e5-d5").ok();
    assert_eq!((&drawn["end"]["cause"], &drawn["claim"]), (&json!("limit"), &json!("draw")));
    server.post("/app/game", "d3-e3A a5-a4").refuses(400, "turn 2: a5-a4 is illegal");
}

#[test]
fn the_five_openings_are_named() {
    let server = Server::start(&Sandbox::new(), &[]);
    for start in [server.get("/probe?fen=start").ok(), server.post("/app/position", "").ok()] {
        let named =
            BTreeSet::from_iter(each(&start["moves"], "move").into_iter().zip(each(&start["moves"], "opening")));
        let expected = "[(d2-e3A, havia), (d3-e3A, fohy), (d3-e3W, kobana), (e2-e3A, vaky loha), (f2-e3A, havanana)]";
        assert_eq!(format!("{:?}", Vec::from_iter(named)).replace('"', ""), expected);
        assert_eq!(start["opening"], Json::Null);
    }
    assert_eq!(server.get("/probe?fen=start+moves+e2-e3A").ok()["opening"], "vaky loha");
    assert_eq!(server.post("/app/position", "d3-e3A c3-d3A").ok()["opening"], "fohy");
    assert_eq!(server.post("/app/position?vela=white", "d3-e3A").ok()["opening"], Json::Null);
}

#[test]
fn the_vela_takes_one_stone_a_turn() {
    let server = Server::start(&Sandbox::new(), &[]);
    let game = server.post("/app/game?board=dimy&vela=white&threshold=3", "c2-c3").ok();
    assert_eq!((&game["moves"][0]["captures"], &game["vela_on"]), (&json!(["c4"]), &json!(true)));
    assert_eq!((&game["setup"]["threshold"], &game["setup"]["no_capture"]), (&json!(3), &json!("loses")));
    let position = server.post("/app/position?board=dimy&vela=white&threshold=3", "c2-c3").ok();
    assert!(position["moves"].as_array().unwrap().iter().all(|turn| turn["captures"] == json!([])), "{position}");
    assert_eq!((&position["claim"], &position["vela_on"]), (&Json::Null, &json!(true)));
    let reply = server.post("/app/reply?board=dimy&vela=white&level=easy", "c2-c3").ok();
    assert_eq!(reply["captures"], json!([]));
    server.post("/app/game?board=dimy&vela=white&threshold=12", "").refuses(400, "threshold of 12");
}

#[test]
fn the_engine_keeps_a_win_and_the_review_finds_where_one_went() {
    let sandbox = Sandbox::with_tables();
    let server = Server::start(&sandbox, &[]);
    let reply = server.post(&format!("/app/reply?fen={WON}"), "").ok();
    assert_eq!((&reply["move"], &reply["claim"]), (&json!("a4-a3"), &json!("win")));

    let review = server.post("/app/review", "[FEN \"5/W4/5/1B3/2W2 w\"]\n1. c1-d1 {too soon} *\n").ok();
    assert_eq!(
        (&review["analysis"]["moves"][0]["mistake"], &review["moves"][0]["before"]),
        (&json!(true), &json!("win"))
    );
    assert_eq!(review["moves"][0]["better"]["move"], "a4-a3");
    server.post("/app/review", "").refuses(400, "holds no game");
}

#[test]
fn a_file_gives_its_games_with_their_variations_and_its_faults_in_every_language() {
    let server = Server::start(&Sandbox::new(), &[]);
    let file = "[White \"x\"]\n1. a1-a9 *\n\n[FEN \"5/W4/5/1B3/2W2 w\"]\n1. c1-d1?! {too soon} (1. a4-a3 b2-c3) *\n";
    let read = server.post("/app/record", file).ok();
    let first = &read["record"]["main"]["moves"][0];
    assert_eq!((&read["game"], &first["mark"], &first["comments"]), (&json!(2), &json!("?!"), &json!(["too soon"])));
    assert_eq!(each(&first["variations"][0]["moves"], "move"), ["a4-a3", "b2-c3"]);
    assert!(read["games"][0]["error"].as_str().unwrap().starts_with("game 1, line 2"));
    assert!(read["games"][0]["fr"].as_str().unwrap().starts_with("partie 1, ligne 2"));
    let texts: Vec<&str> = each(&read["games"], "text").into_iter().map(str::trim).collect();
    assert_eq!(texts.join("\n\n"), file.trim());
    assert!(read["games"][0]["mg"].as_str().is_some_and(|cause| !cause.starts_with("game")));
    assert_eq!(server.post("/app/record?game=1", file).ok()["record"], Json::Null);
    assert_eq!(server.post("/app/record?game=0", file).json(400)["fr"], "il n'y a pas de partie 0 : le fichier en a 2");
}

#[test]
fn every_turn_gets_an_estimate() {
    let server = Server::start(&Sandbox::new(), &[]);
    let fen = "B7B/9/9/1W1W1W1W1/W3W3W_w";
    let turns = server.get(&format!("/probe?fen={fen}")).ok()["moves"].take();
    let estimates = server.get(&format!("/app/estimate?fen={fen}")).ok()["moves"].take();
    assert!(each(&turns, "fen").len() > 24);
    assert_eq!(BTreeSet::from_iter(each(&estimates, "fen")), BTreeSet::from_iter(each(&turns, "fen")));
}

#[test]
fn a_proof_is_walked_down_to_the_tables_whatever_the_other_side_plays() {
    let sandbox = Sandbox::new();
    sandbox.run(&["build", "--board", "dimy", "--stones", "6"]).exits(0);
    let (server, mut rng) = (Server::start(&sandbox, &["--board", "dimy"]), fastrand::Rng::with_seed(1));
    for prover in [0, 1, 0, 1, 0, 1] {
        let mut turns: Vec<String> = Vec::new();
        loop {
            let position = server.post("/app/position", turns.join(" ")).ok();
            let (is_provers, all) = (turns.len() % 2 == prover, position["moves"].as_array().unwrap());
            if position["cut_short"] == true {
                continue;
            }
            let holds = if is_provers { ["win", "not-loss", "draw"] } else { ["loss", "not-win", "draw"] };
            assert!(holds.iter().any(|claim| position["claim"] == *claim), "{turns:?}: {position}");
            if position["source"] == "tables" || !position["end"].is_null() {
                break;
            }
            let choices: Vec<&Json> = all.iter().filter(|turn| !is_provers || turn["follows_proof"] == true).collect();
            let turn = rng.choice(choices).unwrap_or_else(|| panic!("the proof ends after {turns:?}"));
            turns.push(turn["move"].as_str().unwrap().to_owned());
        }
    }
}

#[test]
fn a_puzzle_has_one_winning_turn_and_its_seed_brings_it_back() {
    let sandbox = Sandbox::new();
    sandbox.run(&["build", "--board", "5x3", "--slice", "3v5"]).exits(0);
    let server = Server::start(&sandbox, &["--board", "5x3"]);
    for (query, lengths) in [("difficulty=easy", 3..=5), ("difficulty=medium&set=three-against-five", 6..=15)] {
        let draw = |seed: u32| server.get(&format!("/app/puzzles?{query}&count=3&seed={seed}")).ok()["puzzles"].take();
        let puzzles = draw(7);
        assert_eq!((puzzles.as_array().unwrap().len(), &puzzles), (3, &draw(7)));
        assert_ne!(puzzles, draw(8));
        for puzzle in puzzles.as_array().unwrap() {
            let fen = puzzle["fen"].as_str().unwrap();
            let probe: Json = serde_json::from_str(&sandbox.run(&["probe", "--json", fen]).exits(0).stdout).unwrap();
            let wins = probe["moves"].as_array().unwrap().iter().filter(|turn| turn["value"] == "win");
            let answers: BTreeSet<&str> = wins.map(|turn| turn["fen"].as_str().unwrap()).collect();
            assert_eq!(Vec::from_iter(answers), [puzzle["line"][0]["fen"].as_str().unwrap()]);
            assert!(lengths.contains(&puzzle["line"].as_array().unwrap().len()), "{puzzle}");
            let (mover, opponent) = if fen.ends_with('w') { ('W', 'B') } else { ('B', 'W') };
            let counts = (fen.matches(mover).count(), fen.matches(opponent).count());
            assert_eq!(counts == (3, 5), query.contains("five"), "{fen}");
        }
    }
}

#[test]
fn a_puzzle_s_line_is_the_game_of_a_pupil_who_follows_the_hints() {
    let sandbox = Sandbox::with_tables();
    let server = Server::start(&sandbox, &["--board", "dimy"]);
    for puzzle in server.get("/app/puzzles?difficulty=medium&count=4").ok()["puzzles"].as_array().unwrap() {
        let (fen, line) = (puzzle["fen"].as_str().unwrap().replace(' ', "_"), each(&puzzle["line"], "move"));
        let ask =
            |route: &str, count: usize| server.post(&format!("/app/{route}?fen={fen}"), line[..count].join(" ")).ok();
        for (count, turn) in line.iter().enumerate() {
            let hint =
                || ask("position", count)["moves"].as_array()?.iter().find(|it| it["follows_proof"] == true).cloned();
            assert_eq!(if count % 2 == 0 { hint().unwrap() } else { ask("reply", count) }["move"], *turn, "{puzzle}");
        }
        assert!(ask("game", line.len())["end"]["winner"].is_string(), "{puzzle}");
        assert_eq!(ask("position", 0)["line"], json!([]));
        let shown = server.post(&format!("/app/position?fen={fen}&line=true"), "").ok();
        assert_eq!((&shown["line"][0]["move"], &shown["line_end"]), (&puzzle["line"][0]["move"], &json!("game-over")));
    }
}

#[test]
fn the_command_that_a_missing_set_of_puzzles_names_enables_it() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &["--board", "5x3"]);
    let path = "/app/puzzles?set=three-against-five";
    let command = server.get(path).json(404)["build"].take();
    sandbox.run(&Vec::from_iter(command.as_str().unwrap().split(' ').skip(1))).exits(0);
    server.get(path).ok();
    assert_eq!(server.get(&format!("{path}&board=3x3")).json(404)["build"], Json::Null);
}

#[test]
fn in_a_puzzle_of_defence_one_turn_draws_and_the_others_lose() {
    let sandbox = Sandbox::with_tables();
    let server = Server::start(&sandbox, &["--board", "dimy"]);
    let puzzles = server.get("/app/puzzles?goal=draw&difficulty=medium&count=3").ok()["puzzles"].take();
    for puzzle in puzzles.as_array().unwrap() {
        let probe = server.get(&format!("/probe?fen={}", puzzle["fen"].as_str().unwrap().replace(' ', "_"))).ok();
        for turn in probe["moves"].as_array().unwrap() {
            assert_eq!(
                turn["value"],
                if turn["fen"] == puzzle["line"][0]["fen"] { "draw" } else { "loss" },
                "{puzzle}"
            );
        }
    }
}
