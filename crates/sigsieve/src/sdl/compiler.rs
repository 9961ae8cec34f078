//! From a scheme's equations to a batch verifier and its proof.

use std::path::Path;

use sigsieve_sdl::{self as sdl, Description, Goal, Source};

use super::{Compiled, Costs, charm, faulty};
use crate::{AsScheme, Error, ErrorKind};

/// What a batch verifier should have the least of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Minimize {
    /// Time, by the table of [`Costs`].
    #[default]
    Time,
    /// Miller loops.
    Pairings,
}

/// Compiles one or more schemes into one batch verifier.
///
/// ```
/// use sigsieve::{Compiler, Minimize};
///
/// let compiled = Compiler::new().scheme("cha-cheon").scheme("hess").minimize(Minimize::Pairings).compile()?;
/// assert_eq!((compiled.single_pairings(), compiled.batch_pairings()), (4, 2));
/// sigsieve::check_proof(&compiled.certificate())?;
/// println!("{compiled}\n{}", compiled.markdown());
/// # Ok::<(), sigsieve::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compiler {
    pub(super) sources: Vec<Result<Source, Error>>,
    batch_size: Option<u32>,
    minimize: Minimize,
    costs: Costs,
    short_signatures: bool,
}

impl Compiler {
    /// With no scheme yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a scheme by its SDL. Errors call it `label`.
    pub fn source(mut self, label: &str, text: &str) -> Self {
        self.sources.push(Ok(Source::new(label, text)));
        self
    }

    /// Adds a scheme by its file: SDL, or [Charm's Python](crate::Charm) if the name ends in `.py`.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.sources.push(charm::description(path.as_ref()));
        self
    }

    /// Adds a scheme of the catalogue, or one that was read before.
    pub fn scheme(mut self, scheme: impl AsScheme) -> Self {
        let source =
            |scheme: crate::Scheme| Ok(Source::new(scheme.name(), scheme.require_sdl()?.text()));
        self.sources.push(scheme.as_scheme().and_then(source));
        self
    }

    /// Optimises for this many signatures of each scheme, in place of the first file's `N` or 100.
    pub fn batch_size(mut self, size: u32) -> Self {
        self.batch_size = Some(size);
        self
    }

    /// Chooses what to optimise.
    pub fn minimize(mut self, minimize: Minimize) -> Self {
        self.minimize = minimize;
        self
    }

    /// Prices operations by this table.
    pub fn costs(mut self, costs: Costs) -> Self {
        self.costs = costs;
        self
    }

    /// Swaps G1 and G2 where that makes signatures shorter. The result is another scheme, with other
    /// keys: [`Compiled::sdl`] has it.
    pub fn short_signatures(mut self, swap: bool) -> Self {
        self.short_signatures = swap;
        self
    }

    /// Compiles, and checks the proof.
    ///
    /// # Errors
    ///
    /// If there is no scheme, a file cannot be read, or a description has a fault.
    pub fn compile(self) -> Result<Compiled, Error> {
        let read = |source: Result<_, _>| {
            Description::read(source?)
                .and_then(|scheme| scheme.placed(self.short_signatures))
                .map_err(faulty)
        };
        let schemes = self.sources.into_iter().map(read).collect::<Result<Vec<_>, _>>()?;
        let setting = |message| Error::new(ErrorKind::Setting, message);
        let stated = schemes
            .first()
            .ok_or_else(|| setting("there is no scheme to compile"))?
            .parameters
            .get("N");
        let batch_size = self
            .batch_size
            .or(stated.map_or(Some(sdl::USUAL_BATCH_SIZE), |&size| size.try_into().ok()));
        let batch_size = batch_size
            .filter(|&size| size > 0)
            .ok_or_else(|| setting("a batch has from 1 to 4,294,967,295 signatures"))?;
        let minimize = match self.minimize {
            Minimize::Time => sdl::Minimize::Time,
            Minimize::Pairings => sdl::Minimize::Pairings,
        };
        sdl::Compiled::new(schemes, Goal { batch_size, minimize, costs: self.costs.0 })
            .map(Compiled)
            .map_err(faulty)
    }
}
