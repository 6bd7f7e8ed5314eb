//! `book`: makes or extends the book of proved openings, or proves its entries again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::interrupt::stoppable;
use super::progress::{Periodic, Ticker};
use super::prove::files::{real_path, unusable, unwritable, write_file};
use super::remedy::{damaged, unanswered, warn};
use super::{Failure, Options, duration, note};
use crate::{Board, Bounds, Position, Rules};
use fanorona_oracle::book::{BookFault, BookMaker, Entries, Recheck, WholeBook};
use fanorona_oracle::proof::ProofError;
use fanorona_platform::{Limits, check_writable};
use fanorona_play::frequencies;
use fanorona_rules::Variant;

/// The work of a position's first round. Each later round has four times as much.
const FIRST_ROUND_WORK: u64 = 20_000;
const LAST_ROUND: u8 = 15;
/// Counting the entries takes longer than an easy search.
const SHOW_INTERVAL: Duration = Duration::from_millis(500);
const SAVE_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct BookArgs {
    /// The book's file; a new one begins as the built-in book [default: `book.bin` among the tables]
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// Stop after this long, such as 30m; the same command goes on from there. With --verify, the time for each entry
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    time: Duration,

    /// Take only the games that begin with these turns, such as "e2-e3A f4-e5W"
    #[arg(long, value_name = "TURNS")]
    opening: Option<String>,

    /// Take the positions of this many turns from the start, or from the end of --opening
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(..=60))]
    turns: u32,

    /// Take those that one game in this many reaches
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    games: u32,

    /// Change nothing: prove the entries again
    #[arg(long, conflicts_with_all = ["opening", "turns", "games"])]
    verify: bool,

    /// With --verify: only this many entries, drawn at random
    #[arg(long, value_name = "N", requires = "verify")]
    sample: Option<usize>,

    /// Draw another sample
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,
}

pub fn run(args: BookArgs, options: &Options) -> Result<(), Failure> {
    let (began, game) = (Instant::now(), (options.board_or_default(), options.rules));
    let root = options.position(&[format!("start moves {}", args.opening.as_deref().unwrap_or_default())])?;
    let path = args.file.clone().map_or_else(|| options.folder().map(|folder| folder.join("book.bin")), Ok)?;
    let entries = read(&path, args.verify && args.file.is_some())?.0.remove(&game).unwrap_or_default();
    let mut oracle = options.oracle()?;
    if let Some(memory) = options.memory {
        oracle = oracle.memory(usize::try_from(memory / 3).unwrap_or(usize::MAX) / rayon::current_num_threads());
    }
    if !args.verify {
        check_writable(path.parent().unwrap_or(&path)).map_err(unwritable(&path))?;
    }
    let mut maker = BookMaker::new(&oracle, game, entries);
    warn(&oracle);
    if args.verify {
        return verify(&maker, &args, options);
    }
    let positions = frequencies(&oracle, Variant::plain(game.0, game.1), root, args.turns, args.games);
    maker.want(positions.iter().map(|&(position, _)| position));
    let making = Making { maker, game, path: &path, options };
    let made = stoppable(|stop| making.run(positions, args.games, began.checked_add(args.time), stop));
    making.save().and(made)?;
    note(format_args!("wrote {}: {}", path.display(), summary(&making.maker.entries())));
    note(
        "note: commands consult only the book that is compiled into the program. To use this one, put it and its \
         `.index` in a checkout as tables/book.bin and tables/book.bin.index, and compile again",
    );
    Ok(())
}

/// The work with which a position is searched in a round. Round 0 is that of a position that was never searched.
pub fn work_of_round(round: u8) -> u64 {
    round.checked_sub(1).map_or(0, |earlier| FIRST_ROUND_WORK << (2 * earlier))
}

/// The book in a file. A file that is not there yet stands for the built-in book, unless it `must_exist`.
fn read(path: &Path, must_exist: bool) -> Result<WholeBook, Failure> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound && !must_exist => fanorona_data::BOOK.to_vec(),
        read => read.map_err(|error| Failure::usage(format_args!("cannot read {}: {error}", path.display())))?,
    };
    WholeBook::from_bytes(&bytes).map_err(|fault| {
        let failure = if matches!(fault, BookFault::NotABook) { Failure::usage } else { Failure::failed };
        failure(format!("{} {fault}", path.display())).help("it is left as it is; name another book with --file")
    })
}

/// One run that extends a book.
struct Making<'a> {
    maker: BookMaker<'a>,
    game: (Board, Rules),
    path: &'a Path,
    options: &'a Options,
}

