//! The certificate. Nodes are named by their places: first the statement's, then the others.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// The value of [`Certificate::format`].
pub const FORMAT: &str = "sigsieve-certificate";
/// The value of [`Certificate::version`].
pub const VERSION: u32 = 1;

/// A proof that a batch verifier decides what a statement says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    /// [`FORMAT`].
    pub format: String,
    /// [`VERSION`].
    pub version: u32,
    /// The SDL that the statement was unrolled from. This crate does not read it.
    pub sources: Vec<String>,
    /// What a signature must satisfy.
    pub statement: Statement,
    /// The inputs whose membership the batch verifier tests.
    pub members: Vec<usize>,
    /// Each `not all` that is cut, with the operand that must fail when the others hold.
    pub cases: Vec<(usize, usize)>,
    /// What the batch verifier tests for each signature.
    pub checks: Vec<Clause>,
    /// Each weight is uniform among two to the power of this many values.
    pub weight_bits: u32,
    /// The nodes of what follows.
    pub nodes: Vec<Node>,
    /// What is batched.
    pub equations: Vec<Equation>,
    /// Forms of the weighted product. The batch verifier tests that the last is 1.
    pub steps: Vec<Step>,
}

/// The verifiers as they are written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statement {
    /// Their computations.
    pub nodes: Vec<Node>,
    /// For each scheme, the condition for a valid signature.
    pub accepts: Vec<usize>,
}

/// An operation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Node {
    /// Its name. One that the checker does not know is some function of the operands.
    pub op: Cow<'static, str>,
    /// `Bool`, `Int`, `Str`, `ZR`, `G1`, `G2` or `GT`.
    pub r#type: Cow<'static, str>,
    /// The operands, which come earlier.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub of: Vec<usize>,
    /// An input's name, a constant, or a tag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Whether it is an input that all signatures of a batch have in common.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shared: bool,
}

/// A condition that is no `not`, and the value that it must have.
pub type Literal = (usize, bool);

/// Where all of `when` hold, so does `holds`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clause {
    /// The guards.
    pub when: Vec<Literal>,
    /// The condition.
    pub holds: Literal,
}

/// An equality in a group that is batched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equation {
    /// The equality, with its guards.
    pub clause: Clause,
    /// Its weight, which is drawn anew for each signature.
    pub weight: usize,
    /// The quotient of its sides in GT, or 1 where a guard fails.
    pub normal: usize,
}

/// A form of the weighted product, of one signature or of the whole batch.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// For the reader. The check does not rely on them.
    pub techniques: Vec<u8>,
    /// The product.
    pub product: usize,
}
