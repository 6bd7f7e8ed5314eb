//! Values beyond the tables, proved backwards through a game.

use std::time::{Duration, Instant};

use super::{Effort, infer};
use crate::Player;
use fanorona_oracle::proof::{Book, Guide, ProofError, Prover};
use fanorona_rules::{Position, Variant};
use fanorona_tables::tablebase::{Bounds, Deadline};

/// In the first round a position gets one over this of the time.
const FIRST_SHARE: u32 = 64;
/// Each round gives a position this many times more, so that what is begun again is a small part of the whole.
const GROWTH: u32 = 4;
/// A round ends at this many failures in a row, since earlier positions are seldom easier.
const MOST_FAILURES: u32 = 2;

/// Narrows the bounds of a game's positions until `effort`'s time for proofs is up, and gives the proofs as a book.
pub fn prove(
    (player, variant): (&Player<'_>, Variant),
    (effort, deadline): (Effort, Deadline<'_>),
    positions: &[Position],
    bounds: &mut [Bounds],
) -> Result<Option<Book>, ProofError> {
    let (Some(tables), Some(time)) = (player.tables, effort.proof_time) else { return Ok(None) };
    let within =
        |time: Duration, outer: Deadline<'_>| Instant::now().checked_add(time).into_iter().chain(outer.at).min();
    let (whole, Variant { board, rules, .. }) = (Deadline { at: within(time, deadline), ..deadline }, variant);
    let mut prover = Prover::new(tables, board, rules);
    prover.guide = Guide::read(&Guide::path(tables.folder(), board, rules), board)?;
    prover.memory = effort.proof_bytes.max(2 * Prover::LEAST_MEMORY);
    prover.threads = player.threads.min(prover.memory / (2 * Prover::LEAST_MEMORY));
    let is_open =
        |at: usize, bounds: &[Bounds]| bounds[at].value().is_none() && variant.vela_at(&positions[at]).is_none();
    let mut share = time / FIRST_SHARE;
    while !whole.has_passed() && (0..positions.len()).any(|at| is_open(at, bounds)) {
        let mut failures = 0;
        for at in (0..positions.len()).rev() {
            if failures == MOST_FAILURES || whole.has_passed() {
                break;
            } else if is_open(at, bounds) {
                let found = prover.bounds(&positions[at], Deadline { at: within(share, whole), ..whole })?;
                bounds[at] = Bounds { low: bounds[at].low.max(found.low), high: bounds[at].high.min(found.high) };
                infer(bounds);
                failures = if is_open(at, bounds) { failures + 1 } else { 0 };
            }
        }
        share = share.saturating_mul(GROWTH);
    }
    Ok(Some(prover.into_book()))
}
