//! Checking a certificate that was stored.

use sigsieve_sdl::{self as sdl, Certificate};

use crate::{Error, ErrorKind};

/// Checks a [certificate](crate::Compiled::certificate), and returns the SDL of each scheme that it is about.
///
/// The steps are checked by code that shares nothing with the optimiser. The statement that they
/// start from is compared with what that SDL unrolls to. See [`Compiler`](crate::Compiler) for an example.
///
/// # Errors
///
/// Of kind [`Proof`](ErrorKind::Proof) if the proof is wrong, and [`File`](ErrorKind::File) if the text
/// is no certificate.
pub fn check_proof(certificate: &str) -> Result<Vec<String>, Error> {
    let unreadable = |error: serde_json::Error| {
        let cause = if error.is_data() {
            "a field is missing, unknown or of the wrong type"
        } else {
            "it is not JSON"
        };
        Error::new(
            ErrorKind::File,
            format!(
                "this is no certificate: {cause}, at line {} and column {}",
                error.line(),
                error.column()
            ),
        )
    };
    let certificate: Certificate =
        serde_json::from_str(certificate.trim_start_matches('\u{feff}')).map_err(unreadable)?;
    sdl::check_certificate(&certificate)
        .map_err(|flaw| Error::new(ErrorKind::Proof, format!("the proof is wrong: {flaw}")))?;
    Ok(certificate.sources)
}
