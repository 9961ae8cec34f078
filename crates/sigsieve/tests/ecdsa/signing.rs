//! The constant-time signer, the samples' signer and the verifier agree.

use sigsieve::unstable::SampleKey;
use sigsieve::{ErrorKind, Record, Scheme, SecretKey};

use crate::{lenient, verdicts};

#[test]
fn both_signers_make_the_same_valid_records_in_every_scheme() {
    let mut records = Vec::new();
    for scheme in Scheme::all().filter(|scheme| scheme.name().starts_with("ecdsa")) {
        assert_eq!(scheme.name().parse::<Scheme>().unwrap(), scheme);
        let sample = SampleKey::new(&scheme, 0, 0);
        let signed = [&b""[..], b"a", b"bc"].map(|message| sample.signed_record(message, true));
        match SecretKey::derive(&scheme, &[*b"sigsieve sample ", [0; 16]].concat()) {
            Ok(secret) => {
                let restored = SecretKey::from_bytes(&scheme, &secret.to_bytes()).unwrap();
                assert_eq!(
                    [&b""[..], b"a", b"bc"].map(|message| restored.signed_record(message)),
                    signed
                );
                assert_eq!(secret.sign(b"a"), signed[1].signature());
            }
            Err(error) => assert!(
                scheme.name().starts_with("ecdsa-k")
                    && error.to_string().contains("verification only")
            ),
        }
        records.extend(signed);
    }
    assert_eq!(records.len(), 3 * 66);
    assert!(verdicts(&lenient(), &records).iter().all(|verdict| verdict.is_valid()));
    records.retain(|record| record.scheme().unwrap().contains("secp256k1"));
    assert!(verdicts(&lenient().low_s(true), &records).iter().all(|verdict| verdict.is_valid()));
}

#[test]
fn keccak_is_ethereums_and_not_sha_3() {
    let of_nothing = "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470";
    let record: Record =
        SecretKey::generate("ecdsa-secp256k1-keccak256").unwrap().signed_record(b"");
    assert!(
        verdicts(&lenient(), &[record.with_digest(const_hex::decode(of_nothing).unwrap())])[0]
            .is_valid()
    );
}

#[test]
fn what_is_no_secret_key_is_refused() {
    let scheme = "ecdsa-p521-sha512";
    for bytes in [&[0; 66][..], &[2; 66], &[1; 65], &[0; 67], &[]] {
        assert_eq!(SecretKey::from_bytes(scheme, bytes).unwrap_err().kind(), ErrorKind::Key);
    }
    assert_eq!(SecretKey::derive(scheme, &[7; 31]).unwrap_err().kind(), ErrorKind::Key);
    let [first, second] = [(); 2].map(|()| SecretKey::generate(scheme).unwrap());
    assert_ne!(first.public_key(), second.public_key());
    assert!(first.prove_possession().is_err() && second.with_dst("tag").is_err());
    assert!(sigsieve::aggregate(scheme, [first.sign(b"")]).is_err());
}
