//! Every variant, on honest and on altered ciphertexts.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::type1::bls::Bls;
use crate::type1::e1::E1;
use crate::type1::e2::{self, E2};
use crate::type1::genus2::Genus2;

const MESSAGE: &[u8] = b"a message that is longer than one block of its mask";

fn with_u<S: Setting>(ciphertext: &[u8], change: impl Fn(S::Element) -> S::Element) -> Vec<u8> {
    let [u, v, w] = split(ciphertext).unwrap();
    let u = S::encode(change(S::decode(u).unwrap()));
    [&(u.len() as u16).to_be_bytes()[..], &u, v, w].concat()
}

/// Gives `D_pub`, `Q_ID`, `P`, the private key and `U`.
fn opens_only_the_ciphertext<S: Setting>(ibe: Ibe<S>) -> [S::Element; 5] {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let (secret, parameters) = ibe.setup(rng);
    assert_eq!(S::times(parameters.generator.0, &secret.0), parameters.centre.0);
    let key = Key::from_bytes(&ibe.extract(&secret, b"bob").to_bytes()).unwrap();
    let ciphertext = ibe.encrypt(&parameters, b"bob", MESSAGE, rng);
    let open = |ciphertext: &[u8]| ibe.decrypt(&parameters, &key, ciphertext);
    assert_eq!(open(&ciphertext).unwrap(), MESSAGE);
    assert!(!ciphertext.windows(8).any(|bytes| MESSAGE.starts_with(bytes)));

    let mut altered = ciphertext.clone();
    *altered.last_mut().unwrap() ^= 1;
    assert_eq!(open(&altered), Err(Refusal::Invalid));
    assert_eq!(open(&ibe.encrypt(&parameters, b"eve", MESSAGE, rng)), Err(Refusal::Invalid));
    assert_eq!(open(&with_u::<S>(&ciphertext, |_| S::IDENTITY)), Err(Refusal::Identity));
    let u = S::decode(split(&ciphertext).unwrap()[0]).unwrap();
    [parameters.centre.0, ibe.h1(b"bob"), parameters.generator.0, key.0, u]
}

/// Which of `D_pub`, `Q_ID`, `P`, the private key and `U` are degenerate.
fn degenerate(ibe: Ibe<Genus2>) -> [bool; 5] {
    opens_only_the_ciphertext(ibe).map(Genus2::is_degenerate)
}

#[test]
fn plain_ibe_works_on_the_elliptic_curves() {
    opens_only_the_ciphertext(Ibe::<E1>::plain());
    opens_only_the_ciphertext(Ibe::<E2>::plain());
}

#[test]
fn plain_ibe_has_nothing_degenerate() {
    assert_eq!(degenerate(Ibe::plain()), [false; 5]);
}

#[test]
fn the_centre_alone_can_be_degenerate() {
    assert_eq!(degenerate(Ibe::degenerate_centre()), [true, false, false, false, false]);
}

#[test]
fn the_centre_and_the_names_can_be_degenerate() {
    assert_eq!(degenerate(Ibe::degenerate_centre_and_names()), [true, true, false, false, false]);
}

#[test]
fn every_part_of_a_ciphertext_is_bound() {
    let (ibe, rng) = (Ibe::<E2>::plain(), &mut ChaCha8Rng::seed_from_u64(2));
    let (secret, parameters) = ibe.setup(rng);
    let key = ibe.extract(&secret, b"");
    let [empty, again] = [(); 2].map(|()| ibe.encrypt(&parameters, b"", b"", rng));
    assert_ne!(empty, again);
    let open = |ciphertext: &[u8]| ibe.decrypt(&parameters, &key, ciphertext);
    assert_eq!(open(&empty), Ok(Vec::new()));

    let mut other_v = empty.clone();
    *other_v.last_mut().unwrap() ^= 1;
    for altered in [other_v, with_u::<E2>(&empty, |u| u + u), [&empty[..], &[0]].concat()] {
        assert_eq!(open(&altered), Err(Refusal::Invalid));
    }
    let outside = with_u::<E2>(&empty, |u| u + e2::tests::TORSION);
    assert_eq!(open(&outside), Err(Refusal::Malformed(Flaw::NotInSubgroup)));
    for length in 0..empty.len() {
        assert_eq!(open(&empty[..length]), Err(Refusal::Malformed(Flaw::Encoding)));
    }
}

/// The example of `docs/lab.md`.
#[test]
fn the_manual_is_right() -> Result<(), Refusal> {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);

    let (p, q) = (E2::generator(), E2::hash(b"tag", b"message"));
    assert_eq!(E2::pair(p + p, q), E2::power(E2::pair(q, p), &2u8.into()));

    let bls = Bls::<Genus2>::variant_1b();
    let (secret, key) = bls.keygen(rng);
    bls.verify(&key, b"hello", &bls.sign(&secret, b"hello"))?;

    let ibe = Ibe::<E1>::plain();
    let (secret, parameters) = ibe.setup(rng);
    let ciphertext = ibe.encrypt(&parameters, b"bob", b"hello", rng);
    assert_eq!(ibe.decrypt(&parameters, &ibe.extract(&secret, b"bob"), &ciphertext)?, b"hello");
    Ok(())
}
