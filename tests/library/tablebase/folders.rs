use fanorona::{ProbeError, TableFault, TableId};

use super::*;

const ONE_V_ONE: &str = "5/5/4W/5/1B3 w";
const TWO_V_TWO: &str = "4W/5/B2B1/2W2/5 w";

#[test]
fn any_spelling_of_the_folder_finds_the_tables() {
    let parent = TempDir::new().unwrap();
    let root = parent.path().join("lakan' ny fanorona é");
    fs::rename(dimy_copy(|name| name.starts_with("1v1")).keep(), &root).unwrap();
    for below in ["", ".", "5x5", "5x5/", "5x5/standard", "5x5/standard/.", "9x5", "5x5/standard/.."] {
        let tablebase = Tablebase::open(root.join(below)).unwrap();
        assert_eq!(fs::canonicalize(tablebase.folder()).unwrap(), fs::canonicalize(&root).unwrap(), "{below}");
        assert_eq!(tablebase.probe(&position(ONE_V_ONE), RULES).unwrap().dtc, Some(7));
    }
}

#[test]
fn a_folder_that_holds_boards_is_the_root_whatever_its_name() {
    let parent = TempDir::new().unwrap();
    let root = parent.path().join("5x5");
    fs::rename(dimy_copy(|name| name.starts_with("1v1")).keep(), &root).unwrap();
    assert_eq!(Tablebase::open(&root).unwrap().folder(), root);
}

#[test]
fn a_file_is_no_folder() {
    let file = dimy_file(TABLES.folder(), "1v1.wdl");
    assert_eq!(Tablebase::open(&file).unwrap_err().path(), file);
}

#[test]
fn tables_built_later_are_found() {
    let parent = TempDir::new().unwrap();
    let tablebase = Tablebase::open(parent.path().join("not yet")).unwrap();
    assert_eq!(tablebase.installed().unwrap(), []);
    assert!(matches!(tablebase.value(&position(ONE_V_ONE), RULES), Err(ProbeError::Missing(_))));
    Build::new(tablebase.folder(), Board::DIMY, RULES).stones(2).run().unwrap();
    assert_eq!(tablebase.probe(&position(ONE_V_ONE), RULES).unwrap().dtc, Some(7));
}

#[test]
fn only_files_named_as_tables_are_listed() {
    let folder = dimy_copy(|name| ["2v1.wdl", "1v1.wdl", "1v1.dtc", "1v2.dtc"].contains(&name));
    for stray in ["3v1.wdl.part", "03v1.wdl", "notes.wdl"] {
        fs::write(dimy_file(folder.path(), stray), "").unwrap();
    }
    let size = |name| fs::metadata(dimy_file(folder.path(), name)).unwrap().len();
    let id = |slice: &str| TableId::new(Board::DIMY, RULES, slice.parse().unwrap());
    let installed = Tablebase::open(&folder).unwrap().installed().unwrap();
    assert_eq!(
        installed.iter().map(|table| (table.id, table.has_dtc, table.bytes)).collect::<Vec<_>>(),
        [(id("1v1"), true, size("1v1.wdl") + size("1v1.dtc")), (id("2v1"), false, size("2v1.wdl"))]
    );
}

#[test]
fn a_damaged_file_fails_only_the_probes_that_need_it() {
    for name in ["2v2.wdl", "2v2.dtc"] {
        let folder = dimy_copy(|_| true);
        let (path, tablebase) = (dimy_file(folder.path(), name), Tablebase::open(&folder).unwrap());
        let sound = fs::read(&path).unwrap();
        fs::write(&path, &sound[..sound.len() - 1]).unwrap();

        let Err(ProbeError::Table(error)) = tablebase.probe(&position(TWO_V_TWO), RULES) else { panic!("{name}") };
        assert!(error.path() == path && matches!(error.fault(), TableFault::CutShort { .. }), "{error}");
        assert_eq!(tablebase.value(&position(TWO_V_TWO), RULES).is_ok(), name == "2v2.dtc");
        assert_eq!(tablebase.probe(&position(ONE_V_ONE), RULES).unwrap().dtc, Some(7));

        fs::write(&path, sound).unwrap();
        assert_eq!(tablebase.probe(&position(TWO_V_TWO), RULES).unwrap().dtc, Some(13));
    }
}
