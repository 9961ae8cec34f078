//! Readers of records. A record that cannot be read gets a verdict, and takes no other with it.

mod encoding;
mod fields;
mod json;
mod lines;

pub use encoding::Encoding;
pub use fields::{Entry, Id, parse_json};
pub use lines::{Lines, Next};
