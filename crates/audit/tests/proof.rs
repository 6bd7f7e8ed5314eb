//! An audit of a function that owes nothing to the project's tables: all of 3x3, solved from the plain rules.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;

use fanorona_audit::certificate::Part;
use fanorona_audit::referee::Mirrors;
use fanorona_audit::verifier::VerifierError;
use fanorona_audit::{
    Audit, Claim, Depth, Entry, Game, Processor, ReadError, Rules, Slice, Statement, Stones, Tables, Value, Verdict,
};

#[derive(Clone, Copy)]
struct Plain;

impl Processor for Plain {
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn prefetch<T>(self, _: &T) {}
}

#[derive(Clone)]
struct Map(BTreeMap<Stones<u128>, Entry>);

impl Tables<u128> for Map {
    fn load(&mut self, _: Slice, _: Depth) -> Result<(), ReadError> {
        Ok(())
    }

    fn look_up(&self, positions: &[Stones<u128>], entries: &mut [Entry]) -> Result<(), ReadError> {
        entries.iter_mut().zip(positions).for_each(|(entry, stones)| *entry = self.0[stones]);
        Ok(())
    }
}

fn game() -> Game {
    Game::new(3, 3, Rules::Standard).unwrap()
}

fn is_quiet(stones: Stones<u128>) -> bool {
    game().turns(stones).iter().all(|turn| turn.after.mover == stones.opponent)
}

/// Each position takes the best of its turns, again and again, until nothing changes.
static SOLVED: LazyLock<Map> = LazyLock::new(|| {
    let all = (1..512).flat_map(|mover| (1..512).map(move |opponent| Stones { mover, opponent }));
    let turns: Vec<_> = all.filter(|&it| game().is_position(it)).map(|it| (it, game().turns(it))).collect();
    let mut entries: BTreeMap<_, _> = turns.iter().map(|&(stones, _)| (stones, Entry::default())).collect();
    loop {
        let before = entries.clone();
        for (stones, turns) in &turns {
            let gives = |after: Stones<u128>| {
                let theirs = before.get(&after).copied().unwrap_or(Entry::new(Value::Loss, 0));
                let distance =
                    if after.mover == stones.opponent { Entry::DECIDED - theirs.score_before().abs() } else { 1 };
                Entry::new([Value::Win, Value::Draw, Value::Loss][(theirs.value() as i8 + 1) as usize], distance as u16)
            };
            entries.insert(
                *stones,
                turns.iter().map(|turn| gives(turn.after)).max().unwrap_or(Entry::new(Value::Loss, 0)),
            );
        }
        if entries == before {
            entries.retain(|&stones, _| is_quiet(stones));
            return Map(entries);
        }
    }
});

/// Checks a claim about the start, which is its own leaf, and verifies some slices.
fn audit(
    tables: Map,
    claim: Claim,
    slices: impl Iterator<Item = Slice>,
    depth: Depth,
) -> Result<Verdict, VerifierError> {
    let mut memory: Vec<AtomicU32> = (0..64).map(|_| AtomicU32::new(u32::MAX)).collect();
    let mut audit = Audit::new(game(), tables, &mut memory);
    for slice in slices {
        audit.verify(Plain, slice, depth, &|_, _, _| Ok(()))?;
    }
    let (root, stream) = (Statement { stones: game().start(), claim }, zstd::encode_all(&[][..], 1).unwrap());
    let slices = vec![Slice { mover: 4, opponent: 4 }];
    audit
        .check(&[Part { root, labels: (false, true), slices, cites: Vec::new(), positions: 0, stream }], &|_| {})
        .unwrap();
    Ok(audit.finish())
}

#[test]
fn a_proof_needs_every_slice_at_the_depth_of_its_claim() {
    let verdict = |claim, skipped, depth| audit(SOLVED.clone(), claim, game().slices().skip(skipped), depth).unwrap();
    let Verdict::Proved(proof) = verdict(Claim::Win, 0, Depth::Distances) else { panic!("the win is not proved") };
    assert_eq!(proof.conclusions().about_start(), [Claim::Win, Claim::NotLoss]);
    assert!(matches!(verdict(Claim::NotLoss, 0, Depth::Values), Verdict::Proved(_)));
    assert!(matches!(verdict(Claim::Win, 0, Depth::Values), Verdict::Conditional(_, needs) if needs.0.len() == 16));
    assert!(
        matches!(verdict(Claim::NotLoss, 1, Depth::Distances), Verdict::Conditional(_, needs) if needs.0.len() == 1)
    );
}

#[test]
fn any_one_false_value_is_found() {
    let mirrors = Mirrors::new(game());
    for (&stones, entry) in SOLVED.0.iter().step_by(23) {
        for lie in [Value::Loss, Value::Draw, Value::Win].into_iter().filter(|&lie| lie != entry.value()) {
            // In all the images, or in this one alone.
            for images in [&mirrors.of(stones)[..], &[stones]] {
                let mut tables = SOLVED.clone();
                tables.0.extend(images.iter().map(|&image| (image, Entry::new(lie, 2))));
                let found = audit(tables, Claim::NotLoss, stones.slice().into_iter(), Depth::Values);
                assert!(found.is_err(), "{lie:?} passed for {}", game().text(stones));
            }
        }
    }
}
