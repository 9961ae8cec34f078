//! The values of a running scheme.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use sigsieve_arith::Group;
use sigsieve_arith::bls12_381::{
    Codec, Fp12, G1, G2, Gt, Plain, Reference, Scalar, reference_pairing,
};
use sigsieve_sdl::Type;
use zeroize::Zeroize;

pub(crate) type Point<G> = <G as Group>::Point;
type Pair = (Point<G1>, Point<G2>);
/// Elements are shared and never moved, so that each secret has one place to be wiped.
pub(crate) type Value = sigsieve_sdl::Value<Arc<Element>>;

/// Bytes, a scalar, or a member of a group.
pub(crate) struct Element {
    pub(crate) data: Data,
    /// Whether it depends on a secret. It is then handled in constant time, and wiped.
    pub(crate) is_secret: bool,
}

pub(crate) enum Data {
    Str(Vec<u8>),
    Zr(Scalar),
    G1(Point<G1>),
    G2(Point<G2>),
    Gt(Box<Target>),
}

/// `factor · ∏ e(P, Q)`. The pairings wait, so that an equation takes one final exponentiation.
pub(crate) struct Target {
    pub(crate) pairs: Vec<Pair>,
    pub(crate) factor: Fp12,
    value: OnceLock<Fp12>,
}

impl Target {
    pub(crate) fn new(pairs: Vec<Pair>, factor: Fp12) -> Self {
        Self { pairs, factor, value: OnceLock::new() }
    }

    pub(crate) fn value(&self) -> &Fp12 {
        if self.pairs.is_empty() {
            &self.factor
        } else {
            self.value.get_or_init(|| reference_pairing(&self.pairs) * self.factor)
        }
    }

    /// Its pairs and its factor, with no pairs if they have been computed.
    pub(crate) fn parts(&self) -> (&[Pair], &Fp12) {
        self.value.get().map_or((&self.pairs, &self.factor), |value| (&[], value))
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        self.pairs.iter_mut().for_each(|(p, q)| _ = (p.wipe(), q.wipe()));
        [&mut self.factor].into_iter().chain(self.value.get_mut()).for_each(Plain::wipe);
    }
}

impl Drop for Element {
    fn drop(&mut self) {
        match &mut self.data {
            _ if !self.is_secret => {}
            Data::Str(bytes) => bytes.zeroize(),
            Data::Zr(scalar) => scalar.wipe(),
            Data::G1(point) => point.wipe(),
            Data::G2(point) => point.wipe(),
            Data::Gt(_) => {}
        }
    }
}

impl Data {
    pub(crate) fn target(value: Fp12) -> Self {
        Self::Gt(Box::new(Target::new(Vec::new(), value)))
    }

    pub(crate) fn identity(group: Type) -> Self {
        match group {
            Type::G1 => Self::G1(G1::IDENTITY),
            Type::G2 => Self::G2(G2::IDENTITY),
            _ => Self::target(Gt::IDENTITY),
        }
    }

    pub(crate) fn generator(group: Type) -> Self {
        match group {
            Type::G1 => Self::G1(G1::GENERATOR),
            Type::G2 => Self::G2(G2::GENERATOR),
            _ => {
                Self::Gt(Box::new(Target::new(vec![(G1::GENERATOR, G2::GENERATOR)], Gt::IDENTITY)))
            }
        }
    }

    pub(crate) fn ty(&self) -> Type {
        match self {
            Self::Str(_) => Type::Str,
            Self::Zr(_) => Type::Zr,
            Self::G1(_) => Type::G1,
            Self::G2(_) => Type::G2,
            Self::Gt(_) => Type::Gt,
        }
    }

    /// Its one encoding.
    pub(crate) fn bytes(&self) -> Cow<'_, [u8]> {
        match self {
            Self::Str(bytes) => bytes.into(),
            Self::Zr(scalar) => scalar.to_bytes().to_vec().into(),
            Self::G1(point) => G1::reference_compress(point).into(),
            Self::G2(point) => G2::reference_compress(point).into(),
            Self::Gt(target) => target.value().to_bytes().to_vec().into(),
        }
    }

    /// Lends out its encoding, and wipes any copy that was made.
    pub(crate) fn with_bytes<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        let bytes = self.bytes();
        let result = read(&bytes);
        if let Cow::Owned(mut copy) = bytes {
            copy.zeroize();
        }
        result
    }

    pub(crate) fn into_value(self, is_secret: bool) -> Value {
        Value::Atom(Arc::new(Element { data: self, is_secret }))
    }

    pub(crate) fn public(self) -> Value {
        self.into_value(false)
    }
}

/// What is in a value whose type has been checked.
pub(crate) fn data(value: &Value) -> &Data {
    let Value::Atom(element) = value else { unreachable!("the machine checks types") };
    &element.data
}

pub(crate) fn scalar(value: &Value) -> Scalar {
    let Data::Zr(scalar) = data(value) else { unreachable!("the machine checks types") };
    *scalar
}

pub(crate) fn target(value: &Value) -> &Target {
    let Data::Gt(target) = data(value) else { unreachable!("the machine checks types") };
    target
}

/// A source group, so that what both do is written once.
pub(crate) trait Source: Reference<Point: Plain> {
    fn wrap(point: Self::Point) -> Data;
    fn point(value: &Value) -> &Self::Point;
}

macro_rules! source {
    ($group:ident) => {
        impl Source for $group {
            fn wrap(point: Self::Point) -> Data {
                Data::$group(point)
            }

            fn point(value: &Value) -> &Self::Point {
                let Data::$group(point) = data(value) else {
                    unreachable!("the machine checks types")
                };
                point
            }
        }
    };
}

source!(G1);
source!(G2);
