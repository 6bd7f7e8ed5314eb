use std::cmp::Reverse;

use fanorona::{LineEnd, RankedTurn, Value};

use super::*;

fn samples() -> Vec<Position> {
    super::values::reference_rows().into_iter().map(|(position, ..)| position).collect()
}

#[test]
fn turns_are_ranked_by_value_then_distance_then_sacrifice() {
    for position in samples() {
        let (ranked, legal) = (TABLES.rank_turns(&position, RULES).unwrap(), position.turns(RULES));
        assert_eq!(ranked.len(), legal.len());
        for RankedTurn { turn, value, dtc, sacrifice, missing, .. } in &ranked {
            let after = TABLES.probe(&turn.after(), RULES).unwrap();
            assert_eq!((*value, *dtc, *missing), (Some(-after.value), after.dtc, None));
            assert_eq!(*sacrifice, turn.after().turns(RULES).iter().any(|reply| reply.is_capture()));
        }
        let order = |ranked: &RankedTurn| {
            let (hurry, delay) = if ranked.value == Some(Value::Win) { (ranked.dtc, None) } else { (None, ranked.dtc) };
            let listed = legal.iter().position(|turn| *turn == ranked.turn).unwrap();
            (Reverse(ranked.value), hurry, Reverse(delay), ranked.sacrifice, listed)
        };
        assert!(ranked.windows(2).all(|pair| order(&pair[0]) < order(&pair[1])), "{position}");
        if let Some(best) = ranked.first() {
            assert_eq!(best.value, TABLES.value(&position, RULES).ok(), "{position}");
        }
    }
}

#[test]
fn unknown_turns_lie_between_draws_and_losses() {
    let folder = dimy_copy(|name| !name.starts_with("2v2"));
    let partial = Tablebase::open(&folder).unwrap();
    let order = [Some(Value::Win), Some(Value::Draw), None, Some(Value::Loss)];
    let mut neighbours = Vec::new();
    for position in random_positions(Board::DIMY, 6, 2000) {
        let ranked = partial.rank_turns(&position, RULES).unwrap();
        assert!(ranked.is_sorted_by_key(|turn| order.iter().position(|&value| value == turn.value)));
        assert!(ranked.iter().all(|turn| turn.value.is_none() == turn.missing.is_some()));
        neighbours.extend(ranked.windows(2).map(|pair| [pair[0].value, pair[1].value]));
    }
    assert!(order.windows(2).all(|pair| neighbours.iter().any(|found| found == pair)));
}

#[test]
fn thousands_of_turns_are_ranked_beyond_the_tables() {
    let crowded = position("BB2BWBWB/2BB1BW1B/B2B3B1/BB2B1B1W/WBB1BBBWB w");
    assert_eq!(TABLES.rank_turns(&crowded, RULES).unwrap().len(), 14_811);
}

#[test]
fn a_line_bears_out_the_value_and_the_distance() {
    for start in samples() {
        let (probe, line) = (TABLES.probe(&start, RULES).unwrap(), TABLES.best_line(&start, RULES).unwrap());
        let mut passed = vec![start];
        for ranked in &line.turns {
            assert!(passed.last().unwrap().turns(RULES).contains(&ranked.turn));
            passed.push(ranked.turn.after());
        }
        let last = passed.pop().unwrap();
        assert!((0..passed.len()).all(|later| !passed[..later].contains(&passed[later])));
        if probe.value == Value::Draw {
            assert!(line.end == LineEnd::Repetition && passed.contains(&last), "{start}");
            assert!(line.turns.iter().all(|turn| turn.value == Some(Value::Draw)));
        } else {
            assert!(line.end == LineEnd::GameOver && last.turns(RULES).is_empty(), "{start}");
            assert_eq!(last.side_to_move() == start.side_to_move(), probe.value == Value::Loss, "{start}");
            let capture = line.turns.iter().position(|ranked| ranked.turn.is_capture());
            assert_eq!(probe.dtc.map(usize::from), Some(capture.map_or(line.turns.len(), |place| place + 1)));
        }
    }
}

#[test]
fn a_line_names_the_file_that_stops_it() {
    let start = position("4W/5/B3W/3B1/3W1 w");
    let whole = TABLES.best_line(&start, RULES).unwrap();
    for name in ["3v2.wdl", "3v2.dtc", "2v3.wdl", "2v3.dtc"] {
        let folder = dimy_copy(|kept| kept != name);
        let line = Tablebase::open(&folder).unwrap().best_line(&start, RULES).unwrap();
        assert!(
            matches!(&line.end, LineEnd::Missing(table) if table.path() == dimy_file(folder.path(), name)),
            "{name}"
        );
        assert!(whole.turns.starts_with(&line.turns));
    }
}
