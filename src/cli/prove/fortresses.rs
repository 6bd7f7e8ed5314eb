//! The fortresses that lie among the tables. They are read only once a search is stalled, since a proof that can do
//! without them is smaller.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use fanorona_certificate::{PROOFS_FOLDER, Statement};
use fanorona_oracle::fortress::{FORTRESS_EXTENSION, FortressSize, Fortresses};
use fanorona_oracle::proof::{ProofError, ProofRun, Relief};
use fanorona_platform::Deadline;
use fanorona_rules::SliceSet;
use indicatif::HumanCount;

use super::files::{files_in, free_path, write_file};
use crate::cli::note;
use crate::{Board, Rules, Tablebase};

/// How long the search works on a standoff before a fortress helps.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct StoredFortresses<'a> {
    pub all: Fortresses<'a>,
    folder: PathBuf,
    /// How the names of this game's files begin.
    prefix: String,
    loading: Once,
    warning: Once,
    /// The file of each fortress that has been read or written, by its number of attacking stones.
    files: Mutex<BTreeMap<u32, PathBuf>>,
}

impl<'a> StoredFortresses<'a> {
    /// Nothing is read yet.
    pub fn new(tables: &'a Tablebase, (board, rules): (Board, Rules), horizon: SliceSet) -> Self {
        let (all, folder) = (Fortresses::new(tables, board, rules, horizon), tables.folder().join(PROOFS_FOLDER));
        let (loading, warning) = (Once::new(), Once::new());
        Self { all, folder, prefix: format!("{board}-{rules}-"), loading, warning, files: Mutex::default() }
    }

    /// Reads those that fit the tables, unless that has been done. A file that is passed over is never written to.
    pub fn load(&self, memory: usize) {
        self.loading.call_once(|| {
            let is_of_game =
                |path: &PathBuf| path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(&self.prefix));
            for path in files_in(&self.folder, FORTRESS_EXTENSION).unwrap_or_default().into_iter().filter(is_of_game) {
                let bytes = fs::read(&path).map_err(|error| format!("cannot be read: {error}"));
                match bytes.and_then(|bytes| self.all.adopt(&bytes, memory).map_err(|fault| fault.to_string())) {
                    Ok(attackers) => self.files().extend(attackers.map(|attackers| (attackers, path))),
                    Err(fault) => note(format_args!("warning: {} {fault}; it is passed over", path.display())),
                }
            }
        });
    }

    /// Runs a search, and grows the fortresses whenever it is stalled. They are saved after each round.
    pub fn relieve(
        &self,
        run: &ProofRun<'_>,
        tick: &dyn Fn(),
        deadline: Deadline<'_>,
        show: &dyn Fn(String),
    ) -> Result<(), ProofError> {
        let round = |standoffs: &[Statement], memory: usize| {
            self.load(memory);
            let counts = BTreeSet::from_iter(standoffs.iter().filter_map(|&it| self.all.attackers(it)));
            for &attackers in &counts {
                let before @ FortressSize { formations, positions } = self.all.size(attackers);
                let (formations, positions) = (HumanCount(formations as u64), HumanCount(positions));
                show(format!(
                    "growing a fortress against {attackers} stones: {formations} formations hold {positions} positions"
                ));
                self.all.defend(attackers, standoffs, memory / counts.len(), deadline)?;
                if self.all.size(attackers) != before {
                    self.save(attackers);
                }
            }
            Ok(())
        };
        let suits = |statement| self.all.attackers(statement).is_some();
        run.run_with_relief(tick, &Relief { patience: PATIENCE, suits: &suits, round: &round })
    }

    /// The files that have been read or written.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.files().values().cloned().collect()
    }

    /// The tables may lie where the user cannot write. The proof then goes on without keeping its fortress.
    fn save(&self, attackers: u32) {
        let new = || free_path(&self.folder, &format!("{}against-{attackers}", self.prefix), FORTRESS_EXTENSION);
        let path = self.files().get(&attackers).cloned().unwrap_or_else(new);
        match write_file(&path, &self.all.to_bytes(attackers).unwrap_or_default()) {
            Ok(()) => _ = self.files().insert(attackers, path),
            Err(error) => self.warning.call_once(|| {
                note(format_args!("warning: cannot write {}: {error}; the fortress is not kept", path.display()));
            }),
        }
    }

    fn files(&self) -> MutexGuard<'_, BTreeMap<u32, PathBuf>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
