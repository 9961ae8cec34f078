//! The verifier's inputs. Their use decides their shape.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::Sharing;
use super::roles::{Origin, Place, place, roles};
use super::tracer::Tracer;
use crate::description::Role;
use crate::limits::{NESTING, TERMS};
use crate::{Diagnostic, Id, Indices, Name, Op, Span, Type, Value};

/// An input is read, tested and used, and so counts as several terms.
const MOST_INPUTS: usize = TERMS / 4;

/// A single value that the verifier is given.
#[derive(Clone, Debug)]
pub struct Input {
    /// Among several keys, its first index says which.
    pub name: Name,
    /// Its type.
    pub ty: Type,
    /// Where a record holds it.
    pub place: Place,
    /// Its node.
    pub node: Id,
    /// If only some signatures hold it, the condition for that. In the others it is the identity.
    pub sent_if: Option<Id>,
    /// The first scheme that has it.
    pub scheme: usize,
    /// Within a place, inputs stand in the order of this, and then of their names.
    pub rank: [usize; 2],
    is_constant: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Open,
    Single(Id),
    List,
}

struct Slot {
    origin: Origin,
    shape: Shape,
    /// Whether it is in a record even if nothing uses it.
    is_declared: bool,
}

/// The inputs that one scheme has met so far. [`Value::Pending`] holds a place in `slots`.
#[derive(Default)]
pub(super) struct Slots {
    slots: IndexMap<Name, Slot, foldhash::fast::RandomState>,
    variables: HashMap<String, Value<Id>>,
    /// The names that members of tuples have taken.
    members: HashSet<String>,
    /// Each name with a role, and its first place among them.
    roles: HashMap<String, (Vec<Role>, usize)>,
    /// The constants of earlier schemes.
    constants: HashMap<(Name, Type), Id>,
}

impl Slots {
    pub(super) fn type_of(&self, input: u32) -> Option<Type> {
        self.slots[input as usize].origin.ty
    }
}

