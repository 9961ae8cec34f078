//! A program as a scheme of the engine.

use std::sync::Arc;

use sigsieve_arith::Threads;
use sigsieve_arith::bls12_381::Bls12381;
use sigsieve_engine::{
    ClaimId, Claims, Outcome, PairingScheme, Parts, Pins, Reason, Record, Verdict, bad_signature,
    reject,
};

use crate::arithmetic::Elements;
use crate::claims::Claim;
use crate::decode::Decoding;
use crate::inputs::Inputs;
use crate::keys::Key;
use crate::{KeyCache, Program};

/// Verifies the records of one scheme.
pub struct Verifier {
    pub(crate) program: Arc<Program>,
    pub(crate) pins: Arc<Pins>,
    pub(crate) keys: Arc<KeyCache>,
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
        self.program.check_key_length(key).map_err(|flaw| flaw.verdict("key"))?;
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
