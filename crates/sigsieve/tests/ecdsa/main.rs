//! ECDSA through the public API.

mod encodings;
mod forge;
mod openssl;
mod rare;
mod signing;
mod vectors;

use sigsieve::{Builder, Method, Record, Verdict, Verifier};

const METHODS: [Method; 7] = {
    use Method::*;
    [Auto, N, NPrime, S1, S1Prime, S2, S2Prime]
};

fn lenient() -> Builder {
    Verifier::builder().allow_weak(true).prehashed(true)
}

/// The verdicts of the plain definition, which every other method must give too.
#[track_caller]
fn verdicts(builder: &Builder, records: &[Record]) -> Vec<Verdict> {
    let verify = |method| builder.clone().method(method).build().unwrap().verify(records);
    let plain = verify(Method::Each);
    for method in METHODS {
        let verdicts = verify(method);
        assert_eq!(verdicts.len(), records.len());
        for ((verdict, plain), record) in verdicts.iter().zip(&plain).zip(records) {
            assert_eq!(verdict, plain, "{method:?}: {record:02x?}");
        }
    }
    plain
}

/// One element of DER.
fn tagged(tag: u8, contents: &[u8]) -> Vec<u8> {
    let long_form = if contents.len() < 128 { &[][..] } else { &[0x81] };
    [&[tag], long_form, &[contents.len().try_into().unwrap()], contents].concat()
}

/// A signature in DER, from big-endian integers.
fn der(r: &[u8], s: &[u8]) -> Vec<u8> {
    let integer = |bytes| {
        tagged(
            2,
            &num_bigint::BigInt::from_bytes_be(num_bigint::Sign::Plus, bytes).to_signed_bytes_be(),
        )
    };
    tagged(0x30, &[integer(r), integer(s)].concat())
}

/// A SubjectPublicKeyInfo of a curve, by its code in the names of schemes.
fn spki(curve: &str, point: &[u8]) -> Vec<u8> {
    let of_secg = |last| vec![0x2b, 0x81, 4, 0, last];
    let of_x962 = |rest: &[u8]| [&[0x2a, 0x86, 0x48, 0xce, 0x3d], rest].concat();
    let oid = match curve {
        "p192" => of_x962(&[3, 1, 1]),
        "p256" => of_x962(&[3, 1, 7]),
        _ => {
            let arcs = [
                ("p224", 33),
                ("p384", 34),
                ("p521", 35),
                ("secp256k1", 10),
                ("k163", 1),
                ("k233", 26),
                ("k283", 16),
                ("k409", 36),
                ("k571", 38),
            ];
            of_secg(arcs.iter().find(|(code, _)| *code == curve).unwrap().1)
        }
    };
    let algorithm = tagged(0x30, &[tagged(6, &of_x962(&[2, 1])), tagged(6, &oid)].concat());
    tagged(0x30, &[algorithm, tagged(3, &[&[0], point].concat())].concat())
}
