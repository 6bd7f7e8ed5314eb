//! The replies that a capture search has yet to follow.

use fanorona_rules::{Bits, Stones};

/// A position with a capture that waits for its turn to be searched.
#[derive(Clone, Copy)]
pub struct Reply<S, N> {
    pub stones: Stones<S>,
    pub capturers: S,
    /// Its place in a memo, if its slice has one.
    pub note: Option<N>,
}

/// Removes the reply from `start` on that leaves the fewest stones and capturers.
#[inline(always)]
pub fn take_cheapest<S: Bits, N>(replies: &mut Vec<Reply<S, N>>, start: usize) -> Reply<S, N> {
    let mut cheapest = (u32::MAX, start);
    for (at, reply) in replies.iter().enumerate().skip(start) {
        cheapest = cheapest.min((reply.stones.mover.count() + reply.capturers.count(), at));
    }
    replies.swap_remove(cheapest.1)
}
