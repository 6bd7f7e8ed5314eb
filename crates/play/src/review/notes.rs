//! A review as notes to its record, in place of any earlier review's.

use rustc_hash::FxHashSet;

use super::{Remark, Review, old_wording, wording};
use crate::Language;
use fanorona_rules::notation::{Entry, GameResult, Mark, Record, Sequence};

/// The tag that lists the marks which a review gave, as in `7.?? 12...?`. Any other mark is the user's.
const MARKS_TAG: &str = "ReviewMarks";
/// The notes may take as many bytes as the game itself. A fragment of a game has room for this many, however short it is.
const FRAGMENT_ROOM: usize = 300;

impl Review {
    /// The record with this review's notes, marks and variations in place of any earlier review's. The user's stay.
    pub fn annotated(&self, language: Language) -> Record {
        let mut record = self.record.clone();
        add_notes(&mut record, &self.notes(language), language);
        record
    }

    /// The game's main line with this review's notes alone, for [`add_notes`].
    ///
    /// Every marked turn gets its mark. The [remarks](Self::remarks) follow in their order, for as long as the record stays
    /// within twice the length of the game. That on the deciding turn is always written, and abridged if that makes it fit.
    pub fn notes(&self, language: Language) -> Record {
        let mut notes = self.record.clone();
        notes.main = self.record.main.entries.iter().map(|entry| entry.turn.clone()).collect();
        let game_length = notes.to_string().len();
        let is_set_up = notes.first != notes.variant.start();
        let first = wording::outcome(self.first, notes.first.side_to_move()).filter(|_| is_set_up);
        notes.main.comments = first.iter().chain(&self.findings()).map(|it| language.render(it)).collect();
        notes.main.entries.iter_mut().zip(&self.verdicts).for_each(|(entry, verdict)| entry.mark = verdict.mark());
        list_marks(&mut notes, 0..self.verdicts.len());

        let is_fragment = is_set_up || self.result == GameResult::Unfinished;
        let room = if is_fragment { game_length.max(FRAGMENT_ROOM) } else { game_length };
        let mut left = (game_length + room).saturating_sub(notes.to_string().len());
        for remark in self.remarks() {
            let (number, is_deciding) = (notes.number(remark.index), self.decided == Some(remark.index));
            let spare_turns = remark.refutation.filter(|_| is_deciding).map_or(0, |it| it.turns.len() - 1);
            let fits = |entry: &Entry| notes_length(entry, &number) <= left;
            let fitting = (0..=spare_turns).map(|left_out| self.noted(remark, left_out, language)).find(fits);
            let Some(entry) = fitting.or_else(|| is_deciding.then(|| self.noted(remark, 0, language))) else { break };
            left = left.saturating_sub(notes_length(&entry, &number));
            notes.main.entries[remark.index] = entry;
        }
        notes
    }

    /// A turn with its mark, a comment on what it leads to, and the better turn as a variation. The last
    /// `left_out` turns of its refutation are not written.
    fn noted(&self, Remark { index, better, refutation }: Remark<'_>, left_out: usize, language: Language) -> Entry {
        let verdict = &self.verdicts[index];
        let mut entry = Entry { mark: verdict.mark(), ..self.turn(index).clone().into() };
        entry.comments.extend(self.abridged_consequence(index, refutation, left_out).map(|it| language.render(&it)));
        let worth = verdict.before.phrase().filter(|_| verdict.is_mistake()).unwrap_or_else(wording::preferred);
        let better = better.map(|turn| Entry { comments: vec![language.render(&worth)], ..turn.clone().into() });
        entry.variations.extend(better.map(|entry| Sequence { comments: Vec::new(), entries: vec![entry] }));
        entry
    }
}

