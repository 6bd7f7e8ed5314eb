//! What a check has shown, and what it took on trust.

use std::io::{self, Write};

use fanorona_verify::certificate::{Basis, Depth, ProofReport, Records};
use serde_json::json;

use super::gather::Gathered;
use super::largest;
use crate::{Board, Rules, Slice};

pub fn write_lines(out: &mut dyn Write, report: &ProofReport) -> io::Result<()> {
    report.roots.iter().try_for_each(|(position, claim)| writeln!(out, "{position}\t{claim}"))
}

pub fn write_json(
    out: &mut dyn Write,
    board: Board,
    rules: Rules,
    gathered: &Gathered,
    report: &ProofReport,
) -> io::Result<()> {
    let claims =
        report.roots.iter().map(|(position, claim)| json!({"fen": position.to_string(), "claim": claim.to_string()}));
    let tables = report.tables.iter().map(|&(slice, depth, basis)| {
        let needs = if depth == Depth::Values { "values" } else { "distances" };
        let status = match basis {
            Basis::Verified => "verified",
            Basis::Remembered => "remembered",
            Basis::Unverified => "unverified",
        };
        json!({"slice": slice.to_string(), "needs": needs, "status": status})
    });
    let object = json!({
        "board": board.to_string(),
        "rules": rules.to_string(),
        "start": report.start.map(|claim| claim.to_string()),
        "claims": Vec::from_iter(claims),
        "certificates": Vec::from_iter(gathered.0.iter().map(|(name, _)| name)),
        "tables": Vec::from_iter(tables),
        "verified": report.is_verified(),
    });
    writeln!(out, "{object}")
}

/// Exactly what the claims rest on, in a sentence or two.
pub fn trusted(report: &ProofReport, records: Option<&Records>) -> String {
    let with =
        |basis: Basis| -> Vec<Slice> { report.tables.iter().filter(|it| it.2 == basis).map(|it| it.0).collect() };
    let (all, remembered) = (Vec::from_iter(report.tables.iter().map(|it| it.0)), with(Basis::Remembered));
    let tables = describe(&all);
    if all.is_empty() {
        "this rests on no table. Trusted: the referee and the checker".to_owned()
    } else if !report.is_verified() {
        format!(
            "this rests on {tables}, which were not verified; --full does that. Trusted: the referee, the checker and those tables"
        )
    } else if let Some(Records { folder, .. }) = records.filter(|_| !remembered.is_empty()) {
        let names = if remembered == all { "all".to_owned() } else { list(&remembered) };
        format!(
            "this rests on {tables}, which passed the full check: {names} in an earlier run; --afresh verifies them again. \
             Trusted: the referee, the checker, the verifier, and its records in {}",
            folder.display()
        )
    } else {
        format!(
            "this rests on {tables}, which passed the full check in this run. Trusted: the referee, the checker and the verifier"
        )
    }
}

/// Such as `14 tables (4v3, 5v2 and all below)`, for slices that hold all that they reach.
pub fn describe(slices: &[Slice]) -> String {
    let tables = if slices.len() == 1 { "table" } else { "tables" };
    format!("{} {tables} ({} and all below)", slices.len(), list(&Vec::from_iter(largest(slices))))
}

fn list(slices: &[Slice]) -> String {
    Vec::from_iter(slices.iter().map(Slice::to_string)).join(", ")
}
