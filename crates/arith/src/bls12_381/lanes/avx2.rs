//! Square roots of four elements of Fp at a time, for processors without IFMA.
//!
//! An element is fourteen limbs of 28 bits, times 2³⁹², and below `2p`. A product is below
//! `4p² / 2³⁹² + p < 2p` again, and a column sums at most 28 products of 56 bits and a carry.
//!
//! Each row adds one limb's products to the columns, cancels the lowest column with a multiple of
//! `p`, and moves the others down. The fourteen columns, the row's factor and one product fill the
//! sixteen registers exactly, which is why this is assembly.

use std::arch::asm;

use super::power::root_power;
use crate::bls12_381::Fp;
use crate::bls12_381::fp::{MODULUS, minus_modulus, regroup, shift_modulo};
use crate::cpu::Avx2;

pub(super) const LANES: usize = 4;
const MASK: u64 = (1 << 28) - 1;

/// Limb `i` of lane `j` is at `[i][j]`.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Vectors<const N: usize>([[u64; LANES]; N]);

type Limbs = Vectors<14>;

/// The limbs of `p`, then `-1 / p mod 2²⁸`, then the mask of a limb.
static CONSTANTS: Vectors<16> = {
    let limbs: [u64; 14] = regroup(&MODULUS, 64, 28);
    let (mut constants, mut limb) = ([[MASK; LANES]; 16], 0);
    while limb < 14 {
        constants[limb] = [limbs[limb]; LANES];
        limb += 1;
    }
    constants[14] = [0xffc_fffd; LANES];
    Vectors(constants)
};

/// Repeats assembly for each limb, whose number it calls `\$index`.
macro_rules! each_limb {
    ($index:literal: $($line:expr),* $(,)?) => {
        concat!(".irp ", $index, ", 0,1,2,3,4,5,6,7,8,9,10,11,12,13\n", $($line, "\n",)* ".endr")
    };
}

/// Adds the factor in ymm14 times limb `$from` of `p` to that column, and moves it to `$to`.
macro_rules! move_down {
    ($($from:literal $to:literal),*) => {
        concat!($("vpmuludq ymm15, ymm14, [rdx + 32 * ", $from, "]\n",
                  "vpaddq ymm", $to, ", ymm", $from, ", ymm15\n"),*)
    };
}

/// A Montgomery product into `[rdi]`, whose row `\i` is given. `[rdx]` is [`CONSTANTS`].
macro_rules! product {
    ($($row:expr),* $(,)?) => {
        concat!(
            each_limb!("j": r"vpxor ymm\j, ymm\j, ymm\j"), "\n",
            each_limb!("i":
                $($row,)*
                "vpmuludq ymm14, ymm0, [rdx + 32 * 14]",
                "vpand ymm14, ymm14, [rdx + 32 * 15]",
                move_down!(0 0, 1 1),
                "vpsrlq ymm0, ymm0, 28",
                "vpaddq ymm0, ymm0, ymm1",
                move_down!(2 1, 3 2, 4 3, 5 4, 6 5, 7 6, 8 7, 9 8, 10 9, 11 10, 12 11, 13 12),
                "vpxor ymm13, ymm13, ymm13",
            ), "\n",
            "vpxor ymm15, ymm15, ymm15\n",
            each_limb!("j":
                r"vpaddq ymm\j, ymm\j, ymm15",
                r"vpsrlq ymm15, ymm\j, 28",
                r"vpand ymm\j, ymm\j, [rdx + 32 * 15]",
                r"vmovdqa [rdi + 32 * \j], ymm\j",
            ),
        )
    };
}

#[inline(never)]
fn multiply(_: Avx2, value: &mut Limbs, factor: &Limbs) {
    // SAFETY: the token proves the instructions. The code reads the three aligned arrays, writes
    // `value` alone, and declares every vector register as clobbered.
    unsafe {
        asm!(
            product!(
                r"vmovdqa ymm14, [rsi + 32 * \i]",
                each_limb!("j": r"vpmuludq ymm15, ymm14, [rdi + 32 * \j]", r"vpaddq ymm\j, ymm\j, ymm15"),
            ),
            "vzeroupper",
            in("rdi") value, in("rsi") factor, in("rdx") &CONSTANTS,
            clobber_abi("sysv64"), options(nostack),
        );
    }
}

#[inline(never)]
fn square(_: Avx2, value: &mut Limbs, times: usize) {
    if times == 0 {
        return;
    }
    // SAFETY: as in `multiply`. The loop counts `times` down to zero.
    unsafe {
        asm!(
            "2:",
            product!(
                r"vmovdqa ymm14, [rdi + 32 * \i]",
                "vpmuludq ymm15, ymm14, ymm14",
                r"vpaddq ymm\i, ymm\i, ymm15",
                "vpaddq ymm14, ymm14, ymm14",
                each_limb!("j":
                    r".if \j > \i",
                    r"vpmuludq ymm15, ymm14, [rdi + 32 * \j]",
                    r"vpaddq ymm\j, ymm\j, ymm15",
                    ".endif",
                ),
            ),
            "dec rcx",
            "jnz 2b",
            "vzeroupper",
            in("rdi") value, in("rdx") &CONSTANTS, inout("rcx") times => _,
            clobber_abi("sysv64"), options(nostack),
        );
    }
}

/// Raises up to four values to the power `(p + 1) / 4`.
pub(super) fn roots_up_to_sign(cpu: Avx2, values: &mut [Fp]) {
    // blst's form is times 2³⁸⁴.
    const UP: Fp = Fp::from_hex("100");
    const DOWN: Fp = Fp::from_montgomery(shift_modulo([1, 0, 0, 0, 0, 0], 384 - 8));
    let mut base = Vectors([[0; LANES]; 14]);
    for (lane, &value) in values.iter().enumerate() {
        let limbs: [u64; 14] = regroup(&(value * UP).0.l, 64, 28);
        base.0.iter_mut().zip(limbs).for_each(|(vector, limb)| vector[lane] = limb);
    }
    let power = root_power(
        &base,
        |value, times| square(cpu, value, times),
        |value, factor| multiply(cpu, value, factor),
    );
    for (lane, value) in values.iter_mut().enumerate() {
        let words = regroup(&power.0.map(|vector| vector[lane]), 28, 64);
        *value = Fp::from_montgomery(minus_modulus(words).unwrap_or(words)) * DOWN;
    }
}
