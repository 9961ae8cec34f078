//! Every variant, on honest and on altered signatures.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::Field;

use super::*;
use crate::Flaw;
use crate::type1::e1::{self, E1};
use crate::type1::e2::{self, E2};
use crate::type1::genus2::{Divisor, Genus2};

/// `torsion` is outside `G1`. Gives `P`, `H(M)`, `X` and `σ`.
fn accepts_only_the_signature<S: Setting>(bls: Bls<S>, torsion: S::Element) -> [S::Element; 4] {
    let (secret, key) = bls.keygen(&mut ChaCha8Rng::seed_from_u64(1));
    let key = Key::from_bytes(&key.to_bytes()).unwrap();
    let signature = bls.sign(&secret, b"yes");
    assert_eq!(bls.verify(&key, b"yes", &signature), Ok(()));
    assert_eq!(bls.verify(&key, b"no", &signature), Err(Refusal::Invalid));
    assert_eq!(bls.verify(&Key(key.0 + key.0), b"yes", &signature), Err(Refusal::Invalid));
    assert_eq!(bls.verify(&key, b"yes", &signature[1..]), Err(Refusal::Malformed(Flaw::Encoding)));

    let (sigma, outside) =
        (S::decode(&signature).unwrap(), Refusal::Malformed(Flaw::NotInSubgroup));
    let verdict = |element| bls.verify(&key, b"yes", &S::encode(element));
    assert_eq!(verdict(-sigma), Err(Refusal::Invalid));
    assert_eq!(verdict(S::IDENTITY), Err(Refusal::Identity));
    assert_eq!(verdict(sigma + torsion), Err(outside));

    let refusal = |element| Key::<S>::from_bytes(&S::encode(element)).err();
    assert_eq!(refusal(S::IDENTITY), Some(Refusal::Identity));
    assert_eq!(refusal(key.0 + torsion), Some(outside));
    [bls.generator, bls.hash(b"yes"), key.0, sigma]
}

/// Which of `P`, `H(M)`, `X` and `σ` are degenerate.
fn degenerate(bls: Bls<Genus2>) -> [bool; 4] {
    let torsion = Divisor::One(Field::ZERO, Field::ZERO);
    accepts_only_the_signature(bls, torsion).map(Genus2::is_degenerate)
}

#[test]
fn plain_bls_works_on_the_elliptic_curves() {
    accepts_only_the_signature(Bls::<E1>::plain(), e1::Point::At(Field::ZERO, Field::ZERO));
    accepts_only_the_signature(Bls::<E2>::plain(), e2::tests::TORSION);
}

#[test]
fn plain_bls_has_nothing_degenerate() {
    assert_eq!(degenerate(Bls::plain()), [false; 4]);
}

#[test]
fn variant_1a_has_a_degenerate_generator_and_hash() {
    assert_eq!(degenerate(Bls::variant_1a()), [true, true, false, false]);
}

#[test]
fn variant_1b_has_only_a_degenerate_generator() {
    assert_eq!(degenerate(Bls::variant_1b()), [true, false, false, false]);
}
