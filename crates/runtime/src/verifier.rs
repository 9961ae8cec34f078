//! A program as a scheme of the engine.

use std::sync::Arc;

use sigsieve_arith::Threads;
use sigsieve_arith::bls12_381::Bls12381;
use sigsieve_engine::{
    ClaimId, Claims, Outcome, PairingScheme, Parts, Reason, Record, Verdict, bad_signature, quote,
    reject,
};
use sigsieve_sdl::Stop;

use crate::arithmetic::Elements;
use crate::claims::Claim;
use crate::decode::Decoding;
use crate::element::Value;
use crate::inputs::Inputs;
use crate::keys::Key;
use crate::{KeyCache, Pins, Program, Refusal, Texts, context};

/// Verifies the records of one scheme.
pub struct Verifier {
    pub(crate) program: Arc<Program>,
    pub(crate) pins: Arc<Pins>,
    pub(crate) keys: Arc<KeyCache>,
}

impl Program {
    /// Whether a function returns `True`, as one that is not there does. If not, the text of its `error`.
    pub(crate) fn passes(
        &self,
        function: &str,
        size: Option<usize>,
        elements: &mut Elements,
        argument: impl FnMut(&str) -> Value,
    ) -> Result<(), Option<String>> {
        if !self.description.has(function) {
            return Ok(());
        }
        match self.description.run(function, size, elements, argument) {
            Ok(finished) if matches!(finished.output, Value::Bool(true)) => Ok(()),
            Ok(_) => Err(None),
            Err(Stop::Refused(why)) => Err(Some(why.replace(char::is_control, " "))),
            Err(Stop::Fault(fault)) => Err(Some(fault.message().into())),
        }
    }

    /// Says which pinned value is no input of this scheme, or cannot be read as its input.
    pub fn check_context(&self, pinned: &Texts) -> Result<(), Refusal> {
        for (name, texts) in pinned {
            let Some(fields) = self.usual.context.get(&**name) else {
                let known = self.context_names().collect::<Vec<_>>().join(", ");
                let others = if known.is_empty() {
                    "no context".into()
                } else {
                    format!("only {known} in its context")
                };
                return Err(format!("{} has {others}, and so no {}", self.name(), quote(name)));
            };
            if texts.as_slice().iter().any(|text| context::parse(fields[0].ty, text).is_none()) {
                return Err(format!(
                    "{} needs a {name} that is {}",
                    self.name(),
                    context::expectation(fields[0].ty)
                ));
            }
        }
        Ok(())
    }
}

impl Verifier {
    /// The cache may serve other schemes too.
    pub fn new(program: Arc<Program>, pins: Arc<Pins>, keys: Arc<KeyCache>) -> Self {
        Self { program, pins, keys }
    }

    /// Says what is wrong with a public key.
    pub fn check_key(&self, key: &[u8]) -> Result<(), Verdict> {
        self.key(key).map(drop)
    }

    pub(crate) fn key(&self, key: &[u8]) -> Result<Key, Verdict> {
        let length = self.program.key_bytes();
        if key.len() != length {
            return Err(reject(
                Reason::KeyEncoding,
                format!("key has {} bytes, but this scheme's have {length}", key.len()),
            ));
        }
        let resolved = self.keys.resolve(&self.program, &[key], Decoding::Plain).remove(0);
        resolved.map_err(|flaw| flaw.verdict("key"))
    }

    /// Both methods interpret `func:wellformed`, for the sake of its reasons.
    fn check_form(&self, inputs: &Inputs) -> Result<(), Verdict> {
        let form =
            self.program.passes("wellformed", inputs.shape.size, &mut Elements::Public, |name| {
                inputs.argument(name)
            });
        form.map_err(|why| {
            reject(
                Reason::RuleBroken,
                why.unwrap_or_else(|| "the record fails its scheme's func:wellformed".into()),
            )
        })
    }
}

impl PairingScheme<Bls12381> for Verifier {
    fn claims(
        &self,
        records: &[&Record],
        claims: &mut Claims<Bls12381>,
        threads: &Threads,
    ) -> Vec<Result<ClaimId, Verdict>> {
        let decoding = Decoding::Batched(threads);
        let inputs = self
            .inputs(&records.iter().map(|record| Parts::of(record)).collect::<Vec<_>>(), decoding);
        let made = decoding.map(&inputs, |inputs| {
            let inputs = inputs.as_ref().map_err(Verdict::clone)?;
            self.check_form(inputs)?;
            Claim::of(inputs).ok_or_else(bad_signature)
        });
        drop(inputs);
        made.into_iter().map(|claim| claim?.push(claims).ok_or(Verdict::Valid)).collect()
    }

    fn verdict(&self, _: &Record, outcome: Outcome) -> Verdict {
        if outcome == Outcome::Holds { Verdict::Valid } else { bad_signature() }
    }

    /// Keys still come through the cache: checking one can cost a hundred signatures' time.
    fn verify_alone(&self, record: &Record) -> Verdict {
        let check = || {
            let inputs = self.inputs(&[Parts::of(record)], Decoding::Plain).remove(0)?;
            self.check_form(&inputs)?;
            let verified =
                self.program.passes("verify", inputs.shape.size, &mut Elements::Public, |name| {
                    inputs.argument(name)
                });
            verified.map_err(|_| bad_signature())
        };
        check().err().unwrap_or(Verdict::Valid)
    }
}
