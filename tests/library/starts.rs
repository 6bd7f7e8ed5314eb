//! Small boards solved whole, against the known values of their set-ups and first turns.

use std::collections::BTreeSet;

use fanorona::{Board, Build, Position, Rules, Tablebase};

#[test]
fn small_boards_have_their_known_values() {
    let folder = tempfile::tempdir().unwrap();
    let rows: Vec<&str> = include_str!("../data/small-starts.tsv").lines().skip(1).collect();
    assert_eq!(rows.len(), 11);
    for row in rows {
        let fields: Vec<&str> = row.split('\t').collect();
        let (board, rules): (Board, Rules) = (fields[0].parse().unwrap(), fields[1].parse().unwrap());
        let start = Position::start(board);
        assert_eq!(start.to_string(), fields[2]);

        Build::new(folder.path(), board, rules).stones(u32::MAX).run().unwrap();
        let tablebase = Tablebase::open(folder.path()).unwrap();
        assert_eq!(tablebase.value(&start, rules).unwrap().to_string(), fields[3], "{row}");
        let ranked = tablebase.rank_turns(&start, rules).unwrap();
        let valued: BTreeSet<String> = ranked.iter().map(|it| format!("{}:{}", it.turn, it.value.unwrap())).collect();
        assert_eq!(valued, fields[4].split(' ').map(String::from).collect(), "{row}");
    }
}
