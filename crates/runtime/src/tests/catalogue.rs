//! What holds of every scheme of the catalogue.

use sigsieve_arith::Group;
use sigsieve_arith::bls12_381::{Codec, G1, G2, Reference};
use sigsieve_engine::{Texts, Values};
use sigsieve_sdl::Type;

use super::*;
use crate::layout::{self, Field};
use crate::{Setup, layout::fixed_length};

/// The two schemes with 256-bit hashes have shorter ones here, since each element is changed in turn.
fn kits() -> impl Iterator<Item = Kit> {
    FILES.iter().map(|(_, text)| Kit::new(&text.replace(" := 256", " := 6"), 4))
}

/// The place of each field's bytes.
fn places<'a>(fields: impl IntoIterator<Item = &'a Field>) -> Vec<(Type, std::ops::Range<usize>)> {
    let mut end = 0;
    let place = |field: &Field| {
        end += fixed_length(field.ty);
        (field.ty, end - fixed_length(field.ty)..end)
    };
    fields.into_iter().map(place).collect()
}

/// A point of the curve outside the subgroup, and bytes that are no point.
fn strangers<G: Reference>() -> [Vec<u8>; 2] {
    let with_x = |x: u8| [&[0x80][..], &vec![0; G::COMPRESSED_BYTES - 2], &[x]].concat();
    let outside = (1..)
        .map(with_x)
        .find(|bytes| G::reference_decode(bytes).is_ok_and(|point| !G::reference_contains(&point)));
    [outside.unwrap(), (1..).map(with_x).find(|bytes| G::reference_decode(bytes).is_err()).unwrap()]
}

/// Encodings that no key or signature may have, each with its place among the four reasons.
fn flawed(ty: Type) -> Vec<(Vec<u8>, usize)> {
    let ([outside, off_curve], identity) = match ty {
        Type::Zr => return vec![(vec![0xff; 32], 0)],
        Type::G1 => (strangers::<G1>(), G1::compress(&G1::IDENTITY)),
        Type::G2 => (strangers::<G2>(), G2::compress(&G2::IDENTITY)),
        Type::Gt => {
            let mut two = Data::identity(ty).bytes().to_vec();
            let one = two.clone();
            two[47] = 2;
            return vec![(vec![0xff; 576], 0), (one, 2), (two, 3)];
        }
        _ => return Vec::new(),
    };
    vec![(vec![0xff; fixed_length(ty)], 0), (off_curve, 1), (identity, 2), (outside, 3)]
}

#[test]
fn every_file_signs_and_finds_its_bad_records_at_full_size() {
    for (name, text) in FILES {
        let kit = Kit::new(text, 3);
        let is_bad = |index: u64| index % 3 == 1;
        let records: Vec<_> = (0..5)
            .map(|index| kit.sampler.record(index, b"one message", is_bad(index)).unwrap())
            .collect();
        assert_eq!(
            kit.reasons(&records),
            (0..5).map(|index| INVALID.filter(|_| is_bad(index))).collect::<Vec<_>>(),
            "{name}"
        );
        assert_eq!(kit.program.name(), name);
    }
}

#[test]
fn keys_and_signatures_have_their_documented_lengths() {
    let lengths = FILES.map(|(name, text)| {
        let program = program(text);
        (
            name,
            program.key_bytes,
            layout::length(
                program
                    .usual
                    .signature
                    .iter()
                    .filter(|(_, sent_if)| sent_if.is_none())
                    .map(|(field, _)| field),
            ),
        )
    });
    let expected = [
        ("chp", 96, 48),
        ("cha-cheon", 96, 96),
        ("hess", 96, 624),
        ("waters05", 2016, 144),
        ("cyh", 96, 48 * 4),
        ("boyen", 864, 80 * 4),
        ("bgls", 96, 48),
        ("shao", 96, 48),
        ("lossw", 45_872, 96),
        ("cl04", 192, 144),
        ("hw09", 528, 136),
        ("waters09", 1728, 416),
        ("hw-vrf", 24_816, 624),
    ];
    assert_eq!(lengths, expected);
}

