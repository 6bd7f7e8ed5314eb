use std::cell::{Cell, RefCell};
use std::path::Path;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fanorona_certificate::{CertificateFault, CertificateFile, Claim, Numbering, Set, number_of};
use fanorona_platform::{Deadline, Instant};
use fanorona_rules::{Board, Color, Grid, Portable, Position, Rules, Slice, Stones, Turn, Value};
use fanorona_solver::Build;
use fanorona_tables::tablebase::Tablebase;
use fanorona_verify::certificate::{CheckError, ProofCheck};
use fastrand::Rng;
use tempfile::TempDir;

use super::blocks::{pack, unpack};
use super::{Closure, Growth, SafeSet};
use crate::proof::ProofError;

const DRAWN: &str = "BBBBB/2WBW/WWWWW b";
const DRAW: [Claim; 2] = [Claim::NotLoss, Claim::NotWin];

/// A turn into the set, or else into its tables.
fn safe_turn(player: &SafeSet, position: &Position) -> Option<Turn> {
    let turns = position.turns(Rules::Standard);
    let listed = turns.iter().find(|turn| player.contains(&turn.after()));
    listed.or_else(|| turns.iter().find(|turn| player.is_safe(&turn.after(), tables()).unwrap())).cloned()
}

pub fn board() -> Board {
    Board::new(5, 3).unwrap()
}

/// All of 5x3, under every rule set.
pub fn tables() -> &'static Tablebase {
    static TABLES: LazyLock<(Tablebase, TempDir)> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        for &rules in Rules::ALL {
            let stones = if rules == Rules::Standard { u32::MAX } else { 6 };
            Build::new(folder.path(), board(), rules).stones(stones).run().unwrap();
        }
        (Tablebase::open(folder.path()).unwrap(), folder)
    });
    &TABLES.0
}

fn closure<'a>(position: Position, rules: Rules, claims: &'a [Claim], stones: u32) -> Closure<'a> {
    let (tables, inventory) = (tables(), tables().inventory(board(), rules));
    let (resting, steering, top) = (inventory.horizon(stones), inventory.horizon(u32::MAX), Default::default());
    Closure { tables, rules, position, claims, resting, steering, top, fortress: None, memory: u64::MAX }
}

fn deadline(stop: &AtomicBool) -> Deadline<'_> {
    Deadline { earliest: Instant::now(), at: None, stop }
}

fn close(position: Position, rules: Rules, claims: &[Claim], stones: u32) -> Result<Set, ProofError> {
    let closed = closure(position, rules, claims, stones).run((&[], &|_, _| Ok(())), deadline(&false.into()), &|_| {});
    Ok(closed?.0.unwrap())
}

fn drawn_set() -> &'static Set {
    static SET: LazyLock<Set> = LazyLock::new(|| close(DRAWN.parse().unwrap(), Rules::Standard, &DRAW, 2).unwrap());
    &SET
}

fn check_under(rules: Rules, set: &Set) -> Result<Vec<String>, CertificateFault> {
    match ProofCheck::new(board(), rules, &[], &[set]).run(tables().folder()) {
        Ok(report) => Ok(report.claims().map(|(position, claim)| format!("{position} {claim}")).collect()),
        Err(CheckError::Set(_, fault)) => Err(fault),
        Err(other) => panic!("{other}"),
    }
}

fn check(set: &Set) -> Result<Vec<String>, CertificateFault> {
    check_under(Rules::Standard, set)
}

fn positions_of(set: &Set) -> Vec<Stones<u128>> {
    let mut positions = Vec::new();
    unpack(board(), &set.blocks, &mut |stones| positions.push(stones)).unwrap();
    positions
}

fn with_positions(set: &Set, mut positions: Vec<Stones<u128>>) -> Set {
    positions.sort_by_key(|it| (it.opponent.count_ones(), it.mover.count_ones(), it.opponent, it.mover));
    Set { blocks: pack(board(), positions.into_iter()), ..set.clone() }
}

fn position(stones: Stones<u128>) -> Position {
    Position::from_stones(board(), stones, Color::White)
}

pub fn random_stones(random: &mut Rng, board: Board, mover: usize, opponent: usize) -> Stones<u128> {
    let mut points: Vec<u128> = (0..board.size()).map(|point| 1 << point).collect();
    random.shuffle(&mut points);
    Stones { mover: points[..mover].iter().sum(), opponent: points[mover..][..opponent].iter().sum() }
}

#[test]
fn every_true_claim_gets_a_set_that_passes_and_no_false_one_does() {
    let (mut random, mut kept) = (Rng::with_seed(1), 0);
    for &rules in Rules::ALL {
        for number in 0..12 {
            let root = position(random_stones(&mut random, board(), 3, 2 + number % 2));
            let (value, stones) = (tables().value(&root, rules).unwrap(), [0, 3, 4][number % 3]);
            for claim in DRAW {
                let closed = close(root, rules, &[claim], stones);
                if claim.is_met_by(value) {
                    let set = closed.unwrap();
                    assert_eq!(check_under(rules, &set).unwrap(), [format!("{root} {claim}")]);
                    assert!(set.slices.iter().all(|slice| slice.stones() <= stones));
                    kept += set.positions();
                } else {
                    assert!(closed.ok().is_none_or(|set| check_under(rules, &set).is_err()), "{claim} for {root}");
                }
            }
        }
    }
    assert!(kept > 500, "{kept}");
}

