//! Checking certificates, and following them.

use std::sync::atomic::AtomicBool;

use fanorona::{
    Board, Build, Certificate, CertificateError, Game, Position, Proof, Rules, Tablebase, Trust, Value, VerifyError,
};
use fastrand::Rng;
use tempfile::TempDir;

const RULES: Rules = Rules::Standard;

fn with_tables(certificate: &Certificate) -> (TempDir, Tablebase) {
    let folder = TempDir::new().unwrap();
    certificate.slices().into_iter().fold(Build::new(&folder, certificate.board(), RULES), Build::slice).run().unwrap();
    let tables = Tablebase::open(&folder).unwrap();
    (folder, tables)
}

/// Follows a proof for the root's mover against random turns. It must lead into the tables with its claim, or go round.
fn follow(proof: &Proof, certificate: &Certificate, tables: &Tablebase, (root, least): (Position, Value)) {
    let (mut rng, slices) = (Rng::with_seed(1), certificate.slices());
    for _ in 0..50 {
        let mut game = Game::new(root, RULES);
        while game.position().slice().is_some_and(|slice| !slices.contains(&slice)) && game.played().len() < 60 {
            let is_own = game.position().side_to_move() == root.side_to_move();
            let turn = if is_own { proof.turn(&game, tables).unwrap() } else { rng.choice(game.turns()) };
            game.play(&turn.unwrap_or_else(|| panic!("no turn after {game}"))).unwrap();
        }
        let value = tables.value(&game.position(), RULES).unwrap_or(Value::Draw);
        assert!((if game.played().len().is_multiple_of(2) { value } else { -value }) >= least, "{game}");
    }
}

#[test]
fn a_win_is_checked_and_followed() {
    let (board, empty) = (Board::new(7, 3).unwrap(), TempDir::new().unwrap());
    let certificate = Certificate::built_in(board, RULES).unwrap();
    let missing = certificate.check(&Tablebase::open(&empty).unwrap(), Trust::Tables).unwrap_err();
    assert!(matches!(missing, CertificateError::Tables(VerifyError::Table(_))), "{missing}");

    let (_folder, tables) = with_tables(&certificate);
    let stopped = certificate.check_unless_stopped(&tables, Trust::Nothing, &AtomicBool::new(true));
    assert!(matches!(stopped, Err(CertificateError::Stopped)));
    let proof = certificate.check(&tables, Trust::Tables).unwrap();
    assert!(!proof.is_verified());
    assert_eq!(proof.claims(), [(Position::start(board), proof.start())]);
    follow(&proof, &certificate, &tables, (Position::start(board), Value::Win));

    let other = proof.turn(&Game::new(Position::start(board), Rules::ForcedChain), &tables).unwrap_err();
    assert!(other.to_string().contains("forced-chain"), "{other}");
}

#[test]
fn a_set_is_followed_too() {
    let certificate = Certificate::read(["tests/fixtures/format-2.proof"]).unwrap();
    let (_folder, tables) = with_tables(&certificate);
    let proof = certificate.check(&tables, Trust::Nothing).unwrap();
    let (root, bounds) = proof.claims()[1];
    assert_eq!((bounds.value(), proof.start().claim(), proof.is_verified()), (Some(Value::Draw), None, true));
    follow(&proof, &certificate, &tables, (root, Value::Draw));
}

#[test]
fn what_proves_nothing_is_refused_by_name() {
    let certificate = Certificate::read(["tests/data/cases/false-not-win.proof"]).unwrap();
    let (_folder, tables) = with_tables(&certificate);
    let message = certificate.check(&tables, Trust::Tables).unwrap_err().to_string();
    assert!(message.starts_with("tests/data/cases/false-not-win.proof is wrong"), "{message}");

    let mixed = ["tables/proofs/3x3-standard.proof", "tables/proofs/5x3-standard.proof"];
    for (paths, cause) in [(&mixed[..], "5x3-standard.proof is not of 3x3"), (&["none"], "none cannot"), (&[], "no c")]
    {
        let message = Certificate::read(paths).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(matches!(Certificate::built_in(Board::CATAT, RULES), Err(CertificateError::NotBuiltIn(..))));
}
