//! Groups in which every element is its discrete logarithm, so that a pairing is a product.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use sigsieve_sdl::{Domain, Op, Type, Value};

const ORDER: u64 = (1 << 61) - 1;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    /// A scalar, or an element by its logarithm.
    Number(Type, u64),
    Bytes(Vec<u8>),
}

pub type Val = Value<Atom>;

#[derive(Default)]
pub struct Toy {
    pub draws: u64,
}

pub fn number(ty: Type, value: i128) -> Val {
    Value::Atom(Atom::Number(ty, value.rem_euclid(ORDER.into()) as u64))
}

pub fn text(text: &str) -> Val {
    Value::Atom(Atom::Bytes(text.into()))
}

pub fn logarithm(value: &Val) -> i128 {
    match value {
        Value::Atom(Atom::Number(_, number)) => (*number).into(),
        Value::Int(integer) => *integer,
        _ => panic!("{value:?} is no number"),
    }
}

fn bytes(value: &Val) -> Vec<u8> {
    match value {
        Value::Atom(Atom::Bytes(bytes)) => bytes.clone(),
        _ => logarithm(value).to_be_bytes().into(),
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn times(left: i128, right: i128) -> i128 {
    left * right % i128::from(ORDER)
}

fn power(base: i128, exponent: i128) -> i128 {
    let exponent = exponent.rem_euclid(i128::from(ORDER) - 1);
    (0..61).rev().fold(1, |so_far, bit| {
        times(times(so_far, so_far), if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

impl Domain for Toy {
    type Atom = Atom;

    fn type_of(&self, atom: &Atom) -> Type {
        if let Atom::Number(ty, _) = atom { *ty } else { Type::Str }
    }

    fn compute(&mut self, op: &Op, ty: Type, operands: &[Val]) -> Result<Val, String> {
        let (at, all) = (|at: usize| logarithm(&operands[at]), operands.iter().map(logarithm));
        let encodings: Vec<_> = operands.iter().map(bytes).collect();
        let of_bytes = |bytes| Value::Atom(Atom::Bytes(bytes));
        let framed = |part: &Vec<u8>| [&part.len().to_be_bytes()[..], part].concat();
        Ok(match op {
            Op::Random(_) => {
                self.draws += 1;
                number(ty, hash(self.draws).into())
            }
            Op::Text(content) => text(content),
            Op::Generator => number(ty, 1),
            Op::Identity => number(ty, 0),
            Op::Scalar | Op::Cached => number(ty, at(0)),
            Op::Multiply if ty == Type::Zr => number(ty, all.fold(1, times)),
            Op::Invert if ty == Type::Zr => number(ty, power(at(0), -1)),
            Op::Power if ty == Type::Zr => number(ty, power(at(0), at(1))),
            Op::Add | Op::Multiply => number(ty, all.sum()),
            Op::Negate | Op::Invert => number(ty, -at(0)),
            Op::Power | Op::Pair => number(ty, times(at(0), at(1))),
            Op::Hash(tag) if ty == Type::Str => {
                of_bytes(hash((tag, encodings)).to_be_bytes().into())
            }
            Op::Hash(tag) => number(ty, hash((tag, ty, encodings)).into()),
            Op::Concat => of_bytes(encodings.iter().flat_map(framed).collect()),
            Op::Join => of_bytes(encodings.concat()),
            Op::Chunk { index, width } => {
                number(ty, (hash((index, encodings)) >> 64u16.saturating_sub(*width)).into())
            }
            Op::Bit(bit) => Value::Int(at(0) >> bit.min(&64) & 1),
            Op::CeilLog(base) => Value::Int(
                (at(0) - 1).checked_ilog((*base).into()).map_or(0, |floor| floor + 1).into(),
            ),
            Op::Equal => Value::Bool(encodings[0] == encodings[1]),
            Op::Less => Value::Bool(encodings[0] < encodings[1]),
            Op::Distinct => {
                Value::Bool(encodings.iter().collect::<HashSet<_>>().len() == encodings.len())
            }
            Op::IfSame => operands[if encodings[0] == encodings[1] { 2 } else { 3 }].clone(),
            _ => return Err(format!("a running function has no use for {op:?}")),
        })
    }
}
