//! Counting classes by their value and distance.

use super::Class;
use fanorona_rules::{Position, Value};

/// Counts of positions by value and dtc.
#[derive(Debug, Clone, Default)]
pub struct Histogram {
    /// By `Value as usize`. A value's first bar has the positions with no dtc, and the next those with a dtc of 0.
    bars: [Vec<DtcBar>; 3],
}

/// The positions with one value and one dtc.
#[derive(Debug, Clone, Copy, Default)]
pub struct DtcBar {
    /// How many there are.
    pub count: u64,
    /// The first that was counted.
    pub example: Option<Position>,
}

impl Histogram {
    /// Counts a class `times` times.
    #[inline]
    pub fn add(&mut self, Class { position, probe, .. }: &Class, times: u32) {
        let bar = self.bar(probe.value as usize, probe.dtc.map_or(0, |dtc| usize::from(dtc) + 1));
        if bar.count == 0 {
            bar.example = Some(*position);
        }
        bar.count += u64::from(times);
    }

    /// The histogram of these positions and then some `later` ones.
    #[must_use]
    pub fn then(mut self, later: &Self) -> Self {
        for (value, bars) in later.bars.iter().enumerate() {
            for (place, added) in bars.iter().enumerate() {
                let bar = self.bar(value, place);
                *bar = DtcBar { count: bar.count + added.count, example: bar.example.or(added.example) };
            }
        }
        self
    }

    /// The count of a value, with or without a dtc.
    pub fn count(&self, value: Value) -> u64 {
        self.bars[value as usize].iter().map(|bar| bar.count).sum()
    }

    /// A value's bars, from a dtc of 0 to its longest.
    pub fn by_dtc(&self, value: Value) -> &[DtcBar] {
        self.bars[value as usize].get(1..).unwrap_or_default()
    }

    #[inline]
    fn bar(&mut self, value: usize, place: usize) -> &mut DtcBar {
        let bars = &mut self.bars[value];
        if bars.len() <= place {
            bars.resize(place + 1, DtcBar::default());
        }
        &mut bars[place]
    }
}
