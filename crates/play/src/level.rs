//! How well the computer plays, and how the lower levels choose.

use std::fmt;
use std::str::FromStr;

use fastrand::Rng;

use super::survey::Candidate;
use fanorona_engine::{Engine, Limits, Report, Request};
use fanorona_rules::{Position, Variant};

/// The memory of a search that starts afresh, so that its answer depends on nothing before it.
pub(super) const FRESH_HASH_BYTES: usize = 1 << 18;
/// The turns that a player who does not search gives a second look.
const MOST_WEIGHED: usize = 24;

/// A strength. Only the last uses tables and certificates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Likes to take many stones, and does not look at the reply.
    Beginner,
    /// Sets the stones that it takes against those that the reply can.
    Easy,
    /// Sees exchanges through, a turn of each side ahead, and often settles for second best.
    Medium,
    /// Searches a few turns ahead.
    Hard,
    /// Makes no mistake where tables or certificates reach, and elsewhere searches as long as it may.
    Perfect,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown level {0:?}: give beginner, easy, medium, hard or perfect, or 1 to 5")]
pub struct UnknownLevel(String);

impl Level {
    /// Weakest first.
    pub const ALL: [Self; 5] = [Self::Beginner, Self::Easy, Self::Medium, Self::Hard, Self::Perfect];

    /// The choice of a level below the last, by its place among the candidates. Such a player misjudges each turn a
    /// little, so small mistakes are common and large ones rare.
    pub(super) fn pick(
        self,
        request: &Request<'_>,
        candidates: &[Candidate],
        rng: &mut Rng,
    ) -> (usize, Option<Report>) {
        let Request { variant, position, .. } = *request;
        let wins = |candidate: &Candidate| variant.winner(&candidate.after()) == Some(position.side_to_move());
        if let Some(at) = candidates.iter().position(wins) {
            return (at, None);
        }
        match self {
            Self::Beginner => (glance(variant, candidates, false, 1.2, rng), None),
            Self::Easy => (glance(variant, candidates, true, 0.6, rng), None),
            Self::Medium => think(request, candidates, Sight { depth: 2, nodes: 5_000, lines: 4, blur: 0.5 }, rng),
            _ => think(request, candidates, Sight { depth: 6, nodes: 30_000, lines: 2, blur: 0.08 }, rng),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["beginner", "easy", "medium", "hard", "perfect"][*self as usize])
    }
}

impl FromStr for Level {
    type Err = UnknownLevel;

    fn from_str(text: &str) -> Result<Self, UnknownLevel> {
        let name = text.trim().to_lowercase();
        let is_named = |level: &Self| name == level.to_string() || name.parse() == Ok(*level as usize + 1);
        Self::ALL.into_iter().find(is_named).ok_or_else(|| UnknownLevel(text.to_owned()))
    }
}

/// How far a level searches, and by how many stones it misjudges what it sees.
struct Sight {
    depth: u32,
    nodes: u64,
    lines: usize,
    blur: f64,
}

/// Chooses by counting stones.
fn glance(variant: Variant, candidates: &[Candidate], sees_reply: bool, blur: f64, rng: &mut Rng) -> usize {
    let appeal = |candidate: &Candidate| blur * error(rng) - f64::from(candidate.left_standing());
    let mut appeals: Vec<(usize, f64)> = candidates.iter().map(appeal).enumerate().collect();
    if sees_reply {
        appeals.sort_by(|one, other| other.1.total_cmp(&one.1));
        appeals.truncate(MOST_WEIGHED);
        for (at, appeal) in &mut appeals {
            *appeal -= f64::from(most_taken(variant, &candidates[*at].after()));
        }
    }
    best(appeals)
}

fn most_taken(variant: Variant, position: &Position) -> u32 {
    variant.turns(position).iter().map(|turn| turn.captured().count() as u32).max().unwrap_or(0)
}

fn think(request: &Request<'_>, candidates: &[Candidate], sight: Sight, rng: &mut Rng) -> (usize, Option<Report>) {
    let Limits { depth, nodes, time } = request.limits;
    let depth = Some(depth.map_or(sight.depth, |depth| depth.min(sight.depth)));
    let nodes = Some(nodes.map_or(sight.nodes, |nodes| nodes.min(sight.nodes)));
    let request =
        Request { limits: Limits { depth, nodes, time }, lines: sight.lines, threads: 1, tables: None, ..*request };
    let mut report = Engine::new(FRESH_HASH_BYTES).search(&request, |_| {});
    let appeals = report.lines.iter().map(|line| f64::from(line.score.hundredths()) / 100.0 + sight.blur * error(rng));
    let chosen = best(appeals.enumerate());
    report.lines = report.lines.into_iter().skip(chosen).take(1).collect();
    (Candidate::first_of(candidates, &report), Some(report))
}

/// An error of judgement. With Gumbel's distribution, a turn is chosen in proportion to the exponential of its worth.
fn error(rng: &mut Rng) -> f64 {
    -(-rng.f64().max(f64::MIN_POSITIVE).ln()).ln()
}

fn best(appeals: impl IntoIterator<Item = (usize, f64)>) -> usize {
    appeals.into_iter().max_by(|one, other| one.1.total_cmp(&other.1)).map_or(0, |(at, _)| at)
}
