//! Signatures: `r‖s`, `r‖s‖v` or DER.

use der::asn1::UintRef;
use der::{Decode, Reader, SliceReader};
use sigsieve_arith::PrimeField;
use sigsieve_engine::{Reason, Verdict, reject};

/// A way to write an ECDSA signature.
///
/// ```
/// use sigsieve::{Reason, Record, SecretKey, SignatureFormat, Verifier};
///
/// let secret = SecretKey::generate("ecdsa-p256-sha256")?;
/// let raw = Record::new(secret.public_key(), "hello", secret.sign(b"hello"));
/// let builder = Verifier::builder().scheme(secret.scheme()).signature_format(SignatureFormat::Der);
/// assert_eq!(builder.build()?.verify_one(&raw).reason(), Some(Reason::SignatureNotDer));
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SignatureFormat {
    /// `r‖s`, each with as many bytes as the group order, and perhaps a recovery hint in one more.
    Raw,
    /// A sequence of two integers in strict DER.
    Der,
}

/// `r` and `s` from 1 to `n - 1`, and the `v` of `r‖s‖v`.
#[derive(Clone, Copy)]
pub(crate) struct Signature<F> {
    pub(crate) r: F,
    pub(crate) s: F,
    pub(crate) recovery: Option<u8>,
}

/// `r` and `s` as big-endian integers, and `v`.
type Reading<'a> = ([&'a [u8]; 2], Option<u8>);

impl<F: PrimeField> Signature<F> {
    /// Tries each form that `format` allows. Exactly one has to give a signature.
    pub(crate) fn decode(bytes: &[u8], format: Option<SignatureFormat>) -> Result<Self, Verdict> {
        let allows = |form| format.is_none_or(|format| format == form);
        let raw = allows(SignatureFormat::Raw).then(|| read_raw(bytes, F::BYTES)).flatten();
        let der = allows(SignatureFormat::Der).then(|| read_der(bytes).ok()).flatten();
        match (raw.map(Self::in_range), der.map(Self::in_range)) {
            (Some(Ok(_)), Some(Ok(_))) => Err(reject(
                Reason::SignatureAmbiguous,
                "signature reads both as DER and as raw r and s; say which with --signature-format",
            )),
            (Some(Ok(signature)), _) | (_, Some(Ok(signature))) => Ok(signature),
            (Some(Err(name)), _) | (_, Some(Err(name))) => Err(reject(
                Reason::SignatureOutOfRange,
                format!("signature has an {name} that is zero, or not below the group order"),
            )),
            (None, None) => Err(unreadable(bytes, format, F::BYTES)),
        }
    }

    /// The signature, or the name of the first integer that is out of range.
    fn in_range(([r, s], recovery): Reading<'_>) -> Result<Self, char> {
        let scalar = |bytes| F::from_bytes(bytes).filter(|scalar| !scalar.is_zero());
        Ok(Self { r: scalar(r).ok_or('r')?, s: scalar(s).ok_or('s')?, recovery })
    }
}

fn read_raw(bytes: &[u8], width: usize) -> Option<Reading<'_>> {
    let (both, rest) = bytes.split_at_checked(2 * width).filter(|(_, rest)| rest.len() <= 1)?;
    Some((both.split_at(width).into(), rest.first().copied()))
}

fn read_der(bytes: &[u8]) -> der::Result<Reading<'_>> {
    let mut reader = SliceReader::new(bytes)?;
    let integers = reader.sequence(|inside| {
        der::Result::Ok([UintRef::decode(inside)?.as_bytes(), UintRef::decode(inside)?.as_bytes()])
    })?;
    reader.finish().map(|()| (integers, None))
}

/// Here alone the first byte counts, and only to choose between two complaints.
fn unreadable(bytes: &[u8], format: Option<SignatureFormat>, width: usize) -> Verdict {
    if format.map_or(bytes.first() == Some(&0x30), |format| format == SignatureFormat::Der) {
        let detail = "signature is not strict DER: one sequence of two integers, none negative, each in its shortest form";
        return reject(Reason::SignatureNotDer, detail);
    }
    let (length, raw) = (bytes.len(), 2 * width);
    let nor = if format.is_none() { " and is not DER" } else { "" };
    let detail = format!(
        "signature has {length} bytes{nor}, but raw r and s have {raw}, or one more with v"
    );
    reject(Reason::SignatureEncoding, detail)
}
