//! What to say of a position whose value stays unknown: what is proved, and then what is likeliest to settle it.

use std::time::Duration;

use super::book::work_of_round;
use super::remedy::Remedy;
use super::{Options, build};
use crate::{Answer, Board, Oracle, Rules, Search, Slice, Value};
use fanorona_oracle::NODES_PER_SECOND;
use fanorona_oracle::book::sivy_book_slices;
use fanorona_play::is_ending;
use fanorona_tables::table::Kind;

/// A build this quick is advised before anything else, since it is sure to settle the position.
const QUICK_BUILD: Duration = Duration::from_secs(120);
/// A search is advised for this many times the prover's guess, and this many times as long as one that has failed.
const SEARCH_MARGIN: f64 = 4.0;
/// A search that would be longer than this is not advised, since so large a guess is seldom of any worth.
const MAX_SEARCH: Duration = Duration::from_secs(30 * 60);
/// A position is an open question once the book's making has searched it in vain for this long.
const OPEN_QUESTION: Duration = Duration::from_secs(10);

/// What is proved of the position, and in an ending, the table that it lacks.
pub fn what_is_known(answer: &Answer) -> String {
    let mover = answer.position.side_to_move();
    let known = match (answer.proved.bounds.low, answer.proved.bounds.high) {
        (Value::Draw, _) => format!("{mover} is proved not to lose, but whether it is a win or a draw is not known"),
        (_, Value::Draw) => format!("{mover} is proved not to win, but whether it is a draw or a loss is not known"),
        _ => "the value is not known".to_owned(),
    };
    let table = answer.missing.as_ref().filter(|_| is_ending(&answer.position));
    table.map_or(known.clone(), |table| format!("{known}: {table}"))
}

/// The remedies, likeliest first, after a `search` has left the value open. docs/oracle.md says how often each works.
pub fn remedies(answer: &Answer, search: Search, oracle: &Oracle, options: &Options) -> Vec<String> {
    let (position, rules) = (&answer.position, options.rules);
    let (board, own_tables) = (position.board(), Remedy::new(position, options));
    let build_time = own_tables.time(options);
    if build_time.is_some_and(|time| time <= QUICK_BUILD) {
        return vec![own_tables.help(options).to_string()];
    }
    let installed = oracle.tables().inventory(board, rules);
    let lacks = |slices: &[Slice]| !installed.missing(slices, Kind::Values).is_empty();
    let building = |arguments: &str| options.command("build", board, rules, arguments);
    let searched_for_book = oracle.book_round(position, rules).map_or(0, work_of_round) / NODES_PER_SECOND;
    let ([larger, _], mut remedies) = (sivy_book_slices(), Vec::new());
    if searched_for_book >= OPEN_QUESTION.as_secs() {
        remedies.push(
            "this is an open question: the book's own, much longer search did not settle it, and neither more time nor \
             the usual tables are likely to"
                .to_owned(),
        );
    } else if lacks(&build::default_slices(board, rules)) {
        return vec![format!(
            "a proof search reaches much further with the default tables: build them with `{}`",
            building("")
        )];
    } else {
        if (board, rules) == (Board::SIVY, Rules::Standard) && lacks(&[larger]) && !own_tables.is_within(larger) {
            let command = building(&format!("--slice {larger}"));
            remedies.push(format!("the next tables settle many such positions: build them with `{command}`"));
        }
        let longer = longer_search(answer, search).filter(|&time| build_time.is_none_or(|build| time < build));
        remedies.extend(longer.map(|time| {
            let command = options.position_command("probe", position, &format!("--time {}s", time.as_secs()));
            format!("a longer search may settle it: `{command}`")
        }));
    }
    if build_time.is_some() {
        // The position's own tables are sure to settle it. If the next tables are those, nothing is likelier.
        let place = if own_tables.is_within(larger) { 0 } else { remedies.len() };
        remedies.insert(place, own_tables.help(options).to_string());
    } else if remedies.is_empty() {
        remedies.push(own_tables.help(options).to_string());
    }
    remedies
}

/// The time to advise for a search, if one may well succeed.
fn longer_search(answer: &Answer, search: Search) -> Option<Duration> {
    let (tried, guess) = match search {
        Search::For(time) if !time.is_zero() => (time.as_secs_f64(), answer.seconds_left?),
        Search::Brief => (3.0, answer.seconds_left?),
        _ => (0.0, 0.0),
    };
    let time =
        Duration::try_from_secs_f64(SEARCH_MARGIN * guess.max(tried).max(1.0)).ok().filter(|&it| it <= MAX_SEARCH)?;
    Some(Duration::from_secs(time.as_secs().next_multiple_of(if tried == 0.0 { 1 } else { 10 })))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Position, Tablebase};
    use clap::{Args, Command, FromArgMatches};
    use fanorona_platform::MemoryStorage;
    use fanorona_tables::TableId;

    /// The advice for an oracle whose storage lists the tables up to a slice.
    fn advice(installed: &str, search: Search) -> Vec<String> {
        let position: Position = "1B3B1BB/2W6/1B7/2W3W2/W5WWW b".parse().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let mut answer = Oracle::open(&folder).unwrap().answer(&position, Rules::Standard, Search::Off).unwrap();
        answer.seconds_left = Some(2.0);
        let tops = build::default_slices(Board::SIVY, Rules::Standard).into_iter().chain(installed.parse());
        let name = |slice| (format!("{}.wdl", TableId::new(Board::SIVY, Rules::Standard, slice)), "");
        let files = MemoryStorage::from_iter(tops.flat_map(|top: Slice| top.reachable(Board::SIVY)).map(name));
        let command = Options::augment_args(Command::new("probe"));
        let matches = command.get_matches_from(["probe", "--tables", folder.path().to_str().unwrap()]);
        let oracle = Oracle::new(Tablebase::with_storage(std::sync::Arc::new(files), 0));
        remedies(&answer, search, &oracle, &Options::from_arg_matches(&matches).unwrap())
    }

    #[test]
    fn the_next_tables_come_first_and_a_search_is_longer_than_the_one_that_failed() {
        let ten_seconds = Search::For(Duration::from_secs(10));
        let with_defaults = advice("4v3", ten_seconds);
        assert!(
            with_defaults[0].contains("--slice 5v4") && with_defaults[1].contains("--time 40s"),
            "{with_defaults:?}"
        );
        assert!(advice("5v4", Search::Brief)[0].contains("--time 20s"));
    }
}
