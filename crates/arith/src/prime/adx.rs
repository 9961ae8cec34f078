//! Products of four and of six limbs with `mulx`, `adcx` and `adox`, which keep two carry chains.
//!
//! A product is formed whole and then reduced. Montgomery reduction works on its low half alone,
//! which comes out at most `p`; with the high half that is below `2p`.
//!
//! # Safety
//!
//! Every block here is sound for the same reasons:
//!
//! - It takes an [`Adx`] token, so the processor has its instructions.
//! - It has no branch, uses no stack, and declares every register that it changes.
//! - It touches memory only at fixed offsets within arrays that it is given by reference.
#![allow(unsafe_code)]

use std::arch::asm;

use super::{Modulus, Residue, portable};
use crate::cpu::Adx;
use crate::limbs::resize;

pub(super) const P256: [u64; 4] = [u64::MAX, 0xffff_ffff, 0, 0xffff_ffff_0000_0001];
pub(super) const P384: [u64; 6] =
    [0xffff_ffff, 0xffff_ffff << 32, !1, u64::MAX, u64::MAX, u64::MAX];

/// The product, by a kernel if there is one for this prime and processor.
#[inline(always)]
pub(super) fn product<M: Modulus<N>, const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    if const { N != 4 && N != 6 } {
        return portable::product::<M, N>(a, b);
    }
    match Adx::detect() {
        Some(token) if const { N == 4 } => {
            resize(&reduce_4::<M, N>(token, product_4(token, resize(&a), resize(&b))))
        }
        Some(token) if const { is(&M::P, &P384) } => {
            resize(&scalars(product_p384(token, &scalars(resize(&a)), &scalars(resize(&b)))))
        }
        _ => rarely(|| portable::product::<M, N>(scalars(a), scalars(b))),
    }
}

/// The square, by a kernel if there is one for this prime and processor.
#[inline(always)]
pub(super) fn square<M: Modulus<N>, const N: usize>(a: [u64; N]) -> [u64; N] {
    if const { N != 4 && N != 6 } {
        return portable::square::<M, N>(a);
    }
    match Adx::detect() {
        Some(token) if const { N == 4 } => {
            resize(&reduce_4::<M, N>(token, square_4(token, resize(&a))))
        }
        Some(token) if const { is(&M::P, &P384) } => {
            resize(&scalars(square_p384(token, &scalars(resize(&a)))))
        }
        _ => rarely(|| portable::square::<M, N>(scalars(a))),
    }
}

pub(super) const fn is(modulus: &[u64], known: &[u64]) -> bool {
    crate::limbs::bits(&crate::limbs::subtract::<9>(resize(modulus), &resize(known)).0) == 0
}

/// Makes the compiler handle each limb by itself. It would copy them as vectors, and a vector load
/// has to wait until the stores of its parts are complete.
#[inline(always)]
fn scalars<const N: usize>(mut limbs: [u64; N]) -> [u64; N] {
    for limb in &mut limbs {
        // SAFETY: there is no instruction.
        unsafe {
            asm!("/* {0} */", inout(reg) * limb, options(pure, nomem, nostack, preserves_flags))
        };
    }
    limbs
}

/// Keeps a call on the side from costing the usual path its registers.
#[inline(always)]
fn rarely<const N: usize>(call: impl FnOnce() -> [u64; N]) -> [u64; N] {
    #[cold]
    fn mark() {}
    mark();
    scalars(call())
}

/// Adds `rdx` times the limbs at `source` to a row of registers, whose top one it sets. The
/// carry and overflow flags come in as the carries of the two chains.
macro_rules! continue_row {
    ($source:ident, $($offset:literal: $low:ident $high:ident),*; $last:literal: $below:ident $top:ident) => {
        concat!(
            $(
                "mulx {hi}, {lo}, [{", stringify!($source), "} + ", $offset, "]\n",
                "adcx {", stringify!($low), "}, {lo}\n",
                "adox {", stringify!($high), "}, {hi}\n",
            )*
            "mulx {", stringify!($top), "}, {lo}, [{", stringify!($source), "} + ", $last, "]\n",
            "adcx {", stringify!($below), "}, {lo}\n",
            "mov {lo:e}, 0\n",
            "adox {", stringify!($top), "}, {lo}\n",
            "adc {", stringify!($top), "}, 0\n",
        )
    };
}

macro_rules! add_row_4 {
    ($source:ident, $t0:ident $t1:ident $t2:ident $t3:ident $t4:ident) => {
        concat!(
            "xor {lo:e}, {lo:e}\n",
            continue_row!($source, 0: $t0 $t1, 8: $t1 $t2, 16: $t2 $t3; 24: $t3 $t4),
        )
    };
}

