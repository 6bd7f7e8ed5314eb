//! Probing, on real tables.

mod fixture;
mod folders;
mod ranking;
mod samples;
mod values;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use fanorona::{Board, Build, Color, Position, Rules, Tablebase};
use tempfile::TempDir;

const RULES: Rules = Rules::Standard;
/// The boards and stones of [`TABLES`].
const BUILT: [(Board, u32); 2] = [(Board::SIVY, 5), (Board::DIMY, 7)];

/// Built afresh in each run. A static is never dropped, so they lie where the next run removes them.
static TABLES: LazyLock<Tablebase> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("probed-tables");
    fs::remove_dir_all(&folder).ok();
    for (board, stones) in BUILT {
        Build::new(&folder, board, RULES).stones(stones).run().unwrap();
    }
    Tablebase::open(folder).unwrap()
});

/// A copy of the dimy files of [`TABLES`] whose names pass the test.
fn dimy_copy(keep: impl Fn(&str) -> bool) -> TempDir {
    let copy = TempDir::new().unwrap();
    fs::create_dir_all(dimy_file(copy.path(), "")).unwrap();
    for entry in fs::read_dir(dimy_file(TABLES.folder(), "")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if (name.ends_with(".wdl") || name.ends_with(".dtc")) && keep(&name) {
            fs::copy(dimy_file(TABLES.folder(), &name), dimy_file(copy.path(), &name)).unwrap();
        }
    }
    copy
}

fn dimy_file(folder: &Path, name: &str) -> PathBuf {
    folder.join("5x5").join("standard").join(name)
}

fn position(text: &str) -> Position {
    text.parse().unwrap()
}

/// Positions with two to `most` stones, at least one of each colour.
fn random_positions(board: Board, most: u32, count: usize) -> Vec<Position> {
    let mut random = fastrand::Rng::with_seed(most.into());
    let mut points: Vec<_> = board.points().collect();
    let mut place = || {
        random.shuffle(&mut points);
        let stones = random.usize(2..=most as usize);
        let white = random.usize(1..stones);
        let colors = (0..stones).map(|stone| if stone < white { Color::White } else { Color::Black });
        let side = if random.bool() { Color::White } else { Color::Black };
        Position::new(board, points.iter().copied().zip(colors), side).ok()
    };
    std::iter::repeat_with(&mut place).flatten().take(count).collect()
}
