//! The public entry: which tables to build, where, and within what limits.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::pair::Pair;
use super::plan::Plan;
use super::shelf::Shelf;
use super::sizes::Sizes;
use super::watch::{Listener, Watch};
use super::workspace::Workspace;
use super::{BuildError, Estimate, Job, Progress, machine_memory};
use crate::index::within_reach;
use crate::rules::{Board, Grid, Instructions, Kernel, Rules, Slice, Task};
use crate::table::{Manifest, Metric, TableId};
use crate::tablebase::root_of;

/// How often a build that has nothing else to do asks whether another has finished.
const PATIENCE: Duration = Duration::from_millis(100);

/// Builds the tables that a folder lacks.
///
/// A build runs on rayon's current thread pool, and writes the same bytes on any number of threads. Builds
/// may share a folder, and one that is stopped or killed goes on from its last finished pair of slices.
///
/// ```
/// use fanorona::{Board, Build, Rules};
///
/// let folder = tempfile::tempdir()?;
/// let build = Build::new(folder.path(), Board::DIMY, Rules::Standard).stones(4);
/// assert_eq!(build.estimate()?.jobs.len(), 4);
/// build.run()?;
/// assert!(folder.path().join("5x5/standard/3v1.wdl").exists());
/// assert!(build.estimate()?.jobs.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Build<'a> {
    folder: PathBuf,
    board: Board,
    rules: Rules,
    wanted: BTreeSet<Pair>,
    memory: Option<u64>,
    listener: Option<Box<Listener<'a>>>,
    stop: Option<&'a AtomicBool>,
    pub(crate) instructions: Instructions,
}

impl<'a> Build<'a> {
    /// A build of nothing yet: say what is wanted with [`stones`](Self::stones) or [`slice`](Self::slice).
    /// A board's or a rule set's subfolder stands for the whole folder, as it does for a probe.
    pub fn new(folder: impl AsRef<Path>, board: Board, rules: Rules) -> Self {
        let (folder, wanted) = (root_of(folder.as_ref()), BTreeSet::new());
        Self {
            folder,
            board,
            rules,
            wanted,
            memory: None,
            listener: None,
            stop: None,
            instructions: Instructions::default(),
        }
    }

    /// Asks for every slice with at most this many stones.
    pub fn stones(mut self, stones: u32) -> Self {
        self.wanted.extend(Slice::up_to(self.board, stones).into_iter().map(Pair::of));
        self
    }

    /// Asks for a slice, with its reverse and the smaller slices that they need.
    pub fn slice(mut self, slice: Slice) -> Self {
        self.wanted.insert(Pair::of(slice));
        self
    }

    /// Limits the memory, in bytes. What is not needed is used to go faster.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Has `listener` told of the build's progress.
    pub fn on_progress(mut self, listener: impl Fn(Progress<'_>) + Send + Sync + 'a) -> Self {
        self.listener = Some(Box::new(listener));
        self
    }

    /// Makes the build end with [`BuildError::Stopped`] soon after `flag` is raised.
    pub fn stop_on(mut self, flag: &'a AtomicBool) -> Self {
        self.stop = Some(flag);
        self
    }

    /// What is missing, and what building it will cost. Writes nothing.
    pub fn estimate(&self) -> Result<Estimate, BuildError> {
        self.instructions.dispatch(self.board, self.rules, Run { build: self, mode: Mode::Estimate })
    }

    /// As [`estimate`](Self::estimate), but reads only the headers of the tables, and so overlooks damage.
    #[cfg(feature = "cli")]
    pub(crate) fn glance(&self) -> Result<Estimate, BuildError> {
        self.instructions.dispatch(self.board, self.rules, Run { build: self, mode: Mode::Glance })
    }

    /// Builds what is missing or damaged. A build that cannot fit in memory is refused before it starts.
    pub fn run(&self) -> Result<(), BuildError> {
        self.instructions.dispatch(self.board, self.rules, Run { build: self, mode: Mode::Build }).map(drop)
    }
}

impl fmt::Debug for Build<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, board, rules, .. } = self;
        f.debug_struct("Build")
            .field("folder", folder)
            .field("board", board)
            .field("rules", rules)
            .finish_non_exhaustive()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Glance,
    Estimate,
    Build,
}

