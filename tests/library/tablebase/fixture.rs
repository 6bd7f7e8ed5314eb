//! The files under tests/fixtures must open in every release. Never write them again.

use super::*;

fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1")
}

#[test]
fn version_1_gives_what_a_new_build_does() {
    let old = Tablebase::open(version_1()).unwrap();
    assert_eq!(old.installed().unwrap().len(), 3);
    for position in random_positions(Board::DIMY, 3, 20_000) {
        assert_eq!(old.probe(&position, RULES).unwrap(), TABLES.probe(&position, RULES).unwrap(), "{position}");
    }
}

#[test]
fn the_digests_have_not_changed() {
    let [old, new] = [&version_1(), TABLES.folder()].map(|it| fs::read_to_string(it.join("manifest.tsv")).unwrap());
    assert_eq!(old.lines().count(), 4);
    assert!(old.lines().all(|line| new.lines().any(|found| found == line)));
}
