//! Secret scalars from the generator of RFC 6979, in constant time.

use rfc6979::KGenerator;
use rfc6979::bigint::U576;
use rfc6979::hmac::digest::Digest;
use rfc6979::hmac::digest::block_api::BlockSizeUser;
use sha2::{Sha224, Sha256, Sha384, Sha512};
use sigsieve_arith::dsa::Radix;
use sigsieve_arith::{Limbs, PrimeField, limbs};
use zeroize::Zeroizing;

use crate::{Curve, Hash, Suite};

/// The least key material, as for BLS.
const MATERIAL_BYTES: usize = 32;

fn order(curve: Curve) -> U576 {
    let limbs: [u64; 9] = limbs::resize(with_curve!(curve, C => <C as Radix>::Scalar::MODULUS));
    U576::from_be_slice(&limbs.to_bytes(U576::BYTES))
}

/// Offers the nonces for `secret` and `digest` in turn, until `attempt` takes one.
pub(crate) fn first_good<T>(
    suite: Suite,
    secret: &[u8],
    digest: &[u8],
    attempt: &mut dyn FnMut(&[u8]) -> Option<T>,
) -> T {
    let order = order(suite.curve);
    let draw = match suite.hash {
        Hash::Sha1 => draw::<sha1::Sha1, T>,
        Hash::Sha224 => draw::<Sha224, T>,
        // Ethereum's signers hash the message with Keccak, and draw the nonce with SHA-256.
        Hash::Sha256 | Hash::Keccak256 => draw::<Sha256, T>,
        Hash::Sha384 => draw::<Sha384, T>,
        Hash::Sha512 => draw::<Sha512, T>,
    };
    draw([secret, digest, &[]], &order, attempt)
}

/// The secret key that `material` determines, if there is enough of it: the first output with
/// SHA-512 for a zero key and digest, and the material as additional data.
pub(crate) fn derive_secret(curve: Curve, material: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let order = order(curve);
    let zero = vec![0; order.bit_width().div_ceil(8) as usize];
    let data = Zeroizing::new(
        [b"sigsieve ECDSA key on ", curve.title().as_bytes(), b": ", material].concat(),
    );
    let take = &mut |secret: &[u8]| Some(Zeroizing::new(secret.to_vec()));
    (material.len() >= MATERIAL_BYTES)
        .then(|| draw::<Sha512, _>([&zero, &zero, &data], &order, take))
}

fn draw<D: Digest + BlockSizeUser, T>(
    [secret, digest, data]: [&[u8]; 3],
    order: &U576,
    attempt: &mut dyn FnMut(&[u8]) -> Option<T>,
) -> T {
    let mut generator = KGenerator::<D, U576>::new(secret, digest, data, order);
    let mut scalar = Zeroizing::new(vec![0; secret.len()]);
    loop {
        generator.fill_next_k(&mut scalar);
        if let Some(result) = attempt(&scalar) {
            return result;
        }
    }
}
