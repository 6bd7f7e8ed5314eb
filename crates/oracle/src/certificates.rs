//! The certificates that may be believed: those that ship with the program, and those that have passed the checker.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::closure::SafeSet;
use super::proof::Strategies;
use fanorona_data::{CERTIFICATES, LARGE_CERTIFICATES};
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
    game: (Board, Rules),
    /// The files that seem to be the project's large certificates. Many answers need none of them.
    large: Vec<PathBuf>,
    sets: OnceLock<SafeSet>,
}

impl Certificates {
    /// The built-in ones, and those in a folder that pass.
    pub fn open(folder: &Path, tables: &Tablebase, (board, rules): (Board, Rules), warn: Warn<'_>) -> Self {
        let name = format!("{board}-{rules}");
        let built_in = CERTIFICATES.iter().filter(|(file, _)| file.starts_with(&name));
        let read =
            built_in.map(|(_, bytes)| Certificate::from_bytes(bytes).expect("the tests read these certificates"));
        let mut parts: Vec<Arc<Part>> = read.flat_map(|certificate| certificate.parts).map(Arc::new).collect();
        let added = paths_in(folder, board, warn).into_iter().filter(|path| !is_copy_of_built_in(path));
        let (large, others): (Vec<_>, Vec<_>) =
            added.partition(|path| LARGE_CERTIFICATES.iter().any(|&(length, _)| has_length(path, length)));
        let files = read_checked(&others, tables, (board, rules), warn);
        parts.extend(files.iter().flat_map(|file| file.parts.iter().cloned()));
        let strategies = Strategies::of(board, rules, &parts);
        let standing: FxHashSet<*const Part> = strategies.library.since(0).iter().map(Arc::as_ptr).collect();
        for file in files.iter().filter(|file| !file.parts.iter().all(|part| standing.contains(&Arc::as_ptr(part)))) {
            warn(format!(
                "{} rests on a certificate that is not there, so some of it is passed over",
                file.path.display()
            ));
        }
        let certificates = Self { strategies, game: (board, rules), large, sets: OnceLock::new() };
        if files.iter().any(|file| !file.sets.is_empty()) {
            certificates.sets.get_or_init(|| certificates.read_sets(files, tables, warn));
        }
        certificates
    }

    /// Every set. The large certificates are read now, if they have not been.
    pub fn sets(&self, tables: &Tablebase, warn: Warn<'_>) -> &SafeSet {
        self.sets.get_or_init(|| self.read_sets(Vec::new(), tables, warn))
    }

    /// The sets, unless only those of the project's large certificates are there, and are still unread.
    pub fn sets_at_hand(&self) -> Option<&SafeSet> {
        self.sets.get()
    }

    fn read_sets(&self, mut files: Vec<CheckedFile>, tables: &Tablebase, warn: Warn<'_>) -> SafeSet {
        files.extend(read_checked(&self.large, tables, self.game, warn));
        SafeSet::new(self.game.0, self.game.1, files.into_iter().flat_map(|file| file.sets).collect())
    }
}

/// A file in which each part is right if the statements that it cites are.
pub struct CheckedFile {
    pub path: PathBuf,
    pub parts: Vec<Arc<Part>>,
    pub sets: Vec<Set>,
}

/// The certificates in a folder, which need not exist, less those that begin by naming another board.
pub fn paths_in(folder: &Path, board: Board, warn: Warn<'_>) -> Vec<PathBuf> {
    let paths = if folder.exists() { certificates_in(folder) } else { Ok(Vec::new()) };
    let paths =
        paths.inspect_err(|error| warn(format!("cannot list {}: {error}", folder.display()))).unwrap_or_default();
    paths.into_iter().filter(|path| board_of(path).is_none_or(|named| named == board)).collect()
}

/// Those of some files that are certificates of one game. One that has not passed before is checked now.
pub fn read_checked(paths: &[PathBuf], tables: &Tablebase, game: (Board, Rules), warn: Warn<'_>) -> Vec<CheckedFile> {
    let read = |path: &PathBuf| {
        check_file(path, tables, game).unwrap_or_else(|fault| {
            warn(format!("{} {fault}; it is passed over", path.display()));
            None
        })
    };
    paths.iter().filter_map(read).collect()
}

/// Notes that a certificate with these bytes has passed. Where that cannot be written, it is checked each time.
pub fn remember(bytes: &[u8]) {
    write_mark(&digest(bytes));
}

fn has_length(path: &Path, length: u64) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == length)
}

fn is_copy_of_built_in(path: &Path) -> bool {
    let is_copy = |bytes: &[u8]| has_length(path, bytes.len() as u64) && fs::read(path).is_ok_and(|it| it == bytes);
    CERTIFICATES.iter().any(|(_, bytes)| is_copy(bytes))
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
    let is_built_in = CERTIFICATES.iter().any(|&(_, built_in)| built_in == bytes);
    if let Some(digest) = (!is_built_in).then(|| digest(&bytes)).filter(|digest| !has_passed(digest)) {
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
        write_mark(&digest);
    }
    Ok(Some(CheckedFile { path: path.to_owned(), parts: parts.into_iter().map(Arc::new).collect(), sets }))
}

fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

fn has_passed(digest: &str) -> bool {
    LARGE_CERTIFICATES.iter().any(|large| large.1 == digest) || mark_of(digest).is_some_and(|mark| mark.exists())
}

fn write_mark(digest: &str) {
    if let Some(mark) = mark_of(digest) {
        mark.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(mark, [])).ok();
    }
}

/// The marks lie in the user's own cache, so that a folder of tables from someone else cannot bring any.
fn mark_of(digest: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("fanorona").join("passed").join(digest))
}
