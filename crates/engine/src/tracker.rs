//! Incremental evaluation of a network on similar positions.

use super::features::ActiveInputs;
use super::{Features, Network, OUTPUTS};
use fanorona_rules::{Bits, Kernel};

/// The first layer's weights are rounded to multiples of one over this.
const SCALE: f32 = 512.0;
/// The same for the second layer's.
const SECOND_SCALE: f32 = 2048.0;
/// The first layer is summed in bands of this many units, which fit the processor's registers.
const BAND: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Band([i16; BAND]);

/// A network with its first two layers in whole numbers, which are quicker to sum.
pub struct RoundedNetwork<const CHAINS: bool, const WIDE: usize, const NARROW: usize> {
    pub exact: Network<CHAINS, WIDE, NARROW>,
    first: Vec<Band>,
    /// For each two units of the first layer, their weights into each unit of the second.
    second: Vec<[[i16; 2]; NARROW]>,
}

impl<const CHAINS: bool, const WIDE: usize, const NARROW: usize> RoundedNetwork<CHAINS, WIDE, NARROW> {
    pub fn new(exact: Network<CHAINS, WIDE, NARROW>) -> Self {
        const { assert!(WIDE.is_multiple_of(BAND) && NARROW.is_multiple_of(8)) };
        let [first, second, ..] = exact.layers();
        let first =
            first.as_chunks().0.iter().map(|band: &[f32; BAND]| Band(band.map(|it| (it * SCALE).round() as i16)));
        let weight = |input: usize, unit: usize| (second[input * NARROW + unit] * SECOND_SCALE).round() as i16;
        let second = (0..WIDE)
            .step_by(2)
            .map(|at| std::array::from_fn(|unit| [weight(at, unit), weight(at + 1, unit)]))
            .collect();
        Self { first: first.collect(), second, exact }
    }
}

/// Keeps the first layer's sums for the last position, and changes them by the inputs that differ. They are whole
/// numbers, so an answer does not depend on what was asked before.
pub struct Tracker<'a, S, const CHAINS: bool, const WIDE: usize, const NARROW: usize> {
    network: &'a RoundedNetwork<CHAINS, WIDE, NARROW>,
    sums: Vec<Band>,
    last: Option<Features<S>>,
}

impl<'a, S: Bits, const CHAINS: bool, const WIDE: usize, const NARROW: usize> Tracker<'a, S, CHAINS, WIDE, NARROW> {
    pub fn new(network: &'a RoundedNetwork<CHAINS, WIDE, NARROW>) -> Self {
        Self { network, sums: vec![Band([0; _]); WIDE / BAND], last: None }
    }

    /// The same as [`Network::outputs`], apart from rounding.
    #[inline(always)]
    pub fn outputs(&mut self, kernel: impl Kernel, features: &Features<S>) -> [f32; OUTPUTS] {
        let (RoundedNetwork { exact, first: rows, second }, board) = (self.network, self.network.exact.board());
        let gained = ActiveInputs::new(features, self.last.as_ref(), board);
        let lost = ActiveInputs::new(self.last.as_ref().unwrap_or(features), Some(features), board);
        self.last = Some(*features);
        let mut first = [0i16; WIDE];
        for (band, units) in first.as_chunks_mut::<BAND>().0.iter_mut().enumerate() {
            let Band(mut sums) = self.sums[band];
            for input in gained.inputs() {
                for (sum, weight) in sums.iter_mut().zip(&rows[input * (WIDE / BAND) + band].0) {
                    *sum = sum.wrapping_add(*weight);
                }
            }
            for input in lost.inputs() {
                for (sum, weight) in sums.iter_mut().zip(&rows[input * (WIDE / BAND) + band].0) {
                    *sum = sum.wrapping_sub(*weight);
                }
            }
            self.sums[band] = Band(sums);
            for (unit, sum) in units.iter_mut().zip(sums) {
                *unit = sum.max(0);
            }
        }
        let mut units = *exact.layers()[1].last_chunk::<NARROW>().expect("a row of biases ends the layer");
        let mut sums = [0; NARROW];
        for (&inputs, weights) in first.as_chunks().0.iter().zip(second) {
            for (sums, weights) in sums.as_chunks_mut().0.iter_mut().zip(weights.as_chunks().0) {
                *sums = kernel.add_products(*sums, inputs, weights);
            }
        }
        for (unit, sum) in units.iter_mut().zip(sums) {
            *unit = (*unit + sum as f32 / (SCALE * SECOND_SCALE)).max(0.0);
        }
        exact.upper_layers(&units).1
    }
}
