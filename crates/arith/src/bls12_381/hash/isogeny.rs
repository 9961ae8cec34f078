//! Evaluating an isogeny.

use crate::{Affine, Field, Jacobian};

/// The map `(x, y) → (x_numerator(x) / kernel(x)², y · y_numerator(x) / kernel(x)³)`.
pub(super) struct Isogeny<F: 'static> {
    pub(super) x_numerator: &'static [F],
    pub(super) y_numerator: &'static [F],
    pub(super) kernel: &'static [F],
}

impl<F: Field> Isogeny<F> {
    /// The denominators are those of Jacobian coordinates, so nothing is inverted, and points of
    /// the kernel get `z = 0` as they should.
    pub(super) fn apply(&self, points: &[Affine<F>]) -> Vec<Jacobian<F>> {
        let image = |point: &Affine<F>| {
            let at =
                |polynomial: &[F]| polynomial.iter().rfold(F::ZERO, |sum, &c| sum * point.x + c);
            let z = if point.is_identity() { F::ZERO } else { at(self.kernel) };
            Jacobian { x: at(self.x_numerator), y: point.y * at(self.y_numerator), z }
        };
        points.iter().map(image).collect()
    }
}
