//! Additions, sums and multiples of points by a field's vector [`Kernel`].
//!
//! Sums and multiples decline when any of their steps does, and then the complete formulas do them
//! all again. That takes scalars chosen for it, and at worst adds the vectors' time to the plain one.

use crate::msm::Multiplier;
use crate::prime::{Kernel, Term};
use crate::{Affine, Field, Limbs};

/// Vectors have a dearer inversion in each step. These, over a kernel's gain, are enough to pay for it.
const FEWEST_PAIRS: f64 = 192.0;
const FEWEST_SUMS: f64 = 96.0;
/// A single addition also has to pay for converting two points and its result.
const LEAST_GAIN_FOR_PAIRS: f64 = 1.5;

/// The points that stay in the cache between the two passes of a step.
pub(super) const AT_ONCE: usize = 512;

/// The bits of a digit of [`multiples`], and how many positive ones there are.
const WIDTH: usize = 5;
pub(super) const ODD_DIGITS: usize = 1 << (WIDTH - 1);

/// Does those of [`Group::add_pairs`](crate::Group::add_pairs) that are chords, and returns the others.
pub(crate) fn add_pairs<F: Field>(
    kernel: &dyn Kernel<F>,
    points: &mut [Affine<F>],
    pairs: &[[u32; 2]],
) -> Option<Vec<[u32; 2]>> {
    let pays =
        kernel.gain() >= LEAST_GAIN_FOR_PAIRS && pairs.len() as f64 * kernel.gain() >= FEWEST_PAIRS;
    pays.then(|| add_chords(kernel, points, pairs))
}

fn add_chords<F: Field>(
    kernel: &dyn Kernel<F>,
    points: &mut [Affine<F>],
    pairs: &[[u32; 2]],
) -> Vec<[u32; 2]> {
    let (mut walk, mut others) = (kernel.walk(), Vec::new());
    let share = pairs.len().div_ceil(pairs.len().div_ceil(AT_ONCE));
    let (mut targets, mut sums) = (Vec::with_capacity(share), vec![Affine::IDENTITY; share]);
    for pairs in pairs.chunks(share) {
        let [mut left, mut right] = [(); 2].map(|()| Vec::with_capacity(share));
        targets.clear();
        for &[a, b] in pairs {
            let (p, q) = (&points[a as usize], &points[b as usize]);
            if p.x == q.x || p.is_identity() || q.is_identity() {
                others.push([a, b]);
            } else {
                left.push((p, false));
                right.push((q, false));
                targets.push(a as usize);
            }
        }
        walk.start(&left);
        walk.add(&right).expect("the points of each pair differ in x");
        walk.finish_last(&mut sums[..targets.len()]);
        targets.iter().zip(&sums).for_each(|(&target, &sum)| points[target] = sum);
    }
    others
}