/// The papers print some batch equations wrongly, so that honest signatures fail them.
#[test]
fn honest_batches_pass_and_any_one_changed_element_or_input_fails_alone() {
    for kit in kits() {
        let (good, mut records) =
            (kit.record(0), (0..12).map(|index| kit.record(index)).collect::<Vec<_>>());
        let inputs = kit.verifier.inputs(&[Parts::of(&good)], Decoding::Plain).remove(0).unwrap();
        for Field { name, ty } in inputs.sent_fields() {
            let change = match ty {
                Type::G1 => "* g1",
                Type::Gt => "* e(g1, g2)",
                _ => "+ 1",
            };
            records.push(kit.changed(&good, &format!("{name} := {name} {change}")));
        }
        let mut other = good.clone();
        match &mut Parts::of_mut(&mut other).messages {
            Values::List(messages) => messages[1].push(0),
            messages => *messages = Values::One(b"another".into()),
        }
        records.extend((kit.program.name() != "hw-vrf").then_some(other));
        records.extend(good.context().map(|(name, values)| match name {
            "ring" => good.clone().with_context_list(name, [values[0], values[1], "zed"]),
            "aggregator" => {
                good.clone().with_context(name, const_hex::encode(&kit.signer(1).public_key))
            }
            _ => good.clone().with_context(name, "99"),
        }));
        let reasons = kit.reasons(&records);
        assert!(
            reasons[..12].iter().all(Option::is_none)
                && reasons[12..].iter().all(|&reason| reason == INVALID),
            "{}: {reasons:?}",
            kit.program.name()
        );
    }
}

#[test]
fn errors_that_cancel_between_two_records_are_both_found() {
    for kit in kits() {
        let field =
            &kit.program.usual.signature.iter().rfind(|(field, _)| field.ty == Type::G1).unwrap().0;
        let shifted =
            |sign| kit.changed(&kit.record(0), &format!("{0} := {0} {sign} g1", field.name));
        assert_eq!(
            kit.reasons(&[shifted("*"), kit.record(0), shifted("/")]),
            [INVALID, None, INVALID],
            "{}",
            kit.program.name()
        );
    }
}

#[test]
fn every_element_of_a_key_or_a_signature_is_tested() {
    for kit in kits() {
        let good = kit.record(0);
        let inputs = kit.verifier.inputs(&[Parts::of(&good)], Decoding::Plain).remove(0).unwrap();
        let (mut records, mut expected) = (vec![good.clone()], vec![None]);
        for (ty, place) in places(inputs.sent_fields()) {
            for (bytes, flaw) in flawed(ty) {
                let mut record = good.clone();
                Parts::of_mut(&mut record).signature[place.clone()].copy_from_slice(&bytes);
                records.push(record);
                expected.push(Some(crate::decode::OF_SIGNATURE[flaw]));
            }
        }
        for (ty, place) in places(kit.program.parameters.iter().chain(&kit.program.key)) {
            for (bytes, flaw) in flawed(ty) {
                let keys = good
                    .keys()
                    .map(|key| [&key[..place.start], &bytes, &key[place.end..]].concat());
                records.push(good.clone().with_keys(keys));
                expected.push(Some(crate::decode::OF_KEY[flaw]));
            }
        }
        for length in [0, good.signature().len() - 1, good.signature().len() + 1] {
            let mut record = good.clone();
            Parts::of_mut(&mut record).signature.resize(length, 0);
            records.push(record);
            expected.push(Some(Reason::SignatureEncoding));
        }
        assert_eq!(kit.reasons(&records), expected, "{}", kit.program.name());
    }
}

#[test]
fn a_key_whose_two_copies_differ_is_malformed() {
    for kit in
        kits().filter(|kit| ["waters05", "boyen", "lossw", "hw09"].contains(&kit.program.name()))
    {
        let (good, generator) = (kit.record(0), G1::compress(&G1::GENERATOR));
        let with_copies = places(kit.program.parameters.iter().chain(&kit.program.key))
            .into_iter()
            .filter(|(ty, _)| *ty == Type::G1);
        let spoil = |(_, place): (_, std::ops::Range<usize>)| {
            good.clone().with_keys(
                good.keys()
                    .map(|key| [&key[..place.start], &generator, &key[place.end..]].concat()),
            )
        };
        let reasons = kit.reasons(&with_copies.map(spoil).collect::<Vec<_>>());
        assert!(
            reasons.len() >= 3 && reasons.iter().all(|&reason| reason == Some(Reason::KeyCheck)),
            "{}: {reasons:?}",
            kit.program.name()
        );
    }
    let kit = Kit::of("waters05");
    let key = kit.key(&compute(&kit.variables(&kit.record(0)), "w := v; wt := vt"));
    assert_eq!(kit.reason(kit.record(0).with_key(key)), Some(Reason::KeyCheck));
}

