//! Compiles a scheme's equations into a batch verifier and its proof. It reads and writes no file.
//!
//! ```text
//! text -> Description -> Unrolled -> Conditions -> Derivation -> certificate -> checker
//!         parse, check   inline,     equations     normal form,
//!                        unroll      and checks    minimum cut
//! ```
//!
//! `docs/sdl.md` describes the language, and `docs/compiler.md` the stages.

pub mod catalogue;
mod certificate;
mod circuit;
mod compile;
mod conditions;
mod cost;
mod description;
mod diagnostic;
pub mod emit;
pub mod limits;
mod machine;
mod op;
mod optimise;
mod placement;
mod remarks;
mod source;
pub mod syntax;
mod tally;
mod unroll;

pub use circuit::{Circuit, Facts, Id, Name, Node, WEIGHT_BITS};
pub use compile::{Compiled, USUAL_BATCH_SIZE, Verifier, check_certificate};
pub use conditions::{Condition, Conditions};
pub use cost::{Costs, GroupCosts};
pub use description::{Description, Settings, Size};
pub use diagnostic::{Diagnostic, Result, Severity};
pub use machine::{Domain, Finished, Indices, Stop, Value, Variables, apply};
pub use op::{Op, Type};
pub use optimise::{
    Base, Derivation, Exponent, Goal, Minimize, Pairing, Plan, Step, Technique, Term,
};
pub use remarks::disagreement;
pub use sigsieve_checker::Certificate;
pub use source::{Origin, Source, Span};
pub use tally::{GroupOperations, Operations, Tally};
pub use unroll::{Input, Place, Sharing, Unrolled};