#[test]
fn a_set_with_one_position_taken_out_is_refused() {
    let (set, positions, mut refused) = (drawn_set(), positions_of(drawn_set()), 0);
    assert_eq!(check(set).unwrap(), [format!("{DRAWN} draw")]);
    let places = || (0..positions.len()).step_by(positions.len().div_ceil(12));
    for place in places() {
        let mut fewer = positions.clone();
        fewer.remove(place);
        // A few positions are spare, so the player's own look-ups say whether this one is missed.
        let (lesser, root) = (with_positions(set, fewer.clone()), set.roots[0].0);
        let player = SafeSet::new(board(), Rules::Standard, &[&lesser]);
        let replies = fewer.into_iter().flat_map(|stones| position(stones).turns(Rules::Standard));
        let mut asked = replies.map(|turn| turn.after()).chain([root]);
        let is_closed = player.is_safe(&root, tables()).unwrap()
            && asked.all(|it| it.slice().is_none() || safe_turn(&player, &it).is_some());
        match check(&lesser) {
            Ok(_) => assert!(is_closed),
            Err(fault) => assert!(!is_closed && matches!(fault, CertificateFault::OpenSet(..)), "{fault}"),
        }
        refused += usize::from(!is_closed);
    }
    assert!(2 * refused > places().count(), "{refused}");
}

#[test]
fn a_set_with_a_losing_position_put_in_is_refused() {
    let (mut random, grid) = (Rng::with_seed(2), Grid::new(Portable::<u128>::default(), board(), Rules::Standard));
    let candidates = (0..).map(|number| random_stones(&mut random, board(), 1 + number % 4, 1 + number / 4 % 3));
    let losing = candidates.filter(|&it| tables().value(&position(it), Rules::Standard).unwrap() == Value::Win);
    for stones in losing.take(24) {
        let positions = [positions_of(drawn_set()), vec![grid.symmetries().canonical(stones)]].concat();
        assert!(matches!(check(&with_positions(drawn_set(), positions)), Err(CertificateFault::OpenSet(..))));
    }
}

#[test]
fn a_set_that_claims_a_win_is_refused_even_if_the_win_is_true() {
    let start = Position::start(board());
    assert_eq!(tables().value(&start, Rules::Standard).unwrap(), Value::Win);
    let won = close(start, Rules::Standard, &[Claim::NotLoss], 4).unwrap();
    assert!(check(&won).is_ok());
    let drawn = DRAWN.parse().unwrap();
    for (set, root) in
        [(&won, (start, Claim::Win)), (drawn_set(), (drawn, Claim::Win)), (drawn_set(), (drawn, Claim::Loss))]
    {
        assert!(matches!(check(&Set { roots: vec![root], ..set.clone() }), Err(CertificateFault::SetCannotWin(..))));
    }
    let false_root = Set { roots: vec![(start, Claim::NotWin)], ..won };
    assert!(matches!(check(&false_root), Err(CertificateFault::OpenSet(..))));
}

#[test]
fn a_game_that_the_opponent_has_won_cannot_be_listed() {
    let won = Stones { mover: 1, opponent: 0 };
    let set = Set { roots: vec![(position(won), Claim::NotWin)], ..with_positions(drawn_set(), vec![won]) };
    assert!(matches!(check(&set), Err(CertificateFault::Damaged(_))));
}

#[test]
fn damaged_blocks_are_refused() {
    let edits: [fn(&mut Set); 6] = [
        |set| set.blocks[0].positions += 1,
        |set| set.blocks[0].first = u128::MAX - 1,
        |set| set.blocks[0].first += 9 << 120,
        |set| set.blocks[0].gaps.truncate(9),
        |set| set.blocks[0].gaps = zstd::bulk::compress(&[1; 1 << 17], 1).unwrap(),
        |set| set.blocks.push(set.blocks[0].clone()),
    ];
    for edit in edits {
        let mut set = drawn_set().clone();
        edit(&mut set);
        assert!(matches!(check(&set), Err(CertificateFault::Damaged(_))));
    }
}

