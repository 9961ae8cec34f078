//! Holding secrets, and wiping them.

pub(crate) use sigsieve_arith::memcheck::{mark_public, mark_secret, public};
pub(crate) use sigsieve_arith::wiping_stack;

/// Scalars or points that are kept on the heap, and overwritten on drop.
pub(crate) struct Wiped<T: Copy + Default>(pub(crate) T);

impl<T: Copy + Default> Drop for Wiped<T> {
    fn drop(&mut self) {
        self.0 = T::default();
        zeroize::optimization_barrier(&self.0);
    }
}
