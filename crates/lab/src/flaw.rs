//! What decoding can find.

/// Why bytes or bits are no element of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// A wrong length, or a form that no element is given.
    Encoding,
    /// No point or divisor of the curve.
    NotOnCurve,
    /// On the curve or in the field, and outside the group.
    NotInSubgroup,
}
