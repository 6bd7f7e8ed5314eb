//! Proved values of any position. docs/oracle.md says where they come from.

#![deny(missing_docs)]

mod analysis;
mod answer;
pub mod book;
pub mod certificates;
pub mod chances;
pub mod closure;
mod coach;
pub mod fortress;
mod knowledge;
mod oracle;
pub mod proof;
mod search;
pub mod vela;

pub use analysis::{
    Analysis, GRACE, GameSoFar, GameValues, History, Inquiry, Lookup, Purpose, Terms, is_ending, likeliest_turns,
};
pub use answer::{Answer, Proved, ProvedTurn, Source, Traps};
pub use chances::Chances;
pub use coach::{Coach, Explanation, Extras, ProofLine, Reason, Refutation};
pub use oracle::{Oracle, OracleError, Search};
pub use search::NODES_PER_SECOND;
