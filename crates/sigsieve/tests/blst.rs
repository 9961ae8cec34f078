//! Keys, signatures, proofs and aggregates equal those of blst's own interface, under the draft's tags.

use blst::BLST_ERROR::BLST_SUCCESS;
use sigsieve::{Method, Record, SecretKey, Verifier};

macro_rules! same_as_blst {
    ($test:ident, $module:ident, $group:literal) => {
        #[test]
        fn $test() {
            use blst::$module::{AggregateSignature, SecretKey as Theirs};
            for (suffix, tag) in [("basic", "NUL"), ("aug", "AUG"), ("pop", "POP")] {
                let scheme = format!("bls-g{}-{suffix}", $group);
                let dst = format!("BLS_SIG_BLS12381G{}_XMD:SHA-256_SSWU_RO_{tag}_", $group);
                let (mut keys, mut signed, mut signatures) = (Vec::new(), Vec::new(), Vec::new());
                let messages = [&b""[..], b"a", &[7; 300]];
                for (material, message) in
                    [&[1; 32][..], &[2; 33], &[3; 100]].into_iter().zip(messages)
                {
                    let ours = SecretKey::derive(&scheme, material).unwrap();
                    let theirs = Theirs::key_gen(material, &[]).unwrap();
                    let key = theirs.sk_to_pk().compress();
                    assert_eq!(
                        (&*ours.to_bytes(), ours.public_key()),
                        (&theirs.to_bytes()[..], &key[..])
                    );

                    let prefix = if tag == "AUG" { &key[..] } else { &[] };
                    let signature = theirs.sign(message, dst.as_bytes(), prefix);
                    assert_eq!(ours.sign(message), signature.compress());
                    let proof =
                        theirs.sign(&key, dst.replace("BLS_SIG", "BLS_POP").as_bytes(), &[]);
                    assert_eq!(
                        ours.prove_possession().ok(),
                        (tag == "POP").then(|| proof.compress().into())
                    );
                    let retagged = theirs.sign(message, &[9; 300], prefix);
                    assert_eq!(ours.with_dst([9; 300]).unwrap().sign(message), retagged.compress());

                    keys.push(theirs.sk_to_pk());
                    signed.push([prefix, message].concat());
                    signatures.push(signature);
                }
                let joint =
                    AggregateSignature::aggregate(&signatures.iter().collect::<Vec<_>>(), true);
                let joint = joint.unwrap().to_signature();
                let ours =
                    sigsieve::aggregate(&scheme, signatures.iter().map(|one| one.compress()));
                assert_eq!(ours.unwrap(), joint.compress());

                let signed: Vec<_> = signed.iter().map(Vec::as_slice).collect();
                for order in [[0, 1, 2], [1, 0, 2]] {
                    let keys = order.map(|at| &keys[at]);
                    let expected =
                        joint.aggregate_verify(true, &signed, dst.as_bytes(), &keys, true)
                            == BLST_SUCCESS;
                    assert_eq!(expected, order[0] == 0);
                    let record = Record::from_signature(joint.serialize())
                        .with_keys(keys.map(|key| key.serialize()))
                        .with_messages(messages);
                    for method in [Method::Auto, Method::Each] {
                        let verifier =
                            Verifier::builder().scheme(&scheme).method(method).build().unwrap();
                        assert_eq!(verifier.verify_one(&record).is_valid(), expected);
                    }
                }
            }
        }
    };
}

same_as_blst!(with_signatures_in_g1, min_sig, 1);
same_as_blst!(with_signatures_in_g2, min_pk, 2);
