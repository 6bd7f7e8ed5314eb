//! Where the tables are looked for.

use std::fs;

use crate::probe::LOST;
use crate::support::{Run, Sandbox};

#[test]
fn a_folder_may_be_named_in_many_ways() {
    let sandbox = Sandbox::with_tables();
    let folder = sandbox.path().join("mes tables d'été");
    fs::rename(sandbox.tables(), &folder).unwrap();
    for end in ["", "/", "//", "/.", "/9x5", "/9x5/", "/9x5/standard/", "/5x5"] {
        sandbox.run(&["probe", LOST, "--tables", &format!("mes tables d'été{end}")]).exits(0).prints("dtc       6");
    }
    Run::of(sandbox.command(&["probe", LOST, "--tables", "."]).current_dir(folder.join("9x5"))).exits(0);
    sandbox.run(&["probe", LOST, "--tables", "mes tables d'été/manifest.tsv"]).exits(2).says("not a folder");
}

#[test]
fn the_option_comes_first_then_the_variable_then_our_own_tables_folder() {
    let sandbox = Sandbox::with_tables();
    sandbox.run(&["probe", LOST, "--tables", "elsewhere", "--time", "0s"]).exits(3).says("not in elsewhere");
    fs::rename(sandbox.tables(), sandbox.path().join("tables")).unwrap();
    sandbox.run(&["probe", LOST, "--time", "0s"]).exits(3).says(sandbox.tables().to_str().unwrap());
    Run::of(sandbox.command(&["probe", LOST]).env_remove("FANORONA_TABLES")).exits(0);
    Run::of(sandbox.command(&["probe", LOST]).env("FANORONA_TABLES", "")).exits(0);
}

// Windows finds the data folder without the environment, so the sandbox cannot move it.
#[cfg(unix)]
#[test]
fn a_tables_folder_of_another_project_is_left_alone() {
    let sandbox = Sandbox::new();
    let foreign = sandbox.path().join("tables");
    fs::create_dir(&foreign).unwrap();
    fs::write(foreign.join("manifest.tsv"), "sample\tfile\tchecksum\n").unwrap();
    let run = |args| Run::of(sandbox.command(args).env_remove("FANORONA_TABLES"));
    let data = if cfg!(target_os = "macos") { "Library/Application Support/fanorona" } else { ".local/share/fanorona" };
    run(&["probe", LOST, "--time", "0s"]).exits(3).says(data);
    run(&["probe", LOST, "--build"]).exits(0);
    assert!(sandbox.path().join(data).join("9x5/standard/1v1.wdl").exists());
    assert_eq!(fs::read_dir(foreign).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn hundreds_of_tables_need_few_open_files() {
    use fanorona::{Board, Color, Position, Rules, Slice};

    let sandbox = Sandbox::new();
    let limited = |args: &[&str]| {
        let mut shell = sandbox.program("sh");
        Run::of(shell.args(["-c", r#"ulimit -n 256 && exec "$0" "$@""#, env!("CARGO_BIN_EXE_fanorona")]).args(args))
    };
    let (mut rng, mut lines) = (fastrand::Rng::with_seed(5), Vec::new());
    for size in ["3x3", "5x3", "3x5", "7x1", "9x1", "11x1", "13x1", "1x7", "1x9", "1x11", "1x13"] {
        limited(&["build", "--board", size, "--stones", "all"]).exits(0);
        let board: Board = size.parse().unwrap();
        let mut points: Vec<_> = board.points().collect();
        for slice in Slice::up_to(board, u32::MAX) {
            let colors = (0..slice.stones()).map(|at| if at < slice.mover() { Color::White } else { Color::Black });
            let positions = (0..2000).map(|_| {
                rng.shuffle(&mut points);
                Position::new(board, points.iter().copied().zip(colors.clone()), Color::White).unwrap()
            });
            // Only a position with a paika is sure to open its own table.
            let is_quiet = |position: &Position| position.turns(Rules::Standard).iter().any(|turn| !turn.is_capture());
            lines.extend(positions.filter(is_quiet).take(1).map(|position| position.to_string()));
        }
    }
    assert!(lines.len() > 256, "{} tables", lines.len());
    fs::write(sandbox.path().join("list"), lines.join("\n")).unwrap();
    assert_eq!(limited(&["probe", "--batch", "list"]).exits(0).stdout.lines().count(), lines.len());
}
