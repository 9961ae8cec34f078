//! Values, and the part of their arithmetic that is the same in every domain.

use std::sync::Arc;

use crate::limits::INTEGER_BITS;
use crate::{Op, Span, Type};

/// A value of a running function. `A` is what the [`Domain`] computes with.
#[derive(Clone, Debug, Default)]
pub enum Value<A> {
    /// `None`, or what has not been set.
    #[default]
    Nothing,
    /// What the two ways of a branch left different in type, in length or in being set. On real
    /// elements it would be something, so it may only be replaced whole.
    Unsettled,
    /// A condition that is known.
    Bool(bool),
    /// An `Int` that is known.
    Int(i128),
    /// Any other single value.
    Atom(A),
    /// A list or a tuple, which may have gaps.
    List(Arc<Vec<Self>>),
    /// An input whose use has not yet shown whether it is a list.
    Pending(u32),
}

impl<A> FromIterator<Self> for Value<A> {
    fn from_iter<I: IntoIterator<Item = Self>>(members: I) -> Self {
        Self::List(Arc::new(members.into_iter().collect()))
    }
}

impl<A> Value<A> {
    /// What is at these indices, if it is set.
    pub fn at(&self, indices: &[u32]) -> Option<&Self> {
        let member = indices.iter().try_fold(self, |value, &index| match value {
            Self::List(members) => members.get(index as usize),
            _ => None,
        });
        member.filter(|member| !matches!(member, Self::Nothing))
    }
}

impl<A: Clone> Value<A> {
    /// The place at these indices. Lists are made or lengthened on the way.
    pub fn place(&mut self, indices: &[u32]) -> &mut Self {
        indices.iter().fold(self, |value, &index| {
            if !matches!(value, Self::List(_)) {
                *value = Self::List(Arc::default());
            }
            let Self::List(members) = value else { unreachable!("it was just made a list") };
            let (members, index) = (Arc::make_mut(members), index as usize);
            members.resize(members.len().max(index + 1), Self::Nothing);
            &mut members[index]
        })
    }
}

/// What a function computes with: real elements, or the nodes of a circuit.
///
/// Errors are sentences about the operation at hand. The machine adds the place.
pub trait Domain {
    /// A single value other than a known condition or `Int`.
    type Atom: Clone;

    /// Whether a function may run past the limit on work, having been unrolled within it.
    fn is_unlimited(&self) -> bool {
        false
    }

    /// The type of one.
    fn type_of(&self, atom: &Self::Atom) -> Type;

    /// An operation on single values of the right types, which [`apply`] could not settle.
    fn compute(
        &mut self,
        op: &Op,
        ty: Type,
        operands: &[Value<Self::Atom>],
    ) -> Result<Value<Self::Atom>, String>;

    /// Whether two atoms are known to be one value. It is asked only where a condition is not known.
    fn is_identical(&self, _left: &Self::Atom, _right: &Self::Atom) -> bool {
        false
    }

    /// Tells where the next operation stands.
    fn locate(&mut self, _span: Span) {}

    /// Tells that a value was assigned to a variable.
    fn name(&mut self, _value: &Value<Self::Atom>, _variable: &str, _indices: &[u32]) {}

    /// Tells that an input is in the signature's bytes only if a condition holds.
    fn send_if(
        &mut self,
        _input: &Value<Self::Atom>,
        _condition: &Value<Self::Atom>,
    ) -> Result<(), String> {
        Ok(())
    }

    /// The type of a pending input, if the file gives it one.
    fn type_of_input(&self, _input: u32) -> Option<Type> {
        None
    }

    /// A pending input as a single value, of the type `hint` unless it has one.
    fn single(&mut self, _input: u32, _hint: Option<Type>) -> Result<Value<Self::Atom>, String> {
        unreachable!("this domain has no pending inputs")
    }

    /// A member of a pending input. It has a `name` if it is being unpacked.
    fn member(
        &mut self,
        _input: u32,
        _index: u32,
        _name: Option<&str>,
    ) -> Result<Value<Self::Atom>, String> {
        unreachable!("this domain has no pending inputs")
    }
}

/// An operation whose result has the type `ty`.
pub fn apply<D: Domain>(
    domain: &mut D,
    op: &Op,
    ty: Type,
    operands: &[Value<D::Atom>],
) -> Result<Value<D::Atom>, String> {
    use Value::{Bool, Int};
    let integers = || {
        operands.iter().map(|operand| if let Int(value) = operand { Some(*value) } else { None })
    };
    let is_known = ty == Type::Int && integers().all(|value| value.is_some());
    let integer = match (op, operands) {
        (Op::Bool(truth), _) => return Ok(Bool(*truth)),
        (Op::Not, [Bool(truth)]) => return Ok(Bool(!truth)),
        (Op::Equal, [Int(left), Int(right)]) => return Ok(Bool(left == right)),
        (Op::Less, [Int(left), Int(right)]) => return Ok(Bool(left < right)),
        (Op::Select, [Bool(truth), then, otherwise]) => {
            return Ok(if *truth { then } else { otherwise }.clone());
        }
        (Op::Indicator, [Bool(truth)]) => {
            return domain.compute(&Op::Scalar, ty, &[Int((*truth).into())]);
        }
        (Op::All, _) if operands.iter().any(|operand| matches!(operand, Bool(false))) => {
            return Ok(Bool(false));
        }
        (Op::All, _) => {
            let open: Vec<_> =
                operands.iter().filter(|operand| !matches!(operand, Bool(_))).cloned().collect();
            return if open.len() > 1 {
                domain.compute(op, ty, &open)
            } else {
                Ok(open.into_iter().next().unwrap_or(Bool(true)))
            };
        }
        (Op::Int(value), _) => Some(*value),
        (Op::Negate, [Int(value)]) => Some(-value),
        (Op::Quotient, [Int(dividend), Int(divisor)]) => {
            Some(dividend.checked_div(*divisor).unwrap_or(0))
        }
        (Op::Add, _) if is_known => integers().flatten().try_fold(0, i128::checked_add),
        (Op::Multiply, _) if is_known => integers().flatten().try_fold(1, i128::checked_mul),
        _ => return domain.compute(op, ty, operands),
    };
    integer.filter(|value| value.unsigned_abs() >> INTEGER_BITS == 0).map(Int).ok_or_else(too_large)
}

pub(crate) fn too_large() -> String {
    format!(
        "this Int can go past the limit of {INTEGER_BITS} bits; `scalar(x)` makes a ZR of an Int"
    )
}
