//! The verifier as one condition on its inputs: definitions inlined, and loops unrolled.

mod inputs;
mod roles;
mod tracer;

use std::collections::HashMap;

use indexmap::IndexMap;
pub use inputs::Input;
pub use roles::Place;
use tracer::Tracer;

use crate::syntax::Function;
use crate::{Circuit, Description, Diagnostic, Id, Name, Op, Result, Span, Stop, Type, Value};

/// Which inputs a batch shares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    /// Those that the file's roles and counts say.
    Declared,
    /// The keys, as is usual among records that come with their own.
    Keys,
}

/// What one or more schemes accept.
#[derive(Clone, Debug, Default)]
pub struct Unrolled {
    /// The computation.
    pub circuit: Circuit,
    /// In the order of [`Op::Input`].
    pub inputs: Vec<Input>,
    /// For each scheme, the condition under which a signature is valid.
    pub accepts: Vec<Id>,
    /// The first variable that each node was assigned to. Several nodes may have one name.
    pub names: HashMap<Id, Name>,
    /// The last scheme's inputs that are unpacked, each with the names of its members.
    pub tuples: IndexMap<String, Vec<String>>,
    /// Its inputs that are passed around but never used. No record holds them.
    pub unused: Vec<Name>,
    /// For the hashes and comparisons, their scheme and their place in its file.
    pub(crate) origins: HashMap<Id, (usize, Span)>,
    draws: u32,
}

impl Unrolled {
    /// Unrolls `func:wellformed` and `func:verify`. Constants of one name and type are one input.
    pub fn verifiers(
        schemes: &[&Description],
        size: Option<usize>,
        sharing: Sharing,
    ) -> Result<Self> {
        let mut unrolled = Self::default();
        for scheme in schemes {
            unrolled
                .add(scheme, size, sharing, None)
                .map_err(|error| error.within(&scheme.source))?;
        }
        Ok(unrolled)
    }

    /// Unrolls `func:setupcheck` and `func:keycheck`, whose inputs are those of one key.
    pub fn key_check(&self, scheme: &Description) -> Result<Self> {
        let mut unrolled = Self { tuples: self.tuples.clone(), ..Self::default() };
        let mut tracer = Tracer::new(&mut unrolled, scheme, None, Sharing::Keys, false);
        let mut checks =
            ["setupcheck", "keycheck"].into_iter().filter_map(|name| scheme.functions.get(name));
        let traced = checks.try_for_each(|check| {
            tracer.condition(check)?;
            tracer.finish()?;
            let (last, what) = if check.name.text == "keycheck" {
                (Place::Key, "key")
            } else {
                (Place::Parameters, "setup")
            };
            tracer.unrolled.inputs.iter().find(|input| input.place > last).map_or(Ok(()), |input| {
                Err(Diagnostic::error(
                    check.name.span,
                    format!("`{}` is no part of a {what}", input.name),
                )
                .help("list it under `constant` or `public`"))
            })
        });
        traced.map_err(|error| error.within(&scheme.source))?;
        Ok(unrolled)
    }

    /// What a scheme's function accepts, and what its lines `verify := ...` do.
    pub(crate) fn with_hint(scheme: &Description, hint: &Function) -> Result<(Self, Id)> {
        let mut unrolled = Self::default();
        let hinted = unrolled.add(scheme, None, Sharing::Declared, Some(hint))?;
        Ok((unrolled, hinted))
    }

    /// Returns the condition of `hint`, or else that of the scheme.
    fn add(
        &mut self,
        scheme: &Description,
        size: Option<usize>,
        sharing: Sharing,
        hint: Option<&Function>,
    ) -> Result<Id> {
        let verify = &scheme.functions["verify"];
        self.tuples.clear();
        let mut tracer = Tracer::new(self, scheme, size, sharing, true);
        let form = scheme
            .functions
            .get("wellformed")
            .map(|function| tracer.condition(function))
            .transpose()?;
        let draws = tracer.unrolled.draws;
        let valid = tracer.condition(verify)?;
        if let Op::Bool(truth) = tracer.unrolled.circuit[valid].op {
            let message =
                format!("this {} every signature", if truth { "accepts" } else { "rejects" });
            return Err(Diagnostic::error(verify.name.span, message));
        }
        let mut hinted = None;
        if let Some(hint) = hint {
            tracer.unrolled.draws = draws;
            hinted = Some(tracer.condition(hint)?);
        }
        tracer.finish()?;
        let both: Vec<_> = form
            .into_iter()
            .filter(|&form| self.circuit[form].op != Op::Bool(true))
            .chain([valid])
            .collect();
        let accept = self.circuit.add(Op::All, Type::Bool, &both);
        self.accepts.push(accept);
        Ok(hinted.unwrap_or(accept))
    }
}

impl Tracer<'_> {
    /// The condition that a function is not stopped, and returns `True`.
    fn condition(&mut self, function: &Function) -> Result<Id> {
        let span = function.name.span;
        let arguments = function.parameters.iter().map(|word| {
            self.parameter(&word.text).map_err(|message| Diagnostic::error(word.span, message))
        });
        let arguments = arguments.collect::<Result<_>>()?;
        let finished = match self.scheme.run_function(function, self.size, self, arguments) {
            Ok(finished) => finished,
            Err(Stop::Fault(fault)) => return Err(fault),
            Err(Stop::Refused(_)) => return Ok(self.node(&Value::Bool(false))),
        };
        let output = match finished.output {
            Value::Atom(id) if self.unrolled.circuit[id].ty == Type::Bool => id,
            truth @ Value::Bool(_) => self.node(&truth),
            _ => {
                return Err(Diagnostic::error(
                    span,
                    "this function must end in `output := True` or `output := False`",
                ));
            }
        };
        let refusals: Vec<_> = finished.refusals.iter().map(|refusal| self.node(refusal)).collect();
        let circuit = &mut self.unrolled.circuit;
        let mut conditions: Vec<_> =
            refusals.into_iter().map(|refusal| circuit.not(refusal)).collect();
        match circuit[output].op {
            Op::Bool(false) => conditions = vec![output],
            Op::Bool(true) if !conditions.is_empty() => {}
            _ => conditions.push(output),
        }
        Ok(circuit.add(Op::All, Type::Bool, &conditions))
    }
}
