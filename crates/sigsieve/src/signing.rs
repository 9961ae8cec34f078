//! Keys, signatures and aggregates.

use std::fmt;
use std::ops::Deref;

use sigsieve_arith::bls12_381::SecretScalar;
use zeroize::Zeroizing;

use crate::scheme::check_dst;
use crate::{Error, ErrorKind, Scheme};

/// A secret key of one scheme. It signs in constant time, is wiped on drop, and is never printed.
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
    secret: SecretScalar,
    public: Vec<u8>,
    dst: Option<Vec<u8>>,
}

/// The bytes of a [`SecretKey`], wiped on drop.
pub struct SecretBytes(Zeroizing<Vec<u8>>);

impl SecretKey {
    /// A new key from the operating system's random source.
    ///
    /// # Errors
    ///
    /// If the scheme is unknown or that source fails.
    pub fn generate(scheme: impl AsRef<str>) -> Result<Self, Error> {
        let mut material = Zeroizing::new([0; 32]);
        getrandom::fill(&mut *material)
            .map_err(|error| Error::new(ErrorKind::System, format!("no randomness: {error}")))?;
        Self::derive(scheme, &*material)
    }

    /// The key that secret `material` determines. For BLS this is the IETF draft's `KeyGen` with
    /// the salt of its version 4, which also gives the master key of EIP-2333.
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
    /// If the scheme is unknown or the material has fewer than 32 bytes.
    pub fn derive(scheme: impl AsRef<str>, material: &[u8]) -> Result<Self, Error> {
        Self::new(
            scheme.as_ref(),
            SecretScalar::derive(material),
            "key material needs at least 32 bytes",
        )
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    ///
    /// If the scheme is unknown or the bytes are no secret key of it.
    pub fn from_bytes(scheme: impl AsRef<str>, bytes: &[u8]) -> Result<Self, Error> {
        let secret = bytes.try_into().ok().and_then(SecretScalar::from_bytes);
        Self::new(
            scheme.as_ref(),
            secret,
            "a secret key is 32 bytes, above zero and below the group order",
        )
    }

    fn new(scheme: &str, secret: Option<SecretScalar>, otherwise: &str) -> Result<Self, Error> {
        let scheme: Scheme = scheme.parse()?;
        let secret = secret.ok_or_else(|| Error::new(ErrorKind::Key, otherwise))?;
        Ok(Self { public: sigsieve_bls::public_key(scheme.0, &secret), scheme, secret, dst: None })
    }

    /// The same key, signing and proving under another domain separation tag. Never use one tag for
    /// both. See [`Builder`](crate::Builder) for an example.
    ///
    /// # Errors
    ///
    /// If the tag is empty.
    pub fn with_dst(self, dst: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Ok(Self { dst: Some(check_dst(dst.into())?), ..self })
    }

    /// The secret. For BLS it is a big-endian integer of 32 bytes.
    pub fn to_bytes(&self) -> SecretBytes {
        SecretBytes(self.secret.to_bytes())
    }

    /// The key's scheme.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// The public key, compressed.
    pub fn public_key(&self) -> &[u8] {
        &self.public
    }

    /// The signature on `message`, compressed.
    pub fn sign(&self, message: &[u8]) -> Vec<u8> {
        let standard = self.scheme.0.tag();
        let tag = self.dst.as_deref().unwrap_or(standard.as_bytes());
        sigsieve_bls::sign(self.scheme.0, &self.secret, &self.public, tag, message)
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
        let standard =
            self.scheme.0.possession_tag().ok_or_else(|| self.scheme.lacks_possession())?;
        let tag = self.dst.as_deref().unwrap_or(standard.as_bytes());
        Ok(sigsieve_bls::prove_possession(self.scheme.0, &self.secret, &self.public, tag))
    }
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
/// If the scheme is unknown, there is no signature, or one is not a point of the right subgroup.
pub fn aggregate(
    scheme: impl AsRef<str>,
    signatures: impl IntoIterator<Item: AsRef<[u8]>>,
) -> Result<Vec<u8>, Error> {
    let scheme: Scheme = scheme.as_ref().parse()?;
    let signatures: Vec<_> = signatures.into_iter().collect();
    if signatures.is_empty() {
        return Err(Error::new(ErrorKind::Signature, "there are no signatures to aggregate"));
    }
    let signatures: Vec<_> = signatures.iter().map(AsRef::as_ref).collect();
    sigsieve_bls::aggregate(scheme.0, &signatures).map_err(|(index, verdict)| {
        Error::new(
            ErrorKind::Signature,
            format!("at index {index}, {}", verdict.detail().unwrap_or_default()),
        )
    })
}

impl Deref for SecretBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SecretKey")
            .field("scheme", &self.scheme.name())
            .finish_non_exhaustive()
    }
}

impl fmt::Debug for SecretBytes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SecretBytes").finish_non_exhaustive()
    }
}
