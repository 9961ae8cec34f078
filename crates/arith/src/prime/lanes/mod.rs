//! The fields of P-256, P-384 and secp256k1 in four lanes of AVX2 or eight of AVX-512F.

mod convert;
mod field;
mod points;
mod simd;
#[cfg(test)]
mod tests;

use convert::Scale;
use field::Lanes;
use points::Points;
use simd::Simd;

use super::kernel::{Kernel, Walk};
use super::roots::power;
use super::{Modulus, Residue};
use crate::cpu::{Avx2, Avx512};

/// The widest kernel of this processor, for a prime that takes `L` limbs.
pub(crate) fn widest<M: Modulus<N>, const N: usize, const L: usize>()
-> Option<Box<dyn Kernel<Residue<M, N>>>> {
    match Avx512::detect() {
        Some(simd) => Some(Box::new(Lanes::<_, M, N, L>::new(simd))),
        None => Some(Box::new(Lanes::<_, M, N, L>::new(Avx2::detect()?))),
    }
}

impl<S: Simd, M: Modulus<N>, const N: usize, const L: usize> Kernel<Residue<M, N>>
    for Lanes<S, M, N, L>
{
    fn lanes(&self) -> usize {
        S::LANES
    }

    /// As measured on Skylake, where vectors gain least.
    fn gain(&self) -> f64 {
        S::LANES as f64 * if N == 4 { 0.22 } else { 0.36 } + 0.2
    }

    fn walk(&self) -> Box<dyn Walk<Residue<M, N>>> {
        Box::new(Points::new(*self))
    }

    fn roots_up_to_sign(&self, values: &mut [Residue<M, N>]) {
        let lanes = *self;
        // Two vectors at a time, so that one is multiplied while the other waits for its carries.
        for values in values.chunks_mut(2 * S::LANES) {
            let is_pair = values.len() > S::LANES;
            lanes.0.run(
                #[inline(always)]
                || {
                    let mut bases = [lanes.zero(); 2];
                    for (base, values) in bases.iter_mut().zip(values.chunks(S::LANES)) {
                        let last = values.len() - 1;
                        *base = lanes.load(|lane| &values[lane.min(last)], Self::shift(Scale::X));
                    }
                    let roots = power(
                        bases,
                        &Residue::<M, N>::root_exponent(),
                        #[inline(always)]
                        |[first, second]| {
                            first.set(lanes.square(first));
                            if is_pair {
                                second.set(lanes.square(second));
                            }
                        },
                        #[inline(always)]
                        |[first, second], factors| {
                            first.set(lanes.times(first, &factors[0]));
                            if is_pair {
                                second.set(lanes.times(second, &factors[1]));
                            }
                        },
                    );
                    for (root, values) in roots.iter().zip(values.chunks_mut(S::LANES)) {
                        let elements = lanes.store(root, Self::shift(Scale::Root));
                        values.copy_from_slice(&elements[..values.len()]);
                    }
                },
            );
        }
    }
}
