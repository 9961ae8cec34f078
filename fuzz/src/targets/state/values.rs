//! A group's keys, messages and lists, behind a checksum that fits. Each is read and then used.

use sigsieve::group::*;

use super::world::{MESSAGE, WORLDS, World, verify};
use crate::envelope;
use crate::program::{assert_brief, assert_discreet};
use crate::targets::seed;

/// The input names a group and one of its values, and replaces that.
pub fn check(input: &[u8]) {
    let [world, value, bytes @ ..] = input else { return };
    let world = &WORLDS[usize::from(*world) % WORLDS.len()];
    let (name, honest) = world.values.iter().nth(usize::from(*value) % world.values.len()).unwrap();
    let bytes = envelope::resealed(bytes);
    if let Err(error) = take(world, name, &bytes, bytes == *honest) {
        assert!(bytes != *honest, "the honest {name} is refused: {error}");
        assert_brief(&error.to_string());
        assert_discreet(&error.to_string());
    }
}

/// Reads a value, and expects that it has no other encoding.
macro_rules! read {
    ($type:ident.$write:ident, $bytes:ident $(, $more:expr)?) => {{
        let value = $type::from_bytes($bytes $(, $more)?)?;
        assert_eq!(&value.$write()[..], $bytes);
        value
    }};
}

/// A secret key can be changed into another that is useless, so its work need not be valid. What
/// comes from another party must be useful or refused.
fn take(world: &World, name: &str, bytes: &[u8], is_honest: bool) -> Result<(), Error> {
    let (group, context, weak) = (world.group(), Context::new(), Weak::Allow);
    let value = |name: &str| &world.values[name][..];
    let assert_signs = |member: &MemberKey| {
        let signature = member.sign(MESSAGE, &context).unwrap();
        assert!(verify(member.group(), &signature).is_some(), "a useless key is accepted");
    };
    if let Some((step, round @ ("0" | "1"))) = name.split_once(' ') {
        let of_round =
            |own: &str| if own == step { bytes } else { value(&format!("{own} {round}")) };
        if matches!(step, "admission" | "request") {
            let state = of_round("admission");
            world.issuer.admit(
                read!(Admission.to_bytes, state),
                of_round("request"),
                &mut world.register(),
            )?;
        } else {
            let state = of_round("applicant");
            let progress = read!(Applicant.to_bytes, state, weak).proceed(of_round("reply"))?;
            if let (Progress::Joined(member), "reply") = (progress, step) {
                assert_signs(&member);
            }
        }
        return Ok(());
    }
    match name {
        "group" => {
            let group = read!(GroupKey.as_bytes, bytes, weak);
            // The signatures of xaptum/ecdaa do not cover the proof that may follow its key.
            let is_same = is_honest || group.suite() == Suite::EcdaaBnP256;
            assert!(verify(&group, value("signature")).is_none() || is_same);
        }
        "signature" => assert_eq!(verify(group, bytes).is_some(), is_honest),
        "issuer" => {
            let mut issuer = read!(IssuerKey.to_bytes, bytes, weak);
            use_register(&mut issuer, world, &mut world.register())?;
        }
        "register" | "entry" => {
            let mut register = world.register();
            if name == "entry" {
                register.put(Table::Members, b"ann", bytes)?;
            } else {
                register = MemoryRegister::from_bytes(bytes, group.suite())?;
                assert_eq!(&*register.to_bytes(group.suite()), bytes);
            }
            use_register(&mut IssuerKey::from_bytes(value("issuer"), weak)?, world, &mut register)?;
        }
        "member" => drop(read!(MemberKey.to_bytes, bytes, weak).sign(MESSAGE, &context)?),
        "opener" => {
            let opening =
                read!(OpenerKey.to_bytes, bytes, weak).open(&world.verified, &world.register())?;
            assert_eq!(opening.identity, "ann");
        }
        // With it, the setup of an RSA group would look for primes.
        "opener's public key" if group.suite().is_weak() => {}
        "opener's public key" => {
            let issuer = IssuerKey::generate(group.suite(), Some(bytes), weak)?;
            assert_signs(&issuer.enrol_locally("ann", &mut MemoryRegister::default())?);
        }
        "evidence" => assert_eq!(world.verified.judge(bytes)?, world.member.handle()),
        "token full" | "token partial" => {
            assert_eq!(&*Token::from_bytes(bytes)?.into_bytes(), bytes);
            world.member.sign_with(Token::from_bytes(bytes)?, MESSAGE, &context)?;
        }
        "invitation" => drop(Applicant::start(group, bytes)?),
        "principal" => drop(read!(Principal.to_bytes, bytes).sign(value("request to principal"))?),
        "request to principal" => drop(Principal::from_bytes(value("principal"))?.sign(bytes)?),
        "assistant" => drop(read!(Assistant.to_bytes, bytes).begin(MESSAGE, &context)?),
        "reply to assistant" => {
            let (pending, _) =
                Assistant::from_bytes(value("assistant"))?.begin(MESSAGE, &context)?;
            assert!(pending.finish(bytes).is_err(), "a reply to another request is taken");
        }
        "revocation list" => {
            let verifier =
                Verifier::new(group).with_list(read!(RevocationList.to_bytes, bytes, group))?;
            let refusal = verifier.verify(Item::new(MESSAGE, value("signature"), &context)).err();
            assert!(
                refusal.is_none_or(|verdict| verdict.reason() == Some(sigsieve::Reason::Revoked))
            );
        }
        "signature list" => {
            read!(SignatureList.as_bytes, bytes, group);
            assert!(is_honest, "a list that the issuer did not sign is taken");
        }
        "update" => {
            let update = read!(Update.as_bytes, bytes, group);
            let member = world.member.updated(&update)?;
            assert_eq!(member.group(), &group.updated(&update)?);
            assert_signs(&member);
        }
        _ => unreachable!("{name}"),
    }
    Ok(())
}

fn use_register(
    issuer: &mut IssuerKey,
    world: &World,
    register: &mut MemoryRegister,
) -> Result<(), Error> {
    let suite = issuer.group().suite();
    issuer.members(register)?;
    if suite.has(Feature::Trace) {
        issuer.trace(&world.verified, register)?;
        issuer.revoke_into("ann", register, &mut RevocationList::new(issuer.group()))?;
    } else if suite.has(Feature::Update) {
        issuer.revoke("bo", register)?;
    }
    Ok(())
}

pub fn seeds() -> Vec<Vec<u8>> {
    let of_world = |(world, place): (&'static World, u8)| {
        world.values.values().zip(0..).map(move |(value, number)| seed(&[place, number], value))
    };
    WORLDS.iter().zip(0..).flat_map(of_world).collect()
}
