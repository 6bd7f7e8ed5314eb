//! A game to and from its record.

use super::{Game, Status};
use fanorona_rules::notation::{Entry, GameResult, Record};

impl Game {
    /// The game after the last turn of a record's main line.
    pub fn from_record(record: &Record) -> Self {
        let mut game = Self::from_position(record.variant, record.first);
        (game.limit, game.first_counter) = (record.limit, record.first_counter);
        for entry in &record.main.entries {
            game.play(entry.turn.clone());
        }
        game
    }

    /// The game as a record with no tags of its own and no notes.
    pub fn to_record(&self) -> Record {
        let mut record = Record::new(self.variant(), self.first());
        self.update(&mut record);
        record
    }

    /// Brings the record that the game was resumed from up to date. Its tags stay, as do the notes on every turn
    /// that was not taken back, and its result if no turn has changed.
    pub fn update(&self, record: &mut Record) {
        let is_same_game = (record.variant, record.first) == (self.variant(), self.first());
        let entries = &mut record.main.entries;
        let kept = entries.iter().zip(self.played()).take_while(|(entry, turn)| is_same_game && entry.turn == **turn);
        let kept = kept.count();
        let is_unchanged = is_same_game && kept == entries.len() && kept == self.played().len();
        entries.truncate(kept);
        entries.extend(self.played()[kept..].iter().cloned().map(Entry::from));
        (record.variant, record.first) = (self.variant(), self.first());
        (record.limit, record.first_counter) = (self.limit, self.first_counter);
        record.result = match self.status() {
            Status::Won(winner) => GameResult::Won(winner),
            Status::Threefold | Status::Limit => GameResult::Drawn,
            Status::Ongoing if is_unchanged => record.result,
            Status::Ongoing => GameResult::Unfinished,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fanorona_rules::notation::Assumed;
    use fanorona_rules::{Board, Color, NoCapture, Rules, Variant, Vela};

    #[test]
    fn a_game_of_any_form_is_the_same_when_resumed() {
        let mut rng = fastrand::Rng::with_seed(2);
        let velas = [None, Some((Color::White, NoCapture::Loses)), Some((Color::Black, NoCapture::Wins))];
        for board in ["sivy", "dimy", "catat", "9x1", "3x3"].map(|name| name.parse::<Board>().unwrap()) {
            for (&rules, terms) in Rules::ALL.iter().flat_map(|rules| velas.map(|terms| (rules, terms))) {
                let vela = terms.map(|(challenger, reading)| Vela::new(board, challenger, None, reading).unwrap());
                let mut game = Game::new(Variant { board, rules, vela });
                game.limit = Some(20);
                while game.status() == Status::Ongoing {
                    game.play(rng.choice(game.turns()).unwrap());
                    if game.played().len() % 16 == 1 || game.status() != Status::Ongoing {
                        let text = game.to_record().to_string();
                        let record = Record::contents(&text, Assumed::default()).unwrap().last.unwrap();
                        assert_eq!(Game::from_record(&record), game, "{text}");
                        assert_eq!(record.result == GameResult::Unfinished, game.verdict().is_none(), "{text}");
                    }
                }
            }
        }
    }
}
