//! Boards drawn over several lines.

use std::fmt;

use super::NotationError;
use super::error::unreadable;
use super::position::side_named;
use super::rows::Order;
use crate::{Color, Point, Position};

/// A position drawn with its lines and coordinates. The drawing reads back as the position.
///
/// ```
/// # use fanorona_rules as fanorona;
/// use fanorona::{Board, Position};
///
/// let position = Position::start(Board::new(3, 3)?);
/// let drawing = position.diagram().to_string();
/// assert_eq!(drawing, r"3  B---B---B
///    | \ | / |
/// 2  B---.---W
///    | / | \ |
/// 1  W---W---W
///    a   b   c
/// White to move");
/// assert_eq!(drawing.parse(), Ok(position));
/// # Ok::<(), fanorona::SetupError>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Diagram(Position);

impl Position {
    /// The position as a drawing, to be printed.
    pub fn diagram(&self) -> Diagram {
        Diagram(*self)
    }
}

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let board = self.0.board();
        let points: Vec<Point> = board.points().collect();
        for row in points.chunks(board.columns()).rev() {
            let stones = row.iter().map(|&point| match self.0.stone_at(point) {
                Some(Color::White) => "W",
                Some(Color::Black) => "B",
                None => ".",
            });
            writeln!(f, "{:<3}{}", row[0].row() + 1, stones.collect::<Vec<_>>().join("---"))?;
            if row[0].row() > 0 {
                let links = row[..row.len() - 1].iter().map(|point| if point.is_strong() { r" \ |" } else { " / |" });
                writeln!(f, "   |{}", links.collect::<String>())?;
            }
        }
        for letter in ('a'..).take(board.columns()) {
            write!(f, "   {letter}")?;
        }
        write!(f, "\n{} to move", self.0.side_to_move())
    }
}

/// Turns a text of several lines into one, with slashes between the rows. Also gives the order of the
/// rows, if they are numbered.
pub(super) fn flatten(text: &str) -> Result<(String, Option<Order>), NotationError> {
    let is_link = |line: &str| line.chars().all(|character| r" |/\-+=".contains(character));
    let mut lines: Vec<&str> = text.lines().filter(|line| !is_link(line)).map(str::trim).collect();
    if lines.iter().any(|line| line.contains('/')) {
        // Not a diagram, but a one-line form that was wrapped.
        return Ok((text.replace('\n', " "), None));
    }
    let before = lines.len();
    lines.retain(|line| !is_column_letters(line));
    let has_letters = lines.len() < before;
    let caption = match lines.first() {
        Some(first) if is_caption(first) && first.len() > 1 => lines.remove(0),
        _ => lines.pop_if(|last| is_caption(last)).unwrap_or_default(),
    };
    let mut rows: Vec<String> = lines.iter().map(|line| without_lines(line)).collect();
    let order = if rows.len() > 1 || has_letters { take_numbers(&mut rows) } else { None };
    if has_letters && order.is_none() && rows.iter().any(|row| row.contains(|digit: char| digit.is_ascii_digit())) {
        return Err(unreadable!("the rows of the diagram are not numbered from 1 to {}", rows.len()));
    }
    // One row needs no slash, so its points must not stand apart like rows.
    if let [row] = &mut rows[..] {
        row.retain(|character| character != ' ');
    }
    Ok((format!("{} {caption}", rows.join("/")), order))
}

fn is_column_letters(line: &str) -> bool {
    let letters = line.chars().filter(|character| !" |".contains(*character));
    letters.zip('a'..).all(|(letter, expected)| letter.to_ascii_lowercase() == expected)
}

/// Whether a line gives the side to move, and is not a row that starts with a stone.
fn is_caption(line: &str) -> bool {
    let mut words = line.split([' ', ':', ',']).filter(|word| !word.is_empty());
    let is_filler = |word: &str| word.chars().all(|character| character == '-' || character.is_ascii_digit());
    words.next().is_some_and(|side| side_named(side).is_some() && (side.len() > 2 || words.all(is_filler)))
}

/// A row less the lines through it. Dashes after its last point may belong to the side to move, and stay.
fn without_lines(line: &str) -> String {
    let (points, rest) = line.split_at(line.rfind(['W', 'B', 'w', 'b', 'P', 'p', '.']).unwrap_or(0));
    (points.replace('-', " ") + rest).replace('|', " ").trim().to_owned()
}

/// Removes the row numbers from the left or right of the rows, or both, if all rows have theirs.
fn take_numbers(rows: &mut [String]) -> Option<Order> {
    let count = rows.len();
    [Order::TopFirst, Order::BottomFirst].into_iter().find(|&order| {
        let bare = rows.iter().enumerate().map(|(at, row)| {
            let number = (if order == Order::TopFirst { count - at } else { at + 1 }).to_string();
            let left = row.strip_prefix(&number).filter(|rest| rest.starts_with([' ', ':']));
            let right = left.unwrap_or(row).strip_suffix(&number).filter(|rest| rest.ends_with(' '));
            let points = right.or(left)?.trim_matches([' ', ':']);
            // Beside counts of empty points, a number may be one more of them.
            (!points.contains(|digit: char| digit.is_ascii_digit())).then(|| points.to_owned())
        });
        bare.collect::<Option<Vec<String>>>().map(|bare| rows.clone_from_slice(&bare)).is_some()
    })
}
