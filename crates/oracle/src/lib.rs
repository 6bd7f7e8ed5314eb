//! Proved values of any position. docs/oracle.md says where they come from.

mod answer;
#[doc(hidden)]
pub mod book;
mod certificates;
#[doc(hidden)]
pub mod closure;
mod guidance;
mod knowledge;
mod lookup;
mod oracle;
#[doc(hidden)]
pub mod proof;
mod search;
#[doc(hidden)]
pub mod vela;

pub use answer::{Answer, Proved, ProvedTurn, Source};
pub use oracle::{Oracle, OracleError, Search};
#[doc(hidden)]
pub use {
    certificates::remember,
    guidance::{Adviser, Guidance},
    lookup::Lookup,
    search::{Budget, ProofSearch},
};
