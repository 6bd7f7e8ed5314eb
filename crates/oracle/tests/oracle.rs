//! The oracle over few tables, against the complete tables of small boards.

mod coach;

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fanorona_certificate::{CertificateFile, bounds_of};
use fanorona_oracle::book::{Book, BookEntry, BookFault, BookMaker, Entries, Recheck, WholeBook};
use fanorona_oracle::closure::SafeSet;
use fanorona_oracle::proof::Guide;
use fanorona_oracle::{Analysis, GameSoFar, Inquiry, NODES_PER_SECOND, Oracle, Proved, Purpose, Search, Source};
use fanorona_platform::{Limits, MemoryStorage};
use fanorona_rules::{Board, Color, Grid, Portable, Position, Rules, Value, Variant};
use fanorona_solver::Build;
use fanorona_tables::{Bounds, Tablebase};
use tempfile::TempDir;

fn board() -> Board {
    Board::new(5, 3).unwrap()
}

fn built(rules: Rules, stones: u32) -> TempDir {
    let folder = TempDir::new().unwrap();
    Build::new(&folder, board(), rules).stones(stones).run().unwrap();
    folder
}

/// The positions of random games.
fn positions(rules: Rules, count: usize) -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut next = |position: &Position| random.choice(position.turns(rules)).map(|turn| turn.after());
    let game = || std::iter::successors(Some(Position::start(board())), &mut next).take(8).collect::<Vec<_>>();
    std::iter::repeat_with(game).flatten().take(count).collect()
}

#[track_caller]
fn assert_allows(proved: Proved, value: Value, position: &Position) {
    assert!(proved.bounds.contains(Bounds::exactly(value)), "{position} is a {value}, not {proved:?}");
    assert_eq!(proved.source.is_none(), proved.bounds == Bounds::ANY, "{position}");
}

#[test]
fn no_answer_over_few_tables_differs_from_the_complete_ones() {
    for rules in [Rules::Standard, Rules::SingleCapture] {
        let (few, all) = (built(rules, 4), built(rules, u32::MAX));
        let (oracle, truth) = (Oracle::open(&few).unwrap(), Tablebase::open(&all).unwrap());
        let mut searched = 0;
        for (position, search) in
            positions(rules, 150).into_iter().zip([Search::Off, Search::Brief].into_iter().cycle())
        {
            let answer = oracle.answer(&position, rules, search).unwrap();
            assert_allows(answer.proved, truth.value(&position, rules).unwrap(), &position);
            for turn in &answer.turns {
                assert_allows(turn.proved, -truth.value(&turn.turn.after(), rules).unwrap(), &turn.turn.after());
            }
            assert!(search == Search::Off || answer.proved.value().is_some(), "{position}");
            assert!(answer.turns.is_sorted_by_key(|turn| std::cmp::Reverse(turn.proved.bounds.low)));
            // What has been proved is kept.
            assert_eq!(
                oracle.value(&position, rules, Search::Off).unwrap().value(),
                answer.proved.value(),
                "{position}"
            );
            searched += usize::from(answer.proved.source == Some(Source::Search));
        }
        assert!(searched >= 10, "{searched}");
    }
}

#[test]
fn a_limit_that_no_game_reaches_hides_no_draw_by_repetition() {
    let (rules, stop, mut random) = (Rules::Standard, AtomicBool::new(false), fastrand::Rng::with_seed(5));
    let (folder, variant) = (built(rules, 3), Variant::plain(board(), rules));
    let (oracle, inquiry) = (Oracle::open(&folder).unwrap(), Inquiry::new(Purpose::Turns, Limits::nodes(0), &stop));
    let mut drawn_further_on = 0;
    for _ in 0..40 {
        let mut game: Vec<Position> = vec!["W4/W4/4B w".parse().unwrap()];
        for _ in 0..40 {
            let bounds = |limit| {
                let game = GameSoFar { variant, positions: game.as_slice().into(), limit, counter: 0 };
                let turns = Analysis::new(Some(&oracle), &game, &inquiry).answer.turns.into_iter();
                BTreeMap::from_iter(turns.map(|it| (it.turn.to_string(), (it.proved, it.without_terms))))
            };
            let unlimited = bounds(None);
            for (turn, (proved, _)) in bounds(Some(u32::MAX)) {
                assert!(proved.bounds.contains(unlimited[&turn].0.bounds), "{turn} after {game:?}");
            }
            let is_drawn = |(proved, alone): &&(Proved, Bounds)| {
                proved.source == Some(Source::Tables) && proved.value() == Some(Value::Draw) && proved.bounds != *alone
            };
            drawn_further_on += unlimited.values().filter(is_drawn).count();
            // The game goes back to an earlier position whenever that does not end it.
            let stood = |position: &Position| game.iter().filter(|&earlier| earlier == position).count();
            let mut next = variant.successors(game.last().unwrap());
            next.retain(|next| next.is_quiet(rules) && stood(next) < 2);
            random.shuffle(&mut next);
            let Some(next) = next.into_iter().max_by_key(stood) else { break };
            game.push(next);
        }
    }
    assert!(drawn_further_on > 0);
}

