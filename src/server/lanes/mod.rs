//! Queues for work of different lengths, so that long work never stands in the way of short.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use axum::http::StatusCode;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use tokio::sync::Semaphore;
use tokio::{task, time};

use super::refusal::Refusal;

const LONGEST_WAIT: Duration = Duration::from_secs(10);
const SEARCHES_A_SECOND: NonZeroU32 = NonZeroU32::new(10).unwrap();
/// A class may share an address, and open a puzzle all at once.
const SEARCHES_AT_ONCE: NonZeroU32 = NonZeroU32::new(40).unwrap();
/// With more clients on record, those that have rested are forgotten.
const MOST_CLIENTS: usize = 4096;

pub struct Lanes {
    /// Microseconds: probes of few stones.
    pub lookups: Lane,
    /// Milliseconds: other probes, best lines, and the rules.
    pub queries: Lane,
    /// Seconds: the engine, reviews and puzzles.
    pub searches: Lane,
    rate: DefaultKeyedRateLimiter<IpAddr>,
}

impl Lanes {
    pub fn new(threads: usize) -> Self {
        Self {
            lookups: Lane::new("probes", 2 * threads, 1024),
            queries: Lane::new("queries", threads.max(2), 128),
            // Two at least, so that one review does not halt every game.
            searches: Lane::new("searches", (threads - 1).max(2), 16),
            rate: RateLimiter::keyed(Quota::per_second(SEARCHES_A_SECOND).allow_burst(SEARCHES_AT_ONCE)),
        }
    }

    /// Counts a search against its client's rate.
    pub fn charge(&self, client: IpAddr) -> Result<(), Refusal> {
        if self.rate.len() > MOST_CLIENTS {
            self.rate.retain_recent();
        }
        self.rate.check_key(&client).map_err(|_| {
            let cause = format!("too many searches: an address may ask for {SEARCHES_A_SECOND} a second");
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause)
        })
    }

    /// Refuses the work that has not begun.
    pub fn close(&self) {
        for lane in [&self.lookups, &self.queries, &self.searches] {
            lane.workers.close();
        }
    }
}

/// A few workers, and a queue of bounded length.
pub struct Lane {
    name: &'static str,
    workers: Arc<Semaphore>,
    queue: Semaphore,
    length: usize,
}

impl Lane {
    fn new(name: &'static str, workers: usize, length: usize) -> Self {
        Self { name, workers: Arc::new(Semaphore::new(workers)), queue: Semaphore::new(length), length }
    }

    /// Does the work on a thread that may block. The flag is raised if its client goes away.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&AtomicBool) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let Self { name, length, .. } = *self;
        let busy = |why: &str| Refusal::busy(format_args!("the server is busy: {why}"));
        let place = self.queue.try_acquire().map_err(|_| busy(&format!("{length} {name} are waiting already")))?;
        let worker = time::timeout(LONGEST_WAIT, Arc::clone(&self.workers).acquire_owned())
            .await
            .map_err(|_| busy(&format!("earlier {name} took more than {} seconds", LONGEST_WAIT.as_secs())))?
            .map_err(|_| Refusal::busy("the server is stopping"))?;
        drop(place);
        let client = Client::default();
        let stop = Arc::clone(&client.has_left);
        // The worker stays taken until the work ends, whether or not anyone still waits for it.
        let task = task::spawn_blocking(move || {
            let _worker = worker;
            work(&stop)
        });
        task.await.map_err(|error| Refusal::failed(format_args!("the work failed: {error}")))?
    }
}

/// Lives as long as the request does.
#[derive(Default)]
struct Client {
    has_left: Arc<AtomicBool>,
}

impl Drop for Client {
    fn drop(&mut self) {
        self.has_left.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests;
