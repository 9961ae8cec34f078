//! A signature with what it is said to sign.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::Verdict;

/// An uncompressed point of K-571.
const LONGEST_POINT: usize = 145;

/// A field that holds one byte string or a list of them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Values {
    /// The field was left out.
    #[default]
    Absent,
    /// `key` or `message`.
    One(Vec<u8>),
    /// `keys` or `messages`.
    List(Vec<Vec<u8>>),
}

impl Values {
    /// The byte strings, however many.
    pub fn as_slice(&self) -> &[Vec<u8>] {
        match self {
            Self::Absent => &[],
            Self::One(value) => std::slice::from_ref(value),
            Self::List(values) => values,
        }
    }

    fn list(values: impl IntoIterator<Item: Into<Vec<u8>>>) -> Self {
        Self::List(values.into_iter().map(Into::into).collect())
    }
}

/// Names, each with its UTF-8 text or its list of texts, which only a scheme knows how to read.
pub type Texts = BTreeMap<Box<str>, Values>;

/// What a record may leave out, and may not differ from.
#[derive(Clone, Debug, Default)]
pub struct Pins {
    /// The only key that counts.
    pub key: Option<Vec<u8>>,
    /// Values of the context.
    pub context: Texts,
}

/// A scheme's further inputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// The inputs.
    pub values: Texts,
    /// Why the field could not be read. It counts only in a scheme that has a context.
    pub fault: Option<Verdict>,
}

impl Context {
    /// The values, the entries of lists included.
    pub fn count(&self) -> usize {
        self.values.values().map(|values| values.as_slice().len().max(1)).sum()
    }

    /// The bytes of all names and values.
    pub fn bytes(&self) -> usize {
        let bytes = |values: &Values| values.as_slice().iter().map(Vec::len).sum::<usize>();
        self.values.iter().map(|(name, values)| name.len() + bytes(values)).sum()
    }
}

/// The inside of a [`Record`], for the crates of this workspace.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parts {
    /// The name of the scheme.
    pub scheme: Option<Arc<str>>,
    /// The public keys.
    pub keys: Values,
    /// In place of the keys, the name of one.
    pub key_id: Option<Box<str>>,
    /// The messages.
    pub messages: Values,
    /// The signature.
    pub signature: Vec<u8>,
    /// The finished hash, in place of the messages.
    pub digest: Option<Box<[u8]>>,
    /// ECDSA's hint of which point R is.
    pub recovery: Option<u8>,
    /// ECDSA's hint of the whole point R.
    pub point: Option<Box<[u8]>>,
    /// The further inputs. Few records have any.
    pub context: Option<Box<Context>>,
    /// Whether this is of the drand scheme that hashes to G1 under the tag of G2. No field sets it.
    pub has_g2_tag: bool,
}

impl Parts {
    /// Opens a record.
    pub fn of(record: &Record) -> &Self {
        &record.0
    }

    /// Opens a record to change it.
    pub fn of_mut(record: &mut Record) -> &mut Self {
        &mut record.0
    }

    /// Closes one.
    pub fn into_record(self) -> Record {
        Record(self)
    }

    /// The bytes of all keys, messages, the digest, the context and the signature. A hint is short,
    /// and counts towards no limit.
    pub fn bytes(&self) -> usize {
        let values = self.keys.as_slice().iter().chain(self.messages.as_slice());
        values.map(Vec::len).sum::<usize>()
            + self.signature.len()
            + self.key_id.as_ref().map_or(0, |name| name.len())
            + self.digest.as_ref().map_or(0, |digest| digest.len())
            + self.context.as_ref().map_or(0, |context| context.bytes())
    }
}

/// A signature with the keys and messages that it is said to belong to, all as raw bytes.
///
/// Making a record checks nothing: whatever is wrong with it comes back as its verdict.
///
/// ```
/// use sigsieve::{Record, SecretKey, Verifier};
///
/// let [ann, bo] = [(); 2].map(|()| SecretKey::generate("bls-g2-basic").unwrap());
/// let plain = Record::new(ann.public_key(), "hello", ann.sign(b"hello"));
///
/// let joint = sigsieve::aggregate("bls-g2-basic", [ann.sign(b"one"), bo.sign(b"two")])?;
/// let aggregate = Record::from_signature(joint)
///     .with_keys([ann.public_key(), bo.public_key()])
///     .with_messages(["one", "two"]);
///
/// let verdicts = Verifier::new("bls-g2-basic")?.verify(&[plain, aggregate]);
/// assert!(verdicts[0].is_valid() && verdicts[1].is_valid());
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record(Parts);

impl Record {
    /// One signer's signature on one message.
    pub fn new(
        key: impl Into<Vec<u8>>,
        message: impl Into<Vec<u8>>,
        signature: impl Into<Vec<u8>>,
    ) -> Self {
        Self::from_signature(signature).with_key(key).with_message(message)
    }

    /// A bare signature, to which the other methods add.
    pub fn from_signature(signature: impl Into<Vec<u8>>) -> Self {
        Self(Parts { signature: signature.into(), ..Parts::default() })
    }

