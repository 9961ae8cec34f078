//! The simplified SWU map (RFC 9380, section 6.6.2), on many inputs at once.
//!
//! With `t = Z·u²` and `x₁ = (-b/a)(1 + 1/(t² + t))`, the curve's polynomial `g` has
//! `g(t·x₁) = t³·g(x₁)`. So if `g(x₁)` is no square, `t·u·√(Z·g(x₁))` is the `y` of `t·x₁`.

use super::Seed;
use crate::bls12_381::roots::Roots;
use crate::{Affine, Curve, Field, Group, Ring};

/// A curve with `ab ≠ 0` that RFC 9380 maps to.
pub(super) trait Sswu: Curve<Field: Roots> {
    const MINUS_B_OVER_A: Self::Field;

    /// The RFC's `hash_to_field`.
    fn field_elements(seed: &Seed) -> [Self::Field; 2];
    /// The RFC's `sgn0`.
    fn sign(value: Self::Field) -> bool;

    /// `map(u₀) + map(u₁)` for each seed.
    fn hash(seeds: &[&Seed]) -> Vec<Affine<Self::Field>> {
        let inputs: Vec<_> = seeds.iter().flat_map(|seed| Self::field_elements(seed)).collect();
        let mut points = Self::map(&inputs);
        let pairs: Vec<_> = (0..seeds.len() as u32).map(|seed| [2 * seed, 2 * seed + 1]).collect();
        Self::add_pairs(&mut points, &pairs);
        points.into_iter().step_by(2).collect()
    }

    fn map(inputs: &[Self::Field]) -> Vec<Affine<Self::Field>> {
        let z = Self::Field::NON_SQUARE;
        let ts: Vec<_> = inputs.iter().map(|u| z * u.square()).collect();
        let mut xs: Vec<_> = ts.iter().map(|&t| t.square() + t).collect();
        Self::Field::invert_all(&mut xs);
        for x in &mut xs {
            let factor = if x.is_zero() { -z.invert() } else { Self::Field::ONE + *x };
            *x = Self::MINUS_B_OVER_A * factor;
        }
        let roots = Self::Field::roots(&xs.iter().map(|&x| Self::y_squared(x)).collect::<Vec<_>>());
        let point = |index: usize| {
            let (u, t, x, root) = (inputs[index], ts[index], xs[index], roots[index]);
            let (x, y) = if root.is_exact { (x, root.value) } else { (t * x, t * u * root.value) };
            Affine { x, y: if Self::sign(y) == Self::sign(u) { y } else { -y } }
        };
        (0..inputs.len()).map(point).collect()
    }
}
