//! Positions as bitboards, and their successors.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ops::ControlFlow;

use fanorona::{Board, Color, Position, Rules, Turn};
use fastrand::Rng;

use crate::positions::{every_board, random_position};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[test]
fn bitboards_and_successors_agree_with_points_and_turns() {
    let mut rng = Rng::with_seed(1);
    for (board, &rules) in every_board().into_iter().flat_map(|board| Rules::ALL.iter().map(move |it| (board, it))) {
        for position in (0..10).map(|_| random_position(&mut rng, board)) {
            let side = position.side_to_move();
            let set_of = |color| -> u128 {
                let held = board.points().filter(|&point| position.stone_at(point) == Some(color));
                held.map(|point| 1 << (point.row() * board.columns() + point.column())).sum()
            };
            assert_eq!(position.bitboards(), (set_of(side), set_of(!side)));
            assert_eq!(Position::from_bitboards(board, set_of(side), set_of(!side), side), Ok(position));

            let (turns, mut visited) = (position.turns(rules), Vec::new());
            let _ = position.for_each_successor(rules, |after| {
                visited.push(after);
                ControlFlow::Continue(())
            });
            let mut listed = Vec::from_iter(turns.iter().map(Turn::after));
            listed.sort_by_key(Position::bitboards);
            visited.sort_by_key(Position::bitboards);
            assert_eq!(visited, listed, "{position}, {rules}");
            assert_eq!(position.is_quiet(rules), !turns.iter().any(Turn::is_capture), "{position}, {rules}");
        }
    }
}

#[test]
fn impossible_bitboards_are_refused_by_name() {
    for (board, mover, opponent, cause) in [
        (Board::SIVY, 1 << 45, 1, "bit 45 is not a point of the 9x5 board, whose last is bit 44"),
        (Board::CATAT, 1, 1 << 127, "bit 127 is not a point"),
        (Board::DIMY, 0b110, 0b100, "c1 holds two stones"),
        (Board::DIMY, 0, 0, "no stones"),
        (Board::DIMY, 1 << 24, 0x1fff, "White has 13 stones"),
    ] {
        let message = Position::from_bitboards(board, mover, opponent, Color::Black).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_search_allocates_nothing_and_can_break_off() {
    fn perft(position: Position, depth: u32) -> u64 {
        let mut count = 0;
        let _ = position.for_each_successor(Rules::Standard, |after| {
            count += if depth == 1 { 1 } else { perft(after, depth - 1) };
            ControlFlow::Continue(())
        });
        count
    }
    let start = Position::start(Board::SIVY);
    // The first call on a board works out its lines.
    assert!(start.for_each_successor(Rules::Standard, |_| ControlFlow::Break(())).is_break());
    let before = ALLOCATIONS.get();
    assert_eq!((perft(start, 3), ALLOCATIONS.get()), (724, before));
    assert!(start.turns(Rules::Standard).len() == 5 && ALLOCATIONS.get() > before, "the counter works");
}
