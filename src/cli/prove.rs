//! `prove`: finds a position's value by search down to the tables, and writes a certificate.

mod archive;
mod attempt;
pub mod files;
mod fortresses;
mod journal;

use std::num::NonZeroU16;
use std::path::{PathBuf, is_separator};
use std::time::{Duration, Instant};

use super::build::{check_slices, stone_count};
use super::build_estimate::megabytes;
use super::{Failure, Options, duration};
use crate::{Board, Certificate, Position, Rules, Slice, Tablebase};
use archive::{Archive, add_believed};
use attempt::{Attempt, ProofOrder};
use fanorona_bulk::machine_memory;
use fanorona_certificate::{Claim, PROOFS_FOLDER};
use fanorona_oracle::proof::{Guide, ProofError, Prover, Question};
use fanorona_rules::SliceSet;
use fortresses::StoredFortresses;

pub use attempt::failure;

#[derive(clap::Args)]
pub struct ProveArgs {
    /// The position to prove
    #[arg(default_value = "start")]
    position: Vec<String>,

    /// A file for the whole proof, or a folder whose certificates it may rest on [default: `proofs` among the tables]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    out: Option<PathBuf>,

    /// Stop after this long, such as 90s or 30m; the same command goes on from there
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,

    /// Settle only this claim for the side to move: win, loss, not-loss or not-win
    #[arg(long)]
    claim: Option<Claim>,

    /// Rest on no table of more than N stones, so that the proof is cheaper to check; larger ones only steer
    #[arg(long, value_name = "N", value_parser = stone_count)]
    stones: Option<u32>,

    /// Likewise, rest only on this slice, its reverse and the smaller ones that they need; may be repeated
    #[arg(long, value_name = "4v3")]
    slice: Vec<Slice>,

    /// Search nothing: list what is left as about N jobs, for other machines to prove into the same folder
    #[arg(long, value_name = "N", conflicts_with_all = ["time", "json"])]
    jobs: Option<NonZeroU16>,

    /// Print the result as a JSON object
    #[arg(long)]
    json: bool,
}

impl ProveArgs {
    /// Whether the proof may rest on a slice. As in a build, `--stones` and each `--slice` add up.
    fn allows(&self, slice: Slice) -> bool {
        let is_small = self.stones.map_or(self.slice.is_empty(), |stones| slice.stones() <= stones);
        is_small || self.slice.iter().any(|named| named.reaches(slice))
    }

    /// The arguments that decide what a finished proof holds.
    fn request(&self, position: &Position) -> String {
        let claim = self.claim.map(|claim| format!("--claim {claim}"));
        let stones = self.stones.map(|stones| format!("--stones {stones}"));
        let slices = self.slice.iter().map(|slice| format!("--slice {slice}"));
        Vec::from_iter([format!("\"{position}\"")].into_iter().chain(claim).chain(stones).chain(slices)).join(" ")
    }
}

pub fn run(args: ProveArgs, options: &Options) -> Result<(), Failure> {
    let (began, position) = (Instant::now(), options.position(&args.position)?);
    let (threads, memory) = (rayon::current_num_threads(), options.memory.unwrap_or(machine_memory() / 2));
    let least = (2 * Prover::MIN_MEMORY * threads) as u64;
    if memory < least {
        let error = format!("a proof on {threads} threads needs --memory {} at least", megabytes(least));
        return Err(Failure::failed(error).help("allow it that much, or fewer --threads"));
    }
    // The tables' cache gets a third.
    let third = usize::try_from(memory / 3).unwrap_or(usize::MAX / 3);
    let tables = Tablebase::with_cache(options.folder()?, third).map_err(Failure::failed)?;
    let (board, rules) = (position.board(), options.rules);
    let new_prover = |horizon: SliceSet| -> Result<Prover<'_>, Failure> {
        let mut prover = Prover::new(&tables, board, rules);
        prover.guide = open_guide(&tables, board, rules).map_err(|error| failure(error, options))?;
        (prover.horizon, prover.threads, prover.memory) = (horizon, threads, 2 * third);
        Ok(prover)
    };
    check_slices(board, &args.slice)?;
    let installed = tables.inventory(board, rules).horizon(u32::MAX);
    let allowed = Slice::up_to(board, u32::MAX).into_iter().filter(|&slice| args.allows(slice));
    let resting: SliceSet = allowed.filter(|&slice| installed.contains(slice)).collect();

    let proofs = tables.folder().join(PROOFS_FOLDER);
    let out = args.out.as_ref().unwrap_or(&proofs);
    let is_folder = args.out.is_none() || out.is_dir() || out.to_string_lossy().ends_with(is_separator);
    let question = args.claim.map_or(Question::Value, Question::Whether);
    // A folder that is named may be collecting jobs, whose proofs others must cite. No part can cite a set, and a proof
    // that rests on a fortress becomes one.
    let collects_jobs = (args.out.is_some() && is_folder) || args.jobs.is_some();
    let fortresses = StoredFortresses::new(&tables, (board, rules), installed);
    let given = |stones| fortresses.all.bounds(stones);
    let mut prover = new_prover(resting)?;
    let relief = (installed == resting && !collects_jobs).then_some(&fortresses);
    prover.given = &given;
    let archive = Archive::open(&tables, (&position, rules, question), (out, is_folder))?;
    let request = args.request(&position);
    let order = &ProofOrder { position, question, request, archive, began, time: args.time, json: args.json, options };
    let attempt = Attempt::begin(order, &prover, relief, Vec::new())?;
    if let Some(count) = args.jobs {
        return attempt.list_jobs(count.get().into());
    }
    let needs_parts = attempt.has_parts() || collects_jobs;
    if let Some(set) = attempt.earlier_set().filter(|_| !needs_parts) {
        return attempt.store_set(set, None);
    } else if needs_parts || installed == resting || resting.settles(position.stones::<u128>()) {
        return prove_over_own_tables(attempt);
    }
    drop(attempt);

    // A proof over all the tables only steers the set, so it may cite any certificate that is believed.
    let mut believed = Certificate::built_in(board, rules).unwrap_or_else(|_| Certificate::empty(board, rules));
    add_believed(&mut believed, &proofs, &tables, &|_| {});
    let mut steering = new_prover(installed)?;
    steering.given = &given;
    let mut attempt = Attempt::begin(order, &steering, Some(&fortresses), believed.parts().cloned().collect())?;
    attempt.search()?;
    match attempt.answer() {
        None => return attempt.give_up(),
        Some(claims) if claims.iter().all(|claim| claim.may_loop()) => return attempt.close_set(&claims, resting),
        // A set cannot show a win, so the search goes all the way down.
        Some(_) => drop(attempt),
    }
    drop(steering);
    prove_over_own_tables(Attempt::begin(order, &new_prover(resting)?, None, Vec::new())?)
}

/// The certificate has parts, unless the proof rests on a fortress.
fn prove_over_own_tables(mut attempt: Attempt<'_>) -> Result<(), Failure> {
    attempt.search()?;
    match attempt.answer() {
        Some(claims) if attempt.has_parts() => attempt.store_parts(&claims),
        Some(claims) => {
            let resting = attempt.prover.horizon;
            attempt.close_set(&claims, resting)
        }
        None => attempt.give_up(),
    }
}

/// The guide among the tables, or else the built-in one.
pub fn open_guide(tables: &Tablebase, board: Board, rules: Rules) -> Result<Guide, ProofError> {
    Guide::open(tables, &*fanorona_data::shipped(), board, rules)
}