#[test]
fn a_turn_that_is_called_a_win_is_still_one_after_the_reply() {
    let (variant, folder) = (Variant::plain(Board::new(3, 7).unwrap(), Rules::Standard), TempDir::new().unwrap());
    let (oracle, stop, mut random) =
        (Oracle::open(&folder).unwrap(), AtomicBool::new(false), fastrand::Rng::with_seed(1));
    let inquiry = Inquiry::new(Purpose::Play { with_runners_up: false }, Limits::nodes(0), &stop);
    let mut wins = 0;
    for _ in 0..60 {
        let mut game = vec![variant.start()];
        while game.len() < 30 {
            let so_far = GameSoFar { variant, positions: game.as_slice().into(), limit: None, counter: 0 };
            let answer = Analysis::new(Some(&oracle), &so_far, &inquiry).answer;
            assert_eq!(
                answer.without_terms.low,
                Value::Win,
                "{:?}",
                Vec::from_iter(game.iter().map(Position::to_string))
            );
            let Some(win) = answer.turns.iter().find(|turn| turn.follows_proof && turn.without_terms.low == Value::Win)
            else {
                break;
            };
            let Some(reply) = random.choice(variant.successors(&win.turn.after())) else { break };
            game.extend([win.turn.after(), reply]);
            wins += 1;
        }
    }
    assert!(wins > 120, "{wins}");
}

#[test]
fn a_stopped_search_proves_nothing() {
    let (folder, start) = (TempDir::new().unwrap(), Position::start(board()));
    let oracle = Oracle::open(&folder).unwrap();
    let answer = oracle.answer_unless_stopped(&start, Rules::SingleCapture, Search::Brief, &AtomicBool::new(true));
    assert_eq!(answer.unwrap().proved, Proved::NOTHING);
}

#[test]
fn a_book_holds_true_entries_and_a_false_one_is_refuted() {
    let (rules, stop) = (Rules::SingleCapture, AtomicBool::new(false));
    let (few, all) = (built(rules, 4), built(rules, u32::MAX));
    let (oracle, truth) = (Oracle::open(&few).unwrap(), Tablebase::open(&all).unwrap());
    let (maker, budget) = (BookMaker::new(&oracle, (board(), rules), Entries::new()), Limits::nodes(NODES_PER_SECOND));
    positions(rules, 40).iter().rev().for_each(|position| maker.prove(position, 1, budget, &stop).unwrap());

    maker.add_missing_turns().unwrap();

    let whole = WholeBook([((board(), rules), maker.entries().clone())].into());
    let (bytes, index) = whole.to_bytes();
    let book = Book::open(&MemoryStorage::from_iter([("book.bin", bytes.clone()), ("book.bin.index", index)])).unwrap();
    assert!(maker.entries().len() > 20 && WholeBook::from_bytes(&bytes).unwrap() == whole);
    for (stones, entry) in maker.entries().clone() {
        assert_eq!(entry.turn.is_some(), entry.bounds.low > Value::Loss);
        assert_eq!(book.get((board(), Rules::Standard), stones), None);
        let value = truth.value(&maker.position(stones), rules).unwrap();
        assert_eq!((book.get((board(), rules), stones), entry.bounds), (Some(entry), Bounds::exactly(value)));
        assert_eq!(maker.recheck(stones, entry, budget).unwrap(), Recheck::Confirmed);
        let wrong =
            BookEntry { bounds: Bounds::exactly(if value == Value::Win { Value::Draw } else { Value::Win }), ..entry };
        assert_eq!(maker.recheck(stones, wrong, budget).unwrap(), Recheck::Refuted);
    }
    for length in 0..bytes.len() {
        assert!(WholeBook::from_bytes(&bytes[..length]).is_err());
    }
}

