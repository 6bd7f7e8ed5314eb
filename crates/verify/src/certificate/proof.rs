//! The whole proof: certificates checked against a folder's tables, which are loaded once and may be verified too.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::Path;

use fanorona_audit::referee::Mirrors;
use fanorona_audit::{self as audit, Audit, Conclusions, Needs, Verdict};
use fanorona_bulk::machine_memory;
use fanorona_rules::{Board, Grid, Instructions, Kernel, Position, Rules, Slice};
use fanorona_tables::table::{Metric, Table, TableError, TableId};

use super::check::{afford, bytes_of_walks};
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
    pub listener: &'a (dyn Fn(ProofEvent) + Sync),
}

/// News from a running [`ProofCheck`].
#[derive(Debug, Clone, Copy)]
pub enum ProofEvent {
    /// So many more positions of the certificates have passed.
    Checked(u64),
    /// All have, and tables with so many entries are now to be verified.
    Verifying(u64),
    Started(TableId),
    /// About so many more entries have passed.
    Advanced(u64),
    Passed(TableId, Depth),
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
    /// Whether this run verified all that the claims rest on.
    pub fn is_proved(&self) -> bool {
        matches!(self.verdict, Verdict::Proved(_))
    }
}

/// Why a table is believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Verified,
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
        self.dispatch(Instructions::default(), self.board, self.rules)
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

    fn verify<K: Kernel, S: audit::Bits>(
        &self,
        audit: &mut Audit<'_, S, Resident<'_, K>>,
        needs: &BTreeMap<Slice, Depth>,
    ) -> Result<(), VerifyError> {
        let mut work: Vec<(Slice, Depth)> = needs.iter().map(|(&slice, &depth)| (slice, depth)).collect();
        work.sort_by_key(|&(slice, _)| slice.min(slice.reversed()));
        (self.listener)(ProofEvent::Verifying(
            work.iter().map(|&(slice, _)| audit.tables().loaded(slice).index.entries()).sum(),
        ));
        for (slice, depth) in work {
            let (id, cpu) = (audit.tables().id(slice), Cpu(audit.tables().grid.kernel));
            (self.listener)(ProofEvent::Started(id));
            let verified = audit.verify(cpu, convert::audit_slice(slice), depth, &|_, positions, _| {
                (self.listener)(ProofEvent::Advanced(positions.len() as u64));
                Ok(())
            });
            verified
                .map_err(|error| blame(self.folder, id, (depth == Depth::Distances).then_some(Metric::Dtc), error))?;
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

impl AuditTask for &ProofCheck<'_> {
    type Output = Result<ProofReport, CheckError>;

    fn run<K: Kernel, S: audit::Bits>(self, grid: Grid<K>) -> Self::Output {
        let (game, needs) = (convert::game(self.board, self.rules), needs(self.board, self.parts, self.sets));
        let tables = self.open(&needs).map_err(VerifyError::from)?;
        let resident = Resident::new(grid, self.folder, &tables);
        let (values, walks) = (resident.memory_of_values()?, bytes_of_walks::<S>(self.parts));
        let walks = self.sets.iter().map(|set| set.bytes_to_check::<S>()).fold(walks, u64::max);
        afford(values.saturating_add(walks), self.memory.unwrap_or_else(machine_memory))?;
        let mut memory = MemoMemory::default();
        if self.verifies && !tables.is_empty() {
            let entries: Vec<u64> = tables.values().map(Table::entries).collect();
            let with_distances = entries.iter().zip(needs.values()).filter(|&(_, &depth)| depth == Depth::Distances);
            let pair = with_distances.map(|(entries, _)| entries.saturating_mul(4)).max().unwrap_or(0);
            memory = MemoMemory::spare(game, &entries, values.saturating_add(pair.max(walks)), self.memory)?;
        }
        let mut audit = Audit::<S, _>::new(game, resident, memory.cells());
        audit.check(&for_audit(self.parts), &|place| {
            (self.listener)(ProofEvent::Checked(self.parts[place].positions))
        })?;
        for (place, set) in self.sets.iter().enumerate() {
            let checked = audit.check_set(&set.for_audit(), &|count| (self.listener)(ProofEvent::Checked(count)));
            checked.map_err(|fault| match fault {
                CertificateFault::Tables(error) => CheckError::Tables(convert::stopped(error)),
                _ => CheckError::Set(place, fault),
            })?;
        }
        if self.verifies {
            self.verify(&mut audit, &needs)?;
        }
        let verdict = audit.finish();
        let (conclusions, unverified) = match &verdict {
            Verdict::Proved(proof) => (proof.conclusions(), &Needs::default()),
            Verdict::Conditional(conclusions, unverified) => (conclusions, unverified),
        };
        let basis = |slice: Slice| {
            if unverified.0.contains_key(&convert::audit_slice(slice)) { Basis::Unverified } else { Basis::Verified }
        };
        let tables = needs.into_iter().map(|(slice, depth)| (slice, depth, basis(slice))).collect();
        Ok(ProofReport {
            roots: self.roots(conclusions),
            start: Conclusion::of(&conclusions.about_start()),
            tables,
            verdict,
        })
    }
}
