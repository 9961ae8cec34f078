//! Square roots of many elements at once, which is most of the time of decoding and hashing.
//!
//! As `p ≡ 3 mod 4`, the power `(p + 1) / 4` of `x` in Fp is a root of `x` or of `-x`. A root in Fp2
//! takes two such powers. Neither is wasted on a non-square: it yields a root of `Z·x` for the
//! non-square `Z` of RFC 9380, which is what the map to the curve needs next.

use super::{Fp, Fp2, lanes};
use crate::{Field, Ring};

/// A root of `x`, or of `Z·x` if `x` has none.
#[derive(Clone, Copy, Debug)]
pub struct Root<F> {
    pub(super) value: F,
    pub(super) is_exact: bool,
}

impl<F> Root<F> {
    /// The root of `x` itself.
    pub(crate) fn exact(self) -> Option<F> {
        self.is_exact.then_some(self.value)
    }
}

/// A field with batched square roots.
pub trait Roots: Field {
    /// The non-square `Z`.
    const NON_SQUARE: Self;

    /// One [`Root`] for each value.
    fn roots(values: &[Self]) -> Vec<Root<Self>>;
}

fn roots_up_to_sign(values: &[Fp]) -> Vec<Fp> {
    let mut roots = values.to_vec();
    for root in lanes::roots_up_to_sign(&mut roots) {
        *root = root.root_up_to_sign();
    }
    roots
}

impl Roots for Fp {
    const NON_SQUARE: Self = Self::from_hex("b");

    fn roots(values: &[Self]) -> Vec<Root<Self>> {
        const ROOT_OF_MINUS_11: Fp = Fp::from_hex(
            "4610e003bd3ac94dfa9246c390d7a78942602029175a4ca366d601f33f3946e3ed39794735c38315d874bc1d70637c3",
        );
        let settle = |(root, value): (Self, &Self)| {
            let is_exact = root.square() == *value;
            Root { value: if is_exact { root } else { root * ROOT_OF_MINUS_11 }, is_exact }
        };
        roots_up_to_sign(values).into_iter().zip(values).map(settle).collect()
    }
}

impl Roots for Fp2 {
    /// `-(2 + i)`, whose norm is 5.
    const NON_SQUARE: Self = Self::from_hex(
        "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaa9",
        "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaaa",
    );

    /// For `(a + bi)² = re + im·i` and `s` a root of the norm, `t = (re + s) / 2` is `a²` or `-b²`,
    /// and `2ab = im` gives the other coordinate. An element is a square just when its norm is.
    fn roots(values: &[Self]) -> Vec<Root<Self>> {
        const ROOT_OF_MINUS_5: Fp = Fp::from_hex(
            "186417302d5a65347a88b0f999ab2b504614aa5e2eebdeb1a014c40bceb7d2306c12a6d436befcf94d39c9db7b263cd4",
        );
        const HALF: Fp = Fp::from_hex(
            "d0088f51cbff34d258dd3db21a5d66bb23ba5c279c2895fb39869507b587b120f55ffff58a9ffffdcff7fffffffd556",
        );
        let norms: Vec<_> = values.iter().map(|value| value.norm()).collect();
        let mut roots = Vec::with_capacity(values.len());
        let mut halves = Vec::with_capacity(values.len());
        for ((&value, norm), s) in values.iter().zip(&norms).zip(roots_up_to_sign(&norms)) {
            let is_exact = s.square() == *norm;
            let (value, s) =
                if is_exact { (value, s) } else { (value * Self::NON_SQUARE, s * ROOT_OF_MINUS_5) };
            // With no imaginary part s may be -re, and t = 0 would tell nothing.
            halves.push(if value.im.is_zero() { value.re } else { (value.re + s) * HALF });
            roots.push(Root { value, is_exact });
        }
        let coordinates = roots_up_to_sign(&halves);
        let mut inverses: Vec<_> = coordinates.iter().map(|known| known.double()).collect();
        Fp::invert_all(&mut inverses);
        for (index, Root { value, .. }) in roots.iter_mut().enumerate() {
            let (known, other) = (coordinates[index], value.im * inverses[index]);
            let (re, im) =
                if known.square() == halves[index] { (known, other) } else { (other, known) };
            *value = Self { re, im };
        }
        roots
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Sample, rng};

    fn roots_square_to_their_values<F: Sample>() {
        let mut values = F::awkward(&mut rng(7), 200);
        let squares: Vec<_> = values.iter().map(|value| value.square()).collect();
        assert!(F::roots(&squares).iter().all(|root| root.is_exact));
        let others: Vec<_> = squares[1..].iter().map(|&square| square * F::NON_SQUARE).collect();
        assert!(F::roots(&others).iter().all(|root| !root.is_exact));
        values.extend(squares.into_iter().chain(others));
        // Short slices take the portable path, long ones the vector path if there is one.
        for length in [1, 2, 9, values.len()] {
            for values in values.chunks(length) {
                for (root, &value) in F::roots(values).into_iter().zip(values) {
                    let expected = if root.is_exact { value } else { value * F::NON_SQUARE };
                    assert_eq!(root.value.square(), expected);
                }
            }
        }
    }

    #[test]
    fn roots_are_right_for_squares_and_non_squares() {
        roots_square_to_their_values::<Fp>();
        roots_square_to_their_values::<Fp2>();
    }
}
