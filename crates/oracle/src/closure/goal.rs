//! What a set is to prove, and the larger proof that steers it.

use fanorona_certificate::{Claim, Part, Walk, bounds_of};
use std::sync::Arc;

use fanorona_rules::{Grid, Portable, Position, Rules, SliceSet, Stones};
use fanorona_tables::Tablebase;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::proof::{Given, ProofError, Prover, about};

/// The search for a set that proves some claims of not losing about one position.
pub struct Closure<'a> {
    pub(super) tables: &'a Tablebase,
    pub(super) rules: Rules,
    pub(super) position: Position,
    /// `not-loss`, `not-win` or both. They must follow from the steering tables and the top.
    pub(super) claims: &'a [Claim],
    /// The slices in which the set's strategy may end.
    pub(super) resting: SliceSet,
    /// The resting slices, and the larger ones whose tables tell which turns do not lose.
    pub(super) steering: SliceSet,
    /// The canonical positions beyond the steering tables that the steering proof moves to.
    pub(super) top: FxHashSet<Stones<u128>>,
    /// What a fortress shows beyond those, if the steering proof rests on one.
    pub(super) fortress: Option<Given<'a>>,
    /// The bytes for the set.
    pub(super) memory: u64,
}

impl<'a> Closure<'a> {
    /// The search for a set that proves some claims of not losing from the `resting` tables alone. The prover must have
    /// proved the claims. His proof, his larger tables and any fortress that he was given steer.
    pub fn new(
        prover: &Prover<'a>,
        position: Position,
        claims: &'a [Claim],
        resting: SliceSet,
    ) -> Result<Self, ProofError> {
        let Prover { tables, board, rules, horizon: steering, memory, .. } = *prover;
        let parts = prover.library.supporting(claims.iter().map(|&claim| about(&position, claim)).collect());
        let (symmetries, walk) =
            (Grid::new(Portable::<u128>::default(), board, rules).symmetries(), Walk::<u128>::new(board, rules));
        let beyond_tables = |part: &Arc<Part>| {
            let root = (!part.claim.prover_moves()).then(|| part.root.stones());
            let reached = walk.choices(part)?.into_iter().map(|[_, chosen]| chosen).chain(root);
            Ok(Vec::from_iter(reached.filter(|&stones| !steering.settles(stones))))
        };
        let reached = parts.par_iter().with_max_len(1).map(beyond_tables).collect::<Result<Vec<_>, ProofError>>()?;
        let top = reached.into_iter().flatten().map(|stones| symmetries.canonical(stones)).collect();
        let fortress = (!prover.stands_alone(&position, claims)).then_some(prover.given);
        Ok(Self { tables, rules, position, claims, resting, steering, top, fortress, memory: memory as u64 })
    }

    /// Whether a fortress shows a claim about some canonical stones.
    pub(super) fn fortress_shows(&self, stones: Stones<u128>, claim: Claim) -> bool {
        self.fortress.is_some_and(|given| bounds_of(claim).contains(given(stones)))
    }
}