struct Run<'a> {
    build: &'a Build<'a>,
    mode: Mode,
}

impl Task for Run<'_> {
    type Output = Result<Estimate, BuildError>;

    fn run<K: Kernel>(self, grid: Grid<K>) -> Self::Output {
        let Build { ref folder, board, rules, ref wanted, memory, ref listener, stop, .. } = *self.build;
        if let Some(pair) = wanted.iter().find(|pair| !pair.name().fits(board)) {
            return Err(BuildError::NoSuchSlice { board, slice: pair.name() });
        }
        let (shelf, watch) = (
            Shelf { folder, board, rules, trusting: self.mode == Mode::Glance },
            Watch { listener: listener.as_deref(), stop },
        );
        let (missing, sound) = shelf.missing(wanted, &watch)?;

        let threads = rayon::current_num_threads();
        let sizes = Sizes::sample(grid, missing.iter().map(|pair| pair.name().mover()).max().unwrap_or(0));
        let jobs: Vec<Job> = missing.iter().map(|&pair| Job::new(&sizes, pair, &missing, threads)).collect();
        let mut plan = Plan::new(&sizes, missing, threads);
        let (needed, allowed) = (plan.peak(), memory.unwrap_or(u64::MAX).min(machine_memory()));
        plan.add_memos(&sizes, allowed, memory.is_some());
        let estimate = Estimate {
            time: jobs.iter().fold(Duration::ZERO, |total, job| total.saturating_add(job.time)),
            disk: jobs.iter().fold(0, |total, job| total.saturating_add(job.disk)),
            memory: plan.peak(),
            least_memory: needed,
            too_large: jobs.iter().map(|job| job.slice).find(|slice| !within_reach(board.size(), slice.mover())),
            jobs,
        };
        if self.mode != Mode::Build {
            return Ok(estimate);
        }
        if needed > allowed {
            return Err(BuildError::Memory { needed, allowed });
        }
        if let Some(slice) = estimate.too_large {
            return Err(BuildError::TooLarge(TableId::new(board, rules, slice)));
        }
        // A build may have been killed between a table and its line.
        Manifest::read(folder, Metric::Dtc)?;
        for table in sound {
            Manifest::record(folder, Metric::Dtc, &[(table.id(), *table.summary())])?;
        }
        watch.tell(Progress::Planned(&estimate));
        work_through(&plan, &shelf, Workspace::new(grid, folder, &plan), &watch)?;
        Ok(estimate)
    }
}

/// Takes the first pair that is ready and that no other build has, until none is left.
fn work_through<K: Kernel>(
    plan: &Plan,
    shelf: &Shelf<'_>,
    mut workspace: Workspace<'_, K>,
    watch: &Watch<'_>,
) -> Result<(), BuildError> {
    let mut left: BTreeSet<Pair> = plan.pairs.iter().copied().collect();
    let mut awaited = None;
    while let Some(&first) = left.first() {
        watch.check()?;
        let mut ready = left.iter().filter(|pair| pair.below().all(|other| !left.contains(&other)));
        let claimed =
            ready.find_map(|&pair| shelf.claim(pair).map(|lock| Some((pair, lock?))).transpose()).transpose()?;
        let Some((pair, _lock)) = claimed else {
            if awaited.replace(first) != Some(first) {
                watch.tell(Progress::Waiting(first.name()));
            }
            std::thread::sleep(PATIENCE);
            continue;
        };
        // Damage has been told of once already.
        if let Some(tables) = shelf.finished(pair, true, &Watch { listener: None, stop: None })? {
            tables
                .iter()
                .try_for_each(|table| Manifest::record(shelf.folder, Metric::Dtc, &[(table.id(), *table.summary())]))?;
            watch.tell(Progress::Found(pair.name()));
        } else {
            watch.tell(Progress::Started(pair.name()));
            workspace.build(plan.pairs.partition_point(|&other| other < pair), watch)?;
            watch.tell(Progress::Finished(pair.name()));
        }
        left.remove(&pair);
    }
    Ok(())
}
