//! Handlers for x86 processors that have bit and vector instructions. All the interpreter's `unsafe` is here.

use super::core::Core;
use super::linked::{Handler, Linked, LinkedInstruction};
use super::processor::Processor;
use super::set::Registers;
use super::threading::{Build, Operation, handle};
use std::arch::x86_64::*;
use std::mem::transmute;

type UnsafeHandler = unsafe fn(&[LinkedInstruction], &mut Registers, &mut Core, &Linked);

/// Proof that the processor has them: only `detect`, and code that is already using them, can make one.
#[derive(Clone, Copy)]
pub struct BitInstructions(());

impl BitInstructions {
    pub fn detect() -> Option<Self> {
        let is_available = is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("avx2");
        is_available.then_some(Self(()))
    }
}

impl Processor for BitInstructions {
    const HAS_VECTORS: bool = true;

    #[inline(always)]
    fn nth_bit(self, word: u64, rank: u32) -> u32 {
        // SAFETY: `self` shows that the processor has BMI2.
        unsafe { _pdep_u64(1 << (rank % 64), word) }.trailing_zeros()
    }

    #[inline(always)]
    fn rotate_each(self, words: [u64; 4], amounts: [u64; 4], times: u32) -> [u64; 4] {
        // SAFETY: `self` shows that the processor has AVX2. Four words and a vector have one size, and any bits are
        // valid in both.
        unsafe {
            let [words, amounts] = transmute::<[[u64; 4]; 2], [__m256i; 2]>([words, amounts]);
            let left = _mm256_mul_epu32(amounts, _mm256_set1_epi64x(times.into()));
            let right = _mm256_sub_epi64(_mm256_setzero_si256(), left);
            let (left, right) =
                (_mm256_and_si256(left, _mm256_set1_epi64x(63)), _mm256_and_si256(right, _mm256_set1_epi64x(63)));
            let rotated = _mm256_or_si256(_mm256_sllv_epi64(words, left), _mm256_srlv_epi64(words, right));
            transmute::<__m256i, [u64; 4]>(rotated)
        }
    }
}

impl Build for BitInstructions {
    const IS_TUNED: bool = true;

    fn handler<const W: usize, O: Operation>(self) -> Handler {
        // SAFETY: the types differ only in `unsafe`, and `self` shows that the processor has the features.
        unsafe { transmute::<UnsafeHandler, Handler>(with_features::<W, O>) }
    }
}

#[target_feature(enable = "popcnt,lzcnt,bmi1,bmi2,avx2")]
fn with_features<const W: usize, O: Operation>(
    slots: &[LinkedInstruction],
    registers: &mut Registers,
    core: &mut Core,
    linked: &Linked,
) {
    handle::<W, _, O>(BitInstructions(()), slots, registers, core, linked);
}