#[test]
fn a_book_of_version_1_is_read_and_an_invalid_entry_is_named() {
    let bytes = include_bytes!("../../../tests/fixtures/format-1.book");
    assert_eq!(WholeBook::from_bytes(bytes).unwrap().to_bytes().0, bytes);
    // The first entry gets no value, then a least value above its greatest, then a point with two stones.
    for (at, byte) in [(21, 0x0f), (21, 0x02), (18, bytes[20])] {
        let mut body = bytes[..bytes.len() - 4].to_vec();
        body[at] = byte;
        body.extend(crc32fast::hash(&body).to_le_bytes());
        assert!(matches!(WholeBook::from_bytes(&body), Err(BookFault::InvalidEntry(17))), "byte {at}");
    }
}

#[test]
fn every_win_and_draw_of_the_shipped_book_has_a_turn_and_the_index_finds_it() {
    let (whole, shipped) = (WholeBook::from_bytes(fanorona_data::BOOK).unwrap(), fanorona_data::shipped());
    assert!(whole.to_bytes().1 == *shipped.open("book.bin.index").unwrap().read_all().unwrap());
    let book = Book::open(&*shipped).unwrap();
    for (&game, entries) in &whole.0 {
        for (&stones, &entry) in entries {
            assert_eq!(book.get(game, stones), Some(entry));
            assert!(entry.turn.is_some() || entry.bounds.low == Value::Loss, "{game:?} {stones:?}");
        }
    }
}

#[test]
fn an_entry_rests_on_the_draws_of_others_with_as_many_stones_and_never_on_their_wins() {
    let rules = Rules::SingleCapture;
    let (few, all) = (built(rules, 2), built(rules, u32::MAX));
    let (oracle, truth) = (Oracle::open(&few).unwrap(), Tablebase::open(&all).unwrap());
    let grid = Grid::new(Portable::<u128>::default(), board(), rules);
    let key = |position: &Position| grid.symmetries().canonical(position.stones());
    let entry = |value| BookEntry { bounds: Bounds::exactly(value), turn: None, round: 0 };
    let recheck = |position: &Position, value, others: Entries, work| {
        let maker = BookMaker::new(&oracle, (board(), rules), others);
        maker.recheck(key(position), entry(value), Limits::nodes(work)).unwrap()
    };
    let standoff: Position = "5/BB1BW/2W1W w".parse().unwrap();
    let afters = |value: &dyn Fn(&Position) -> Value| {
        standoff.turns(rules).iter().map(|turn| (key(&turn.after()), entry(value(&turn.after())))).collect()
    };
    let true_values = afters(&|after| truth.value(after, rules).unwrap());
    assert_eq!(recheck(&standoff, Value::Draw, true_values, 300), Recheck::Confirmed);
    assert_ne!(recheck(&standoff, Value::Win, afters(&|_| Value::Loss), NODES_PER_SECOND), Recheck::Confirmed);
    assert_ne!(recheck(&standoff, Value::Loss, afters(&|_| Value::Win), NODES_PER_SECOND), Recheck::Confirmed);
    let itself = Entries::from([(key(&standoff), entry(Value::Draw))]);
    assert_eq!(recheck(&standoff, Value::Draw, itself, 300), Recheck::Open);
}

#[test]
fn what_is_built_in_can_be_read_and_the_book_has_every_proved_start() {
    let book = WholeBook::from_bytes(fanorona_data::BOOK).unwrap();
    // The certificates and guides add 2 MB, and a published crate may have 10.
    assert!(fanorona_data::BOOK.len() <= 7_500_000);
    let (folder, mut sources) = (TempDir::new().unwrap(), Vec::new());
    let shipped = fanorona_data::shipped();
    for name in shipped.list("proofs").unwrap().iter().filter(|name| name.ends_with(".proof")) {
        let file = shipped.open(&format!("proofs/{name}")).unwrap();
        let certificate = CertificateFile::from_bytes(&file.read_all().unwrap()).unwrap();
        let (board, rules) = (certificate.board, certificate.rules);
        let proved = Oracle::open(&folder).unwrap().value(&Position::start(board), rules, Search::Off).unwrap();
        assert!(proved.value().is_some() && !book.0[&(board, rules)].is_empty(), "{board} {rules}");
        sources.push(proved.source);
    }
    assert!(sources.contains(&Some(Source::Book)));
}