/// The bytes that a turn's notes add to a record, at most. The next turn repeats the `number`.
fn notes_length(entry: &Entry, number: &str) -> usize {
    let comments = |entry: &Entry| entry.comments.iter().map(|comment| " {}".len() + comment.len()).sum::<usize>();
    let variations = entry.variations.iter().flat_map(|variation| &variation.entries);
    let variations = variations.map(|better| format!(" ({number} {})", better.turn).len() + comments(better));
    comments(entry) + variations.sum::<usize>() + format!(" {number}..").len()
}

/// Writes the [`notes`](Review::notes) of a review into a record of the same game, in place of any earlier review's.
pub fn add_notes(record: &mut Record, notes: &Record, language: Language) {
    remove_notes(record);
    record.main.comments.extend(notes.main.comments.iter().cloned());
    let mut marked = Vec::new();
    for (at, (entry, noted)) in record.main.entries.iter_mut().zip(&notes.main.entries).enumerate() {
        entry.comments.extend(noted.comments.iter().cloned());
        noted.variations.iter().flat_map(|variation| &variation.entries).for_each(|better| suggest(entry, better));
        // A proof overrules the user's mark, and an estimate does not.
        let overrules = |new: &Mark| entry.mark.is_none_or(|old| old != *new && *new != Mark::Dubious);
        if let Some(new) = noted.mark.filter(overrules) {
            entry.comments.extend(entry.mark.replace(new).map(|old| language.render(&wording::was_marked(old))));
            marked.push(at);
        }
    }
    list_marks(record, marked);
}

/// Adds a variation of one turn, or adds that turn's comment to the user's variation that begins with it. A user's bare
/// turn gets no comment, since it would then pass for a review's.
fn suggest(entry: &mut Entry, better: &Entry) {
    let begins = |variation: &&mut Sequence| variation.entries.first().is_some_and(|first| first.turn == better.turn);
    match entry.variations.iter_mut().find(begins) {
        Some(variation) if is_bare(variation) => {}
        Some(variation) => variation.entries[0].comments.extend(better.comments.iter().cloned()),
        None => entry.variations.push(Sequence { comments: Vec::new(), entries: vec![better.clone()] }),
    }
}

/// Records that the marks of the turns at some places are the review's.
fn list_marks(record: &mut Record, places: impl IntoIterator<Item = usize>) {
    let marks: Vec<String> = places.into_iter().filter_map(|at| listed_mark(record, at)).collect();
    if !marks.is_empty() {
        record.set_tag(MARKS_TAG, marks.join(" "));
    }
}

fn listed_mark(record: &Record, at: usize) -> Option<String> {
    record.main.entries[at].mark.map(|mark| format!("{}{mark}", record.number(at)))
}

/// Takes from a record all that a review gave it, and gives back the user's marks.
pub(super) fn remove_notes(record: &mut Record) {
    let listed = record.remove_tag(MARKS_TAG).unwrap_or_default();
    let listed: FxHashSet<&str> = listed.split_whitespace().collect();
    take_notes(&mut record.main.comments);
    for at in 0..record.main.entries.len() {
        let is_listed = listed_mark(record, at).is_some_and(|mark| listed.contains(mark.as_str()));
        let entry = &mut record.main.entries[at];
        let mut notes = take_notes(&mut entry.comments);
        entry.variations.retain_mut(|variation| {
            let taken = variation.entries.first_mut().map(|first| take_notes(&mut first.comments)).unwrap_or_default();
            let is_users = taken.is_empty() || !is_bare(variation);
            notes.extend(taken);
            is_users
        });
        if is_listed || entry.mark.is_some_and(|mark| notes.iter().any(|note| old_wording::came_with(note, mark))) {
            entry.mark = notes.iter().find_map(|note| wording::kept_mark(note));
        }
    }
}

fn take_notes(comments: &mut Vec<String>) -> Vec<String> {
    comments.extract_if(.., |comment| wording::is_note(comment)).collect()
}

/// Whether a variation is one turn and nothing else.
fn is_bare(variation: &Sequence) -> bool {
    variation.entries.first().is_some_and(|first| *variation == Sequence::from_iter([first.turn.clone()]))
}
