//! What the compiler writes: the proof, as LaTeX or Markdown, and the batched SDL.
//!
//! ```text
//! nodes -> Outline ------------> Document -> LaTeX, Markdown
//!          names, loops    \---> membership, dividenconquer, batchverify
//! ```

mod batched;
mod formula;
mod outline;
mod proof;
mod roll;
mod variables;

pub use batched::{Parameter, Pieces};

use crate::{Compiled, Result};

/// The proof, as a whole document for pdflatex.
pub fn latex(compiled: &Compiled) -> String {
    proof::latex::render(&proof::write(compiled))
}

/// The proof, as Markdown with its mathematics between dollar signs.
pub fn markdown(compiled: &Compiled) -> String {
    proof::markdown::render(&proof::write(compiled))
}

/// The scheme's file, with the functions `membership`, `dividenconquer` and `batchverify`.
///
/// Several schemes become one, whose items each hold a signature of every scheme.
///
/// # Errors
///
/// If no one file can hold both the scheme as it was compiled and those functions.
pub fn sdl(compiled: &Compiled) -> Result<String> {
    batched::write(compiled)
}
