#![allow(unsafe_code)]

use std::ptr::{from_ref, null};

use rand::RngExt;
use sigsieve_vectors::{Value, Vectors, bytes, items, text};

use super::*;
use crate::bls12_381::{Reference, Roots};
use crate::testing::{Sample, rng};
use crate::{Group, Ring};

fn hash_all<G: Hashable<Seed = Seed> + Reference>(tag: &[u8], messages: &[&[u8]]) -> Vec<G::Point> {
    let tag = Tag::new(tag);
    let seeds: Vec<_> = messages.iter().map(|message| tag.seed::<G>(&[], message)).collect();
    G::normalize(&G::from_cover(&G::to_cover(&seeds.iter().collect::<Vec<_>>())))
}

fn agrees_with_blst<G: Hashable<Seed = Seed> + Reference>() {
    let mut rng = rng(13);
    let messages: Vec<Vec<u8>> = (0..131).map(|n| (0..n).map(|_| rng.random()).collect()).collect();
    let messages: Vec<_> = messages.iter().map(Vec::as_slice).collect();
    for (tag_length, count) in [(1, 1), (43, 131), (255, 3), (256, 9)] {
        let tag = vec![b't'; tag_length];
        let by_blst = |message: &&[u8]| G::reference_hash(&tag, &[], message);
        let expected: Vec<_> = messages[..count].iter().map(by_blst).collect();
        assert_eq!(hash_all::<G>(&tag, &messages[..count]), expected);
    }
    let tag = Tag::new(b"tag");
    assert_eq!(tag.seed::<G>(b"ab", b"c"), tag.seed::<G>(b"", b"abc"));
    assert_ne!(tag.seed::<G>(b"", b"abc"), Tag::new(b"gat").seed::<G>(b"", b"abc"));
    assert_eq!(G::normalize(&G::from_cover(&[G::Cover::IDENTITY; 4])), [G::IDENTITY; 4]);
}

#[test]
fn hashes_agree_with_blst() {
    agrees_with_blst::<G1>();
    agrees_with_blst::<G2>();
}

/// No message is known to reach these: zero, `Z·u² = -1`, and values with a zero coordinate.
fn exceptional_inputs<F: Sample>() -> Vec<F> {
    let root = F::roots(&[-F::NON_SQUARE.invert()])[0].exact();
    F::boundaries().into_iter().chain(root).collect()
}

#[test]
fn exceptional_field_elements_map_as_in_blst() {
    let inputs = exceptional_inputs::<Fp>();
    assert!(inputs.iter().any(|u| Fp::NON_SQUARE * u.square() == -Fp::ONE));
    for (u, ours) in inputs.iter().zip(G1::from_cover(&Cover1::map(&inputs))) {
        let mut theirs = ours.double(None);
        // SAFETY: the arguments have blst's layouts, and null stands for no second element.
        unsafe { blst::blst_map_to_g1((&raw mut theirs).cast(), from_ref(u).cast(), null()) };
        assert_eq!(G1::normalize(&[ours]), G1::normalize(&[theirs]));
    }
    let inputs = exceptional_inputs::<Fp2>();
    for (u, ours) in inputs.iter().zip(G2::from_cover(&Cover2::map(&inputs))) {
        let mut theirs = ours.double(None);
        // SAFETY: as above.
        unsafe { blst::blst_map_to_g2((&raw mut theirs).cast(), from_ref(u).cast(), null()) };
        assert_eq!(G2::normalize(&[ours]), G2::normalize(&[theirs]));
    }
}

fn fp(text: &str) -> Fp {
    Fp::from_hex(text.trim_start_matches("0x"))
}

fn fp2(text: &str) -> Fp2 {
    let (re, im) = text.split_once(',').unwrap();
    Fp2 { re: fp(re), im: fp(im) }
}

fn point<F>(value: &Value, element: fn(&str) -> F) -> Affine<F> {
    Affine { x: element(text(&value["x"])), y: element(text(&value["y"])) }
}

fn rfc_suite<G, C>(
    file: &Value,
    element: fn(&str) -> C::Field,
    isogeny: &isogeny::Isogeny<C::Field>,
) where
    C: Sswu,
    G: Hashable<Seed = Seed, Point = Affine<C::Field>, Sum = Jacobian<C::Field>> + Reference,
{
    let (tag, cases) = (text(&file["dst"]).as_bytes(), items(&file["vectors"]));
    assert_eq!(cases.len(), 5);
    let messages: Vec<_> = cases.iter().map(|case| text(&case["msg"]).as_bytes()).collect();
    for ((case, message), together) in
        cases.iter().zip(&messages).zip(hash_all::<G>(tag, &messages))
    {
        let inputs = C::field_elements(&Tag::new(tag).seed::<G>(&[], message));
        assert_eq!(inputs, [0, 1].map(|index| element(text(&case["u"][index]))));
        let mapped = G::normalize(&isogeny.apply(&C::map(&inputs)));
        assert_eq!(mapped, ["Q0", "Q1"].map(|name| point(&case[name], element)));
        let alone = hash_all::<G>(tag, &[message])[0];
        assert_eq!(
            [together, alone, G::reference_hash(tag, &[], message)],
            [point(&case["P"], element); 3]
        );
    }
}

#[test]
fn rfc_9380_suite_vectors() {
    let Some(vectors) = Vectors::find() else { return };
    let file = |group| vectors.json(format!("rfc9380/BLS12381{group}_XMD_SHA-256_SSWU_RO_.json"));
    rfc_suite::<G1, Cover1>(&file("G1"), fp, &coefficients::ONTO_G1);
    rfc_suite::<G2, Cover2>(&file("G2"), fp2, &coefficients::ONTO_G2);
}

#[test]
fn rfc_9380_expander_vectors() {
    let Some(vectors) = Vectors::find() else { return };
    for tag_length in [38, 256] {
        let file = vectors.json(format!("rfc9380/expand_message_xmd_SHA256_{tag_length}.json"));
        let tag = Tag::new(text(&file["DST"]).as_bytes());
        assert_eq!(items(&file["tests"]).len(), 10);
        for case in items(&file["tests"]) {
            let expected = bytes(&case["uniform_bytes"]);
            let seed =
                tag.seed_for_length(&[], text(&case["msg"]).as_bytes(), expected.len() as u16);
            assert_eq!(seed.expand::<2>().as_flattened()[..expected.len()], expected);
        }
    }
}

#[test]
fn ethereum_hash_vectors() {
    let Some(vectors) = Vectors::find() else { return };
    let tag = b"QUUX-V01-CS02-with-BLS12381G2_XMD:SHA-256_SSWU_RO_";
    let cases = vectors.cases("ethereum-bls/hash_to_G2", 4);
    let messages: Vec<_> =
        cases.iter().map(|(_, case)| text(&case["input"]["msg"]).as_bytes()).collect();
    let expected: Vec<_> = cases.iter().map(|(_, case)| point(&case["output"], fp2)).collect();
    assert_eq!(hash_all::<G2>(tag, &messages), expected);
    let alone: Vec<_> =
        messages.iter().flat_map(|message| hash_all::<G2>(tag, &[message])).collect();
    assert_eq!(alone, expected);
}
