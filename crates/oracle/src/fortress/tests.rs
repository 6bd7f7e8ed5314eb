use std::path::Path;
use std::sync::atomic::AtomicBool;

use fanorona_certificate::{Claim, Probes, Statement, bounds_of};
use fanorona_platform::Deadline;
use fanorona_rules::{Board, Color, Position, Rules, SliceSet, Stones};
use fanorona_tables::Bounds;
use fanorona_tables::index::sets;
use fastrand::Rng;

use super::{FortressFault, FortressSize, Fortresses};
use crate::closure::Closure;
use crate::closure::tests::{board, random_stones, tables};
use crate::proof::{ProofError, Prover, about};

const MEMORY: usize = 1 << 28;

fn never() -> Deadline<'static> {
    static STOP: AtomicBool = AtomicBool::new(false);
    Deadline::when_stopped(&STOP)
}

fn up_to(slice: &str) -> SliceSet {
    slice.parse::<fanorona_rules::Slice>().unwrap().reachable(board()).collect()
}

/// Its rounds are so small that most of a proof lies outside the rows.
fn fortresses(rules: Rules, horizon: SliceSet) -> Fortresses<'static> {
    let mut fortresses = Fortresses::new(tables(), board(), rules, horizon);
    fortresses.first_entries = 300.0;
    fortresses
}

/// Claims that two or three stones do not lose against three, with either side to move.
fn standoffs(rules: Rules, count: usize) -> Vec<Statement> {
    let mut random = Rng::with_seed(1);
    let drawn = (0..).map(|number| {
        let Stones { mover, opponent } = random_stones(&mut random, board(), 3, 2 + number % 2);
        match number % 4 < 2 {
            true => (position(Stones { mover, opponent }), Claim::NotWin),
            false => (position(Stones { mover: opponent, opponent: mover }), Claim::NotLoss),
        }
    });
    drawn.filter(|(root, _)| root.is_quiet(rules)).map(|(root, claim)| about(&root, claim)).take(count).collect()
}

fn position(stones: Stones<u128>) -> Position {
    Position::from_stones(board(), stones, Color::White)
}

/// Grows a fortress until it holds a standoff or gives it up.
fn holds(fortresses: &Fortresses<'_>, standoff: Statement) -> bool {
    while let Some(attackers) = fortresses.attackers(standoff) {
        if bounds_of(standoff.claim).contains(fortresses.bounds(standoff.stones)) {
            return true;
        }
        fortresses.defend(attackers, &[standoff], MEMORY, never()).unwrap();
    }
    false
}

fn is_true(Statement { stones, claim }: Statement, rules: Rules) -> bool {
    claim.is_met_by(tables().value(&position(stones), rules).unwrap())
}

/// Closes a set on the `resting` tables, steered by a fortress over the `horizon`, and has the checker confirm it.
fn certify(
    fortresses: &Fortresses<'_>,
    (rules, horizon, resting): (Rules, SliceSet, SliceSet),
    standoff: Statement,
) -> Result<u64, ProofError> {
    let (given, mut prover) = (|stones| fortresses.bounds(stones), Prover::new(tables(), board(), rules));
    (prover.given, prover.horizon) = (&given, horizon);
    let claims = [standoff.claim];
    let closure = Closure::new(&prover, position(standoff.stones), &claims, resting)?;
    let set = closure.run((&[], &|_, _| Ok(())), never(), &|_| {})?.0.unwrap();
    Probes::new(tables(), board(), rules).check_set(&set)?;
    Ok(set.positions())
}

/// Every position in which one side has three stones, and the other no more.
fn all_positions() -> impl Iterator<Item = Stones<u128>> {
    let sets = |count| sets::range::<u128>(board().size(), count, 0..u64::MAX);
    let pairs = sets(3).flat_map(move |three| (1..=3).flat_map(sets).map(move |other| (three, other)));
    let pairs = pairs.filter(|(three, other)| three & other == 0).flat_map(|(one, other)| [(one, other), (other, one)]);
    pairs.map(|(mover, opponent)| about(&position(Stones { mover, opponent }), Claim::Win).stones)
}

/// A fortress against three stones over `2v2`, as a file.
fn grown() -> Vec<u8> {
    let fortresses = fortresses(Rules::Standard, up_to("2v2"));
    standoffs(Rules::Standard, 40).into_iter().for_each(|standoff| _ = holds(&fortresses, standoff));
    assert!(fortresses.size(3).formations > 0);
    fortresses.to_bytes(3).unwrap()
}

