//! Rust's side of `bindings/bench/run.py`: the time for each value of the sivy positions in a file.
//!
//!     bitboards FOLDER FILE loop|batch|turns --bench

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;
use std::{env, fs};

use fanorona::{Board, Color, Position, Rules, TableError, Tablebase, Value};
use rayon::prelude::*;

/// Each round probes at least so many positions. The first fills the cache, and the best counts.
const PROBES: usize = 1_000_000;
const ROUNDS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    // A plain `cargo bench` or `cargo test` runs this too, without those arguments.
    let [_, folder, file, mode, _] = &env::args().collect::<Vec<_>>()[..] else { return Ok(()) };
    let bytes = fs::read(file)?;
    let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)));
    let (pairs, tables) = (words.as_chunks::<2>().0, Tablebase::open(folder)?.snapshot()?);
    // A caller's board and rules may be any, so the compiler must not count on these.
    let (board, rules) = black_box((Board::SIVY, Rules::Standard));
    let position = |&[mover, opponent]: &[u64; 2]| {
        Position::from_bitboards(board, mover.into(), opponent.into(), Color::White).expect("the file holds positions")
    };
    let known =
        |value: Result<Option<Value>, TableError>| i8::from(value.ok().flatten().expect("the tables are installed"));
    let sum_of_values = || -> i64 {
        if mode == "batch" {
            let values: Vec<i8> = pairs.par_iter().map(|pair| known(tables.search(&position(pair), rules))).collect();
            values.into_iter().map(i64::from).sum()
        } else if mode == "turns" {
            let valued_successors = |pairs: &[[u64; 2]]| {
                let mut found = Vec::new();
                for pair in pairs {
                    let _ = position(pair).for_each_successor(rules, |after| {
                        let (mover, opponent) = after.bitboards();
                        found.push((mover as u64, opponent as u64, known(tables.search(&after, rules))));
                        ControlFlow::Continue(())
                    });
                }
                found
            };
            let parts: Vec<_> = pairs.par_chunks(256).map(valued_successors).collect();
            parts.iter().flatten().map(|&(.., value)| i64::from(value)).sum()
        } else {
            pairs.iter().map(|pair| i64::from(known(tables.value(&position(pair), rules)))).sum()
        }
    };
    let passes = if mode == "turns" { 1 } else { PROBES.div_ceil(pairs.len()) };
    let (mut best, mut sum) = (f64::MAX, 0);
    for _ in 0..ROUNDS {
        let began = Instant::now();
        (0..passes).for_each(|_| sum = black_box(sum_of_values()));
        best = best.min(began.elapsed().as_secs_f64());
    }
    println!("{} {sum}", 1e9 * best / (passes * pairs.len()) as f64);
    Ok(())
}
