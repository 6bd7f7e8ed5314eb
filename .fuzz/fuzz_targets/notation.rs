//! No text makes the readers of positions and turns panic, and whatever they accept reads back.
//!
//! An input is a position, then optionally `@` and a turn. `.fuzz/notation.dict` holds their words.

#![no_main]

use fanorona::{Board, Position, Rules};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (position, turn) = text.split_once('@').unwrap_or((&text, ""));
    let position = match position.parse::<Position>() {
        Ok(position) => {
            assert_eq!(position.to_string().parse(), Ok(position));
            assert_eq!(position.diagram().to_string().parse(), Ok(position));
            position
        }
        Err(error) => {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            Position::start(Board::SIVY)
        }
    };
    let rules = Rules::ALL[bytes.len() % Rules::ALL.len()];
    match position.read_turn(turn, rules) {
        Ok(turn) => assert_eq!(position.read_turn(&turn.to_string(), rules), Ok(turn)),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
});
