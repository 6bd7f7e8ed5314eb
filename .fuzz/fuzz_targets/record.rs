//! No file makes the reader of games panic, and whatever it accepts is written in a form that reads back.
//!
//! `.fuzz/record.dict` holds the words of a record.

#![no_main]

use fanorona_rules::notation::rewrite_games;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in rewrite_games(bytes) {
        match game {
            Ok(text) => assert_eq!(rewrite_games(text.as_bytes()), [Ok(text)]),
            Err(error) => assert!(!error.contains(char::is_control), "{error:?}"),
        }
    }
});
