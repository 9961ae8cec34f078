//! Multiplying points that have no table, by Horner's rule on sparse digits.
//!
//! Many multiplications advance in lock step in affine coordinates. At each position all shift,
//! and then those with a digit there add, and each of these rounds shares one inversion. A few
//! multiplications cannot pay for so many inversions, and run one by one in projective coordinates.

use super::DsaCurve;
use crate::{Group, PrimeField};

/// The width of a non-adjacent form, in which one digit in `WIDTH + 1` is not zero.
pub(super) const WIDTH: usize = 5;
/// The positive digits, which are odd.
pub(super) const DIGITS: usize = 1 << (WIDTH - 2);

/// From here on lock step is faster.
pub(super) const FEWEST_LANES: usize = 40;

/// A non-zero digit: `±ρ^position` times one of the point's [`digit_points`](Radix::digit_points).
#[derive(Clone, Copy)]
pub struct Digit {
    pub(super) position: u16,
    /// Digits of one stream have different positions.
    pub(super) stream: u8,
    /// Odd, with the sign of the digit. It names the row `DIGITS · stream + |value| / 2`.
    pub(super) value: i8,
}

impl Digit {
    pub(super) fn new(stream: usize, position: usize, value: i32) -> Self {
        Self { position: position as u16, stream: stream as u8, value: value as i8 }
    }

    fn row(self) -> usize {
        DIGITS * usize::from(self.stream) + usize::from(self.value.unsigned_abs() / 2)
    }
}

/// A way to write scalars in the powers of a cheap map `ρ`: doubling, or the Frobenius map.
pub trait Radix: Group {
    /// The integers modulo the order of the members.
    type Scalar: PrimeField;

    /// Into how many shorter expansions a scalar is split.
    const STREAMS: usize;

    /// What one of [`shift_all`](Self::shift_all) costs, in nanoseconds.
    fn shift_cost() -> f64;

    /// Calls `visit` with digits whose sum acts on members as `k` does.
    fn expand(k: Self::Scalar, visit: impl FnMut(Digit));

    /// What the digits stand for: row after row, each with an entry for every point.
    fn digit_points(points: &[Self::Point]) -> Vec<Self::Point>;

    /// `ρ(sum)`.
    fn shift(sum: &Self::Sum) -> Self::Sum;

    /// Applies `ρ` to every point.
    fn shift_all(points: &mut [Self::Point]);

    /// [`multiply_each`] by a vector kernel, unless there is none or it declines.
    fn multiply_in_lanes(
        _points: &[Self::Point],
        _scalars: &[Self::Scalar],
    ) -> Option<Vec<Self::Point>> {
        None
    }
}

/// What each of `count` multiplications costs in [`multiply_each`], in nanoseconds.
pub fn multiply_cost<C: DsaCurve>(count: usize) -> f64 {
    let bits = <C::Scalar as crate::Numbered>::BITS;
    let additions = (bits / (WIDTH + 1) + DIGITS) as f64 * C::costs().paired_add;
    let in_lock_step = (bits / C::STREAMS) as f64 * C::shift_cost() + additions;
    if count < FEWEST_LANES {
        return 1.4 * in_lock_step;
    }
    // Vectors have no zero digits, and so more additions. Each round has an inversion.
    in_lock_step * ((1.1 / C::lane_gain()).min(1.0) + 0.4 * FEWEST_LANES as f64 / count as f64)
}

/// Each member times its scalar. Memory grows by a kilobyte or two for each, so pass 1,024 or so.
pub fn multiply_each<C: Radix>(points: &[C::Point], scalars: &[C::Scalar]) -> Vec<C::Point> {
    assert_eq!(points.len(), scalars.len());
    if points.is_empty() {
        Vec::new()
    } else if let Some(products) = C::multiply_in_lanes(points, scalars) {
        products
    } else if points.len() < FEWEST_LANES {
        one_by_one::<C>(&C::digit_points(points), scalars)
    } else {
        in_lock_step::<C>(&C::digit_points(points), scalars)
    }
}

pub(super) fn one_by_one<C: Radix>(rows: &[C::Point], scalars: &[C::Scalar]) -> Vec<C::Point> {
    let mut digits = Vec::new();
    let multiply = |(lane, &k): (usize, _)| {
        C::expand(k, |digit| digits.push(digit));
        digits.sort_by_key(|digit| digit.position);
        let mut sum = C::lift(&C::IDENTITY);
        while let Some(digit) = digits.pop() {
            let point = &rows[digit.row() * scalars.len() + lane];
            sum = C::add_point(&sum, &if digit.value < 0 { C::negate(point) } else { *point });
            for _ in digits.last().map_or(0, |next| next.position)..digit.position {
                sum = C::shift(&sum);
            }
        }
        sum
    };
    C::normalize(&scalars.iter().enumerate().map(multiply).collect::<Vec<_>>())
}

pub(super) fn in_lock_step<C: Radix>(rows: &[C::Point], scalars: &[C::Scalar]) -> Vec<C::Point> {
    let lanes = scalars.len();
    // For each position and stream, the lanes that add and the lanes that subtract, with what.
    let mut rounds: Vec<[Vec<[u32; 2]>; 2]> = Vec::new();
    for (lane, &k) in scalars.iter().enumerate() {
        C::expand(k, |digit| {
            let first = usize::from(digit.position) * C::STREAMS;
            if rounds.len() <= first {
                let round = || [(); 2].map(|()| Vec::with_capacity(lanes / (WIDTH + 1)));
                rounds.resize_with(first + C::STREAMS, round);
            }
            let list = &mut rounds[first + usize::from(digit.stream)][usize::from(digit.value < 0)];
            list.push([lane as u32, (digit.row() * lanes + lane) as u32]);
        });
    }

    // The sums, and after them the points of the current round.
    let mut work = Vec::with_capacity(2 * lanes);
    work.resize(lanes, C::IDENTITY);
    for position in rounds.chunks_mut(C::STREAMS).rev() {
        C::shift_all(&mut work);
        for [pairs, subtracting] in position {
            let first_negative = lanes + pairs.len();
            pairs.append(subtracting);
            for [_, addend] in pairs.iter_mut() {
                work.push(rows[std::mem::replace(addend, work.len() as u32) as usize]);
            }
            work[first_negative..].iter_mut().for_each(|point| *point = C::negate(point));
            C::add_pairs(&mut work, pairs);
            work.truncate(lanes);
        }
    }
    work
}
