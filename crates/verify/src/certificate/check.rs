//! Checking certificates against tables that are open for probing, and taken as right.

use bytesize::ByteSize;
use fanorona_audit::certificate::{Walk, all_stand};
use fanorona_audit::{self as audit, Audit, Depth, PartFault, Tables};
use fanorona_rules::{Board, Rules};
use fanorona_tables::Tablebase;

use super::{CertificateFault, Part, for_audit};
use crate::probes::Probes;
use crate::{VerifyError, convert};

/// The prover's certificates hold about 4 positions a byte. A stream that unpacks to far more is made to waste time.
const MAX_POSITIONS_A_BYTE: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    /// With the place of the part at fault.
    #[error("a certificate {1}")]
    Part(usize, CertificateFault),
    /// With the place of the set at fault.
    #[error("a certificate {1}")]
    Set(usize, CertificateFault),
    #[error("checking needs {} of memory, and may use {}", ByteSize(*.needed).display().si(), ByteSize(*.allowed).display().si())]
    Memory { needed: u64, allowed: u64 },
    #[error(transparent)]
    Tables(#[from] VerifyError),
}

impl From<PartFault> for CheckError {
    fn from((place, fault): PartFault) -> Self {
        match fault {
            CertificateFault::Tables(error) => Self::Tables(convert::stopped(error)),
            _ => Self::Part(place, fault),
        }
    }
}

pub(super) fn check_size(positions: u64, bytes: usize) -> Result<(), CertificateFault> {
    if positions <= MAX_POSITIONS_A_BYTE * bytes as u64 {
        return Ok(());
    }
    let how = format!("it promises {positions} positions in {bytes} bytes, which is more than is checked unasked");
    Err(CertificateFault::Damaged(how))
}

impl Part {
    /// Refuses a part that promises more positions than any prover could pack into its stream, so that the work on a file
    /// which nobody has asked to wait for is bounded by its size.
    pub fn check_size(&self) -> Result<(), CertificateFault> {
        check_size(self.positions, self.size())
    }

    /// Walks one part against the tables. If it passes, its claim is true provided that the statements it cites are.
    pub fn check_walk(&self, rules: Rules, tablebase: &Tablebase) -> Result<(), CertificateFault> {
        fn walk<S: audit::Bits>(part: &Part, mut tables: Probes<'_>) -> Result<(), CertificateFault> {
            let (part, walk) = (part.for_audit(), Walk::<S>::new(convert::game(tables.board, tables.rules)));
            part.slices.iter().try_for_each(|&slice| Tables::<S>::load(&mut tables, slice, Depth::Values))?;
            walk.check(&part, &tables)
        }
        let tables = Probes { tablebase, board: self.root.board(), rules, distances: None };
        if tables.board.size() < u64::BITS { walk::<u64>(self, tables) } else { walk::<u128>(self, tables) }
    }

    /// The number of the turn at the root, if the prover moves there and the part chooses it.
    pub fn first_choice(&self) -> Option<u32> {
        self.for_audit().choices().ok().filter(|_| self.claim.prover_moves())?.next()?.ok()
    }
}

/// A check of parts of one board and rule set, on rayon's threads.
pub struct Checker<'a> {
    pub board: Board,
    pub rules: Rules,
    pub parts: &'a [&'a Part],
    pub tables: &'a Tablebase,
    pub memory: u64,
    /// Told of each part that passes.
    pub on_part: &'a (dyn Fn(&Part) + Sync),
}

impl Checker<'_> {
    /// If this succeeds and the tables are right, every part's claim is true.
    pub fn run(&self) -> Result<(), CheckError> {
        if self.board.size() < u64::BITS { self.run_in::<u64>() } else { self.run_in::<u128>() }
    }

    /// The checks that need no tables: the parts prove all that they cite, and do not contradict one another.
    pub fn citations(board: Board, parts: &[&Part]) -> Result<(), CheckError> {
        Ok(all_stand(convert::game(board, Rules::default()), &for_audit(parts))?)
    }

    fn run_in<S: audit::Bits>(&self) -> Result<(), CheckError> {
        let Self { board, rules, parts, tables: tablebase, memory, on_part } = *self;
        afford(bytes_of_walks::<S>(parts), memory)?;
        let mut audit = Audit::<S, _>::new(
            convert::game(board, rules),
            Probes { tablebase, board, rules, distances: None },
            &mut [],
        );
        Ok(audit.check(&for_audit(parts), &|place| on_part(parts[place]))?)
    }
}

/// The most memory that the parts take, one a thread, at the worst moment of their tables' growth.
pub(super) fn bytes_of_walks<S>(parts: &[&Part]) -> u64 {
    let mut sizes: Vec<u64> = parts.iter().map(|part| part.positions).collect();
    sizes.sort_unstable();
    let at_once = sizes.into_iter().rev().take(rayon::current_num_threads()).fold(0, u64::saturating_add);
    at_once.saturating_mul(4 * size_of::<(audit::Stones<S>, u16)>() as u64)
}

pub(super) fn afford(needed: u64, allowed: u64) -> Result<(), CheckError> {
    if needed > allowed { Err(CheckError::Memory { needed, allowed }) } else { Ok(()) }
}
