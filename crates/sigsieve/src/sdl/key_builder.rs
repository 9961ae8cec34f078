//! New keys and setups of the schemes that are written in SDL.

use sigsieve_engine::Texts;
use sigsieve_runtime as runtime;

use super::refused;
use crate::signing::wiping_stack;
use crate::{Error, ErrorKind, Scheme, Setup, Signer, context};

/// The inputs of a new key or setup, from [`Signer::builder`]. See [`Setup`] for an example.
#[derive(Debug)]
#[must_use]
pub struct KeyBuilder<'a> {
    scheme: Result<Scheme, Error>,
    setup: Option<&'a Setup>,
    context: Texts,
}

impl<'a> KeyBuilder<'a> {
    pub(super) fn new(scheme: Result<Scheme, Error>) -> Self {
        Self { scheme, setup: None, context: Texts::new() }
    }

    /// Makes the key under this setup. Without one, a scheme that names no authority runs its own.
    pub fn setup(mut self, setup: &'a Setup) -> Self {
        self.setup = Some(setup);
        self
    }

    /// Gives a further input, such as the `identity`.
    pub fn context(mut self, name: &str, value: impl Into<String>) -> Self {
        self.context.insert(name.into(), context::one(value));
        self
    }

    /// Runs `func:keygen`.
    ///
    /// # Errors
    ///
    /// If the scheme is not written in SDL or has no such function, or an input is missing or wrong.
    pub fn generate(self) -> Result<Signer, Error> {
        let scheme = self.scheme?.require_sdl()?.clone();
        let setup = self.setup.map(|setup| &setup.inner);
        let inner = wiping_stack(|| {
            runtime::Signer::generate(scheme.program().clone(), setup, &self.context)
        })
        .map_err(refused(ErrorKind::Key))?;
        Ok(Signer::new(scheme, inner))
    }

    /// Runs `func:setup`.
    ///
    /// # Errors
    ///
    /// If the scheme has no such function, or an input is missing or wrong.
    pub fn generate_setup(self) -> Result<Setup, Error> {
        let scheme = self.scheme?.require_sdl()?.clone();
        let inner =
            wiping_stack(|| runtime::Setup::generate(scheme.program().clone(), &self.context))
                .map_err(refused(ErrorKind::Key))?;
        Ok(Setup {
            scheme,
            parameters: inner.parameters().map_err(refused(ErrorKind::Key))?,
            inner,
        })
    }
}
