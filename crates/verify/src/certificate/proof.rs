//! The whole proof: certificates checked against a folder's tables, which are loaded once and may be verified too.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{fmt, io};

use fanorona_audit::referee::Mirrors;
use fanorona_audit::{self as audit, Audit, Conclusions, Needs, Verdict};
use fanorona_bulk::machine_memory;
use fanorona_rules::{Board, Grid, Instructions, Kernel, Position, Rules, Slice};
use fanorona_tables::table::{Metric, Table, TableError, TableId};

use super::check::{afford, bytes_of_walks};
use super::records::{Records, TableRecords};
use super::{CertificateFault, CheckError, Claim, Depth, Part, Set, for_audit};
use crate::VerifyError;
use crate::convert::{self, AuditTask, Cpu};
use crate::files::blame;
use crate::memory::MemoMemory;
use crate::resident::Resident;

/// A check of the certificates of one board and rule set, on rayon's threads.
pub struct ProofCheck<'a> {
    pub board: Board,
    pub rules: Rules,
    pub parts: &'a [&'a Part],
    pub sets: &'a [&'a Set],
    pub folder: &'a Path,
    /// Whether to verify the tables, as deeply as the claims need.
    pub verifies: bool,
    pub memory: Option<u64>,
    pub listener: &'a (dyn Fn(ProofEvent<'_>) + Sync),
}

/// News from a running [`ProofCheck`].
#[derive(Debug, Clone, Copy)]
pub enum ProofEvent<'a> {
    /// Certificates with so many positions are now to be checked.
    Checking(u64),
    /// So many more of those have passed.
    Checked(u64),
    /// All of them have.
    CheckEnded,
    /// Tables with so many entries are now to be verified.
    Verifying(u64),
    Started(TableId),
    /// About so many more of those have passed.
    Advanced(u64),
    Passed(TableId, Depth),
    /// No record can be written in this folder. The check goes on without.
    NotRecorded(&'a Path, &'a io::Error),
}

/// What has been shown, and on what it rests.
#[derive(Debug)]
pub struct ProofReport {
    /// The audit's own word.
    pub verdict: Verdict,
    /// What holds for each root that was asked for, or that no part cites.
    pub roots: Vec<(Position, Conclusion)>,
    /// What holds for White in the referee's starting position.
    pub start: Option<Conclusion>,
    /// The tables that the claims rest on, with the depth that they need.
    pub tables: Vec<(Slice, Depth, Basis)>,
}

impl ProofReport {
    /// Whether all that the claims rest on has been verified, in this run or on record.
    pub fn is_verified(&self) -> bool {
        self.tables.iter().all(|&(_, _, basis)| basis != Basis::Unverified)
    }
}

/// Why a table is believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// It passed in this run.
    Verified,
    /// A record says that it passed before, with the same values below it.
    Remembered,
    Unverified,
}

/// The strongest thing that is shown of a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Conclusion {
    Draw,
    Claim(Claim),
}

impl Conclusion {
    fn of(claims: &[Claim]) -> Option<Self> {
        if claims.contains(&Claim::NotLoss) && claims.contains(&Claim::NotWin) {
            return Some(Self::Draw);
        }
        claims.iter().copied().min_by_key(|claim| claim.may_loop()).map(Self::Claim)
    }
}

impl fmt::Display for Conclusion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Draw => f.pad("draw"),
            Self::Claim(claim) => claim.fmt(f),
        }
    }
}

/// Every slice that the parts and the sets can end in, with the depth to which their claims need it verified.
pub fn needs(board: Board, parts: &[&Part], sets: &[&Set]) -> BTreeMap<Slice, Depth> {
    let (game, mut needs) = (convert::game(board, Rules::default()), Needs::default());
    let of_sets = sets.iter().map(|set| (Claim::NotLoss, &set.slices));
    for (claim, slices) in parts.iter().map(|part| (part.claim, &part.slices)).chain(of_sets) {
        needs.add(game, claim, &Vec::from_iter(slices.iter().copied().map(convert::audit_slice)));
    }
    needs.0.into_iter().map(|(slice, depth)| (convert::slice(slice), depth)).collect()
}

