//! The oracle, and the engine that plays by it.

use std::path::PathBuf;
use std::process;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use crate::answer::python_answer;
use crate::convert::{
    ResultClass, absolute_folder, duration, parse, rules_named, table_error, thread_count, value_error, warn,
};
use crate::game::PyGame;
use crate::position::{position_of, python_turn};
use crate::review::python_review;
use crate::tables::open_tables;
use crate::work::interruptible;
use fanorona::{Engine, Extras, Limit, Oracle, OracleError, Review, Search, Tablebase, Value};

static BEST_TURN: ResultClass = ResultClass::named("BestTurn");

/// Proved values of any position: from the tables, the built-in book, checked certificates and a proof search.
///
/// The folder is the command's unless one is given, and need not exist. A timed search uses `threads`.
#[pyclass(name = "Oracle", module = "fanorona", frozen)]
pub struct PyOracle {
    folder: PathBuf,
    threads: usize,
    /// The oracle, and the id of the process that opened it.
    opened: Mutex<Option<(u32, Arc<Oracle>)>>,
}

impl PyOracle {
    /// This process's oracle. A forked process opens a new one, since it lacks the threads that may still be reading
    /// certificates for its parent's.
    fn get(&self) -> PyResult<Arc<Oracle>> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, oracle)) = opened.as_ref().filter(|(owner, _)| *owner == process::id()) {
            return Ok(Arc::clone(oracle));
        }
        let tables = open_tables(&self.folder, Tablebase::DEFAULT_CACHE_BYTES)?;
        let oracle = Arc::new(Oracle::new(tables).threads(self.threads));
        *opened = Some((process::id(), Arc::clone(&oracle)));
        Ok(oracle)
    }
}

#[pymethods]
impl PyOracle {
    #[new]
    #[pyo3(signature = (folder = None, threads = 1))]
    fn new(folder: Option<PathBuf>, threads: i64) -> PyResult<Self> {
        let (folder, threads) = (absolute_folder(folder)?, thread_count(Some(threads))?);
        let oracle = Self { folder, threads, opened: Mutex::default() };
        oracle.get().map(|_| oracle)
    }

    /// What is proved of a position and of each of its turns, and why.
    ///
    /// What cannot be looked up gets a proof search of `time` seconds. By default that is a fixed amount of work, about a
    /// second's, so that the answer is the same on any machine. The flags add what the options of `fanorona probe --json` do.
    #[pyo3(signature = (
        position, rules = "standard", *, time = None, line = false, estimate = false, traps = false, refute = false
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
    fn probe<'py>(
        &self,
        position: &Bound<'py, PyAny>,
        rules: &str,
        time: Option<f64>,
        line: bool,
        estimate: bool,
        traps: bool,
        refute: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, position, rules, oracle) = (position.py(), position_of(position)?, rules_named(rules)?, self.get()?);
        let (search, extras) = (search(time)?, Extras { line, estimate, traps, refute });
        let explain = |stop: &_| oracle.explain_unless_stopped(&position, rules, search, extras, stop);
        let explained = interruptible(py, self.threads, explain)?;
        warn(py, oracle.take_warnings())?;
        python_answer(py, &explained.map_err(oracle_error)?)
    }

    /// A game's mistakes and their refutations, as `fanorona analyze` finds them.
    ///
    /// The game gets a proof search of `time` seconds. By default that is a fixed amount of work, a few seconds' worth.
    #[pyo3(signature = (game, *, time = None))]
    fn review<'py>(&self, game: &Bound<'py, PyGame>, time: Option<f64>) -> PyResult<Bound<'py, PyAny>> {
        let (py, game, oracle) = (game.py(), PyGame::copy_of(game)?, self.get()?);
        let search = search(time)?;
        let review = interruptible(py, self.threads, |stop| Review::unless_stopped(&game, &oracle, search, stop))?;
        warn(py, oracle.take_warnings())?;
        python_review(py, &game, &review.map_err(oracle_error)?)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (PathBuf, usize)) {
        (py.get_type::<Self>(), (self.folder.clone(), self.threads))
    }
}

fn search(seconds: Option<f64>) -> PyResult<Search> {
    Ok(seconds.map(duration).transpose()?.map_or(Search::Brief, Search::For))
}

fn oracle_error(error: OracleError) -> PyErr {
    match error {
        OracleError::Table(error) => table_error(error),
        error => PyRuntimeError::new_err(error.to_string()),
    }
}

/// The player of `fanorona play`. At the level "perfect" it follows what the oracle proves, and searches elsewhere.
///
/// The levels "beginner", "easy", "medium" and "hard" do not ask the oracle, and misjudge turns by chance: the same seed
/// gives the same choices.
#[pyclass(name = "Engine", module = "fanorona", frozen)]
pub struct PyEngine {
    engine: Engine,
    oracle: Option<Py<PyOracle>>,
    level: String,
    seed: u64,
    threads: usize,
}

#[pymethods]
impl PyEngine {
    #[new]
    #[pyo3(signature = (oracle = None, level = "perfect", seed = 0, threads = 1))]
    fn new(oracle: Option<Py<PyOracle>>, level: &str, seed: u64, threads: i64) -> PyResult<Self> {
        let threads = thread_count(Some(threads))?;
        let engine = Engine::new().level(parse(level)?, seed).threads(threads);
        Ok(Self { engine, oracle, level: level.to_owned(), seed, threads })
    }

    /// A turn for the side to move in a game, or in a position under the standard rules. None if it has no turn.
    ///
    /// One limit may be given: `time` in seconds, `nodes`, or `depth` in turns. The default is one second.
    #[pyo3(signature = (game, *, time = None, nodes = None, depth = None))]
    fn best_turn<'py>(
        &self,
        game: &Bound<'py, PyAny>,
        time: Option<f64>,
        nodes: Option<u64>,
        depth: Option<u32>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let limit = match (time, nodes, depth) {
            (None, None, None) => Limit::Time(Duration::from_secs(1)),
            (Some(time), None, None) => Limit::Time(duration(time)?),
            (None, Some(nodes), None) => Limit::Nodes(nodes),
            (None, None, Some(depth)) => Limit::Depth(depth),
            _ => return Err(value_error("give only one of time, nodes and depth")),
        };
        let (py, game) = (game.py(), PyGame::copy_of(game)?);
        let oracle = self.oracle.as_ref().map(|oracle| oracle.get().get()).transpose()?;
        let search = |stop: &_| self.engine.best_turn_unless_stopped(&game, oracle.as_deref(), limit, stop);
        let Some(best) = interruptible(py, 1, search)? else { return Ok(None) };
        warn(py, best.warnings)?;
        let (turn, value) = (python_turn(py, game.position(), &best.turn)?, best.proved.value().map(Value::name));
        BEST_TURN.make(py, (turn, value, best.proved.claim(), best.estimate)).map(Some)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((py.get_type::<Self>(), (&self.oracle, &self.level, self.seed, self.threads).into_pyobject(py)?))
    }
}