#[test]
fn positions_of_any_board_are_found_again_in_their_blocks() {
    let mut random = Rng::with_seed(3);
    for board in [Board::new(3, 1).unwrap(), Board::SIVY, Board::CATAT] {
        let (grid, most) = (Grid::new(Portable::<u128>::default(), board, Rules::Standard), board.stones_per_side());
        let mut draw = || {
            let [mover, opponent] = [(); 2].map(|()| random.usize(1..=most as usize));
            random_stones(&mut random, board, mover, opponent)
        };
        let (listed, others): (Vec<_>, Vec<_>) = (0..2000).map(|_| (draw(), draw())).unzip();
        let numbering = Numbering::new(board.size());
        let mut sorted: Vec<_> = listed.iter().map(|&it| grid.symmetries().canonical(it)).collect();
        sorted.sort_by_key(|&stones| number_of(&numbering, stones));
        sorted.dedup();
        let (blocks, mut unpacked) = (pack(board, sorted.iter().copied()), Vec::new());
        unpack(board, &blocks, &mut |stones| unpacked.push(stones)).unwrap();
        assert_eq!(unpacked, sorted);
        assert!(blocks.len() > 1 || board.size() == 3);
        let player = SafeSet::new(board, Rules::Standard, &[&Set { roots: Vec::new(), slices: Vec::new(), blocks }]);
        for &stones in listed.iter().chain(&others).step_by(20) {
            let is_listed = sorted.contains(&grid.symmetries().canonical(stones));
            assert_eq!(player.contains(&Position::from_stones(board, stones, Color::Black)), is_listed);
        }
    }
}

#[test]
fn a_player_who_follows_a_set_never_loses() {
    let (player, mut random) = (SafeSet::new(board(), Rules::Standard, &[drawn_set()]), Rng::with_seed(4));
    for game in 0..60 {
        let mut now: Position = DRAWN.parse().unwrap();
        for turn in game..game + 30 {
            let played = if turn % 2 == 0 {
                assert_ne!(tables().value(&now, Rules::Standard).unwrap(), Value::Loss);
                Some(safe_turn(&player, &now).expect("the set has an answer"))
            } else {
                random.choice(now.turns(Rules::Standard))
            };
            let Some(played) = played else { break };
            now = played.after();
        }
    }
}

#[test]
fn a_search_that_is_stopped_goes_on_from_its_checkpoint() {
    let (closure, mut sizes) = (closure(DRAWN.parse().unwrap(), Rules::Standard, &DRAW, 2), vec![0]);
    let (checkpoint, resumed) = (RefCell::new(Vec::new()), Cell::new(None));
    let run = |closure: &Closure<'_>, stop: &AtomicBool, on_growth: &dyn Fn(Growth)| {
        let save = |place, bytes: &[u8]| {
            resumed.set(place);
            checkpoint.borrow_mut().push(CertificateFile::from_bytes(bytes)?);
            Ok(())
        };
        closure.run((&checkpoint.take(), &save), deadline(stop), on_growth)
    };
    let too_small = run(&Closure { memory: 0, top: Default::default(), ..closure }, &false.into(), &|_| {});
    assert!(matches!(too_small, Err(ProofError::SetTooLarge(_))));
    let set = loop {
        let (stop, enough) = (AtomicBool::new(false), sizes[sizes.len() - 1] + drawn_set().positions() / 4);
        match run(&closure, &stop, &|growth| stop.store(growth.positions > enough, Relaxed)).unwrap() {
            (Some(set), _) => break set,
            (None, growth) => sizes.push(growth.positions),
        }
    };
    assert!(sizes.len() > 2 && resumed.get() == Some(0) && check(&set).is_ok());
    // What was saved for other tables is no use.
    let resting = tables().inventory(board(), Rules::Standard).horizon(0);
    let alone = run(&Closure { resting, ..closure }, &false.into(), &|_| {}).unwrap().0.unwrap();
    assert!(resumed.get().is_none() && alone.slices.is_empty() && check(&alone).is_ok());
}

#[test]
fn the_second_format_is_read_and_written_unchanged() {
    let bytes =
        std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/format-2.proof")).unwrap();
    let CertificateFile { board, rules, parts, sets } = CertificateFile::from_bytes(&bytes).unwrap();
    assert_eq!(check(&sets[0]).unwrap(), [format!("{DRAWN} draw")]);
    assert_eq!((parts.len(), sets.len()), (2, 1));
    assert_eq!(CertificateFile::bytes_of(board, rules, &[&parts[0], &parts[1]], &[&sets[0]]), bytes);
}

/// Its check takes minutes, so only the first turns are tried here. They need no tables.
#[test]
fn the_committed_set_for_sivy_answers_the_openings_with_either_colour() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tables/proofs/9x5-standard-7-stones.proof");
    let CertificateFile { board, rules, sets, .. } =
        CertificateFile::from_bytes(&std::fs::read(path).unwrap()).unwrap();
    assert!(sets.iter().flat_map(|set| &set.slices).all(|&slice| Slice::new(4, 3).unwrap().reaches(slice)));
    let (player, start) = (SafeSet::new(board, rules, &[&sets[0]]), Position::start(Board::SIVY));
    let answer = |position: &Position| safe_turn(&player, position).unwrap().after();
    let mut kept = vec![start, answer(&start)];
    for _ in 0..2 {
        assert!(kept.iter().all(|position| player.contains(position)));
        kept = kept.iter().flat_map(|it| it.turns(Rules::Standard)).map(|turn| answer(&turn.after())).collect();
    }
    assert!(kept.len() > 10);
}
