//! Four elements of the field of P-256 or of secp256k1, in nine vectors of 29-bit limbs.
//!
//! Values are not fully reduced. Three types carry the bounds:
//!
//! | type | limbs but the top one | value |
//! | --- | --- | --- |
//! | [`Tight`] | below 2²⁹ | at most `4p` |
//! | [`Coordinate`] | at most `2³⁰ - 2` | at most `8p` |
//! | [`Difference`] | below `2.5 · 2³⁰` | at most `24p` |
//!
//! A product always has a tight factor, so a column is below `9 · 2²⁹ · 2.5 · 2³⁰ < 2⁶³·⁵`, and what
//! reduction adds to it is below 2⁶¹. On P-256 a product is also divided by 2²⁶¹, in Montgomery's
//! way, which leaves at most `4p · 24p / 2²⁶¹ + p < 4p`.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::marker::PhantomData;
use std::mem::transmute;

use super::adx::{P256, is};
use super::{Modulus, Residue};
use crate::{Field, limbs};

const WIDTH: usize = 29;
const MASK: u64 = (1 << WIDTH) - 1;
const SECP256K1: [u64; 4] = [0u64.wrapping_sub(0x1_0000_03d1), u64::MAX, u64::MAX, u64::MAX];

type Vectors = [__m256i; 9];

#[derive(Clone, Copy)]
pub(crate) struct Tight(Vectors);
#[derive(Clone, Copy)]
pub(crate) struct Coordinate(Vectors);
#[derive(Clone, Copy)]
pub(crate) struct Difference(Vectors);

impl From<Tight> for Coordinate {
    #[inline(always)]
    fn from(tight: Tight) -> Self {
        Self(tight.0)
    }
}

/// The arithmetic modulo `M`, if [`EXISTS`](Self::EXISTS).
pub(crate) struct Lanes<M, const N: usize>(PhantomData<M>);

