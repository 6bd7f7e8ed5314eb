//! The judge by itself. In a table a lie also upsets its predecessors, which could hide a judge that is blind to it.

use super::super::judge::{Arbiter, Dispute, Judge};
use super::*;

/// Hands `test` a judge of a slice, with the slice's quiet positions and their true outcomes.
fn with_judge(
    forge: &Forge,
    name: &str,
    distances: bool,
    test: impl FnOnce(&mut dyn Arbiter<u64>, Vec<Stones<u64>>, Vec<Outcome>),
) {
    let (request, id) = (&forge.verify(), forge.id(name));
    let (referee, tablebase) =
        (&Referee::new(id.board, id.rules), &fanorona_tables::Tablebase::open(forge.folder.path()).unwrap());
    let claims = sample::Sample { request, tablebase, id, metric: distances.then_some(Metric::Dtc), referee };
    let memo = memo::Memo::new(id.board, 0, u64::MAX).unwrap();
    let mut judge = Judge::new(search::Search::new(forge.grid.kernel, referee, &claims, memo.as_ref()), distances);
    let (positions, truths) = forge.read(name).into_iter().filter(|entry| forge.grid.is_quiet(entry.0)).unzip();
    test(&mut judge, positions, truths);
}

#[test]
fn the_judge_accepts_only_the_true_outcome() {
    for &rules in Rules::ALL {
        let forge = Forge::new(rules);
        for distances in [true, false] {
            with_judge(&forge, "2v2", distances, |judge, positions, truths| {
                for (stones, truth) in positions.into_iter().zip(truths).step_by(5) {
                    let near = truth.dtc().unwrap_or(3);
                    let claims =
                        [0, 1, 2, near.saturating_sub(1), near, near + 2].map(|n| [Outcome::Win(n), Outcome::Loss(n)]);
                    for &claim in claims.as_flattened().iter().chain(&[Outcome::Draw]) {
                        let derived = judge.dispute(&[stones], &[claim]).unwrap().map(|dispute| dispute.derived);
                        if distances {
                            assert_eq!(derived, (claim != truth).then_some(truth), "{stones:?} {claim:?}");
                        } else {
                            let expected = (claim.value() != truth.value()).then_some(truth.value());
                            assert_eq!(derived.map(Outcome::value), expected, "{stones:?} {claim:?}");
                        }
                    }
                }
            });
        }
    }
}

/// Neighbours share their exits, so a lie changes what is asked for the honest ones too.
#[test]
fn one_lie_among_true_neighbours_is_the_one_disputed() {
    with_judge(&Forge::new(Rules::Standard), "2v2", true, |judge, positions, truths| {
        assert_eq!(judge.dispute(&positions, &truths).unwrap(), None);
        for (round, (positions, truths)) in positions.chunks(60).zip(truths.chunks(60)).enumerate() {
            let number = 7 * round % positions.len();
            for lie in [Outcome::Win(2), Outcome::Win(5), Outcome::Draw, Outcome::Loss(2), Outcome::Loss(6)] {
                let (mut claims, derived) = (truths.to_vec(), truths[number]);
                claims[number] = lie;
                let expected = (lie != derived).then_some(Dispute { number, derived });
                assert_eq!(judge.dispute(positions, &claims).unwrap(), expected, "{:?}", positions[number]);
            }
        }
    });
}

/// With four stones, the side that can block nearly always has an exit that wins as well.
#[test]
fn a_winning_exit_does_not_hide_a_blockade() {
    let forge = Forge::new(Rules::Standard);
    Build::new(forge.folder.path(), forge.grid.board(), Rules::Standard).slice(slice("4v1")).run().unwrap();
    with_judge(&forge, "4v1", true, |judge, positions, truths| {
        let blocking = positions.iter().zip(truths).filter(|&(_, truth)| truth == Outcome::Win(1));
        let found: Vec<_> =
            blocking.map(|(&stones, _)| judge.dispute(&[stones], &[Outcome::Win(2)]).unwrap()).collect();
        assert!(!found.is_empty());
        assert!(found.iter().all(|dispute| *dispute == Some(Dispute { number: 0, derived: Outcome::Win(1) })));
    });
}
