//! Probes of the tables: of one position, of a batch, and of a sample.

use std::path::{Path, PathBuf};

use pyo3::exceptions::PyFileNotFoundError;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::answer::rated_turn;
use crate::batch::{BitboardBatch, add_successors, bitboard_row, board_of_64_bits, distance_bytes, value_byte};
use crate::convert::{
    MissingTableError, ResultClass, absolute_folder, parse, probe_error, rules_named, table_error, thread_count,
    value_error,
};
use crate::position::position_of;
use crate::work::{ByteColumns, CHUNK_ROWS, columns, interruptible, rows};
use fanorona::{LineEnd, Probe, ProbeError, RankedTurn, Sample, SampleError, Slice, Tablebase, Value};

static PROBE: ResultClass = ResultClass::named("Probe");

/// The base of `fanorona.Tablebase`, which adds the methods that use NumPy.
#[pyclass(name = "Tablebase", module = "fanorona._native", frozen, subclass)]
pub struct PyTablebase {
    pub tables: Tablebase,
    /// The most bytes of unpacked blocks that are kept.
    #[pyo3(get)]
    cache_bytes: usize,
}

#[pymethods]
impl PyTablebase {
    #[new]
    #[pyo3(signature = (folder = None, cache_bytes = None))]
    fn new(folder: Option<PathBuf>, cache_bytes: Option<usize>) -> PyResult<Self> {
        let (folder, cache_bytes) = (absolute_folder(folder)?, cache_bytes.unwrap_or(Tablebase::DEFAULT_CACHE_BYTES));
        if !folder.exists() {
            let message = format!("there is no folder {}: fanorona.build makes tables", folder.display());
            return Err(PyFileNotFoundError::new_err(message));
        }
        Ok(Self { tables: open_tables(&folder, cache_bytes)?, cache_bytes })
    }

    /// The folder above the boards' subfolders.
    #[getter]
    fn folder(&self) -> PathBuf {
        self.tables.folder().to_owned()
    }

    /// The slices of a board and rule set that the folder holds now, such as "4v3".
    #[pyo3(signature = (board = "sivy", rules = "standard"))]
    fn installed(&self, board: &str, rules: &str) -> PyResult<Vec<String>> {
        let game = (parse(board)?, rules_named(rules)?);
        let ids = self.tables.installed().map_err(table_error)?.into_iter().map(|table| table.id);
        Ok(ids.filter(|id| (id.board, id.rules) == game).map(|id| id.slice.to_string()).collect())
    }

