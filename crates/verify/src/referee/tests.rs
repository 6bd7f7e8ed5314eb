//! The referee against the fast rules, on every board and rule set.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;

use super::{Mirrors, Referee, Runner};
use fanorona_rules::{Bits, Board, Capture, Color, Grid, Instructions, Kernel, Position, Rules, Stones, Task};

pub fn boards() -> Vec<Board> {
    let boards: Vec<Board> = (0..16).flat_map(|c| (0..16).filter_map(move |r| Board::new(c, r).ok())).collect();
    assert!([Board::DIMY, Board::SIVY, Board::CATAT].iter().all(|board| boards.contains(board)));
    boards
}

/// Random placings of every density, finished games among them, then the positions of random games.
pub fn positions(board: Board, rules: Rules) -> Vec<Position> {
    let mut rng = Rng::with_seed((board.columns() * 1000 + board.rows() * 10) as u64 + rules as u64);
    let mut points: Vec<_> = board.points().collect();
    let mut found = Vec::new();
    for _ in 0..400 {
        rng.shuffle(&mut points);
        let [white, black] = [0, 1].map(|least| rng.usize(least..=board.stones_per_side() as usize));
        let colors = [vec![Color::White; white], vec![Color::Black; black]].concat();
        let side = if rng.bool() { Color::White } else { Color::Black };
        found.push(Position::new(board, points.iter().copied().zip(colors), side).unwrap());
    }
    for _ in 0..5 {
        let next = |position: &Position| rng.choice(position.turns(rules)).map(|turn| turn.after());
        found.extend(std::iter::successors(Some(Position::start(board)), next).take(80));
    }
    found
}

/// A turn's origin and steps, the stones that it takes, and its result.
type Described = (u32, Vec<(u32, Option<Capture>)>, u128, Stones<u128>);

fn describe_chains(referee: &Referee<u128>, runner: Runner<u128>, so_far: &Described, turns: &mut Vec<Described>) {
    for capture in u64::from(runner.captures).points() {
        let next = referee.capture(&runner, capture as usize);
        let mut turn = so_far.clone();
        turn.1.push((next.at, Some(if capture < 8 { Capture::Approach } else { Capture::Withdrawal })));
        turn.2 |= runner.enemies & !next.enemies;
        turn.3 = Stones { mover: next.enemies, opponent: next.friends | 1 << next.at };
        describe_chains(referee, next, &turn, turns);
        if referee.may_stop(&next) {
            turns.push(turn);
        }
    }
}

/// Tries every stone for a capture, so as not to rest on `capturers`.
fn describe_turns(referee: &Referee<u128>, stones: Stones<u128>) -> Vec<Described> {
    let mut turns = Vec::new();
    for origin in stones.mover.points() {
        describe_chains(referee, referee.pick_up(stones, origin), &(origin, Vec::new(), 0, stones), &mut turns);
    }
    assert_eq!(referee.capturers(stones), turns.iter().fold(0, |set, turn| set | 1 << turn.0));
    if turns.is_empty() {
        for after in referee.successors(stones) {
            let (from, to) = (stones.mover & !after.opponent, after.opponent & !stones.mover);
            turns.push((from.first(), vec![(to.first(), None)], 0, after));
        }
    }
    turns.sort();
    turns
}

#[test]
fn turns_have_the_same_paths_captures_and_results() {
    let mut longest = 0;
    for board in boards() {
        for &rules in Rules::ALL {
            let referee = Referee::new(board, rules);
            let index = |point| board.index(point).unwrap();
            for position in positions(board, rules) {
                let mut fast: Vec<Described> = Vec::new();
                for turn in position.turns(rules) {
                    assert_eq!(turn.after().side_to_move(), !position.side_to_move());
                    let steps = turn.steps().iter().map(|step| (index(step.to), step.capture)).collect();
                    let captured = turn.captured().fold(0, |set, point| set | 1 << index(point));
                    fast.push((index(turn.origin()), steps, captured, turn.after().stones()));
                    longest = longest.max(turn.steps().len());
                }
                fast.sort();
                assert_eq!(fast, describe_turns(&referee, position.stones()), "{rules} {position:?}");
            }
        }
    }
    assert!(longest >= 12, "the sample should hold long chains, and its longest has {longest} steps");
}

