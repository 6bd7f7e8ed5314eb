//! Long work, which releases the GIL and ends on Ctrl-C.
//!
//! A process may fork after any call, and the child must be able to go on. So each call has its own threads, since
//! rayon's global pool has none after a fork. And the calling thread never parks, as it would on a channel or at the end
//! of a `thread::scope`: on macOS it parks on a libdispatch semaphore, which does not survive a fork. Condition
//! variables and joins use pthreads there.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// How often the calling thread looks for signals.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// The rows that a thread takes at a time.
pub const CHUNK_ROWS: usize = 256;

/// Runs work on a pool of threads. An exception from a signal's handler raises the flag that stops the work.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&AtomicBool) -> T + Send,
) -> PyResult<T> {
    watched(py, threads, work, || Ok(()))
}

/// As [`interruptible`], and calls `watch` on this thread now and then. Its exception stops the work too.
pub fn watched<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&AtomicBool) -> T + Send,
    mut watch: impl FnMut() -> PyResult<()>,
) -> PyResult<T> {
    let (stop, outcome, finished) = (AtomicBool::new(false), Mutex::new(None), Condvar::new());
    let lock = || outcome.lock().unwrap_or_else(PoisonError::into_inner);
    let wait_a_while = || {
        let waited = finished.wait_timeout_while(lock(), POLL_INTERVAL, |outcome| outcome.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.take()
    };
    let mut workers = Vec::new();
    let pool = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|worker| {
        thread::Builder::new().stack_size(STACK_BYTES).spawn(|| worker.run()).map(|handle| workers.push(handle))
    });
    let mut interruption = Ok(());
    let outcome = pool.build().map(|pool| {
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                *lock() = Some(catch_unwind(AssertUnwindSafe(|| work(&stop))));
                finished.notify_one();
            });
            loop {
                if let Some(outcome) = py.detach(wait_a_while) {
                    return outcome;
                } else if interruption.is_ok() {
                    interruption = py.check_signals().and_then(|()| watch());
                    stop.store(interruption.is_err(), Relaxed);
                }
            }
        })
    });
    workers.into_iter().for_each(|worker| drop(worker.join()));
    let outcome = outcome.map_err(|error| PyOSError::new_err(format!("cannot start {threads} threads: {error}")))?;
    let result = outcome.unwrap_or_else(|panic| resume_unwind(panic));
    interruption.map(|()| result)
}

/// The bytes of an array whose rows are made on several threads. Of several errors, the first row's is raised.
pub fn rows<const BYTES: usize>(
    py: Python<'_>,
    count: usize,
    threads: usize,
    make: impl Fn(usize) -> PyResult<[u8; BYTES]> + Sync,
) -> PyResult<Bound<'_, PyByteArray>> {
    let length = count.checked_mul(BYTES).filter(|&length| isize::try_from(length).is_ok());
    let length = length.ok_or_else(|| PyMemoryError::new_err(format!("{count} rows do not fit in memory")))?;
    PyByteArray::new_with(py, length, |bytes| {
        interruptible(py, threads.min(count.div_ceil(CHUNK_ROWS)).max(1), |stop| {
            let fill = |(chunk, rows): (usize, &mut [[u8; BYTES]])| {
                (chunk * CHUNK_ROWS..).zip(rows).try_for_each(|(number, row)| {
                    *row = if stop.load(Relaxed) { Err(PyKeyboardInterrupt::new_err(())) } else { make(number) }?;
                    Ok(())
                })
            };
            let chunks = bytes.as_chunks_mut().0.par_chunks_mut(CHUNK_ROWS).enumerate();
            chunks.map(fill).find_first(Result::is_err).unwrap_or(Ok(()))
        })?
    })
}

/// The bytes of several arrays whose length is not known beforehand.
/// Threads write to neighbouring ones, which must not share a line of the processor's cache.
#[repr(align(128))]
pub struct ByteColumns<const N: usize>(pub [Vec<u8>; N]);

impl<const N: usize> ByteColumns<N> {
    /// So many empty parts for [`columns`].
    pub fn parts(count: usize) -> Vec<Self> {
        (0..count).map(|_| Self([const { Vec::new() }; N])).collect()
    }

    /// Appends an item's bytes to each of the first arrays.
    #[inline(always)]
    pub fn push<const FIRST: usize>(&mut self, items: [&[u8]; FIRST]) {
        for (column, item) in self.0.iter_mut().zip(items) {
            column.extend_from_slice(item);
        }
    }
}

/// Arrays that are made in numbered parts on several threads. Of several errors, the first part's is raised. The parts are
/// emptied first, so a caller can use their memory again.
pub fn columns<'py, const N: usize>(
    py: Python<'py>,
    parts: &mut [ByteColumns<N>],
    threads: usize,
    fill: impl Fn(usize, &mut ByteColumns<N>) -> PyResult<()> + Sync,
) -> PyResult<Vec<Bound<'py, PyByteArray>>> {
    interruptible(py, threads.min(parts.len()).max(1), |stop| {
        let make = |(number, part): (usize, &mut ByteColumns<N>)| {
            part.0.iter_mut().for_each(Vec::clear);
            if stop.load(Relaxed) { Err(PyKeyboardInterrupt::new_err(())) } else { fill(number, part) }
        };
        parts.par_iter_mut().enumerate().with_max_len(1).map(make).find_first(Result::is_err).unwrap_or(Ok(()))
    })??;
    let join = |column: usize| {
        let pieces = || parts.iter().map(|part| &part.0[column]);
        PyByteArray::new_with(py, pieces().map(Vec::len).sum(), |mut bytes| {
            Ok(pieces().try_for_each(|piece| bytes.write_all(piece))?)
        })
    };
    (0..N).map(join).collect()
}
