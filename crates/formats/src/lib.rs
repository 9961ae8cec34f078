//! Readers of records. A record that cannot be read gets a verdict, and takes no other with it.

mod encoding;
mod fields;
mod flat;
mod json;
mod lines;

pub use encoding::Encoding;
pub use fields::{Entry, Id, Parser};
pub use lines::{Lines, Next};
