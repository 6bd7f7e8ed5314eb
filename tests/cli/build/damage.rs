//! Builds in a folder whose files are not as they should be. docs/format.md gives the bytes.

use std::fs;
use std::path::Path;

use super::{BUILD, assert_complete, assert_same, built, file, files, finished};
use crate::support::Sandbox;

const VERSION_AT: usize = 8;
const RULES_AT: usize = 15;
const IDENTITY_BYTES: usize = 110;
const HEADER_BYTES: usize = 122;

fn change(path: &Path, edit: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    edit(&mut bytes);
    fs::write(path, bytes).unwrap();
}

/// Gives a file of values the checksums of its present bytes.
fn reseal(file: &mut [u8]) {
    let checksum = crc32fast::hash(&file[..HEADER_BYTES - 4]);
    file[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&checksum.to_le_bytes());
    let line = |block: usize| HEADER_BYTES + 12 * block;
    let end = |file: &[u8], block| u64::from_le_bytes(*file[line(block)..].first_chunk().unwrap()) as usize;
    let blocks = (0..file.len()).position(|block| end(file, block) == file.len()).unwrap() + 1;
    for block in 0..blocks {
        let start = if block == 0 { line(blocks) } else { end(file, block - 1) };
        let sealed = [&file[..IDENTITY_BYTES], &(block as u64).to_le_bytes(), &file[start..end(file, block)]].concat();
        file[line(block) + 8..line(block + 1)].copy_from_slice(&crc32fast::hash(&sealed).to_le_bytes());
    }
}

/// Dimy's 2v2 under single capture: a table with the standard one's index, and other values.
fn other_values() -> Vec<u8> {
    let sandbox = Sandbox::new();
    sandbox.run(&["build", "--board", "dimy", "--rules", "single-capture", "--slice", "2v2"]).exits(0);
    fs::read(sandbox.tables().join("5x5/single-capture/2v2.wdl")).unwrap()
}

#[test]
fn damaged_tables_are_built_again_and_no_others() {
    let sandbox = finished();
    change(&file(&sandbox, "1v2.wdl"), Vec::clear);
    change(&file(&sandbox, "2v2.dtc"), |bytes| bytes.truncate(bytes.len() / 2));
    change(&file(&sandbox, "2v3.wdl"), |bytes| bytes[200] ^= 1);
    fs::copy(file(&sandbox, "3v1.wdl"), file(&sandbox, "4v1.wdl")).unwrap();
    change(&file(&sandbox, "2v4.dtc"), |bytes| *bytes.last_mut().unwrap() ^= 0x80);
    fs::remove_file(file(&sandbox, "1v5.dtc")).unwrap();
    let run = sandbox.run(&BUILD).exits(0).says("1v2.wdl is cut short").says("2v2.dtc is cut short");
    let run = run.says("2v3.wdl is damaged").says("4v1.wdl is misplaced").says("2v4.dtc is damaged");
    assert_eq!(built(&run), ["2v1", "2v2", "3v2", "4v1", "4v2", "5v1"]);
    assert_complete(&sandbox);
}

#[test]
fn a_file_of_a_newer_release_is_never_overwritten() {
    let pair = ["3v2.wdl", "3v2.dtc", "2v3.wdl", "2v3.dtc"];
    for (newer, lost) in pair.into_iter().flat_map(|newer| pair.map(|lost| (newer, lost))) {
        let sandbox = finished();
        change(&file(&sandbox, newer), |bytes| bytes[VERSION_AT] = 200);
        if lost != newer {
            fs::remove_file(file(&sandbox, lost)).unwrap();
        }
        let before = files(&sandbox.tables());
        sandbox.run(&BUILD).exits(1).says(&format!("{newer} has format version 200, which needs a newer release"));
        assert_same(&files(&sandbox.tables()), &before);
    }
}

#[test]
fn a_sound_table_that_differs_from_the_projects_manifest_is_built_again() {
    let (sandbox, mut impostor) = (finished(), other_values());
    impostor[RULES_AT] = 0;
    reseal(&mut impostor);
    fs::write(file(&sandbox, "2v2.wdl"), impostor).unwrap();
    fs::remove_file(file(&sandbox, "2v2.dtc")).unwrap();
    let run = sandbox.run(&["build", "--board", "dimy", "--slice", "3v3"]).exits(0);
    assert_eq!(built(&run.says("2v2.wdl is damaged: it differs from the project's manifest")), ["2v2"]);
    assert_complete(&sandbox);
}

#[test]
fn a_result_that_differs_from_the_projects_manifest_is_not_written() {
    let (sandbox, mut impostor) = (finished(), other_values());
    change(&file(&sandbox, "2v2.wdl"), |bytes| {
        impostor[..IDENTITY_BYTES].copy_from_slice(&bytes[..IDENTITY_BYTES]);
        reseal(&mut impostor);
        *bytes = impostor;
    });
    fs::remove_file(file(&sandbox, "3v2.wdl")).unwrap();
    let before = files(&sandbox.tables());
    sandbox.run(&BUILD).exits(1).says("5x5/standard/3v2 came out differently").says("fanorona verify");
    assert_same(&files(&sandbox.tables()), &before);
}

#[test]
fn a_spoilt_manifest_is_kept_and_a_lost_one_is_written_again() {
    let sandbox = finished();
    let manifest = sandbox.tables().join("manifest.tsv");
    fs::write(&manifest, "sample\tchecksum\n").unwrap();
    sandbox.run(&BUILD).exits(1).says("manifest.tsv is damaged").says("move it away");
    assert_eq!(fs::read_to_string(&manifest).unwrap(), "sample\tchecksum\n");
    fs::remove_file(manifest).unwrap();
    assert!(built(&sandbox.run(&BUILD).exits(0)).is_empty());
    assert_complete(&sandbox);
}
