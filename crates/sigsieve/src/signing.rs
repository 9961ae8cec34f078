//! Keys, signatures and aggregates.

use std::fmt;

use sigsieve_arith::bls12_381::SecretScalar;
pub(crate) use sigsieve_arith::wiping_stack;
use sigsieve_bls as bls;
use sigsieve_ecdsa as ecdsa;
use sigsieve_engine::SecretBytes;
use zeroize::Zeroizing;

use crate::scheme::{Kind, check_dst};
use crate::{AsScheme, Error, ErrorKind, Record, Scheme};

/// A secret key of one scheme. It signs in constant time, is wiped on drop, and is never printed.
///
/// ECDSA on the Koblitz curves is for verification alone, and has no such keys. The schemes that are
/// written in SDL have a `Signer`.
///
/// ```
/// use sigsieve::SecretKey;
///
/// let secret = SecretKey::generate("bls-g2-pop")?;
/// let restored = SecretKey::from_bytes(secret.scheme(), &secret.to_bytes())?;
/// assert_eq!(restored.public_key(), secret.public_key());
/// assert_eq!(restored.sign(b"hello"), secret.sign(b"hello"));
/// # Ok::<(), sigsieve::Error>(())
/// ```
pub struct SecretKey {
    scheme: Scheme,
    inner: Inner,
}

enum Inner {
    Bls { suite: bls::Suite, secret: SecretScalar, public: Vec<u8>, dst: Option<Vec<u8>> },
    Ecdsa(ecdsa::Secret),
}

impl SecretKey {
    /// A new key from the operating system's random source.
    ///
    /// # Errors
    ///
    /// If the scheme is unknown or cannot sign, or that source fails.
    pub fn generate(scheme: impl AsScheme) -> Result<Self, Error> {
        let mut material = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *material)
            .map_err(|error| Error::new(ErrorKind::System, format!("no randomness: {error}")))?;
        Self::derive(scheme, &*material)
    }

    /// The key that secret `material` determines. For BLS this is the IETF draft's `KeyGen` with
    /// the salt of its version 4, which also gives the master key of EIP-2333. For ECDSA it is
    /// an output of the generator of RFC 6979, and depends on the curve but not on the hash.
    ///
    /// ```
    /// let derive = |material| sigsieve::SecretKey::derive("bls-g1-basic", material);
    /// assert_eq!(derive(&[7; 32])?.public_key(), derive(&[7; 32])?.public_key());
    /// assert!(derive(b"too short").is_err());
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the scheme is unknown or cannot sign, or the material has fewer than 32 bytes.
    pub fn derive(scheme: impl AsScheme, material: &[u8]) -> Result<Self, Error> {
        let scheme = signing_scheme(scheme)?;
        let inner = wiping_stack(|| match scheme.0 {
            Kind::Bls(suite) => {
                SecretScalar::derive(material).map(|secret| Inner::bls(suite, secret))
            }
            Kind::Ecdsa(suite) => ecdsa::Secret::derive(suite, material).map(Inner::Ecdsa),
            Kind::Group(_) | Kind::Sdl(_) => None,
        });
        let rule = "key material needs at least 32 bytes";
        Ok(Self { scheme, inner: inner.ok_or_else(|| Error::new(ErrorKind::Key, rule))? })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    ///
    /// If the scheme is unknown or cannot sign, or the bytes are no secret key of it.
    pub fn from_bytes(scheme: impl AsScheme, bytes: &[u8]) -> Result<Self, Error> {
        let scheme = signing_scheme(scheme)?;
        let inner = wiping_stack(|| match scheme.0 {
            Kind::Bls(suite) => bytes
                .try_into()
                .ok()
                .and_then(SecretScalar::from_bytes)
                .map(|secret| Inner::bls(suite, secret)),
            Kind::Ecdsa(suite) => ecdsa::Secret::from_bytes(suite, bytes).map(Inner::Ecdsa),
            Kind::Group(_) | Kind::Sdl(_) => None,
        });
        let rule = "a secret key has as many bytes as the group order, and is above zero and below that order";
        Ok(Self { scheme, inner: inner.ok_or_else(|| Error::new(ErrorKind::Key, rule))? })
    }

    /// The same key, signing and proving under another domain separation tag. Never use one tag for
    /// both. See [`Builder`](crate::Builder) for an example.
    ///
    /// # Errors
    ///
    /// If the tag is empty, or the scheme has none.
    pub fn with_dst(mut self, tag: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let Inner::Bls { dst, .. } = &mut self.inner else { return Err(self.scheme.lacks_dst()) };
        *dst = Some(check_dst(tag.into())?);
        Ok(self)
    }

    /// The secret: a big-endian integer of as many bytes as the group order, which is 32 for BLS.
    pub fn to_bytes(&self) -> SecretBytes {
        let mut bytes = match &self.inner {
            Inner::Bls { secret, .. } => secret.to_bytes(),
            Inner::Ecdsa(secret) => secret.to_bytes(),
        };
        // The buffer is moved, so no copy is left behind.
        std::mem::take(&mut *bytes).into()
    }

    /// The key's scheme.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// The public key: compressed for BLS and on secp256k1, and uncompressed on the NIST curves.
    pub fn public_key(&self) -> &[u8] {
        match &self.inner {
            Inner::Bls { public, .. } => public,
            Inner::Ecdsa(secret) => secret.public_key(),
        }
    }

    /// The signature on `message`. For BLS it is compressed. For ECDSA it is `r‖s` with the nonce of
    /// RFC 6979, and on secp256k1 its `s` is low.
    pub fn sign(&self, message: &[u8]) -> Vec<u8> {
        wiping_stack(|| match &self.inner {
            Inner::Bls { suite, secret, public, dst } => {
                let standard = suite.tag();
                bls::sign(
                    *suite,
                    secret,
                    public,
                    dst.as_deref().unwrap_or(standard.as_bytes()),
                    message,
                )
            }
            Inner::Ecdsa(secret) => secret.sign(message).signature,
        })
    }

    /// The signature in a whole record, with the scheme, the key and the message. For ECDSA that has
    /// the recovery hint too, which makes batches of distinct keys faster to verify.
    ///
    /// ```
    /// let record = sigsieve::SecretKey::generate("ecdsa-secp256k1-sha256")?.signed_record(b"hello");
    /// assert!(record.recovery().is_some());
    /// assert!(sigsieve::Verifier::builder().build()?.verify_one(&record).is_valid());
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    pub fn signed_record(&self, message: &[u8]) -> Record {
        let record = match &self.inner {
            Inner::Bls { .. } => Record::from_signature(self.sign(message)),
            Inner::Ecdsa(secret) => {
                let ecdsa::Signed { signature, recovery } = wiping_stack(|| secret.sign(message));
                Record::from_signature(signature).with_recovery(recovery)
            }
        };
        record.with_scheme(self.scheme.name()).with_key(self.public_key()).with_message(message)
    }

    /// A proof that the holder of the public key knows the secret.
    ///
    /// ```
    /// use sigsieve::{Record, SecretKey, Verifier};
    ///
    /// let secret = SecretKey::generate("bls-g2-pop")?;
    /// let proof = Record::from_signature(secret.prove_possession()?).with_key(secret.public_key());
    /// let verifier = Verifier::builder().scheme("bls-g2-pop").possession(true).build()?;
    /// assert!(verifier.verify_one(&proof).is_valid());
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the scheme has no such proofs.
    pub fn prove_possession(&self) -> Result<Vec<u8>, Error> {
        let Inner::Bls { suite, secret, public, dst } = &self.inner else {
            return Err(self.scheme.lacks_possession());
        };
        let standard = suite.possession_tag().ok_or_else(|| self.scheme.lacks_possession())?;
        Ok(wiping_stack(|| {
            bls::prove_possession(
                *suite,
                secret,
                public,
                dst.as_deref().unwrap_or(standard.as_bytes()),
            )
        }))
    }
}