#[test]
fn rings_and_aggregates_of_every_size_share_a_batch() {
    for name in ["cyh", "boyen", "bgls", "shao", "lossw"] {
        let text = edited(name, &[]).replace(" := 256", " := 6");
        let of_size =
            |size: usize| Kit::new(&text.replace("l := 3", &format!("l := {size}")), 5).record(0);
        let (kit, mut records) = (Kit::new(&text, 5), [1, 2, 3, 5, 2].map(of_size).to_vec());
        records.push(if name == "cyh" {
            of_size(1).with_context_list("ring", [""; 0])
        } else {
            of_size(1).with_keys([[]; 0])
        });
        records.push(if name == "cyh" {
            of_size(1).with_context_list("ring", vec![""; 4097])
        } else {
            of_size(1).with_keys(vec![[]; 4097])
        });
        assert_eq!(
            kit.reasons(&records),
            [None, None, None, None, None, Some(Reason::EmptyList), Some(Reason::TooLarge)],
            "{name}"
        );
    }
}

#[test]
fn the_context_that_is_read_without_compiling_is_the_compiled_one() {
    for (place, (name, text)) in FILES.iter().enumerate() {
        let stated = sigsieve_sdl::catalogue::context(place);
        assert!(program(text).context_names().eq(stated), "{name}");
    }
}

#[test]
fn setups_and_keys_keep_no_secret_that_they_do_not_need() {
    let names = |secrets: &Secrets| secrets.0.keys().cloned().collect::<Vec<_>>().join(" ");
    for (name, of_setup, of_key) in [
        ("boyen", "A0 At0 B0 Bt0 C0 Ct0", "A A0 B B0 C C0 a b c own"),
        ("hw09", "h ht w wt z zt", "a h s w z"),
        ("cha-cheon", "Ppub alpha", "D Ppub Q identity"),
        ("waters05", "K Z u ut v vt w wt", "K1 K2 Z identity u ut vt w"),
    ] {
        let program = program(&edited(name, &[]));
        let setup = Setup::generate(program.clone(), &Texts::new()).unwrap();
        let context = if setup.holds_secret() {
            in_context(Draft::default(), "identity", "ann").context
        } else {
            Texts::new()
        };
        let signer = Signer::generate(program.clone(), Some(&setup), &context).unwrap();
        assert_eq!((&*names(&setup.secrets), &*names(&signer.secrets)), (of_setup, of_key));
        assert_eq!(setup.holds_secret(), of_key.contains("identity"));
        assert!(signer.public_key.starts_with(&setup.parameters().unwrap()));

        let bytes = signer.secrets.to_bytes();
        let restored = Signer::restore(
            program,
            Secrets::from_bytes(&bytes).unwrap(),
            signer.public_key.clone(),
        )
        .unwrap();
        assert_eq!(restored.secrets.to_bytes(), bytes);
        assert!(Secrets::from_bytes(&bytes[..bytes.len() - 1]).is_none());
    }
}

#[test]
fn a_user_refuses_a_key_that_the_authority_made_for_another_identity() {
    for name in ["cha-cheon", "hess", "cyh", "waters05"] {
        let kit = Kit::of(name);
        let (signer, restore) = (kit.signer(0), |secrets| {
            Signer::restore(kit.program.clone(), secrets, kit.signer(0).public_key.clone())
        });
        assert!(restore(signer.secrets.clone()).is_ok());
        assert_eq!(
            restore(signer.secrets.clone().with("identity", text(b"bo"))).err().unwrap(),
            "the secret key does not fit the public one".into()
        );
    }
}
