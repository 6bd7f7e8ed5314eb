//! Move generation against the reference counts.

use fanorona::{Board, Position, Rules, perft};

#[test]
fn every_reference_count() {
    let rows: Vec<&str> = include_str!("../data/perft.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 15);
    for row in rows {
        let [board, rules, text, counts] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let (position, rules): (Position, Rules) = (text.parse().unwrap(), rules.parse().unwrap());
        assert_eq!(position.board(), board.parse::<Board>().unwrap());
        assert_eq!(position.to_string(), text);
        let counts: Vec<u128> = counts.split(' ').map(|count| count.parse().unwrap()).collect();
        assert_eq!(position.turns(rules).len() as u128, counts[0], "{row}");
        for (depth, count) in (1..).zip(counts) {
            assert_eq!(perft(&position, rules, depth), count, "depth {depth} of {row}");
        }
    }
}
