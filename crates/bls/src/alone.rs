//! One record by the definition, with blst's own decoding, subgroup tests, hash and pairing.

use sigsieve_arith::bls12_381::{Codec, Reference, products_are_equal};
use sigsieve_engine::{Parts, Verdict, bad_signature};

use crate::points::validate;
use crate::rules::Signed;
use crate::variant::Variant;
use crate::verifier::Verifier;

impl<V: Variant> Verifier<V> {
    pub(crate) fn check_alone(&self, record: &Parts) -> Result<(), Verdict> {
        self.rules.check_shape(record)?;
        let keys: Vec<_> =
            record.keys.as_slice().iter().map(|key| validate::<V::Keys>(key)).collect();
        let signed = self.rules.signed(record, keys.iter(), V::Keys::reference_total)?;
        let signature = validate::<V::Signatures>(&record.signature)
            .map_err(|flaw| flaw.of_signature::<V::Signatures>(&record.signature))?;
        let pair = |part: &Signed<'_, V>| {
            V::pair(
                V::Signatures::reference_hash(&self.tag, &part.prefix(), part.message),
                part.key,
            )
        };
        let right: Vec<_> = signed.iter().map(pair).collect();
        products_are_equal(&[V::pair(signature, V::Keys::GENERATOR)], &right)
            .then_some(())
            .ok_or_else(bad_signature)
    }
}
