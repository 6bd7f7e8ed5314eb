//! `vela`: how the rematch ends for the challenger, with perfect play or with less.

mod games;

use std::cmp::Reverse;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use indicatif::HumanCount;
use serde_json::{Value as Json, json};

use super::options::VelaTerms;
use super::remedy::{Remedy, damaged};
use super::{Failure, Options, duration, note};
use crate::{LineEnd, ProbeError, TableId};
use fanorona_api::{turn_json, value_name};
use fanorona_engine::{AlphaBeta, Score, SearchRequest};
use fanorona_oracle::vela::VelaSolver;
use fanorona_platform::Limits;
use fanorona_rules::notation::{GameResult, Record};
use fanorona_rules::{Color, Slice, Turn, Value, Variant, Vela};
use fanorona_tables::table::Kind;
use fanorona_tables::tablebase::Inventory;

/// For the positions already solved, unless `--memory` says otherwise.
const SOLVER_BYTES: usize = 256 << 20;
/// The time of an estimate, and the most memory for its search.
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const MAX_HASH_BYTES: u64 = 128 << 20;

#[derive(clap::Args)]
pub struct VelaArgs {
    #[command(flatten)]
    terms: VelaTerms,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// First build the tables that are missing
    #[arg(long, conflicts_with = "estimate")]
    build: bool,

    /// Give the engine's estimate, for a board whose tables are out of reach
    #[arg(long)]
    estimate: bool,

    /// With --estimate: how long to search in all [default: 10s, unless --depth is given]
    #[arg(long, requires = "estimate", value_name = "10s", value_parser = duration)]
    time: Option<Duration>,

    /// With --estimate: how deep to search at each turn
    #[arg(long, requires = "estimate", value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,

    #[command(flatten)]
    games: games::MatchArgs,
}

pub fn run(args: VelaArgs, options: &Options) -> Result<(), Failure> {
    let board = options.board_or_default();
    // A half turn of the set-up swaps its colours, so a black challenger would fare the same.
    let vela = args.terms.vela(board, Color::White).map_err(Failure::invalid)?;
    let variant = Variant { board, rules: options.rules, vela: Some(vela) };
    // Each kind of answer comes both as JSON and as text.
    let (mut object, text) = match args.games.games {
        Some(count) => games::run(variant, vela, count, &args.games),
        None if args.estimate => estimate(variant, vela, &args, options)?,
        None => provide_tables(variant, vela, args.build, options).and_then(|()| solve(variant, vela, options))?,
    };
    if !args.json {
        return Ok(writeln!(io::stdout(), "game      {variant}\n{}", text.trim_end())?);
    }
    object["board"] = json!(board.to_string());
    object["rules"] = json!(variant.rules.to_string());
    object["threshold"] = json!(vela.threshold);
    object["no_capture"] = json!(vela.no_capture.to_string());
    object["fen"] = json!(variant.start().to_string());
    Ok(writeln!(io::stdout(), "{object}")?)
}

/// A line from the set-up as a record, with a note where the champion begins to capture.
fn record(variant: Variant, vela: Vela, line: &[Turn]) -> Record {
    let mut record = Record::new(variant, variant.start());
    record.main = line.iter().cloned().collect();
    if let Some(entry) = record.main.entries.iter_mut().find(|entry| !vela.is_on(&entry.turn.after())) {
        entry.comments.push("From here the champion captures too.".to_owned());
    }
    record
}

/// The vela's value, its first turns' values and a best line.
fn solve(variant: Variant, vela: Vela, options: &Options) -> Result<(Json, String), Failure> {
    let (tables, start, stop) = (options.tablebase()?, variant.start(), AtomicBool::new(false));
    let failure = |error: ProbeError| error.into_missing().map_or_else(|it| damaged(&it, options), Failure::missing);
    // The other half of `--memory` is the tables' cache.
    let bytes = options.memory.and_then(|bytes| usize::try_from(bytes / 2).ok()).unwrap_or(SOLVER_BYTES);
    let solver = VelaSolver::new(&tables, (variant, &start), bytes, Limits::default(), &stop);
    let solver = solver.expect("the vela is on at its start").in_parallel();
    let mut turns = solver.turns(&start).map_err(failure)?;
    turns.sort_by_key(|(_, value)| Reverse(*value));
    let (value, mut line) = (value_name(solver.value(&start).map_err(failure)?), solver.line(&start).map_err(failure)?);
    note(format_args!("searched {} positions of the vela", HumanCount(solver.positions())));

    let (last, mut end) = (|line: &[Turn]| line.last().map_or(start, Turn::after), LineEnd::GameOver);
    if variant.winner(&last(&line)).is_none() {
        let ending = tables.best_line(&last(&line), variant.rules).map_err(|error| damaged(&error, options))?;
        line.extend(ending.turns.into_iter().map(|ranked| ranked.turn));
        end = ending.end;
    }
    let mut record = record(variant, vela, &line);
    match &end {
        LineEnd::GameOver => record.result = variant.winner(&last(&line)).map(GameResult::Won).unwrap_or_default(),
        LineEnd::Repetition => record.result = GameResult::Drawn,
        LineEnd::Missing(table) => note(format_args!("note: the line stops early, as {table}")),
        _ => {}
    }
    let firsts: String = turns.iter().map(|(turn, value)| format!("  {turn:8} {}\n", value_name(*value))).collect();
    let text = format!("value     {value} for the challenger\n\nFirst turns:\n{firsts}\nBest play:\n{record}");
    let valued = |(turn, value): &(Turn, Option<Value>)| {
        let mut object = turn_json(turn);
        object["value"] = json!(value_name(*value));
        object
    };
    let (moves, line): (Json, Json) = (turns.iter().map(valued).collect(), line.iter().map(turn_json).collect());
    Ok((json!({ "value": value, "moves": moves, "line": line, "line_end": end.name() }), text))
}

