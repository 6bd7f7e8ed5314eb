//! `analyze`.

use fanorona::{Position, Rules, Tablebase, Value};
use serde_json::Value as Json;

use crate::support::Sandbox;

const WON: &str = "2W6/1W7/3B5/9/9 w";

/// A game from a won position, each of whose turns has the given value for its player.
fn game(sandbox: &Sandbox, values: &[Value]) -> (String, Vec<String>) {
    let (tables, mut position) = (Tablebase::open(sandbox.tables()).unwrap(), WON.parse::<Position>().unwrap());
    let turns = values.iter().map(|&value| {
        let ranked = tables.rank_turns(&position, Rules::Standard).unwrap();
        let turn = ranked.into_iter().find(|ranked| ranked.value == Some(value)).unwrap().turn;
        position = turn.after();
        turn.to_string()
    });
    let turns: Vec<String> = turns.collect();
    (format!("[FEN \"{WON}\"]\n{}\n", turns.join(" ")), turns)
}

fn objects(stdout: &str) -> Vec<Json> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn turns_that_change_the_value_are_marked_and_the_record_reads_again() {
    let sandbox = Sandbox::with_tables();
    let (record, turns) = game(&sandbox, &[Value::Draw, Value::Loss, Value::Win]);
    let noted = sandbox.feed(&["analyze", "-", "--time", "0s"], &record).exits(0);
    let noted = noted.prints(&format!("1. {}?", turns[0])).prints(&format!("1... {}??", turns[1])).stdout;
    assert!(noted.contains(&format!("decided by Black's 1... {}.", turns[1])) && !noted.contains("estimated"));
    assert_eq!(sandbox.feed(&["analyze", "-", "--time", "0s"], &noted).exits(0).stdout, noted);

    let object = objects(&sandbox.feed(&["analyze", "-", "--time", "0s", "--json"], &record).exits(0).stdout).remove(0);
    let (tables, mut position) = (Tablebase::open(sandbox.tables()).unwrap(), WON.parse::<Position>().unwrap());
    for (at, (value, better)) in
        [("draw", Some(Value::Win)), ("loss", Some(Value::Draw)), ("win", None)].into_iter().enumerate()
    {
        let (turn, after) =
            (&object["moves"][at], |text: &str| position.read_turn(text, Rules::Standard).unwrap().after());
        assert_eq!((turn["move"].as_str(), turn["value"].as_str()), (Some(&*turns[at]), Some(value)));
        assert_eq!(turn["better"].as_str().map(|text| -tables.value(&after(text), Rules::Standard).unwrap()), better);
        position = after(&turns[at]);
        let reply = turn["refutation"]["line"][0]["fen"].as_str().map(|fen| fen.parse().unwrap());
        let refuted = reply.map(|reply| tables.value(&reply, Rules::Standard).unwrap().name());
        assert_eq!(refuted, better.and(Some(value)));
    }
    assert_eq!(object["earliest_loss"]["index"], 1);
}

/// No proof comes near it.
const OPEN: &str = "B1BB1BB1B/9/9/9/W1WW1WW1W w";

#[test]
fn estimates_are_never_given_as_values() {
    let sandbox = Sandbox::new();
    let object = objects(
        &sandbox
            .feed(
                &["analyze", "-", "--time", "0s", "--json", "--nodes", "2000"],
                format!("[FEN \"{OPEN}\"]\na1a2 a5b5"),
            )
            .exits(0)
            .stdout,
    )
    .remove(0);
    for turn in object["moves"].as_array().unwrap() {
        assert!(turn["value"] == "unknown" && turn["mistake"] == false && turn["estimate"]["score"].is_i64(), "{turn}");
    }
    let (record, _) = game(&Sandbox::with_tables(), &[Value::Win]);
    sandbox
        .feed(&["analyze", "-", "--time", "0s", "--nodes", "0"], record)
        .exits(0)
        .prints("No turn is proved")
        .says("fanorona build");
}

