//! What the player sees.

use std::env;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use clap::builder::styling::{AnsiColor, Style};

use super::{CurrentGame, HumanSide};
use crate::cli::failure::{language, printable};
use crate::cli::note;
use fanorona_play::{Game, Remark, Review};
use fanorona_rules::{Color, Message, Point, ToMessage, Turn, message};

const WIDTH: usize = 80;
/// A longer list of turns is cut, unless all are asked for.
const MAX_LISTED: usize = 60;

/// Prints text as it is.
pub fn print(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// Prints prose, broken into lines.
pub fn print_wrapped(text: impl Display) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
    print(textwrap::fill(&text.to_string(), options))
}

/// Prints a message on one line, in the player's language.
pub fn say(message: Message) -> io::Result<()> {
    print(printable(&language().render(&message)))
}

/// Prints a message in the player's language, broken into lines.
pub fn say_wrapped(message: Message) -> io::Result<()> {
    print_wrapped(printable(&language().render(&message)))
}

/// Prints a message on standard error, in the player's language.
pub fn warn(message: Message) {
    note(language().render(&message));
}

/// The lesson if there is one, the form of the game, and who plays.
pub fn introduce(current: &CurrentGame) -> io::Result<()> {
    if let Some((lesson, 0)) = current.lesson {
        say(message!("Lesson {number}. {title}", number = lesson.number(), title = lesson.title()))?;
        print_wrapped(format_args!("\n{}\n", lesson.explanation(language())))?;
    }
    let (variant, level) = (current.game.variant(), current.level);
    let players = match current.side {
        HumanSide::Both => message!("Two people play."),
        HumanSide::None => message!("The computer plays both sides, and its level is {level}.", level),
        side => {
            let side = if side == HumanSide::White { Color::White } else { Color::Black };
            message!("You play {side}, and the computer's level is {level}.", side, level)
        }
    };
    say_wrapped(message!("Fanorona on {variant}. {players}", variant, players))?;
    if let Some(vela) = variant.vela {
        say_wrapped(message!(
            "In the vela {challenger} takes exactly one stone a turn. {champion} captures nothing, and must leave a \
             capture where a step can. When {champion} is down to {threshold}, the usual rules return.",
            challenger = vela.challenger,
            champion = vela.champion(),
            threshold = vela.threshold
        ))?;
    }
    match current.game.turns().first().filter(|_| current.side != HumanSide::None && !current.is_over()) {
        Some(turn) => {
            say_wrapped(message!("Type a turn such as {turn}, `moves` to list them, `hint`, or `help`.", turn))
        }
        None => Ok(()),
    }
}

/// The board, with `o` where the last turn began and `x` where it captured.
pub fn board(game: &Game) -> io::Result<()> {
    let (position, last) = (game.position(), game.played().last());
    let rows = position.board().rows();
    let has_colour = io::stdout().is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let draw = |line: usize, column: usize, drawn: char| -> String {
        let is_point = line.is_multiple_of(2) && column % 4 == 3;
        let point = is_point.then(|| Point::new(column / 4, rows - 1 - line / 2)).flatten();
        let was = |test: fn(&Turn, Point) -> bool| last.zip(point).is_some_and(|(turn, point)| test(turn, point));
        let has_moved = was(|turn, point| turn.steps().last().is_some_and(|step| step.to == point));
        let stone = |colour: AnsiColor| {
            if has_moved { colour.on_default().bold().invert() } else { colour.on_default().bold() }
        };
        let (sign, style) = match drawn {
            'W' => ('W', stone(AnsiColor::Yellow)),
            'B' => ('B', stone(AnsiColor::Cyan)),
            '.' if was(|turn, point| turn.captured().any(|taken| taken == point)) => ('x', AnsiColor::Red.on_default()),
            '.' if was(|turn, point| turn.origin() == point) => ('o', Style::new()),
            '-' | '|' | '/' | '\\' => (drawn, Style::new().dimmed()),
            _ => (drawn, Style::new()),
        };
        if has_colour { format!("{style}{sign}{style:#}") } else { sign.to_string() }
    };
    let (diagram, mut text) = (position.diagram().to_string(), "\n".to_owned());
    for (line, drawn) in diagram.lines().take(2 * rows).enumerate() {
        text.extend(
            drawn.chars().enumerate().map(|(column, drawn)| draw(line, column, drawn)).chain(["\n".to_owned()]),
        );
    }
    let limit = game.quiet_left().filter(|&left| left < 20);
    let limit = limit.map(|count| message!("; {count} left before the no-capture limit", count));
    let (white, black) = (position.count(Color::White), position.count(Color::Black));
    write!(io::stdout(), "{text}")?;
    say(message!("White {white}, Black {black}{limit}", white, black, limit))
}

/// As in `d3-e3A, taking 2`.
pub fn described(turn: &Turn) -> Message {
    match turn.captured().count() {
        0 => turn.to_message(),
        count => message!("{turn}, taking {count}", turn, count),
    }
}

/// Turns with the numbers that choose them.
pub fn list(turns: &[Turn], shows_all: bool) -> io::Result<()> {
    let shown = if shows_all { turns } else { &turns[..turns.len().min(MAX_LISTED)] };
    let items: Vec<String> = shown
        .iter()
        .zip(1..)
        .map(|(turn, number)| format!("{number:>3}  {}", language().render(&described(turn))))
        .collect();
    let width = items.iter().map(String::len).max().unwrap_or(0) + 2;
    for row in items.chunks((WIDTH / width).max(1)) {
        print(row.iter().map(|item| format!("{item:width$}")).collect::<String>().trim_end())?;
    }
    match turns.len() - shown.len() {
        0 => Ok(()),
        count => say(message!(
            "and {count} more: type `moves all`, or a stone's point as in `moves {point}`",
            count,
            point = turns[0].origin()
        )),
    }
}

/// The turns that a review finds fault with, and where the game was lost.
pub fn review(review: &Review) -> io::Result<()> {
    let mut remarks = review.remarks();
    remarks.sort_by_key(|remark| remark.index);
    for Remark { index, refutation, .. } in remarks {
        let verdict = &review.verdicts[index];
        let named = |mark| format!("{} {}{mark}", review.record.number(index), review.turn(index));
        verdict.mark().and_then(|mark| verdict.fault(named(mark))).map_or(Ok(()), say_wrapped)?;
        let refuted = refutation.and_then(|refutation| review.consequence(index, Some(refutation)));
        refuted.map_or(Ok(()), |refuted| say_wrapped(message!("({refuted})", refuted)))?;
    }
    print_wrapped(review.findings().iter().map(|finding| language().render(finding)).collect::<Vec<_>>().join(" "))
}
