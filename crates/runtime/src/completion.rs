//! Runs a function that signs: from a record to its arguments, and from its variables back.

use std::sync::Arc;

use indexmap::IndexMap;
use sigsieve_engine::{Context, Parts, Record, Texts, Values};

use crate::arithmetic::Elements;
use crate::decode::{Decoding, decode};
use crate::element::{Data, Value};
use crate::inputs::Inputs;
use crate::layout::{self, Field};
use crate::program::SizedBy;
use crate::shape::Shape;
use crate::signer::detail;
use crate::{Refusal, Secrets, Signer, context};

/// The elements of one variable among fields and their values.
fn variable<'a>(
    name: &str,
    elements: impl IntoIterator<Item = (&'a Field, Value)>,
) -> Option<Value> {
    let mut whole = None;
    for (field, value) in elements.into_iter().filter(|(field, _)| &*field.name.variable == name) {
        *whole.get_or_insert(Value::Nothing).place(&field.name.indices) = value;
    }
    whole
}

impl Signer {
    /// Gives a record with its keys and messages its context and its signature, by running `function`.
    pub(crate) fn complete(
        &self,
        function: &str,
        mut record: Parts,
        given: &Secrets,
        context: &Texts,
        elements: &mut Elements,
    ) -> Result<(Record, Secrets), Refusal> {
        let (program, description) = (self.program(), &self.program().description);
        let size = program.sized_by.as_ref().map(|list| match list {
            SizedBy::Keys => record.keys.as_slice().len(),
            SizedBy::Messages => record.messages.as_slice().len(),
            SizedBy::Context(name) => context.get(&**name).map_or(1, |list| list.as_slice().len()),
        });
        if size.is_some_and(|size| size == 0 || size > program.longest_list) {
            return Err(format!(
                "a ring or an aggregate has 1 to {} members",
                program.longest_list
            )
            .into());
        }
        let shape = program.shape(size)?;
        let (messages, keys) =
            (message_values(&shape, &record.messages)?, self.listed_keys(&record.keys)?);
        let message =
            |name: &str| variable(name, shape.message.iter().zip(messages.iter().cloned()));
        let of_keys = |name: &str| {
            keys.iter()
                .map(|key| variable(name, program.key.iter().zip(key.iter().cloned())))
                .collect::<Option<Value>>()
                .filter(|_| !keys.is_empty())
        };
        let known = |name: &str| {
            given
                .0
                .get(name)
                .cloned()
                .or_else(|| message(name))
                .or_else(|| of_keys(name))
                .or_else(|| self.secrets.0.get(name).cloned())
        };
        // The signer's name for the message need not be the verifier's.
        let is_named = description.parameters_of(function).any(|name| shape.is_message(name));
        let is_open = |name: &&str| {
            known(name).is_none()
                && !shape.context.contains_key(*name)
                && !context.contains_key(*name)
        };
        let alias = description
            .parameters_of(function)
            .find(is_open)
            .filter(|_| !is_named && messages.len() == 1);
        let argument = |name: &str| match known(name) {
            None if alias == Some(name) => Ok(messages[0].clone()),
            known => known.map_or_else(|| program.given(function, name, context), Ok),
        };
        let (mut variables, output) = program.call(function, size, elements, argument)?;
        self.name_output(&mut variables, output);

        record.context = self.context(&shape.context, &variables, context)?;
        if shape.message.is_empty() {
            record.messages = Values::Absent;
        }
        let inputs: Inputs =
            self.verifier.unsigned_inputs(&[&record], Decoding::Plain).remove(0).map_err(detail)?;
        record.signature =
            variables.encode(program, inputs.sent_fields(), &format!("func:{function}"))?;
        Ok((record.into_record(), variables))
    }

    /// The elements of each key of a ring or an aggregate, which have been checked.
    fn listed_keys(&self, keys: &Values) -> Result<Vec<Arc<[Value]>>, Refusal> {
        let listed = keys.as_slice().iter().filter(|_| self.program().description.lists_keys());
        let elements = |(key, entry): (&Vec<u8>, usize)| {
            let key = self
                .verifier
                .key(key)
                .map_err(|verdict| format!("member {entry} of the list: {}", detail(verdict)))?;
            Ok(key.own)
        };
        listed.zip(1..).map(elements).collect()
    }

    /// Where a function has no variables of the names that the verifier has for the signature, its
    /// output stands for them, in order.
    fn name_output(&self, variables: &mut Secrets, output: Value) {
        let program = self.program();
        let fields = || program.usual.signature.iter().map(|(field, _)| field);
        let is_in_signature = |name: &&str| {
            let members = program.tuples.get(*name).into_iter().flatten().map(|member| &**member);
            members.chain([*name]).any(|name| fields().any(|field| &*field.name.variable == name))
        };
        if fields().any(|field| variables.variable(program, &field.name.variable).is_none()) {
            let names: Vec<_> =
                program.description.parameters_of("verify").filter(is_in_signature).collect();
            let member = |place: usize| {
                if names.len() == 1 { Some(&output) } else { output.at(&[place as u32]) }
            };
            variables.0.extend(
                names
                    .iter()
                    .enumerate()
                    .filter_map(|(place, &name)| Some((name.into(), member(place)?.clone()))),
            );
        }
    }

    /// Each value of a record's context: as signing left it, as the key has it, or as it was given.
    fn context(
        &self,
        fields: &IndexMap<Arc<str>, Vec<Field>>,
        variables: &Secrets,
        given: &Texts,
    ) -> Result<Option<Box<Context>>, Refusal> {
        let (program, mut values) = (self.program(), Texts::new());
        for (name, fields) in fields {
            let text = |field: &Field| {
                let value = variables
                    .find(program, &field.name)
                    .or_else(|| self.secrets.find(program, &field.name))?;
                context::print(field.ty, field.encode(value).ok()?)
            };
            let made = fields.iter().map(text).collect::<Option<Vec<_>>>();
            let made = made.map(|mut texts| {
                if fields[0].name.indices.is_empty() {
                    Values::One(texts.remove(0))
                } else {
                    Values::List(texts)
                }
            });
            let parse = |texts| context::parse_all(fields, texts);
            if made
                .as_ref()
                .zip(given.get(&**name))
                .is_some_and(|(made, given)| parse(made) != parse(given))
            {
                return Err(format!("this key has another {name}").into());
            }
            let missing = || {
                format!(
                    "a record of {} needs `{name}`: give it with --context {name}=VALUE",
                    program.name()
                )
            };
            values.insert(
                (**name).into(),
                made.or_else(|| given.get(&**name).cloned()).ok_or_else(missing)?,
            );
        }
        Ok((!values.is_empty()).then(|| Box::new(Context { values, fault: None })))
    }
}

fn message_values(shape: &Shape, messages: &Values) -> Result<Vec<Value>, Refusal> {
    let messages = messages.as_slice();
    if shape.has_plain_messages() {
        return Ok(messages.iter().map(|message| Data::Str(message.clone()).public()).collect());
    }
    let pieces = layout::split(&shape.message, &messages[0])
        .map_err(|length| format!("a message of this scheme has {length} bytes"))?;
    let value = |(piece, field)| {
        decode(piece).map_err(|flaw| format!("the message {}", flaw.describe(field)).into())
    };
    pieces.into_iter().zip(&shape.message).map(value).collect()
}
