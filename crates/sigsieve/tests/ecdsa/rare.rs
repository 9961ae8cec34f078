//! Rare cases and known forgeries on every curve, under every method, beside OpenSSL.

use num_bigint::BigUint;
use rand::RngExt;
use rand::seq::SliceRandom;
use sigsieve::{Reason, Record};
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_arith::dsa::curves::*;
use sigsieve_arith::{Field, Numbered, Ring};

use crate::forge::{Forge, element, integer, resigned};
use crate::openssl::OpenSsl;
use crate::{der, lenient, verdicts};

type Case = (Record, Option<Reason>);

const BAD: Option<Reason> = Some(Reason::BadSignature);

fn valid_oddities<C: DsaCurve>(forge: &mut Forge<C>) -> Vec<Record> {
    let (one, n) = (C::Scalar::ONE, Forge::<C>::order());
    let ((k, point, _), digest, s) = (forge.nonce(), forge.digest(), forge.scalar());
    let mut records = vec![
        // x(R) = r + n, and with it the shortest r.
        forge.valid(&Forge::<C>::member_from(&n + 1u8), &digest, s),
        forge.valid(&Forge::<C>::member_from(1u8.into()), &digest, one),
        forge.valid(&point, &digest, -one),
        // u₁·G = u₂·Q.
        forge.valid(&point, &digest, digest.1.double() * k.invert()),
        forge.valid(&point, &Forge::<C>::digest_of([0; 64]), s),
        forge.valid(&point, &Forge::<C>::digest_of([0xff; 64]), s),
    ];
    records.extend(
        [&n + 0u8, &n + 1u8]
            .into_iter()
            .filter_map(Forge::<C>::digest_for)
            .map(|above| forge.valid(&point, &above, s)),
    );

    // Keys whose tables hold the generator's entries, with scalars that make those meet.
    let (small, long) = (Forge::<C>::reduced(&0x0101_0101_0101u64.into()), forge.scalar());
    for (secret, u1, u2) in [
        (one, long, long),
        (-one, long + small, long),
        (one, -one, one.double()),
        (one.double(), small.double(), small),
    ] {
        let r = C::reduced_x(&Forge::<C>::multiple(u1 + u2 * secret)).unwrap();
        let s = r * u2.invert();
        let digest = Forge::<C>::digest_for(integer(u1 * s));
        records.extend(
            digest.map(|digest| forge.record(&Forge::<C>::multiple(secret), &digest, r, s)),
        );
    }
    records
}

