//! Writing a finished proof down as a part of a certificate.

use rustc_hash::FxHashSet;

use super::Prover;
use fanorona_rules::Slice;
use fanorona_verify::certificate::{Part, Statement, encode_choice};

/// zstd's level. A stream has few repeats, so the higher ones gain nothing.
const LEVEL: i32 = 3;

/// `turns` gives a proved statement's consequences, and the place of the one to choose if the prover moves.
pub fn write_part(prover: &Prover<'_>, root: Statement, turns: &dyn Fn(Statement) -> (Vec<Statement>, u32)) -> Part {
    let (mut slices, mut cites, mut choices, mut positions) = (Vec::<Slice>::new(), Vec::new(), Vec::new(), 0);
    let (mut open, mut met) = (vec![root], FxHashSet::default());
    while let Some(statement) = open.pop() {
        if prover.horizon.settles(statement.stones) {
            let slice = statement.stones.slice().filter(|&slice| !slices.iter().any(|named| named.reaches(slice)));
            if let Some(slice) = slice {
                slices.retain(|&named| !slice.reaches(named));
                slices.push(slice.min(slice.reversed()));
            }
        } else if !met.insert(statement) {
            continue;
        } else if prover.verdict(statement) == Some(true) {
            cites.push(statement);
        } else {
            let (consequences, choice) = turns(statement);
            positions += 1;
            if statement.claim.prover_moves() {
                encode_choice(&mut choices, choice);
                open.push(consequences[choice as usize]);
            } else {
                open.extend(consequences.into_iter().rev());
            }
        }
    }
    slices.sort();
    let stream = zstd::bulk::compress(&choices, LEVEL).expect("zstd packs any bytes");
    Part { root: root.position(prover.board), claim: root.claim, asked: false, slices, cites, positions, stream }
}
