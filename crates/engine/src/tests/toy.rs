//! A pairing on integers: the groups are Z modulo `H·R`, their subgroups the multiples of `H`, and
//! the pairing is the product. It is blind to the cofactor part, as real pairings can be.

use std::cell::Cell;
use std::ops::{Add, Mul, Neg};

use sigsieve_arith::msm::Multiplier;
use sigsieve_arith::{
    Group, GroupCosts, Hashable, Pair, Pairing, PairingCosts, Partner, ScalarField, Subgroup,
};

use crate::{Claims, Elements, Exponent, Factor, Id, Outcome, Term};

/// The cofactor of the source groups. The target's is 2, as -1 makes that of a real one even.
pub(super) const H: u64 = 3 * 3 * 5;

thread_local! {
    /// The pairs and final exponentiations that this thread has computed.
    pub(super) static WORK: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
}

pub(super) enum Cyclic<const COFACTOR: u64, const R: u64> {}

fn times(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

impl<const COFACTOR: u64, const R: u64> Group for Cyclic<COFACTOR, R> {
    type Point = u64;
    type Sum = u64;

    const IDENTITY: u64 = 0;

    fn costs() -> GroupCosts {
        GroupCosts { paired_add: 300.0, add: 500.0, double: 330.0 }
    }

    fn negate(point: &u64) -> u64 {
        (COFACTOR * R - point) % (COFACTOR * R)
    }

    fn lift(point: &u64) -> u64 {
        *point
    }

    fn normalize(sums: &[u64]) -> Vec<u64> {
        sums.to_vec()
    }

    fn double(sum: &u64) -> u64 {
        Self::add(sum, sum)
    }

    fn add(left: &u64, right: &u64) -> u64 {
        (left + right) % (COFACTOR * R)
    }

    fn add_point(sum: &u64, point: &u64) -> u64 {
        Self::add(sum, point)
    }
}

impl<const COFACTOR: u64, const R: u64> Subgroup for Cyclic<COFACTOR, R> {
    const ODD_ORDER: bool = COFACTOR % 2 == 1;

    fn membership_cost() -> f64 {
        50_000.0
    }

    fn contains(point: &u64) -> bool {
        point.is_multiple_of(COFACTOR)
    }
}

impl<const R: u64> Hashable for Cyclic<H, R> {
    type Seed = u64;
    type Cover = Cyclic<7, R>;

    fn from_cover_cost() -> f64 {
        30_000.0
    }

    fn to_cover(seeds: &[&u64]) -> Vec<u64> {
        seeds.iter().map(|&seed| seed % (7 * R)).collect()
    }

    fn from_cover(points: &[u64]) -> Vec<u64> {
        points.iter().map(|point| point % R * H).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Residue<const R: u64>(pub(super) u64);

impl<const R: u64> Add for Residue<R> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0) % R)
    }
}

impl<const R: u64> Mul for Residue<R> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(times(self.0, other.0, R))
    }
}

impl<const R: u64> Neg for Residue<R> {
    type Output = Self;

    fn neg(self) -> Self {
        Self((R - self.0) % R)
    }
}

impl<const R: u64> ScalarField for Residue<R> {
    fn reduce(integer: &Multiplier) -> Self {
        let step = |sum: u128, &limb: &u64| (sum << 64 | u128::from(limb)) % u128::from(R);
        let magnitude = Self(integer.limbs().iter().rfold(0, step) as u64);
        if integer.is_negative() { -magnitude } else { magnitude }
    }

    fn multiplier(self) -> Multiplier {
        u128::from(self.0).into()
    }
}

/// The logarithm of a Miller value.
#[derive(Clone, Copy)]
pub(super) struct Logarithm<const R: u64>(Residue<R>);

impl<const R: u64> Mul for Logarithm<R> {
    type Output = Self;

