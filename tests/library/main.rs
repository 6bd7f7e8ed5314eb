//! The library, through its public items.

mod bitboards;
mod certificates;
mod games;
mod perft;
mod positions;
mod starts;
mod tablebase;
mod turns;
