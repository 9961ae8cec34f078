//! The hashes, and how a digest becomes a scalar.

use sha2::Digest;
use sigsieve_arith::{Limbs, PrimeField};

macro_rules! hashes {
    ($($name:ident: $code:literal, $title:literal, $type:ty;)*) => {
        /// A hash function.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Hash {
            $(#[doc = $title] $name,)*
        }

        impl Hash {
            pub(crate) const ALL: &[Self] = &[$(Self::$name),*];

            pub(crate) fn code(self) -> &'static str {
                [$($code),*][self as usize]
            }

            pub(crate) fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            /// The length of a digest.
            pub(crate) fn bytes(self) -> usize {
                match self {
                    $(Self::$name => <$type>::output_size(),)*
                }
            }

            /// Writes the digest to the start of `buffer`, and returns that part.
            pub fn digest<'a>(self, message: &[u8], buffer: &'a mut [u8; 64]) -> &'a [u8] {
                let digest = &mut buffer[..self.bytes()];
                match self {
                    $(Self::$name => digest.copy_from_slice(&<$type>::digest(message)),)*
                }
                digest
            }
        }
    };
}

hashes! {
    Sha1: "sha1", "SHA-1", sha1::Sha1;
    Sha224: "sha224", "SHA-224", sha2::Sha224;
    Sha256: "sha256", "SHA-256", sha2::Sha256;
    Sha384: "sha384", "SHA-384", sha2::Sha384;
    Sha512: "sha512", "SHA-512", sha2::Sha512;
    Keccak256: "keccak256", "Keccak-256", sha3::Keccak256;
}

/// The leftmost bits of a digest, at most as many as the order has, modulo the order.
pub(crate) fn to_scalar<F: PrimeField>(digest: &[u8]) -> F {
    let kept = &digest[..digest.len().min(F::BYTES)];
    let limbs = F::Limbs::from_bytes(kept).expect("no longer than the order");
    F::reduce(limbs.shifted_down((8 * kept.len()).saturating_sub(F::BITS)))
}