/// Groups whose errors cancel in a sum without multipliers. Every record of them is invalid.
fn forgeries<C: DsaCurve>(forge: &mut Forge<C>) -> Vec<Vec<Record>> {
    let (secret, key, _) = forge.nonce();
    let ((k1, point1, r1), (k2, point2, r2)) = (forge.nonce(), forge.nonce());
    let [e1, e2, e3] = [(); 3].map(|()| forge.digest());
    let (s, victim) = (forge.scalar(), forge.nonce().1);
    // Two signatures, made with no secret, whose u₁ add up to `of_g` and whose u₂ to `of_key`.
    let pair = |r1: C::Scalar, r2: C::Scalar, of_g: C::Scalar, of_key: C::Scalar| {
        let determinant = e1.1 * r2 - e2.1 * r1;
        let (s1, s2) = ((of_g * r2 - e2.1 * of_key).invert(), (e1.1 * of_key - of_g * r1).invert());
        vec![
            forge.record(&key, &e1, r1, s1 * determinant),
            forge.record(&key, &e2, r2, s2 * determinant),
        ]
    };
    let keyless = pair(r1, r2, k1 + k2, Field::ZERO);
    let with_hints = keyless
        .iter()
        .zip([point1, point2])
        .map(|(record, point)| record.clone().with_point(Forge::<C>::encode(&point)));
    let mut groups = vec![with_hints.collect(), keyless];
    groups.push(vec![forge.record(&key, &e1, r1, s), forge.record(&key, &e1, r1, -s)]);

    // The forger's own signature takes up the victim's term.
    let borrowed = Forge::<C>::combine(Field::ZERO, r2 * s.invert(), &victim);
    let r = C::reduced_x(&borrowed).unwrap();
    let own = (e1.1 + r * secret) * (k2 - e2.1 * s.invert()).invert();
    groups.push(vec![forge.record(&key, &e1, r, own), forge.record(&victim, &e2, r2, s)]);

    // A partner that the residuosity test removes, and three points of the twist that cancel.
    let on_twist = |x: &BigUint| Forge::<C>::lift(x).is_none();
    let triple = |x: BigUint| -> Option<[C::Scalar; 3]> {
        let multiple =
            |k: u8| element(&integer(C::x_of_multiple(element(&x)?, element(&k.into())?)?));
        Some([multiple(1)?, multiple(2)?, multiple(3)?])
    };
    let twisted = (2u32..).map(BigUint::from).filter(on_twist).find_map(triple).unwrap();
    groups.push(pair(r1, twisted[0], k1, Field::ZERO));
    groups.push(pair(twisted[0], twisted[1], -e3.1 * s.invert(), -twisted[2] * s.invert()));
    groups.last_mut().unwrap().push(forge.record(&key, &e3, twisted[2], s));

    // R plus the point of order two.
    if let Some(torsion) = Forge::<C>::lift(&0u8.into()).filter(|_| C::COFACTOR > 1) {
        let shifted = |(k, digest): (C::Scalar, &crate::forge::Digest<C>)| {
            let point = Forge::<C>::combine(k, Field::ONE, &torsion);
            let r = C::reduced_x(&point).unwrap();
            forge
                .record(&key, digest, r, (digest.1 + r * secret) * k.invert())
                .with_point(Forge::<C>::encode(&point))
        };
        groups.push([(k1, &e1), (k2, &e2)].map(shifted).into());
    }

    // u₁·G = -u₂·Q, and a hint that is the true sum but has another r.
    groups.push(vec![forge.record(&Forge::<C>::multiple(-e1.1 * r1.invert()), &e1, r1, s)]);
    groups.push(vec![forge.summing_to(&point1, &e1, r2, s)]);
    // Hints for which r + n is the true x only modulo p, or modulo a power of two.
    let low = Forge::<C>::member_from(1u8.into());
    for modulus in
        [integer(-C::Base::ONE) + 1u8, BigUint::from(1u8) << (64 * C::Base::BITS.div_ceil(64))]
    {
        let r = (modulus + integer(low.x())) % Forge::<C>::order();
        if r != integer(low.x()) && C::COFACTOR == 1 {
            let record = forge.summing_to(&low, &e1, Forge::<C>::reduced(&r), s);
            groups.push(
                [2, 3].map(|id| resigned(&record, record.signature()).with_recovery(id)).into(),
            );
        }
    }
    groups
}

fn out_of_range<C: DsaCurve>(forge: &mut Forge<C>) -> Vec<Record> {
    let ((_, point, r), digest, s, n) =
        (forge.nonce(), forge.digest(), forge.scalar(), Forge::<C>::order());
    let (valid, r, s, zero) =
        (forge.valid(&point, &digest, s), integer(r), integer(s), BigUint::ZERO);
    let p = integer(-C::Base::ONE) + 1u8;
    let pairs = [
        (&r + &n, &s),
        (&r + p.max(n.clone()), &s),
        (n.clone(), &s),
        (zero.clone(), &s),
        (r.clone(), &(&s + &n)),
        (r.clone(), &n),
        (r, &zero),
        (zero.clone(), &zero),
    ];
    pairs.iter().map(|(r, s)| resigned(&valid, der(&r.to_bytes_be(), &s.to_bytes_be()))).collect()
}

fn check(cases: &[Case]) {
    let records: Vec<_> = cases.iter().map(|(record, _)| record.clone()).collect();
    for (verdict, (record, reason)) in verdicts(&lenient(), &records).iter().zip(cases) {
        assert_eq!(verdict.reason(), *reason, "{record:02x?}");
    }
}

