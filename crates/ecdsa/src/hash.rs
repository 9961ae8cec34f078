//! The hashes, and how a digest becomes a scalar.

use sha2::Digest;
use sigsieve_arith::{Limbs, PrimeField, sha256};
use sigsieve_engine::{Parts, Record, Values};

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

/// For each record, the digest of its one message, if that is faster to compute with the others.
pub(crate) fn digests_in_lanes(records: &[(Hash, &Record)]) -> Vec<Option<[u8; 32]>> {
    digests_by(sha256::Lanes::for_count, records)
}

fn digests_by(
    lanes_for_count: fn(usize) -> Option<sha256::Lanes>,
    records: &[(Hash, &Record)],
) -> Vec<Option<[u8; 32]>> {
    fn suitable<'a>(&(hash, record): &(Hash, &'a Record)) -> Option<&'a [u8]> {
        let Values::One(message) = &Parts::of(record).messages else { return None };
        (hash == Hash::Sha256 && message.len() <= sha256::LONGEST_MESSAGE).then_some(message)
    }
    let messages: Vec<_> = records.iter().filter_map(suitable).collect();
    let Some(lanes) = lanes_for_count(messages.len()) else {
        return vec![None; records.len()];
    };
    let mut digests = lanes.digests(&messages).into_iter();
    records.iter().map(|record| suitable(record).and_then(|_| digests.next())).collect()
}

/// The leftmost bits of a digest, at most as many as the order has, modulo the order.
pub(crate) fn to_scalar<F: PrimeField>(digest: &[u8]) -> F {
    let kept = &digest[..digest.len().min(F::BYTES)];
    let limbs = F::Limbs::from_bytes(kept).expect("no longer than the order");
    F::reduce(limbs.shifted_down((8 * kept.len()).saturating_sub(F::BITS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_short_message_gets_its_own_digest_and_no_other_record_gets_one() {
        let bare = || Record::from_signature([]);
        let of_length = |length: usize| bare().with_message(vec![length as u8; length]);
        let kinds = [
            (Hash::Sha256, of_length(0), true),
            (Hash::Sha256, of_length(sha256::LONGEST_MESSAGE + 1), false),
            (Hash::Sha256, of_length(sha256::LONGEST_MESSAGE), true),
            (Hash::Keccak256, of_length(5), false),
            (Hash::Sha256, bare().with_digest([0; 32]), false),
            (Hash::Sha256, bare().with_messages(["one"]), false),
            (Hash::Sha256, of_length(56), true),
        ];
        let kinds: Vec<_> = kinds.iter().cycle().take(60).collect();
        let records: Vec<_> = kinds.iter().map(|(hash, record, _)| (*hash, record)).collect();
        let expected = kinds.iter().map(|(_, record, is_suitable)| {
            is_suitable.then(|| sha2::Sha256::digest(record.messages().next().unwrap()).into())
        });
        let digests = digests_by(|_| Some(sha256::Lanes::PORTABLE), &records);
        assert_eq!(digests, expected.collect::<Vec<Option<[u8; 32]>>>());
    }
}
