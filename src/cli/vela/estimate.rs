//! What the engine makes of a vela that is too large to solve.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::Serialize;

use super::{Move, Question};
use crate::cli::{Failure, Options};
use crate::engine::{Budget, Engine, Limits, Request};
use crate::rules::{Position, Turn};
use crate::tablebase::query::value_name;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const MOST_HASH_BYTES: u64 = 128 << 20;

#[derive(Serialize)]
struct Answer {
    value: &'static str,
    estimate: Estimate,
    line: Vec<Move>,
}

#[derive(Serialize)]
struct Estimate {
    score: i32,
    depth: u32,
    nodes: u64,
}

pub fn run(question: &Question, time: Option<Duration>, depth: Option<u32>, options: &Options) -> Result<(), Failure> {
    let (variant, stop, tables) = (question.variant, AtomicBool::new(false), options.tablebase()?);
    let time = time.or(depth.is_none().then_some(DEFAULT_TIME));
    let request = Request {
        limits: Limits { depth, nodes: None, time: time.map(Budget::fixed) },
        threads: rayon::current_num_threads(),
        tables: Some(&tables),
        ..Request::new(variant, variant.start(), &stop)
    };
    let hash_bytes = options.memory.map_or(MOST_HASH_BYTES, |bytes| MOST_HASH_BYTES.min(bytes / 2));
    let report = Engine::new(hash_bytes as usize).search(&request, |_| {});
    let best = report.lines.first().ok_or_else(|| Failure::usage("the challenger has no first turn on this board"))?;

    let step = |before: &mut Position, &after: &Position| {
        variant.turns(&std::mem::replace(before, after)).into_iter().find(|turn| turn.after() == after)
    };
    let line: Vec<Turn> = best.positions.iter().scan(variant.start(), step).collect();
    let score = best.score.hundredths();
    let outlook = match (best.score.is_decisive(), score > 0) {
        (true, true) => "a win".to_owned(),
        (true, false) => "a loss".to_owned(),
        (false, _) => format!("{:+.2} stones", f64::from(score) / 100.0),
    };
    let text = format!(
        "value     unknown\nestimate  {outlook} for the challenger, from a search {} turns deep; it proves nothing\n\n\
         Expected play:\n{}",
        report.depth,
        question.record(&line)
    );
    let estimate = Estimate { score, depth: report.depth, nodes: report.nodes };
    question.answer(Answer { value: value_name(None), estimate, line: line.iter().map(Move::from).collect() }, &text)
}