    /// "win", "draw" or "loss", for the side to move. Raises MissingTableError if the tables do not settle it.
    #[pyo3(signature = (position, rules = "standard"))]
    fn value(&self, position: &Bound<'_, PyAny>, rules: &str) -> PyResult<&'static str> {
        self.tables.value(&position_of(position)?, rules_named(rules)?).map(Value::name).map_err(probe_error)
    }

    /// As `value`, with the distances that are installed.
    #[pyo3(signature = (position, rules = "standard"))]
    fn probe<'py>(&self, position: &Bound<'py, PyAny>, rules: &str) -> PyResult<Bound<'py, PyAny>> {
        let probe = self.tables.probe(&position_of(position)?, rules_named(rules)?).map_err(probe_error)?;
        PROBE.make(position.py(), (probe.value.name(), probe.dtc, probe.dte))
    }

    /// Every legal turn with its value, best first.
    #[pyo3(signature = (position, rules = "standard"))]
    fn rank_turns<'py>(&self, position: &Bound<'py, PyAny>, rules: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, position, rules) = (position.py(), position_of(position)?, rules_named(rules)?);
        let ranked = py.detach(|| self.tables.rank_turns(&position, rules)).map_err(table_error)?;
        ranked.into_iter().map(|turn| rated_turn(py, position, &turn.into())).collect()
    }

    /// `best_line`, as rated turns.
    fn _best_line<'py>(&self, position: &Bound<'py, PyAny>, rules: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (py, mut position, rules) = (position.py(), position_of(position)?, rules_named(rules)?);
        let line = py.detach(|| self.tables.best_line(&position, rules)).map_err(table_error)?;
        if let LineEnd::Missing(table) = line.end {
            return Err(MissingTableError::new_err(table.to_string()));
        }
        let rate = |turn: RankedTurn| rated_turn(py, std::mem::replace(&mut position, turn.turn.after()), &turn.into());
        line.turns.into_iter().map(rate).collect()
    }

    /// A row for each pair of little-endian bitboards: a [`probe_row`], or without `distances` its first byte alone.
    fn _batch<'py>(
        &self,
        py: Python<'py>,
        movers: &[u8],
        opponents: &[u8],
        board: Option<&str>,
        rules: &str,
        distances: bool,
        threads: Option<i64>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let batch = BitboardBatch::for_tables(movers, opponents, board, &self.tables)?;
        let (count, rules, threads) = (batch.count(), rules_named(rules)?, thread_count(threads)?);
        if distances {
            return rows(py, count, threads, |number| match self.tables.probe(&batch.position(number)?, rules) {
                Err(ProbeError::Missing(_)) => Ok(probe_row(None)),
                probe => Ok(probe_row(Some(probe.map_err(probe_error)?))),
            });
        }
        // A snapshot spares each row the search for missing tables, but listing the folder takes longer than a few rows.
        let snapshot = (count > CHUNK_ROWS).then(|| py.detach(|| self.tables.snapshot()));
        let snapshot = snapshot.transpose().map_err(table_error)?;
        rows(py, count, threads, |number| {
            let position = batch.position(number)?;
            let value = match &snapshot {
                Some(snapshot) => snapshot.search(&position, rules),
                None => {
                    self.tables.value(&position, rules).map(Some).or_else(|error| error.into_missing().map(|_| None))
                }
            };
            value.map(value_byte).map_err(table_error)
        })
    }

    /// The arrays that [`add_successors`] fills.
    fn _successors<'py>(
        &self,
        py: Python<'py>,
        movers: &[u8],
        opponents: &[u8],
        board: Option<&str>,
        rules: &str,
        threads: Option<i64>,
    ) -> PyResult<Vec<Bound<'py, PyByteArray>>> {
        let (batch, rules) = (BitboardBatch::for_tables(movers, opponents, board, &self.tables)?, rules_named(rules)?);
        let snapshot = py.detach(|| self.tables.snapshot()).map_err(table_error)?;
        columns(py, &mut ByteColumns::parts(batch.count().div_ceil(CHUNK_ROWS)), thread_count(threads)?, |part, out| {
            let mut numbers = (part * CHUNK_ROWS..batch.count()).take(CHUNK_ROWS);
            numbers.try_for_each(|number| add_successors(&batch.position(number)?, rules, &snapshot, out))
        })
    }

    /// Rows of two bitboards and a [`probe_row`], and the values that a balanced sample leaves out.
    fn _sample<'py>(
        &self,
        py: Python<'py>,
        slices: Vec<String>,
        stones: u32,
        count: usize,
        board: &str,
        rules: &str,
        quiet: bool,
        balanced: bool,
        seed: u64,
        threads: Option<i64>,
    ) -> PyResult<(Bound<'py, PyByteArray>, Vec<&'static str>)> {
        let board = board_of_64_bits(board)?;
        let named = slices.iter().map(|slice| parse(slice));
        let slices: Vec<Slice> =
            named.chain(Slice::up_to(board, stones).into_iter().map(Ok)).collect::<PyResult<_>>()?;
        let sample = Sample::across(&self.tables, board, rules_named(rules)?, &slices, quiet, seed);
        let sample = if balanced { interruptible(py, 1, |_| sample?.balanced())? } else { sample };
        let sample = sample.map_err(sample_error)?;
        let rows = rows(py, count, thread_count(threads)?, |number| {
            let (position, probe) = sample.get(number as u64).map_err(sample_error)?;
            let mut row = [0; 25];
            row[..16].copy_from_slice(&bitboard_row(&position));
            row[16..].copy_from_slice(&probe_row(Some(probe)));
            Ok(row)
        })?;
        Ok((rows, sample.left_out().into_iter().map(Value::name).collect()))
    }
}

/// The tables are not mapped, since a mapped one that is copied over would kill the interpreter.
pub fn open_tables(folder: &Path, cache_bytes: usize) -> PyResult<Tablebase> {
    Ok(Tablebase::with_cache(folder, cache_bytes).map_err(table_error)?.unmapped())
}

/// The value as one byte, and then the dtc and the dte as four each, little-endian.
fn probe_row(probe: Option<Probe>) -> [u8; 9] {
    let mut row = [value_byte(probe.map(|probe| probe.value))[0]; 9];
    for (place, turns) in row[1..].chunks_mut(4).zip(probe.map_or([None; 2], |probe| [probe.dtc, probe.dte])) {
        place.copy_from_slice(&distance_bytes(turns));
    }
    row
}

fn sample_error(error: SampleError) -> PyErr {
    match error {
        SampleError::Probe(error) => probe_error(error),
        error => value_error(error),
    }
}