impl Making<'_> {
    /// Each pass gives the open positions four times the work of the last, in proportion to how often they are reached.
    /// The deepest come first, so that the earlier ones can rest on them.
    fn run(
        &self,
        mut positions: Vec<(Position, f64)>,
        games: u32,
        end: Option<Instant>,
        stop: &AtomicBool,
    ) -> Result<(), Failure> {
        let (ticker, showing, saving) =
            (Ticker::start(), Periodic::every(SHOW_INTERVAL), Periodic::every(SAVE_INTERVAL));
        self.maker.add_openings();
        positions.sort_by_key(|(position, _)| position.slice().map(|slice| slice.stones()));
        let time_left = || end.map(|end| end.saturating_duration_since(Instant::now()));
        let limits = |round: u8| Limits { time: time_left(), ..Limits::nodes(work_of_round(round)) };
        // The passes overlap, so that no thread waits for the last long search of one.
        let queue = Mutex::new((0..positions.len()).map(|place| (1, place)).collect::<BTreeSet<(u8, usize)>>());
        let queue = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || queue().pop_first().filter(|_| !limits(1).deadline(stop).has_passed());
        let search = |pass: u8, place: usize| -> Result<(), Failure> {
            let (position, share) = positions[place];
            let round = (pass + (share * f64::from(games)).log(4.0) as u8).min(LAST_ROUND);
            let entry = self.maker.entry(&position);
            if entry.is_some_and(|entry| entry.bounds.value().is_some()) {
                return Ok(());
            } else if entry.is_none_or(|entry| entry.round < round) {
                let proved = self.maker.prove(&position, round, limits(round), stop);
                proved.map_err(|error| unanswered(&error.into(), self.options))?;
                if showing.is_due() {
                    ticker.show(format!("pass {pass}: {}", summary(&self.maker.entries())));
                }
                if saving.is_due() {
                    self.save()?;
                }
            }
            queue().extend((round < LAST_ROUND).then_some((pass + 1, place)));
            Ok(())
        };
        let work = || iter::from_fn(next).try_for_each(|(pass, place)| search(pass, place));
        rayon::broadcast(|_| work().inspect_err(|_| stop.store(true, Relaxed))).into_iter().collect()
    }

    /// Adds the entries to what the file holds now, under a lock, so that runs that share a file keep one another's work.
    fn save(&self) -> Result<(), Failure> {
        self.maker.add_missing_turns().map_err(|error| damaged(&error, self.options))?;
        let path = real_path(self.path);
        // The book itself cannot carry the lock, since each save replaces it.
        let lock = File::options().create(true).write(true).truncate(false).open(path.with_added_extension("lock"));
        let _lock = lock.and_then(|lock| lock.lock().map(|()| lock)).map_err(unwritable(&path))?;
        let mut book = read(&path, false)?;
        let stored = book.0.entry(self.game).or_default();
        for (&stones, &entry) in self.maker.entries().iter() {
            stored.entry(stones).and_modify(|old| *old = old.and(entry)).or_insert(entry);
        }
        let (bytes, index) = book.to_bytes();
        let write = |path: &Path, bytes: &[u8]| write_file(path, bytes).map_err(unusable(path));
        write(&path, &bytes).and_then(|()| write(&path.with_added_extension("index"), &index))
    }
}

fn summary(entries: &Entries) -> String {
    let exact = entries.values().filter(|entry| entry.bounds.value().is_some()).count();
    let open = entries.values().filter(|entry| entry.bounds == Bounds::ANY).count();
    format!("{exact} exact values, {} half values and {open} open positions", entries.len() - exact - open)
}

fn verify(maker: &BookMaker<'_>, args: &BookArgs, options: &Options) -> Result<(), Failure> {
    let mut entries: Vec<_> =
        maker.entries().clone().into_iter().filter(|(_, entry)| entry.bounds != Bounds::ANY).collect();
    fastrand::Rng::with_seed(args.seed.unwrap_or(0)).shuffle(&mut entries);
    entries.truncate(args.sample.unwrap_or(usize::MAX));
    let (ticker, done) = (Ticker::start(), AtomicUsize::new(0));
    let rechecked = entries.par_iter().with_max_len(1).map(|&(stones, entry)| {
        let result = maker.recheck(stones, entry, Limits::time(args.time))?;
        ticker.show(format!("{} of {} entries", done.fetch_add(1, Relaxed) + 1, entries.len()));
        Ok((maker.position(stones), entry, result))
    });
    let results: Vec<_> =
        rechecked.collect::<Result<_, ProofError>>().map_err(|error| unanswered(&error.into(), options))?;
    drop(ticker);
    let mut out = io::stdout().lock();
    for (position, entry, result) in results.iter().filter(|it| it.2 != Recheck::Confirmed) {
        let (claim, result) =
            (entry.bounds.claim().unwrap_or_default(), if *result == Recheck::Open { "open" } else { "refuted" });
        writeln!(out, "{position}\t{claim}\t{result}")?;
    }
    let count = |wanted: Recheck| results.iter().filter(|it| it.2 == wanted).count();
    writeln!(out, "{} of {} entries are proved again", count(Recheck::Confirmed), results.len())?;
    match (count(Recheck::Refuted), count(Recheck::Open)) {
        (0, 0) => Ok(()),
        (0, open) => Err(Failure::failed(format_args!("{open} entries ran out of time"))
            .help("give more --time, or build more tables")),
        (refuted, _) => Err(Failure::failed(format_args!("{refuted} entries are false, or a table is"))),
    }
}