    #[expect(clippy::suspicious_arithmetic_impl, reason = "logarithms add")]
    fn mul(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

pub(super) enum Toy<const R: u64> {}

impl<const R: u64> Pairing for Toy<R> {
    type G1 = Cyclic<H, R>;
    type G2 = Cyclic<H, R>;
    type Gt = Cyclic<2, R>;
    type Scalar = Residue<R>;
    type Lines = u64;
    type Miller = Logarithm<R>;

    fn costs() -> PairingCosts {
        PairingCosts { pair: 200_000.0, prepared_pair: 125_000.0, test: 500_000.0 }
    }

    fn lines(point: &u64) -> u64 {
        *point
    }

    fn miller_loops(products: &[Vec<Pair<'_, Self>>]) -> Vec<Logarithm<R>> {
        WORK.set((WORK.get().0 + products.iter().flatten().count(), WORK.get().1));
        let pairing = |&(p, Partner::Point(q) | Partner::Lines(q)): &Pair<'_, Self>| {
            assert!(p % H == 0 && q % H == 0, "the pairing is defined on members only");
            Residue(p / H) * Residue(q / H)
        };
        products
            .iter()
            .map(|pairs| Logarithm(pairs.iter().map(pairing).fold(Residue(0), Add::add)))
            .collect()
    }

    fn finish(values: &[Logarithm<R>]) -> Vec<u64> {
        WORK.set((WORK.get().0, WORK.get().1 + values.len()));
        values.iter().map(|value| 2 * value.0.0).collect()
    }
}

/// A source element, by its logarithm.
#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    Trusted(u64),
    Hashed(u64),
    /// With a cofactor part, which is zero for a member.
    Unchecked(u64, u64),
}

/// An equation, written out.
#[derive(Clone, Debug, Default)]
pub(super) struct Written<const R: u64> {
    pub(super) terms: Vec<(Value, Value, Exponent<Residue<R>>)>,
    /// Unchecked elements of the target group, of which the even ones are members.
    pub(super) factors: Vec<(u64, Exponent<Residue<R>>)>,
}

impl Value {
    fn logarithm<const R: u64>(self) -> Residue<R> {
        let (Self::Trusted(value) | Self::Hashed(value) | Self::Unchecked(value, _)) = self;
        Residue(value % R)
    }

    fn intern<const R: u64>(self, elements: &mut Elements<Cyclic<H, R>>) -> Id<Cyclic<H, R>> {
        match self {
            Self::Trusted(value) => elements.trusted(value % R * H),
            Self::Hashed(seed) => elements.hashed(seed),
            Self::Unchecked(value, torsion) => {
                elements.unchecked((value % R * H + torsion * R) % (H * R))
            }
        }
    }
}

impl<const R: u64> Written<R> {
    /// The logarithm of the equation's left side.
    pub(super) fn error(&self) -> Residue<R> {
        let raise = |base: Residue<R>, exponent| match exponent {
            Exponent::One => base,
            Exponent::MinusOne => -base,
            Exponent::Of(power) => base * power,
        };
        let terms = self.terms.iter().map(|&(p, q, c)| raise(p.logarithm() * q.logarithm(), c));
        terms
            .chain(self.factors.iter().map(|&(t, k)| raise(Residue(t / 2), k)))
            .fold(Residue(0), Add::add)
    }

    fn has_only_members(&self) -> bool {
        let is_member = |value| !matches!(value, Value::Unchecked(_, torsion) if torsion % H != 0);
        self.terms.iter().all(|&(p, q, _)| is_member(p) && is_member(q))
            && self.factors.iter().all(|(value, _)| value % 2 == 0)
    }
}

/// The outcome of a claim by the definition.
pub(super) fn outcome<const R: u64>(claim: &[Written<R>]) -> Outcome {
    if !claim.iter().all(Written::has_only_members) {
        Outcome::NotInSubgroup
    } else if claim.iter().all(|equation| equation.error().0 == 0) {
        Outcome::Holds
    } else {
        Outcome::Fails
    }
}

pub(super) fn to_claims<const R: u64>(written: &[Vec<Written<R>>]) -> Claims<Toy<R>> {
    let mut claims = Claims::default();
    for claim in written {
        let equation = |Written { terms, factors }: &Written<R>| {
            let term = |&(p, q, c): &(Value, Value, _)| {
                Term(p.intern(&mut claims.g1), q.intern(&mut claims.g2), c)
            };
            let factor = |&(value, k): &(u64, _)| Factor(claims.gt.unchecked(value), k);
            (
                terms.iter().map(term).collect::<Vec<_>>(),
                factors.iter().map(factor).collect::<Vec<_>>(),
            )
        };
        let equations: Vec<_> = claim.iter().map(equation).collect();
        claims.push(equations);
    }
    claims
}

/// A BLS equation whose signature is off by `error`, and has the cofactor part `torsion`.
pub(super) fn signed<const R: u64>(key: u64, message: u64, error: u64, torsion: u64) -> Written<R> {
    let signature = Value::Unchecked((times(key, message, R) + error) % R, torsion);
    let terms = vec![
        (signature, Value::Trusted(1), Exponent::MinusOne),
        (Value::Hashed(message), Value::Trusted(key), Exponent::One),
    ];
    Written { terms, factors: Vec::new() }
}
