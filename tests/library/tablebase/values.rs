use fanorona::{ProbeError, Value};

use super::*;

/// The reference rows that [`TABLES`] covers: a position, its value and its dtc.
pub fn reference_rows() -> Vec<(Position, &'static str, Option<u16>)> {
    let files = [include_str!("../../data/sivy-positions.tsv"), include_str!("../../data/dimy-positions.tsv")];
    let rows = files.iter().flat_map(|file| file.lines().skip(1)).map(|line| {
        let fields: Vec<&str> = line.split('\t').collect();
        (position(fields[0]), fields[1], fields[2].parse().ok())
    });
    let stones = |position: &Position| position.count(Color::White) + position.count(Color::Black);
    rows.filter(|(position, ..)| {
        BUILT.iter().any(|&(board, most)| position.board() == board && stones(position) <= most)
    })
    .collect()
}

#[track_caller]
fn assert_matches_reference(tablebase: &Tablebase) {
    let rows = reference_rows();
    assert!(rows.len() > 200);
    for (position, value, dtc) in rows {
        let probe = tablebase.probe(&position, RULES).unwrap();
        assert_eq!((&*probe.value.to_string(), probe.dtc), (value, dtc), "{position}");
        assert_eq!(tablebase.value(&position, RULES).unwrap(), probe.value);
    }
}

#[test]
fn the_reference_positions_match() {
    assert_matches_reference(&TABLES);
}

#[test]
fn threads_share_a_cache_of_any_size() {
    for bytes in [0, 100_000, 1 << 30] {
        let tablebase = Tablebase::with_cache(TABLES.folder(), bytes).unwrap();
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_matches_reference(&tablebase));
            }
        });
    }
}

#[test]
fn finished_games_need_no_table() {
    let folder = TempDir::new().unwrap();
    let empty = Tablebase::open(&folder).unwrap();
    let cases = [
        ("5/5/2W2/5/5 b", Value::Loss, 0),
        ("5/5/2W2/5/5 w", Value::Win, 0),
        ("5/5/5/BB3/WB3 w", Value::Loss, 0),
        ("5/5/5/5/W1B2 w", Value::Win, 1),
    ];
    for (text, value, dtc) in cases {
        let probe = empty.probe(&position(text), RULES).unwrap();
        assert_eq!((probe.value, probe.dtc), (value, Some(dtc)), "{text}");
    }
}

#[test]
fn values_alone_are_enough() {
    let folder = dimy_copy(|name| name.ends_with(".wdl"));
    let values_only = Tablebase::open(&folder).unwrap();
    for position in random_positions(Board::DIMY, 7, 2000) {
        let (whole, found) = (TABLES.probe(&position, RULES).unwrap(), values_only.probe(&position, RULES).unwrap());
        let needs_distances = position.turns(RULES).first().is_some_and(|turn| !turn.is_capture());
        assert_eq!((found.value, found.dtc), (whole.value, whole.dtc.filter(|_| !needs_distances)), "{position}");
    }
}

/// Plain minimax over captures, on the least and the greatest value that a position may have.
fn bounds(tablebase: &Tablebase, position: &Position) -> (Value, Value) {
    let turns = position.turns(RULES);
    if turns.first().is_none_or(|turn| !turn.is_capture()) {
        return tablebase.value(position, RULES).map_or((Value::Loss, Value::Win), |value| (value, value));
    }
    let replies = turns.iter().map(|turn| bounds(tablebase, &turn.after()));
    replies.fold((Value::Loss, Value::Loss), |best, reply| (best.0.max(-reply.1), best.1.max(-reply.0)))
}

#[test]
fn a_value_is_known_exactly_when_the_installed_tables_settle_it() {
    for gaps in [&["1v1"][..], &["2v2", "1v3"], &["3v2", "2v3", "2v1"]] {
        let folder = dimy_copy(|name| !gaps.iter().any(|gap| name.starts_with(gap)));
        let partial = Tablebase::open(&folder).unwrap();
        let mut unknown = 0;
        for position in random_positions(Board::DIMY, 10, 1500) {
            let (low, high) = bounds(&partial, &position);
            match partial.value(&position, RULES) {
                Ok(value) => {
                    assert_eq!((value, value), (low, high), "{position}");
                    assert_eq!(value, TABLES.value(&position, RULES).unwrap(), "{position}");
                }
                Err(ProbeError::Missing(missing)) => {
                    assert!(low < high && !missing.path().exists(), "{position}");
                    unknown += 1;
                }
                Err(error) => panic!("{error}"),
            }
        }
        assert!((50..1000).contains(&unknown), "{unknown}");
    }
}

#[test]
fn the_start_is_unknown_beyond_the_tables() {
    for board in [Board::SIVY, Board::CATAT] {
        let Err(ProbeError::Missing(missing)) = TABLES.value(&Position::start(board), RULES) else { panic!("{board}") };
        assert_eq!((missing.table().board, missing.folder()), (board, TABLES.folder()));
        assert!(missing.to_string().ends_with(&format!(".wdl is not in {}", TABLES.folder().display())));
    }
}

#[test]
fn tables_of_one_rule_set_do_not_answer_for_another() {
    let answer = TABLES.value(&position("5/5/4W/5/1B3 w"), Rules::ForcedChain);
    assert!(matches!(answer, Err(ProbeError::Missing(missing)) if missing.table().rules == Rules::ForcedChain));
}
