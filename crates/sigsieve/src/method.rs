//! The choice of algorithm.

use sigsieve_ecdsa::{self as ecdsa, Algorithm};

/// How records are verified. The verdicts are the same for all.
///
/// Those after `Each` are the ECDSA algorithms of Karati and others, "New Algorithms for Batch
/// Verification of Standard ECDSA Signatures", randomised and repaired. They are for comparison:
/// `Auto` is faster. Records of other schemes are verified as by `Auto`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The fastest way for the records at hand.
    #[default]
    Auto,
    /// The scheme's plain definition, one record at a time, with no weights. It has no cache either, but
    /// for the keys of the schemes in SDL.
    Each,
    /// Square roots, and every choice of signs.
    N,
    /// Square roots, with the signs from the records' hints.
    NPrime,
    /// Symbolic addition and linearisation.
    S1,
    /// The same on two half sums.
    S1Prime,
    /// Symbolic addition and elimination.
    S2,
    /// The same on two half sums.
    S2Prime,
}

impl Method {
    pub(crate) fn for_ecdsa(self) -> ecdsa::Method {
        ecdsa::Method::Paper(match self {
            Self::Auto => return ecdsa::Method::Auto,
            Self::Each => return ecdsa::Method::Each,
            Self::N => Algorithm::N,
            Self::NPrime => Algorithm::NPrime,
            Self::S1 => Algorithm::S1,
            Self::S1Prime => Algorithm::S1Prime,
            Self::S2 => Algorithm::S2,
            Self::S2Prime => Algorithm::S2Prime,
        })
    }
}
