//! Secret exponents. Every operation on them is one of blst's constant-time ones.
#![allow(unsafe_code)]

use std::ptr::null;

use blst::blst_scalar;
use zeroize::Zeroizing;

/// A secret in `1..r`. It is wiped on drop, and boxed so that moves leave no copies.
pub struct SecretScalar(Box<blst_scalar>);

impl SecretScalar {
    /// `KeyGen` of the IETF draft, with the salt of its version 4 and no `key_info`.
    /// `None` if the material is shorter than the 32 bytes that the draft requires.
    pub fn derive(material: &[u8]) -> Option<Self> {
        let mut secret = Self(Box::default());
        // SAFETY: the pointer comes with its slice's length, and null stands for no `key_info`.
        unsafe { blst::blst_keygen(&mut *secret.0, material.as_ptr(), material.len(), null(), 0) };
        secret.checked()
    }

    /// Reads a big-endian integer, unless it is out of range.
    pub fn from_bytes(bytes: &[u8; 32]) -> Option<Self> {
        let mut secret = Self(Box::default());
        // SAFETY: blst reads 32 bytes.
        unsafe { blst::blst_scalar_from_bendian(&mut *secret.0, bytes.as_ptr()) };
        secret.checked()
    }

    /// The big-endian integer.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let mut bytes = Zeroizing::new(vec![0; 32]);
        // SAFETY: blst writes 32 bytes.
        unsafe { blst::blst_bendian_from_scalar(bytes.as_mut_ptr(), self.raw()) };
        bytes
    }

    pub(super) fn raw(&self) -> &blst_scalar {
        &self.0
    }

    fn checked(self) -> Option<Self> {
        // SAFETY: the argument is a live `blst_scalar`.
        unsafe { blst::blst_sk_check(self.raw()) }.then_some(self)
    }
}
