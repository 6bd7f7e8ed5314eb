//! What a server answers from.

use fanorona_oracle::Oracle;
use fanorona_rules::{Board, Rules};

/// Spells the command that builds tables for this server, given its arguments beyond the board and the rules, and
/// whether it may name the folder.
pub type BuildCommand = Box<dyn Fn(Board, Rules, &str, bool) -> String + Send + Sync>;

/// The server's oracle, and the defaults of its requests.
pub struct Site {
    pub oracle: Oracle,
    /// The board of a request that names none and implies none.
    pub board: Board,
    /// The rules of a request that names none.
    pub rules: Rules,
    pub build_command: BuildCommand,
}
