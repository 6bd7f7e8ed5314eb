//! Why a text is not a position or a legal turn.

use crate::{SetupError, Turn};

/// A position or a turn that cannot be read. The message names the cause.
///
/// ```
/// # use fanorona_rules as fanorona;
/// let error = "3WW4/W8/9/2B5/1B1B5 w".parse::<fanorona::Position>().unwrap_err();
/// assert_eq!(error.to_string(), "row 2 has 8 points, the others 9");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// The text is in no known form, or could be read in two ways. Holds the cause.
    #[error("{0}")]
    Unreadable(String),
    /// The text describes a board or a placing of stones that the game does not have.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The turn breaks a rule.
    #[error("{written} is illegal: {reason}")]
    #[non_exhaustive]
    IllegalTurn {
        /// The turn as it was written.
        written: String,
        /// The rule that it breaks.
        reason: String,
    },
    /// The turn lacks a mark that would choose between approach and withdrawal.
    #[error("{written} is ambiguous: it fits {}", listed(.fitting))]
    #[non_exhaustive]
    AmbiguousTurn {
        /// The turn as it was written.
        written: String,
        /// The legal turns that follow its path.
        fitting: Vec<Turn>,
    },
}

/// An error with a formatted cause.
macro_rules! unreadable {
    ($($cause:tt)*) => { $crate::notation::NotationError::Unreadable(format!($($cause)*)) };
}
pub(super) use unreadable;

/// Turns as a phrase: `a1-a2A, a1-b2A or a1-b1W`.
pub(super) fn listed(turns: &[Turn]) -> String {
    listed_up_to(turns, 16)
}

/// Likewise, with only a count of those beyond the first `most`.
pub(super) fn listed_up_to(turns: &[Turn], most: usize) -> String {
    let mut names: Vec<String> = turns.iter().take(most).map(Turn::to_string).collect();
    if turns.len() > most {
        names.push(format!("{} more", turns.len() - most));
    }
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// The start of a user's text, safe to print in one line.
pub fn excerpt(text: &str) -> String {
    const MAX_SHOWN: usize = 120;
    let mut shown = String::new();
    for (at, character) in text.trim().chars().enumerate() {
        match character {
            _ if at == MAX_SHOWN => return shown + "...",
            '\\' | '\'' | '"' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}