impl Inner {
    fn bls(suite: bls::Suite, secret: SecretScalar) -> Self {
        Self::Bls { suite, public: bls::public_key(suite, &secret), secret, dst: None }
    }
}

fn signing_scheme(scheme: impl AsScheme) -> Result<Scheme, Error> {
    let scheme = scheme.as_scheme()?;
    let why = match scheme.0 {
        Kind::Group(_) => {
            format!("a key of {scheme} comes from joining a group, and is not a SecretKey")
        }
        Kind::Sdl(_) => format!("a key of {scheme} is a Signer, and not a SecretKey"),
        Kind::Ecdsa(suite) if !ecdsa::Secret::is_supported(suite.curve) => format!(
            "{scheme} is for verification only: there is no constant-time signer for its curve"
        ),
        Kind::Bls(_) | Kind::Ecdsa(_) => return Ok(scheme),
    };
    Err(Error::new(ErrorKind::Setting, why))
}

/// Adds signatures, or earlier aggregates, into one of the same size. It does not verify them.
///
/// ```
/// use sigsieve::{Record, SecretKey, Verifier};
///
/// let committee = [(); 3].map(|()| SecretKey::generate("bls-g2-pop").unwrap());
/// let joint = sigsieve::aggregate("bls-g2-pop", committee.iter().map(|key| key.sign(b"block")))?;
/// let keys = committee.iter().map(SecretKey::public_key);
/// let record = Record::from_signature(joint).with_keys(keys).with_message("block");
///
/// let verifier = Verifier::builder().scheme("bls-g2-pop").keys_proven(true).build()?;
/// assert!(verifier.verify_one(&record).is_valid());
/// # Ok::<(), sigsieve::Error>(())
/// ```
///
/// # Errors
///
/// If the scheme is unknown or not BLS, there is no signature, or one is not a point of the right
/// subgroup.
pub fn aggregate(
    scheme: impl AsScheme,
    signatures: impl IntoIterator<Item: AsRef<[u8]>>,
) -> Result<Vec<u8>, Error> {
    let scheme = scheme.as_scheme()?;
    let no_aggregates =
        || Error::new(ErrorKind::Setting, format!("{scheme} has no aggregates of bare signatures"));
    let suite = scheme.bls().ok_or_else(no_aggregates)?;
    let signatures: Vec<_> = signatures.into_iter().collect();
    if signatures.is_empty() {
        return Err(Error::new(ErrorKind::Signature, "there are no signatures to aggregate"));
    }
    let signatures: Vec<_> = signatures.iter().map(AsRef::as_ref).collect();
    bls::aggregate(suite, &signatures).map_err(|(index, verdict)| {
        Error::new(
            ErrorKind::Signature,
            format!("at index {index}, {}", verdict.detail().unwrap_or_default()),
        )
    })
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SecretKey")
            .field("scheme", &self.scheme.name())
            .finish_non_exhaustive()
    }
}
