//! Made-up records of any scheme. Everything follows from a seed, so their keys are no secret.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use sigsieve_engine::{PairingScheme, Parts, Record, Texts, Values, Verdict};
use sigsieve_sdl::{Op, Type, apply};

use crate::arithmetic::Elements;
use crate::decode::Decoding;
use crate::element::{Data, Value};
use crate::{Draft, KeyCache, Program, Refusal, Setup, Signer, Verifier, layout};

const CACHE_BYTES: usize = 128 << 20;
const KEPT_SIGNERS: usize = 1024;
/// For an `Int` that a setup or a key asks for, in a file without a parameter `l`.
const USUAL_LENGTH: i128 = 8;

/// Makes the records of one seed, in any order and on any thread.
pub struct Sampler {
    seed: u64,
    signers: u64,
    program: Arc<Program>,
    /// The scheme whose signatures this one aggregates, if that is another.
    parts: Option<Box<Sampler>>,
    setup: Option<Setup>,
    keys: Arc<KeyCache>,
    kept: Mutex<HashMap<u64, Arc<Signer>>>,
}

fn identity(signer: u64) -> Vec<u8> {
    format!("signer-{}", signer + 1).into()
}

impl Sampler {
    /// Rings and aggregates have the size that the file states, and so at least that many signers.
    pub fn new(
        program: Arc<Program>,
        of_parts: Option<Arc<Program>>,
        seed: u64,
        signers: u64,
    ) -> Result<Self, Refusal> {
        let signers = signers.max(program.usual_size.unwrap_or(1) as u64);
        let parts = of_parts
            .map(|program| Self::new(program, None, seed, signers))
            .transpose()?
            .map(Box::new);
        let keys = Arc::new(KeyCache::new(CACHE_BYTES));
        let mut sampler =
            Self { seed, signers, program, parts, setup: None, keys, kept: Mutex::default() };
        if sampler.program.description.has("setup") {
            let context = sampler.key_context("setup", 0);
            sampler.setup = Some(Setup::with(
                sampler.program.clone(),
                &context,
                &mut sampler.elements("setup", 0),
            )?);
        }
        for is_bad in [false, true] {
            match (sampler.verifier().verify_alone(&sampler.record(0, b"trial", is_bad)?), is_bad) {
                (Verdict::Valid, false) | (Verdict::Invalid(_), true) => {}
                (verdict, false) => {
                    return Err(
                        format!("what {} signs is {verdict}", sampler.program.name()).into()
                    );
                }
                (verdict, true) => {
                    return Err(format!(
                        "a signature of {} with a changed element is {verdict}",
                        sampler.program.name()
                    )
                    .into());
                }
            }
        }
        Ok(sampler)
    }

    fn verifier(&self) -> Verifier {
        Verifier::new(self.program.clone(), Arc::default(), self.keys.clone())
    }

    fn elements(&self, purpose: &str, index: u64) -> Elements {
        let authority =
            self.program.description.settings.authority.as_deref().filter(|_| purpose == "setup");
        let owner = authority.unwrap_or(self.program.name());
        Elements::Seeded {
            seed: format!("{} {purpose} {index} {owner}", self.seed).into(),
            draws: 0,
        }
    }

    fn key_context(&self, function: &str, signer: u64) -> Texts {
        let description = &self.program.description;
        let text = |name: &str| match description.type_of(name) {
            Some(Type::Str) => identity(signer),
            _ => description.parameters.get("l").unwrap_or(&USUAL_LENGTH).to_string().into(),
        };
        let open = description
            .parameters_of(function)
            .filter(|name| description.type_of(name).is_none_or(|ty| ty <= Type::Str));
        open.map(|name| (name.into(), Values::One(text(name)))).collect()
    }

    pub(crate) fn signer(&self, number: u64) -> Result<Arc<Signer>, Refusal> {
        let kept = || self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(signer) = kept().get(&number) {
            return Ok(signer.clone());
        }
        let context = self.key_context("keygen", number);
        let signer = Arc::new(Signer::with(
            self.verifier(),
            self.setup.as_ref(),
            &context,
            &mut self.elements("key", number),
        )?);
        if kept().len() < KEPT_SIGNERS {
            kept().insert(number, signer.clone());
        }
        Ok(signer)
    }

