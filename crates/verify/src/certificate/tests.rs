use std::path::Path;
use std::sync::LazyLock;

use tempfile::TempDir;

use super::claim::canonical;
use super::forge::check_sealed;
use super::*;
use crate::referee::Mirrors;
use fanorona_rules::{Board, Position, Rules, Slice, Value};
use fanorona_solver::Build;
use fanorona_tables::Tablebase;

/// The start of 5x3 is won, and the position after `b2-c2W` drawn. It rests on 4 stones.
const FIXTURE: &[u8] = include_bytes!("../../../../tests/fixtures/format-1.proof");
/// Neither stone can catch the other.
const STANDOFF: &str = "4B/5/W4 w";

fn board() -> Board {
    Board::new(5, 3).unwrap()
}

fn tables() -> &'static Path {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
        let folder = TempDir::new().unwrap();
        Build::new(folder.path(), board(), Rules::Standard).stones(u32::MAX).run().unwrap();
        Build::new(folder.path(), board(), Rules::ForcedChain).stones(4).run().unwrap();
        folder
    });
    FOLDER.path()
}

fn check_under(rules: Rules, parts: &[Part]) -> Result<Vec<String>, Fault> {
    let (board, parts, source) = (board(), &parts.iter().collect::<Vec<_>>(), Source::Resident(tables()));
    match (Checker { board, rules, parts, source, memory: 1 << 30, on_part: &|_| {} }).run() {
        Ok(()) => Ok(conclusions(board, parts).iter().map(|(position, claim)| format!("{position} {claim}")).collect()),
        Err(CheckError::Part(_, fault)) => Err(fault),
        Err(other) => panic!("{other}"),
    }
}

fn check(parts: &[Part]) -> Result<Vec<String>, Fault> {
    check_under(Rules::Standard, parts)
}

fn packed(choices: &[u32]) -> Vec<u8> {
    let mut stream = Vec::new();
    choices.iter().for_each(|&choice| encode_choice(&mut stream, choice));
    zstd::encode_all(&stream[..], 1).unwrap()
}

fn part(root: Position, claim: Claim, choices: &[u32]) -> Part {
    Part { root, claim, asked: true, slices: Vec::new(), cites: Vec::new(), positions: 0, stream: packed(choices) }
}

/// The fixture, with the choices of its largest part changed.
fn with_choices(change: impl Fn(&mut Vec<u32>)) -> Vec<Part> {
    let mut parts = Certificate::from_bytes(FIXTURE).unwrap().parts;
    let largest = parts.iter_mut().max_by_key(|part| part.positions).unwrap();
    let mut stream = largest.choices().unwrap();
    let mut choices: Vec<u32> = std::iter::from_fn(|| stream.next().unwrap()).collect();
    change(&mut choices);
    largest.stream = packed(&choices);
    parts
}

/// A part for each position that is met when the mover of the standoff always keeps the draw. Each claims a win for
/// him, and cites all that follows.
fn wins_in_a_circle() -> Vec<Part> {
    let (walk, mirrors) = (Walk::<u128>::new(board(), Rules::Standard), Mirrors::new(board()));
    let tablebase = Tablebase::open(tables()).unwrap();
    let first = canonical(&mirrors, STANDOFF.parse::<Position>().unwrap().stones());
    let (mut open, mut parts) = (vec![Statement { stones: first, claim: Claim::Win }], Vec::<Part>::new());
    while let Some(statement) = open.pop() {
        let (root, claim) = (statement.position(board()), statement.claim);
        if root.slice().is_none() || parts.iter().any(|part| (part.root, part.claim) == (root, claim)) {
            continue;
        }
        let (mut next, mut choices) = (walk.referee.successors(statement.stones), Vec::new());
        if claim.prover_moves() {
            let value = |place: &usize| tablebase.value(&walk.position(next[*place]), Rules::Standard).unwrap();
            let best = (0..next.len()).min_by_key(value).unwrap();
            (next, choices) = (vec![next[best]], vec![best as u32]);
        }
        let cite = |stones| Statement { stones: canonical(&mirrors, stones), claim: claim.reversed() };
        let cites: Vec<Statement> = next.into_iter().filter(|next| next.slice().is_some()).map(cite).collect();
        open.extend(cites.iter().rev());
        parts.push(Part { cites, positions: 1, ..part(root, claim, &choices) });
    }
    parts
}

#[test]
fn the_first_format_is_read_and_written_unchanged() {
    let Certificate { board, rules, parts } = Certificate::from_bytes(FIXTURE).unwrap();
    assert_eq!(check(&parts).unwrap(), ["BBBBB/BW1BW/WWWWW w win", "BBBBB/2WBW/WWWWW b draw"]);
    assert_eq!(Certificate::bytes_of(board, rules, &parts.iter().collect::<Vec<_>>()), FIXTURE);
}

#[test]
fn a_missing_reply_is_rejected() {
    assert!(check(&with_choices(|_| {})).is_ok());
    assert!(matches!(check(&with_choices(|choices| _ = choices.pop())), Err(Fault::Unanswered(_))));
    assert!(matches!(check(&with_choices(|choices| choices.push(0))), Err(Fault::Damaged(_))));
}