/// Each row is a block of its own, so that the compiler can keep everything else in registers.
#[inline(always)]
fn product_4(_: Adx, a: [u64; 4], b: [u64; 4]) -> [u64; 8] {
    let mut t = [0; 8];
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            "mulx {t1}, {t0}, {a0}",
            "mulx {t2}, {lo}, {a1}", "add {t1}, {lo}",
            "mulx {t3}, {lo}, {a2}", "adc {t2}, {lo}",
            "mulx rdx, {lo}, {a3}", "adc {t3}, {lo}",
            "adc rdx, 0",
            a0 = in(reg) a[0], a1 = in(reg) a[1], a2 = in(reg) a[2], a3 = in(reg) a[3],
            t0 = out(reg) t[0], t1 = out(reg) t[1], t2 = out(reg) t[2], t3 = out(reg) t[3],
            lo = out(reg) _, inout("rdx") b[0] => t[4],
            options(pure, nomem, nostack),
        );
    }
    macro_rules! rows {
        ($($row:literal)*) => {$(
            // SAFETY: see the module's documentation.
            unsafe {
                asm!(
                    "xor {lo:e}, {lo:e}",
                    "mulx {hi}, {lo}, {a0}", "adcx {t0}, {lo}", "adox {t1}, {hi}",
                    "mulx {hi}, {lo}, {a1}", "adcx {t1}, {lo}", "adox {t2}, {hi}",
                    "mulx {hi}, {lo}, {a2}", "adcx {t2}, {lo}", "adox {t3}, {hi}",
                    "mulx {hi}, {lo}, {a3}", "adcx {t3}, {lo}",
                    "mov {lo:e}, 0", "adox {hi}, {lo}", "adc {hi}, 0",
                    a0 = in(reg) a[0], a1 = in(reg) a[1], a2 = in(reg) a[2], a3 = in(reg) a[3],
                    t0 = inout(reg) t[$row], t1 = inout(reg) t[$row + 1],
                    t2 = inout(reg) t[$row + 2], t3 = inout(reg) t[$row + 3],
                    hi = out(reg) t[$row + 4], lo = out(reg) _, in("rdx") b[$row],
                    options(pure, nomem, nostack),
                );
            }
        )*};
    }
    rows!(1 2 3);
    t
}

/// Forms the six mixed products, and doubles them on one chain while the other adds the squares.
#[inline(always)]
fn square_4(_: Adx, a: [u64; 4]) -> [u64; 8] {
    let mut t = [0; 8];
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            "mov rdx, {a0}",
            "mulx {t2}, {t1}, {a1}",
            "mulx {t3}, {lo}, {a2}", "add {t2}, {lo}",
            "mulx {t4}, {lo}, {a3}", "adc {t3}, {lo}",
            "mov rdx, {a3}",
            "mulx {t5}, {lo}, {a1}", "adc {t4}, {lo}",
            "mulx {t6}, {lo}, {a2}", "adc {t5}, {lo}",
            "adc {t6}, 0",
            "mov rdx, {a1}",
            "mulx rdx, {lo}, {a2}", "add {t3}, {lo}", "adc {t4}, rdx", "adc {t5}, 0", "adc {t6}, 0",
            "xor {lo:e}, {lo:e}",
            "mov rdx, {a0}", "mulx rdx, {a0}, rdx",
            "adcx {t1}, {t1}", "adox {t1}, rdx",
            "mov rdx, {a1}", "mulx rdx, {a1}, rdx",
            "adcx {t2}, {t2}", "adox {t2}, {a1}", "adcx {t3}, {t3}", "adox {t3}, rdx",
            "mov rdx, {a2}", "mulx rdx, {a2}, rdx",
            "adcx {t4}, {t4}", "adox {t4}, {a2}", "adcx {t5}, {t5}", "adox {t5}, rdx",
            "mov rdx, {a3}", "mulx {a3}, rdx, rdx",
            "adcx {t6}, {t6}", "adox {t6}, rdx", "adcx {a3}, {lo}", "adox {a3}, {lo}",
            a0 = inout(reg) a[0] => t[0], a1 = inout(reg) a[1] => _,
            a2 = inout(reg) a[2] => _, a3 = inout(reg) a[3] => t[7],
            t1 = out(reg) t[1], t2 = out(reg) t[2], t3 = out(reg) t[3],
            t4 = out(reg) t[4], t5 = out(reg) t[5], t6 = out(reg) t[6],
            lo = out(reg) _, out("rdx") _,
            options(pure, nomem, nostack),
        );
    }
    t
}

