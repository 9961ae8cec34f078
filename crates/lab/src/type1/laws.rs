//! What every setting must satisfy, for the curves' tests to call.

use num_bigint::BigUint;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Setting;
use crate::Flaw;
use crate::integers::plain_power;

/// A seeded scalar below the order.
pub(crate) fn scalar<S: Setting>(seed: u64) -> BigUint {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let bytes: Vec<u8> = (0..S::order().bits() / 8 + 16).map(|_| rng.random()).collect();
    BigUint::from_bytes_le(&bytes) % S::order()
}

/// A seeded element of `G1`.
pub(crate) fn element<S: Setting>(seed: u64) -> S::Element {
    S::hash(b"laws", &seed.to_le_bytes())
}

/// A multiple, by doubling and adding.
pub(crate) fn plain_times<S: Setting>(element: S::Element, scalar: &BigUint) -> S::Element {
    (0..scalar.bits())
        .rev()
        .fold(S::IDENTITY, |sum, bit| if scalar.bit(bit) { sum + sum + element } else { sum + sum })
}

/// `torsion` is an element whose order is the prime `cofactor`.
pub(crate) fn elements_form_a_group<S: Setting>(torsion: S::Element, cofactor: u32) {
    let [p, q] = [1, 2].map(element::<S>);
    let elements = [S::IDENTITY, S::generator(), p, -p, p + p, q, torsion, q + torsion];
    for a in elements {
        assert_eq!([a + S::IDENTITY, a + -a], [a, S::IDENTITY]);
        for b in elements {
            assert_eq!(a + b, b + a);
            assert_eq!((a + b) + p, a + (b + p));
        }
    }
    for a in [S::IDENTITY, S::generator(), torsion, q + torsion] {
        let mut sum = S::IDENTITY;
        for small in 0..2 * cofactor + 2 {
            assert_eq!(S::times(a, &small.into()), sum);
            sum = sum + a;
        }
    }
    // Past the order, since reducing by it would be wrong outside `G1`.
    let long = scalar::<S>(3) + S::order();
    assert_eq!(S::times(p + torsion, &long), plain_times::<S>(p + torsion, &long));
}

pub(crate) fn pairing_is_bilinear_and_symmetric<S: Setting>() {
    let [p, q, r] = [4, 5, 6].map(element::<S>);
    let (a, b, value) = (scalar::<S>(7), scalar::<S>(8), S::pair(p, q));
    assert_eq!(S::pair(q, p), value);
    assert_eq!(S::pair(p, q + r), value * S::pair(p, r));
    assert_eq!(S::pair(-p, q) * value, S::ONE);
    assert_eq!(
        S::pair(S::times(p, &a), S::times(q, &b)),
        plain_power(value, &(a * b % S::order()))
    );
    assert_eq!([S::pair(p, S::IDENTITY), S::pair(S::IDENTITY, p)], [S::ONE; 2]);
}

pub(crate) fn generator_and_its_pairing_have_order_n<S: Setting>() {
    let generator = S::generator();
    assert_ne!(generator, S::IDENTITY);
    assert_eq!(S::times(generator, &S::order()), S::IDENTITY);
    let value = S::pair(generator, generator);
    assert_ne!(value, S::ONE);
    assert_eq!(plain_power(value, &S::order()), S::ONE);
    assert_ne!(S::target_bytes(value), S::target_bytes(value * value));
    assert_eq!(S::target_bytes(value).len(), S::target_bytes(S::ONE).len());
}

/// The pairing cannot see `torsion`, so only the membership test keeps it out.
pub(crate) fn membership_means_order_n<S: Setting>(torsion: S::Element, cofactor: u32) {
    assert_ne!(torsion, S::IDENTITY);
    assert_eq!(S::times(torsion, &cofactor.into()), S::IDENTITY);
    let [p, q] = [9, 10].map(element::<S>);
    assert_eq!(S::pair(p + torsion, q), S::pair(p, q));
    assert_eq!([p, p + torsion].map(|a| S::times(a, &S::order()) == S::IDENTITY), [true, false]);
    for member in [S::IDENTITY, S::generator(), p, q] {
        assert!(S::is_member(member));
        let mut outsider = member;
        for _ in 1..cofactor {
            outsider = outsider + torsion;
            assert!(!S::is_member(outsider));
            assert_eq!(S::decode(&S::encode(outsider)), Err(Flaw::NotInSubgroup));
        }
    }
}

pub(crate) fn hashes_are_distinct_members<S: Setting>(hash: fn(&[u8], &[u8]) -> S::Element) {
    let inputs = [("", ""), ("a", ""), ("", "a"), ("ab", "c"), ("a", "bc"), ("a", "bd")];
    let hashes = inputs.map(|(tag, message)| hash(tag.as_bytes(), message.as_bytes()));
    for (index, element) in hashes.iter().enumerate() {
        assert!(S::is_member(*element) && *element != S::IDENTITY);
        assert!(!hashes[..index].contains(element));
    }
    assert_eq!(hash(b"a", b"bc"), hashes[4]);
}

/// Whatever decodes is a member, and has no other encoding.
pub(crate) fn encodings_are_canonical<S: Setting>() {
    let (p, mut flaws) = (element::<S>(11), Vec::new());
    for element in [S::IDENTITY, S::generator(), p, -p] {
        let bytes = S::encode(element);
        assert_eq!(S::decode(&bytes), Ok(element));
        let (longer, full) = ([&bytes[..], &[0]].concat(), vec![u8::MAX; bytes.len()]);
        for wrong in [&[], &bytes[..bytes.len() - 1], &longer[..], &full[..]] {
            assert_eq!(S::decode(wrong), Err(Flaw::Encoding));
        }
        for place in [0, bytes.len() / 2, bytes.len() - 1] {
            for bit in 0..8 {
                let mut changed = bytes.clone();
                changed[place] ^= 1 << bit;
                match S::decode(&changed) {
                    Ok(other) => assert!(S::is_member(other) && S::encode(other) == changed),
                    Err(flaw) => flaws.push(flaw),
                }
            }
        }
    }
    assert!(flaws.contains(&Flaw::NotOnCurve));
}

/// A test for each law. The other arguments are an element outside `G1` and its prime order.
macro_rules! test_laws {
    ($setting:ty, $torsion:expr, $cofactor:expr) => {
        #[test]
        fn elements_form_a_group() {
            $crate::type1::laws::elements_form_a_group::<$setting>($torsion, $cofactor);
        }

        #[test]
        fn pairing_is_bilinear_and_symmetric() {
            $crate::type1::laws::pairing_is_bilinear_and_symmetric::<$setting>();
        }

        #[test]
        fn generator_and_its_pairing_have_order_n() {
            $crate::type1::laws::generator_and_its_pairing_have_order_n::<$setting>();
        }

        #[test]
        fn membership_means_order_n() {
            $crate::type1::laws::membership_means_order_n::<$setting>($torsion, $cofactor);
        }

        #[test]
        fn hashes_are_distinct_members() {
            let hash = <$setting as $crate::type1::Setting>::hash;
            $crate::type1::laws::hashes_are_distinct_members::<$setting>(hash);
        }

        #[test]
        fn encodings_are_canonical() {
            $crate::type1::laws::encodings_are_canonical::<$setting>();
        }
    };
}
pub(crate) use test_laws;
