//! The limits on a Python file. Past any of them it gets an error that names the limit.

pub(crate) use sigsieve_sdl::limits::{NESTING, SOURCE_BYTES};
use sigsieve_sdl::{Diagnostic, Result, Span};

/// The tokens of one statement, apart from its body. They bound the depth of its tree.
pub(crate) const STATEMENT_TOKENS: usize = 4096;
/// The steps of reading a scheme and inferring its types.
pub(crate) const STEPS: usize = 500_000;
/// The value of a size, such as the number of keys in a ring.
pub(crate) const LARGEST_SIZE: u32 = 65_536;

/// Enough for the deepest tree in an unoptimised build. Pages that are not touched cost nothing.
pub(crate) const STACK_BYTES: usize = 128 << 20;

/// The steps that have been taken, over all attempts.
#[derive(Default)]
pub(crate) struct Budget(usize);

impl Budget {
    pub(crate) fn spend(&mut self, steps: usize, span: Span) -> Result<()> {
        self.0 = self.0.saturating_add(steps);
        if self.is_spent() {
            return Err(Diagnostic::error(
                span,
                "reading this goes past the limit of 500,000 steps",
            ));
        }
        Ok(())
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0 > STEPS
    }

    /// Makes the error at hand final: no other attempt follows it.
    pub(crate) fn exhaust(&mut self) {
        self.0 = usize::MAX;
    }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(span, format!("this is nested past the limit of {NESTING} levels"))
}
