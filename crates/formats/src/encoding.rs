//! Bytes as text.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::{Engine, alphabet};

/// How a record's text spells bytes.
///
/// ```
/// use sigsieve::Encoding;
///
/// assert_eq!(Encoding::Hex.decode("0xCAfe"), Some(vec![0xca, 0xfe]));
/// assert_eq!(Encoding::Base64.decode("yv4"), Some(vec![0xca, 0xfe]));
/// assert_eq!(Encoding::Base64.encode(&[0xca, 0xfe]), "yv4=");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// Hex in either case, with or without `0x`.
    #[default]
    Hex,
    /// Base64 in the standard or the URL-safe alphabet, padded or not.
    Base64,
}

const ANY_PADDING: GeneralPurposeConfig =
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
const STANDARD: GeneralPurpose = GeneralPurpose::new(&alphabet::STANDARD, ANY_PADDING);
const URL_SAFE: GeneralPurpose = GeneralPurpose::new(&alphabet::URL_SAFE, ANY_PADDING);

impl Encoding {
    /// The bytes that `text` spells, if it is of this encoding.
    pub fn decode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            // The decoder takes one `0x` or `0X` off by itself.
            Self::Hex => const_hex::decode(text).ok(),
            Self::Base64 => STANDARD.decode(text).or_else(|_| URL_SAFE.decode(text)).ok(),
        }
    }

    /// Lower-case hex without `0x`, or standard padded base64.
    pub fn encode(self, bytes: &[u8]) -> String {
        match self {
            Self::Hex => const_hex::encode(bytes),
            Self::Base64 => STANDARD.encode(bytes),
        }
    }

    /// Why [`decode`](Self::decode) refused `text`, without quoting it.
    pub(crate) fn complaint(self, text: &str) -> String {
        let prefix = if text.starts_with("0x") || text.starts_with("0X") { 2 } else { 0 };
        match (self, text[prefix..].find(|digit: char| !digit.is_ascii_hexdigit())) {
            (Self::Base64, _) => "is not base64".into(),
            (Self::Hex, None) => "has an odd number of hex digits".into(),
            (Self::Hex, Some(_))
                if prefix == 0 && text.len() >= 40 && Self::Base64.decode(text).is_some() =>
            {
                "is not hex, but could be base64 (--encoding base64)".into()
            }
            (Self::Hex, Some(at)) => {
                format!("is not hex: character {} is no hex digit", prefix + at + 1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding::*;

    #[test]
    fn every_allowed_spelling_gives_the_same_bytes() {
        for text in ["fbff", "FBFF", "0xfBFf", "0XFBFF"] {
            assert_eq!(Hex.decode(text), Some(vec![0xfb, 0xff]));
        }
        for text in ["+/8=", "+/8", "-_8=", "-_8"] {
            assert_eq!(Base64.decode(text), Some(vec![0xfb, 0xff]));
        }
        assert_eq!(
            [Hex.decode(""), Hex.decode("0x"), Base64.decode("")],
            [const { Some(Vec::new()) }; 3]
        );
    }

    #[test]
    fn nothing_else_is_guessed_at() {
        for text in [
            "f", "0xf", " ff", "ff ", "0x0xff", "0X0xff", "0x0Xff", "0X0X", "0x0x", "0X0Xff", "+1",
            "é",
        ] {
            assert_eq!(Hex.decode(text), None, "{text}");
        }
        for text in ["+_8", "A", "+/9", "+/8==", "+/ 8"] {
            assert_eq!(Base64.decode(text), None, "{text}");
        }
        assert_eq!(Hex.complaint("0xf"), "has an odd number of hex digits");
        assert_eq!(Hex.complaint("0xffé"), "is not hex: character 5 is no hex digit");
    }
}
