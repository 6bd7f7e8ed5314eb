//! The certificates that may be believed: those that ship with the program, and those that have passed the checker.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::closure::SafeSet;
use super::proof::Strategies;
use fanorona_rules::{Board, Rules};
use fanorona_tables::Tablebase;
use fanorona_verify::certificate::{
    Certificate, CertificateFault, CheckError, Part, ProofCheck, Set, board_of, certificates_in, read_bytes,
};

/// Is told of each file that is passed over, and why.
pub type Warn<'a> = &'a dyn Fn(String);

/// The certificates of one board and rule set.
pub struct Certificates {
    pub strategies: Strategies,
    pub sets: SafeSet,
}

impl Certificates {
    /// The built-in ones, and those in a folder that pass.
    pub fn open(folder: &Path, tables: &Tablebase, (board, rules): (Board, Rules), warn: Warn<'_>) -> Self {
        let name = format!("{board}-{rules}");
        let built_in = fanorona_data::CERTIFICATES.iter().filter(|(file, _)| file.starts_with(&name));
        let read =
            built_in.map(|(_, bytes)| Certificate::from_bytes(bytes).expect("the tests read these certificates"));
        let mut parts: Vec<Arc<Part>> = read.flat_map(|certificate| certificate.parts).map(Arc::new).collect();
        let mut files = read_checked(folder, tables, (board, rules), warn);
        let sets = SafeSet::new(board, rules, files.iter_mut().flat_map(|file| file.sets.drain(..)).collect());
        let added = || files.iter().filter(|file| !file.is_built_in);
        parts.extend(added().flat_map(|file| file.parts.iter().cloned()));
        let strategies = Strategies::of(board, rules, &parts);
        let standing: FxHashSet<*const Part> = strategies.library.since(0).iter().map(Arc::as_ptr).collect();
        for file in added().filter(|file| !file.parts.iter().all(|part| standing.contains(&Arc::as_ptr(part)))) {
            warn(format!(
                "{} rests on a certificate that is not there, so some of it is passed over",
                file.path.display()
            ));
        }
        Self { strategies, sets }
    }
}

/// A file in which each part is right if the statements that it cites are.
pub struct CheckedFile {
    pub path: PathBuf,
    pub parts: Vec<Arc<Part>>,
    pub sets: Vec<Set>,
    is_built_in: bool,
}

/// The certificates of one game in a folder, which need not exist. One that has not passed before is checked now.
pub fn read_checked(folder: &Path, tables: &Tablebase, game: (Board, Rules), warn: Warn<'_>) -> Vec<CheckedFile> {
    let paths = if folder.exists() { certificates_in(folder) } else { Ok(Vec::new()) };
    let paths =
        paths.inspect_err(|error| warn(format!("cannot list {}: {error}", folder.display()))).unwrap_or_default();
    let read = |path: PathBuf| {
        check_file(&path, tables, game).unwrap_or_else(|fault| {
            warn(format!("{} {fault}; it is passed over", path.display()));
            None
        })
    };
    // A large file of another board is not even read.
    paths.into_iter().filter(|path| board_of(path).is_none_or(|board| board == game.0)).filter_map(read).collect()
}

/// Notes that a certificate with these bytes has passed. Where that cannot be written, it is checked each time.
pub fn remember(bytes: &[u8]) {
    if let Some(mark) = mark_of(&digest(bytes)) {
        mark.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(mark, [])).ok();
    }
}

/// `None` for a certificate of another game.
fn check_file(
    path: &Path,
    tables: &Tablebase,
    (board, rules): (Board, Rules),
) -> Result<Option<CheckedFile>, CertificateFault> {
    let bytes = read_bytes(path).map_err(CertificateFault::Read)?;
    let certificate = Certificate::from_bytes(&bytes)?;
    if (certificate.board, certificate.rules) != (board, rules) {
        return Ok(None);
    }
    let Certificate { parts, sets, .. } = certificate;
    let (is_built_in, digest) =
        (fanorona_data::CERTIFICATES.iter().any(|&(_, built_in)| built_in == bytes), digest(&bytes));
    if !is_built_in
        && !fanorona_data::LARGE_CERTIFICATES.contains(&&*digest)
        && !mark_of(&digest).is_some_and(|mark| mark.exists())
    {
        parts.iter().try_for_each(Part::check_size)?;
        sets.iter().try_for_each(Set::check_size)?;
        parts.par_iter().with_max_len(1).try_for_each(|part| part.check_walk(rules, tables))?;
        if !sets.is_empty() {
            let (sets, folder) = (&sets.iter().collect::<Vec<_>>(), tables.folder());
            let check =
                ProofCheck { board, rules, parts: &[], sets, folder, verifies: false, memory: None, listener: &|_| {} };
            check.run().map_err(|error| match error {
                CheckError::Set(_, fault) => fault,
                error => CertificateFault::Tables(error.into()),
            })?;
        }
        remember(&bytes);
    }
    Ok(Some(CheckedFile { path: path.to_owned(), parts: parts.into_iter().map(Arc::new).collect(), sets, is_built_in }))
}

fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

/// The marks lie in the user's own cache, so that a folder of tables from someone else cannot bring any.
fn mark_of(digest: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("fanorona").join("passed").join(digest))
}
