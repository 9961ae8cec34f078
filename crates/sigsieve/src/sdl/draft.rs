//! A message with what else a signer needs.

use sigsieve_runtime as runtime;

use crate::{Record, context};

/// What a [`Signer`](crate::Signer) is to sign.
///
/// ```
/// use sigsieve::{Draft, Signer, Verifier};
///
/// let [ann, bo] = [(); 2].map(|()| Signer::generate("bgls").unwrap());
/// let first = ann.sign(&Draft::new("one"))?;
/// let both = bo.sign(&Draft::new("two").onto(&first))?;
/// assert!(both.keys().len() == 2 && Verifier::new("bgls")?.verify_one(&both).is_valid());
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Draft(pub(super) runtime::Draft);

impl Draft {
    /// A message alone.
    pub fn new(message: impl Into<Vec<u8>>) -> Self {
        Self(runtime::Draft { message: message.into(), ..Default::default() })
    }

    /// Gives a further input, such as the `period`.
    pub fn context(mut self, name: &str, value: impl Into<String>) -> Self {
        self.0.context.insert(name.into(), context::one(value));
        self
    }

    /// Gives one that is a list. To a `ring` of identities the signer adds its own, and sorts it.
    pub fn context_list(mut self, name: &str, list: impl IntoIterator<Item: Into<String>>) -> Self {
        self.0.context.insert(name.into(), context::list(list));
        self
    }

    /// Signs for a ring of these public keys. The signer adds its own, checks each, and sorts them.
    pub fn ring(mut self, keys: impl IntoIterator<Item: Into<Vec<u8>>>) -> Self {
        self.0.ring = keys.into_iter().map(Into::into).collect();
        self
    }

    /// Adds the signature to this aggregate, which must be valid.
    pub fn onto(mut self, aggregate: &Record) -> Self {
        (self.0.onto, self.0.is_onto_verified) = (Some(aggregate.clone()), false);
        self
    }
}

/// [`Draft::onto`], for an aggregate that the caller has found valid in the signer's scheme.
pub fn onto_verified(draft: Draft, aggregate: &Record) -> Draft {
    let mut draft = draft.onto(aggregate);
    draft.0.is_onto_verified = true;
    draft
}
