//! Boneh and Franklin's identity-based encryption, as FullIdent, which withstands chosen ciphertexts.
//!
//! The centre publishes `P` and `D_pub = s·P`, and gives the owner of a name the key `s·Q_ID`, where
//! `Q_ID = H₁(name)`. With a random `σ` and `r = H₃(σ, M)`, the ciphertext of `M` is
//!
//! ```text
//! U = r·P        V = σ ⊕ H₂(e(D_pub, Q_ID)^r)        W = M ⊕ H₄(σ)
//! ```
//!
//! The owner finds `σ` from `e(s·Q_ID, U)`, and accepts `M` only if `σ` and `M` give `U` again.
//! The bytes are the length of `U` in two big-endian bytes, then `U`, `V` and `W`.

#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use rand::{CryptoRng, RngExt};

use super::protocol::{Hash, Key, Refusal, Secret, decode, nonzero_scalar};
use super::{GenusTwo, Setting};
use crate::Flaw;
use crate::hashing::expand;

const CENTRE_TAG: &[u8] = b"sigsieve-lab IBE centre";
const H1_TAG: &[u8] = b"sigsieve-lab IBE H1";
const H2_TAG: &[u8] = b"sigsieve-lab IBE H2";
const H3_TAG: &[u8] = b"sigsieve-lab IBE H3";
const H4_TAG: &[u8] = b"sigsieve-lab IBE H4";
const SIGMA_BYTES: usize = 32;

/// One variant of the scheme.
pub struct Ibe<S: Setting> {
    hash_centre: Hash<S>,
    hash_name: Hash<S>,
}

/// What a centre publishes.
#[derive(Debug)]
pub struct Parameters<S: Setting> {
    /// `P`.
    pub generator: Key<S>,
    /// `D_pub`.
    pub centre: Key<S>,
}

impl<S: GenusTwo> Ibe<S> {
    /// Only `D_pub` is degenerate. It keeps the security proof.
    pub fn degenerate_centre() -> Self {
        Self { hash_centre: S::hash_degenerate, hash_name: S::hash }
    }

    /// `D_pub` and `Q_ID` are degenerate. It loses the proof, whose simulator must answer hash
    /// queries with random elements of known logarithm.
    pub fn degenerate_centre_and_names() -> Self {
        Self { hash_centre: S::hash_degenerate, hash_name: S::hash_degenerate }
    }
}

impl<S: Setting> Ibe<S> {
    /// The original scheme, in which every element is a general one.
    pub fn plain() -> Self {
        Self { hash_centre: S::hash, hash_name: S::hash }
    }

    /// A new centre's secret and parameters.
    ///
    /// The only known multipliers that keep a divisor degenerate are the `4m` powers of 8, far too
    /// few for a secret. So `D_pub` is drawn first, and `P` is `D_pub / s` for a uniform `s`.
    pub fn setup(&self, rng: &mut dyn CryptoRng) -> (Secret, Parameters<S>) {
        let centre = (self.hash_centre)(CENTRE_TAG, &rng.random::<[u8; 32]>());
        let secret = Secret::random::<S>(rng);
        let inverse = secret.0.modinv(&S::order()).expect("the order is prime");
        (secret, Parameters { generator: Key(S::times(centre, &inverse)), centre: Key(centre) })
    }

    /// The private key for a name, from the centre's secret.
    pub fn extract(&self, secret: &Secret, name: &[u8]) -> Key<S> {
        Key(S::times(self.h1(name), &secret.0))
    }

    /// A ciphertext that the key for `name` opens.
    pub fn encrypt(
        &self,
        parameters: &Parameters<S>,
        name: &[u8],
        message: &[u8],
        rng: &mut dyn CryptoRng,
    ) -> Vec<u8> {
        let sigma: [u8; SIGMA_BYTES] = rng.random();
        let r = h3::<S>(&sigma, message);
        // Multiplying an argument by `r` in place of this power would undo its degeneracy.
        let shared = S::power(S::pair(parameters.centre.0, self.h1(name)), &r);
        let u = S::encode(S::times(parameters.generator.0, &r));
        let length = u16::try_from(u.len()).expect("encodings are short").to_be_bytes();
        let v = masked(&sigma, H2_TAG, &S::target_bytes(shared));
        [&length[..], &u, &v, &masked(message, H4_TAG, &sigma)].concat()
    }

    /// The message, unless the ciphertext was altered or is for another key.
    pub fn decrypt(
        &self,
        parameters: &Parameters<S>,
        key: &Key<S>,
        ciphertext: &[u8],
    ) -> Result<Vec<u8>, Refusal> {
        let [u, v, w] = split(ciphertext).ok_or(Refusal::Malformed(Flaw::Encoding))?;
        let u = decode::<S>(u)?;
        let sigma = masked(v, H2_TAG, &S::target_bytes(S::pair(key.0, u)));
        let message = masked(w, H4_TAG, &sigma);
        let expected = S::times(parameters.generator.0, &h3::<S>(&sigma, &message));
        if u == expected { Ok(message) } else { Err(Refusal::Invalid) }
    }

    fn h1(&self, name: &[u8]) -> S::Element {
        (self.hash_name)(H1_TAG, name)
    }
}

fn h3<S: Setting>(sigma: &[u8], message: &[u8]) -> BigUint {
    nonzero_scalar::<S>(expand(H3_TAG, &[sigma, message].concat(), 0))
}

fn masked(bytes: &[u8], tag: &[u8], seed: &[u8]) -> Vec<u8> {
    bytes.iter().zip(expand(tag, seed, 0)).map(|(byte, mask)| byte ^ mask).collect()
}

/// `U`, `V` and `W`.
fn split(ciphertext: &[u8]) -> Option<[&[u8]; 3]> {
    let (&length, rest) = ciphertext.split_first_chunk()?;
    let (u, rest) = rest.split_at_checked(u16::from_be_bytes(length).into())?;
    let (v, w) = rest.split_at_checked(SIGMA_BYTES)?;
    Some([u, v, w])
}
