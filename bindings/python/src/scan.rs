//! Going through a slice.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::batch::{bitboard_row, board_of_64_bits, distance_bytes, value_byte};
use crate::convert::{parse, probe_error, rules_named, thread_count, value_error};
use crate::tables::PyTablebase;
use crate::work::{ByteColumns, columns};
use fanorona::{Class, Filter, Scan, TableId, Value};

/// The pieces that each thread reads between two returns to Python.
const PIECES_PER_THREAD: usize = 4;

/// What `Tablebase.scan` reads from.
#[pyclass(name = "Scan", module = "fanorona._native")]
pub struct PyScan {
    scan: Scan,
    threads: usize,
    next_piece: u64,
    /// The arrays of the pieces that were read last.
    parts: Vec<ByteColumns<6>>,
}

#[pymethods]
impl PyScan {
    #[new]
    fn new(
        tables: &PyTablebase,
        slice: &str,
        board: &str,
        rules: &str,
        quiet: bool,
        value: Option<&str>,
        dtc: Option<(u16, u16)>,
        only_turn: bool,
        zugzwang: bool,
        threads: Option<i64>,
    ) -> PyResult<Self> {
        let id = TableId::new(board_of_64_bits(board)?, rules_named(rules)?, parse(slice)?);
        if !id.slice.fits(id.board) {
            return Err(value_error(fanorona::SampleError::NoSuchSlice(id.board, id.slice)));
        }
        let unknown = |name| value_error(format_args!("unknown value {name:?}: give win, draw or loss"));
        let value = value.map(|name| Value::named(name).ok_or_else(|| unknown(name))).transpose()?;
        let dtc = dtc.map(|(least, most)| least..=most);
        let scan = tables.tables.scan(id, Filter { with_captures: !quiet, value, dtc, only_turn, zugzwang });
        let scan = scan.and_then(Scan::with_dte).map_err(probe_error)?;
        let threads = thread_count(threads)?;
        Ok(Self { scan, threads, next_piece: 0, parts: ByteColumns::parts(PIECES_PER_THREAD * threads) })
    }

    /// The arrays of `fanorona.Classes` for the next few pieces, which may be empty. None after the last.
    fn read<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Vec<Bound<'py, PyByteArray>>>> {
        if self.next_piece >= self.scan.pieces() {
            return Ok(None);
        }
        let arrays = columns(py, &mut self.parts, self.threads, |part, out| {
            let visited =
                self.scan.visit(self.next_piece + part as u64, &mut |Class { position, weight, probe, .. }| {
                    let (sets, value) = (bitboard_row(position), value_byte(Some(probe.value)));
                    let [dtc, dte] = [probe.dtc, probe.dte].map(distance_bytes);
                    out.push([&sets[..8], &sets[8..], &value, &dtc, &dte, &i64::from(*weight).to_le_bytes()]);
                });
            visited.map(drop).map_err(probe_error)
        })?;
        self.next_piece += self.parts.len() as u64;
        Ok(Some(arrays))
    }
}
