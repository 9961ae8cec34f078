//! A scheme's verifier at one size: where a record holds each input, and what is computed from them.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use sigsieve_sdl::{Circuit, Description, Input, Name, Op, Place, Type, Verifier};

use crate::layout::Field;
use crate::program::within_key;
use crate::tape::{Slot, Tape};

/// Where the value of an input is, once a record is decoded.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Holder {
    Parameters(usize),
    /// Which key, and which of its fields.
    Key(usize, usize),
    /// The fields of the context, and then those of the message.
    Subject(usize),
    Signature(usize),
}

pub(crate) struct Shape {
    pub(crate) size: Option<usize>,
    /// The elements of each variable of the context.
    pub(crate) context: IndexMap<Arc<str>, Vec<Field>>,
    pub(crate) message: Vec<Field>,
    /// Each field, with the condition under which it is sent if there is one.
    pub(crate) signature: Vec<(Field, Option<Slot>)>,
    /// How often each text of the context and the message is copied into longer ones. The last entry
    /// is the most for any text of the signature.
    pub(crate) copies: Vec<usize>,
    /// The elements of each variable.
    pub(crate) inputs: HashMap<Arc<str>, Vec<(Name, Holder)>>,
    pub(crate) tuples: IndexMap<String, Vec<String>>,
    pub(crate) unused: Vec<Name>,
    pub(crate) tape: Tape,
}

/// For each node, into how many byte strings it is copied.
fn copies(circuit: &Circuit) -> Vec<usize> {
    let mut counts = vec![0usize; circuit.ids().len()];
    for id in circuit
        .ids()
        .rev()
        .filter(|&id| matches!(circuit[id].op, Op::Concat | Op::Join | Op::Select))
    {
        let passed = counts[id.index()].saturating_add(usize::from(circuit[id].op != Op::Select));
        circuit[id]
            .operands
            .iter()
            .for_each(|part| counts[part.index()] = counts[part.index()].saturating_add(passed));
    }
    counts
}

impl Shape {
    /// `key` has the fields of the parameters, and those of the rest of a key.
    pub(crate) fn new(
        description: &Description,
        verifier: &Verifier,
        size: Option<usize>,
        key: [&[Field]; 2],
    ) -> Result<Self, String> {
        let unrolled = &verifier.unrolled;
        let at = |place| {
            let mut inputs: Vec<_> =
                unrolled.inputs.iter().filter(|input| input.place == place).collect();
            inputs.sort_by_key(|input| (input.rank, &input.name));
            inputs
        };
        let field = |input: &Input| Field { name: input.name.clone(), ty: input.ty };
        let (mut named, message, signature) =
            (at(Place::Context), at(Place::Message), at(Place::Signature));
        named.sort_by_key(|input| &input.name);
        if signature.is_empty() {
            return Err(
                "the verifier reads no signature; list its elements under `signature`".into()
            );
        }

        let subject = named
            .iter()
            .chain(&message)
            .enumerate()
            .map(|(place, input)| (input.node, Holder::Subject(place)));
        let mut holders: HashMap<_, _> = subject
            .chain(
                signature
                    .iter()
                    .enumerate()
                    .map(|(place, input)| (input.node, Holder::Signature(place))),
            )
            .collect();
        let places = key.map(|fields| {
            fields
                .iter()
                .zip(0..)
                .map(|(field, place)| ((&field.name, field.ty), place))
                .collect::<HashMap<_, usize>>()
        });
        for input in unrolled.inputs.iter().filter(|input| input.place <= Place::Key) {
            let (name, entry) = within_key(description, input);
            let missing =
                || format!("the verifier reads `{}`, which a key does not hold", input.name);
            let place = *places[usize::from(input.place == Place::Key)]
                .get(&(&name, input.ty))
                .ok_or_else(missing)?;
            holders.insert(
                input.node,
                if input.place == Place::Key {
                    Holder::Key(entry, place)
                } else {
                    Holder::Parameters(place)
                },
            );
        }

        let (mut context, mut inputs) = (IndexMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        named.iter().for_each(|input| {
            context.entry(input.name.variable.clone()).or_default().push(field(input))
        });
        for input in &unrolled.inputs {
            inputs
                .entry(input.name.variable.clone())
                .or_default()
                .push((input.name.clone(), holders[&input.node]));
        }
        let (tape, sent_if) = Tape::new(
            verifier,
            &holders,
            &signature.iter().map(|input| input.sent_if).collect::<Vec<_>>(),
        );
        let counts = copies(&unrolled.circuit);
        let count =
            |input: &&Input| if input.ty == Type::Str { counts[input.node.index()] } else { 0 };
        let copies = named
            .iter()
            .chain(&message)
            .map(count)
            .chain(signature.iter().map(count).max())
            .collect();
        Ok(Self {
            size,
            copies,
            context,
            message: message.into_iter().map(field).collect(),
            signature: signature.into_iter().map(field).zip(sent_if).collect(),
            inputs,
            tuples: unrolled.tuples.clone(),
            unused: unrolled.unused.clone(),
            tape,
        })
    }

    /// Whether each message is the bytes of a `Str`, and not a row of elements.
    pub(crate) fn has_plain_messages(&self) -> bool {
        self.message.iter().all(|field| field.ty == Type::Str)
    }

    pub(crate) fn is_message(&self, variable: &str) -> bool {
        self.message.iter().any(|field| &*field.name.variable == variable)
    }

    /// Whether a variable is a list of `Str` in the context or the message.
    pub(crate) fn lists_texts(&self, variable: &str) -> bool {
        let mut fields = self.context.values().flatten().chain(&self.message);
        fields.any(|field| {
            &*field.name.variable == variable
                && field.ty == Type::Str
                && field.name.indices.len() == 1
        })
    }

    /// The terms of a claim, and the elements that are kept of a record apart from its keys.
    pub(crate) fn parts(&self) -> usize {
        self.tape.terms()
            + self.tape.kept_elements()
            + self.signature.len()
            + self.message.len()
            + self.context.values().map(Vec::len).sum::<usize>()
    }
}
