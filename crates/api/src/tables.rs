//! `/tables`, `/stats` and `/app/distances`: the installed tables, and their statistics.

use std::sync::atomic::Ordering::Relaxed;

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::context::{Api, Context, Reply, reply};
use crate::error::ApiError;
use fanorona_rules::{Board, Rules, Slice, Value, message};
use fanorona_tables::table::{Kind, Summary, TableId};
use fanorona_tables::tablebase::{DtcBar, Filter, Histogram, InstalledTable, ProbeError};

/// The positions that one request for distances counts, which takes about a quarter of a second.
const COUNTED_POSITIONS: u64 = 1 << 26;
/// The same where the tables are fetched. A request is then run again after each batch of fetches.
const COUNTED_REMOTE_POSITIONS: u64 = 1 << 22;
/// A count goes on past this many pieces that cannot be read, so that a browser fetches their blocks together.
const MAX_FAILED_PIECES: usize = 12;

/// How far the tables of one board and rule set go.
#[derive(Serialize)]
pub struct TableReach {
    board: String,
    rules: String,
    /// Every slice of up to this many stones is installed; 0 if none is.
    pub stones: u32,
    /// Whether every slice is installed.
    complete: bool,
    /// The command that builds the tables which are best added next.
    pub build: Option<String>,
}

impl TableReach {
    /// Looks at what is installed now.
    pub fn new(api: &Api, board: Board, rules: Rules) -> Self {
        let inventory = api.oracle.tables().inventory(board, rules);
        let gap = inventory.first_gap();
        let is_sivy = (board, rules) == (Board::SIVY, Rules::Standard);
        let sivy_lacks = |mover, opponent| {
            is_sivy && Slice::new(mover, opponent).is_some_and(|it| !inventory.missing(&[it], Kind::Values).is_empty())
        };
        // On sivy the default tables come first, and then the pair that settles most positions of real games.
        let arguments = gap.map(|stones| match stones {
            _ if stones == 2 || sivy_lacks(4, 3) => String::new(),
            _ if sivy_lacks(5, 4) => "--slice 5v4".to_owned(),
            _ => format!("--stones {stones}"),
        });
        Self {
            board: board.to_string(),
            rules: rules.to_string(),
            stones: gap.map_or(2 * board.stones_per_side(), |stones| if stones == 2 { 0 } else { stones - 1 }),
            complete: gap.is_none(),
            build: arguments.and_then(|arguments| api.suggest_build(board, rules, &arguments)),
        }
    }
}

pub fn tables(context: &Context<'_>) -> Reply {
    let (board, rules): (Option<Board>, Option<Rules>) = (context.params.get("board")?, context.params.get("rules")?);
    let mut installed = context.api.oracle.tables().installed().map_err(ApiError::internal)?;
    installed
        .retain(|table| board.is_none_or(|it| it == table.id.board) && rules.is_none_or(|it| it == table.id.rules));
    let entry = |table: &InstalledTable| -> Json {
        let TableId { board, rules, slice, .. } = table.id;
        json!({
            "board": board.to_string(),
            "rules": rules.to_string(),
            "slice": slice.to_string(),
            "dtc": table.has_dtc,
            "dte": table.has_dte,
            "bytes": table.bytes,
        })
    };
    reply(&json!({
        "folder": context.folder(),
        "tables": installed.iter().map(entry).collect::<Json>(),
        "reach": TableReach::new(context.api, context.board()?, context.rules()?),
    }))
}

/// A table that cannot be read gets an error in its row, and the other rows are still given.
pub fn stats(context: &Context<'_>) -> Reply {
    let (board, rules, tables) = (context.board()?, context.rules()?, context.api.oracle.tables());
    let row = |id: TableId| match tables.summary(id) {
        Ok(Summary { wins, draws, losses, longest, .. }) => json!({
            "slice": id.slice.to_string(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "longest": longest.map(|it| json!({ "dtc": it.dtc, "fen": it.position(board).to_string() })),
        }),
        Err(error) => json!({ "slice": id.slice.to_string(), "error": context.report(error).to_string() }),
    };
    let ids = tables.installed().map_err(ApiError::internal)?.into_iter().map(|table| table.id);
    let slices: Json = ids.filter(|id| (id.board, id.rules) == (board, rules)).map(row).collect();
    reply(&json!({ "board": board.to_string(), "rules": rules.to_string(), "slices": slices }))
}

/// A slice's quiet wins and losses at each dtc. No file holds these counts, and a large slice takes minutes, so an answer
/// covers only the pieces of the scan between `from` and its own `next`. The client adds the answers up.
pub fn distances(context: &Context<'_>) -> Reply {
    let (board, rules, tables) = (context.board()?, context.rules()?, context.api.oracle.tables());
    let no_slice = || ApiError::bad_request("the parameter `slice` is missing: give one such as ?slice=4v3");
    let id = TableId::new(board, rules, context.params.get("slice")?.ok_or_else(no_slice)?);
    let failure = |error: ProbeError| match error {
        ProbeError::Missing(_) => ApiError {
            build: context.api.suggest_build(board, rules, &format!("--slice {}", id.slice)),
            ..ApiError::new(404, message!("the distances of {slice} are not installed", slice = id.slice.to_string()))
        },
        error => ApiError::internal(error),
    };
    let scan = tables.scan(id, Filter { dtc: Some(0..=u16::MAX), ..Filter::default() }).map_err(failure)?;
    let is_remote = tables.storage().is_remote();
    let enough = if is_remote { COUNTED_REMOTE_POSITIONS } else { COUNTED_POSITIONS };
    let (mut next, mut counted) = (context.params.get("from")?.unwrap_or(0), 0);
    let (mut histogram, mut errors) = (Histogram::default(), Vec::new());
    while next < scan.pieces() && counted < enough && errors.len() < MAX_FAILED_PIECES && !context.stop.load(Relaxed) {
        match scan.visit(next, &mut |class| histogram.add(class, class.weight)) {
            Ok(positions) => counted += positions,
            Err(error) => errors.push(error),
        }
        next += 1;
    }
    errors.into_iter().next().map_or(Ok(()), Err).map_err(failure)?;
    let bar = |DtcBar { count, example }: &DtcBar| json!({ "count": count, "fen": example.map(|it| it.to_string()) });
    let [wins, losses] =
        [Value::Win, Value::Loss].map(|value| Json::from_iter(histogram.by_dtc(value).iter().map(bar)));
    let next = (next < scan.pieces()).then_some(next);
    reply(&json!({ "wins": wins, "losses": losses, "positions": counted, "next": next, "is_fetched": is_remote }))
}
