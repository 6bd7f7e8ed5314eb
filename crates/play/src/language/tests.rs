//! The French patterns, against the messages that they stand for.

use std::fs;
use std::path::Path;

use super::{Language, PATTERNS, first_gap};
use fanorona_rules::notation::{Assumed, Record, read_position};
use fanorona_rules::{Rules, Variant};

fn french(message: impl ToString) -> String {
    let message = message.to_string();
    let french =
        Language::French.translate(&message).unwrap_or_else(|| panic!("french.txt has no pattern for: {message}"));
    assert!(!french.split(' ').any(|word| ["the", "is", "turn", "line", "of"].contains(&word)), "{french}");
    french
}

/// The pieces of a pattern between its gaps.
fn pieces(pattern: &str) -> Vec<&str> {
    first_gap(pattern).map_or_else(|| vec![pattern], |(before, _, after)| [vec![before], pieces(after)].concat())
}

/// The Rust files under a folder as one text, with the lines of each long string joined.
fn sources(folder: &Path) -> String {
    let read = |path: &Path| match path.extension() {
        None if path.is_dir() => sources(path),
        Some(kind) if kind == "rs" => fs::read_to_string(path).unwrap().split("\\\n").map(str::trim_start).collect(),
        _ => String::new(),
    };
    fs::read_dir(folder).unwrap().map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn every_pattern_is_a_wording_of_the_program_and_its_french_has_the_same_gaps() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let source = (sources(&root.join("src")) + &sources(&root.join("crates")))
        .replace("\\\"", "\"")
        .replace("{{", "{")
        .replace("}}", "}");
    for (english, french) in PATTERNS.iter() {
        let pieces = pieces(english);
        assert_eq!(pieces.len(), french.split("{}").count(), "{english}");
        // A message may be joined from several strings, at its punctuation.
        for words in pieces.iter().flat_map(|piece| piece.split(['(', ')', ':', ';', '.', ','])).map(str::trim) {
            assert!(source.contains(words), "{words:?} of {english:?} has been reworded");
        }
    }
}

#[test]
fn bad_positions_turns_and_records_are_explained_in_french() {
    for text in [
        "",
        "9/9",
        "W8/9/8B",
        "W8/9/8B x",
        "W8/9/8B w x y",
        "W8/8B w",
        "W8/W/8B w",
        "9/9/9 w",
        "WZB w",
        "W0B w",
        "WWB w",
        "W8/9/8B w e3",
        "http://localhost/?view=play",
        "start moves a1-a2",
    ] {
        french(read_position(text, None, Some(Rules::Standard)).unwrap_err());
    }
    let variant = Variant::default();
    for text in ["", "e2", "e2-", "e2-?e3", "e3-e4", "e4-e3", "d2-d3", "d3-e3", "a1-c1", "e2-e3W", "z1-z2", "e2-e3A-e4"]
    {
        french(variant.parse_turn(&variant.start(), text).unwrap_err());
    }
    for text in [
        "1. e2-e3A (a1-a2)",
        "1. e2-e3A {open",
        "1. e2-e3A )",
        "(e2-e3A)",
        "[Variant \"chess\"] *",
        "[Rules \"mine\"] *",
        "[Vela \"white\"] [VelaThreshold \"40\"] *",
        "[VelaThreshold \"4\"] *",
        "[Result \"1-0\"] e2-e3A 0-1",
        "[White\n e2-e3A",
        "(;GM[Go])",
    ] {
        french(Record::read_each(text.as_bytes(), Assumed::default()).unwrap().next().unwrap().unwrap_err());
    }
    let error = Record::read_each(b"1. d3-e3", Assumed::default()).unwrap().next().unwrap().unwrap_err();
    assert_eq!(
        french(error),
        "partie 1, ligne 1 : coup 1 (1. des Blancs) : d3-e3 est ambigu : ce peut être d3-e3A ou d3-e3W"
    );
}

#[test]
fn what_the_user_typed_is_not_translated() {
    let message = "White is neither a turn nor a command: type `help` to see them.";
    assert!(french(message).starts_with("White n'est ni un coup ni une commande"));
    assert_eq!(Language::French.translate(&"proved to win, and ".repeat(300)), None);
}
