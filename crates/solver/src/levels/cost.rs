//! The memory and the time that levels take, and the time of a first pass above them.

use super::layout::Layout;
use super::vector::words;
use super::worth::ByteScore;
use fanorona_rules::{Grid, Kernel, Slice, Value};
use fanorona_tables::table::Metric;

/// The size of one level.
#[derive(Debug, Clone, Copy)]
pub struct LevelSize {
    stones: u32,
    vectors: f64,
}

impl LevelSize {
    /// The levels by their stones, from 0. There are none if the board is too large.
    pub fn all<K: Kernel>(grid: Grid<K>) -> Vec<Self> {
        let Some(layout) = Layout::new(grid) else { return Vec::new() };
        (0..=grid.board().size()).map(|stones| Self { stones, vectors: layout.held(stones).into() }).collect()
    }

    pub fn bytes(self, metric: Metric) -> f64 {
        let words = if metric == Metric::Dtc { words::<Value> } else { words::<ByteScore> };
        8.0 * self.vectors * words(self.stones) as f64
    }

    /// The processor time of filling it. Like that of [`entry_seconds`], it is fitted to builds of dimy on an AMD Zen 5.
    pub fn seconds(self, metric: Metric) -> f64 {
        let growth: f64 = if metric == Metric::Dtc { 1.72 } else { 1.84 };
        self.vectors * 35e-9 * growth.powi(self.stones as i32)
    }
}

/// What a pair costs for each entry, with levels of up to `top` stones. Each stone above them lengthens the search,
/// although less so against a side that is much weaker.
pub fn entry_seconds(metric: Metric, pair: Slice, top: u32) -> f64 {
    let (above, evenness) = (pair.stones().saturating_sub(top), f64::from(pair.opponent()) / f64::from(pair.mover()));
    let search = if above == 0 { 0.0 } else { 450e-9 * 1.55f64.powi(above as i32) * (1.6 * evenness).min(1.0) };
    (190e-9 + search) * if metric == Metric::Dtc { 1.0 } else { 1.5 }
}
