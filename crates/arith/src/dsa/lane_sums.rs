//! Many sums of points on P-256 or secp256k1, four to a vector, one term of each in every round.
//!
//! Only chords are computed. They are wrong for two points with the same `x`, but then the product
//! of the round's denominators is zero, and all the sums are left to the complete formulas.
#![allow(unsafe_code)]

use crate::Affine;
use crate::cpu::{Avx2, prefetch};
use crate::prime::avx2::{Coordinate, Lanes};
use crate::prime::{Modulus, Residue};

type Term<'a, M, const N: usize> = (&'a Affine<Residue<M, N>>, bool);

/// Fewer sums would spend more on an inversion in every round than the vectors save.
const FEWEST: usize = 64;

/// Whether there is a kernel for this field and processor.
pub(super) fn token<M: Modulus<N>, const N: usize>() -> Option<Avx2> {
    Avx2::detect().filter(|_| Lanes::<M, N>::EXISTS)
}

/// What [`slab_sums`](crate::msm::slab_sums) gives, or `None`. No term may be the identity.
pub(super) fn sums<M: Modulus<N>, const N: usize>(
    terms: &[Term<'_, M, N>],
    bounds: &[usize],
) -> Option<Vec<Affine<Residue<M, N>>>> {
    if const { !Lanes::<M, N>::EXISTS } || bounds.len() <= FEWEST {
        return None;
    }
    let lists: Vec<_> = bounds.windows(2).map(|bounds| &terms[bounds[0]..bounds[1]]).collect();
    token::<M, N>().filter(|_| lists.iter().all(|list| list.len() >= 2))?;
    // SAFETY: the token shows that the processor has AVX2.
    unsafe { add_up(&lists) }
}

#[target_feature(enable = "avx2")]
fn add_up<M: Modulus<N>, const N: usize>(
    lists: &[&[Term<'_, M, N>]],
) -> Option<Vec<Affine<Residue<M, N>>>> {
    // A lane whose list has ended has been read off, and goes on adding its last term.
    let fours: Vec<[_; 4]> =
        lists.chunks(4).map(|four| std::array::from_fn(|lane| four[lane % four.len()])).collect();
    let term = |list: &[Term<'_, M, N>], round: usize| {
        (round.min(list.len() - 1), (round + 1).min(list.len() - 1))
    };
    let load = |four: &[&[Term<'_, M, N>]; 4], round: usize| -> [Coordinate; 2] {
        let mut terms = [four[0][0]; 4];
        for (chosen, list) in terms.iter_mut().zip(four) {
            let (now, next) = term(list, round);
            *chosen = list[now];
            prefetch(list[next].0);
        }
        let [(a, a_sign), (b, b_sign), (c, c_sign), (d, d_sign)] = terms;
        [
            Lanes::load_x([&a.x, &b.x, &c.x, &d.x]),
            Lanes::load_y([&a.y, &b.y, &c.y, &d.y], [a_sign, b_sign, c_sign, d_sign]),
        ]
    };
    let mut sums: Vec<_> = fours.iter().map(|four| load(four, 0)).collect();
    let (mut results, mut open) =
        (vec![Affine::IDENTITY; lists.len()], (0..fours.len()).collect::<Vec<_>>());
    // The other point's `x`, and the rise times the product of the runs before it.
    let mut chords = vec![(sums[0][0], Lanes::<M, N>::unit()); fours.len()];
    for round in 1.. {
        let mut product = Lanes::<M, N>::unit();
        for &four in &open {
            let ([px, py], [qx, qy]) = (&sums[four], load(&fours[four], round));
            chords[four] = (
                qx,
                Lanes::<M, N>::times_difference(&product, &Lanes::<M, N>::difference(&qy, py)),
            );
            product =
                Lanes::<M, N>::times_difference(&product, &Lanes::<M, N>::difference(&qx, px));
        }
        let mut inverse = Lanes::<M, N>::invert(&product)?;
        for &four in open.iter().rev() {
            let ([px, py], (qx, scaled_rise)) = (&sums[four], &chords[four]);
            let slope = Lanes::<M, N>::times(scaled_rise, &inverse);
            inverse = Lanes::<M, N>::times_difference(&inverse, &Lanes::<M, N>::difference(qx, px));
            let x = Lanes::<M, N>::less(&Lanes::<M, N>::square(&slope), [px, qx]).into();
            let y = Lanes::<M, N>::less(
                &Lanes::<M, N>::times_difference(&slope, &Lanes::<M, N>::difference(px, &x)),
                [py],
            );
            sums[four] = [x, y.into()];
            for (lane, result) in results[4 * four..].iter_mut().take(4).enumerate() {
                if fours[four][lane].len() == round + 1 {
                    let [x, y] = Lanes::point(&sums[four], lane);
                    *result = Affine { x, y };
                }
            }
        }
        open.retain(|&four| fours[four].iter().any(|list| list.len() > round + 1));
        if open.is_empty() {
            break;
        }
    }
    Some(results)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::dsa::curves::{p256, secp256k1};
    use crate::dsa::{DsaCurve, Prime, PrimeParameters};
    use crate::msm::slab_sums;
    use crate::testing::rng;
    use crate::{Field, Group};

    fn agree<P: PrimeParameters<4>>() {
        let mut rng = rng(6);
        // Among the points are those with the least and the greatest `x`.
        let small = std::iter::successors(Some(Residue::<P, 4>::ZERO), |&x| Some(x + Residue::ONE))
            .take(20);
        let random = (0..6000).map(|_| Residue::constant(&[(); 4].map(|()| rng.random())));
        let xs: Vec<_> =
            small.flat_map(|x| [x, -x - Residue::ONE]).chain(random).map(|x| (x, true)).collect();
        let points: Vec<_> = Prime::<P, 4>::decompress(&xs).into_iter().flatten().collect();
        for count in [FEWEST, 65, 66, 67, 300] {
            let (mut terms, mut bounds) = (Vec::new(), vec![0]);
            for list in 0..count {
                let (length, first) = (rng.random_range(1..40), &points[list % 20]);
                let others: Vec<_> = points[20..].sample(&mut rng, length).collect();
                terms.extend([first].into_iter().chain(others).map(|point| (point, rng.random())));
                bounds.push(terms.len());
            }
            let expected = token::<P, 4>().map(|_| slab_sums::<Prime<P, 4>>(&terms, &bounds));
            assert_eq!(sums(&terms, &bounds), expected);

            // A term that is the sum so far, or its opposite.
            let start =
                *bounds.windows(2).find(|list| list[1] > list[0] + 3).unwrap().first().unwrap();
            let so_far = slab_sums::<Prime<P, 4>>(&terms, &[start, start + 2])[0];
            for exceptional in [so_far, Prime::<P, 4>::negate(&so_far)] {
                let mut terms = terms.clone();
                terms[start + 2] = (&exceptional, false);
                assert_eq!(sums(&terms, &bounds), None);
            }
        }
    }

    #[test]
    fn lanes_agree_with_the_complete_formulas_or_decline() {
        agree::<p256::Parameters>();
        agree::<secp256k1::Parameters>();
    }
}
