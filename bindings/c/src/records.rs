//! Records and verdicts as C holds them.

use std::collections::BTreeMap;
use std::ffi::c_char;

use crate::boundary::{Bytes, Outcome, array, misuse, string};

/// One more entry of `keys`.
pub const SIGSIEVE_FIELD_KEYS: u32 = 1;
/// One more entry of `messages`.
pub const SIGSIEVE_FIELD_MESSAGES: u32 = 2;
/// The name of a pinned key, in place of `key`.
pub const SIGSIEVE_FIELD_KEY_ID: u32 = 3;
/// ECDSA's finished hash, in place of `message`.
pub const SIGSIEVE_FIELD_DIGEST: u32 = 4;
/// ECDSA's recovery hint, in one byte.
pub const SIGSIEVE_FIELD_RECOVERY: u32 = 5;
/// ECDSA's hint of the whole point R.
pub const SIGSIEVE_FIELD_POINT: u32 = 6;
/// The text of the context's input `name`. A list has one such field for each entry.
pub const SIGSIEVE_FIELD_CONTEXT: u32 = 7;

/// One of the rarer fields of a record.
#[repr(C)]
pub struct Field {
    /// A `SIGSIEVE_FIELD_` constant.
    kind: u32,
    /// Null, but for the context.
    name: *const c_char,
    value: Bytes,
}

/// A signature with what it is said to sign, as raw bytes. What is left zero is absent.
#[repr(C)]
pub struct Record {
    /// The scheme's name. It may be null if the verifier pins one.
    scheme: *const c_char,
    key: Bytes,
    /// An empty one counts as a message unless `fields` has messages or a digest.
    message: Bytes,
    signature: Bytes,
    fields: *const Field,
    field_count: usize,
}

/// The record was not verified, so it is not valid. Zeroed memory says this.
pub const SIGSIEVE_UNVERIFIED: u32 = 0;
/// The only verdict that accepts.
pub const SIGSIEVE_VALID: u32 = 1;
/// The record is well formed, and fails.
pub const SIGSIEVE_INVALID: u32 = 2;
/// The record cannot be decoded.
pub const SIGSIEVE_MALFORMED: u32 = 3;

/// What was found of one record.
#[repr(C)]
pub struct Verdict {
    /// Compare it with `SIGSIEVE_VALID`.
    kind: u32,
    /// The stable code of the cause. It is empty for a valid record.
    reason: [c_char; 36],
    /// The field and the cause in words, cut short if need be.
    detail: [c_char; 216],
}

fn terminated<const N: usize>(text: &str) -> [c_char; N] {
    let (mut array, kept) = ([0; N], &text[..text.floor_char_boundary(N - 1)]);
    array.iter_mut().zip(kept.bytes()).for_each(|(place, byte)| *place = byte as c_char);
    array
}

impl Verdict {
    pub(crate) fn of(verdict: &sigsieve::Verdict) -> Self {
        let kind = match verdict {
            sigsieve::Verdict::Valid => SIGSIEVE_VALID,
            sigsieve::Verdict::Invalid(_) => SIGSIEVE_INVALID,
            sigsieve::Verdict::Malformed(_) => SIGSIEVE_MALFORMED,
            _ => SIGSIEVE_UNVERIFIED,
        };
        let reason = verdict.reason().map_or("", sigsieve::Reason::code);
        Self::new(kind, reason, verdict.detail().unwrap_or_default())
    }

    fn new(kind: u32, reason: &str, detail: &str) -> Self {
        Self { kind, reason: terminated(reason), detail: terminated(detail) }
    }

    fn malformed(reason: sigsieve::Reason, detail: &str) -> Box<Self> {
        Box::new(Self::new(SIGSIEVE_MALFORMED, reason.code(), detail))
    }
}

/// A field's kind, name and value.
type Borrowed<'a> = (u32, &'a [u8], &'a [u8]);

/// A record, or the verdict on one whose fields cannot go together.
pub(crate) type Read = Result<sigsieve::Record, Box<Verdict>>;