#[test]
fn every_true_standoff_gets_a_set_that_passes_and_nothing_false_is_held() {
    let (mut held, mut lost, mut positions) = (0, 0, 0);
    for &rules in Rules::ALL {
        for (horizon, resting) in [("2v2", "2v2"), ("3v2", "3v2"), ("3v2", "2v1")].map(|it| (up_to(it.0), up_to(it.1)))
        {
            let fortresses = fortresses(rules, horizon);
            for standoff in standoffs(rules, 16).into_iter().filter(|&it| fortresses.attackers(it).is_some()) {
                assert_eq!(holds(&fortresses, standoff), is_true(standoff, rules), "{standoff:?} under {rules}");
                if is_true(standoff, rules) {
                    positions += certify(&fortresses, (rules, horizon, resting), standoff).unwrap();
                    held += 1;
                } else {
                    lost += 1;
                }
            }
            for stones in all_positions().step_by(7).filter(|&stones| fortresses.bounds(stones) != Bounds::ANY) {
                let value = tables().value(&position(stones), rules).unwrap();
                assert!(fortresses.bounds(stones).contains(Bounds::exactly(value)), "{stones:?} under {rules}");
            }
        }
    }
    assert!(held > 20 && lost > 20 && positions > 1000, "{held} {lost} {positions}");
}

#[test]
fn a_stored_fortress_holds_the_same_and_goes_on_growing() {
    let (bytes, again) = (grown(), fortresses(Rules::Standard, up_to("2v2")));
    assert_eq!(again.adopt(&bytes, MEMORY).unwrap(), Some(3));
    assert_eq!(again.to_bytes(3).unwrap(), bytes);
    assert_eq!(again.adopt(&bytes, MEMORY).unwrap(), None);
    let larger = fortresses(Rules::Standard, up_to("3v2"));
    assert_eq!(larger.adopt(&bytes, MEMORY).unwrap(), Some(3));
    for standoff in standoffs(Rules::Standard, 60).into_iter().filter(|&it| larger.attackers(it).is_some()) {
        assert_eq!(holds(&larger, standoff), is_true(standoff, Rules::Standard));
    }
    assert!(larger.size(3).positions > again.size(3).positions);
}

#[test]
fn a_fortress_of_another_game_or_of_other_tables_is_left_alone() {
    let bytes = grown();
    let other_board = Fortresses::new(tables(), Board::DIMY, Rules::Standard, up_to("2v2"));
    for other in [fortresses(Rules::Standard, up_to("2v1")), fortresses(Rules::ForcedChain, up_to("2v2")), other_board]
    {
        assert_eq!(other.adopt(&bytes, MEMORY).unwrap(), None);
    }
}

#[test]
fn a_file_that_is_changed_is_refused_or_cannot_prove_anything_false() {
    let (bytes, rules, horizon) = (grown(), Rules::Standard, up_to("2v2"));
    let adopt = |bytes: &[u8], memory| fortresses(rules, horizon).adopt(bytes, memory);
    assert!(matches!(adopt(b"FANOPROF", MEMORY), Err(FortressFault::Foreign)));
    assert!(matches!(adopt(b"FANOFORT\x02\0", MEMORY), Err(FortressFault::Version(2))));
    assert!(matches!(adopt(&bytes, 100), Err(FortressFault::TooLarge)));
    assert!((0..bytes.len()).all(|length| adopt(&bytes[..length], MEMORY).is_err()));

    // These have the right checksum.
    let start = bytes.windows(4).position(|it| it == 0xfd2f_b528u32.to_le_bytes()).unwrap();
    let (body, mut refused) = (zstd::decode_all(&bytes[start..bytes.len() - 4]).unwrap(), 0);
    let false_ones = Vec::from_iter(standoffs(rules, 200).into_iter().filter(|&it| !is_true(it, rules)));
    for place in (0..body.len()).take(300) {
        let mut body = body.clone();
        body[place] = 255;
        let mut forged = [&bytes[..start], &zstd::bulk::compress(&body, 1).unwrap()].concat();
        forged.extend(crc32fast::hash(&forged).to_le_bytes());
        let fortresses = fortresses(rules, horizon);
        if fortresses.adopt(&forged, MEMORY).is_ok() {
            for &it in false_ones.iter().filter(|it| bounds_of(it.claim).contains(fortresses.bounds(it.stones))) {
                assert!(certify(&fortresses, (rules, horizon, horizon), it).is_err());
                refused += 1;
            }
        }
    }
    assert!(refused > 0);
}

#[test]
fn the_first_format_is_read() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/format-1.fortress");
    let (horizon, standoff) = (up_to("2v2"), about(&"2W1W/1B3/BB3 w".parse().unwrap(), Claim::NotLoss));
    let stored = fortresses(Rules::Standard, horizon);
    assert_eq!(stored.adopt(&std::fs::read(path).unwrap(), MEMORY).unwrap(), Some(3));
    assert_eq!(stored.size(3), FortressSize { formations: 40, positions: 666 });
    assert!(certify(&stored, (Rules::Standard, horizon, horizon), standoff).is_ok());
}