    /// Signers take turns, and each round of them is one period or one value of a counter.
    pub fn record(&self, index: u64, message: &[u8], is_bad: bool) -> Result<Record, Refusal> {
        let (size, mut elements) =
            (self.program.usual_size.unwrap_or(1) as u64, self.elements("record", index));
        let first = if self.signers > size { index % self.signers } else { 0 };
        let members: Vec<_> = (0..size)
            .map(|place| first.checked_add(place).map_or(place, |member| member % self.signers))
            .collect();
        let own_message = |place: usize| [message, &place.to_be_bytes()[6..]].concat();
        let record = if let Some(parts) = &self.parts {
            let part = |(place, &member): (usize, &u64)| {
                parts.sign(
                    member,
                    index,
                    Draft { message: own_message(place), ..Draft::default() },
                    &mut elements,
                )
            };
            let signed = members.iter().enumerate().map(part).collect::<Result<Vec<_>, _>>()?;
            self.signer(0)?.aggregate_with(
                &parts.verifier(),
                &signed.iter().collect::<Vec<_>>(),
                &mut elements,
            )?
        } else if self.program.has_aggregates() {
            let add = |onto, (place, &member): (usize, &u64)| {
                self.sign(
                    member,
                    index,
                    Draft { message: own_message(place), onto, ..Draft::default() },
                    &mut elements,
                )
                .map(Some)
            };
            members.iter().enumerate().try_fold(None, add)?.expect("the size is at least 1")
        } else {
            let mut draft = Draft { message: self.typed(message)?, ..Draft::default() };
            if self.program.description.lists_keys() {
                draft.ring = members
                    .iter()
                    .map(|&member| Ok(self.signer(member)?.public_key.clone()))
                    .collect::<Result<_, Refusal>>()?;
            } else if let Some(size) = &self.program.description.size {
                draft.context.insert(
                    size.list.as_str().into(),
                    Values::List(members.iter().copied().map(identity).collect()),
                );
            }
            self.sign(members[(index % size) as usize], index, draft, &mut elements)?
        };
        if is_bad { self.spoil(record) } else { Ok(record) }
    }

    fn sign(
        &self,
        number: u64,
        index: u64,
        mut draft: Draft,
        elements: &mut Elements,
    ) -> Result<Record, Refusal> {
        let (signer, round, program) = (self.signer(number)?, index / self.signers, &self.program);
        let asked = program.description.parameters_of(program.signing_function()).filter(|name| {
            !program.usual.is_message(name) && !program.usual.inputs.contains_key(*name)
        });
        let is_named = program
            .description
            .parameters_of(program.signing_function())
            .any(|name| program.usual.is_message(name));
        for name in program
            .context_names()
            .chain(asked.filter(|_| is_named))
            .filter(|name| !signer.secrets.0.contains_key(*name))
        {
            let prefix = match program.description.type_of(name) {
                _ if program.description.assigns(program.signing_function(), name) => continue,
                Some(Type::Int) => String::new(),
                Some(Type::Str) | None => format!("{name}-"),
                Some(_) => continue,
            };
            let text = |entry: usize| format!("{prefix}{}", round + 1 + entry as u64).into_bytes();
            let texts = match program.usual.context.get(name) {
                Some(entries) if entries.len() > 1 => {
                    Values::List((0..entries.len()).map(text).collect())
                }
                _ => Values::One(text(0)),
            };
            draft.context.entry(name.into()).or_insert(texts);
        }
        let state = signer
            .first_state()
            .into_iter()
            .map(|(name, value)| (name, value + i128::from(round)))
            .collect();
        Ok(signer.sign_with(&draft, &state, elements)?.0)
    }

    /// A message of the scheme's kind. One that is made of `Int`s gets bits.
    fn typed(&self, message: &[u8]) -> Result<Vec<u8>, String> {
        let (shape, mut elements) =
            (&self.program.usual, Elements::Seeded { seed: message.into(), draws: 0 });
        if shape.has_plain_messages() {
            return Ok(message.into());
        }
        let mut draw = |ty| match apply(
            &mut elements,
            &Op::Random(0),
            if ty == Type::Int { Type::Zr } else { ty },
            &[],
        )? {
            scalar if ty == Type::Int => apply(&mut elements, &Op::Bit(0), ty, &[scalar]),
            element => Ok(element),
        };
        let values =
            shape.message.iter().map(|field| draw(field.ty)).collect::<Result<Vec<_>, _>>()?;
        layout::join(shape.message.iter().zip(&values).map(Ok))
    }

    /// Multiplies the signature's first group element by a generator, or else adds one to a number.
    fn spoil(&self, mut record: Record) -> Result<Record, Refusal> {
        let inputs = self
            .verifier()
            .inputs(&[Parts::of(&record)], Decoding::Plain)
            .remove(0)
            .map_err(|verdict| verdict.to_string())?;
        let mut sent: Vec<_> = inputs
            .signature_fields()
            .zip(inputs.signature.iter().cloned())
            .filter(|((_, is_sent), _)| *is_sent)
            .map(|((field, _), value)| (field, value))
            .collect();
        let place = sent
            .iter()
            .position(|(field, _)| field.ty.is_group())
            .or_else(|| sent.iter().position(|(field, _)| field.ty.is_number()));
        let (field, value) = &mut sent[place.ok_or("the signature has no element to spoil")?];
        let (op, step) = match field.ty {
            Type::Int => (Op::Add, Value::Int(1)),
            Type::Zr => (Op::Add, Data::Zr(1.into()).public()),
            group => (Op::Multiply, Data::generator(group).public()),
        };
        *value = apply(&mut Elements::Public, &op, field.ty, &[value.clone(), step])?;
        Parts::of_mut(&mut record).signature =
            layout::join(sent.iter().map(|(field, value)| Ok((*field, value))))?;
        Ok(record)
    }
}
