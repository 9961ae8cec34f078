//! The domain in which running a function records it as a circuit.

use super::inputs::Slots;
use super::{Sharing, Unrolled};
use crate::limits::{INTEGER_BITS, JOINED_PARTS};
use crate::machine::too_large;
use crate::{Description, Domain, Id, Name, Op, Span, Type, Value};

pub(super) struct Tracer<'a> {
    pub(super) unrolled: &'a mut Unrolled,
    pub(super) scheme: &'a Description,
    pub(super) size: Option<usize>,
    pub(super) sharing: Sharing,
    /// Whether each member of a key is a list, with an entry for each of a record's `keys`.
    pub(super) lists_keys: bool,
    pub(super) slots: Slots,
    place: Span,
    joined_parts: usize,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(
        unrolled: &'a mut Unrolled,
        scheme: &'a Description,
        size: Option<usize>,
        sharing: Sharing,
        of_record: bool,
    ) -> Self {
        Self {
            unrolled,
            scheme,
            size,
            sharing,
            lists_keys: of_record && scheme.lists_keys(),
            slots: Slots::default(),
            place: Span::default(),
            joined_parts: 0,
        }
    }

    /// The node of a single value.
    pub(super) fn node(&mut self, value: &Value<Id>) -> Id {
        match *value {
            Value::Bool(truth) => self.unrolled.circuit.add(Op::Bool(truth), Type::Bool, &[]),
            Value::Int(integer) => self.unrolled.circuit.add(Op::Int(integer), Type::Int, &[]),
            Value::Atom(id) => id,
            _ => unreachable!("operations get single values"),
        }
    }
}

impl Domain for Tracer<'_> {
    type Atom = Id;

    fn type_of(&self, id: &Id) -> Type {
        self.unrolled.circuit[*id].ty
    }

    fn compute(&mut self, op: &Op, ty: Type, operands: &[Value<Id>]) -> Result<Value<Id>, String> {
        let operands: smallvec::SmallVec<[_; 4]> =
            operands.iter().map(|operand| self.node(operand)).collect();
        let Unrolled { circuit, draws, origins, accepts, .. } = &mut *self.unrolled;
        *draws += u32::from(matches!(op, Op::Random(_)));
        let id = circuit.add(
            if let Op::Random(_) = op { Op::Random(*draws) } else { op.clone() },
            ty,
            &operands,
        );
        if matches!(op, Op::Concat | Op::Join) {
            self.joined_parts += circuit.facts(id).size as usize;
        }
        if matches!(op, Op::Hash(_) | Op::Equal) && circuit.facts(id).has_pairing {
            origins.entry(id).or_insert((accepts.len(), self.place));
        }
        match (&circuit[id].op, ty, circuit.facts(id).size) {
            (Op::Bool(truth), ..) => Ok(Value::Bool(*truth)),
            (Op::Int(integer), ..) => Ok(Value::Int(*integer)),
            (_, Type::Int, bits) if bits > INTEGER_BITS => Err(too_large()),
            (_, Type::Str, _) if self.joined_parts > JOINED_PARTS => {
                Err(format!("the byte strings are past the limit of {JOINED_PARTS} terms in all"))
            }
            _ => Ok(Value::Atom(id)),
        }
    }

    fn is_identical(&self, left: &Id, right: &Id) -> bool {
        left == right
    }

    fn locate(&mut self, span: Span) {
        self.place = span;
    }

    fn name(&mut self, value: &Value<Id>, variable: &str, indices: &[u32]) {
        match value {
            Value::Atom(id) if !matches!(self.unrolled.circuit[*id].op, Op::Input(_)) => {
                self.unrolled
                    .names
                    .entry(*id)
                    .or_insert_with(|| Name { variable: variable.into(), indices: indices.into() });
            }
            // The chunks of a hash, or the bits of a number.
            Value::List(members) => {
                let is_part = |member: &Value<Id>| matches!(member, Value::Atom(id) if matches!(self.unrolled.circuit[*id].op, Op::Chunk { .. } | Op::Bit(_)));
                if members.iter().all(is_part) {
                    members.iter().zip(0..).for_each(|(member, index)| {
                        self.name(member, variable, &[indices, &[index]].concat())
                    });
                }
            }
            _ => {}
        }
    }

    fn send_if(&mut self, input: &Value<Id>, condition: &Value<Id>) -> Result<(), String> {
        let (input, condition) = (self.node(input), self.node(condition));
        match self.unrolled.circuit[input].op {
            Op::Input(number)
                if self.unrolled.inputs[number as usize]
                    .sent_if
                    .is_none_or(|known| known == condition) =>
            {
                self.unrolled.inputs[number as usize].sent_if = Some(condition);
                Ok(())
            }
            _ => Err("`sendif` takes an element of the signature, and each only once".into()),
        }
    }

    fn type_of_input(&self, input: u32) -> Option<Type> {
        self.slots.type_of(input)
    }

    fn single(&mut self, input: u32, hint: Option<Type>) -> Result<Value<Id>, String> {
        self.single_input(input, hint).map(Value::Atom)
    }

    fn member(&mut self, input: u32, index: u32, name: Option<&str>) -> Result<Value<Id>, String> {
        self.member_of_input(input, index, name)
    }
}
