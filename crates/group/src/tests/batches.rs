//! A batch gives the results of plain verification, whatever it holds.

use std::collections::HashSet;

use rand::RngExt;
use rand::seq::IndexedRandom;
use sigsieve_arith::bls12_381::G1;

use super::flaws::{ORDER_THREE, shifted_point};
use super::*;
use crate::curves::{Fr, PrimeGroup, Scalar};
use crate::schemes::ecdaa::{self, Native, Profile, Xaptum};
use crate::schemes::{bbs, boneh_shacham};
use crate::secret::Wiped;

/// A signer without a credential. Its proofs of knowledge hold, so only the pairings stop it.
fn impostor(group: &GroupKey) -> Option<Box<dyn Signer>> {
    fn of_daa<P: Profile>(group: &GroupKey) -> Box<dyn Signer> {
        type G<P> = <<P as Profile>::Curves as sigsieve_arith::Pairing>::G1;
        let [f, a, b, c] = Scalar::randoms();
        let credential = [a, b, c, b * f].map(|scalar| G::<P>::times(G::<P>::BASE, scalar));
        Box::new(ecdaa::Member::<P>::unchecked(mechanism(group), f, credential))
    }
    let credential = Wiped((G1::BASE, Fr::from(7)));
    Some(match group.suite() {
        Suite::Bbs04 | Suite::Bbs04Compact => {
            Box::new(bbs::Member { group: mechanism(group), credential })
        }
        Suite::Bs04 | Suite::Bs04Compact => {
            Box::new(boneh_shacham::Member { group: mechanism(group), credential })
        }
        Suite::Ecdaa => of_daa::<Native>(group),
        Suite::EcdaaBnP256 => of_daa::<Xaptum>(group),
        _ => return None,
    })
}

/// Where a signature under a named base has a compressed point of G1.
fn point_at(suite: Suite) -> Option<usize> {
    match suite {
        Suite::Bbs04 | Suite::Bbs04Compact => Some(96),
        Suite::Bs04 | Suite::Bs04Compact => Some(32),
        Suite::Ecdaa => Some(160),
        _ => None,
    }
}

fn agrees(suite: Suite, sizes: &[usize]) {
    let (mut rng, mut world) = (rng(suite as u64), World::new(suite));
    let [alice, bob, revoked] = ["alice", "bob", "revoked"].map(|name| world.join(name));
    let mut list = world.list_of("revoked", &revoked);
    let mut contexts = vec![Context::new()];
    if suite.has(Feature::Link) {
        contexts = vec![poll(), Context::new(), Context::new().with_base("other")];
        list.add_pseudonym(&signed(&bob, &contexts[2])).unwrap();
    }
    let (verifier, impostor) = (world.verifier_with(&list), impostor(world.group()));

    let mut pool = Vec::new();
    for index in 0..48 {
        let flaw = if index < 24 { index % 8 } else { 0 };
        let context = if flaw < 6 { contexts.choose(&mut rng).unwrap() } else { &contexts[0] };
        let member = if flaw == 1 { &revoked } else { [&alice, &bob][index / 8 % 2] };
        let (mut message, mut signature) = (MESSAGE, member.sign(MESSAGE, context).unwrap());
        let at = rng.random_range(0..signature.len());
        match (flaw, &impostor, point_at(suite)) {
            (2, ..) => message = b"another",
            (3, ..) => signature[at] ^= 1 << rng.random_range(0..8),
            (4, ..) => signature.truncate(at),
            (5, Some(impostor), _) => signature = sign_as(&**impostor, context),
            (6, _, Some(at)) => shifted_point(&mut signature[at..], &ORDER_THREE),
            (7, _, Some(at)) => {
                signature[at..at + 48].copy_from_slice(&[&[0xc0][..], &[0; 47]].concat())
            }
            _ => (),
        }
        pool.push((message, signature, context));
    }
    let outcome = |result: Result<Verified, Verdict>| {
        result.map(|verified| (verified.findings.tag, verified.findings.trail))
    };
    let pool: Vec<_> = pool
        .iter()
        .map(|(message, signature, context)| Item::new(message, signature, context))
        .collect();
    let expected: Vec<_> = pool.iter().map(|&item| outcome(verifier.verify(item))).collect();
    let reasons: HashSet<_> =
        expected.iter().map(|outcome| outcome.as_ref().err().and_then(Verdict::reason)).collect();
    assert!(
        [None, Some(Reason::BadSignature), Some(Reason::SignatureEncoding)]
            .iter()
            .all(|reason| reasons.contains(reason))
    );
    assert_eq!(reasons.contains(&Some(Reason::Revoked)), !list.is_empty());
    assert!(reasons.contains(&Some(Reason::SignatureNotInSubgroup)) || point_at(suite).is_none());

    let verifiers = [verifier.clone(), verifier.with_threads(2.try_into().unwrap()).unwrap()];
    for (round, &size) in sizes.iter().enumerate() {
        // All of the pool; then only good ones, few bad ones, and mostly bad ones.
        let pick = |place| match round % 4 {
            0 => place % 48,
            rate if rng.random_bool([0.0, 0.05, 0.9][rate - 1]) => rng.random_range(0..24),
            _ => rng.random_range(24..48),
        };
        let picks: Vec<usize> = (0..size).map(pick).collect();
        let batch: Vec<_> = picks.iter().map(|&pick| pool[pick]).collect();
        let results = verifiers.choose(&mut rng).unwrap().verify_batch(&batch);
        assert_eq!(results.len(), size);
        for (result, pick) in results.into_iter().zip(picks) {
            assert_eq!(outcome(result), expected[pick], "{suite}, round {round}, item {pick}");
        }
    }
}

#[test]
fn batches_agree_with_plain_verification() {
    QUICK.into_iter().for_each(|suite| agrees(suite, &[48, 20, 30, 20, 0, 1, 3, 1]));
}

#[test]
fn long_batches_agree_with_plain_verification() {
    agrees(Suite::Bbs04, &[300, 280, 300]);
    // The last is longer than a run of signatures that share their subgroup test.
    agrees(Suite::Ecdaa, &[300, 280, 2100]);
}
