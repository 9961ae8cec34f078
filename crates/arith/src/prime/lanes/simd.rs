//! Vectors of 64-bit words, in AVX2 or in AVX-512F.
//!
//! # Safety
//!
//! Every operation takes a token, so the processor has its instructions. Only
//! [`plus_word_product`](Simd::plus_word_product) touches memory, and reads one element of an array
//! at an index that it has checked.
#![allow(unsafe_code)]

use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

use crate::cpu::{Avx2, Avx512};

/// The greatest of all [`Simd::LANES`].
pub(super) const MOST_LANES: usize = 8;

/// The operations on one kind of vector. They are fast only within [`run`](Self::run).
pub(super) trait Simd: Copy + 'static {
    type Vector: Copy;

    const LANES: usize;

    /// Calls `work`, which should be inlined, from a function that is compiled for these vectors.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    fn splat(self, word: u64) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The lowest so many bits.
    fn low(self, a: Self::Vector, bits: usize) -> Self::Vector;
    fn up(self, a: Self::Vector, bits: usize) -> Self::Vector;
    fn down(self, a: Self::Vector, bits: usize) -> Self::Vector;
    fn down_signed(self, a: Self::Vector, bits: usize) -> Self::Vector;

    /// `marked` in the lanes whose bit is set, and else `other`.
    fn select(self, lanes: u8, marked: Self::Vector, other: Self::Vector) -> Self::Vector;

    /// `a · b` on the low 32 bits of each.
    fn product(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `sum + a · b`, likewise.
    fn plus_product(self, sum: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// `sum + a · b[I]`, without a register for `b[I]`.
    fn plus_word_product<const I: usize, const L: usize>(
        self,
        sum: Self::Vector,
        a: Self::Vector,
        b: &[Self::Vector; L],
    ) -> Self::Vector;

    /// Four words of each lane, as one vector for each word.
    fn gather(self, row: impl Fn(usize) -> [u64; 4]) -> [Self::Vector; 4];

    /// The inverse of [`gather`](Self::gather).
    fn scatter(self, words: [Self::Vector; 4], row: impl FnMut(usize, [u64; 4]));
}

/// What differs in names alone. Products are assembly, because the compiler makes three of the
/// intrinsic when it loses track of the low halves, and reorders them until it runs out of registers.
macro_rules! common_operations {
    ($feature:literal, $vector:ty, $register:ident, $splat:ident, $add:ident, $sub:ident, $or:ident, $and:ident, $up:ident, $down:ident) => {
        type Vector = $vector;

        const LANES: usize = size_of::<$vector>() / 8;

        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            // The token's own method.
            Self::run(self, work)
        }

        #[inline(always)]
        fn splat(self, word: u64) -> $vector {
            // SAFETY: see the module's documentation.
            unsafe { $splat(word as i64) }
        }

        #[inline(always)]
        fn add(self, a: $vector, b: $vector) -> $vector {
            // SAFETY: see the module's documentation.
            unsafe { $add(a, b) }
        }

        #[inline(always)]
        fn sub(self, a: $vector, b: $vector) -> $vector {
            // SAFETY: see the module's documentation.
            unsafe { $sub(a, b) }
        }

        #[inline(always)]
        fn or(self, a: $vector, b: $vector) -> $vector {
            // SAFETY: see the module's documentation.
            unsafe { $or(a, b) }
        }

        #[inline(always)]
        fn low(self, a: $vector, bits: usize) -> $vector {
            // SAFETY: see the module's documentation.
            unsafe { $and(a, self.splat((1 << bits) - 1)) }
        }

        #[inline(always)]
        fn up(self, a: $vector, bits: usize) -> $vector {
            // SAFETY: see the module's documentation.
            unsafe { $up(a, self.splat(bits as u64)) }
        }

        #[inline(always)]
        fn down(self, a: $vector, bits: usize) -> $vector {
            // SAFETY: see the module's documentation.
            unsafe { $down(a, self.splat(bits as u64)) }
        }

        #[inline(always)]
        fn product(self, a: $vector, b: $vector) -> $vector {
            #[inline]
            #[target_feature(enable = $feature)]
            fn with_feature(a: $vector, b: $vector) -> $vector {
                let product;
                // SAFETY: see the module's documentation.
                unsafe {
                    asm!(
                        "vpmuludq {}, {}, {}",
                        lateout($register) product, in($register) a, in($register) b,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                product
            }
            // SAFETY: see the module's documentation.
            unsafe { with_feature(a, b) }
        }

        #[inline(always)]
        fn plus_product(self, sum: $vector, a: $vector, b: $vector) -> $vector {
            #[inline]
            #[target_feature(enable = $feature)]
            fn with_feature(mut sum: $vector, a: $vector, b: $vector) -> $vector {
                // SAFETY: see the module's documentation.
                unsafe {
                    asm!(
                        "vpmuludq {product}, {a}, {b}", "vpaddq {sum}, {sum}, {product}",
                        sum = inout($register) sum, product = lateout($register) _,
                        a = in($register) a, b = in($register) b,
                        options(pure, nomem, nostack, preserves_flags),
                    );
                }
                sum
            }
            // SAFETY: see the module's documentation.
            unsafe { with_feature(sum, a, b) }
        }

        #[inline(always)]
        fn plus_word_product<const I: usize, const L: usize>(
            self,
            sum: $vector,
            a: $vector,
            b: &[$vector; L],
        ) -> $vector {
            #[inline]
            #[target_feature(enable = $feature)]
            fn with_feature<const I: usize, const L: usize>(
                mut sum: $vector,
                a: $vector,
                b: &[$vector; L],
            ) -> $vector {
                assert!(I < L);
                // SAFETY: see the module's documentation.
                unsafe {
                    asm!(
                        "vpmuludq {product}, {a}, [{b} + {offset}]", "vpaddq {sum}, {sum}, {product}",
                        sum = inout($register) sum, product = lateout($register) _,
                        a = in($register) a, b = in(reg) b, offset = const I * size_of::<$vector>(),
                        options(pure, readonly, nostack, preserves_flags),
                    );
                }
                sum
            }
            // SAFETY: see the module's documentation.
            unsafe { with_feature::<I, L>(sum, a, b) }
        }
    };
}

impl Simd for Avx2 {
    common_operations!(
        "avx2",
        __m256i,
        ymm_reg,
        _mm256_set1_epi64x,
        _mm256_add_epi64,
        _mm256_sub_epi64,
        _mm256_or_si256,
        _mm256_and_si256,
        _mm256_sllv_epi64,
        _mm256_srlv_epi64
    );

    #[inline(always)]
    fn down_signed(self, a: __m256i, bits: usize) -> __m256i {
        self.sub(self.down(self.add(a, self.splat(1 << 63)), bits), self.splat(1 << 63 >> bits))
    }

    #[inline(always)]
    fn select(self, lanes: u8, marked: __m256i, other: __m256i) -> __m256i {
        // SAFETY: see the module's documentation.
        unsafe {
            let bits = _mm256_set_epi64x(8, 4, 2, 1);
            let mask = _mm256_cmpeq_epi64(_mm256_and_si256(self.splat(lanes.into()), bits), bits);
            _mm256_blendv_epi8(other, marked, mask)
        }
    }

    #[inline(always)]
    fn gather(self, row: impl Fn(usize) -> [u64; 4]) -> [__m256i; 4] {
        // SAFETY: any four words are a vector.
        let rows =
            unsafe { transmute::<[[u64; 4]; 4], [__m256i; 4]>([row(0), row(1), row(2), row(3)]) };
        transpose_256(self, rows)
    }

    #[inline(always)]
    fn scatter(self, words: [__m256i; 4], mut row: impl FnMut(usize, [u64; 4])) {
        // SAFETY: a vector is four words.
        let rows = unsafe { transmute::<[__m256i; 4], [[u64; 4]; 4]>(transpose_256(self, words)) };
        for (lane, words) in rows.into_iter().enumerate() {
            row(lane, words);
        }
    }
}

#[inline(always)]
fn transpose_256(_: Avx2, [a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    // SAFETY: see the module's documentation.
    unsafe {
        let (even, odd) = (
            [_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d)],
            [_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d)],
        );
        [
            _mm256_permute2x128_si256::<0x20>(even[0], even[1]),
            _mm256_permute2x128_si256::<0x20>(odd[0], odd[1]),
            _mm256_permute2x128_si256::<0x31>(even[0], even[1]),
            _mm256_permute2x128_si256::<0x31>(odd[0], odd[1]),
        ]
    }
}

impl Simd for Avx512 {
    common_operations!(
        "avx512f",
        __m512i,
        zmm_reg,
        _mm512_set1_epi64,
        _mm512_add_epi64,
        _mm512_sub_epi64,
        _mm512_or_si512,
        _mm512_and_si512,
        _mm512_sllv_epi64,
        _mm512_srlv_epi64
    );

    #[inline(always)]
    fn down_signed(self, a: __m512i, bits: usize) -> __m512i {
        // SAFETY: see the module's documentation.
        unsafe { _mm512_srav_epi64(a, self.splat(bits as u64)) }
    }

    #[inline(always)]
    fn select(self, lanes: u8, marked: __m512i, other: __m512i) -> __m512i {
        // SAFETY: see the module's documentation.
        unsafe { _mm512_mask_blend_epi64(lanes, other, marked) }
    }

    #[inline(always)]
    fn gather(self, row: impl Fn(usize) -> [u64; 4]) -> [__m512i; 4] {
        let pairs = [
            join(self, row(0), row(4)),
            join(self, row(1), row(5)),
            join(self, row(2), row(6)),
            join(self, row(3), row(7)),
        ];
        transpose_halves(self, pairs)
    }

    #[inline(always)]
    fn scatter(self, words: [__m512i; 4], mut row: impl FnMut(usize, [u64; 4])) {
        // SAFETY: a vector is twice four words.
        let pairs =
            unsafe { transmute::<[__m512i; 4], [[[u64; 4]; 2]; 4]>(transpose_halves(self, words)) };
        for (lane, [low, high]) in pairs.into_iter().enumerate() {
            row(lane, low);
            row(lane + 4, high);
        }
    }
}

#[inline(always)]
fn join(_: Avx512, low: [u64; 4], high: [u64; 4]) -> __m512i {
    // SAFETY: see the module's documentation. Any four words are a vector.
    unsafe {
        let [low, high] = transmute::<[[u64; 4]; 2], [__m256i; 2]>([low, high]);
        _mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high)
    }
}

/// Transposes the low halves of the vectors, and their high halves.
#[inline(always)]
fn transpose_halves(_: Avx512, [a, b, c, d]: [__m512i; 4]) -> [__m512i; 4] {
    // SAFETY: see the module's documentation.
    unsafe {
        let (even, odd) = (
            [_mm512_unpacklo_epi64(a, b), _mm512_unpacklo_epi64(c, d)],
            [_mm512_unpackhi_epi64(a, b), _mm512_unpackhi_epi64(c, d)],
        );
        let first = _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13);
        let second = _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15);
        [
            _mm512_permutex2var_epi64(even[0], first, even[1]),
            _mm512_permutex2var_epi64(odd[0], first, odd[1]),
            _mm512_permutex2var_epi64(even[0], second, even[1]),
            _mm512_permutex2var_epi64(odd[0], second, odd[1]),
        ]
    }
}
