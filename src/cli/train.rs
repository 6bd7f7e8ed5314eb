//! `train`: fits the prover's guide, or the engine's evaluation.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::HumanCount;

use super::build::stone_count;
use super::progress::Ticker;
use super::prove::{duration, failure};
use super::{Failure, Options, note};
use fanorona_engine::{Evaluation, Round, Schedule, fit_evaluation};
use fanorona_oracle::proof::{Guide, ProofError, train_guide, write_file};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    pupil: Pupil,

    /// How long to learn, such as 90s or 30m
    #[arg(long, global = true, value_name = "TIME", default_value = "2m", value_parser = duration)]
    time: Duration,

    /// Begin from nothing, not from the present network
    #[arg(long, global = true)]
    afresh: bool,

    /// Choose other samples
    #[arg(long, global = true, value_name = "N", default_value_t)]
    seed: u64,
}

#[derive(clap::Subcommand)]
enum Pupil {
    /// Teach `prove` how large proofs are over the installed tables; the guide is kept among them
    Guide {
        /// Count on no table of more than N stones
        #[arg(long, value_name = "N", value_parser = stone_count)]
        stones: Option<u32>,
    },
    /// Fit an evaluation to the tables and to self-play; the engine takes it from src/engine/networks when compiled
    Evaluation {
        /// The file to write
        #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
        out: PathBuf,
    },
}

pub fn run(Args { pupil, time, afresh, seed }: Args, options: &Options) -> Result<(), Failure> {
    let (board, rules, tables, ticker) =
        (options.board_or_default(), options.rules, options.tablebase()?, Ticker::start());
    if let Pupil::Evaluation { out } = &pupil
        && fs::read(out).is_ok_and(|old| !old.is_empty() && Evaluation::from_bytes(board, &old).is_err())
    {
        let error = format!("{} holds something other than an evaluation for {}", out.display(), board.name());
        return Err(Failure::occupied(error));
    }
    let on_round =
        &|Round { samples, error }| ticker.show(format!("{} samples; error {error:.3}", HumanCount(samples)));
    let course = Schedule { time, seed, on_round };
    let train = || -> Result<PathBuf, ProofError> {
        match pupil {
            Pupil::Guide { stones } => {
                let path = Guide::path(tables.folder(), board, rules);
                let guide = if afresh { Guide::default() } else { Guide::read(&path, board)? };
                let horizon = tables.inventory(board, rules).horizon(stones.unwrap_or(u32::MAX));
                train_guide((board, rules), (&tables, &horizon), guide, &course)?.write(&path).map(|()| path)
            }
            Pupil::Evaluation { out } => {
                let bytes = fit_evaluation(board, rules, &tables, afresh, &course)?.to_bytes();
                write_file(&out, &bytes.map_err(|error| ProofError::File(out.clone(), error))?).map(|()| out)
            }
        }
    };
    let path = train().map_err(|error| failure(error, options))?;
    drop(ticker);
    note(format_args!("wrote {}", path.display()));
    Ok(())
}