struct CompareGrid<'a>(&'a [Position]);

impl Task for CompareGrid<'_> {
    type Output = ();

    fn run<K: Kernel>(self, grid: Grid<K>) {
        let (referee, mirrors) = (Referee::<K::Set>::new(grid.board(), grid.rules), Mirrors::new(grid.board()));
        let symmetries = grid.symmetries();
        assert_eq!((grid.all(), symmetries.count() as usize), (referee.all, mirrors.count()));
        for position in self.0 {
            let stones = position.stones();
            let capturers = referee.capturers(stones);
            assert_eq!(grid.capturers(stones), capturers, "{} {position:?}", grid.rules);

            let (mut fast, mut plain) = (Vec::new(), Vec::new());
            let _ = grid.successors(stones, keep_in(&mut fast));
            let _ = referee.captures(stones, capturers, &mut Vec::new(), keep_in(&mut plain));
            fast.sort();
            plain.sort();
            assert!(!capturers.any() || fast == plain, "{} {position:?}", grid.rules);
            fast.dedup();
            assert_eq!(fast, referee.successors(stones), "{} {position:?}", grid.rules);

            let images = mirrors.of(stones);
            let fast_images = symmetries.all().map(|symmetry| Stones {
                mover: symmetries.image(symmetry, stones.mover),
                opponent: symmetries.image(symmetry, stones.opponent),
            });
            assert_eq!(fast_images.collect::<BTreeSet<_>>(), BTreeSet::from(images), "{position:?}");
            let least = images.into_iter().min_by_key(|image| (image.opponent, image.mover)).unwrap();
            assert_eq!(symmetries.canonical(stones), least, "{position:?}");
            assert_eq!(symmetries.least(stones.opponent).0, least.opponent);
            assert_eq!(symmetries.is_least(stones.opponent), stones.opponent == least.opponent);
            let fixing = images[..mirrors.count()].iter().filter(|image| image.opponent == stones.opponent);
            assert_eq!(symmetries.fixing(stones.opponent).count_ones() as usize, fixing.count());
        }
    }
}

pub fn keep_in<T>(list: &mut Vec<T>) -> impl FnMut(T) -> ControlFlow<()> {
    |item| {
        list.push(item);
        ControlFlow::Continue(())
    }
}

#[test]
fn both_kernels_have_the_same_capturers_successors_and_images() {
    for board in boards() {
        for &rules in Rules::ALL {
            let positions = positions(board, rules);
            Instructions::Best.dispatch(board, rules, CompareGrid(&positions));
            Instructions::Portable.dispatch(board, rules, CompareGrid(&positions));
        }
    }
}

#[test]
fn mirrors_preserve_the_rules() {
    for board in boards() {
        let (referee, mirrors) = (Referee::<u128>::new(board, Rules::Standard), Mirrors::new(board));
        for position in positions(board, Rules::Standard).iter().step_by(10) {
            let successors: Vec<_> = referee.successors(position.stones()).iter().map(|&s| mirrors.of(s)).collect();
            for (number, image) in mirrors.of(position.stones()).into_iter().enumerate() {
                let mirrored: BTreeSet<_> = successors.iter().map(|images| images[number]).collect();
                assert!(mirrored.into_iter().eq(referee.successors(image)), "{position:?}");
            }
        }
    }
}

/// Both implementations cut runs with these two operations, so comparing them would not show a fault there.
#[test]
fn the_shared_set_operations_meet_their_definitions() {
    fn check<S: Bits>(width: u32) {
        let range = |from: u32, to: u32| (from..to).fold(S::NONE, |set, bit| set | S::point(bit));
        assert_eq!((S::NONE.below(), S::NONE.above()), (range(0, width), range(0, width)));
        for low in 0..width - 1 {
            for high in low..width - 1 {
                for set in [S::point(low) | S::point(high), range(low, high + 1)] {
                    assert_eq!((set.below(), set.above()), (range(0, low), range(high + 1, width)));
                }
            }
        }
    }
    check::<u64>(64);
    check::<u128>(128);
}
