//! Curves `y² = x³ + ax + b` of prime order over a prime field.

use std::marker::PhantomData;

use super::lattice::{Half, Lattice};
use super::variable::{DIGITS, Digit, FEWEST_LANES, WIDTH};
use super::{DsaCurve, Equation, Radix, lanes};
use crate::limbs::{self, from_hex};
use crate::msm::Multiplier;
use crate::prime::{Kernel, Modulus, Residue};
use crate::weierstrass::{Chord, double_affine};
use crate::{Affine, Curve, Field, Group, GroupCosts, Jacobian, Numbered, PrimeField, Ring};

/// A curve as its standard prints it, in hex. The type also names the field's prime.
pub trait PrimeParameters<const N: usize>: Modulus<N> {
    /// The number of points, which is prime.
    type Order: Modulus<N>;

    /// Whether `a` is -3. Otherwise it is 0.
    const A_IS_MINUS_THREE: bool;
    /// `b`.
    const B: &'static str;
    /// The generator.
    const GENERATOR: [&'static str; 2];
    /// A cheap map that halves the doublings.
    const ENDOMORPHISM: Option<Endomorphism> = None;
}

/// The map `(x, y) → (βx, y)` of a curve with `a = 0`, which multiplies by some `λ`. See Gallant,
/// Lambert and Vanstone, "Faster Point Multiplication on Elliptic Curves with Efficient Endomorphisms".
pub struct Endomorphism {
    /// A cube root of one.
    pub beta: &'static str,
    /// Short pairs with `k₀ + k₁·λ = 0` modulo `n`, whose determinant is `+n`.
    pub basis: [[&'static str; 2]; 2],
}

/// The curve with these parameters.
pub struct Prime<P, const N: usize>(PhantomData<P>);

impl<P: PrimeParameters<N>, const N: usize> Prime<P, N> {
    const SPLIT: &'static Option<(Residue<P, N>, Lattice)> = &match P::ENDOMORPHISM {
        Some(Endomorphism { beta, basis: [[a, b], [c, d]] }) => {
            let basis =
                [[Half::from_hex(a), Half::from_hex(b)], [Half::from_hex(c), Half::from_hex(d)]];
            Some((Self::element(beta), Lattice::new(basis, &P::Order::P)))
        }
        None => None,
    };

    const fn element(hex: &str) -> Residue<P, N> {
        Residue::constant(&from_hex::<N>(hex))
    }

    /// The points, and then their images under the endomorphism if there is one.
    fn with_images(mut points: Vec<Affine<Residue<P, N>>>) -> Vec<Affine<Residue<P, N>>> {
        if let Some((beta, _)) = Self::SPLIT {
            let count = points.len();
            points.extend_from_within(..);
            points[count..].iter_mut().for_each(|point| point.x = point.x * *beta);
        }
        points
    }

    /// Whichever of `k` and `k - n` is odd.
    fn odd_multiplier(k: Residue<P::Order, N>) -> Multiplier<[u64; N]> {
        match k.to_limbs() {
            odd if odd[0] % 2 == 1 => Multiplier::from_limbs(odd),
            even => -Multiplier::from_limbs(limbs::subtract(P::Order::P, &even).0),
        }
    }
}

impl<P: PrimeParameters<N>, const N: usize> Curve for Prime<P, N> {
    type Field = Residue<P, N>;

    const A: Option<Self::Field> = if P::A_IS_MINUS_THREE { Some(Self::EQUATION.a4) } else { None };
    const B: Self::Field = Self::element(P::B);
    const A_IS_MINUS_THREE: bool = P::A_IS_MINUS_THREE;

    fn group_costs() -> GroupCosts {
        let product = (N * N) as f64;
        GroupCosts { paired_add: 6.5 * product, add: 14.0 * product, double: 9.0 * product }
    }
}

impl<P: PrimeParameters<N>, const N: usize> DsaCurve for Prime<P, N> {
    type Base = Residue<P, N>;

    const EQUATION: Equation<Self::Base> = {
        let minus_three = Residue::constant(&limbs::subtract(P::P, &limbs::resize(&[3])).0);
        let a4 = if P::A_IS_MINUS_THREE { minus_three } else { Residue::ZERO };
        Equation { has_xy: false, a2: Residue::ZERO, a4, a6: Self::B }
    };
    const GENERATOR: Self::Point =
        Affine { x: Self::element(P::GENERATOR[0]), y: Self::element(P::GENERATOR[1]) };
    const COFACTOR: u8 = 1;

    fn sign(point: &Self::Point) -> bool {
        point.y.to_limbs()[0] % 2 == 1
    }

    fn decompress(points: &[(Self::Base, bool)]) -> Vec<Option<Self::Point>> {
        let squares: Vec<_> = points.iter().map(|&(x, _)| Self::y_squared(x)).collect();
        // The order is odd, so no `y` is zero, and its opposite has the other sign.
        let point = |(&(x, sign), y): (_, Option<_>)| {
            let point = Affine { x, y: y? };
            Some(if Self::sign(&point) == sign { point } else { -point })
        };
        points.iter().zip(Residue::square_roots(&squares)).map(point).collect()
    }

    fn decompress_cost() -> f64 {
        let powers = if P::P[0] % 4 == 3 { 1.0 } else { 12.0 };
        powers * Self::Base::BITS as f64 * Self::costs().paired_add / 8.0 / Self::lane_gain()
    }

