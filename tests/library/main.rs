//! The library, through its public items.

mod perft;
mod positions;
mod tablebase;
mod turns;
