//! The schemes, their parameter sets, and what each can do.

use std::fmt;
use std::str::FromStr;

use sigsieve_engine::quote;

use crate::error::{Error, ErrorKind, Result};

/// A scheme with one parameter set. The discriminant is its byte in every stored value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Suite {
    /// Boneh, Boyen and Shacham's scheme, in the form that can be batched.
    Bbs04 = 1,
    /// The same, with the original, shorter signatures.
    Bbs04Compact = 2,
    /// Boneh and Shacham's scheme as Chatterjee, Hankerson and Menezes repair it, batchable.
    Bs04 = 3,
    /// The same, with shorter signatures.
    Bs04Compact = 4,
    /// ECC-DAA on BLS12-381.
    Ecdaa = 5,
    /// ECC-DAA on the curve BN P256, in the wire format of xaptum/ecdaa. Weak.
    EcdaaBnP256 = 6,
    /// The list signature of Canard et al., with a modulus of 3072 bits.
    Canard = 7,
    /// The same, with the published set of 1024 bits. Weak.
    Canard1024 = 8,
    /// The same, with the published set of 2048 bits. Weak.
    Canard2048 = 9,
    /// The scheme of Isshiki et al., with a modulus of 3072 bits and P-256.
    Isshiki = 10,
    /// The same, with the published set of 1024 bits and secp160r1. Weak.
    Isshiki1024 = 11,
    /// The same, with the published set of 2048 bits and P-224. Weak.
    Isshiki2048 = 12,
}

/// Something that only some schemes have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Linking bases, pseudonyms and a blacklist of them.
    Link,
    /// An opener, who can name a signature's author.
    Open,
    /// Evidence of an opening that a judge can check.
    Judge,
    /// The issuer can name a signature's author, and put a member on a revocation list.
    Trace,
    /// A list of leaked member keys.
    KeyList,
    /// A list of signatures whose authors can no longer sign.
    SignatureList,
    /// Revocation by a new epoch of the group key.
    Update,
    /// Tokens that are made before the linking base is known.
    PartialToken,
    /// Tokens that leave only a hash and a few products for the time of signing.
    FullToken,
    /// A nonce of the verifier's in each signature.
    Nonce,
    /// A signer split into a principal, who holds the secret, and an assistant.
    SplitSigner,
}

/// Whether parameter sets with less than 112 bits of strength, or a known attack, may be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Weak {
    /// They are an error.
    #[default]
    Refuse,
    /// They may, for comparisons and for existing devices.
    Allow,
}

impl Suite {
    pub(crate) const ALL: [Self; 12] = [
        Self::Bbs04,
        Self::Bbs04Compact,
        Self::Bs04,
        Self::Bs04Compact,
        Self::Ecdaa,
        Self::EcdaaBnP256,
        Self::Canard,
        Self::Canard1024,
        Self::Canard2048,
        Self::Isshiki,
        Self::Isshiki1024,
        Self::Isshiki2048,
    ];