#[test]
fn a_bad_game_is_named_and_the_rest_go_on() {
    let (sandbox, args) = (Sandbox::new(), ["analyze", "-", "--time", "0s", "--json", "--nodes", "0"]);
    let text =
        "\u{feff}[Event \"Fête\"]\r\n1. e2-e3A *\r\n[Event \"2\"]\r\n1. a1-a2 *\r\n[Variant \"dimy\"]\r\n1. c2-c3A *";
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let run = sandbox.feed(&args, bytes).exits(2).says("game 2, line 4: turn 1").says("the legal turns are d2-e3A");
    let games = objects(&run.stdout);
    assert!(games.len() == 2 && games[0]["tags"]["Event"] == "Fête" && games[1]["board"] == "5x5", "{games:?}");
    sandbox.feed(&args, vec![b' '; 17 << 20]).exits(2).says("16 MiB");
    sandbox.feed(&args, "e2e3 (".repeat(99)).exits(2).says("32");
    sandbox.feed(&args, "").exits(2).says("holds no game");
    sandbox.run(&["analyze", "absent.fgn"]).exits(2).says("cannot read absent.fgn");
}

#[test]
fn options_give_the_form_of_a_bare_list() {
    Sandbox::new().run(&["analyze", "-", "--threshold", "3"]).exits(2).says("need --vela");
    let args = [
        "analyze",
        "-",
        "--time",
        "0s",
        "--board",
        "dimy",
        "--rules",
        "single-capture",
        "--vela",
        "black",
        "--nodes",
        "500",
    ];
    Sandbox::new().feed(&args, "c4c3").exits(0).prints("[Vela \"Noirs\"]").prints("[Rules \"single-capture\"]");
}

#[test]
fn a_threshold_holds_on_the_board_that_the_record_names() {
    let (sandbox, args) = (Sandbox::new(), ["analyze", "-", "--time", "0s", "--vela", "black", "--nodes", "0"]);
    let record = "[Variant \"dimy\"] c4c3";
    sandbox.feed(&args, record).exits(0).prints("[VelaThreshold \"4\"]");
    sandbox.feed(&[&args[..], &["--threshold", "5"]].concat(), record).exits(0).prints("[VelaThreshold \"5\"]");
    sandbox.feed(&[&args[..], &["--threshold", "12"]].concat(), record).exits(2).says("threshold");
}

#[test]
fn a_turn_that_is_proved_to_lose_is_no_blunder_unless_another_is_proved_not_to() {
    let record = "[FEN \"2W6/1W7/3B5/9/9 w\"] 1. b4-a4 d3-c3";
    let run = Sandbox::new().feed(&["analyze", "-", "--time", "0s"], record).exits(0);
    let noted = run.prints("lost after Black's 1... d3-c3, and perhaps before").prints("d3-c3?!").stdout;
    assert!(!noted.contains("??"), "{noted}");
}

#[test]
fn by_default_the_losing_turn_is_proved_beyond_the_tables() {
    // On 5x3 c1-c2A wins, b2-c2W draws and b2-c2A loses.
    let (sandbox, args) = (Sandbox::new(), ["analyze", "-", "--json", "--board", "5x3", "--nodes", "0"]);
    let plain = objects(&sandbox.feed(&[&args[..], &["--time", "0s"]].concat(), "b2c2A").exits(0).stdout).remove(0);
    assert_eq!(plain["moves"][0]["value"], "unknown");
    sandbox.run(&["build", "--board", "5x3", "--stones", "4"]).exits(0);
    let games = objects(&sandbox.feed(&args, "b2c2W * b2c2A *").exits(0).stdout);
    for (game, value) in games.iter().zip(["draw", "loss"]) {
        let turn = &game["moves"][0];
        assert!(turn["before"] == "win" && turn["value"] == value && turn["better"] == "c1-c2A", "{turn}");
    }
    assert!(games[0]["earliest_loss"].is_null() && games[1]["earliest_loss"]["move"] == "b2-c2A");
}

