//! Keys and signatures, made by interpreting a scheme's own functions.

use std::collections::BTreeMap;
use std::sync::Arc;

use sigsieve_engine::{Context, PairingScheme, Parts, Record, Values, Verdict};
use sigsieve_sdl::Type;

use crate::arithmetic::Elements;
use crate::decode::{Decoding, decode};
use crate::element::{Data, Value, data};
use crate::inputs::Inputs;
use crate::layout::{self, Field};
use crate::{KeyCache, Program, Refusal, Secrets, Setup, Texts, Verifier, context};

const CACHE_BYTES: usize = 32 << 20;

/// The `Int`s that `func:keygen` sets and `func:sign` changes, such as a counter. They must be stored
/// before a signature leaves.
pub type State = BTreeMap<String, i128>;

/// What to sign.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// The message.
    pub message: Vec<u8>,
    /// Further inputs, such as a period or a ring of identities.
    pub context: Texts,
    /// The other keys of a ring.
    pub ring: Vec<Vec<u8>>,
    /// The aggregate to add to.
    pub onto: Option<Record>,
}

/// A key of a scheme, or only the scheme where aggregating needs none.
pub struct Signer {
    verifier: Verifier,
    /// What `func:sign` needs.
    pub secrets: Secrets,
    /// The parameters, and then the key's own elements.
    pub public_key: Vec<u8>,
}

fn detail(verdict: Verdict) -> Refusal {
    verdict.detail().unwrap_or_default().into()
}

