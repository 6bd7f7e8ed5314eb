//! The turns that certificates prescribe, for a player to follow. They are taken on trust: `check` confirms them.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::archive::{default_folder, read_folder};
use super::library::{Library, about};
use super::{ProofError, Prover};
use fanorona_rules::{Board, Position, Rules, Stones};
use fanorona_tables::tablebase::Deadline;
use fanorona_verify::certificate::{Claim, Part, Walk};

/// The prover's canonical positions in one part, and where he moves from each.
type Choices = FxHashMap<Stones<u128>, Stones<u128>>;

pub struct Book {
    rules: Rules,
    library: Library,
    /// By the part's place. A large part takes seconds to unpack, so that is done in the background.
    unpacked: Mutex<FxHashMap<usize, Arc<OnceLock<Choices>>>>,
}

impl Prover<'_> {
    /// What it has proved, as turns to play.
    pub fn into_book(self) -> Book {
        Book { rules: self.rules, library: self.library, unpacked: Mutex::default() }
    }
}

impl Book {
    /// The certificates that go with a folder of tables.
    pub fn open(tables: &Path, board: Board, rules: Rules) -> Result<Self, ProofError> {
        let library = Library::default();
        library.add_all(board, &read_folder(&default_folder(tables), board, rules)?);
        Ok(Self { rules, library, unpacked: Mutex::default() })
    }

    /// For the mover of the last of a game's positions: the position to move to, and the claim that this keeps.
    ///
    /// The game is traced from its first position, since a mixture of two winning strategies could go round for
    /// ever. One part is followed until the game leaves it, or reaches the root of a win.
    pub fn advice(&self, game: &[Position], deadline: Deadline<'_>) -> Option<(Position, Claim)> {
        let now = game.last()?;
        let (mut followed, mut advice): (Option<(usize, Arc<Part>)>, _) = (None, None);
        for position in game {
            let own = position.side_to_move() == now.side_to_move();
            let weak = if own { Claim::NotLoss } else { Claim::NotWin };
            let stones = about(position, weak).stones;
            let choice = |followed: &Option<(usize, Arc<Part>)>| self.choice(followed.as_ref()?, stones, deadline);
            let is_winning = followed.as_ref().is_some_and(|(_, part)| !part.claim.may_loop());
            let is_cited = |(_, part): &(usize, Arc<Part>)| {
                part.cites.iter().any(|cite| cite.stones == stones && cite.claim.weakened() == weak)
            };
            let has_left = followed.as_ref().is_none_or(is_cited) || own && choice(&followed).is_none();
            let winning = self.library.find(about(position, weak.strengthened()));
            if has_left || (winning.is_some() && !is_winning) {
                followed = winning.or_else(|| self.library.find(about(position, weak)));
            }
            advice = if own { choice(&followed) } else { None };
        }
        let claim = if followed?.1.claim.may_loop() { Claim::NotLoss } else { Claim::Win };
        let wanted = about(&Position::from_stones(now.board(), advice?, now.side_to_move()), claim);
        let mut successors = now.turns(self.rules).into_iter().map(|turn| turn.after());
        Some((successors.find(|after| about(after, claim) == wanted)?, claim))
    }

    fn choice(&self, part: &(usize, Arc<Part>), stones: Stones<u128>, deadline: Deadline<'_>) -> Option<Stones<u128>> {
        let mut unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        let choices = Arc::clone(unpacked.entry(part.0).or_insert_with(|| self.unpack(Arc::clone(&part.1))));
        drop(unpacked);
        while choices.get().is_none() && !deadline.has_passed() {
            thread::sleep(Duration::from_micros(200));
        }
        choices.get()?.get(&stones).copied()
    }

    /// A part that cannot be followed to its end prescribes nothing.
    fn unpack(&self, part: Arc<Part>) -> Arc<OnceLock<Choices>> {
        let (cell, rules) = (Arc::new(OnceLock::new()), self.rules);
        let filled = Arc::clone(&cell);
        let spawned = thread::Builder::new().spawn(move || {
            let (walk, mut choices) = (Walk::<u128>::new(part.root.board(), rules), Choices::default());
            let walked = walk.through(&part, &mut |_, _| Ok(()), &mut |from, to| _ = choices.insert(from, to));
            filled.get_or_init(|| if walked.is_ok() { choices } else { Choices::default() });
        });
        if spawned.is_err() {
            cell.get_or_init(Choices::default);
        }
        cell
    }
}
