//! Curve operations side by side.

use super::{LANES, Lanes, spread};
use crate::bls12_381::z_bits;
use crate::cpu::Ifma;
use crate::weierstrass::Chord;
use crate::{Affine, Field, Jacobian};

/// Multiplies up to eight points by `|z|`. A lane that meets an exception ends with `z = 0`.
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn times_z_magnitude<L: Lanes>(cpu: Ifma, points: &mut [Jacobian<L::Element>]) {
    let base = Jacobian {
        x: L::load(cpu, spread(points, |point| &point.x)),
        y: L::load(cpu, spread(points, |point| &point.y)),
        z: L::load(cpu, spread(points, |point| &point.z)),
    };
    let mut product = base;
    for bit in z_bits() {
        product = product.double(None);
        if bit {
            product = Chord::between(&product, &base).finish();
        }
    }
    points.copy_from_slice(&store(&product)[..points.len()]);
}

#[inline(always)]
fn store<L: Lanes>(points: &Jacobian<L>) -> [Jacobian<L::Element>; LANES] {
    let (x, y, z) = (points.x.store(), points.y.store(), points.z.store());
    std::array::from_fn(|lane| Jacobian { x: x[lane], y: y[lane], z: z[lane] })
}

#[inline(always)]
fn blend<L: Lanes>(points: &Jacobian<L>, mask: u8, others: &Jacobian<L>) -> Jacobian<L> {
    let [x, y, z] = [(points.x, others.x), (points.y, others.y), (points.z, others.z)];
    Jacobian { x: x.0.blend(mask, x.1), y: y.0.blend(mask, y.1), z: z.0.blend(mask, z.1) }
}

/// `Σ 2^(width·i)·points[i]` for up to eight lists of one length. A lane that meets an exception,
/// or no point at all, ends with `z = 0`.
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn horner<L: Lanes>(
    cpu: Ifma,
    lists: &[&[Affine<L::Element>]],
    width: usize,
    a: Option<L::Element>,
) -> [Jacobian<L::Element>; LANES] {
    let splat = |value: L::Element| L::load(cpu, [&value; LANES]);
    let (zero, one, a) = (splat(L::Element::ZERO), splat(L::Element::ONE), a.map(splat));
    let (mut sum, mut started) = (Jacobian { x: zero, y: zero, z: zero }, 0u8);
    for place in (0..lists[0].len()).rev() {
        for _ in 0..if started == 0 { 0 } else { width } {
            sum = sum.double(a);
        }
        let points = spread(lists, |list| &list[place]);
        let finite: u8 = (0..LANES).map(|lane| u8::from(!points[lane].is_identity()) << lane).sum();
        let x = L::load(cpu, points.map(|point| &point.x));
        let y = L::load(cpu, points.map(|point| &point.y));
        sum = blend(&sum, finite & started, &Chord::to_affine(&sum, &Affine { x, y }).finish());
        sum = blend(&sum, finite & !started, &Jacobian { x, y, z: one });
        started |= finite;
    }
    store(&sum)
}

/// The vector twin of `add_affine_pairs`, for pairs of finite points with different `x`.
///
/// Coordinates stay scaled by 2⁻³², as they are loaded. A slope is a ratio and so is unaffected,
/// and only its square needs rescaling.
#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn add_chords<L: Lanes>(
    cpu: Ifma,
    points: &mut [Affine<L::Element>],
    pairs: &[[u32; 2]],
) {
    let load = |points: &[Affine<L::Element>], vector: &[[u32; 2]], side: usize| {
        let chosen = spread(vector, |pair| &points[pair[side] as usize]);
        let x = L::load_unscaled(cpu, chosen.map(|point| &point.x));
        Affine { x, y: L::load_unscaled(cpu, chosen.map(|point| &point.y)) }
    };
    let mut slopes = Vec::with_capacity(pairs.len().div_ceil(LANES));
    let mut product = L::load(cpu, [&L::Element::ONE; LANES]);
    for vector in pairs.chunks(LANES) {
        let (p, q) = (load(points, vector, 0), load(points, vector, 1));
        let run = q.x - p.x;
        slopes.push(((q.y - p.y) * product, run));
        product = product * run;
    }
    let mut inverses = product.store();
    L::Element::invert_all(&mut inverses);
    let mut inverse = L::load(cpu, inverses.each_ref());
    for (vector, (scaled_rise, run)) in pairs.chunks(LANES).zip(&slopes).rev() {
        let slope = *scaled_rise * inverse;
        inverse = inverse * *run;
        let p = load(points, vector, 0);
        let x = slope.square().rescale(false) - p.x.double() - *run;
        let (x, y) = (x.store_unscaled(), (slope * (p.x - x) - p.y).store_unscaled());
        for (lane, &[sum, _]) in vector.iter().enumerate() {
            points[sum as usize] = Affine { x: x[lane], y: y[lane] };
        }
    }
}
