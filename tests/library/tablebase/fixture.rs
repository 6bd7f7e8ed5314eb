//! The files under tests/fixtures must open in every release. Never write them again.

use super::*;

fn version_1() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1")
}

#[test]
fn version_1_gives_what_a_new_build_does() {
    let folder = TempDir::new().unwrap();
    Build::new(&folder, Board::DIMY, RULES).stones(3).dte().run().unwrap();
    let [old, new] = [&version_1(), folder.path()].map(|it| Tablebase::open(it).unwrap());
    assert_eq!(old.installed().unwrap().iter().filter(|table| table.has_dtc && table.has_dte).count(), 3);
    for position in random_positions(Board::DIMY, 3, 20_000) {
        assert_eq!(old.probe(&position, RULES).unwrap(), new.probe(&position, RULES).unwrap(), "{position}");
    }
    for manifest in ["manifest.tsv", "ends.tsv"] {
        let [old, new] = [&version_1(), folder.path()].map(|it| fs::read_to_string(it.join(manifest)).unwrap());
        assert!(old.lines().eq(new.lines()), "the digests in {manifest} have changed");
    }
}