    fn is_member(_: &Self::Point) -> bool {
        true
    }

    fn kernel() -> Option<Box<dyn Kernel<Self::Base>>> {
        P::kernel()
    }

    /// The seminumeric method: every multiple of `(x, y)` has the form `(u, v·y)`, so the unknown
    /// `y` occurs only as `c = y²`. That is a multiplication of `(cx, c²)` on the isomorphic curve
    /// whose `a` is `ac²`.
    fn x_of_multiple(x: Self::Base, k: Self::Scalar) -> Option<Self::Base> {
        let c = Self::y_squared(x);
        let point = Affine { x: c * x, y: c.square() };
        let a = Self::A.map(|a| a * point.y);
        let mut digits = Vec::new();
        k.multiplier().sparse_digits(2, |position, digit| digits.push((position, digit)));

        // Before an addition the sum is an even multiple, from 2 to `n/2 + 1`, so it is not `±P`.
        let signed = |digit: i32| if digit < 0 { -point } else { point };
        let (mut position, top) = digits.pop()?;
        let mut sum = Jacobian { x: point.x, y: signed(top).y, z: Residue::ONE };
        while position > 0 {
            (sum, position) = (sum.double(a), position - 1);
            if let Some((_, digit)) = digits.pop_if(|next| next.0 == position) {
                sum = Chord::to_affine(&sum, &signed(digit)).finish();
            }
        }
        Some(sum.x * (sum.z.square() * c).invert())
    }
}

impl<P: PrimeParameters<N>, const N: usize> Radix for Prime<P, N> {
    type Scalar = Residue<P::Order, N>;

    const STREAMS: usize = if P::ENDOMORPHISM.is_some() { 2 } else { 1 };

    fn shift_cost() -> f64 {
        1.1 * Self::costs().paired_add
    }

    #[inline]
    fn expand(k: Self::Scalar, mut visit: impl FnMut(Digit)) {
        let mut visit = |stream, position, digit| visit(Digit::new(stream, position, digit));
        let Some((_, lattice)) = Self::SPLIT else {
            return k
                .multiplier()
                .sparse_digits(WIDTH, |position, digit| visit(0, position, digit));
        };
        for (stream, half) in lattice.split(k.multiplier()).into_iter().enumerate() {
            half.multiplier()
                .sparse_digits(WIDTH, |position, digit| visit(stream, position, digit));
        }
    }

    fn digit_points(points: &[Self::Point]) -> Vec<Self::Point> {
        Self::with_images(if points.len() < FEWEST_LANES / 4 {
            odd_multiples_one_by_one::<Self>(points)
        } else {
            odd_multiples_in_lock_step::<Self>(points, DIGITS)
        })
    }

    #[inline]
    fn shift(sum: &Self::Sum) -> Self::Sum {
        Self::double(sum)
    }

    fn shift_all(points: &mut [Self::Point]) {
        double_affine::<Self>(points);
    }

    fn multiply_in_lanes(
        points: &[Self::Point],
        scalars: &[Self::Scalar],
    ) -> Option<Vec<Self::Point>> {
        let (kernel, count) = (P::kernel()?, points.len());
        if count < FEWEST_LANES || points.iter().any(Affine::is_identity) {
            return None;
        }
        // The order is a long prime, so none of these is the identity either.
        let rows = Self::with_images(odd_multiples_in_lock_step::<Self>(points, lanes::ODD_DIGITS));
        if const { P::ENDOMORPHISM.is_none() } {
            let multipliers: Vec<_> = scalars.iter().map(|&k| Self::odd_multiplier(k)).collect();
            return lanes::multiples(&*kernel, P::A_IS_MINUS_THREE, &rows, &multipliers, count);
        }
        let (_, lattice) = Self::SPLIT.as_ref()?;
        let split = |k: &Self::Scalar| lattice.made_odd(lattice.split(k.multiplier()));
        let (first, second): (Vec<_>, Vec<_>) =
            scalars.iter().map(|k| split(k).map(Half::multiplier).into()).unzip();
        lanes::multiples(&*kernel, P::A_IS_MINUS_THREE, &rows, &[first, second].concat(), count)
    }
}

fn odd_multiples_one_by_one<C: Group>(points: &[C::Point]) -> Vec<C::Point> {
    let mut rows: Vec<_> = points.iter().map(C::lift).collect();
    let doubles: Vec<_> = rows.iter().map(C::double).collect();
    for (below, double) in doubles.iter().cycle().enumerate().take((DIGITS - 1) * points.len()) {
        rows.push(C::add(&rows[below], double));
    }
    C::normalize(&rows)
}

fn odd_multiples_in_lock_step<C: Radix>(points: &[C::Point], count: usize) -> Vec<C::Point> {
    // Every row starts as the doubles, and gets the row before it added.
    let lanes = points.len();
    let mut rows = Vec::with_capacity(C::STREAMS * count * lanes);
    rows.extend(points.iter().chain(points));
    C::shift_all(&mut rows[lanes..]);
    (2..count).for_each(|_| rows.extend_from_within(lanes..2 * lanes));
    for row in 1..count {
        let pair = |entry: usize| [entry as u32, (entry - lanes) as u32];
        C::add_pairs(&mut rows, &(row * lanes..(row + 1) * lanes).map(pair).collect::<Vec<_>>());
    }
    rows
}
