//! Incremental evaluation of a network on similar positions.

use super::features::ActiveInputs;
use super::{Features, Network, OUTPUTS};
use fanorona_rules::Bits;

/// The first layer's weights are rounded to multiples of one over this.
const SCALE: f32 = 512.0;
/// The first layer is summed in bands of this many units, which fit the processor's registers.
const BAND: usize = 128;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Band([i16; BAND]);

/// Keeps the first layer's sums for the last position, and changes them by the inputs that differ. They are whole
/// numbers, so an answer does not depend on what was asked before.
pub struct Tracker<'a, S, const CHAINS: bool, const WIDE: usize, const NARROW: usize> {
    network: &'a Network<CHAINS, WIDE, NARROW>,
    rows: Vec<Band>,
    sums: Vec<Band>,
    last: Option<Features<S>>,
}

impl<'a, S: Bits, const CHAINS: bool, const WIDE: usize, const NARROW: usize> Tracker<'a, S, CHAINS, WIDE, NARROW> {
    pub fn new(network: &'a Network<CHAINS, WIDE, NARROW>) -> Self {
        const { assert!(WIDE.is_multiple_of(BAND)) };
        let rounded = |band: &[f32; BAND]| Band(band.map(|weight| (weight * SCALE).round() as i16));
        let rows = network.layers()[0].as_chunks().0.iter().map(rounded).collect();
        Self { network, rows, sums: vec![Band([0; _]); WIDE / BAND], last: None }
    }

    /// The same as [`Network::outputs`], apart from rounding.
    #[inline(always)]
    pub fn outputs(&mut self, features: &Features<S>) -> [f32; OUTPUTS] {
        let board = self.network.board();
        let gained = ActiveInputs::new(features, self.last.as_ref(), board);
        let lost = ActiveInputs::new(self.last.as_ref().unwrap_or(features), Some(features), board);
        self.last = Some(*features);
        let mut first = [0.0; WIDE];
        for (band, units) in first.as_chunks_mut::<BAND>().0.iter_mut().enumerate() {
            let Band(mut sums) = self.sums[band];
            for input in gained.inputs() {
                for (sum, weight) in sums.iter_mut().zip(&self.rows[input * (WIDE / BAND) + band].0) {
                    *sum = sum.wrapping_add(*weight);
                }
            }
            for input in lost.inputs() {
                for (sum, weight) in sums.iter_mut().zip(&self.rows[input * (WIDE / BAND) + band].0) {
                    *sum = sum.wrapping_sub(*weight);
                }
            }
            self.sums[band] = Band(sums);
            for (unit, sum) in units.iter_mut().zip(sums) {
                *unit = f32::from(sum.max(0)) / SCALE;
            }
        }
        self.network.activations_from(first).outputs
    }
}
