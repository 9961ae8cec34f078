//! Why a scheme's function gave no key, signature or aggregate.

use std::fmt;

use sigsieve_sdl::{Diagnostic, Stop};

/// What could not be done. It never shows a secret.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    /// An input is missing or wrong, or the scheme forbids it. This is one line.
    Declined(String),
    /// The description is wrong.
    Fault(Diagnostic),
}

impl Refusal {
    /// In one line, without a fault's place.
    pub(crate) fn sentence(self) -> String {
        match self {
            Self::Declined(why) => why,
            Self::Fault(fault) => fault.message().into(),
        }
    }
}

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self::Declined(why)
    }
}

impl From<&str> for Refusal {
    fn from(why: &str) -> Self {
        Self::Declined(why.into())
    }
}

impl From<Stop> for Refusal {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Refused(why) => Self::Declined(why.replace(char::is_control, " ")),
            Stop::Fault(fault) => Self::Fault(fault),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declined(why) => why.fmt(formatter),
            Self::Fault(fault) => fault.fmt(formatter),
        }
    }
}
