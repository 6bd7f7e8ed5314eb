//! The HTTP API and the explorer page. docs/server.md is their manual, and `openapi.json` describes every route.
//!
//! `listen` accepts connections and `routes` reads requests. The work of each is a plain function in `api` or `app`,
//! which runs in one of the `lanes`, away from the threads that talk to clients.

mod api;
mod app;
mod body;
mod files;
mod lanes;
mod listen;
mod params;
mod refusal;
mod routes;

pub use api::tables::Reach;
pub use listen::serve;

use fanorona_play::Books;
use fanorona_rules::{Board, Rules};
use fanorona_tables::tablebase::Tablebase;

/// Spells the command that builds tables for this server, given its arguments beyond the board and the rules.
pub type BuildCommand = Box<dyn Fn(Board, Rules, &str) -> String + Send + Sync>;

/// What a server answers from.
pub struct Site {
    pub tables: Tablebase,
    /// The certificates that the engine follows.
    pub books: Books,
    /// Holds where a request names no board and implies none.
    pub board: Board,
    /// Hold where a request names none.
    pub rules: Rules,
    pub build_command: BuildCommand,
}
