//! Every form of key and signature, and every reason for refusing one.

use base64::Engine;
use num_bigint::BigUint;
use sigsieve::Reason::*;
use sigsieve::{Builder, ErrorKind, Reason, Record, SignatureFormat, Verifier};
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_arith::dsa::curves::{K163, K233, P256, P521};
use sigsieve_arith::{Field, Numbered};

use crate::forge::{Forge, integer, resigned};
use crate::openssl::OpenSsl;
use crate::{der, lenient, spki, tagged, verdicts};

#[track_caller]
fn check(builder: &Builder, cases: Vec<(Record, Option<Reason>)>) {
    let (records, reasons): (Vec<_>, Vec<_>) = cases.into_iter().unzip();
    let verdicts = verdicts(builder, &records);
    assert_eq!(verdicts.iter().map(|verdict| verdict.reason()).collect::<Vec<_>>(), reasons);
    assert!(
        verdicts.iter().all(
            |verdict| (verdict.name() == "invalid") == (verdict.reason() == Some(BadSignature))
        )
    );
}

fn pem(label: &str, der: &[u8], newline: &str) -> Vec<u8> {
    let text = base64::engine::general_purpose::STANDARD.encode(der);
    let lines: Vec<_> =
        text.as_bytes().chunks(64).map(|line| str::from_utf8(line).unwrap()).collect();
    format!(
        "-----BEGIN {label}-----{newline}{}{newline}-----END {label}-----{newline}",
        lines.join(newline)
    )
    .into()
}

fn keys<C: DsaCurve>(curve: &'static str) {
    let mut forge = Forge::<C>::new(curve);
    let (secret, point, _) = forge.nonce();
    let (record, whole, width) = (forge.sign(secret), Forge::<C>::encode(&point), C::Base::BYTES);
    let compressed = |sign: bool, x: &[u8]| [&[2 + u8::from(sign)], x].concat();
    let (short, wrapped) =
        (compressed(C::sign(&point), &point.x().to_bytes()), spki(curve, &whole));
    let mut good = vec![
        whole.clone(),
        whole[1..].to_vec(),
        short.clone(),
        spki(curve, &short),
        wrapped.clone(),
    ];
    good.extend(["\n", "\r\n", " ", ""].map(|newline| pem("PUBLIC KEY", &wrapped, newline)));

    let changed = |bytes: &[u8], place: usize, value: u8| {
        [&bytes[..place], &[value], &bytes[place + 1..]].concat()
    };
    let padded = |x: BigUint| [vec![0; width - x.to_bytes_be().len()], x.to_bytes_be()].concat();
    let off_curve = (1u32..).map(BigUint::from).find(|x| Forge::<C>::lift(x).is_none()).unwrap();
    let mut bad = vec![
        (compressed(!C::sign(&point), &short[1..]), BadSignature),
        (vec![], KeyEncoding),
        (whole[..whole.len() - 2].to_vec(), KeyEncoding),
        (changed(&whole, 0, 6 + short[0] % 2), KeyEncoding),
        (changed(&short, 0, 4), KeyEncoding),
        ([&wrapped[..], &[0]].concat(), KeyEncoding),
        (spki("p224", &whole), KeyEncoding),
        (spki(curve, &whole[1..]), KeyEncoding),
        (pem("PRIVATE KEY", &wrapped, "\n"), KeyEncoding),
        (pem("PUBLIC KEY", &wrapped, "\n").repeat(2), KeyEncoding),
        (vec![0], KeyIdentity),
        (vec![0; 2 * width], KeyNotOnCurve),
        (changed(&whole, 2 * width, whole[2 * width] ^ 1), KeyNotOnCurve),
        (compressed(false, &padded(off_curve)), KeyNotOnCurve),
        (compressed(false, &vec![0xff; width]), KeyOutOfRange),
        ([&whole[..=width], &vec![0xff; width]].concat(), KeyOutOfRange),
    ];
    if C::COFACTOR == 1 {
        // The same point, were its `x` reduced.
        let low = Forge::<C>::member_from(1u8.into());
        bad.push((
            [padded(integer(low.x()) + integer(-C::Base::ONE) + 1u8), low.y().to_bytes()].concat(),
            KeyOutOfRange,
        ));
    }
    for torsion in
        [0u8, 1].iter().filter_map(|&x| Forge::<C>::lift(&x.into())).filter(|_| C::COFACTOR > 1)
    {
        for outside in [torsion, Forge::<C>::combine(secret, Field::ONE, &torsion)] {
            bad.push((Forge::<C>::encode(&outside), KeyNotInSubgroup));
            bad.push((compressed(C::sign(&outside), &outside.x().to_bytes()), KeyNotInSubgroup));
        }
    }
    let with = |key: &Vec<u8>, reason| (record.clone().with_key(key.clone()), reason);
    let good_cases = || good.iter().map(|key| with(key, None));
    check(
        &lenient(),
        good_cases().chain(bad.iter().map(|(key, reason)| with(key, Some(*reason)))).collect(),
    );

    let keyless = Record::from_signature(record.signature()).with_digest(record.digest().unwrap());
    let pinned = |key: &Vec<u8>| lenient().scheme(record.scheme().unwrap()).key(key.clone());
    check(
        &pinned(&good[5]),
        good_cases().chain([(keyless, None), with(&bad[0].0, Some(KeyMismatch))]).collect(),
    );
    assert!(
        bad[1..].iter().all(|(key, _)| pinned(key).build().unwrap_err().kind() == ErrorKind::Key)
    );
}

