//! Kernels: a word size, with the instructions that work on it.
//!
//! Hot code is generic over a [`Kernel`], and marked `#[inline(always)]`. It gets the kernel's
//! instructions only where it is inlined into [`Kernel::run`], so each parallel chunk and each
//! recursive function enters through `run` again.

use std::marker::PhantomData;

use super::Bits;
use super::axes::{Axes, AxisWords};
use super::geometry::HasGeometry;

/// A word size and an instruction set. A value of the type is proof that the processor has those instructions.
pub trait Kernel: Copy + Send + Sync + 'static {
    /// The word that holds a set of points.
    type Set: Bits + HasGeometry;

    /// A set for each axis.
    type Axes: Axes<Self::Set>;

    /// Whether [`extract`](Self::extract) and [`deposit`](Self::deposit) are single instructions.
    const HAS_PEXT: bool = false;

    /// The four sets as one value.
    fn axes(self, sets: [Self::Set; 4]) -> Self::Axes;

    /// Calls `work`, compiled for this kernel. Mark the closure `#[inline(always)]`.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// The bits of `set` under `mask`, packed at the low end. At most 64 of them may be set in `mask`.
    fn extract(self, set: Self::Set, mask: Self::Set) -> u64;

    /// The inverse of [`extract`](Self::extract): the low bits of `packed`, spread over the points of `mask`.
    fn deposit(self, packed: u64, mask: Self::Set) -> Self::Set;

    /// The bits of `word` under `from`, put in the same order under `to`. Both masks must consist of the same
    /// number of aligned pairs of bits.
    #[inline(always)]
    fn move_pairs(self, word: u64, mut from: u64, mut to: u64) -> u64 {
        let mut moved = 0;
        while word & from != 0 {
            moved |= (word >> from.first() & 3) << to.first();
            (from, to) = (from.rest().rest(), to.rest().rest());
        }
        moved
    }

    /// Hints that `item` will soon be read.
    fn prefetch<T>(self, item: &T);

    /// Adds to each sum the dot product of `inputs` and its own two weights, wrapping on overflow. This is the
    /// inner step of a neural network's layer.
    #[inline(always)]
    fn add_products(self, sums: [i32; 8], inputs: [i16; 2], weights: &[[i16; 2]; 8]) -> [i32; 8] {
        let product = |at: usize, input: usize| i32::from(inputs[input]) * i32::from(weights[at][input]);
        std::array::from_fn(|at| sums[at].wrapping_add(product(at, 0)).wrapping_add(product(at, 1)))
    }

    /// A bit for each pair that is not two zeros.
    #[inline(always)]
    fn nonzero_pairs(self, pairs: &[[i16; 2]; 8]) -> u8 {
        (0..8).fold(0, |places, at| places | u8::from(pairs[at] != [0, 0]) << at)
    }
}

/// Calls [`Kernel::run`] with a closure that is always inlined, as it must be to get the kernel's instructions.
#[macro_export]
macro_rules! run_inlined {
    ($kernel:expr, || $work:expr) => {
        $kernel.run(
            #[inline(always)]
            || $work,
        )
    };
}

/// The kernel for any processor.
#[derive(Debug, Clone, Copy, Default)]
pub struct Portable<S>(PhantomData<S>);

impl<S: Bits + HasGeometry> Kernel for Portable<S> {
    type Set = S;
    type Axes = AxisWords<S>;

    #[inline(always)]
    fn axes(self, sets: [S; 4]) -> AxisWords<S> {
        AxisWords(sets)
    }

    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn extract(self, set: S, mask: S) -> u64 {
        let (mut left, mut packed) = (set & mask, 0);
        while left.any() {
            packed |= 1 << (mask & left.below()).count();
            left = left.rest();
        }
        packed
    }

    #[inline(always)]
    fn deposit(self, mut packed: u64, mut mask: S) -> S {
        let mut set = S::NONE;
        while packed != 0 {
            set |= if packed & 1 == 1 { mask.lowest() } else { S::NONE };
            (packed, mask) = (packed >> 1, mask.rest());
        }
        set
    }

    #[inline(always)]
    fn prefetch<T>(self, _item: &T) {}
}
