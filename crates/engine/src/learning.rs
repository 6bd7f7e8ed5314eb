//! Training a network on samples that are generated with its latest weights.

use std::array;
use std::hint::black_box;
use std::time::Duration;

use fastrand::Rng;
use rayon::prelude::*;

use super::features::ActiveInputs;
use super::network::{add_scaled, positive_mask};
use super::{Features, Network, OUTPUTS};
use fanorona_platform::Instant;
use fanorona_rules::{Bits, Grid, Kernel, Stones, run_inlined};
use fanorona_tables::tablebase::ProbeError;

const BATCH: usize = 512;
/// The samples generated in each round, and the size of the buffer of recent ones that batches are drawn from.
const ROUND_SAMPLES: usize = 1 << 14;
const BUFFER_SAMPLES: usize = 1 << 19;
/// The learning rate of the first round. It falls linearly to a fiftieth of this.
const FIRST_RATE: f32 = 1.5e-3;

/// A position, and what the network should say of it.
#[derive(Clone, Copy)]
pub struct TrainingSample {
    /// The position.
    pub stones: Stones<u128>,
    /// The outputs that are wanted.
    pub targets: [f32; OUTPUTS],
}

/// A source of samples, and the measure of a network's error on them.
pub trait SampleSource<K: Kernel, const CHAINS: bool, const WIDE: usize, const NARROW: usize>: Sync {
    /// How often each sample is learned from, on average.
    const USES: usize;
    /// The weight of a sparsity penalty: the Euclidean length of each pair of the first layer's units. It keeps most pairs
    /// at 0, which a [`Tracker`](super::Tracker) then skips.
    const ACTIVITY_COST: f32 = 0.0;

    /// At least `count` new samples.
    fn samples(
        &self,
        network: &Network<CHAINS, WIDE, NARROW>,
        count: usize,
        seed: u64,
    ) -> Result<Vec<TrainingSample>, ProbeError>;

    /// The image of a sample's position that the network is to learn from this time.
    fn image(&self, stones: Stones<K::Set>, random: &mut Rng) -> Stones<K::Set>;

    /// The gradient of the loss in each output.
    fn errors<S: Bits>(features: &Features<S>, outputs: [f32; OUTPUTS], targets: [f32; OUTPUTS]) -> [f32; OUTPUTS];
}

/// How long to train, and a callback for its progress.
pub struct Schedule<'a> {
    /// The time to train for.
    pub time: Duration,
    /// The seed of the samples and of their order.
    pub seed: u64,
    /// Called after each round.
    pub on_round: &'a dyn Fn(Round),
}

/// The progress after a round of training.
#[derive(Clone, Copy)]
pub struct Round {
    /// The samples made so far.
    pub samples: u64,
    /// The root mean square of the last round's errors.
    pub error: f32,
}

/// Improves a network by Adam. Each round learns from recent samples while new ones are made.
/// The first round only makes samples, so there are always at least two rounds.
pub fn learn<
    K: Kernel,
    L: SampleSource<K, CHAINS, WIDE, NARROW>,
    const CHAINS: bool,
    const WIDE: usize,
    const NARROW: usize,
>(
    grid: Grid<K>,
    source: &L,
    network: Network<CHAINS, WIDE, NARROW>,
    schedule: &Schedule<'_>,
) -> Result<Network<CHAINS, WIDE, NARROW>, ProbeError> {
    const SHARES: usize = 16;
    let (began, mut random) = (Instant::now(), Rng::with_seed(schedule.seed));
    let (mut optimizer, mut buffer, mut made) = (Optimizer::new(network), Vec::<TrainingSample>::new(), 0);
    while optimizer.batches == 0.0 || began.elapsed() < schedule.time {
        let (snapshot, seeds) = (optimizer.network.clone(), [(); SHARES].map(|()| random.u64(..)));
        let rate = FIRST_RATE * (1.0 - began.elapsed().div_duration_f32(schedule.time)).max(0.02);
        let batches = if buffer.is_empty() { 0 } else { ROUND_SAMPLES * L::USES / BATCH };
        let mut draw = || -> (Stones<K::Set>, [f32; OUTPUTS]) {
            let TrainingSample { stones, targets } = buffer[random.usize(..buffer.len())];
            (source.image(stones.cast(), &mut random), targets)
        };
        let (squares, fresh): (f32, Result<Vec<Vec<TrainingSample>>, ProbeError>) = rayon::join(
            || {
                let batch =
                    |_| -> f32 { run_inlined!(grid.kernel, || optimizer.train_batch::<K, L>(&grid, &mut draw, rate)) };
                (0..batches).map(batch).sum()
            },
            || seeds.par_iter().map(|&seed| source.samples(&snapshot, ROUND_SAMPLES / SHARES, seed)).collect(),
        );
        for sample in fresh?.into_iter().flatten() {
            match buffer.get_mut(made % BUFFER_SAMPLES) {
                Some(oldest) => *oldest = sample,
                None => buffer.push(sample),
            }
            made += 1;
        }
        (schedule.on_round)(Round { samples: made as u64, error: (squares / (batches * BATCH).max(1) as f32).sqrt() });
    }
    Ok(optimizer.network)
}