fn plain_verifier(program: Arc<Program>) -> Verifier {
    Verifier::new(program, Arc::default(), Arc::new(KeyCache::new(CACHE_BYTES)))
}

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
    /// Without a setup, a scheme that has one and names no authority runs its own. `context` has the
    /// parameters that no setup gives, such as an identity.
    pub fn generate(
        program: Arc<Program>,
        setup: Option<&Setup>,
        context: &Texts,
    ) -> Result<Self, Refusal> {
        let (name, description) = (program.name(), &program.description);
        let own = match setup {
            Some(setup) if !setup.serves(&program) => {
                return Err(format!("a setup of {} does not serve {name}", setup.program.name()));
            }
            None if description.settings.authority.is_some() => {
                return Err(format!(
                    "a key of {name} needs a setup: make one with `sigsieve setup`, and give it with --setup"
                ));
            }
            None if description.has("setup") => Some(Setup::generate(program.clone(), context)?),
            _ => None,
        };
        let is_wanted = |given: &str| {
            description
                .parameters_of("keygen")
                .chain(description.parameters_of("setup"))
                .any(|wanted| wanted == given)
        };
        if let Some(given) = context.keys().find(|given| !is_wanted(given)) {
            return Err(format!(
                "a key of {name} does not depend on {}",
                sigsieve_engine::quote(given)
            ));
        }
        Self::with(
            plain_verifier(program.clone()),
            own.as_ref().or(setup),
            context,
            &mut Elements::Secret,
        )?
        .checked()
    }

    pub(crate) fn with(
        verifier: Verifier,
        setup: Option<&Setup>,
        context: &Texts,
        elements: &mut Elements,
    ) -> Result<Self, Refusal> {
        let program = &verifier.program;
        let mut secrets = setup.map(|setup| setup.secrets.clone()).unwrap_or_default();
        if program.description.has("keygen") || setup.is_none() {
            let argument = |name: &str| {
                secrets
                    .0
                    .get(name)
                    .cloned()
                    .map_or_else(|| program.given("keygen", name, context), Ok)
            };
            let (made, _) = program.call("keygen", None, elements, argument)?;
            secrets.0.extend(made.0);
        }
        let public_key = secrets.encode(
            program,
            program.parameters.iter().chain(&program.key),
            "func:setup or func:keygen",
        )?;
        secrets.0.retain(|name, _| program.signer_needs(name));
        Ok(Self { verifier, secrets, public_key })
    }

    /// A key that was stored.
    pub fn restore(
        program: Arc<Program>,
        secrets: Secrets,
        public_key: Vec<u8>,
    ) -> Result<Self, Refusal> {
        Self { verifier: plain_verifier(program), secrets, public_key }.checked()
    }

    /// For aggregating in a scheme whose `func:aggregate` needs no key.
    pub fn keyless(program: Arc<Program>) -> Self {
        Self {
            verifier: plain_verifier(program),
            secrets: Secrets::default(),
            public_key: Vec::new(),
        }
    }

    fn checked(self) -> Result<Self, Refusal> {
        self.verifier
            .check_key(&self.public_key)
            .map_err(|verdict| format!("the public {}", detail(verdict)))?;
        let argument = |name: &str| self.secrets.0.get(name).cloned().unwrap_or_default();
        let fits = self.program().passes("secretcheck", None, &mut Elements::Secret, argument);
        fits.map_err(|why| {
            why.unwrap_or_else(|| "the secret key does not fit the public one".into())
        })?;
        Ok(self)
    }

    /// Its scheme.
    pub fn program(&self) -> &Arc<Program> {
        &self.verifier.program
    }

    /// The state of a key that has never signed. It is empty if the scheme has none.
    pub fn first_state(&self) -> State {
        let (description, function) =
            (&self.program().description, self.program().signing_function());
        let changed =
            description.parameters_of(function).filter(|name| description.assigns(function, name));
        changed
            .filter_map(|name| {
                if let Value::Int(value) = self.secrets.0.get(name)? {
                    Some((name.into(), *value))
                } else {
                    None
                }
            })
            .collect()
    }

    /// A record that has been verified, and the state after it.
    pub fn sign(&self, draft: &Draft, state: &State) -> Result<(Record, State), Refusal> {
        let (program, function) = (self.program(), self.program().signing_function());
        let is_wanted = |given: &str| {
            program
                .context_names()
                .chain(program.description.parameters_of(function))
                .any(|wanted| wanted == given)
        };
        if let Some(given) = draft.context.keys().find(|given| !is_wanted(given)) {
            return Err(format!(
                "{} has no {} in its context",
                program.name(),
                sigsieve_engine::quote(given)
            ));
        }
        if let Some(verdict) = draft
            .onto
            .as_ref()
            .map(|onto| self.verifier.verify_alone(onto))
            .filter(|verdict| !verdict.is_valid())
        {
            return Err(format!("the aggregate so far is not valid: {}", detail(verdict)));
        }
        let (record, state) = self.sign_with(draft, state, &mut Elements::Secret)?;
        Ok((self.verified(record)?, state))
    }

    /// Joins the signatures of valid records, by `func:aggregate`.
    pub fn aggregate(&self, of_parts: &Arc<Program>, parts: &[&Record]) -> Result<Record, Refusal> {
        let of_parts = plain_verifier(of_parts.clone());
        self.verified(self.aggregate_with(&of_parts, parts, &mut Elements::Secret)?)
    }

    /// A fault in a file or in the machine must not let out a wrong signature, which may show a secret.
    fn verified(&self, record: Record) -> Result<Record, Refusal> {
        match self.verifier.verify_alone(&record) {
            Verdict::Valid => Ok(record),
            verdict => Err(format!("the record would be {}: {}", verdict.name(), detail(verdict))),
        }
    }

    pub(crate) fn aggregate_with(
        &self,
        of_parts: &Verifier,
        parts: &[&Record],
        elements: &mut Elements,
    ) -> Result<Record, Refusal> {
        let parts: Vec<_> = parts.iter().map(|part| Parts::of(part)).collect();
        let all = |field: fn(&Parts) -> &Values| {
            Values::List(parts.iter().flat_map(|part| field(part).as_slice()).cloned().collect())
        };
        let record = Parts {
            keys: all(|part| &part.keys),
            messages: all(|part| &part.messages),
            ..Parts::default()
        };
        let signatures = of_parts
            .inputs(&parts, Decoding::Plain)
            .into_iter()
            .map(|inputs| Ok(inputs.map_err(detail)?.signature.into_iter().collect()));
        let given = Secrets([("parts".into(), signatures.collect::<Result<_, Refusal>>()?)].into());
        Ok(self.complete("aggregate", record, &given, &Texts::new(), elements)?.0)
    }

    pub(crate) fn sign_with(
        &self,
        draft: &Draft,
        state: &State,
        elements: &mut Elements,
    ) -> Result<(Record, State), Refusal> {
        let program = self.program();
        let is_ring = program.lists_keys() && !program.has_aggregates();
        if !draft.ring.is_empty() && !is_ring {
            return Err(format!("{} has no rings of keys", program.name()));
        } else if draft.onto.is_some() && !program.has_aggregates() {
            return Err(format!("{} has no aggregates", program.name()));
        } else if !state.keys().eq(self.first_state().keys()) {
            return Err("the state is not that of this key's scheme".into());
        }
        let (description, function) = (&program.description, program.signing_function());
        let is_lost = |name: &&str| {
            description.assigns(function, name)
                && self.secrets.0.contains_key(*name)
                && !state.contains_key(*name)
        };
        if let Some(name) = description.parameters_of(function).find(is_lost) {
            return Err(format!(
                "func:{function} changes `{name}` of the key, and only an Int is stored from one signature to the next"
            ));
        }
        let mut given =
            Secrets(state.iter().map(|(name, &value)| (name.clone(), Value::Int(value))).collect());
        let mut record = Parts {
            keys: Values::One(self.public_key.clone()),
            messages: Values::One(draft.message.clone()),
            ..Parts::default()
        };
        if is_ring {
            record.keys = sorted(draft.ring.iter().chain([&self.public_key]));
        } else if let Some(onto) = draft.onto.as_ref().map(Parts::of) {
            record.keys = Values::List([onto.keys.as_slice(), record.keys.as_slice()].concat());
            record.messages =
                Values::List([onto.messages.as_slice(), record.messages.as_slice()].concat());
            let so_far =
                self.verifier.inputs(&[onto], Decoding::Plain).remove(0).map_err(detail)?;
            given.0.extend(so_far.shape.signature.iter().map(|(field, _)| {
                (field.name.variable.to_string(), so_far.argument(&field.name.variable))
            }));
        } else if program.has_aggregates() {
            let start = program
                .usual
                .signature
                .iter()
                .filter(|(field, _)| field.ty.is_group() && field.name.indices.is_empty());
            given.0.extend(start.map(|(field, _)| {
                (field.name.variable.to_string(), Data::identity(field.ty).public())
            }));
        }
        let (record, variables) = self.complete(
            program.signing_function(),
            record,
            &given,
            &self.with_own_identity(&draft.context),
            elements,
        )?;
        let next = |name: &String| match variables.0.get(name) {
            Some(&Value::Int(value)) => Ok((name.clone(), value)),
            _ => Err(format!("func:sign must leave `{name}` an Int")),
        };
        Ok((record, state.keys().map(next).collect::<Result<_, _>>()?))
    }

    /// A ring of identities is sorted, and has the signer's: the `Str` that its key was made for.
    fn with_own_identity(&self, context: &Texts) -> Texts {
        let (mut context, description) = (context.clone(), &self.program().description);
        let mut texts =
            description.parameters_of("keygen").filter_map(|name| self.secrets.0.get(name));
        let own = texts
            .find(|value| matches!(value, Value::Atom(element) if element.data.ty() == Type::Str));
        if let Some((size, own)) = description.size.as_ref().zip(own)
            && let Some(ring) = context.get_mut(&*size.list)
        {
            *ring = sorted(ring.as_slice().iter().chain([&data(own).bytes().to_vec()]));
        }
        context
    }

    /// Gives a record with its keys and messages its context and its signature, by running `function`.
    fn complete(
        &self,
        function: &str,
        mut record: Parts,
        given: &Secrets,
        context: &Texts,
        elements: &mut Elements,
    ) -> Result<(Record, Secrets), Refusal> {
        let (program, description) = (self.program(), &self.program().description);
        let size = description.size.as_ref().map(|size| match &*size.list {
            "keys" => record.keys.as_slice().len(),
            list if program.usual.is_message(list) => record.messages.as_slice().len(),
            list => context.get(list).map_or(1, |list| list.as_slice().len()),
        });
        if size.is_some_and(|size| size == 0 || size > program.longest_list) {
            return Err(format!(
                "a ring or an aggregate has 1 to {} members",
                program.longest_list
            ));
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
        let listed = keys.as_slice().iter().filter(|_| self.program().lists_keys());
        let elements = |(key, entry): (&Vec<u8>, usize)| {
            let key = self
                .verifier
                .key(key)
                .map_err(|verdict| format!("member {entry} of the list: {}", detail(verdict)))?;
            Ok(key.0[1].clone())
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
        fields: &indexmap::IndexMap<Arc<str>, Vec<Field>>,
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
            let parse = |texts: &Values| {
                texts
                    .as_slice()
                    .iter()
                    .map(|text| context::parse(fields[0].ty, text))
                    .collect::<Vec<_>>()
            };
            if made
                .as_ref()
                .zip(given.get(&**name))
                .is_some_and(|(made, given)| parse(made) != parse(given))
            {
                return Err(format!("this key has another {name}"));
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

fn sorted<'a>(members: impl Iterator<Item = &'a Vec<u8>>) -> Values {
    Values::List(members.collect::<std::collections::BTreeSet<_>>().into_iter().cloned().collect())
}

fn message_values(shape: &crate::shape::Shape, messages: &Values) -> Result<Vec<Value>, Refusal> {
    let messages = messages.as_slice();
    if shape.has_plain_messages() {
        return Ok(messages.iter().map(|message| Data::Str(message.clone()).public()).collect());
    }
    let pieces = layout::split(&shape.message, &messages[0])
        .map_err(|length| format!("a message of this scheme has {length} bytes"))?;
    let value = |(piece, field)| {
        decode(piece).map_err(|flaw| format!("the message {}", flaw.describe(field)))
    };
    pieces.into_iter().zip(&shape.message).map(value).collect()
}