/// The limbs of `value · 2^shift`, of which each but the top one has borrowed `borrowed` from the next.
const fn limbs_of(value: &[u64], shift: usize, borrowed: u64) -> [u64; 9] {
    let (mut result, mut limb) = ([(value[0] << shift) & MASK; 9], 1);
    while limb < 9 {
        let bits = limbs::window(value, WIDTH * limb - shift);
        result[limb] = if limb < 8 { bits & MASK } else { bits }.wrapping_sub(borrowed);
        result[limb - 1] = result[limb - 1].wrapping_add(borrowed << WIDTH);
        limb += 1;
    }
    result
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat(value: u64) -> __m256i {
    _mm256_set1_epi64x(value as i64)
}

/// `sum + a · b`, on the low halves of `a` and `b`. The compiler makes three multiplications of the
/// intrinsic when it loses track of those halves, and reorders them until it runs out of registers.
#[inline]
#[target_feature(enable = "avx2")]
fn plus_product(mut sum: __m256i, a: __m256i, b: __m256i) -> __m256i {
    // SAFETY: this function has AVX2, and the instructions touch only the registers named.
    unsafe {
        std::arch::asm!(
            "vpmuludq {product}, {a}, {b}", "vpaddq {sum}, {sum}, {product}",
            sum = inout(ymm_reg) sum, a = in(ymm_reg) a, b = in(ymm_reg) b, product = lateout(ymm_reg) _,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sum
}

/// Leaves a limb below 2²⁹, and gives the rest to the next.
#[inline]
#[target_feature(enable = "avx2")]
fn carry(limbs: &mut [__m256i], limb: usize) {
    limbs[limb + 1] = _mm256_add_epi64(limbs[limb + 1], _mm256_srli_epi64::<29>(limbs[limb]));
    limbs[limb] = _mm256_and_si256(limbs[limb], splat(MASK));
}

macro_rules! unrolled {
    ($index:ident in [$($value:literal)*] $body:block) => {$({
        let $index: usize = $value;
        $body
    })*};
}

impl<M: Modulus<N>, const N: usize> Lanes<M, N> {
    pub(crate) const EXISTS: bool = Self::IS_P256 || is(&M::P, &SECP256K1);
    const IS_P256: bool = is(&M::P, &P256);

    /// `8p`, with no limb below a tight one's, and `16p`, with none below a coordinate's.
    const EIGHT_P: [u64; 9] = limbs_of(&M::P, 3, 1);
    const SIXTEEN_P: [u64; 9] = limbs_of(&M::P, 4, 2);
    /// `2²⁵⁶ - p` and `p + 1`.
    const GAP: [u64; 9] = limbs_of(&limbs::subtract([0; N], &M::P).0, 0, 0);
    const P_PLUS_ONE: [u64; 9] = limbs_of(&limbs::add(M::P, &limbs::resize(&[1])).0, 0, 0);

    /// The stored forms of four elements, times `2^shift` for a shift of at most 3. They are below
    /// `2^shift · p`, and their limbs below 2²⁹.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn load(elements: [&Residue<M, N>; 4], shift: usize) -> Vectors {
        // SAFETY: any four words are a vector.
        let row = |lane: usize| unsafe {
            transmute::<[u64; 4], __m256i>(limbs::resize(&elements[lane].0))
        };
        let (low, high) = (
            [_mm256_unpacklo_epi64(row(0), row(1)), _mm256_unpacklo_epi64(row(2), row(3))],
            [_mm256_unpackhi_epi64(row(0), row(1)), _mm256_unpackhi_epi64(row(2), row(3))],
        );
        let words = [
            _mm256_permute2x128_si256::<0x20>(low[0], low[1]),
            _mm256_permute2x128_si256::<0x20>(high[0], high[1]),
            _mm256_permute2x128_si256::<0x31>(low[0], low[1]),
            _mm256_permute2x128_si256::<0x31>(high[0], high[1]),
        ];
        let mut limbs =
            [_mm256_and_si256(_mm256_sllv_epi64(words[0], splat(shift as u64)), splat(MASK)); 9];
        unrolled!(limb in [1 2 3 4 5 6 7 8] {
            let (word, bit) = ((WIDTH * limb - shift) / 64, (WIDTH * limb - shift) % 64);
            let mut bits = _mm256_srlv_epi64(words[word], splat(bit as u64));
            if bit + WIDTH > 64 && word < 3 {
                bits = _mm256_or_si256(bits, _mm256_sllv_epi64(words[word + 1], splat(64 - bit as u64)));
            }
            limbs[limb] = _mm256_and_si256(bits, splat(MASK));
        });
        limbs
    }

    /// The element that is stored as one lane's value.
    #[target_feature(enable = "avx2")]
    fn extract(limbs: &Vectors, lane: usize) -> Residue<M, N> {
        let (mut words, mut pending, mut filled, mut word) = ([0; 5], 0u128, 0, 0);
        for &limb in limbs {
            // SAFETY: a vector is four words.
            pending += u128::from(unsafe { transmute::<__m256i, [u64; 4]>(limb) }[lane]) << filled;
            filled += WIDTH;
            if filled >= 64 {
                (words[word], pending, filled, word) =
                    (pending as u64, pending >> 64, filled - 64, word + 1);
            }
        }
        words[4] = pending as u64;
        while let (less, false) = super::portable::subtract(words, &limbs::resize(&M::P)) {
            words = less;
        }
        Residue::stored(limbs::resize(&words))
    }

    /// On P-256, elements are stored times 2²⁵⁶, and here count times 2²⁶¹. Shifts of 3 and 2 bits
    /// then give `(x/4, y/8)`, a point of an isomorphic curve. Chords do not depend on the curve.
    const SHIFTS: [usize; 2] = if Self::IS_P256 { [3, 2] } else { [0, 0] };

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn load_x(xs: [&Residue<M, N>; 4]) -> Coordinate {
        Coordinate(Self::load(xs, Self::SHIFTS[0]))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn load_y(ys: [&Residue<M, N>; 4], negated: [bool; 4]) -> Coordinate {
        let mut limbs = Self::load(ys, Self::SHIFTS[1]);
        let mask = |lane: usize| -i64::from(negated[lane]);
        let mask = _mm256_set_epi64x(mask(3), mask(2), mask(1), mask(0));
        unrolled!(limb in [0 1 2 3 4 5 6 7 8] {
            let opposite = _mm256_sub_epi64(splat(Self::EIGHT_P[limb]), limbs[limb]);
            limbs[limb] = _mm256_blendv_epi8(limbs[limb], opposite, mask);
        });
        Coordinate(limbs)
    }

    /// The coordinates of one lane's point.
    #[target_feature(enable = "avx2")]
    pub(crate) fn point([x, y]: &[Coordinate; 2], lane: usize) -> [Residue<M, N>; 2] {
        let (x, y) = (Self::extract(&x.0, lane), Self::extract(&y.0, lane));
        if !Self::IS_P256 {
            return [x, y];
        }
        // A product divides by 2²⁵⁶.
        let unshift = |shift: usize| Residue::stored(limbs::resize(&[0, 0, 0, 1 << (64 - shift)]));
        [x * unshift(Self::SHIFTS[0]), y * unshift(Self::SHIFTS[1])]
    }

    /// Something other than zero in every lane.
    #[target_feature(enable = "avx2")]
    pub(crate) fn unit() -> Tight {
        Tight(Self::load([&Residue::ONE; 4], 0))
    }

    /// `None` if a lane is zero.
    #[target_feature(enable = "avx2")]
    pub(crate) fn invert(value: &Tight) -> Option<Tight> {
        let mut elements = [0, 1, 2, 3].map(|lane| Self::extract(&value.0, lane));
        if elements.iter().any(Field::is_zero) {
            return None;
        }
        Residue::invert_all(&mut elements);
        // That is `2⁵¹² / v` on P-256, and the inverse here is `2⁵²² / v`.
        let factor =
            const { Residue::<M, N>::constant(&[if Self::IS_P256 { 1 << 10 } else { 1 }]) };
        Some(Tight(Self::load(elements.map(|element| element.times(&factor)).each_ref(), 0)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn minus(a: &Vectors, b: &Coordinate) -> Vectors {
        let mut limbs = *a;
        unrolled!(limb in [0 1 2 3 4 5 6 7 8] {
            limbs[limb] = _mm256_add_epi64(a[limb], _mm256_sub_epi64(splat(Self::SIXTEEN_P[limb]), b.0[limb]));
        });
        limbs
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn difference(a: &Coordinate, b: &Coordinate) -> Difference {
        Difference(Self::minus(&a.0, b))
    }

    /// `a` less one or two coordinates, a little above 2²⁵⁶ at most.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn less<const K: usize>(a: &Tight, others: [&Coordinate; K]) -> Tight {
        let mut limbs = a.0;
        for other in others {
            limbs = Self::minus(&limbs, other);
        }
        let excess = _mm256_srli_epi64::<24>(limbs[8]);
        limbs[8] = _mm256_and_si256(limbs[8], splat((1 << 24) - 1));
        unrolled!(limb in [0 1 2 3 4 5 6 7] {
            if Self::GAP[limb] != 0 {
                limbs[limb] = plus_product(limbs[limb], excess, splat(Self::GAP[limb]));
            }
            carry(&mut limbs, limb);
        });
        Tight(limbs)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn times_difference(a: &Tight, b: &Difference) -> Tight {
        Self::product(&a.0, &b.0)
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(crate) fn times(a: &Tight, b: &Tight) -> Tight {
        Self::product(&a.0, &b.0)
    }

    #[inline(never)]
    #[target_feature(enable = "avx2")]
    fn product(a: &Vectors, b: &Vectors) -> Tight {
        let mut columns = [_mm256_setzero_si256(); 18];
        unrolled!(row in [0 1 2 3 4 5 6 7 8] {
            unrolled!(limb in [0 1 2 3 4 5 6 7 8] {
                columns[row + limb] = plus_product(columns[row + limb], a[row], b[limb]);
            });
            Self::after_row(&mut columns, row);
        });
        Self::finish(columns)
    }

    #[inline(never)]
    #[target_feature(enable = "avx2")]
    pub(crate) fn square(Tight(a): &Tight) -> Tight {
        let mut columns = [_mm256_setzero_si256(); 18];
        unrolled!(row in [0 1 2 3 4 5 6 7 8] {
            let doubled = _mm256_add_epi64(a[row], a[row]);
            unrolled!(limb in [0 1 2 3 4 5 6 7 8] {
                if limb >= row {
                    columns[row + limb] = plus_product(columns[row + limb], if limb == row { a[row] } else { doubled }, a[limb]);
                }
            });
            Self::after_row(&mut columns, row);
        });
        Self::finish(columns)
    }

    /// On P-256, `p` is -1 modulo 2²⁹, so adding `m·p` for the lowest limb `m` clears that.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn after_row(columns: &mut [__m256i; 18], row: usize) {
        if Self::IS_P256 {
            carry(columns, row);
            unrolled!(limb in [1 2 3 4 5 6 7 8] {
                if Self::P_PLUS_ONE[limb] != 0 {
                    columns[row + limb] = plus_product(columns[row + limb], columns[row], splat(Self::P_PLUS_ONE[limb]));
                }
            });
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn finish(mut columns: [__m256i; 18]) -> Tight {
        unrolled!(limb in [9 10 11 12 13 14 15 16] { carry(&mut columns, limb) });
        let [mut low, high] =
            [0, 9].map(|start| -> Vectors { std::array::from_fn(|limb| columns[start + limb]) });
        if Self::IS_P256 {
            return Tight(high);
        }
        // On secp256k1, 2²⁵⁶ is `8 · 2²⁹ + 977`, and 2²⁶¹ is 32 times that.
        unrolled!(limb in [0 1 2 3 4 5 6 7 8] {
            low[limb] = plus_product(low[limb], high[limb], splat(32 * 977));
            if limb > 0 {
                low[limb] = _mm256_add_epi64(low[limb], _mm256_slli_epi64::<8>(high[limb - 1]));
            }
        });
        carry(&mut low, 7);
        // What is at 2²⁵⁶ and above is now below 2⁴², and is folded as two limbs.
        let excess =
            _mm256_add_epi64(_mm256_srli_epi64::<24>(low[8]), _mm256_slli_epi64::<13>(high[8]));
        low[8] = _mm256_and_si256(low[8], splat((1 << 24) - 1));
        low[0] = plus_product(low[0], _mm256_and_si256(excess, splat(MASK)), splat(977));
        low[1] = plus_product(
            _mm256_add_epi64(low[1], _mm256_slli_epi64::<3>(excess)),
            _mm256_srli_epi64::<29>(excess),
            splat(977),
        );
        unrolled!(limb in [0 1 2 3 4 5 6 7] { carry(&mut low, limb) });
        Tight(low)
    }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use rand::RngExt;

    use super::*;
    use crate::cpu::Avx2;
    use crate::dsa::curves::{p256, secp256k1};
    use crate::testing::{big, rng, skipped};

    fn words(limbs: &Vectors) -> [u64; 9] {
        // SAFETY: a vector is four words.
        limbs.map(|limb| unsafe { transmute::<__m256i, [u64; 4]>(limb) }[2])
    }

    fn value(limbs: &Vectors) -> BigUint {
        words(limbs).iter().rev().fold(BigUint::ZERO, |sum, &limb| (sum << WIDTH) + limb)
    }

    #[target_feature(enable = "avx2")]
    fn keeps_its_bounds<M: Modulus<4>>() {
        let (mut rng, p) = (rng(5), big(&M::P));
        let radix = BigUint::from(1u8) << if Lanes::<M, 4>::IS_P256 { 261 } else { 0 };
        // Every limb is zero, its greatest or random, and the top one as large as the value allows.
        let mut operand = |below: u64, times_p: u32| {
            let style = rng.random_range(0..4);
            let mut pick = |most: u64| {
                [most, 0, rng.random_range(0..=most)]
                    [if style < 3 { style } else { rng.random_range(0..3) }]
            };
            let mut limbs = [(); 9].map(|()| splat(pick(below - 1)));
            limbs[8] = splat(0);
            limbs[8] =
                splat(pick(((&p * times_p - value(&limbs)) >> (8 * WIDTH)).try_into().unwrap()));
            limbs
        };
        let check = |Tight(result): Tight, times: &BigUint, expected: BigUint| {
            assert!(
                words(&result)[..8].iter().all(|&limb| limb <= MASK) && value(&result) <= &p * 4u8
            );
            assert_eq!(value(&result) * times % &p, expected % &p);
            assert_eq!(big(&Lanes::<M, 4>::extract(&result, 2).0), value(&result) % &p);
        };
        // The opposite of zero has the largest limbs of any coordinate.
        let Coordinate(opposite) = Lanes::<M, 4>::load_y([&Residue::ZERO; 4], [true; 4]);
        assert!(words(&opposite).iter().all(|limb| *limb <= (1 << 30) - 2));
        assert!(
            words(&opposite)[..8].iter().all(|limb| *limb >= MASK) && value(&opposite) == &p * 8u8
        );
        for _ in 0..20_000 {
            let (a, loose) = (Tight(operand(1 << 29, 4)), Difference(operand(5 << 29, 24)));
            let (x, y) =
                (Coordinate(operand((1 << 30) - 1, 8)), Coordinate(operand((1 << 30) - 1, 8)));
            check(
                Lanes::<M, 4>::times_difference(&a, &loose),
                &radix,
                value(&a.0) * value(&loose.0),
            );
            check(Lanes::<M, 4>::square(&a), &radix, value(&a.0).pow(2));
            check(
                Lanes::<M, 4>::less(&a, [&x, &y]),
                &1u8.into(),
                value(&a.0) + &p * 16u8 - value(&x.0) - value(&y.0),
            );
            let Difference(difference) = Lanes::<M, 4>::difference(&x, &y);
            assert!(words(&difference).iter().all(|&limb| limb < 5 << 29));
            assert_eq!(value(&difference) + value(&y.0), value(&x.0) + &p * 16u8);
        }
    }

    #[test]
    fn the_largest_operands_agree_with_big_integers() {
        if Avx2::detect().is_none() {
            return skipped("the AVX2 kernels of ECDSA");
        }
        // SAFETY: the processor has AVX2.
        unsafe {
            (keeps_its_bounds::<p256::Parameters>(), keeps_its_bounds::<secp256k1::Parameters>())
        };
    }
}
