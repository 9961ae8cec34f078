//! What `func:setup` and `func:keygen` leave behind, and its bytes.
//!
//! Only the variables that a later function or a key asks for are kept. All others are wiped when
//! their function ends, which is how a trusted setup erases its secrets.

use std::collections::BTreeMap;
use std::sync::Arc;

use sigsieve_arith::Subgroup;
use sigsieve_arith::bls12_381::{Fp12, G1, G2, Gt, Scalar};
use sigsieve_engine::Values;
use sigsieve_sdl::{Name, Stop, Type, limits};
use zeroize::Zeroizing;

use crate::arithmetic::Elements;
use crate::decode::decode;
use crate::element::{Data, Source, Value};
use crate::layout::{self, Field};
use crate::{Program, Refusal, Texts, context};

/// The tag of each kind of value is its place here. After them come a list and a gap.
const KINDS: [Type; 7] = [Type::Bool, Type::Int, Type::Str, Type::Zr, Type::G1, Type::G2, Type::Gt];
const LIST: u8 = KINDS.len() as u8;
const GAP: u8 = LIST + 1;

/// Variables by name.
#[derive(Clone, Default)]
pub struct Secrets(pub(crate) BTreeMap<String, Value>);

impl Secrets {
    /// Each variable as a `Str` with its name, and then its value.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let write_all = |sink: &mut dyn FnMut(&[u8])| {
            for (name, value) in &self.0 {
                write(&Data::Str(name.as_bytes().into()).public(), sink);
                write(value, sink);
            }
        };
        // With its full room from the start, the buffer never moves and leaves no copy.
        let mut length = 0;
        write_all(&mut |bytes| length += bytes.len());
        let mut all = Zeroizing::new(Vec::with_capacity(length));
        write_all(&mut |bytes| all.extend(bytes));
        all
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. All scalars and elements are taken as secret.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let mut variables = BTreeMap::new();
        while !bytes.is_empty() {
            let Value::Atom(name) = read(&mut bytes, 0)? else { return None };
            variables
                .insert(String::from_utf8(name.data.bytes().into()).ok()?, read(&mut bytes, 0)?);
        }
        Some(Self(variables))
    }

    /// An element of a variable, which may be there as a member of its tuple.
    pub(crate) fn find(&self, program: &Program, name: &Name) -> Option<&Value> {
        self.variable(program, &name.variable)?.at(&name.indices)
    }

    pub(crate) fn variable(&self, program: &Program, name: &str) -> Option<&Value> {
        let in_tuple = |(tuple, members): (&String, &Vec<String>)| {
            let place = members.iter().position(|member| member == name)?;
            self.variable(program, tuple)?.at(&[place as u32])
        };
        program.tuples.iter().find_map(in_tuple).or_else(|| self.0.get(name))
    }

    /// The bytes of these fields. `maker` names the functions that should have set them.
    pub(crate) fn encode<'f>(
        &'f self,
        program: &Program,
        fields: impl IntoIterator<Item = &'f Field>,
        maker: &str,
    ) -> Result<Vec<u8>, Refusal> {
        layout::join(fields.into_iter().map(|field| {
            let missing = || {
                format!(
                    "the verifier of {} reads `{}`, which {maker} does not set",
                    program.name(),
                    field.name
                )
            };
            Ok((field, self.find(program, &field.name).ok_or_else(missing)?))
        }))
    }
}

fn write(value: &Value, sink: &mut dyn FnMut(&[u8])) {
    let tag = |ty| [KINDS.iter().position(|kind| *kind == ty).expect("every type is there") as u8];
    match value {
        Value::Bool(truth) => sink(&[tag(Type::Bool)[0], (*truth).into()]),
        Value::Int(integer) => sink(&[&tag(Type::Int)[..], &integer.to_be_bytes()].concat()),
        Value::Atom(element) => element.data.with_bytes(|bytes| {
            sink(&tag(element.data.ty()));
            sink(
                &(bytes.len() as u32).to_be_bytes()
                    [..if element.data.ty() == Type::Str { 4 } else { 0 }],
            );
            sink(bytes);
        }),
        Value::List(members) => {
            sink(&[&[LIST][..], &(members.len() as u32).to_be_bytes()].concat());
            members.iter().for_each(|member| write(member, sink));
        }
        Value::Nothing | Value::Unsettled | Value::Pending(_) => sink(&[GAP]),
    }
}

fn read(bytes: &mut &[u8], depth: usize) -> Option<Value> {
    fn take<'a, const N: usize>(bytes: &mut &'a [u8]) -> Option<&'a [u8; N]> {
        bytes.split_off(..N)?.try_into().ok()
    }
    fn point<G: Source>(bytes: &mut &[u8]) -> Option<Data> {
        G::reference_decode(bytes.split_off(..G::COMPRESSED_BYTES)?)
            .ok()
            .filter(G::reference_contains)
            .map(G::wrap)
    }
    let [tag] = *take(bytes)?;
    let data = match KINDS.get(usize::from(tag)) {
        None if tag == LIST && depth <= limits::NESTING => {
            return (0..u32::from_be_bytes(*take(bytes)?))
                .map(|_| read(bytes, depth + 1))
                .collect();
        }
        None => return (tag == GAP).then_some(Value::Nothing),
        Some(Type::Bool) => return Some(Value::Bool(*take(bytes)? != [0])),
        Some(Type::Int) => {
            return Some(i128::from_be_bytes(*take(bytes)?))
                .filter(|integer| integer.unsigned_abs() >> limits::INTEGER_BITS == 0)
                .map(Value::Int);
        }
        Some(Type::Str) => {
            let length = u32::from_be_bytes(*take(bytes)?) as usize;
            Data::Str(bytes.split_off(..length)?.into())
        }
        Some(Type::Zr) => Data::Zr(Scalar::from_bytes(take(bytes)?)?),
        Some(Type::G1) => point::<G1>(bytes)?,
        Some(Type::G2) => point::<G2>(bytes)?,
        Some(Type::Gt) => Data::target(Fp12::from_bytes(take(bytes)?).filter(Gt::contains)?),
    };
    Some(data.into_value(true))
}

