//! The kernel for x86-64 with AVX2 and BMI2.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use std::sync::LazyLock;

/// The kernel for x86-64 with AVX2 and a fast BMI2. Only [`Tuned::detect`] makes one.
#[derive(Debug, Clone, Copy)]
pub struct Tuned(());

impl Tuned {
    pub fn detect() -> Option<Self> {
        static SUITS: LazyLock<bool> = LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
                && is_x86_feature_detected!("popcnt")
                && !pext_is_microcoded()
        });
        SUITS.then_some(Self(()))
    }
}

/// AMD's designs before Zen 3 (family 0x19) take hundreds of cycles for a `pext`.
fn pext_is_microcoded() -> bool {
    let vendor = __cpuid(0).ebx.to_le_bytes();
    let signature = __cpuid(1).eax;
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    matches!(&vendor, b"Auth" | b"Hygo") && family < 0x19
}

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn with_features<R>(work: impl FnOnce() -> R) -> R {
    work()
}

impl super::Kernel for Tuned {
    type Set = u64;
    type Axes = Lanes;
    const HAS_PEXT: bool = true;

    #[inline(always)]
    fn axes(self, [a, b, c, d]: [u64; 4]) -> Lanes {
        // SAFETY: `self` exists, so `detect` found AVX2.
        Lanes(unsafe { _mm256_setr_epi64x(a as i64, b as i64, c as i64, d as i64) })
    }

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        // SAFETY: `self` exists, so `detect` found every enabled feature.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn extract(self, set: u64, mask: u64) -> u64 {
        // SAFETY: `self` exists, so `detect` found BMI2.
        unsafe { _pext_u64(set, mask) }
    }

    #[inline(always)]
    fn deposit(self, packed: u64, mask: u64) -> u64 {
        // SAFETY: `self` exists, so `detect` found BMI2.
        unsafe { _pdep_u64(packed, mask) }
    }

    #[inline(always)]
    fn move_pairs(self, word: u64, from: u64, to: u64) -> u64 {
        self.deposit(self.extract(word, from), to)
    }

    #[inline(always)]
    fn add_products(self, sums: [i32; 8], inputs: [i16; 2], weights: &[[i16; 2]; 8]) -> [i32; 8] {
        // SAFETY: `self` exists, so `detect` found AVX2. Any bits are valid for each of these types of equal size.
        unsafe {
            let inputs = _mm256_set1_epi32(transmute::<[i16; 2], i32>(inputs));
            let products = _mm256_madd_epi16(inputs, transmute::<[[i16; 2]; 8], __m256i>(*weights));
            transmute::<__m256i, [i32; 8]>(_mm256_add_epi32(transmute::<[i32; 8], __m256i>(sums), products))
        }
    }

    #[inline(always)]
    fn nonzero_pairs(self, pairs: &[[i16; 2]; 8]) -> u8 {
        // SAFETY: `self` exists, so `detect` found AVX2. Any bits are valid for both of these types of equal size.
        unsafe {
            let zeros = _mm256_cmpeq_epi32(transmute::<[[i16; 2]; 8], __m256i>(*pairs), _mm256_setzero_si256());
            !_mm256_movemask_ps(_mm256_castsi256_ps(zeros)) as u8
        }
    }

    #[inline(always)]
    fn prefetch<T>(self, item: &T) {
        // SAFETY: every x86-64 has SSE, and a prefetch changes nothing that a program can see.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast()) }
    }
}

/// Four sets in one register. Only a [`Tuned`] makes one.
#[derive(Clone, Copy)]
pub struct Lanes(__m256i);

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident $instruction:ident;)*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: `self` exists, so `detect` found AVX2.
                Self(unsafe { $instruction(self.0, other.0) })
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd bitand _mm256_and_si256;
    BitOr bitor _mm256_or_si256;
    BitXor bitxor _mm256_xor_si256;
    Shl shl _mm256_sllv_epi64;
    Shr shr _mm256_srlv_epi64;
}

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        // SAFETY: `self` exists, so `detect` found AVX2.
        self ^ Self(unsafe { _mm256_set1_epi64x(-1) })
    }
}

impl super::axes::Axes<u64> for Lanes {
    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: `self` exists, so `detect` found AVX2.
        unsafe {
            let halves = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
        }
    }
}
