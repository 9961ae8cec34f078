//! The settings of a verifier, as a list that later versions can add kinds to.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::c_char;

use sigsieve::{Builder, KeyTable, Method, Scheme, SignatureFormat};

use crate::boundary::{Bytes, Outcome, misuse, string, utf8};

/// Pins the scheme called `name`.
pub const SIGSIEVE_SET_SCHEME: u32 = 1;
/// Pins the scheme whose SDL is `bytes`.
pub const SIGSIEVE_SET_SDL: u32 = 2;
/// Pins the key `bytes`.
pub const SIGSIEVE_SET_KEY: u32 = 3;
/// Adds the key `bytes` to the pinned set, under `name` unless that is null. With neither, it only pins
/// the set: put that first, so that an empty list of keys accepts none, and not all.
pub const SIGSIEVE_SET_KEYS: u32 = 4;
/// Pins the context's input `name` to the text `bytes`. A list has one such setting for each entry.
pub const SIGSIEVE_SET_CONTEXT: u32 = 5;
/// Hashes BLS messages under the tag `bytes`.
pub const SIGSIEVE_SET_DST: u32 = 6;
/// Computes on `number` threads. The default, 0, is one for each core. Each needs 20 MiB of the memory.
pub const SIGSIEVE_SET_THREADS: u32 = 7;
/// Keeps caches and batches within `number` bytes.
pub const SIGSIEVE_SET_MEMORY: u32 = 8;
/// Allows only ECDSA signatures of the form `name`: "raw" or "der".
pub const SIGSIEVE_SET_SIGNATURE_FORMAT: u32 = 9;
/// Verifies by the method `name`: "auto", or "each" for one record at a time.
pub const SIGSIEVE_SET_METHOD: u32 = 10;
/// If `number` is 1, vouches that every BLS key has a proof of possession that was checked.
pub const SIGSIEVE_SET_KEYS_PROVEN: u32 = 11;
/// If `number` is 1, allows the schemes with less than 112 bits of strength.
pub const SIGSIEVE_SET_ALLOW_WEAK: u32 = 12;
/// If `number` is 1, allows digests. Anyone can forge for a digest of their own choosing.
pub const SIGSIEVE_SET_PREHASHED: u32 = 13;
/// If `number` is 1, refuses ECDSA signatures whose s is above half the order.
pub const SIGSIEVE_SET_LOW_S: u32 = 14;

/// One setting of a verifier. Its kind says which of the other members count.
#[repr(C)]
pub struct Setting {
    /// A `SIGSIEVE_SET_` constant.
    kind: u32,
    name: *const c_char,
    bytes: Bytes,
    number: u64,
}

/// # Safety
///
/// Each pointer in the settings must be null, or point to as much as it says.
pub(crate) unsafe fn builder(settings: &[Setting]) -> Outcome<Builder> {
    let mut builder = sigsieve::Verifier::builder();
    let (mut keys, mut context) = (None::<KeyTable>, BTreeMap::<_, Vec<_>>::new());
    let mut seen = BTreeSet::new();
    for &Setting { kind, name, bytes, number } in settings {
        if !seen.insert(kind) && !matches!(kind, SIGSIEVE_SET_KEYS | SIGSIEVE_SET_CONTEXT) {
            return Err(misuse(format!("the setting of kind {kind} occurs twice")));
        }
        if seen.contains(&SIGSIEVE_SET_SCHEME) && seen.contains(&SIGSIEVE_SET_SDL) {
            return Err(misuse("a scheme is pinned twice, by its name and by its SDL"));
        }
        // SAFETY: the caller's promise. All is copied before this returns.
        let (name, bytes) = unsafe { (string(name), bytes.get("a setting's bytes")?) };
        let name = name.map(|name| utf8(name, "a setting's name")).transpose()?;
        let size = usize::try_from(number).unwrap_or(usize::MAX);
        builder = match (kind, name, number) {
            (SIGSIEVE_SET_SCHEME, Some(name), _) => builder.scheme(name),
            (SIGSIEVE_SET_SDL, ..) => builder.scheme(Scheme::from_sdl(utf8(bytes, "the SDL")?)?),
            (SIGSIEVE_SET_KEY, ..) => builder.key(bytes),
            (SIGSIEVE_SET_KEYS, None, _) if bytes.is_empty() => {
                keys.get_or_insert_default();
                builder
            }
            (SIGSIEVE_SET_KEYS, ..) => {
                keys.get_or_insert_default().insert(name, bytes).map(|()| builder)?
            }
            (SIGSIEVE_SET_CONTEXT, Some(name), _) => {
                context.entry(name).or_default().push(utf8(bytes, "the context")?);
                builder
            }
            (SIGSIEVE_SET_DST, ..) => builder.dst(bytes),
            (SIGSIEVE_SET_THREADS, ..) => builder.threads(size),
            (SIGSIEVE_SET_MEMORY, ..) => builder.memory(size),
            (SIGSIEVE_SET_SIGNATURE_FORMAT, Some("raw"), _) => {
                builder.signature_format(SignatureFormat::Raw)
            }
            (SIGSIEVE_SET_SIGNATURE_FORMAT, Some("der"), _) => {
                builder.signature_format(SignatureFormat::Der)
            }
            (SIGSIEVE_SET_METHOD, Some("auto"), _) => builder.method(Method::Auto),
            (SIGSIEVE_SET_METHOD, Some("each"), _) => builder.method(Method::Each),
            (SIGSIEVE_SET_KEYS_PROVEN, _, 0 | 1) => builder.keys_proven(number == 1),
            (SIGSIEVE_SET_ALLOW_WEAK, _, 0 | 1) => builder.allow_weak(number == 1),
            (SIGSIEVE_SET_PREHASHED, _, 0 | 1) => builder.prehashed(number == 1),
            (SIGSIEVE_SET_LOW_S, _, 0 | 1) => builder.low_s(number == 1),
            (SIGSIEVE_SET_SCHEME..=SIGSIEVE_SET_LOW_S, ..) => {
                return Err(misuse(format!(
                    "the setting of kind {kind} has no name or number that it can use"
                )));
            }
            _ => return Err(misuse(format!("{kind} is no kind of setting"))),
        };
    }
    let builder = keys.into_iter().fold(builder, Builder::keys);
    Ok(context.into_iter().fold(builder, |builder, (name, list)| builder.context_list(name, list)))
}