    /// Names the scheme, which a verifier of mixed schemes needs.
    #[must_use]
    pub fn with_scheme(mut self, name: impl Into<String>) -> Self {
        self.0.scheme = Some(name.into().into());
        self
    }

    /// Sets the one public key. A verifier with a pinned key needs none.
    #[must_use]
    pub fn with_key(mut self, key: impl Into<Vec<u8>>) -> Self {
        (self.0.keys, self.0.key_id) = (Values::One(key.into()), None);
        self
    }

    /// Names the key, in place of holding it. The verifier looks the name up among its `keys`.
    #[must_use]
    pub fn with_key_id(mut self, name: impl Into<String>) -> Self {
        (self.0.keys, self.0.key_id) = (Values::Absent, Some(name.into().into()));
        self
    }

    /// Sets the public keys of an aggregate.
    #[must_use]
    pub fn with_keys(mut self, keys: impl IntoIterator<Item: Into<Vec<u8>>>) -> Self {
        (self.0.keys, self.0.key_id) = (Values::list(keys), None);
        self
    }

    /// Sets the one message, which every key is said to have signed.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<Vec<u8>>) -> Self {
        (self.0.messages, self.0.digest) = (Values::One(message.into()), None);
        self
    }

    /// Sets the messages of an aggregate, one for each key.
    #[must_use]
    pub fn with_messages(mut self, messages: impl IntoIterator<Item: Into<Vec<u8>>>) -> Self {
        (self.0.messages, self.0.digest) = (Values::list(messages), None);
        self
    }

    /// Sets the finished hash of an ECDSA record, in place of its message.
    ///
    /// Anyone can forge a signature for a digest of their own choosing, so a verifier refuses this
    /// unless it was built with `prehashed`.
    #[must_use]
    pub fn with_digest(mut self, digest: impl Into<Vec<u8>>) -> Self {
        (self.0.messages, self.0.digest) = (Values::Absent, Some(digest.into().into()));
        self
    }

    /// Adds ECDSA's recovery id as a hint: bit 0 is the parity of the `y` of R, and the rest is the
    /// `j` of `x = r + j·n`. 27 and 28 mean 0 and 1. A hint saves time, and never changes a verdict.
    #[must_use]
    pub fn with_recovery(mut self, recovery: u8) -> Self {
        self.0.recovery = Some(recovery);
        self
    }

    /// Adds ECDSA's whole point R as a hint, as in ECDSA*: in SEC 1 form, or as `x‖y`. Bytes that are
    /// too long to be a point are dropped.
    #[must_use]
    pub fn with_point(mut self, point: impl Into<Vec<u8>>) -> Self {
        self.0.point =
            Some(point.into()).filter(|point| point.len() <= LONGEST_POINT).map(Vec::into);
        self
    }

    /// Sets one of the scheme's further inputs, such as an identity or a period. A number is written
    /// in decimal, and a key or other bytes in hex or base64.
    #[must_use]
    pub fn with_context(self, name: &str, value: impl Into<String>) -> Self {
        self.with_context_values(name, Values::One(value.into().into()))
    }

    /// Sets a further input that is a list, such as a ring of identities.
    #[must_use]
    pub fn with_context_list(
        self,
        name: &str,
        list: impl IntoIterator<Item: Into<String>>,
    ) -> Self {
        self.with_context_values(name, Values::list(list.into_iter().map(Into::<String>::into)))
    }

    fn with_context_values(mut self, name: &str, values: Values) -> Self {
        self.0.context.get_or_insert_default().values.insert(name.into(), values);
        self
    }

    /// The names of the further inputs, each with its value or the entries of its list.
    pub fn context(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.0.context.iter().flat_map(|context| &context.values).map(|(name, values)| {
            let texts = values.as_slice().iter().map(|text| str::from_utf8(text));
            (&**name, texts.map(|text| text.expect("a context holds text")).collect())
        })
    }

    /// The scheme's name, if the record has one.
    pub fn scheme(&self) -> Option<&str> {
        self.0.scheme.as_deref()
    }

    /// The public keys: none, one or many.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.keys.as_slice().iter().map(Vec::as_slice)
    }

    /// The name of the key, if the record has one in its place.
    pub fn key_id(&self) -> Option<&str> {
        self.0.key_id.as_deref()
    }

    /// The messages: none, one or many.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.0.messages.as_slice().iter().map(Vec::as_slice)
    }

    /// The signature.
    pub fn signature(&self) -> &[u8] {
        &self.0.signature
    }

    /// The digest, if the record has one in place of its message.
    pub fn digest(&self) -> Option<&[u8]> {
        self.0.digest.as_deref()
    }

    /// The recovery hint, if any.
    pub fn recovery(&self) -> Option<u8> {
        self.0.recovery
    }

    /// The hint of the whole point, if any.
    pub fn point(&self) -> Option<&[u8]> {
        self.0.point.as_deref()
    }
}
