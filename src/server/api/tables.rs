//! `/tables` and `/stats`: what is installed, and what it comes to.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::reply;
use crate::server::Site;
use crate::server::routes::{Call, Reply};
use fanorona_rules::{Board, Rules, Slice};
use fanorona_tables::table::{Summary, TableId};
use fanorona_tables::tablebase::InstalledTable;

/// How far the tables of one board and rule set go.
#[derive(Serialize)]
pub struct Reach {
    board: String,
    rules: String,
    /// Every slice of up to this many stones is installed; 0 if none is.
    pub stones: u32,
    /// The command that builds more, unless every slice is there.
    pub build: Option<String>,
}

impl Reach {
    pub fn new(site: &Site, installed: &[InstalledTable], board: Board, rules: Rules) -> Self {
        let is_installed = |slice: Slice| installed.iter().any(|table| table.id == TableId::new(board, rules, slice));
        let lacking = Slice::up_to(board, u32::MAX).into_iter().find(|&slice| !is_installed(slice));
        let (stones, arguments) = match lacking.map(Slice::stones) {
            None => (2 * board.stones_per_side(), None),
            Some(2) => (0, Some(String::new())),
            Some(stones) => (stones - 1, Some(format!("--stones {stones}"))),
        };
        let build = arguments.map(|arguments| (site.build_command)(board, rules, &arguments));
        Self { board: board.to_string(), rules: rules.to_string(), stones, build }
    }
}

pub fn tables(call: &Call<'_>) -> Reply {
    let (board, rules): (Option<Board>, Option<Rules>) = (call.params.get("board")?, call.params.get("rules")?);
    let mut installed = call.site.tables.installed()?;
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
        "folder": call.site.tables.folder().display().to_string(),
        "tables": installed.iter().map(entry).collect::<Json>(),
        "reach": Reach::new(call.site, &installed, call.board()?, call.rules()?),
    }))
}

/// A table that cannot be read takes its own row, and leaves the others.
pub fn stats(call: &Call<'_>) -> Reply {
    let (board, rules, tables) = (call.board()?, call.rules()?, &call.site.tables);
    let row = |id: TableId| match tables.summary(id) {
        Ok(Summary { wins, draws, losses, longest, .. }) => json!({
            "slice": id.slice.to_string(),
            "wins": wins,
            "draws": draws,
            "losses": losses,
            "longest": longest.map(|it| json!({ "dtc": it.dtc, "fen": it.position(board).to_string() })),
        }),
        Err(error) => json!({ "slice": id.slice.to_string(), "error": error.to_string() }),
    };
    let ids = tables.installed()?.into_iter().map(|table| table.id);
    let slices: Json = ids.filter(|id| (id.board, id.rules) == (board, rules)).map(row).collect();
    reply(&json!({ "board": board.to_string(), "rules": rules.to_string(), "slices": slices }))
}