impl ProofCheck<'_> {
    pub fn run(&self) -> Result<ProofReport, CheckError> {
        self.run_with(None)
    }

    /// If it verifies tables, it passes over those that are on record, and records the others as they pass.
    pub fn run_with(&self, records: Option<&Records>) -> Result<ProofReport, CheckError> {
        (self, records).dispatch(Instructions::default(), self.board, self.rules)
    }

    fn open(&self, needs: &BTreeMap<Slice, Depth>) -> Result<BTreeMap<Slice, Table>, TableError> {
        let open = |(&slice, &depth): (&Slice, &Depth)| {
            let table = Table::open(self.folder, TableId::new(self.board, self.rules, slice))?;
            if self.verifies && depth == Depth::Distances {
                table.summary_of(Metric::Dtc)?;
            }
            Ok((slice, table))
        };
        needs.iter().map(open).collect()
    }

    /// Runs a check of certificates with so many positions, and tells of its beginning and end.
    fn stage(
        &self,
        positions: impl Iterator<Item = u64>,
        check: impl FnOnce() -> Result<(), CheckError>,
    ) -> Result<(), CheckError> {
        let Some(positions) = positions.reduce(u64::saturating_add) else { return Ok(()) };
        (self.listener)(ProofEvent::Checking(positions));
        check().map(|()| (self.listener)(ProofEvent::CheckEnded))
    }

    /// Verifies slices from the smallest up, each pair together.
    fn verify<K: Kernel, S: audit::Bits>(
        &self,
        audit: &mut Audit<'_, S, Resident<'_, K>>,
        mut work: Vec<(Slice, Depth)>,
        mut records: Option<&TableRecords<'_>>,
    ) -> Result<(), VerifyError> {
        work.sort_by_key(|&(slice, _)| (slice.min(slice.reversed()), slice));
        let entries = work.iter().map(|&(slice, _)| audit.tables().loaded(slice).index.entries());
        (self.listener)(ProofEvent::Verifying(entries.sum()));
        for (slice, depth) in work {
            let (id, cpu) = (audit.tables().id(slice), Cpu(audit.tables().grid.kernel));
            (self.listener)(ProofEvent::Started(id));
            let verified = audit.verify(cpu, convert::audit_slice(slice), depth, &|_, positions, _| {
                (self.listener)(ProofEvent::Advanced(positions.len() as u64));
                Ok(())
            });
            let metric = (depth == Depth::Distances).then_some(Metric::Dtc);
            verified.map_err(|error| blame(self.folder, id, metric, error))?;
            // The distances of one slice prove nothing until the second of its pair has passed with them too.
            let shown = if slice >= slice.reversed() { depth } else { Depth::Values };
            if let Some(Err((folder, error))) = records.map(|records| records.add(slice, shown)) {
                (self.listener)(ProofEvent::NotRecorded(folder, &error));
                records = None;
            }
            (self.listener)(ProofEvent::Passed(id, depth));
        }
        Ok(())
    }

    fn roots(&self, conclusions: &Conclusions) -> Vec<(Position, Conclusion)> {
        let (mirrors, parts) = (Mirrors::new(convert::game(self.board, self.rules)), for_audit(self.parts));
        let cited: HashSet<_> = parts.iter().flat_map(|part| &part.cites).collect();
        let is_cited = |place: usize| parts[place].root.consequences(&mirrors).iter().any(|it| cited.contains(it));
        let shown = (0..parts.len()).filter(|&place| self.parts[place].asked || !is_cited(place));
        let mut listed = HashSet::new();
        let of_sets = self.sets.iter().flat_map(|set| &set.roots).map(|&(root, _)| root);
        let roots = shown.map(|place| self.parts[place].root).chain(of_sets).filter(|&root| listed.insert(root));
        roots
            .filter_map(|root| {
                Some((root, Conclusion::of(&conclusions.about(convert::audit_stones(root.stones::<u128>())))?))
            })
            .collect()
    }
}

