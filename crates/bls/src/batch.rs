//! From records to claims.
//!
//! Keys are validated here, each distinct one once, because the rules need to know about them and
//! because they are cached. Signatures go to the engine unchecked, and hashes unmapped.

use sigsieve_arith::bls12_381::{Bls12381, Codec, Seed};
use sigsieve_arith::{Threads, msm};
use sigsieve_engine::{
    ClaimId, Claims, Exponent, Parts, Record, ResolvedKeys, Verdict, membership,
};

use crate::points::{Flaw, finite};
use crate::rules::{Few, Signed, Validated};
use crate::variant::{Key, Signature, Variant};
use crate::verifier::Verifier;

/// Points that share their inversions and fill vectors together.
const POINTS_AT_ONCE: usize = 128;
/// Chunks for each thread whose decoded points wait in memory to become claims.
const CHUNKS_IN_ROUND: usize = 32;

/// A record of good shape, and the index of its first key among those of the batch.
type Shaped<'a> = Result<(&'a Parts, usize), Verdict>;

struct Equation<V: Variant> {
    signature: Signature<V>,
    hashes: Few<(Seed, Key<V>)>,
}

impl<V: Variant> Verifier<V> {
    pub(crate) fn make_claims(
        &self,
        records: &[&Record],
        claims: &mut Claims<Bls12381>,
        threads: &Threads,
    ) -> Vec<Result<ClaimId, Verdict>> {
        if records.is_empty() {
            return Vec::new();
        }
        let mut key_count = 0;
        let shape = |record| -> Shaped<'_> {
            self.rules.check_shape(record)?;
            let first_key = key_count;
            key_count += record.keys.as_slice().len();
            Ok((record, first_key))
        };
        let shaped: Vec<_> = records.iter().map(|record| Parts::of(record)).map(shape).collect();
        let encodings = shaped.iter().flatten().flat_map(|(record, _)| record.keys.as_slice());
        let keys =
            self.keys.resolve(encodings.map(Vec::as_slice), |new| validate_keys::<V>(new, threads));

        let generator = V::generator(claims);
        let mut claim = |Equation { signature, hashes }: Equation<V>| {
            let mut terms = Vec::with_capacity(hashes.len() + 1);
            terms.push(V::term(
                V::signatures(claims).unchecked(signature),
                generator,
                Exponent::MinusOne,
            ));
            for (seed, key) in hashes {
                terms.push(V::term(
                    V::signatures(claims).hashed(seed),
                    V::keys(claims).trusted(key),
                    Exponent::One,
                ));
            }
            claims.push([(terms, [])])
        };
        // While one round becomes claims, which one thread has to do, the others decode the next.
        let (mut made, mut waiting) = (Vec::with_capacity(records.len()), Vec::new());
        for round in
            shaped.chunks(POINTS_AT_ONCE * CHUNKS_IN_ROUND * threads.count()).chain([&[][..]])
        {
            ((), waiting) = threads.join(
                || {
                    made.extend(
                        waiting.into_iter().map(|equation: Result<_, _>| equation.map(&mut claim)),
                    )
                },
                || threads.map_chunks(round, POINTS_AT_ONCE, |chunk| self.equations(chunk, &keys)),
            );
        }
        made
    }

    fn equations<'a>(
        &self,
        records: &[Shaped<'a>],
        keys: &ResolvedKeys<Key<V>, Flaw>,
    ) -> Vec<Result<Equation<V>, Verdict>> {
        let right_side = |shaped: &Shaped<'a>| {
            let (record, first_key) = shaped.clone()?;
            let own_keys =
                (first_key..first_key + record.keys.as_slice().len()).map(|index| keys.get(index));
            Ok((self.rules.signed(record, own_keys, msm::total::<V::Keys>)?, &record.signature[..]))
        };
        let right_sides: Vec<Result<_, Verdict>> = records.iter().map(right_side).collect();
        let encodings: Vec<_> =
            right_sides.iter().flatten().map(|&(_, signature)| signature).collect();
        let mut signatures = V::Signatures::decode_all(&encodings).into_iter();
        let hash = |part: Signed<'_, V>| {
            (self.prepared_tag.seed::<V::Signatures>(&part.prefix(), part.message), part.key)
        };
        let equation = |right_side: Result<(Few<_>, _), _>| {
            let (signed, bytes) = right_side?;
            let signature =
                finite::<V::Signatures>(signatures.next().expect("a result for each encoding"))
                    .map_err(|flaw| flaw.of_signature::<V::Signatures>(bytes))?;
            Ok(Equation { signature, hashes: signed.into_iter().map(hash).collect() })
        };
        right_sides.into_iter().map(equation).collect()
    }
}

/// The draft's `KeyValidate` on each encoding.
fn validate_keys<V: Variant>(encodings: &[&[u8]], threads: &Threads) -> Vec<Validated<V>> {
    let mut keys = threads.map_chunks(encodings, POINTS_AT_ONCE, |chunk| {
        V::Keys::decode_all(chunk).into_iter().map(finite::<V::Keys>).collect()
    });
    let members = membership::sift::<V::Keys>(&keys.iter().flatten().collect::<Vec<_>>(), threads);
    for (key, is_member) in keys.iter_mut().filter(|key| key.is_ok()).zip(members) {
        if !is_member {
            *key = Err(Flaw::NotInSubgroup);
        }
    }
    keys
}