#[test]
fn keys_in_every_form() {
    keys::<P256>("p256");
    keys::<P521>("p521");
    keys::<K163>("k163");
    keys::<K233>("k233");
}

#[test]
fn signatures_in_every_form() {
    let mut forge = Forge::<P256>::new("p256");
    // Both integers have their top bit clear, and the raw form starts as DER does.
    let point = Forge::<P256>::member_from(BigUint::from(0x303e_021du32) << 224);
    let (digest, s) = (forge.digest(), Forge::<P256>::reduced(&(BigUint::from(0x7fu8) << 248)));
    let (record, r, s) = (forge.valid(&point, &digest, s), point.x().to_bytes(), s.to_bytes());
    assert!(OpenSsl::find().is_none_or(|openssl| openssl.accepts("p256", &record)));
    let (raw, strict) = ([&r[..], &s].concat(), der(&r, &s));
    let with = |signature: &[u8], reason| (resigned(&record, signature), reason);
    let sequence = |parts: &[&[u8]]| tagged(0x30, &parts.concat());
    let (der_r, der_s) = (tagged(2, &r), tagged(2, &s));

    let mut cases = vec![with(&raw, None), with(&strict, None)];
    cases.extend([0, 1, 27, 28, 37, 255].map(|v| with(&[&raw[..], &[v]].concat(), None)));
    let lax = [
        [&strict[..], &[0]].concat(),
        strict[..strict.len() - 1].to_vec(),
        [&[0x30, 0x81], &strict[1..]].concat(),
        [&[0x30, 0x80], &strict[2..], &[0, 0]].concat(),
        sequence(&[&der_r]),
        sequence(&[&der_r, &der_s, &[5, 0]]),
        sequence(&[&der_r, &tagged(2, &[&[0], &s[..]].concat())]),
        sequence(&[&der_r, &[2, 0x81], &der_s[1..]]),
        sequence(&[&der_r, &tagged(2, &[0x80; 32])]),
        sequence(&[&der_r, &tagged(2, &[])]),
        sequence(&[&der_r, &tagged(4, &s)]),
    ];
    cases.extend(lax.iter().map(|signature| with(signature, Some(SignatureNotDer))));
    cases.extend([0, 1, 63, 66].map(|length| with(&vec![1; length], Some(SignatureEncoding))));
    cases.extend(
        [[0, 1], [1, 0], [0xff, 1], [1, 0xff]]
            .map(|bytes| with(&bytes.map(|byte| [byte; 32]).concat(), Some(SignatureOutOfRange))),
    );
    check(&lenient(), cases);

    let only = |format| lenient().signature_format(format);
    check(
        &only(SignatureFormat::Raw),
        vec![with(&raw, None), with(&strict, Some(SignatureEncoding))],
    );
    check(
        &only(SignatureFormat::Der),
        vec![with(&raw, Some(SignatureNotDer)), with(&strict, None)],
    );

    // Valid DER of 64 and of 65 bytes.
    for s_bits in [224, 232] {
        let point = Forge::<P256>::member_from(BigUint::from(1u8) << 224);
        let both =
            forge.valid(&point, &digest, Forge::<P256>::reduced(&(BigUint::from(1u8) << s_bits)));
        assert_eq!(both.signature().len(), 36 + s_bits / 8);
        assert!(
            lenient()
                .build()
                .unwrap()
                .verify_one(&both)
                .detail()
                .unwrap()
                .contains("--signature-format")
        );
        check(&lenient(), vec![(both.clone(), Some(SignatureAmbiguous))]);
        check(&only(SignatureFormat::Der), vec![(both.clone(), None)]);
        check(&only(SignatureFormat::Raw), vec![(both, Some(BadSignature))]);
    }
}

