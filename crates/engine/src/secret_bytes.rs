//! The bytes of keys, as every scheme hands them out.

use std::fmt;
use std::ops::Deref;

use zeroize::Zeroizing;

/// Bytes that may hold a secret. They are wiped on drop, and never printed.
#[derive(Clone, Default)]
pub struct SecretBytes(Zeroizing<Vec<u8>>);

/// Appends. A buffer that is outgrown is wiped, which `Vec` would not do.
pub fn extend_secret(SecretBytes(secret): &mut SecretBytes, bytes: &[u8]) {
    let length = secret.len() + bytes.len();
    if length > secret.capacity() {
        let mut larger = Vec::with_capacity(2 * length);
        larger.extend_from_slice(secret);
        *secret = Zeroizing::new(larger);
    }
    secret.extend_from_slice(bytes);
}

impl From<Vec<u8>> for SecretBytes {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Zeroizing::new(bytes))
    }
}

impl From<&[u8]> for SecretBytes {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl Deref for SecretBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for SecretBytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl fmt::Debug for SecretBytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "SecretBytes({} bytes)", self.len())
    }
}
