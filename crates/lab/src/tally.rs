//! Counting the operations in a curve's base field.

use std::cell::Cell;
use std::fmt::Debug;
use std::hash::Hash;

/// Whether a field's operations are counted. The choice is made when compiling.
pub trait Tally: Copy + Eq + Hash + Debug + Send + Sync + 'static {
    /// Called for each multiplication or squaring.
    #[inline]
    fn product() {}

    /// Called for each inversion.
    #[inline]
    fn inversion() {}
}

/// Counts nothing, and costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Uncounted {}

/// Counts for [`count`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counted {}

thread_local! {
    static PRODUCTS: Cell<u64> = const { Cell::new(0) };
    static INVERSIONS: Cell<u64> = const { Cell::new(0) };
}

impl Tally for Uncounted {}

impl Tally for Counted {
    #[inline]
    fn product() {
        PRODUCTS.set(PRODUCTS.get() + 1);
    }

    fn inversion() {
        INVERSIONS.set(INVERSIONS.get() + 1);
    }
}

/// Operations in the base field. Additions, Jacobi symbols and conversions to and from bits are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Multiplications, and squarings unless they are linear.
    pub products: u64,
    /// Inversions in `F_p`. The products inside an inversion are never counted.
    pub inversions: u64,
}

/// What `work` does with [`Counted`] values on this thread, and its result.
pub fn count<R>(work: impl FnOnce() -> R) -> (Cost, R) {
    let before = (PRODUCTS.get(), INVERSIONS.get());
    let result = work();
    (Cost { products: PRODUCTS.get() - before.0, inversions: INVERSIONS.get() - before.1 }, result)
}