fn rare_cases<C: DsaCurve>(curve: &'static str) {
    let forge = &mut Forge::<C>::new(curve);
    let secret = forge.scalar();
    let ordinary: Vec<Case> = (0..5).map(|_| (forge.sign(secret), None)).collect();
    let mut cases: Vec<Case> =
        valid_oddities(forge).into_iter().map(|record| (record, None)).collect();
    // Duplicates, alone in their group.
    check(&[ordinary[0].clone(), ordinary[0].clone()]);
    for group in forgeries(forge) {
        let group: Vec<_> = group.into_iter().map(|record| (record, BAD)).collect();
        check(&group);
        check(&[&group[..], &ordinary[..1]].concat());
        cases.extend(group);
    }
    cases.extend(
        out_of_range(forge).into_iter().map(|record| (record, Some(Reason::SignatureOutOfRange))),
    );
    cases.extend(ordinary);
    if let Some(openssl) = OpenSsl::find() {
        for (record, reason) in &cases {
            assert_eq!(openssl.accepts(curve, record), reason.is_none(), "{record:02x?}");
        }
    }
    check(&cases);

    // Among enough neighbours for lock step and for a weighted sum, and then so often that their
    // keys earn tables. The hints are their own, none, and random ones.
    let mut crowd: Vec<Case> = (0..45)
        .map(|_| forge.scalar())
        .collect::<Vec<_>>()
        .into_iter()
        .map(|secret| (forge.sign(secret), None))
        .collect();
    crowd.extend(cases);
    for hints in 0..3 {
        let mut crowd: Vec<Case> = crowd.clone();
        for (record, _) in crowd.iter_mut().filter(|_| hints > 0) {
            *record = resigned(record, record.signature());
            if hints == 2 {
                *record = record.clone().with_recovery(
                    forge.rng.random_range(0..4) + forge.rng.random_range(0..2) * 27,
                );
            }
        }
        let verifier = lenient().threads(1 + hints).build().unwrap();
        for copies in [1, 1, 12, 1] {
            crowd.shuffle(&mut forge.rng);
            let batch = || crowd.iter().cycle().take(copies * crowd.len());
            let reasons: Vec<_> = verifier
                .verify(batch().map(|(record, _)| record))
                .iter()
                .map(|verdict| verdict.reason())
                .collect();
            assert_eq!(reasons, batch().map(|(_, reason)| *reason).collect::<Vec<_>>());
        }
    }
}

macro_rules! curves {
    ($($name:ident: $curve:ty,)*) => {$(
        #[test]
        fn $name() {
            rare_cases::<$curve>(stringify!($name));
        }
    )*};
}

curves! {
    p192: P192,
    p224: P224,
    p256: P256,
    p384: P384,
    p521: P521,
    secp256k1: Secp256k1,
    k163: K163,
    k233: K233,
    k283: K283,
    k409: K409,
    k571: K571,
}

/// Long enough for every threshold: several tasks, bucket sums, waves of the search, and a full store.
#[test]
fn seeded_batches_of_every_shape_get_the_verdicts_that_they_were_made_for() {
    let rng = &mut Forge::<P256>::new("").rng;
    let schemes =
        ["ecdsa-p256-sha256", "ecdsa-secp256k1-keccak256", "ecdsa-p256-sha1", "bls-g1-basic"];
    let keys = |scheme: &str| {
        let key = |index| sigsieve::unstable::SampleKey::new(&scheme.parse().unwrap(), 0, index);
        (0..if scheme.starts_with("bls") { 1 } else { 2000 }).map(key).collect::<Vec<_>>()
    };
    let keys = schemes.map(keys);
    let veteran = lenient().threads(2).memory(40 << 20).build().unwrap();
    for (count, signers, hinted, bad) in [
        (9000, 1, 0.5, 0.1),
        (5000, 2000, 1.0, 0.0),
        (3000, 2000, 1.0, 0.01),
        (2000, 2000, 0.9, 0.6),
        (6000, 300, 0.0, 0.02),
        (300, 2000, 1.0, 1.0),
    ] {
        let mut case = |index: u32| {
            let keys = &keys[if index % 500 == 7 { 3 } else { rng.random_range(0..3) }];
            let key = &keys[rng.random_range(0..keys.len().min(signers))];
            let record = key.signed_record(&index.to_be_bytes(), rng.random_bool(hinted));
            match rng.random_bool(bad) {
                true if rng.random() => (record.with_message("another"), false),
                true => (record.with_recovery(rng.random_range(0..4)), true),
                false => (record, true),
            }
        };
        let (records, expected): (Vec<_>, Vec<_>) = (0..count).map(&mut case).unzip();
        for verifier in [&veteran, &lenient().threads(1).build().unwrap()] {
            assert!(
                verifier
                    .verify(&records)
                    .iter()
                    .map(|verdict| verdict.is_valid())
                    .eq(expected.iter().copied())
            );
        }
    }
}