/// A network, with each weight's gradient in this batch and the running means of its gradients and their squares.
struct Optimizer<const CHAINS: bool, const WIDE: usize, const NARROW: usize> {
    network: Network<CHAINS, WIDE, NARROW>,
    gradients: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    batches: f32,
}

impl<const CHAINS: bool, const WIDE: usize, const NARROW: usize> Optimizer<CHAINS, WIDE, NARROW> {
    fn new(network: Network<CHAINS, WIDE, NARROW>) -> Self {
        let zeros = vec![0.0; network.weights.len()];
        Self { network, gradients: zeros.clone(), means: zeros.clone(), squares: zeros, batches: 0.0 }
    }

    /// Learns from one batch, and gives the sum of its squared errors.
    #[inline(always)]
    fn train_batch<K: Kernel, L: SampleSource<K, CHAINS, WIDE, NARROW>>(
        &mut self,
        grid: &Grid<K>,
        draw: &mut dyn FnMut() -> (Stones<K::Set>, [f32; OUTPUTS]),
        rate: f32,
    ) -> f32 {
        let (board, mut total) = (self.network.board(), 0.0);
        let [first, second, third, _] = Network::<CHAINS, WIDE, NARROW>::sizes(board);
        let (of_first, rest) = self.gradients.split_at_mut(first);
        let (of_second, rest) = rest.split_at_mut(second);
        let (of_third, of_outputs) = rest.split_at_mut(third);
        let [_, into_second, into_third, into_outputs] = self.network.layers();
        let (into_second, into_third, into_outputs) =
            (&transposed(into_second), &transposed(into_third), &transposed(into_outputs));
        for _ in 0..BATCH {
            let (stones, targets) = draw();
            let features = Network::<CHAINS, WIDE, NARROW>::features(grid, stones);
            let on = ActiveInputs::new(&features, board);
            let activations = self.network.activations(&on);
            let errors = L::errors(&features, activations.outputs, targets);
            total += errors.iter().map(|error| error * error).sum::<f32>();
            let errors = backpropagate(&activations.third, &errors, into_outputs, of_outputs);
            let errors = backpropagate(&activations.second, &errors, into_third, of_third);
            let mut errors = backpropagate(&activations.first, &errors, into_second, of_second);
            if L::ACTIVITY_COST > 0.0 {
                add_activity_cost(&mut errors, &activations.first, L::ACTIVITY_COST);
            }
            for input in on.inputs() {
                add_scaled(&mut of_first.as_chunks_mut::<WIDE>().0[input], &errors, 1.0);
            }
        }
        // The first steps are short, since the running means begin at 0.
        self.batches += 1.0;
        let rate = rate * (self.batches / 500.0).min(1.0);
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, gradient), (mean, square)) in
            self.network.weights.iter_mut().zip(&mut self.gradients).zip(moments)
        {
            // The tiny terms keep an idle weight's means from becoming subnormal, which is slow.
            *mean = 0.9 * *mean + 0.1 * *gradient + 1e-20;
            *square = 0.995 * *square + 0.005 * *gradient * *gradient + 1e-12;
            *weight = (*weight - rate * *mean / square.sqrt()).clamp(-15.0, 15.0);
            *gradient = 0.0;
        }
        total
    }
}

#[inline(always)]
fn add_activity_cost<const UNITS: usize>(errors: &mut [f32; UNITS], units: &[f32; UNITS], cost: f32) {
    for (errors, &[one, other]) in errors.as_chunks_mut::<2>().0.iter_mut().zip(units.as_chunks().0) {
        add_scaled(errors, &[one, other], cost / (one * one + other * other + 1e-12).sqrt());
    }
}

/// A layer's weights with a row for each of its sums, and no biases.
fn transposed<const IN: usize, const OUT: usize>(weights: &[f32]) -> [[f32; IN]; OUT] {
    array::from_fn(|sum| array::from_fn(|input| weights[input * OUT + sum]))
}

/// Adds to the gradients of a layer's weights, given the errors of its sums, and gives those of the layer before it.
#[inline(always)]
fn backpropagate<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    errors: &[f32; OUT],
    transposed: &[[f32; IN]; OUT],
    gradients: &mut [f32],
) -> [f32; IN] {
    // Forcing a load of the errors makes the compiler keep them in whole vector registers.
    let (errors, gradients) = (*black_box(errors), gradients.as_chunks_mut::<OUT>().0);
    add_scaled(&mut gradients[IN], &errors, 1.0);
    for (band, units) in inputs.chunks(64).enumerate() {
        for at in positive_mask(units).points().map(|at| 64 * band + at as usize) {
            add_scaled(&mut gradients[at], &errors, inputs[at]);
        }
    }
    let mut earlier = [0.0; IN];
    for at in positive_mask(&errors.map(f32::abs)).points() {
        add_scaled(&mut earlier, &transposed[at as usize], errors[at as usize]);
    }
    for (error, &input) in earlier.iter_mut().zip(inputs) {
        *error = if input > 0.0 { *error } else { 0.0 };
    }
    earlier
}
