//! Tests of whole schemes. Forgeries are computed by a few lines of SDL.

mod attacks;
mod catalogue;
mod group_algebra;
mod language;
mod random_equations;
mod traps;

use std::sync::Arc;

use sigsieve_arith::Threads;
use sigsieve_engine::{Engine, PairingScheme, Parts, Reason, Record, Verdict};
use sigsieve_sdl::{Description, Source, catalogue::FILES};

use crate::arithmetic::Elements;
use crate::decode::Decoding;
use crate::element::{Data, Value};
use crate::{Draft, KeyCache, Program, Sampler, Secrets, Signer, Verifier};

const INVALID: Option<Reason> = Some(Reason::BadSignature);

fn program(text: &str) -> Arc<Program> {
    let program = Description::read(Source::new("test", text))
        .and_then(|scheme| scheme.placed(false))
        .and_then(Program::new);
    program.unwrap_or_else(|error| panic!("{error}")).into()
}

/// A file of the catalogue, with changes that must each apply.
fn edited(name: &str, changes: &[(&str, &str)]) -> String {
    let text = FILES.iter().find(|file| file.0 == name).unwrap().1;
    changes.iter().fold(text.into(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    })
}

/// The variables after running some lines on the given ones.
fn compute(given: &Secrets, lines: &str) -> Secrets {
    let names: Vec<_> = given.0.keys().map(String::as_str).chain(["None"]).collect();
    let text = format!(
        "BEGIN :: func:verify\ninput := list{{{}}}\ng1 := generator(G1); g2 := generator(G2)\n{lines}\nEND :: func:verify",
        names.join(", ")
    );
    let description =
        Description::read(Source::new("lines", &text)).unwrap_or_else(|error| panic!("{error}"));
    let finished = description
        .run("verify", None, &mut Elements::Public, |name| given.0[name].clone())
        .unwrap();
    Secrets(finished.variables.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

impl Secrets {
    fn with(mut self, name: &str, value: Value) -> Self {
        self.0.insert(name.into(), value);
        self
    }

    /// Adds the variables of another, each with `suffix` after its name.
    fn and(mut self, suffix: &str, other: &Self) -> Self {
        self.0
            .extend(other.0.iter().map(|(name, value)| (format!("{name}{suffix}"), value.clone())));
        self
    }

    fn holds(&self, name: &str) -> bool {
        let Value::Bool(truth) = self.0[name] else { panic!("{name} is no condition") };
        truth
    }
}

fn text(bytes: &[u8]) -> Value {
    Data::Str(bytes.into()).public()
}

/// A scheme, with made-up signers.
struct Kit {
    program: Arc<Program>,
    sampler: Sampler,
    verifier: Verifier,
}

impl Kit {
    fn new(text: &str, signers: u64) -> Self {
        let program = program(text);
        let of_parts = program
            .description
            .settings
            .aggregates
            .as_ref()
            .map(|name| self::program(&edited(name, &[])));
        let sampler = Sampler::new(program.clone(), of_parts, 7, signers)
            .unwrap_or_else(|refusal| panic!("{refusal}\n{text}"));
        let verifier =
            Verifier::new(program.clone(), Arc::default(), KeyCache::new(16 << 20).into());
        Self { program, sampler, verifier }
    }

    fn of(name: &str) -> Self {
        Self::new(&edited(name, &[]), 3)
    }

    fn record(&self, index: u64) -> Record {
        self.sampler.record(index, &index.to_be_bytes(), false).unwrap()
    }

    fn signer(&self, number: u64) -> Arc<Signer> {
        self.sampler.signer(number).unwrap()
    }

    /// As a signer that has never signed, and that does not verify its own record.
    fn sign(&self, number: u64, draft: Draft) -> Record {
        let signer = self.signer(number);
        signer.sign_with(&draft, &signer.first_state(), &mut Elements::Secret).unwrap().0
    }

    /// All that a well-formed record holds, its keys whole.
    fn variables(&self, record: &Record) -> Secrets {
        let inputs = self.verifier.inputs(&[Parts::of(record)], Decoding::Plain).remove(0).unwrap();
        let mut variables = Secrets(
            inputs
                .shape
                .inputs
                .keys()
                .map(|name| (name.to_string(), inputs.argument(name)))
                .collect(),
        );
        for (field, value) in self.program.parameters.iter().zip(&*inputs.keys[0].parameters) {
            *variables
                .0
                .entry(field.name.variable.to_string())
                .or_default()
                .place(&field.name.indices) = value.clone();
        }
        for (key, entry) in
            inputs.keys.iter().zip(0..).filter(|_| self.program.description.lists_keys())
        {
            for (field, value) in self.program.key.iter().zip(&*key.own) {
                *variables
                    .0
                    .entry(field.name.variable.to_string())
                    .or_default()
                    .place(&[entry])
                    .place(&field.name.indices) = value.clone();
            }
        }
        variables
    }

    /// The record with the signature that the variables make.
    fn signed(&self, mut record: Record, variables: &Secrets) -> Record {
        let inputs = self
            .verifier
            .unsigned_inputs(&[Parts::of(&record)], Decoding::Plain)
            .remove(0)
            .unwrap();
        Parts::of_mut(&mut record).signature =
            variables.encode(&self.program, inputs.sent_fields(), "the test").unwrap();
        record
    }

    /// The record after some lines have changed its signature.
    fn changed(&self, record: &Record, lines: &str) -> Record {
        self.signed(record.clone(), &compute(&self.variables(record), lines))
    }

    fn key(&self, variables: &Secrets) -> Vec<u8> {
        variables
            .encode(
                &self.program,
                self.program.parameters.iter().chain(&self.program.key),
                "the test",
            )
            .unwrap()
    }

    /// The reasons of a batch, whose verdicts must be those of the plain definition.
    fn reasons(&self, records: &[Record]) -> Vec<Option<Reason>> {
        let batch: Vec<_> = records.iter().collect();
        let verdicts =
            Engine::new(Threads::default()).verify(&[(&self.verifier, &batch)]).remove(0);
        let plain: Vec<_> =
            records.iter().map(|record| self.verifier.verify_alone(record)).collect();
        assert_eq!(verdicts, plain, "{}", self.program.description.source.text);
        verdicts.iter().map(Verdict::reason).collect()
    }

    /// The reason of a record, in a batch between two valid ones.
    fn reason(&self, record: Record) -> Option<Reason> {
        let reasons = self.reasons(&[self.record(0), record, self.record(1)]);
        assert_eq!([reasons[0], reasons[2]], [None; 2]);
        reasons[1]
    }
}

fn draft(message: &str) -> Draft {
    Draft { message: message.into(), ..Draft::default() }
}

fn in_context(mut draft: Draft, name: &str, value: &str) -> Draft {
    draft.context.insert(name.into(), sigsieve_engine::Values::One(value.into()));
    draft
}