#[inline(always)]
fn reduce_4<M: Modulus<N>, const N: usize>(token: Adx, t: [u64; 8]) -> [u64; 4] {
    let p = const { &resize(&M::P) };
    match Residue::<M, N>::GAP {
        Some(gap) => {
            const { assert!(N != 4 || Residue::<M, N>::GAP.is_none() || M::P[N - 1] == u64::MAX) };
            fold_256(token, t, gap, p)
        }
        None if const { is(&M::P, &P256) } => reduce_p256(token, t),
        None => reduce_any_4(token, t, p, Residue::<M, N>::MINUS_INVERSE),
    }
}

/// Modulo `2^256 - gap`, folds the high half onto the low one, and then what that carries out.
#[inline(always)]
fn fold_256(_: Adx, mut t: [u64; 8], gap: u64, p: &[u64; 4]) -> [u64; 4] {
    let carry: u64;
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            "xor {zero:e}, {zero:e}",
            "mulx {t4}, {lo}, {t4}", "adcx {t0}, {lo}", "adox {t1}, {t4}",
            "mulx {t5}, {lo}, {t5}", "adcx {t1}, {lo}", "adox {t2}, {t5}",
            "mulx {t6}, {lo}, {t6}", "adcx {t2}, {lo}", "adox {t3}, {t6}",
            "mulx {t7}, {lo}, {t7}", "adcx {t3}, {lo}", "adox {t7}, {zero}",
            "adcx {t7}, {zero}",
            "mulx {t7}, {lo}, {t7}",
            "add {t0}, {lo}", "adc {t1}, {t7}", "adc {t2}, 0", "adc {t3}, 0", "sbb {zero}, 0",
            t0 = inout(reg) t[0], t1 = inout(reg) t[1], t2 = inout(reg) t[2], t3 = inout(reg) t[3],
            t4 = inout(reg) t[4] => _, t5 = inout(reg) t[5] => _,
            t6 = inout(reg) t[6] => _, t7 = inout(reg) t[7] => _,
            lo = out(reg) _, zero = out(reg) carry, in("rdx") gap,
            options(pure, nomem, nostack),
        );
    }
    // Random operands get here once in 2⁶⁴ times.
    if t[3] | carry == u64::MAX {
        return rarely(|| portable::reduce_once(resize(&t), carry != 0, p));
    }
    resize(&t)
}

/// Adds the high half to the reduced low one, and takes off the prime at `p` unless that borrows.
macro_rules! finish_4 {
    () => {
        "xor edx, edx
         add {t4}, {t0}\n adc {t5}, {t1}\n adc {t6}, {t2}\n adc {t7}, {t3}\n adc edx, 0
         mov {t0}, {t4}\n mov {t1}, {t5}\n mov {t2}, {t6}\n mov {t3}, {t7}
         sub {t0}, [{p}]\n sbb {t1}, [{p} + 8]\n sbb {t2}, [{p} + 16]\n sbb {t3}, [{p} + 24]
         sbb edx, 0
         cmovc {t0}, {t4}\n cmovc {t1}, {t5}\n cmovc {t2}, {t6}\n cmovc {t3}, {t7}"
    };
}

/// The factor of a round is its lowest limb, `m`, and `m·p + m` is `m·2^96 + m·p[3]·2^192`.
#[inline(always)]
fn reduce_p256(_: Adx, mut t: [u64; 8]) -> [u64; 4] {
    macro_rules! round {
        ($t0:ident $t1:ident $t2:ident $t3:ident) => {
            concat!(
                "mov rdx, {",
                stringify!($t0),
                "}\n",
                "mulx {",
                stringify!($t0),
                "}, {lo}, [{p} + 24]\n",
                "mov {hi}, rdx\n shl rdx, 32\n shr {hi}, 32\n",
                "add {",
                stringify!($t1),
                "}, rdx\n",
                "adc {",
                stringify!($t2),
                "}, {hi}\n",
                "adc {",
                stringify!($t3),
                "}, {lo}\n",
                "adc {",
                stringify!($t0),
                "}, 0\n",
            )
        };
    }
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            round!(t0 t1 t2 t3), round!(t1 t2 t3 t0), round!(t2 t3 t0 t1), round!(t3 t0 t1 t2),
            finish_4!(),
            t0 = inout(reg) t[0], t1 = inout(reg) t[1], t2 = inout(reg) t[2], t3 = inout(reg) t[3],
            t4 = inout(reg) t[4] => _, t5 = inout(reg) t[5] => _,
            t6 = inout(reg) t[6] => _, t7 = inout(reg) t[7] => _,
            p = in(reg) &P256, lo = out(reg) _, hi = out(reg) _, out("rdx") _,
            options(pure, readonly, nostack),
        );
    }
    resize(&t)
}

