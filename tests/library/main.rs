//! The library, through its public items.

mod perft;
mod positions;
mod starts;
mod tablebase;
mod turns;
