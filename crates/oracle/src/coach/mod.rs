//! Why a position has its value: its line, its reasons and its traps.
//!
//! Each comes from further [analyses](Analysis) of nearby positions, so it is proved in the same way as the value.

mod line;
mod reasons;
mod traps;

pub use line::{ProofLine, Refutation};
pub use reasons::Reason;

use std::sync::atomic::AtomicBool;

use crate::{Analysis, Answer, GameSoFar, Inquiry, Oracle, OracleError, Purpose, Search};
use fanorona_platform::{Instant, Limits};
use fanorona_rules::{Position, Rules, Variant};

/// No proof search.
const LOOK_UP: Limits = Limits::nodes(0);
/// The share of the limits that goes to a question on the side: the threat, or all the traps together.
const SIDE_SHARE: f64 = 1.0 / 16.0;
/// The engine's work on the estimates of one position. Their chances were fitted to searches of this size.
const ESTIMATE_NODES: u64 = 100_000;

/// What an [`Explanation`] is to hold besides the answer and its reasons. By default, none of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Extras {
    /// The value played out.
    pub line: bool,
    /// The chances of the position and of its turns, wherever the value is not exact.
    pub estimate: bool,
    /// The traps that each sound turn sets.
    pub traps: bool,
    /// A [`Reason::Refuted`] for each proved mistake.
    pub refute: bool,
}

/// An answer, with the reasons for it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The values, with any chances and traps that were asked for.
    pub answer: Answer,
    /// The reasons that are proved. One that is not listed may hold all the same.
    pub reasons: Vec<Reason>,
    /// The line, if it was asked for.
    pub line: Option<ProofLine>,
}

/// An answer with nothing added.
impl From<Answer> for Explanation {
    fn from(answer: Answer) -> Self {
        Self { answer, reasons: Vec::new(), line: None }
    }
}

impl Oracle {
    /// As [`answer`](Self::answer), with the reasons for it and some extras.
    ///
    /// ```
    /// # mod fanorona { pub use {fanorona_oracle::*, fanorona_rules::*}; }
    /// use fanorona::{Extras, Oracle, Reason, Rules, Search};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// let (oracle, extras) = (Oracle::open(&folder)?, Extras { line: true, ..Extras::default() });
    /// let why = oracle.explain(&"5/5/5/5/W1B2 w".parse()?, Rules::Standard, Search::Off, extras)?;
    /// assert!(matches!(&why.reasons[..], [Reason::Threat(turn)] if turn.to_string() == "c1-b1A"));
    /// assert_eq!(why.line.unwrap().turns[0].turn.to_string(), "a1-b1A");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explain(
        &self,
        position: &Position,
        rules: Rules,
        search: Search,
        extras: Extras,
    ) -> Result<Explanation, OracleError> {
        self.explain_unless_stopped(position, rules, search, extras, &AtomicBool::new(false))
    }

    /// As [`explain`](Self::explain), but the searches end early once another thread raises `stop`.
    pub fn explain_unless_stopped(
        &self,
        position: &Position,
        rules: Rules,
        search: Search,
        extras: Extras,
        stop: &AtomicBool,
    ) -> Result<Explanation, OracleError> {
        let game = GameSoFar::lone(Variant::plain(position.board(), rules), position);
        let coach = Coach::new(self, search.into(), stop);
        // A time covers the explanation too, so the values must leave some of it.
        let share = if extras.line || extras.refute { 0.5 } else { 1.0 - 2.0 * SIDE_SHARE };
        let limits = Limits { time: coach.limits.share(share).time, ..coach.limits };
        let estimates = extras.estimate.then_some(Limits::nodes(ESTIMATE_NODES));
        let inquiry = Inquiry { estimates, ..Inquiry::new(Purpose::Turns, limits, stop) };
        let answer = Analysis::new(Some(self), &game, &inquiry).into_answer()?;
        coach.explain(&game, answer, extras)
    }
}

/// Finds lines, reasons and traps in games, under their repetitions and limits.
pub struct Coach<'a> {
    oracle: &'a Oracle,
    limits: Limits,
    stop: &'a AtomicBool,
    began: Instant,
}

impl<'a> Coach<'a> {
    /// A coach whose proof searches keep to some limits. A limit on work holds for each search, and one on time for all
    /// of them together, from now.
    pub fn new(oracle: &'a Oracle, limits: Limits, stop: &'a AtomicBool) -> Self {
        Self { oracle, limits, stop, began: Instant::now() }
    }

    /// Adds the reasons and some extras to the answer for all the turns of a game's present position. Estimates are
    /// left to the analysis that gave the answer.
    pub fn explain(
        &self,
        game: &GameSoFar<'_>,
        mut answer: Answer,
        extras: Extras,
    ) -> Result<Explanation, OracleError> {
        let mut reasons = self.reasons(game, &answer)?;
        if extras.traps {
            self.add_traps(game, &mut answer)?;
        }
        let line = extras.line.then(|| self.line(game, usize::MAX)).transpose()?;
        if extras.refute {
            reasons.extend(self.refute_mistakes(game, &answer)?);
        }
        Ok(Explanation { answer, reasons, line })
    }

    /// What is left of the limits.
    fn limits(&self) -> Limits {
        let left = self.limits.after(self.began.elapsed());
        // With no time at all, a player's analysis would cut its look-ups short too.
        if left.time.is_some_and(|time| time.is_zero()) { LOOK_UP } else { left }
    }

    /// The limits of a question on the side.
    fn side_limits(&self) -> Limits {
        self.limits.share(SIDE_SHARE).and(self.limits())
    }

    /// An analysis, unless a table was damaged or the proof search failed.
    fn analyse(&self, game: &GameSoFar<'_>, purpose: Purpose, limits: Limits) -> Result<Analysis, OracleError> {
        Analysis::new(Some(self.oracle), game, &Inquiry::new(purpose, limits, self.stop)).checked()
    }
}
