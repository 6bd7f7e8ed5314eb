use std::collections::BTreeSet;

use super::*;
use fanorona_rules::{Bits, Board, Grid, Instructions, Kernel, Rules, Slice, Stones, Task};
use fanorona_tables::index::*;

struct Bijection(Slice);

impl Task for Bijection {
    type Output = ();

    fn run<K: Kernel>(self, grid: Grid<K>) {
        let (slice, points) = (self.0, grid.board().size());
        let rows = Rows::new(grid, slice.opponent(), slice.mover() + 1);
        let index = SliceIndex::with_rows(rows.into(), slice);
        let mut listed = Vec::new();
        // An awkward length cuts rows in the middle.
        for start in (0..index.entries()).step_by(37) {
            index.for_each_row(start..start + 37, |record, first, movers| {
                for (entry, &mover) in (first..).zip(movers) {
                    let stones = Stones { mover, opponent: record.opponent };
                    assert_eq!(entry, listed.len() as u64);
                    assert_eq!(index.locate(stones), entry);
                    listed.push(stones);
                }
            });
        }

        let mut found = Vec::new();
        index.positions(&Vec::from_iter(0..index.entries()), &mut found);
        assert!(found.iter().map(|it| it.0).eq(listed.iter().copied()));

        let mut expected = BTreeSet::new();
        let mut checkpoints = Vec::new();
        for (number, opponent) in (0..).zip(sets::range::<K::Set>(points, slice.opponent(), 0..u64::MAX)) {
            assert_eq!(sets::number(opponent), number);
            if number % CHECKPOINT_SETS == 0 {
                checkpoints.push(expected.len() as u64);
            }
            for mover in sets::range::<K::Set>(points, slice.mover(), 0..u64::MAX) {
                let stones = Stones { mover, opponent };
                if (mover & opponent).any() || grid.rules.has_withdrawal() && !grid.is_quiet(stones) {
                    continue;
                }
                let found = listed[index.locate(stones) as usize];
                assert_eq!(grid.symmetries().canonical(found), grid.symmetries().canonical(stones));
                if grid.symmetries().is_least(opponent) {
                    expected.insert(stones);
                }
            }
        }
        assert_eq!(listed.len(), expected.len());
        assert_eq!(listed.into_iter().collect::<BTreeSet<_>>(), expected);
        assert_eq!(index.checkpoints(), checkpoints);
    }
}

#[test]
fn entries_are_exactly_the_quiet_positions() {
    let cases = [("3x3", 8), ("9x1", 8), ("1x7", 6), ("5x3", 7), ("5x5", 4), ("9x5", 3), ("13x5", 3), ("9x7", 3)];
    for (board, stones) in cases {
        let board: Board = board.parse().unwrap();
        for slice in Slice::up_to(board, stones) {
            Instructions::Best.dispatch(board, Rules::Standard, Bijection(slice));
            Instructions::Portable.dispatch(board, Rules::Standard, Bijection(slice));
        }
    }
}

#[test]
fn approach_only_indexes_every_position() {
    for (board, stones) in [(Board::new(5, 3).unwrap(), 5), (Board::new(13, 5).unwrap(), 2)] {
        for slice in Slice::up_to(board, stones) {
            Instructions::Best.dispatch(board, Rules::ApproachOnly, Bijection(slice));
        }
    }
}

#[test]
fn the_numberer_agrees_with_counting() {
    let numberer = numberer::Numberer::shared();
    for (points, size) in [(64, 1), (64, 5), (45, 7), (33, 16), (25, 12)] {
        let all = sets::count(points, size);
        for number in (0..1000).map(|step| step * (all - 1) / 999) {
            let set: u64 = sets::nth(points, size, number);
            assert_eq!((numberer.nth(points, size, number), numberer.number(set)), (set, number as usize));
        }
    }
}