/// Sees that every table is there which the search may come to, so that it cannot fail after minutes of work.
fn provide_tables(variant: Variant, vela: Vela, builds: bool, options: &Options) -> Result<(), Failure> {
    let (board, rules, folder) = (variant.board, options.rules, options.folder()?);
    let last = Slice::new(board.stones_per_side(), vela.threshold).expect("a vela's terms fit its board");
    let remedy = Remedy::for_slice(board, last);
    if builds {
        remedy.apply(options)?;
    }
    let missing = Inventory::of(&folder, board, rules).missing(&[last], Kind::Values);
    let Some(largest) = missing.last() else { return Ok(()) };
    let others = match missing.len() - 1 {
        0 => "is".to_owned(),
        count => format!("and {count} more are"),
    };
    let (Vela { threshold, no_capture, .. }, folder) = (vela, folder.display());
    let largest = TableId::new(board, rules, *largest);
    let error = format!("a vela to {threshold} needs the tables up to {last}, and {largest} {others} not in {folder}");
    let terms = format!("--threshold {threshold} --no-capture {no_capture} --estimate");
    let estimate = format!("for an estimate without tables, run `{}`", options.command("vela", board, rules, &terms));
    Err(Failure::missing(error).help(remedy.help(options)).help(estimate))
}

/// What the engine makes of a vela that is too large to solve.
///
/// Every line of a vela leads to the same counts, so a search that stops short of the threshold has nothing to judge.
/// The engine therefore plays the vela out against itself, and the estimate is its score at the threshold.
fn estimate(variant: Variant, vela: Vela, args: &VelaArgs, options: &Options) -> Result<(Json, String), Failure> {
    let (stop, tables) = (AtomicBool::new(false), options.tablebase()?);
    let searches = 2 * (variant.board.stones_per_side() - vela.threshold);
    let time = args.time.or(args.depth.is_none().then_some(DEFAULT_TIME)).map(|time| time / searches);
    let request = SearchRequest {
        limits: Limits { depth: args.depth, time, ..Limits::default() },
        threads: rayon::current_num_threads(),
        tables: Some(&tables),
        ..SearchRequest::new(variant, variant.start(), &stop)
    };
    let engine = AlphaBeta::new(options.memory.map_or(MAX_HASH_BYTES, |bytes| MAX_HASH_BYTES.min(bytes / 2)) as usize);

    let (mut position, mut line, mut nodes, mut latest) = (variant.start(), Vec::new(), 0, None);
    loop {
        let report = engine.search(&SearchRequest { position, ..request }, |_| {});
        let Some(best) = report.lines.first() else { break };
        let score = if position.side_to_move() == vela.challenger { best.score } else { -best.score };
        (nodes, latest) = (nodes + report.nodes, Some((score, report.depth)));
        let is_last = !vela.is_on(&position);
        for &after in &best.positions[..if is_last { best.positions.len() } else { 1 }] {
            line.extend(variant.turns(&position).into_iter().find(|turn| turn.after() == after));
            position = after;
        }
        if is_last {
            break;
        }
    }
    let unplayable = "the challenger has no first turn on this board, so there is nothing to estimate";
    let (score, depth) = latest.filter(|_| !line.is_empty()).ok_or(Failure::usage(unplayable))?;
    let (outlook, record) = (describe(score), record(variant, vela, &line));
    let text = format!(
        "value     unknown\nestimate  {outlook} for the challenger after the engine's play on both sides; it proves \
         nothing\n\n{record}"
    );
    let estimate = json!({ "score": score.hundredths(), "depth": depth, "nodes": nodes });
    Ok((
        json!({ "value": "unknown", "estimate": estimate, "line": line.iter().map(turn_json).collect::<Json>() }),
        text,
    ))
}

fn describe(score: Score) -> String {
    match (score.is_decisive(), score.hundredths()) {
        (true, 1..) => "a win".to_owned(),
        (true, _) => "a loss".to_owned(),
        (false, hundredths) => format!("{:+.2} stones", f64::from(hundredths) / 100.0),
    }
}
