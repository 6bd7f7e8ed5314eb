//! Telling when standoffs have stalled a search, which then takes turns with a relief.
//!
//! The estimates cannot tell: in a drawn standoff, the proof of a loss may look nearly finished for ever. So the search's
//! time is blamed on the standoffs in its plan, by their shares of the work left. A standoff is *hard* once it has
//! had more than the relief's patience, and the search is *stalled* while hard ones have had half of its time.

use std::time::Duration;

use fanorona_certificate::Statement;
use fanorona_platform::Instant;
use rustc_hash::FxHashMap;

use super::error::ProofError;

/// The plan is looked at this often, but for no more than the search's time divided by `LOOK_DIVISOR`.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
const LOOK_DIVISOR: u32 = 100;
/// After each round of relief, the search goes on for at least that round's time divided by this.
const RELIEF_DIVISOR: u32 = 3;

/// Another way to prove the standoffs that stall a search. What it shows must reach the prover as
/// [`given`](super::Prover::given).
pub struct Relief<'a> {
    /// How long the search works on a standoff alone.
    pub patience: Duration,
    /// Whether it could prove a statement.
    pub suits: &'a dyn Fn(Statement) -> bool,
    /// Its work.
    pub round: ReliefRound<'a>,
}

/// Works on some statements for a round, in so many bytes.
pub type ReliefRound<'a> = &'a dyn Fn(&[Statement], usize) -> Result<(), ProofError>;

/// The time that a search has spent on each standoff.
pub struct StallWatch {
    patience: Duration,
    blame: FxHashMap<Statement, Duration>,
    /// The search's time up to the last look, without the relief's.
    searched: Duration,
    last_look: Instant,
    next_look: Instant,
    stalling: Vec<Statement>,
}

impl StallWatch {
    pub fn new(patience: Duration) -> Self {
        let (now, (blame, searched, stalling)) = (Instant::now(), Default::default());
        Self { patience, blame, searched, last_look: now, next_look: now + LOOK_INTERVAL, stalling }
    }

    /// Whether the search should give way now. If a look is due, it asks for the plan's standoffs and their shares.
    pub fn is_stalled(&mut self, standoffs: impl FnOnce() -> Vec<(Statement, f64)>) -> bool {
        let now = Instant::now();
        if now >= self.next_look {
            self.charge(now - self.last_look, standoffs());
            (self.last_look, self.next_look) = (now, now + LOOK_INTERVAL.max(LOOK_DIVISOR * now.elapsed()));
        }
        !self.stalling.is_empty()
    }

    fn charge(&mut self, spent: Duration, standoffs: Vec<(Statement, f64)>) {
        self.searched += spent;
        for &(standoff, share) in &standoffs {
            *self.blame.entry(standoff).or_default() += spent.mul_f64(share.min(1.0));
        }
        let is_hard = |blame: &&Duration| **blame >= self.patience;
        if self.blame.values().filter(is_hard).sum::<Duration>() >= self.searched / 2 {
            let planned = standoffs.into_iter().map(|(standoff, _)| standoff);
            self.stalling = planned.filter(|standoff| is_hard(&&self.blame[standoff])).collect();
        }
    }

    /// The standoffs that have stalled the search.
    pub fn take_stalling(&mut self) -> Vec<Statement> {
        std::mem::take(&mut self.stalling)
    }

    /// Notes that the search goes on, after a round of relief that took so long.
    pub fn resume_after(&mut self, round: Duration) {
        self.last_look = Instant::now();
        self.next_look = self.last_look + round / RELIEF_DIVISOR;
    }
}

#[cfg(test)]
mod tests {
    use fanorona_certificate::Claim;
    use fanorona_rules::Stones;

    use super::*;

    #[test]
    fn a_search_is_stalled_only_while_hard_standoffs_have_had_half_of_its_time() {
        let [one, other] =
            [1, 2].map(|mover| Statement { stones: Stones { mover, opponent: 4 }, claim: Claim::NotWin });
        let mut watch = StallWatch::new(Duration::from_secs(2));
        let mut after = |seconds, standoffs: &[(Statement, f64)]| {
            watch.charge(Duration::from_secs(seconds), standoffs.to_vec());
            watch.take_stalling()
        };
        assert_eq!(after(2, &[(one, 0.75), (other, 0.25)]), []);
        assert_eq!(after(2, &[(one, 0.75), (other, 0.25)]), [one]);
        assert_eq!(after(300, &[(other, 0.02)]), []);
        assert_eq!(after(200, &[(other, 1.0)]), []);
        assert_eq!(after(100, &[(other, 1.0)]), [other]);
    }
}