#[test]
fn settings_shapes_and_the_order_of_reasons() {
    let mut forge = Forge::<P256>::new("p256");
    let (point, digest, half) = (forge.nonce().1, forge.digest(), Forge::<P256>::order() >> 1u8);
    let [low, high] =
        [&half + 0u8, half + 1u8].map(|s| forge.valid(&point, &digest, Forge::<P256>::reduced(&s)));
    check(&lenient(), vec![(low.clone(), None), (high.clone(), None)]);
    check(&lenient().low_s(true), vec![(low.clone(), None), (high, Some(HighS))]);
    check(&Verifier::builder(), vec![(low.clone(), Some(DigestNotAllowed))]);

    let bare = Record::from_signature([]).with_scheme("ecdsa-p256-sha256");
    let key = low.keys().next().unwrap();
    let cases = [
        (bare.clone().with_scheme("ecdsa-p256-sha3"), UnknownScheme),
        (bare.clone().with_scheme("ecdsa-p256-sha1"), WeakScheme),
        (bare.clone().with_scheme("ecdsa-p192-sha256"), WeakScheme),
        (bare.clone().with_scheme("ecdsa-k163-sha256"), WeakScheme),
        (bare.clone().with_scheme("bls-g1-basic").with_digest([0; 32]), DigestNotAllowed),
        (bare.clone().with_message(""), MissingField),
        (bare.clone().with_key([1]), MissingField),
        (bare.clone().with_keys([key]).with_message(""), ConflictingFields),
        (bare.clone().with_key(key).with_messages([""]), ConflictingFields),
        (bare.clone().with_key([1]).with_digest([]), KeyEncoding),
        (bare.clone().with_key(key).with_digest([0; 31]), DigestLength),
        (bare.clone().with_key(key).with_digest([0; 64]), DigestLength),
        (bare.with_key(key).with_digest([0; 32]), SignatureEncoding),
    ];
    check(
        &Verifier::builder().prehashed(true),
        cases.map(|(record, reason)| (record, Some(reason))).into(),
    );

    let pinned = |scheme| Verifier::builder().scheme(scheme);
    for (builder, cause) in [
        (pinned("ecdsa-p192-sha256"), "--allow-weak"),
        (pinned("ecdsa-p256-sha256").dst("tag"), "no domain separation tag"),
        (pinned("ecdsa-p256-sha256").possession(true), "no proofs of possession"),
    ] {
        assert!(builder.build().unwrap_err().to_string().contains(cause));
    }
    check(&lenient().scheme("ecdsa-p256-sha256"), vec![(low, Some(SchemeMismatch))]);
}
