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
        let bar = self.bar(probe.value, probe.dtc);
        if bar.count == 0 {
            bar.example = Some(*position);
        }
        bar.count += u64::from(times);
    }

    /// Counts some positions in which the mover has a capture, without an example.
    pub fn add_captures(&mut self, value: Value, count: u64) {
        if count > 0 {
            self.bar(value, (value != Value::Draw).then_some(1)).count += count;
        }
    }

    /// The histogram of these positions and then some `later` ones.
    #[must_use]
    pub fn then(mut self, later: &Self) -> Self {
        for (bars, later) in self.bars.iter_mut().zip(&later.bars) {
            bars.resize(bars.len().max(later.len()), DtcBar::default());
            for (bar, added) in bars.iter_mut().zip(later) {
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
    fn bar(&mut self, value: Value, dtc: Option<u16>) -> &mut DtcBar {
        let (bars, place) = (&mut self.bars[value as usize], dtc.map_or(0, |dtc| usize::from(dtc) + 1));
        if bars.len() <= place {
            bars.resize(place + 1, DtcBar::default());
        }
        &mut bars[place]
    }
}