/// What [`slab_sums`](crate::msm::slab_sums) gives, or `None`. No term may be the identity.
pub(super) fn sums<F: Field>(
    kernel: &dyn Kernel<F>,
    terms: &[Term<'_, F>],
    bounds: &[usize],
) -> Option<Vec<Affine<F>>> {
    let lists = bounds.windows(2).map(|bounds| &terms[bounds[0]..bounds[1]]);
    let mut open: Vec<_> = lists.zip(0..).filter(|(list, _)| !list.is_empty()).collect();
    if (open.len() as f64) * kernel.gain() < FEWEST_SUMS {
        return None;
    }
    // The lists that end first come last, so that those still open are always the first so many.
    open.sort_by_key(|(list, _)| std::cmp::Reverse(list.len()));
    let (mut walk, mut results) = (kernel.walk(), vec![Affine::IDENTITY; bounds.len() - 1]);
    let (mut of_round, mut ended) = (Vec::new(), Vec::new());
    for round in 0..open[0].0.len() {
        of_round.clear();
        of_round.extend(open.iter().map(|(list, _)| list[round]));
        if round == 0 {
            walk.start(&of_round)
        } else {
            walk.add(&of_round)?
        }

        let going_on = open.partition_point(|(list, _)| list.len() > round + 1);
        if going_on < open.len() {
            ended.resize(open.len() - going_on, Affine::IDENTITY);
            walk.finish_last(&mut ended);
            open.drain(going_on..).zip(&ended).for_each(|((_, place), &sum)| results[place] = sum);
        }
    }
    Some(results)
}

/// `Σ k·P` over the streams of each of `count` lanes, or `None`.
///
/// Vectors need a digit in the same places of every lane, so `multipliers` are odd and their digits
/// too. They come stream after stream, and so do `rows`, each stream with [`ODD_DIGITS`] rows.
pub(super) fn multiples<F: Field>(
    kernel: &dyn Kernel<F>,
    a_is_minus_three: bool,
    rows: &[Affine<F>],
    multipliers: &[Multiplier<impl Limbs>],
    count: usize,
) -> Option<Vec<Affine<F>>> {
    let digits = multipliers.iter().map(Multiplier::bits).max()?.div_ceil(WIDTH);
    let (mut walk, mut terms) = (kernel.walk(), Vec::new());
    for index in (0..digits).rev() {
        for (stream, multipliers) in multipliers.chunks(count).enumerate() {
            terms.clear();
            terms.extend(multipliers.iter().enumerate().map(|(lane, k)| {
                let digit = k.odd_digit(index, digits, WIDTH);
                let row = ODD_DIGITS * stream + digit.unsigned_abs() as usize / 2;
                (&rows[row * count + lane], digit < 0)
            }));
            if (index, stream) == (digits - 1, 0) { walk.start(&terms) } else { walk.add(&terms)? }
        }
        if index > 0 {
            (0..WIDTH).try_for_each(|_| walk.double(a_is_minus_three))?;
        }
    }
    let mut products = vec![Affine::IDENTITY; count];
    walk.finish_last(&mut products);
    Some(products)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::dsa::DsaCurve;
    use crate::dsa::curves::{P256, P384, Secp256k1};
    use crate::dsa::tests::{plain, random, scalars};
    use crate::dsa::variable::{FEWEST_LANES, multiply_each};
    use crate::msm::slab_sums;
    use crate::testing::{rng, skipped};
    use crate::weierstrass::add_affine_pairs;
    use crate::{Curve, Numbered, Ring};

    fn agree_or_decline<C: DsaCurve + Curve<Field = C::Base>>(fewest_declined: usize) {
        let Some(kernel) = C::kernel() else { return skipped("the vector kernels of ECDSA") };
        let mut rng = rng(8);
        let thirty_eight = C::Scalar::from_bytes(&[38]).unwrap();
        let awkward = [scalars::<C>(&mut rng), vec![thirty_eight, -thirty_eight]].concat();
        let ordinary: Vec<C::Scalar> = (0..FEWEST_LANES + 3).map(|_| random(&mut rng)).collect();
        let points: Vec<_> =
            ordinary.iter().map(|&k| plain::<C>(&C::GENERATOR, k.square())).collect();
        let expected: Vec<_> =
            points.iter().zip(&ordinary).map(|(p, &k)| plain::<C>(p, k)).collect();
        assert_eq!(C::multiply_in_lanes(&points, &ordinary), Some(expected.clone()));
        // The last addition has opposite points for zero, and on P-384 equal ones for 38.
        let mut declined = 0;
        for (lane, &k) in (0..points.len()).cycle().zip(&awkward) {
            let (mut scalars, mut expected) = (ordinary.clone(), expected.clone());
            (scalars[lane], expected[lane]) = (k, plain::<C>(&points[lane], k));
            let products = C::multiply_in_lanes(&points, &scalars);
            declined += usize::from(products.is_none());
            assert_eq!(products.unwrap_or_else(|| multiply_each::<C>(&points, &scalars)), expected);
        }
        assert!((fewest_declined..awkward.len() / 2).contains(&declined), "{declined}");

        let lone = [C::GENERATOR];
        for count in [128, 129, 131] {
            let (mut terms, mut bounds) = (Vec::new(), vec![0]);
            for list in 0..count {
                let length = if list == 0 { 9 } else { rng.random_range(0..40) };
                // The lane of a list that has ended takes another's terms, which its sum must not equal.
                let pool = if length == 1 { &lone[..] } else { &points };
                let chosen: Vec<_> = pool.sample(&mut rng, length).collect();
                terms.extend(chosen.into_iter().map(|point| (point, rng.random())));
                bounds.push(terms.len());
            }
            assert_eq!(sums(&*kernel, &terms, &bounds), Some(slab_sums::<C>(&terms, &bounds)));
            let so_far = slab_sums::<C>(&terms, &[0, 5])[0];
            for is_negative in [false, true] {
                let mut terms = terms.clone();
                terms[5] = (&so_far, is_negative);
                assert_eq!(sums(&*kernel, &terms, &bounds), None);
            }
        }

        let pool: Vec<_> = points[..6].iter().flat_map(|&p| [p, -p]).chain([C::IDENTITY]).collect();
        let count = 2 * AT_ONCE as u32 + 5;
        let mut work: Vec<_> = (0..count + 9).map(|_| *pool.choose(&mut rng).unwrap()).collect();
        let pairs: Vec<_> = (0..count).map(|a| [a, count + a % 9]).collect();
        let mut expected = work.clone();
        add_affine_pairs::<C>(&mut expected, &pairs);
        let others = add_chords(&*kernel, &mut work, &pairs);
        add_affine_pairs::<C>(&mut work, &others);
        assert!(work == expected && others.len() < pairs.len() / 2);
    }

    #[test]
    fn lanes_agree_with_the_complete_formulas_or_decline() {
        agree_or_decline::<P256>(2);
        agree_or_decline::<Secp256k1>(2);
        agree_or_decline::<P384>(4);
    }
}