impl AuditTask for (&ProofCheck<'_>, Option<&Records>) {
    type Output = Result<ProofReport, CheckError>;

    fn run<K: Kernel, S: audit::Bits>(self, grid: Grid<K>) -> Self::Output {
        let (check @ &ProofCheck { board, rules, parts, sets, folder, verifies, memory, listener }, records) = self;
        let (game, needs) = (convert::game(board, rules), needs(board, parts, sets));
        let tables = check.open(&needs).map_err(VerifyError::from)?;
        let mut resident = Resident::new(grid, folder, &tables);
        let walks = sets.iter().map(|set| set.bytes_to_check::<S>()).fold(bytes_of_walks::<S>(parts), u64::max);
        let values = resident.memory_of_values()?;
        afford(values.saturating_add(walks), memory.unwrap_or_else(machine_memory))?;
        needs.keys().try_for_each(|&slice| resident.load_values(slice))?;

        let slices = Vec::from_iter(needs.keys().copied());
        let records = records.filter(|_| verifies).map(|records| TableRecords::new(records, &resident, &slices));
        let is_on_record = |slice: Slice| records.as_ref().is_some_and(|records| records.has(slice, needs[&slice]));
        let (on_record, rest): (Vec<Slice>, _) = slices.iter().partition(|&&slice| is_on_record(slice));
        let work = Vec::from_iter(rest.iter().filter(|_| verifies).map(|slice| (*slice, needs[slice])));
        let mut memo = MemoMemory::default();
        if !work.is_empty() {
            let entries: Vec<u64> = tables.values().map(Table::entries).collect();
            let with_distances = work.iter().filter(|&&(_, depth)| depth == Depth::Distances);
            let pair = with_distances.map(|(slice, _)| tables[slice].entries().saturating_mul(4)).max().unwrap_or(0);
            memo = MemoMemory::spare(game, &entries, values.saturating_add(pair.max(walks)), memory)?;
        }

        // Parts take seconds, so a wrong one shows at once. Sets take minutes and leave no record, so they come last.
        let mut audit = Audit::<S, _>::new(game, resident, memo.cells());
        check.stage(parts.iter().map(|part| part.positions), || {
            Ok(audit.check(&for_audit(parts), &|place| listener(ProofEvent::Checked(parts[place].positions)))?)
        })?;
        check.verify(&mut audit, work, records.as_ref())?;
        check.stage(sets.iter().map(|set| set.positions()), || {
            sets.iter().enumerate().try_for_each(|(place, set)| {
                let checked = audit.check_set(&set.for_audit(), &|count| listener(ProofEvent::Checked(count)));
                checked.map_err(|fault| match fault {
                    CertificateFault::Tables(error) => CheckError::Tables(convert::stopped(error)),
                    _ => CheckError::Set(place, fault),
                })
            })
        })?;

        let verdict = audit.finish();
        let (conclusions, lacking) = match &verdict {
            Verdict::Proved(proof) => (proof.conclusions(), &Needs::default()),
            Verdict::Conditional(conclusions, lacking) => (conclusions, lacking),
        };
        let basis = |slice: Slice| match lacking.0.contains_key(&convert::audit_slice(slice)) {
            false => Basis::Verified,
            true if on_record.contains(&slice) => Basis::Remembered,
            true => Basis::Unverified,
        };
        let tables = needs.iter().map(|(&slice, &depth)| (slice, depth, basis(slice))).collect();
        let (roots, start) = (check.roots(conclusions), Conclusion::of(&conclusions.about_start()));
        Ok(ProofReport { verdict, roots, start, tables })
    }
}