impl Program {
    /// The function that signs.
    pub(crate) fn signing_function(&self) -> &'static str {
        if self.description.has("prove") && !self.description.has("sign") {
            "prove"
        } else {
            "sign"
        }
    }

    /// Whether a signer needs a variable once its key is made.
    pub(crate) fn signer_needs(&self, name: &str) -> bool {
        let mut parameters = [self.signing_function(), "aggregate", "secretcheck"]
            .into_iter()
            .flat_map(|function| self.description.parameters_of(function));
        !self.usual.is_message(name)
            && (parameters.any(|parameter| parameter == name)
                || self.usual.context.contains_key(name))
    }

    /// Whether a variable is public: a part of a key, or a tuple that the verifier unpacks.
    pub fn is_in_key(&self, name: &str) -> bool {
        self.tuples.contains_key(name)
            || self.parameters.iter().chain(&self.key).any(|field| &*field.name.variable == name)
    }

    /// The value of a parameter that the user gives as text.
    pub(crate) fn given(
        &self,
        function: &str,
        name: &str,
        context: &Texts,
    ) -> Result<Value, Refusal> {
        // An input of a setup or a key that nothing gives a type is a length, as a rule.
        let is_number = |texts: &Values| matches!(texts, Values::One(text) if context::parse(Type::Int, text).is_some());
        let is_length =
            matches!(function, "setup" | "keygen") && context.get(name).is_some_and(is_number);
        let ty =
            self.description.type_of(name).unwrap_or(if is_length { Type::Int } else { Type::Str });
        let Some(texts) = context.get(name) else {
            let fix = if ty <= Type::Str {
                format!("give it with --context {name}=VALUE")
            } else {
                "no earlier function sets it".into()
            };
            return Err(format!("func:{function} of {} needs `{name}`: {fix}", self.name()));
        };
        let value = |text: &Vec<u8>| {
            let value = context::parse(ty, text).and_then(|bytes| decode((ty, &bytes)).ok());
            value.ok_or_else(|| format!("{name} must be {}", context::expectation(ty)))
        };
        let is_list = self.usual.lists_texts(name) || self.description.is_declared_list(name);
        match texts {
            Values::One(text) if !is_list => value(text),
            _ => texts.as_slice().iter().map(value).collect(),
        }
    }

    /// Runs a function, and returns its variables and its output.
    pub(crate) fn call(
        &self,
        function: &str,
        size: Option<usize>,
        elements: &mut Elements,
        argument: impl Fn(&str) -> Result<Value, Refusal>,
    ) -> Result<(Secrets, Value), Refusal> {
        if !self.description.has(function) {
            return Err(format!("{} has no func:{function}", self.name()));
        }
        let arguments =
            self.description.parameters_of(function).map(|name| Ok((name, argument(name)?)));
        let arguments: BTreeMap<_, _> = arguments.collect::<Result<_, Refusal>>()?;
        match self.description.run(function, size, elements, |name| arguments[name].clone()) {
            Ok(finished) => Ok((
                Secrets(
                    finished
                        .variables
                        .into_iter()
                        .map(|(name, value)| (name.into(), value))
                        .collect(),
                ),
                finished.output,
            )),
            Err(Stop::Refused(why)) => Err(why.replace(char::is_control, " ")),
            Err(Stop::Fault(fault)) => Err(fault.to_string()),
        }
    }
}

/// The result of `func:setup`: the parameters, and any secret that `func:keygen` needs.
#[derive(Clone)]
pub struct Setup {
    /// Its scheme.
    pub program: Arc<Program>,
    /// What is kept.
    pub secrets: Secrets,
}

impl Setup {
    /// `context` has the function's parameters, if it has any.
    pub fn generate(program: Arc<Program>, context: &Texts) -> Result<Self, Refusal> {
        Self::with(program, context, &mut Elements::Secret)
    }

    pub(crate) fn with(
        program: Arc<Program>,
        context: &Texts,
        elements: &mut Elements,
    ) -> Result<Self, Refusal> {
        let (mut secrets, _) =
            program.call("setup", None, elements, |name| program.given("setup", name, context))?;
        let description = &program.description;
        // A name that `func:keygen` sets for itself does not mean the setup's variable of that name.
        secrets.0.retain(|name, _| {
            description.parameters_of("keygen").any(|parameter| parameter == name)
                || !description.assigns("keygen", name)
                    && (program.is_in_key(name) || program.signer_needs(name))
        });
        Ok(Self { program, secrets })
    }

    /// What every key of this setup starts with.
    pub fn parameters(&self) -> Result<Vec<u8>, Refusal> {
        let fields = self
            .program
            .parameters
            .iter()
            .take_while(|field| self.secrets.find(&self.program, &field.name).is_some());
        self.secrets.encode(&self.program, fields, "func:setup")
    }

    /// Whether it holds more than what keys make public.
    pub fn holds_secret(&self) -> bool {
        !self.secrets.0.keys().all(|name| self.program.is_in_key(name))
    }

    /// Whether keys of a scheme can be made under it.
    pub fn serves(&self, program: &Program) -> bool {
        let (ours, theirs) = (&self.program.description, &program.description);
        ours.source.text == theirs.source.text
            || ours.settings.authority.is_some()
                && ours.settings.authority == theirs.settings.authority
    }
}