#[test]
fn an_earlier_review_gives_way_and_the_users_notes_stay() {
    let sandbox = Sandbox::with_tables();
    let analyse = |record: &str| {
        let noted = sandbox.feed(&["analyze", "-", "--time", "0s", "--nodes", "0"], record).exits(0).stdout;
        noted.replace('\n', " ")
    };
    let (tags, limit) = (format!("[FEN \"{WON}\"]"), "[NoCaptureLimit \"4\"]");
    for own in [
        "1. b4-a4",
        "{proved: by Rasoa} 1. b4-a4? {too slow}",
        "1. b4-a4! (1. b4-a3) (1. b4-b3 {proved to win, I think})",
        "1. b4-a4 (1. b4-a3 d3-d4)",
        "{The game was decided by the clock.} 1. b4-a4?!",
    ] {
        let noted = analyse(&format!("{tags} {own}"));
        assert!(noted.contains("b4-a4? ") && noted.contains("{proved: a draw, by 1... "), "{noted}");
        assert_eq!(analyse(&noted), noted);
        // Under this limit the position is a draw, so nothing of the first review holds.
        assert_eq!(analyse(&format!("{limit} {noted}")), analyse(&format!("{limit} {tags} {own}")), "{own}");
    }
    for old in [
        "{proved: White wins} 1. b4-a4? {proved: a draw; before this turn, White wins} {was marked !} (1. b4-a3 {proved to win})",
        "{A proved mistake: 1. b4-a4?} 1. b4-a4? {was marked !} {Before this turn: White wins. After it: Draw.}",
        "{Une erreur prouvée : 1. b4-a4?} 1. b4-a4? {était noté !} {Avant ce coup : Les Blancs gagnent. Après : Nulle.}",
    ] {
        assert_eq!(analyse(&format!("{limit} {tags} {old}")), analyse(&format!("{limit} {tags} 1. b4-a4!")), "{old}");
    }
}

#[test]
fn a_losing_turn_keeps_its_mark_unless_the_limit_is_shown_to_save_the_game() {
    let (sandbox, args) = (Sandbox::with_tables(), ["analyze", "-", "--time", "0s", "--nodes", "0"]);
    // The book proves that b3-c3W loses, but not that it does so within the limit.
    let record = "[NoCaptureLimit \"30\"] d3-e3A c3-d3A b3-c3W b4-b3A 0-1";
    let noted = sandbox.feed(&args, record).exits(0).prints("2. b3-c3W??").prints("{presumed: Black wins").stdout;
    assert_eq!(noted.matches("unless").count(), 1, "{noted}");
    let object = objects(&sandbox.feed(&[&args[..], &["--json"]].concat(), record).exits(0).stdout).remove(0);
    let turn = &object["moves"][2];
    assert!(turn["mark"] == "??" && turn["presumed"] == true && object["decided"]["index"] == 2, "{object}");
    assert!(turn["mistake"] == false && turn["value"] == "unknown", "{turn}");

    let (record, _) = game(&sandbox, &[Value::Draw, Value::Loss]);
    sandbox.feed(&args, &record).exits(0).prints("??");
    let saved = sandbox.feed(&args, format!("[NoCaptureLimit \"3\"] {record}")).exits(0).stdout;
    assert!(!saved.contains('?') && !saved.contains("presumed"), "{saved}");
}

#[test]
fn a_summary_has_a_row_for_each_game_and_each_player() {
    let (sandbox, args) = (Sandbox::with_tables(), ["analyze", "-", "--time", "0s", "--nodes", "0", "--summary"]);
    let (lost, turns) = game(&sandbox, &[Value::Draw, Value::Loss, Value::Win]);
    let (sound, _) = game(&sandbox, &[Value::Win, Value::Loss, Value::Win]);
    let file = format!(
        "[White \"Rasoa\"] [Black \"Jean Rabe\"] {lost} 1-0\n[Event \"2\"] a1-a2 *\n\
         [White \" jean  RABE\"] [Black \"?\"] {sound} *\n"
    );
    let text = sandbox.feed(&args, &file).exits(2).says("game 2").stdout;
    let rows: Vec<String> = text.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(rows[1], format!("1 Rasoa Jean Rabe 1-0 1... {}?? 50% of 2 0% of 1", turns[1]));
    assert_eq!(rows[2], "3 jean RABE Black * - 100% of 2 -");
    assert_eq!(rows[5..8], ["Black 1 0 0 0 0 0 -", "Jean Rabe 2 0 0 1 1 0 66% of 3", "Rasoa 1 1 0 0 0 1 50% of 2"]);

    let rows = objects(&sandbox.feed(&[&args[..], &["--json"]].concat(), &file).exits(2).stdout);
    assert!(rows.len() == 5 && rows[0]["decided"]["index"] == 1 && rows[1]["game"] == 3, "{rows:?}");
    assert!(rows[2]["share"].is_null() && rows[4]["player"] == "Rasoa" && rows[4]["share"] == 0.5, "{rows:?}");
}

#[test]
fn a_record_of_numbers_is_refused() {
    Sandbox::new().feed(&["analyze", "-"], "1. 15 23  40 31").exits(2).says("line 1: 15 is not a turn");
}
