//! What a vector kernel does for a field. The types of its vectors stay behind this interface.

use crate::Affine;

/// A point, and whether its opposite is meant.
pub type Term<'a, F> = (&'a Affine<F>, bool);

/// A field's vector kernel on this processor.
pub trait Kernel<F> {
    /// The elements in a vector.
    fn lanes(&self) -> usize;

    /// How many times faster than scalars a long [`Walk`] is. It steers choices, never results.
    fn gain(&self) -> f64;

    /// No points yet.
    fn walk(&self) -> Box<dyn Walk<F>>;

    /// Replaces each value that has square roots by one of them, and the others by anything.
    fn roots_up_to_sign(&self, values: &mut [F]);
}

/// Points that advance in lock step. None of them, and no term, may be the identity.
///
/// Only chords and tangents are computed, and those fail for two points with the same `x` or a
/// point of order two. The product of the step's denominators is then zero, so it is always noticed:
/// the step returns `None` and moves no point. Once some points have been moved out, their
/// lanes can cause that too.
pub trait Walk<F> {
    /// Forgets its points, and takes these.
    fn start(&mut self, terms: &[Term<'_, F>]);

    /// Adds one term to each point.
    #[must_use]
    fn add(&mut self, terms: &[Term<'_, F>]) -> Option<()>;

    /// Doubles each point, on a curve whose `a` is -3 or else 0.
    #[must_use]
    fn double(&mut self, a_is_minus_three: bool) -> Option<()>;

    /// Moves its last so many points out.
    fn finish_last(&mut self, points: &mut [Affine<F>]);
}
