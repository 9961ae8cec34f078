//! Signs and verifies with schemes that are written in SDL, on BLS12-381.
//!
//! A [`Program`] is a description with the byte formats that follow from it. Its [`Verifier`] decodes
//! a record, and then either interprets `func:verify`, which is the plain definition, or evaluates the
//! compiled form and leaves its equations to the engine. A [`Signer`] interprets the other functions.

mod arithmetic;
mod calls;
mod claims;
mod completion;
mod context;
mod decode;
mod element;
mod inputs;
mod keys;
mod layout;
mod measure;
mod outline;
mod program;
mod refusal;
mod sample;
mod secrets;
mod setup;
mod shape;
mod signer;
mod tape;
#[cfg(test)]
mod tests;
mod verifier;
mod wire;

pub use context::check_context_names;
pub use keys::KeyCache;
pub use layout::{Field, fixed_length};
pub use measure::measure_costs;
pub use program::Program;
pub use refusal::Refusal;
pub use sample::Sampler;
pub use secrets::Secrets;
pub use setup::Setup;
pub use signer::{Draft, Signer, State};
pub use verifier::Verifier;
pub use wire::Wire;
