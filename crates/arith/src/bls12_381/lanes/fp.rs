//! Eight elements of Fp, each as eight limbs of 52 bits, times 2⁴¹⁶.
//!
//! # Bounds
//!
//! Additions and subtractions neither carry nor reduce: limbs are signed and grow. A value of
//! *weight* `n` has limbs below `n·2⁵²` and is below `2n·p`, both in magnitude. Loads, products and
//! [`FpLanes::reduce`] have weight 1, weights add up, and none may pass [`MAX_WEIGHT`]. No formula
//! branches on its values, so weights depend on the formula alone, and test builds check them.
//!
//! # Safety
//!
//! Only [`Lanes::load_unscaled`] makes an `FpLanes` outside code that is compiled for these
//! instructions, and it takes the token. So holding one proves that they exist.

use std::arch::x86_64::*;
use std::ops::{Add, Mul, Neg, Sub};

use super::limbs::{
    Limbs, constant, load, multiply, power_of_two, reduce, splat, square, store, unroll,
};
use super::power::root_power;
use super::{LANES, Lanes, spread};
use crate::Ring;
use crate::bls12_381::Fp;
use crate::cpu::Ifma;

/// The heaviest operand that [`limbs`](super::limbs) takes.
pub(super) const MAX_WEIGHT: u32 = 1024;

#[derive(Clone, Copy)]
pub struct FpLanes {
    limbs: Limbs,
    #[cfg(debug_assertions)]
    weight: u32,
}

impl FpLanes {
    /// Wraps limbs of weight 1.
    #[inline(always)]
    fn new(limbs: Limbs) -> Self {
        Self {
            limbs,
            #[cfg(debug_assertions)]
            weight: 1,
        }
    }

    /// Wraps the sum or difference of `self` and `other`.
    #[inline(always)]
    fn combined(&self, other: &Self, limbs: Limbs) -> Self {
        #[cfg(debug_assertions)]
        assert!(self.weight + other.weight <= MAX_WEIGHT);
        #[cfg(not(debug_assertions))]
        let _ = (other, MAX_WEIGHT);
        Self {
            limbs,
            #[cfg(debug_assertions)]
            weight: self.weight + other.weight,
        }
    }

    /// The same elements with weight 1.
    #[inline(always)]
    pub(super) fn reduce(self) -> Self {
        // SAFETY: `self` proves the instructions.
        Self::new(unsafe { reduce(&self.limbs) })
    }
}

/// Raises up to eight values to the power `(p + 1) / 4`.
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn roots_up_to_sign(cpu: Ifma, values: &mut [Fp]) {
    let power = root_power(
        &FpLanes::load(cpu, spread(values, |value| value)).limbs,
        |value, times| *value = square::<false>(value, times),
        |value, factor| *value = multiply::<false>(value, factor),
    );
    values.copy_from_slice(&FpLanes::new(power).store()[..values.len()]);
}

impl Add for FpLanes {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let mut limbs = self.limbs;
        // SAFETY: `self` proves the instructions.
        unsafe {
            unroll!(i => { limbs[i] = _mm512_add_epi64(limbs[i], other.limbs[i]) });
        };
        self.combined(&other, limbs)
    }
}

impl Sub for FpLanes {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let mut limbs = self.limbs;
        // SAFETY: `self` proves the instructions.
        unsafe {
            unroll!(i => { limbs[i] = _mm512_sub_epi64(limbs[i], other.limbs[i]) });
        };
        self.combined(&other, limbs)
    }
}

impl Neg for FpLanes {
    type Output = Self;

    #[inline(always)]
    fn neg(mut self) -> Self {
        // SAFETY: `self` proves the instructions.
        unsafe {
            unroll!(i => { self.limbs[i] = _mm512_sub_epi64(splat(0), self.limbs[i]) });
        };
        self
    }
}

impl Mul for FpLanes {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        // SAFETY: `self` proves the instructions.
        Self::new(unsafe { multiply::<true>(&self.limbs, &other.limbs) })
    }
}

impl Ring for FpLanes {
    #[inline(always)]
    fn square(self) -> Self {
        // SAFETY: `self` proves the instructions.
        Self::new(unsafe { square::<true>(&self.limbs, 1) })
    }
}

impl Lanes for FpLanes {
    type Element = Fp;

    #[inline(always)]
    fn load_unscaled(_: Ifma, elements: [&Fp; LANES]) -> Self {
        // SAFETY: the token proves the instructions.
        Self::new(unsafe { load(elements) })
    }

    #[inline(always)]
    fn store_unscaled(self) -> [Fp; LANES] {
        // SAFETY: `self` proves the instructions.
        unsafe { store(&self.limbs) }
    }

    #[inline(always)]
    fn rescale(self, up: bool) -> Self {
        const UP: [u64; 8] = power_of_two(416 + 32);
        const DOWN: [u64; 8] = power_of_two(416 - 32);
        // SAFETY: `self` proves the instructions.
        self * Self::new(unsafe { constant(if up { &UP } else { &DOWN }) })
    }

    #[inline(always)]
    fn blend(self, mask: u8, other: Self) -> Self {
        let mut limbs = self.limbs;
        // SAFETY: `self` proves the instructions.
        unsafe {
            unroll!(i => { limbs[i] = _mm512_mask_blend_epi64(mask, limbs[i], other.limbs[i]) });
        };
        Self {
            limbs,
            #[cfg(debug_assertions)]
            weight: self.weight.max(other.weight),
        }
    }
}
