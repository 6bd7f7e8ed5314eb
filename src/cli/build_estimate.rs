//! What `build --estimate` prints.

use std::io::{self, Write};
use std::time::Duration;

use indicatif::{DecimalBytes, HumanCount, HumanDuration};

use crate::{Board, Estimate, Slice};
use fanorona_bulk::machine_memory;

pub const TSV_HEADING: &str = "board\tpair\tafter\tentries\tseconds\tmemory\tleast memory\tdisk";

/// A table for people.
pub fn write(out: &mut dyn Write, board: Board, estimate: &Estimate) -> io::Result<()> {
    if estimate.jobs.is_empty() {
        return writeln!(out, "{board}: nothing is missing");
    }
    let row = |name: String, entries: u64, time: Duration, memory: u64, disk: u64| -> [String; 5] {
        let bytes = |bytes| format!("{}{}", over(bytes), DecimalBytes(bytes));
        let entries = format!("{}{}", over(entries), HumanCount(entries));
        [name, entries, rough_time(time).to_string(), bytes(memory), bytes(disk)]
    };
    let mut rows = vec![[&board.to_string(), "entries", "time", "memory", "disk"].map(str::to_owned)];
    for job in &estimate.jobs {
        // A job's own figure knows nothing of this build's limit.
        rows.push(row(job.slice.to_string(), job.entries, job.time, job.memory.min(estimate.memory), job.disk));
    }
    let entries = estimate.jobs.iter().fold(0, |total: u64, job| total.saturating_add(job.entries));
    rows.push(row("all".to_owned(), entries, estimate.time, estimate.memory, estimate.disk));
    let [a, b, c, d, e] = std::array::from_fn(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for [name, entries, time, memory, disk] in rows {
        writeln!(out, "{name:<a$}   {entries:>b$}   {time:>c$}   {memory:>d$}   {disk:>e$}")?;
    }

    if let Some(slice) = estimate.too_large {
        writeln!(
            out,
            "No machine can run this build: from {slice} on, there are pairs too large for the solver's index."
        )?;
    }
    write!(out, "Times are for --threads {}. ", rayon::current_num_threads())?;
    let (least, installed) = (estimate.least_memory, machine_memory());
    if least <= installed {
        writeln!(out, "The least --memory that will do is {}.", megabytes(least))
    } else {
        let [needed, installed] = [least, installed].map(DecimalBytes);
        writeln!(out, "It needs {}{needed} of memory, and this machine has {installed}.", over(least))
    }
}

/// The lines under [`TSV_HEADING`].
pub fn write_tsv(out: &mut dyn Write, board: Board, estimate: &Estimate) -> io::Result<()> {
    for job in &estimate.jobs {
        let after: Vec<String> = job.after.iter().map(Slice::to_string).collect();
        let after = if after.is_empty() { "-".to_owned() } else { after.join(",") };
        let seconds = job.time.as_secs().saturating_add(1);
        writeln!(
            out,
            "{board}\t{}\t{after}\t{}\t{seconds}\t{}\t{}\t{}",
            job.slice, job.entries, job.memory, job.least_memory, job.disk
        )?;
    }
    Ok(())
}

/// A size as `--memory` takes it, rounded up.
pub fn megabytes(bytes: u64) -> String {
    format!("{}M", bytes.div_ceil(1_000_000))
}

/// A time to come, which is never no time at all.
pub fn rough_time(time: Duration) -> HumanDuration {
    HumanDuration(time.max(Duration::from_secs(1)))
}

/// Marks a figure that has outgrown its word.
fn over(figure: u64) -> &'static str {
    if figure == u64::MAX { "over " } else { "" }
}