    /// Every suite.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    /// The name. That of a scheme's default set is the scheme's own.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bbs04 => "bbs04",
            Self::Bbs04Compact => "bbs04-compact",
            Self::Bs04 => "bs04",
            Self::Bs04Compact => "bs04-compact",
            Self::Ecdaa => "ecdaa",
            Self::EcdaaBnP256 => "ecdaa-bn-p256",
            Self::Canard => "canard",
            Self::Canard1024 => "canard-1024",
            Self::Canard2048 => "canard-2048",
            Self::Isshiki => "isshiki",
            Self::Isshiki1024 => "isshiki-1024",
            Self::Isshiki2048 => "isshiki-2048",
        }
    }

    /// The same scheme with its default parameter set.
    pub fn scheme(self) -> Self {
        match self {
            Self::Canard1024 | Self::Canard2048 => Self::Canard,
            Self::Isshiki1024 | Self::Isshiki2048 => Self::Isshiki,
            _ => self,
        }
    }

    /// The scheme in a few words.
    pub fn description(self) -> &'static str {
        match self {
            Self::Bbs04 => "Boneh-Boyen-Shacham group signature, batchable",
            Self::Bbs04Compact => "Boneh-Boyen-Shacham group signature, original form",
            Self::Bs04 => "Boneh-Shacham group signature, batchable",
            Self::Bs04Compact => "Boneh-Shacham group signature, short form",
            Self::Ecdaa => "ECC-DAA on BLS12-381",
            Self::EcdaaBnP256 => "ECC-DAA on BN P256, in the format of xaptum/ecdaa",
            Self::Canard | Self::Canard1024 | Self::Canard2048 => "List signature of Canard et al.",
            Self::Isshiki | Self::Isshiki1024 | Self::Isshiki2048 => {
                "Group signature of Isshiki et al."
            }
        }
    }

    /// Whether it needs [`Weak::Allow`].
    pub fn is_weak(self) -> bool {
        self == Self::EcdaaBnP256 || self != self.scheme()
    }

    /// What the scheme has, beyond joining, signing and verifying.
    pub fn features(self) -> &'static [Feature] {
        use Feature::*;
        match self {
            Self::Bbs04 | Self::Bbs04Compact => &[Open, Update, FullToken],
            Self::Bs04 | Self::Bs04Compact => &[Trace],
            Self::Ecdaa => {
                &[Link, KeyList, SignatureList, Update, PartialToken, FullToken, Nonce, SplitSigner]
            }
            Self::EcdaaBnP256 | Self::Canard | Self::Canard1024 | Self::Canard2048 => {
                &[Link, KeyList, PartialToken, FullToken]
            }
            Self::Isshiki | Self::Isshiki1024 | Self::Isshiki2048 => {
                &[Open, Judge, Update, FullToken]
            }
        }
    }

    /// Whether the scheme has this feature.
    pub fn has(self, feature: Feature) -> bool {
        self.features().contains(&feature)
    }

    pub(crate) fn require(self, feature: Feature) -> Result<()> {
        if self.has(feature) { Ok(()) } else { Err(self.lacks(feature)) }
    }

    pub(crate) fn lacks(self, feature: Feature) -> Error {
        let what = match feature {
            Feature::Link => "linking",
            Feature::Open => "opener",
            Feature::Judge => "evidence for a judge",
            Feature::Trace => "revocation tokens, and so no tracing by the issuer",
            Feature::KeyList => "list of revoked member keys",
            Feature::SignatureList => "list of revoked signatures",
            Feature::Update => "revocation by an update of the group key",
            Feature::PartialToken => "partial tokens",
            Feature::FullToken => "precomputed tokens",
            Feature::Nonce => "verifier's nonce",
            Feature::SplitSigner => "split into principal and assistant",
        };
        Error::new(ErrorKind::Unsupported, format!("{self} has no {what}"))
    }

    pub(crate) fn permit(self, weak: Weak) -> Result<Self> {
        if self.is_weak() && weak == Weak::Refuse {
            let message = format!("{self} is weak, and weak parameter sets are not allowed");
            return Err(Error::new(ErrorKind::Weak, message));
        }
        Ok(self)
    }

    /// Whether group keys and join messages are another program's, and so have no envelope.
    pub(crate) fn is_foreign(self) -> bool {
        self == Self::EcdaaBnP256
    }

    /// Whether issuer and member choose the member's secret together, in one more round.
    pub(crate) fn has_join_challenge(self) -> bool {
        matches!(self.scheme(), Self::Canard | Self::Isshiki)
    }
}

impl FromStr for Suite {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|suite| suite.name() == name).ok_or_else(|| {
            let (name, known) = (quote(name), Self::ALL.map(Self::name).join(", "));
            let message = format!("{name} is no group signature scheme; there are {known}");
            Error::new(ErrorKind::Unsupported, message)
        })
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