#[inline(always)]
fn reduce_any_4(_: Adx, mut t: [u64; 8], p: &[u64; 4], minus_inverse: u64) -> [u64; 4] {
    macro_rules! round {
        ($t0:ident $t1:ident $t2:ident $t3:ident) => {
            concat!(
                "mov rdx, {", stringify!($t0), "}\n imul rdx, {k}\n",
                add_row_4!(p, $t0 $t1 $t2 $t3 $t0),
            )
        };
    }
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            round!(t0 t1 t2 t3), round!(t1 t2 t3 t0), round!(t2 t3 t0 t1), round!(t3 t0 t1 t2),
            finish_4!(),
            t0 = inout(reg) t[0], t1 = inout(reg) t[1], t2 = inout(reg) t[2], t3 = inout(reg) t[3],
            t4 = inout(reg) t[4] => _, t5 = inout(reg) t[5] => _,
            t6 = inout(reg) t[6] => _, t7 = inout(reg) t[7] => _,
            p = in(reg) p, k = in(reg) minus_inverse, lo = out(reg) _, hi = out(reg) _, out("rdx") _,
            options(pure, readonly, nostack),
        );
    }
    resize(&t)
}

#[inline(never)]
fn product_p384(token: Adx, a: &[u64; 6], b: &[u64; 6]) -> [u64; 6] {
    /// Adds `a` times a limb of `b`, and stores the limb that is then complete.
    macro_rules! row {
        ($offset:literal, $t0:ident $t1:ident $t2:ident $t3:ident $t4:ident $t5:ident) => {
            concat!(
                "mov rdx, [{b} + ", $offset, "]\n xor {lo:e}, {lo:e}\n mulx {hi}, {lo}, [{a}]\n",
                "adcx {", stringify!($t0), "}, {lo}\n adox {", stringify!($t1), "}, {hi}\n",
                "mov [{low} + ", $offset, "], {", stringify!($t0), "}\n",
                continue_row!(a, 8: $t1 $t2, 16: $t2 $t3, 24: $t3 $t4, 32: $t4 $t5; 40: $t5 $t0),
            )
        };
    }
    let (mut low, mut high) = ([0u64; 6], [0u64; 6]);
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            row!(0, t0 t1 t2 t3 t4 t5), row!(8, t1 t2 t3 t4 t5 t0), row!(16, t2 t3 t4 t5 t0 t1),
            row!(24, t3 t4 t5 t0 t1 t2), row!(32, t4 t5 t0 t1 t2 t3), row!(40, t5 t0 t1 t2 t3 t4),
            t0 = inout(reg) high[0], t1 = inout(reg) high[1], t2 = inout(reg) high[2],
            t3 = inout(reg) high[3], t4 = inout(reg) high[4], t5 = inout(reg) high[5],
            a = in(reg) a, b = in(reg) b, low = in(reg) &mut low,
            lo = out(reg) _, hi = out(reg) _, out("rdx") _,
            options(nostack),
        );
    }
    reduce_p384(token, low, high)
}

