//! Keys and signatures, made by interpreting a scheme's own functions.

use std::collections::BTreeMap;
use std::sync::Arc;

use sigsieve_engine::{PairingScheme, Parts, Record, Texts, Values, Verdict};
use sigsieve_sdl::Type;

use crate::arithmetic::Elements;
use crate::decode::Decoding;
use crate::element::{Data, Value, data};
use crate::{KeyCache, Program, Refusal, Secrets, Setup, Verifier};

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
    /// Whether the caller has found that aggregate valid.
    pub is_onto_verified: bool,
}

/// A key of a scheme, or only the scheme where aggregating needs none.
pub struct Signer {
    pub(crate) verifier: Verifier,
    /// What `func:sign` needs.
    pub secrets: Secrets,
    /// The parameters, and then the key's own elements.
    pub public_key: Vec<u8>,
}

pub(crate) fn detail(verdict: Verdict) -> String {
    verdict.detail().unwrap_or_default().into()
}

fn plain_verifier(program: Arc<Program>) -> Verifier {
    Verifier::new(program, Arc::default(), Arc::new(KeyCache::new(CACHE_BYTES)))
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
                return Err(
                    format!("a setup of {} does not serve {name}", setup.program.name()).into()
                );
            }
            None if description.settings.authority.is_some() => {
                return Err(format!(
                    "a key of {name} needs a setup: make one with `sigsieve setup`, and give it with --setup"
                ).into());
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
            )
            .into());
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
            )
            .into());
        }
        if let Some(verdict) = draft
            .onto
            .as_ref()
            .filter(|_| !draft.is_onto_verified)
            .map(|onto| self.verifier.verify_alone(onto))
            .filter(|verdict| !verdict.is_valid())
        {
            return Err(format!("the aggregate so far is not valid: {}", detail(verdict)).into());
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
            verdict => {
                Err(format!("the record would be {}: {}", verdict.name(), detail(verdict)).into())
            }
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
        let is_ring = program.description.lists_keys() && !program.has_aggregates();
        if !draft.ring.is_empty() && !is_ring {
            return Err(format!("{} has no rings of keys", program.name()).into());
        } else if draft.onto.is_some() && !program.has_aggregates() {
            return Err(format!("{} has no aggregates", program.name()).into());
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
            ).into());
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
}

fn sorted<'a>(members: impl Iterator<Item = &'a Vec<u8>>) -> Values {
    Values::List(members.collect::<std::collections::BTreeSet<_>>().into_iter().cloned().collect())
}
