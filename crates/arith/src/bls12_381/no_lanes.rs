//! Stands in for the vector kernels on processors that have none: each leaves all its work undone.

use super::{Fp, Fp2, Fp12};
use crate::{Affine, Field, Jacobian};

pub(super) trait Vectorised: Field {}

impl Vectorised for Fp {}
impl Vectorised for Fp2 {}

pub(super) fn pay_off_for(_count: usize) -> bool {
    false
}

pub(super) fn roots_up_to_sign(values: &mut [Fp]) -> &mut [Fp] {
    values
}

pub(super) fn power_z_magnitude(values: &mut [Fp12]) -> &mut [Fp12] {
    values
}

pub(super) fn times_z_magnitude<F>(_points: &[Jacobian<F>]) -> Vec<Jacobian<F>> {
    Vec::new()
}

pub(super) fn add_pairs<F>(
    _points: &mut [Affine<F>],
    _pairs: &[[u32; 2]],
) -> Option<Vec<[u32; 2]>> {
    None
}

pub(super) fn horner<F>(_sums: &[&[Affine<F>]], _width: usize, _a: Option<F>) -> Vec<Jacobian<F>> {
    Vec::new()
}

pub(super) fn miller_loops(_products: &[Vec<(&Affine<Fp>, &Affine<Fp2>)>]) -> Option<Vec<Fp12>> {
    None
}
