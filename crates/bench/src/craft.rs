//! Records that no honest signer makes.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use sigsieve_arith::bls12_381::{Codec, Scalar};
use sigsieve_arith::dsa::{DsaCurve, multiply_each};
use sigsieve_arith::{Field, Limbs, Numbered, PrimeField, Ring, ScalarField};

use crate::data::{Data, Sample};

/// Invalid ECDSA records whose `u₁·G` is `-u₂·Q`, which is the last addition of each sum and one that
/// no vector kernel does. Where keys get no tables, `u₂` is small and even, which does the same to
/// the multiple of the key.
pub(crate) fn cancelling<C: DsaCurve>(
    data: &Data,
    scheme: &str,
    signers: usize,
    count: usize,
) -> Result<Sample> {
    data.kept(&format!("cancelling-{scheme}-{signers}"), count, |out| {
        let scalar = |bytes: &[u8]| C::Scalar::reduce(Limbs::from_bytes(bytes).expect("it fits"));
        let secret = |signer: usize| scalar(&Sha256::digest(format!("signer {signer}")));
        let secrets: Vec<_> = (0..signers).map(secret).collect();
        let keys = multiply_each::<C>(&vec![C::GENERATOR; signers], &secrets);
        for index in 0..count {
            let (message, key) = (format!("{index:0100}"), keys[index % signers]);
            let r = -scalar(&Sha256::digest(&message)) * secrets[index % signers].invert();
            let small = scalar(&[index as u8 % 31 + 1]).double();
            let u2 = if signers == 1 { r.square() } else if index % 2 == 0 { small } else { -small };
            let record = json!({
                "id": format!("bad-{index}"),
                "scheme": scheme,
                "key": const_hex::encode([vec![4], key.x().to_bytes(), key.y().to_bytes()].concat()),
                "message": const_hex::encode(message),
                "signature": const_hex::encode([r, r * u2.invert()].map(Numbered::to_bytes).concat()),
            });
            writeln!(out, "{record}")?;
        }
        Ok(())
    })
}

/// Each hint names the opposite point. The records stay valid.
pub(crate) fn with_wrong_hints(data: &Data, hinted: &Sample) -> Result<Sample> {
    data.edited("wrong-hints", hinted, |record| {
        record["recovery"] = json!(record["recovery"].as_u64().context("no hint")? ^ 1);
        Ok(())
    })
}

/// The first record, as often as the sample has records.
pub(crate) fn repeated(data: &Data, sample: &Sample) -> Result<Sample> {
    let mut first: Option<Value> = None;
    data.edited("repeated", sample, |record| {
        *record = first.get_or_insert_with(|| record.clone()).clone();
        Ok(())
    })
}

/// Adds to the point in `field` another multiple, each time, of one whose order divides the cofactor.
pub(crate) fn outside_subgroup<G: Codec>(
    data: &Data,
    valid: &Sample,
    field: &str,
) -> Result<Sample> {
    let with_small_x = |x: u8| {
        let mut bytes = vec![0; G::COMPRESSED_BYTES];
        (bytes[0], bytes[G::COMPRESSED_BYTES - 1]) = (0x80, x);
        G::decode_all(&[&bytes]).remove(0).ok().filter(|point| !G::contains(point))
    };
    let point = (1..=u8::MAX).find_map(with_small_x).context("no point outside the subgroup")?;
    // `(r - 1)·P + P`, from the two halves of `r - 1`, which are the longest multipliers.
    let half = G::multiply(&G::lift(&point), &Scalar::from(-2).invert().multiplier());
    let step = G::add_point(&G::double(&half), &point);
    let mut torsion = step;
    data.edited(&format!("outside-{field}"), valid, |record| {
        let bytes = const_hex::decode(record[field].as_str().context("no such field")?)?;
        let honest = G::decode_all(&[&bytes]).remove(0).ok().context("no point")?;
        record[field] = json!(const_hex::encode(G::compress(
            &G::normalize(&[G::add_point(&torsion, &honest)])[0]
        )));
        record["id"] = json!("malformed-point");
        torsion = G::add(&torsion, &step);
        Ok(())
    })
}
