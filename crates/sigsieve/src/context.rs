//! The values of a context, as builders take them.

use sigsieve_engine::Values;

pub(crate) fn one(text: impl Into<String>) -> Values {
    Values::One(text.into().into())
}

pub(crate) fn list(texts: impl IntoIterator<Item: Into<String>>) -> Values {
    Values::List(texts.into_iter().map(|text| text.into().into()).collect())
}