impl Record {
    /// The caller's mistakes fail the call. What may have come from outside fails the record alone.
    ///
    /// # Safety
    ///
    /// Each of its pointers must be null, or point to as much as it says.
    pub(crate) unsafe fn read(&self) -> Outcome<Read> {
        // SAFETY: the caller's promise. All is copied before this returns.
        unsafe {
            let field = |field: &Field| match (field.kind, string(field.name)) {
                (SIGSIEVE_FIELD_CONTEXT, None) => Err(misuse("a field of the context has no name")),
                (SIGSIEVE_FIELD_KEYS..=SIGSIEVE_FIELD_CONTEXT, name) => {
                    Ok((field.kind, name.unwrap_or_default(), field.value.get("a field's value")?))
                }
                (kind, _) => Err(misuse(format!("{kind} is no kind of field"))),
            };
            let fields = array(self.fields, self.field_count, "fields")?.iter().map(field);
            Ok(assemble(
                string(self.scheme),
                [self.key.get("key")?, self.message.get("message")?],
                self.signature.get("signature")?,
                &fields.collect::<Outcome<Vec<_>>>()?,
            ))
        }
    }
}

fn text<'a>(bytes: &'a [u8], field: &str) -> Result<&'a str, Box<Verdict>> {
    let flawed =
        |_| Verdict::malformed(sigsieve::Reason::TextEncoding, &format!("{field} is not UTF-8"));
    str::from_utf8(bytes).map_err(flawed)
}

fn assemble(
    scheme: Option<&[u8]>,
    [key, message]: [&[u8]; 2],
    signature: &[u8],
    fields: &[Borrowed<'_>],
) -> Read {
    let all = |kind| fields.iter().filter(move |field| field.0 == kind).map(|field| field.2);
    let has = |kind| all(kind).next().is_some();
    let of_key = usize::from(!key.is_empty())
        + usize::from(has(SIGSIEVE_FIELD_KEYS))
        + all(SIGSIEVE_FIELD_KEY_ID).count();
    let of_message = usize::from(!message.is_empty())
        + usize::from(has(SIGSIEVE_FIELD_MESSAGES))
        + all(SIGSIEVE_FIELD_DIGEST).count();
    for (count, names) in
        [(of_key, "key, keys and key_id"), (of_message, "message, messages and digest")]
    {
        if count > 1 {
            let detail = format!("the record has more than one of {names}");
            return Err(Verdict::malformed(sigsieve::Reason::ConflictingFields, &detail));
        }
    }

    let mut record = sigsieve::Record::from_signature(signature).with_message(message);
    if let Some(name) = scheme {
        record = record.with_scheme(text(name, "scheme")?);
    }
    if !key.is_empty() {
        record = record.with_key(key);
    }
    if has(SIGSIEVE_FIELD_KEYS) {
        record = record.with_keys(all(SIGSIEVE_FIELD_KEYS));
    }
    if has(SIGSIEVE_FIELD_MESSAGES) {
        record = record.with_messages(all(SIGSIEVE_FIELD_MESSAGES));
    }
    let mut context = BTreeMap::<_, Vec<_>>::new();
    for &(kind, name, value) in fields {
        record = match (kind, value) {
            (SIGSIEVE_FIELD_KEY_ID, _) => record.with_key_id(text(value, "key_id")?),
            (SIGSIEVE_FIELD_DIGEST, _) => record.with_digest(value),
            (SIGSIEVE_FIELD_RECOVERY, &[hint]) => record.with_recovery(hint),
            (SIGSIEVE_FIELD_POINT, _) => record.with_point(value),
            (SIGSIEVE_FIELD_CONTEXT, _) => {
                context.entry(text(name, "context")?).or_default().push(text(value, "context")?);
                record
            }
            _ => record,
        };
    }
    Ok(context
        .into_iter()
        .fold(record, |record, (name, list)| record.with_context_list(name, list)))
}
