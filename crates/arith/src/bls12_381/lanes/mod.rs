//! Independent computations side by side: eight with AVX-512 IFMA, or four square roots with AVX2.
//!
//! These functions are the only way into the kernels. Each checks the processor, does the work that
//! fills enough lanes to pay, and leaves the rest to its caller's portable code.
#![allow(unsafe_code)]

mod avx2;
mod fp;
mod fp12;
mod fp2;
mod limbs;
mod miller;
mod points;
mod power;
#[cfg(test)]
mod tests;

use super::{Fp, Fp2, Fp12};
use crate::cpu::{Avx2, Ifma};
use crate::{Affine, Field, Jacobian, Ring};

const LANES: usize = 8;

/// A vector takes as long as two or three single values.
const FEWEST_LANES: usize = 3;

/// Eight elements of a field. A value exists only on a processor that has the instructions.
pub(super) trait Lanes: Ring {
    type Element: Field;

    /// Takes the limbs as they are, which gives each element times 2⁻³².
    fn load_unscaled(cpu: Ifma, elements: [&Self::Element; LANES]) -> Self;
    /// The inverse of [`load_unscaled`](Self::load_unscaled).
    fn store_unscaled(self) -> [Self::Element; LANES];
    /// The product with 2³², or with 2⁻³².
    fn rescale(self, up: bool) -> Self;
    /// `other` in the lanes whose bit is set.
    fn blend(self, mask: u8, other: Self) -> Self;

    #[inline(always)]
    fn load(cpu: Ifma, elements: [&Self::Element; LANES]) -> Self {
        Self::load_unscaled(cpu, elements).rescale(true)
    }

    #[inline(always)]
    fn store(self) -> [Self::Element; LANES] {
        self.rescale(false).store_unscaled()
    }
}

/// A field that has a vector form.
pub(super) trait Vectorised: Field {
    type Lanes: Lanes<Element = Self>;
}

impl Vectorised for Fp {
    type Lanes = fp::FpLanes;
}

impl Vectorised for Fp2 {
    type Lanes = fp2::Fp2Lanes;
}

/// A part of each of up to eight items. The last item also fills the spare lanes.
#[inline(always)]
fn spread<'a, T, U>(items: &'a [T], part: impl Fn(&'a T) -> &'a U) -> [&'a U; LANES] {
    std::array::from_fn(|lane| part(&items[lane.min(items.len() - 1)]))
}

/// How many of `count` values make vectors with at least `fewest` of their `width` lanes in use.
fn share(count: usize, width: usize, fewest: usize) -> usize {
    let spare = count % width;
    if spare < fewest { count - spare } else { count }
}

/// The token, and how many of `count` values the IFMA kernels take.
fn ifma_share(count: usize) -> Option<(Ifma, usize)> {
    Ifma::detect().map(|cpu| (cpu, share(count, LANES, FEWEST_LANES)))
}

/// Whether the IFMA kernels would take any of `count` values.
pub(super) fn pay_off_for(count: usize) -> bool {
    ifma_share(count).is_some_and(|(_, taken)| taken > 0)
}

/// Runs `kernel` on the vectors that pay, and returns the other values.
fn in_place<T>(
    values: &mut [T],
    width: usize,
    fewest: usize,
    kernel: impl FnMut(&mut [T]),
) -> &mut [T] {
    let (taken, rest) = values.split_at_mut(share(values.len(), width, fewest));
    taken.chunks_mut(width).for_each(kernel);
    rest
}

/// Raises values to the power `(p + 1) / 4`, and returns those that it left alone.
pub(super) fn roots_up_to_sign(mut values: &mut [Fp]) -> &mut [Fp] {
    if let Some(cpu) = Ifma::detect() {
        // SAFETY: the token proves the instructions.
        values = in_place(values, LANES, avx2::LANES + 1, |vector| unsafe {
            fp::roots_up_to_sign(cpu, vector)
        });
    }
    let Some(cpu) = Avx2::detect() else { return values };
    in_place(values, avx2::LANES, 2, |vector| avx2::roots_up_to_sign(cpu, vector))
}

/// Raises cyclotomic values to the power `|z|`, and returns those that it left alone.
pub(super) fn power_z_magnitude(values: &mut [Fp12]) -> &mut [Fp12] {
    let Some(cpu) = Ifma::detect() else { return values };
    // SAFETY: the token proves the instructions.
    in_place(values, LANES, FEWEST_LANES, |vector| unsafe { fp12::power_z_magnitude(cpu, vector) })
}

/// Horner's rule for the first so many sums. A result with `z = 0` means nothing.
pub(super) fn horner<F: Vectorised>(
    sums: &[&[Affine<F>]],
    width: usize,
    a: Option<F>,
) -> Vec<Jacobian<F>> {
    let Some((cpu, taken)) = ifma_share(sums.len()) else { return Vec::new() };
    // SAFETY: the token proves the instructions.
    let vector = |sums| unsafe { points::horner::<F::Lanes>(cpu, sums, width, a) };
    sums[..taken].chunks(LANES).flat_map(vector).take(taken).collect()
}

/// `|z|·P` for the first so many points of a curve with `a = 0`. A result with `z = 0` means nothing.
pub(super) fn times_z_magnitude<F: Vectorised>(points: &[Jacobian<F>]) -> Vec<Jacobian<F>> {
    let Some((cpu, taken)) = ifma_share(points.len()) else { return Vec::new() };
    let mut products = points[..taken].to_vec();
    for vector in products.chunks_mut(LANES) {
        // SAFETY: the token proves the instructions.
        unsafe { points::times_z_magnitude::<F::Lanes>(cpu, vector) };
    }
    products
}

/// Adds the pairs whose points are finite with different `x`, and returns the others.
pub(super) fn add_pairs<F: Vectorised>(
    points: &mut [Affine<F>],
    pairs: &[[u32; 2]],
) -> Option<Vec<[u32; 2]>> {
    let cpu = Ifma::detect().filter(|_| pairs.len() >= 2 * LANES)?;
    let (chords, others): (Vec<[u32; 2]>, _) = pairs.iter().partition(|&&[a, b]| {
        let (p, q) = (&points[a as usize], &points[b as usize]);
        p.x != q.x && !p.is_identity() && !q.is_identity()
    });
    if chords.len() < 2 * LANES {
        return None;
    }
    // SAFETY: the token proves the instructions.
    unsafe { points::add_chords::<F::Lanes>(cpu, points, &chords) };
    Some(others)
}

/// The Miller value of each list of pairs of members, none of them the identity.
pub(super) fn miller_loops(products: &[Vec<miller::Pair<'_>>]) -> Option<Vec<Fp12>> {
    let cpu = Ifma::detect().filter(|_| products.iter().flatten().count() > FEWEST_LANES)?;
    // SAFETY: the token proves the instructions.
    Some(unsafe { miller::loops(cpu, products) })
}
