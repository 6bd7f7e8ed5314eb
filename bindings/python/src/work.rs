//! Long work, which releases the GIL and ends on Ctrl-C.
//!
//! Each call has its own threads. Those of rayon's global pool would be missing in a process that is forked later.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyOSError, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// How often the calling thread looks for signals.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// The rows that a thread takes at a time.
const CHUNK_ROWS: usize = 256;

/// Runs work on a pool of threads. If a signal's handler raises an exception, so is the work's flag raised.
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
    let (stop, (sender, mut receiver)) = (&AtomicBool::new(false), mpsc::channel());
    let mut wait = || {
        let mut interruption = Ok(());
        loop {
            // A receiver may be lent to the closure only for its sole use.
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(POLL_INTERVAL)) {
                Ok(result) => return interruption.map(|()| result),
                // The scope goes on to raise the work's panic.
                Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("the work failed")),
                Err(RecvTimeoutError::Timeout) => {
                    interruption = interruption.and_then(|()| py.check_signals()).and_then(|()| watch());
                    stop.store(interruption.is_err(), Relaxed);
                }
            }
        }
    };
    let builder = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
    let result = builder.build_scoped(rayon::ThreadBuilder::run, |pool| {
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(stop))));
            wait()
        })
    });
    result.map_err(|error| PyOSError::new_err(format!("cannot start {threads} threads: {error}")))?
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