#[test]
fn an_illegal_turn_is_rejected() {
    assert!(matches!(check(&with_choices(|choices| choices[3] = 900)), Err(Fault::Illegal { choice: 900, .. })));
}

#[test]
fn a_false_leaf_is_rejected() {
    for (position, value) in [(STANDOFF, Value::Draw), ("5/W1B2/5 w", Value::Win), ("5/2B2/5 w", Value::Loss)] {
        for claim in Claim::ALL {
            let leaf = Part { slices: Slice::up_to(board(), 2), ..part(position.parse().unwrap(), claim, &[]) };
            match check(&[leaf]) {
                Err(fault) => assert!(!claim.is_met_by(value) && matches!(fault, Fault::FalseLeaf(..)), "{fault}"),
                Ok(_) => assert!(claim.is_met_by(value), "{claim} passed for {position}"),
            }
        }
    }
}

#[test]
fn a_strategy_may_loop_to_draw_but_not_to_win() {
    let steps = wins_in_a_circle();
    let choices: Vec<u32> = steps.iter().filter_map(|step| step.choices().unwrap().next().unwrap()).collect();
    let whole = |claim| Part { positions: steps.len() as u64, ..part(STANDOFF.parse().unwrap(), claim, &choices) };
    assert_eq!(check(&[whole(Claim::NotLoss)]).unwrap(), [format!("{STANDOFF} not-loss")]);
    assert!(matches!(check(&[whole(Claim::Win)]), Err(Fault::Loop(_))));
}

#[test]
fn wins_that_rest_on_each_other_are_rejected() {
    let (parts, walk) = (wins_in_a_circle(), Walk::<u128>::new(board(), Rules::Standard));
    for part in &parts {
        let mut leaf = |stones: fanorona_rules::Stones<u128>, claim| {
            assert_eq!((stones.mover, claim), (0, Claim::Loss));
            Ok(())
        };
        walk.through(part, &mut leaf, &mut |_, _| {}).unwrap();
    }
    assert!(matches!(check(&parts), Err(Fault::Circular(..))));
    assert!(matches!(check(&parts[..1]), Err(Fault::Unsupported(..))));
}

#[test]
fn a_weaker_claim_does_not_support_a_stronger() {
    let root: Position = "5/W1B2/5 w".parse().unwrap();
    let stones = canonical(&Mirrors::new(board()), root.stones());
    let proof = |claim| Part { slices: Slice::up_to(board(), 2), ..part(root, claim, &[]) };
    let citing = |claim| Part { cites: vec![Statement { stones, claim }], ..part(root, claim, &[]) };
    assert!(check(&[citing(Claim::NotLoss), proof(Claim::Win)]).is_ok());
    assert!(matches!(check(&[citing(Claim::Win), proof(Claim::NotLoss)]), Err(Fault::Circular(..))));
}

#[test]
fn a_strategy_for_other_rules_is_rejected() {
    assert!(check_under(Rules::ForcedChain, &with_choices(|_| {})).is_err());
}

#[test]
fn a_cut_or_changed_file_is_rejected() {
    for place in 0..FIXTURE.len() {
        let cut = Certificate::from_bytes(&FIXTURE[..place]);
        assert!(if place < 18 { cut.is_err() } else { matches!(cut, Err(Fault::Cut(..))) }, "{place}");
        let mut changed = FIXTURE.to_vec();
        changed[place] ^= 0x10;
        assert!(Certificate::from_bytes(&changed).is_err(), "{place}");
    }
}

#[test]
fn no_forgery_proves_what_is_false() {
    let (tablebase, body, mut passed) = (Tablebase::open(tables()).unwrap(), &FIXTURE[..FIXTURE.len() - 4], 0);
    for (place, change) in (0..body.len()).flat_map(|place| [1, 2, 0x80].map(|change| (place, change))) {
        let mut forged = body.to_vec();
        forged[place] ^= change;
        for (position, claim) in check_sealed(&forged, tables()).unwrap_or_default().1 {
            let value = tablebase.value(&position, Rules::Standard).unwrap();
            assert!(claim.parse().map_or(value == Value::Draw, |claim: Claim| claim.is_met_by(value)), "{place}");
            passed += 1;
        }
    }
    assert!(passed > 0);
}

/// The tables below it take half an hour to build, so its leaves are not judged here.
#[test]
fn the_committed_strategies_for_sivy_answer_every_turn() {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tables/proofs/9x5-standard.proof");
    let Certificate { board, rules, parts } = Certificate::read(&path).unwrap();
    let (parts, walk): (Vec<&Part>, _) = (parts.iter().collect(), Walk::<u64>::new(board, rules));
    Checker::citations(board, &parts).unwrap();
    parts.iter().for_each(|part| walk.through(part, &mut |_, _| Ok(()), &mut |_, _| {}).unwrap());
    assert_eq!(conclusions(board, &parts), [(Position::start(Board::SIVY), "draw".to_owned())]);
    assert!(slices_needed(board, &parts).iter().all(|&slice| Slice::new(5, 4).unwrap().reaches(slice)));
}
