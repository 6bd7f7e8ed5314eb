//! `analyze --summary`: a row for each game of a file, and one for each player.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use tabwriter::TabWriter;

use crate::cli::failure::printable;
use crate::cli::progress::Ticker;
use fanorona_api::{game_row_json, player_row_json};
use fanorona_play::{Performance, Review, Verdict};
use fanorona_rules::Color;

const SIDES: [Color; 2] = [Color::White, Color::Black];
const GAME_HEADING: &str = "game\twhite\tblack\tresult\tdecided by\twhite kept\tblack kept";
const PLAYER_HEADING: &str = "player\tgames\twon\tdrawn\tlost\t??\t?\tkept";
const KEY: &str = "kept: the share of turns that kept a win or a draw, of those known to have kept or lost one.";
const PRESUMPTION: &str = "A win is presumed to stand unless a repetition or the limit is shown to draw it.";

/// The two tables, as the reviews come in. JSON is printed row by row, and text once the widths of its columns are known.
pub struct SummaryTables {
    as_json: bool,
    /// The games' rows as text, with tabs between the cells.
    games: Vec<String>,
    /// By the name in lower case: the name as it is first spelt, and the sum of the player's games.
    players: FxHashMap<String, (String, Performance)>,
    has_presumed: bool,
    ticker: Ticker,
}

impl SummaryTables {
    pub fn new(as_json: bool) -> Self {
        Self { as_json, games: Vec::new(), players: FxHashMap::default(), has_presumed: false, ticker: Ticker::start() }
    }

    /// Adds the game that has this number in its file.
    pub fn add(&mut self, number: usize, review: &Review) -> io::Result<()> {
        let (names, performances) = (SIDES.map(|side| review.name(side)), SIDES.map(|side| review.performance(side)));
        for (name, performance) in names.iter().zip(performances) {
            let (_, sum) = self.players.entry(name.to_lowercase()).or_insert((name.clone(), Performance::default()));
            *sum = *sum + performance;
        }
        if self.as_json {
            let mut row = game_row_json(review);
            row["game"] = number.into();
            return writeln!(io::stdout(), "{row}");
        }
        let ([white, black], [white_kept, black_kept]) = (names.map(|name| printable(&name)), performances.map(kept));
        let (result, decided) = (review.result, decided(review));
        self.games.push(format!("{number}\t{white}\t{black}\t{result}\t{decided}\t{white_kept}\t{black_kept}"));
        self.has_presumed |= review.verdicts.iter().any(Verdict::is_presumed);
        self.ticker.show(format!("game {number} is reviewed"));
        Ok(())
    }

    /// Prints what is left, which ends with the players in the order of their names.
    pub fn finish(self) -> io::Result<()> {
        drop(self.ticker);
        let mut players: Vec<_> = self.players.into_iter().collect();
        players.sort_by(|one, other| one.0.cmp(&other.0));
        let mut players = players.into_iter().map(|(_, player)| player);
        if self.as_json {
            return players.try_for_each(|(name, sum)| writeln!(io::stdout(), "{}", player_row_json(&name, &sum)));
        } else if self.games.is_empty() {
            return Ok(());
        }
        let mut out = TabWriter::new(io::stdout());
        writeln!(out, "{GAME_HEADING}\n{}\n\n{PLAYER_HEADING}", self.games.join("\n"))?;
        for (name, sum @ Performance { games, wins, draws, losses, blunders, mistakes, .. }) in players {
            let (name, kept) = (printable(&name), kept(sum));
            writeln!(out, "{name}\t{games}\t{wins}\t{draws}\t{losses}\t{blunders}\t{mistakes}\t{kept}")?;
        }
        writeln!(out, "\n{KEY}")?;
        if self.has_presumed {
            writeln!(out, "{PRESUMPTION}")?;
        }
        out.flush()
    }
}

fn decided(review: &Review) -> String {
    let named = |at: usize| format!("{} {}", review.record.number(at), review.turn(at));
    match (review.decided, review.swing) {
        (Some(at), _) => format!("{}??", named(at)),
        (None, Some(at)) => format!("perhaps {}", named(at)),
        (None, None) => "-".to_owned(),
    }
}

fn kept(performance: Performance) -> String {
    // Rounded down, so that 100% means no mistake.
    let percent = (100 * performance.kept).checked_div(performance.judged());
    percent.map_or_else(|| "-".to_owned(), |percent| format!("{percent}% of {}", performance.judged()))
}
