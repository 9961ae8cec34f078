//! What `.ci/constant-time` runs under Valgrind: signing in every suite and in every way.
//!
//! The library marks a member's secrets when it has read them, and each mask when it draws it.

use std::hint::black_box;
use std::{env, fs};

use sigsieve_arith::memcheck::{depends_on_secret, mark_public};
use sigsieve_group::*;

const MESSAGE: &[u8] = b"a message";
const USAGE: &str = "usage: constant-time setup|sign|sign-adx DIRECTORY, or leak-key|leak-mask";

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let arguments: Vec<_> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["setup", directory] => set_up(directory),
        ["sign", directory] => sign_everything(&Vec::from_iter(Suite::all()), directory),
        #[cfg(target_arch = "x86_64")]
        ["sign-adx", directory] => {
            use Suite::*;
            const ON_BLST: [Suite; 5] = [Bbs04, Bbs04Compact, Bs04, Bs04Compact, Ecdaa];
            sigsieve_arith::memcheck::force_adx();
            sign_everything(&ON_BLST, directory)
        }
        ["leak-key"] => branch_on_key(),
        ["leak-mask"] => index_by_mask(),
        _ => Err(USAGE.into()),
    }
}

/// The tests' key of a suite. A new one would take minutes at 3072 bits.
fn stored_key(suite: Suite) -> Outcome<MemberKey> {
    let mut lines = include_str!("../tests/version1.txt").lines();
    let fields = lines.find_map(|line| line.strip_prefix(suite.name())?.strip_prefix(' '));
    let (digits, _) = fields.and_then(|fields| fields.split_once(' ')).ok_or("no stored key")?;
    let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16));
    Ok(MemberKey::from_bytes(&bytes.collect::<Result<Vec<_>, _>>()?, Weak::Allow)?)
}

/// Writes a key, and a signature list of its group. The issuer's work is not what is checked.
fn set_up(directory: &str) -> Outcome {
    let issuer = IssuerKey::generate(Suite::Ecdaa, None, Weak::Refuse)?;
    let (mut register, context) = (MemoryRegister::default(), Context::new());
    let signature = issuer.enrol_locally("listed", &mut register)?.sign(MESSAGE, &context)?;
    let verified = Verifier::new(issuer.group()).verify(Item::new(MESSAGE, &signature, &context));
    let list = issuer.revoke_signature(None, &verified.map_err(|verdict| verdict.to_string())?)?;
    fs::write(format!("{directory}/list"), list.as_bytes())?;
    let member = issuer.enrol_locally("signer", &mut register)?;
    Ok(fs::write(format!("{directory}/key"), member.to_bytes())?)
}

fn sign_everything(suites: &[Suite], directory: &str) -> Outcome {
    for &suite in suites {
        let member = stored_key(suite)?;
        let mut count = sign_in_every_way(&member, &Context::new())?;
        if suite.has(Feature::Link) {
            count += sign_in_every_way(&member, &Context::new().with_base("poll"))?;
        }
        println!("{suite}: {count} signatures");
    }
    let member = MemberKey::from_bytes(&fs::read(format!("{directory}/key"))?, Weak::Refuse)?;
    let list = SignatureList::from_bytes(&fs::read(format!("{directory}/list"))?, member.group())?;
    let context = Context::new().with_nonce("fresh").with_signature_list(list);
    println!("ecdaa with a signature list: {} signatures", sign_in_every_way(&member, &context)?);
    Ok(())
}

/// Returns the number of signatures. All must verify.
fn sign_in_every_way(member: &MemberKey, context: &Context) -> Outcome<usize> {
    let suite = member.group().suite();
    // A handle is a hash of the secret alone.
    assert!(depends_on_secret(member.handle().as_bytes()), "{suite}: the key is not marked");
    let mut signatures = vec![member.sign(MESSAGE, context)?];
    for is_stored in [false, true] {
        let partial = suite.has(Feature::PartialToken).then(|| member.partial_token());
        let full = suite.has(Feature::FullToken).then(|| member.full_token(context));
        for token in partial.into_iter().chain(full) {
            let token = if is_stored { Token::from_bytes(&token?.into_bytes())? } else { token? };
            signatures.push(member.sign_with(token, MESSAGE, context)?);
        }
    }
    for signature in &mut signatures {
        assert!(depends_on_secret(signature), "{suite}: the marks were lost while signing");
        mark_public(&mut signature[..]);
    }
    if suite.has(Feature::SplitSigner) {
        let (principal, assistant) = member.split()?;
        let (pending, request) = assistant.begin(MESSAGE, context)?;
        let reply = principal.sign(&request)?;
        assert!(depends_on_secret(&reply), "the marks were lost in the principal");
        signatures.push(pending.finish(&reply)?);
    }
    let verifier = Verifier::new(member.group());
    for signature in &signatures {
        let verified = verifier.verify(Item::new(MESSAGE, signature, context));
        verified.map_err(|verdict| format!("{suite}: {verdict}"))?;
    }
    Ok(signatures.len())
}

/// A control, which Memcheck must report.
#[inline(never)]
fn branch_on_key() -> Outcome {
    if stored_key(Suite::Ecdaa)?.handle().as_bytes()[0] & 1 == 1 {
        println!("odd");
    }
    Ok(())
}

/// A control, which Memcheck must report.
#[inline(never)]
fn index_by_mask() -> Outcome {
    let token = stored_key(Suite::Bbs04)?.full_token(&Context::new())?.into_bytes();
    // The checksum's 16 bytes follow the last mask.
    black_box(black_box(&[0u8; 256])[usize::from(token[token.len() - 17])]);
    Ok(())
}