#[test]
fn sivy_takes_the_shipped_guide_that_suits_its_tables() {
    let shipped = fanorona_data::shipped();
    for (table, guide) in [("4v3", "4v3"), ("4v4", "4v3"), ("5v4", "5v4")] {
        let storage = MemoryStorage::from_iter([(format!("9x5/standard/{table}.wdl"), Vec::new())]);
        let tables = Tablebase::with_storage(Arc::new(storage), 1 << 20);
        let taken = Guide::open(&tables, &*shipped, Board::SIVY, Rules::Standard).unwrap();
        let file = shipped.open(&format!("proofs/9x5-standard-{guide}.guide")).unwrap();
        assert!(taken.to_bytes().unwrap() == *file.read_all().unwrap(), "{table}");
    }
}

#[test]
fn the_documented_line_is_the_only_way_to_draw_vaky_loha() {
    let (rules, folder) = (Rules::Standard, TempDir::new().unwrap());
    let (oracle, docs) = (Oracle::open(&folder).unwrap(), include_str!("../../../docs/proofs.md"));
    let line = docs.split("```").find_map(|block| block.strip_prefix("text\ne2-e3A")).unwrap();
    let mut position = Position::start(Board::SIVY).read_turn("e2-e3A", rules).unwrap().after();
    for turn in line.split_whitespace() {
        let next = position.read_turn(turn, rules).unwrap().after();
        let best = if position.side_to_move() == Color::White { Value::Loss } else { Value::Draw };
        let answer = oracle.answer(&position, rules, Search::Off).unwrap();
        assert_eq!(answer.proved.value(), Some(Value::Draw), "{position}");
        for other in answer.turns {
            assert!(other.turn.after() == next || other.proved.bounds.high <= best, "{position}: {}", other.turn);
        }
        position = next;
    }
    assert!(docs.contains(&format!("`{position}`")));
}

#[test]
fn the_book_holds_what_the_certificates_of_the_openings_claim() {
    let folder = TempDir::new().unwrap();
    let oracle = Oracle::open(&folder).unwrap();
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tables/openings")).unwrap();
    let replies = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tables/replies")).unwrap();
    for path in files.chain(replies).map(|entry| entry.unwrap().path()) {
        let CertificateFile { rules, parts, sets, .. } =
            CertificateFile::from_bytes(&fs::read(&path).unwrap()).unwrap();
        let asked = parts.iter().filter(|part| part.asked).map(|part| (part.root, part.claim));
        let claims = Vec::from_iter(asked.chain(sets.iter().flat_map(|set| set.roots.clone())));
        assert!(!claims.is_empty(), "{path:?}");
        for (root, claim) in claims {
            let proved = oracle.value(&root, rules, Search::Off).unwrap();
            assert!(proved.value().is_some() && proved.source == Some(Source::Book), "{path:?}");
            assert_eq!(proved.bounds.and(bounds_of(claim)), proved.bounds, "{path:?}");
        }
    }
}

#[test]
fn the_large_certificates_add_nothing_to_the_book() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tables/proofs");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let large = paths.filter(|path| path.to_string_lossy().ends_with("-stones.proof"));
    let files: Vec<Vec<u8>> = large.map(|path| fs::read(path).unwrap()).collect();
    assert_eq!(files.len(), 1);
    for bytes in &files {
        // The oracle leaves such a file unread while the book answers, so the book must hold what it shows.
        let CertificateFile { board, rules, parts, sets } = CertificateFile::from_bytes(bytes).unwrap();
        assert!(parts.is_empty());
        let sets = SafeSet::new(board, rules, &Vec::from_iter(&sets));
        let entries =
            WholeBook::from_bytes(fanorona_data::BOOK).unwrap().0.remove(&(board, rules)).unwrap().into_iter();
        for (stones, _) in entries.filter(|(_, entry)| entry.bounds.high == Value::Win) {
            let position = Position::from_stones(board, stones, Color::White);
            assert!(!sets.contains(&position), "{position}");
        }
    }
}
