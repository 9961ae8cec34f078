//! What the engine needs of a scheme, and the path from records to verdicts.

use sigsieve_arith::{Pairing, Threads};

use crate::{ClaimId, Claims, Engine, Outcome, Record, Verdict};

/// A signature scheme whose verification is pairing equations over `E`.
pub trait PairingScheme<E: Pairing>: Send + Sync {
    /// For each record, its claim, or its verdict if that needs none.
    fn claims(
        &self,
        records: &[&Record],
        claims: &mut Claims<E>,
        threads: &Threads,
    ) -> Vec<Result<ClaimId, Verdict>>;

    /// The verdict of a record whose claim had this outcome.
    fn verdict(&self, record: &Record, outcome: Outcome) -> Verdict;

    /// The scheme's plain definition, which every batch must agree with. It may cache valid keys.
    fn verify_alone(&self, record: &Record) -> Verdict;
}

impl Engine {
    /// The verdicts of each scheme's records. All are one batch, and share what pairings they can.
    pub fn verify<E: Pairing>(
        &self,
        batch: &[(&dyn PairingScheme<E>, &[&Record])],
    ) -> Vec<Vec<Verdict>> {
        let mut claims = Claims::default();
        let made: Vec<_> = batch
            .iter()
            .map(|(scheme, records)| scheme.claims(records, &mut claims, self.threads()))
            .collect();
        let outcomes = self.decide(claims);
        let verdicts =
            |((scheme, records), made): (&(&dyn PairingScheme<E>, &[&Record]), Vec<_>)| {
                assert_eq!(made.len(), records.len());
                let verdict = |(record, made): (&&Record, _)| match made {
                    Ok(ClaimId(claim)) => scheme.verdict(record, outcomes[claim]),
                    Err(verdict) => verdict,
                };
                records.iter().zip(made).map(verdict).collect()
            };
        batch.iter().zip(made).map(verdicts).collect()
    }
}
