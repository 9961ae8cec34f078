//! Keys and RFC 6979 signatures on the prime curves, by RustCrypto's constant-time arithmetic.

use ecdsa::EcdsaCurve;
use ecdsa::elliptic_curve::point::AffineCoordinates;
use ecdsa::elliptic_curve::{CurveArithmetic, NonZeroScalar, PublicKey};
use zeroize::Zeroizing;

use crate::{Curve, Suite, nonce};

/// A signature with its hint.
pub struct Signed {
    /// `r‖s`.
    pub signature: Vec<u8>,
    /// The recovery id.
    pub recovery: u8,
}

/// A secret key, wiped on drop.
pub struct Secret {
    suite: Suite,
    signer: Signer,
    scalar: Zeroizing<Vec<u8>>,
    public: Vec<u8>,
}

type Sign = fn(secret: &[u8], nonce: &[u8], digest: &[u8]) -> Option<Signed>;

/// One curve's operations, on big-endian scalars.
#[derive(Clone, Copy)]
struct Signer {
    public_key: fn(secret: &[u8], compressed: bool) -> Option<Vec<u8>>,
    sign: Sign,
}

impl Signer {
    fn of(curve: Curve) -> Option<Self> {
        Some(match curve {
            Curve::P192 => Self::new::<p192::NistP192>(),
            Curve::P224 => Self::new::<p224::NistP224>(),
            Curve::P256 => Self::new::<p256::NistP256>(),
            Curve::P384 => Self::new::<p384::NistP384>(),
            Curve::P521 => Self::new::<p521::NistP521>(),
            Curve::Secp256k1 => Self::new::<k256::Secp256k1>(),
            _ => return None,
        })
    }

    fn new<C: EcdsaCurve + CurveArithmetic>() -> Self {
        Self {
            public_key: |secret, compressed| {
                let point = *PublicKey::from_secret_scalar(&*scalar::<C>(secret)?).as_affine();
                Some(match compressed {
                    true => [&[2 + point.y_is_odd().unwrap_u8()], &point.x()[..]].concat(),
                    false => [&[4], &point.x()[..], &point.y()[..]].concat(),
                })
            },
            sign: |secret, nonce, digest| {
                let (secret, nonce) = (scalar::<C>(secret)?, scalar::<C>(nonce)?);
                let (signature, id) =
                    ecdsa::hazmat::sign_prehashed(&secret, &nonce, digest).ok()?;
                Some(Signed { signature: signature.to_bytes().to_vec(), recovery: id.to_byte() })
            },
        }
    }
}

fn scalar<C: CurveArithmetic>(bytes: &[u8]) -> Option<Zeroizing<NonZeroScalar<C>>> {
    NonZeroScalar::try_from(bytes).ok().map(Zeroizing::new)
}

impl Secret {
    /// Whether there is a constant-time signer for this curve. There is none for Koblitz curves.
    pub fn is_supported(curve: Curve) -> bool {
        Signer::of(curve).is_some()
    }

    /// The key that 32 or more bytes of secret material determine.
    pub fn derive(suite: Suite, material: &[u8]) -> Option<Self> {
        Self::from_bytes(suite, &nonce::derive_secret(suite.curve, material)?)
    }

    /// The key with this scalar: from 1 to `n - 1`, in as many big-endian bytes as `n` has.
    pub fn from_bytes(suite: Suite, bytes: &[u8]) -> Option<Self> {
        let signer = Signer::of(suite.curve)?;
        let public = (signer.public_key)(bytes, suite.curve.is_of_ledgers())?;
        Some(Self { suite, signer, scalar: Zeroizing::new(bytes.to_vec()), public })
    }

    /// The scalar.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        self.scalar.clone()
    }

    /// The public key in SEC 1 form, compressed on secp256k1 alone.
    pub fn public_key(&self) -> &[u8] {
        &self.public
    }

    /// The deterministic signature. On secp256k1 its `s` is low.
    pub fn sign(&self, message: &[u8]) -> Signed {
        let mut buffer = [0; 64];
        let digest = self.suite.hash.digest(message, &mut buffer);
        let attempt = &mut |nonce: &[u8]| (self.signer.sign)(&self.scalar, nonce, digest);
        nonce::first_good(self.suite, &self.scalar, digest, attempt)
    }
}
