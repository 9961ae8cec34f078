//! What `func:setup` leaves behind.
//!
//! Only the variables that a later function or a key asks for are kept. All others are wiped when
//! the function ends, which is how a trusted setup erases its secrets.

use std::sync::Arc;

use sigsieve_engine::Texts;

use crate::arithmetic::Elements;
use crate::{Program, Refusal, Secrets};

/// The result of `func:setup`: the parameters, and any secret that `func:keygen` needs.
#[derive(Clone)]
pub struct Setup {
    /// Its scheme.
    pub program: Arc<Program>,
    /// What is kept.
    pub secrets: Secrets,
}

impl Setup {
    /// `context` has the function's parameters, if it has any.
    pub fn generate(program: Arc<Program>, context: &Texts) -> Result<Self, Refusal> {
        Self::with(program, context, &mut Elements::Secret)
    }

    pub(crate) fn with(
        program: Arc<Program>,
        context: &Texts,
        elements: &mut Elements,
    ) -> Result<Self, Refusal> {
        let (mut secrets, _) =
            program.call("setup", None, elements, |name| program.given("setup", name, context))?;
        let description = &program.description;
        // A name that `func:keygen` sets for itself does not mean the setup's variable of that name.
        secrets.0.retain(|name, _| {
            description.parameters_of("keygen").any(|parameter| parameter == name)
                || !description.assigns("keygen", name)
                    && (program.is_in_key(name) || program.signer_needs(name))
        });
        Ok(Self { program, secrets })
    }

    /// What every key of this setup starts with.
    pub fn parameters(&self) -> Result<Vec<u8>, Refusal> {
        let fields = self
            .program
            .parameters
            .iter()
            .take_while(|field| self.secrets.find(&self.program, &field.name).is_some());
        Ok(self.secrets.encode(&self.program, fields, "func:setup")?)
    }

    /// Whether it holds more than what keys make public.
    pub fn holds_secret(&self) -> bool {
        !self.secrets.0.keys().all(|name| self.program.is_in_key(name))
    }

    /// Whether keys of a scheme can be made under it.
    pub(crate) fn serves(&self, program: &Program) -> bool {
        let (ours, theirs) = (&self.program.description, &program.description);
        ours.source.text == theirs.source.text
            || ours.settings.authority.is_some()
                && ours.settings.authority == theirs.settings.authority
    }
}