impl Tracer<'_> {
    /// The value that a function gets for a parameter.
    pub(super) fn parameter(&mut self, name: &str) -> Result<Value<Id>, String> {
        if self.slots.variables.is_empty() {
            self.slots.roles = roles(self.scheme);
            let constants = self.unrolled.inputs.iter().filter(|input| input.is_constant);
            self.slots.constants =
                constants.map(|input| ((input.name.clone(), input.ty), input.node)).collect();
        }
        let rank = [self.slots.roles.len() + self.slots.variables.len(), 0];
        self.variable(
            name,
            Origin {
                ty: self.scheme.type_of(name),
                role: None,
                is_context: false,
                is_of_key: false,
                rank,
            },
        )
    }

    /// `origin` is what the variable inherits from its tuple.
    fn variable(&mut self, name: &str, mut origin: Origin) -> Result<Value<Id>, String> {
        if let Some(known) = self.slots.variables.get(name) {
            return Ok(known.clone());
        }
        if let Some((roles, rank)) = self.slots.roles.get(name) {
            let roles =
                roles.iter().copied().filter(|&role| !origin.is_of_key || role <= Role::Public);
            origin.is_context |= roles.clone().any(|role| role == Role::Context);
            origin.rank = roles.clone().map(|_| [*rank, 0]).fold(origin.rank, Ord::min);
            origin.role = roles.chain(origin.role).min();
        }
        origin.is_of_key |= origin
            .role
            .map_or_else(|| self.scheme.typing.is_made_with_key(name), |role| role <= Role::Public);
        let size = self.size.map(|size| size as i128);
        let declared = self.scheme.declared.get(name).map_or(&[][..], |declared| &declared.lengths);
        let mut lengths: Vec<_> =
            declared.iter().map(|length| self.scheme.constant(length, size)).collect();
        let is_of_each_key = self.lists_keys && place(self.scheme, name, &origin) == Place::Key;
        if let Some(sizing) = &self.scheme.size
            && (is_of_each_key || sizing.list == name && lengths.is_empty())
        {
            lengths.insert(0, self.scheme.parameter(&sizing.parameter, size));
        }
        let room = MOST_INPUTS.saturating_sub(self.slots.slots.len()) as i128;
        let lengths: Vec<_> = lengths
            .into_iter()
            .map(|length| length.filter(|length| (1..=room).contains(length)))
            .collect();
        if lengths
            .iter()
            .try_fold(1, |count, length| Some(count * (*length)?).filter(|&count| count <= room))
            .is_none()
        {
            return Err(format!(
                "the length of `{name}` must be known when compiling, at least 1, and within the limit of 1,000,000 terms"
            ));
        }
        let lengths: Vec<_> = lengths.into_iter().flatten().map(|length| length as u32).collect();
        let value = self.shaped(
            Name { variable: name.into(), indices: Indices::new() },
            &origin,
            &lengths,
            self.scheme.is_sized(name) || !declared.is_empty(),
        );
        self.slots.variables.insert(name.into(), value.clone());
        Ok(value)
    }

    fn shaped(
        &mut self,
        name: Name,
        origin: &Origin,
        lengths: &[u32],
        is_declared: bool,
    ) -> Value<Id> {
        let Some((&length, rest)) = lengths.split_first() else {
            let entry = self.slots.slots.entry(name);
            let input = entry.index() as u32;
            entry.or_insert_with(|| Slot {
                origin: origin.clone(),
                shape: Shape::Open,
                is_declared,
            });
            return Value::Pending(input);
        };
        (0..length)
            .map(|index| self.shaped(element(&name, index), origin, rest, is_declared))
            .collect()
    }

    pub(super) fn member_of_input(
        &mut self,
        input: u32,
        index: u32,
        unpacked: Option<&str>,
    ) -> Result<Value<Id>, String> {
        if self.slots.slots.len() >= MOST_INPUTS {
            return Err("so many inputs go past the limit of 1,000,000 terms".into());
        }
        let (name, slot) = self.slots.slots.get_index_mut(input as usize).expect("a pending input");
        if matches!(slot.shape, Shape::Single(_)) || name.indices.len() == NESTING {
            return Err(format!("`{name}` is used as a list here, and as one value before"));
        }
        let was_list = std::mem::replace(&mut slot.shape, Shape::List) == Shape::List;
        let (name, mut origin) = (name.clone(), slot.origin.clone());
        let (typing, tuple, position) = (&self.scheme.typing, &*name.variable, index as usize);
        let packed = typing
            .members(tuple)
            .and_then(|members| members.get(position))
            .map(|member| &*member.0);
        if let Some(member) = unpacked {
            origin.ty = typing.member(self.scheme, tuple, position, member);
        }
        // A member of a tuple is a variable of its own, under the name that it first has.
        let is_tuple = unpacked.is_some()
            || self.unrolled.tuples.contains_key(tuple)
            || packed.is_some_and(|name| !name.is_empty()) && !self.scheme.is_declared_list(tuple);
        if !name.indices.is_empty()
            || !is_tuple
            || was_list && !self.unrolled.tuples.contains_key(tuple)
        {
            return Ok(self.shaped(element(&name, index), &origin, &[], false));
        }
        if position > NESTING || tuple.len() > NESTING {
            return Err(format!(
                "a tuple's members, and how deep tuples nest, have a limit of {NESTING}"
            ));
        }
        let tuples = &mut self.unrolled.tuples;
        let member = match tuples
            .get(tuple)
            .and_then(|members| members.get(position))
            .filter(|known| !known.is_empty())
        {
            Some(known) => known.clone(),
            None => {
                let member =
                    unpacked.or(packed).ok_or_else(|| format!("`{name}` has no member {index}"))?;
                let is_taken = self.scheme.parameters_of("verify").any(|other| other == member)
                    || member == tuple
                    || tuples.contains_key(member)
                    || !self.slots.members.insert(member.into());
                let members = tuples.entry(tuple.into()).or_default();
                members.resize(members.len().max(position + 1), String::new());
                members[position] =
                    if is_taken { format!("{tuple}.{position}") } else { member.into() };
                members[position].clone()
            }
        };
        origin.ty = typing.member(self.scheme, tuple, position, unpacked.unwrap_or(&member));
        origin.rank[1] = position;
        self.variable(&member, origin)
    }

    pub(super) fn single_input(&mut self, input: u32, hint: Option<Type>) -> Result<Id, String> {
        let (name, slot) = self.slots.slots.get_index_mut(input as usize).expect("a pending input");
        let ty = match (slot.shape, slot.origin.ty.or(hint)) {
            (Shape::Single(id), _) => return Ok(id),
            (Shape::List, _) => {
                return Err(format!(
                    "`{name}` is used as one value here, and as a list before; to hash a whole list, declare its length, as in `list{{G1, l}}`"
                ));
            }
            (_, Some(ty)) if ty != Type::Bool => ty,
            _ => {
                return Err(format!(
                    "the type of `{name}` is not known; declare it in the `types` block, as in `{} := G1`",
                    name.variable
                ));
            }
        };
        slot.origin.ty = Some(ty);
        let (origin, inputs) = (&slot.origin, &mut self.unrolled.inputs);
        let (place, is_constant) =
            (place(self.scheme, &name.variable, origin), origin.role == Some(Role::Constant));
        let is_shared = match self.sharing {
            Sharing::Declared => {
                origin.role.is_some_and(|role| self.scheme.shared_roles.contains(&role))
            }
            Sharing::Keys => place <= Place::Key,
        };
        let node = self
            .slots
            .constants
            .get(&(name.clone(), ty))
            .copied()
            .filter(|_| is_constant)
            .unwrap_or_else(|| {
                let node = self.unrolled.circuit.input(inputs.len() as u32, ty, !is_shared);
                let scheme = self.unrolled.accepts.len();
                inputs.push(Input {
                    name: name.clone(),
                    ty,
                    place,
                    node,
                    sent_if: None,
                    scheme,
                    rank: origin.rank,
                    is_constant,
                });
                node
            });
        slot.shape = Shape::Single(node);
        Ok(node)
    }

    /// Settles which inputs are the message, and which no record holds.
    pub(super) fn finish(&mut self) -> crate::Result<()> {
        let error = |message: String| Diagnostic::error(Span::default(), message);
        self.unrolled.unused.clear();
        for input in 0..self.slots.slots.len() {
            match self.slots.slots.get_index(input).expect("within the length") {
                (_, Slot { shape: Shape::Open, is_declared: true, .. }) => {
                    _ = self.single_input(input as u32, None).map_err(error)?
                }
                (name, Slot { shape: Shape::Open, .. }) => self.unrolled.unused.push(name.clone()),
                _ => {}
            }
        }
        let (scheme, roles) = (self.unrolled.accepts.len(), &self.slots.roles);
        let is_candidate = |input: &Input| input.scheme == scheme && input.place == Place::Message;
        let preference = |input: &&Input| {
            let is_usual = matches!(&*input.name.variable, "M" | "m" | "msg" | "message");
            (
                !roles.contains_key(&*input.name.variable),
                input.ty != Type::Str,
                !is_usual,
                input.rank,
            )
        };
        let message = self
            .unrolled
            .inputs
            .iter()
            .filter(|input| is_candidate(input))
            .min_by_key(preference)
            .cloned();
        for input in self.unrolled.inputs.iter_mut().filter(|input| is_candidate(input)) {
            let is_part = |message: &Input| {
                message.name.variable == input.name.variable
                    || message.ty != Type::Str && input.ty != Type::Str
            };
            if !message.as_ref().is_some_and(is_part) {
                input.place = Place::Context;
            }
        }

        let inputs = &self.unrolled.inputs;
        let needed =
            self.unrolled.circuit.reachable(inputs.iter().filter_map(|input| input.sent_if));
        let is_unknown = |&id: &Id| match self.unrolled.circuit[id].op {
            Op::Input(number) => inputs[number as usize].place == Place::Signature,
            ref op => matches!(op, Op::Random(_)),
        };
        if needed.iter().any(is_unknown)
            || inputs.iter().any(|input| input.sent_if.is_some() && input.place != Place::Signature)
        {
            return Err(error("`sendif` takes an element of the signature, and a condition that depends neither on the signature nor on chance".into()));
        }
        Ok(())
    }
}

fn element(list: &Name, index: u32) -> Name {
    Name {
        variable: list.variable.clone(),
        indices: list.indices.iter().copied().chain([index]).collect(),
    }
}
