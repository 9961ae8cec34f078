//! Prime fields of any size, from their modulus alone.
//!
//! An element is always fully reduced. Modulo a prime just below a power of two it is stored as
//! itself, and otherwise in Montgomery form, times `2^(64N)`.

#[cfg(target_arch = "x86_64")]
mod adx;
mod invert;
mod kernel;
#[cfg(target_arch = "x86_64")]
pub(crate) mod lanes;
mod portable;
mod roots;
#[cfg(test)]
mod tests;

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::{Add, Mul, Neg, Sub};

pub use kernel::{Kernel, Term, Walk};

use crate::msm::Multiplier;
use crate::{Affine, CurveField, Field, Numbered, PrimeField, Ring, limbs};

/// An odd prime of `N` limbs, of at most 576 bits.
pub trait Modulus<const N: usize>: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// The prime.
    const P: [u64; N];

    /// The field's vector kernel, if it has one on this processor.
    fn kernel() -> Option<Box<dyn Kernel<Residue<Self, N>>>> {
        None
    }
}

/// An integer modulo `M`.
#[derive(Clone, Copy, Debug, Eq)]
#[repr(transparent)]
pub struct Residue<M, const N: usize>([u64; N], PhantomData<M>);

impl<M: Modulus<N>, const N: usize> Residue<M, N> {
    /// `c`, if the prime is long and is `2^BITS - c` with a small `c`.
    const GAP: Option<u64> = {
        let mut gap = limbs::subtract([0; N], &M::P).0;
        gap[N - 1] &= u64::MAX >> (64 * N - Self::BITS);
        let bits = limbs::bits(&gap);
        if N >= 3 && bits <= 33 && bits + 64 * N - Self::BITS <= 60 { Some(gap[0]) } else { None }
    };

    /// `-1/p` modulo 2⁶⁴.
    const MINUS_INVERSE: u64 = {
        // Each step of Newton's method doubles the correct bits.
        let mut inverse = M::P[0];
        while inverse.wrapping_mul(M::P[0]) != 1 {
            inverse = inverse.wrapping_mul(2u64.wrapping_sub(M::P[0].wrapping_mul(inverse)));
        }
        inverse.wrapping_neg()
    };

    /// The element that is stored as the square of what one is stored as.
    const RADIX: Self = Self::constant(&Self::ONE.0);

    /// The residue of an integer. Slow: for constants.
    pub const fn constant(value: &[u64]) -> Self {
        let shift = if Self::GAP.is_some() { 0 } else { 64 * N };
        Self::stored(limbs::divide_shifted(value, shift, &M::P).1)
    }

    #[inline(always)]
    const fn stored(limbs: [u64; N]) -> Self {
        Self(limbs, PhantomData)
    }

    /// The element of an integer below the prime.
    #[inline]
    fn from_reduced(limbs: [u64; N]) -> Self {
        let value = Self::stored(limbs);
        if Self::GAP.is_some() { value } else { value.times(&Self::RADIX) }
    }

    /// A product that is compiled once, for places where a call does not matter.
    #[inline(never)]
    fn times(&self, other: &Self) -> Self {
        *self * *other
    }
}

impl<M, const N: usize> PartialEq for Residue<M, N> {
    /// Stops at the first limb that differs, which is nearly always the first.
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a == b)
    }
}

impl<M, const N: usize> Hash for Residue<M, N> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

// A development build keeps one copy of these four for each field.
impl<M: Modulus<N>, const N: usize> Add for Residue<M, N> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline(never))]
    fn add(self, other: Self) -> Self {
        let (sum, carry) = portable::add(self.0, &other.0);
        Self::stored(portable::reduce_once(sum, carry, &M::P))
    }
}

impl<M: Modulus<N>, const N: usize> Sub for Residue<M, N> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline(never))]
    fn sub(self, other: Self) -> Self {
        Self::stored(portable::difference(self.0, &other.0, &M::P))
    }
}

impl<M: Modulus<N>, const N: usize> Neg for Residue<M, N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl<M: Modulus<N>, const N: usize> Mul for Residue<M, N> {
    type Output = Self;

    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline(never))]
    fn mul(self, other: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self::stored(adx::product::<M, N>(self.0, other.0));
        #[cfg(not(target_arch = "x86_64"))]
        Self::stored(portable::product::<M, N>(self.0, other.0))
    }
}

impl<M: Modulus<N>, const N: usize> Ring for Residue<M, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[cfg_attr(debug_assertions, inline(never))]
    fn square(self) -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self::stored(adx::square::<M, N>(self.0));
        #[cfg(not(target_arch = "x86_64"))]
        Self::stored(portable::square::<M, N>(self.0))
    }
}

impl<M: Modulus<N>, const N: usize> Field for Residue<M, N> {
    const ZERO: Self = Self::stored([0; N]);
    const ONE: Self = Self::constant(&[1]);

    fn invert(self) -> Self {
        Self::stored(invert::divide::<M, N>(&Self::RADIX.0, &self.0))
    }
}

impl<M: Modulus<N>, const N: usize> CurveField for Residue<M, N> {
    fn add_pairs_in_lanes(
        points: &mut [Affine<Self>],
        pairs: &[[u32; 2]],
    ) -> Option<Vec<[u32; 2]>> {
        crate::dsa::lanes::add_pairs(&*M::kernel()?, points, pairs)
    }
}

impl<M: Modulus<N>, const N: usize> Numbered for Residue<M, N> {
    type Limbs = [u64; N];

    const BITS: usize = limbs::bits(&M::P);

    #[inline]
    fn from_limbs(limbs: [u64; N]) -> Option<Self> {
        portable::subtract(limbs, &M::P).1.then(|| Self::from_reduced(limbs))
    }

    #[inline]
    fn to_limbs(self) -> [u64; N] {
        if Self::GAP.is_some() { self.0 } else { self.times(&Self::stored(limbs::resize(&[1]))).0 }
    }
}

impl<M: Modulus<N>, const N: usize> PrimeField for Residue<M, N> {
    const MODULUS: &'static [u64] = &M::P;

    #[inline]
    fn reduce(mut limbs: [u64; N]) -> Self {
        while let (less, false) = portable::subtract(limbs, &M::P) {
            limbs = less;
        }
        Self::from_reduced(limbs)
    }

    fn unreduced(self, times: u8) -> Option<[u64; N]> {
        (0..times).try_fold(self.to_limbs(), |sum, _| {
            let (sum, carry) = portable::add(sum, &M::P);
            (!carry).then_some(sum)
        })
    }

    #[inline]
    fn multiplier(self) -> Multiplier<[u64; N]> {
        let value = self.to_limbs();
        let opposite = portable::subtract(M::P, &value).0;
        let (shortening, is_high) = portable::subtract(opposite, &value);
        let magnitude = portable::add(value, &portable::only_if(is_high, shortening)).0;
        Multiplier::from_limbs(magnitude).negated_if(is_high)
    }
}
