//! The sentences of a review's notes, and how a later review tells them from the user's comments.
//!
//! Notes carry no marker, since pupils read them. A comment is a review's if it consists of these sentences to the letter,
//! in any language and with any turns and numbers. So a note that the user has reworded stays. Records hold these
//! sentences: whoever changes one adds its old form to `old_wording.rs`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::{Worth, old_wording};
use crate::Language;
use fanorona_rules::notation::Mark;
use fanorona_rules::{Color, Message, Value, message};
use fanorona_tables::Bounds;

/// Stands for any run of turns and numbers in the [`outline`] of a sentence.
const ANY: &str = "0";

/// A turn of the game, for a sentence on the whole game.
pub fn named(side: Color, number: &str, turn: &str) -> Message {
    message!("{side}'s {number} {turn}", side, number, turn)
}

pub fn decided(turn: &Message) -> Message {
    message!("The game was decided by {turn}.", turn)
}

pub fn undecided() -> Message {
    message!("No turn is proved to have decided the game.")
}

pub fn never_lost() -> Message {
    message!("No turn is proved to have thrown the game away.")
}

pub fn lost_by(turn: &Message) -> Message {
    message!("The position is lost after {turn}, and perhaps before.", turn)
}

pub fn swing(turn: &Message, best: &str) -> Message {
    message!("The largest estimated swing is at {turn}, where the engine prefers {best}.", turn, best)
}

pub fn presumption() -> Message {
    message!("A presumed win is proved unless a repetition or the limit draws it.")
}

/// What a value for `player` says of the game, as in `proved: White wins`.
pub fn outcome(worth: Worth, player: Color) -> Option<Message> {
    let wins = |side: Color| message!("{side} wins", side);
    let holds = |side: Color| message!("{side} does not lose", side);
    let outcome = match (worth.presumed.low, worth.presumed.high) {
        (Value::Win, _) => wins(player),
        (_, Value::Loss) => wins(!player),
        (Value::Draw, Value::Draw) => message!("a draw"),
        (Value::Draw, _) => holds(player),
        (_, Value::Draw) => holds(!player),
        _ => return None,
    };
    Some(match worth.is_presumed() {
        true => message!("presumed: {outcome}", outcome),
        false => message!("proved: {outcome}", outcome),
    })
}

/// An outcome with the line that refutes a mistake, and the stones that this costs its `player`.
pub fn refuted(outcome: &Message, line: &str, player: Color, stones: u32) -> Message {
    match stones {
        0 => message!("{outcome}, by {line}", outcome, line),
        1 => message!("{outcome}; {line} costs {player} a stone", outcome, line, player),
        _ => message!("{outcome}; {line} costs {player} {stones} stones", outcome, line, player, stones),
    }
}

pub fn preferred() -> Message {
    message!("estimated to be better")
}

pub fn was_marked(mark: Mark) -> Message {
    message!("was marked {mark}", mark = mark.symbol())
}

/// Whether a review wrote a comment.
pub fn is_note(comment: &str) -> bool {
    static OUTLINES: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
        let messages = all_sentences();
        let present = Language::all().flat_map(|language| messages.iter().map(move |it| language.render(it)));
        present.chain(old_wording::sentences()).map(|sentence| outline(&sentence)).collect()
    });
    /// The most sentences in one note.
    const MAX_SENTENCES: u32 = 4;
    fn consists(text: &str, sentences: u32) -> bool {
        let mut rests = OUTLINES.iter().filter_map(|sentence| text.strip_prefix(sentence.as_str()));
        sentences > 0 && rests.any(|rest| rest.is_empty() || consists(rest, sentences - 1))
    }
    consists(&outline(comment), MAX_SENTENCES)
}

/// The user's mark that a note keeps, if it is such a note.
pub fn kept_mark(note: &str) -> Option<Mark> {
    note.split_whitespace().find_map(Mark::read)
}

/// A text's words, each followed by a space, with [`ANY`] for each run of turns and numbers.
fn outline(text: &str) -> String {
    let mut words: Vec<&str> = text.split_whitespace().map(|word| placeholder(word).unwrap_or(word)).collect();
    words.dedup_by(|one, other| [*one, *other] == [ANY; 2]);
    words.iter().flat_map(|word| [word, " "]).collect()
}

/// What stands for a turn or a number as a review writes them, with any punctuation that follows. A turn with a mark and
/// a score in hundredths have placeholders of their own, since few sentences hold those.
fn placeholder(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches(['.', ',', ';', ')']);
    let consists = |text: &str, others: &str| text.chars().all(|it| it.is_ascii_digit() || others.contains(it));
    let is_turn =
        |text: &str| text.contains('-') && text.starts_with(char::is_lowercase) && consists(text, "abcdefghijklmAW-");
    let unsigned = word.strip_prefix(['+', '-', '−']).unwrap_or(word);
    if !word.contains(|it: char| it.is_ascii_digit()) {
        None
    } else if consists(unsigned, ".,") {
        let is_score = unsigned != word && word.rsplit_once('.').is_some_and(|(_, decimals)| decimals.len() == 2);
        Some(if is_score { "+0.00" } else { ANY })
    } else if is_turn(word) {
        Some(ANY)
    } else {
        is_turn(word.trim_end_matches(['?', '!'])).then_some("a0-a0?")
    }
}

/// Every sentence that a review writes.
fn all_sentences() -> Vec<Message> {
    let mut all = vec![undecided(), never_lost(), presumption(), preferred()];
    all.extend(Mark::ALL.map(was_marked));
    let values = [Value::Loss, Value::Draw, Value::Win];
    let bounds = || values.into_iter().flat_map(|low| values.map(|high| Bounds { low, high }));
    let worths = || bounds().flat_map(|bounds| [Worth::new(bounds, bounds), Worth::new(Bounds::ANY, bounds)]);
    all.extend(worths().filter_map(Worth::phrase));
    for side in [Color::White, Color::Black] {
        let turn = &named(side, ANY, ANY);
        all.extend([decided(turn), lost_by(turn), swing(turn, ANY)]);
        for outcome in worths().filter_map(|worth| outcome(worth, side)) {
            all.extend((0..=2).map(|stones| refuted(&outcome, ANY, side, stones)));
            all.push(outcome);
        }
    }
    all
}