/// As [`square_4`]. The low half waits in memory.
#[inline(never)]
fn square_p384(token: Adx, a: &[u64; 6]) -> [u64; 6] {
    /// Doubles two limbs, and adds the square of the limb of `a` at this offset.
    macro_rules! diagonal {
        ($offset:literal, $low:ident $high:ident) => {
            concat!(
                "mov rdx, [{a} + ",
                $offset,
                "]\n mulx {hi}, {lo}, rdx\n",
                "adcx {",
                stringify!($low),
                "}, {",
                stringify!($low),
                "}\n",
                "adox {",
                stringify!($low),
                "}, {lo}\n",
                "adcx {",
                stringify!($high),
                "}, {",
                stringify!($high),
                "}\n",
                "adox {",
                stringify!($high),
                "}, {hi}\n",
            )
        };
    }
    let (mut low, mut high) = ([0u64; 6], [0u64; 6]);
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            // Limb `i` of the square is in `t(i mod 6)`.
            "mov rdx, [{a}]",
            "mulx {t2}, {t1}, [{a} + 8]",
            "mulx {t3}, {lo}, [{a} + 16]", "add {t2}, {lo}",
            "mulx {t4}, {lo}, [{a} + 24]", "adc {t3}, {lo}",
            "mulx {t5}, {lo}, [{a} + 32]", "adc {t4}, {lo}",
            "mulx {t0}, {lo}, [{a} + 40]", "adc {t5}, {lo}", "adc {t0}, 0",
            "mov [{low} + 8], {t1}", "mov [{low} + 16], {t2}",
            "mov rdx, [{a} + 8]", "xor {lo:e}, {lo:e}",
            continue_row!(a, 16: t3 t4, 24: t4 t5, 32: t5 t0; 40: t0 t1),
            "mov [{low} + 24], {t3}", "mov [{low} + 32], {t4}",
            "mov rdx, [{a} + 16]", "xor {lo:e}, {lo:e}",
            continue_row!(a, 24: t5 t0, 32: t0 t1; 40: t1 t2),
            "mov [{low} + 40], {t5}",
            "mov rdx, [{a} + 24]", "xor {lo:e}, {lo:e}",
            continue_row!(a, 32: t1 t2; 40: t2 t3),
            "mov rdx, [{a} + 32]", "mulx {t4}, {lo}, [{a} + 40]", "add {t3}, {lo}", "adc {t4}, 0",
            "xor {t5:e}, {t5:e}",
            "mov {x}, [{low}]", "mov {y}, [{low} + 8]", diagonal!(0, x y),
            "mov [{low}], {x}", "mov [{low} + 8], {y}",
            "mov {x}, [{low} + 16]", "mov {y}, [{low} + 24]", diagonal!(8, x y),
            "mov [{low} + 16], {x}", "mov [{low} + 24], {y}",
            "mov {x}, [{low} + 32]", "mov {y}, [{low} + 40]", diagonal!(16, x y),
            "mov [{low} + 32], {x}", "mov [{low} + 40], {y}",
            diagonal!(24, t0 t1), diagonal!(32, t2 t3), diagonal!(40, t4 t5),
            t0 = out(reg) high[0], t1 = out(reg) high[1], t2 = out(reg) high[2],
            t3 = out(reg) high[3], t4 = out(reg) high[4], t5 = out(reg) high[5],
            a = in(reg) a, low = in(reg) &mut low,
            x = out(reg) _, y = out(reg) _, lo = out(reg) _, hi = out(reg) _, out("rdx") _,
            options(nostack),
        );
    }
    reduce_p384(token, low, high)
}

/// With `p = 2^384 - c`, a round of the reduction takes `m·c` off and puts `m` on top, where `m`
/// is the lowest limb times `2^32 + 1`. The limbs of `c` are `-p[0]`, `p[0]` and 1.
#[inline(always)]
fn reduce_p384(_: Adx, mut low: [u64; 6], high: [u64; 6]) -> [u64; 6] {
    macro_rules! round {
        ($t0:ident $t1:ident $t2:ident $t3:ident $t4:ident $t5:ident) => {
            concat!(
                "mov rdx, {",
                stringify!($t0),
                "}\n shl rdx, 32\n add rdx, {",
                stringify!($t0),
                "}\n",
                "mulx {c1}, {lo}, {minus_p0}\n mulx {c2}, {lo}, {p0}\n",
                "mov {",
                stringify!($t0),
                "}, rdx\n",
                "add {c1}, {lo}\n adc {c2}, rdx\n mov edx, 0\n adc edx, 0\n",
                "sub {",
                stringify!($t1),
                "}, {c1}\n",
                "sbb {",
                stringify!($t2),
                "}, {c2}\n",
                "sbb {",
                stringify!($t3),
                "}, rdx\n",
                "sbb {",
                stringify!($t4),
                "}, 0\n",
                "sbb {",
                stringify!($t5),
                "}, 0\n",
                "sbb {",
                stringify!($t0),
                "}, 0\n",
            )
        };
    }
    // SAFETY: see the module's documentation.
    unsafe {
        asm!(
            round!(t0 t1 t2 t3 t4 t5), round!(t1 t2 t3 t4 t5 t0), round!(t2 t3 t4 t5 t0 t1),
            round!(t3 t4 t5 t0 t1 t2), round!(t4 t5 t0 t1 t2 t3), round!(t5 t0 t1 t2 t3 t4),
            t0 = inout(reg) low[0], t1 = inout(reg) low[1], t2 = inout(reg) low[2],
            t3 = inout(reg) low[3], t4 = inout(reg) low[4], t5 = inout(reg) low[5],
            p0 = in(reg) P384[0], minus_p0 = in(reg) P384[0].wrapping_neg(),
            c1 = out(reg) _, c2 = out(reg) _, lo = out(reg) _, out("rdx") _,
            options(pure, nomem, nostack),
        );
    }
    let (sum, carry) = portable::add(low, &high);
    portable::reduce_once(sum, carry, &P384)
}
