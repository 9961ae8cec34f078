//! Runs a scheme's functions. They get their arguments by name, from the ones before them.

use std::collections::BTreeMap;

use sigsieve_engine::{Texts, Values};
use sigsieve_sdl::Type;

use crate::arithmetic::Elements;
use crate::decode::decode;
use crate::element::Value;
use crate::{Program, Refusal, Secrets, context};

impl Program {
    /// The function that signs.
    pub(crate) fn signing_function(&self) -> &'static str {
        if self.description.has("prove") && !self.description.has("sign") {
            "prove"
        } else {
            "sign"
        }
    }

    /// Whether a signer needs a variable once its key is made.
    pub(crate) fn signer_needs(&self, name: &str) -> bool {
        let mut parameters = [self.signing_function(), "aggregate", "secretcheck"]
            .into_iter()
            .flat_map(|function| self.description.parameters_of(function));
        !self.usual.is_message(name)
            && (parameters.any(|parameter| parameter == name)
                || self.usual.context.contains_key(name))
    }

    /// Whether a variable is public: a part of a key, or a tuple that the verifier unpacks.
    pub fn is_in_key(&self, name: &str) -> bool {
        self.tuples.contains_key(name)
            || self.parameters.iter().chain(&self.key).any(|field| &*field.name.variable == name)
    }

    /// The value of a parameter that the user gives as text.
    pub(crate) fn given(
        &self,
        function: &str,
        name: &str,
        context: &Texts,
    ) -> Result<Value, Refusal> {
        // An input of a setup or a key that nothing gives a type is a length, as a rule.
        let is_number = |texts: &Values| matches!(texts, Values::One(text) if context::parse(Type::Int, text).is_some());
        let is_length =
            matches!(function, "setup" | "keygen") && context.get(name).is_some_and(is_number);
        let ty =
            self.description.type_of(name).unwrap_or(if is_length { Type::Int } else { Type::Str });
        let Some(texts) = context.get(name) else {
            let fix = if ty <= Type::Str {
                format!("give it with --context {name}=VALUE")
            } else {
                "no earlier function sets it".into()
            };
            return Err(format!("func:{function} of {} needs `{name}`: {fix}", self.name()).into());
        };
        let value = |text: &Vec<u8>| {
            let value = context::parse(ty, text).and_then(|bytes| decode((ty, &bytes)).ok());
            value.ok_or_else(|| format!("{name} must be {}", context::expectation(ty)).into())
        };
        let is_list = self.usual.lists_texts(name) || self.description.is_declared_list(name);
        match texts {
            Values::One(text) if !is_list => value(text),
            _ => texts.as_slice().iter().map(value).collect(),
        }
    }

    /// Runs a function, and returns its variables and its output.
    pub(crate) fn call(
        &self,
        function: &str,
        size: Option<usize>,
        elements: &mut Elements,
        argument: impl Fn(&str) -> Result<Value, Refusal>,
    ) -> Result<(Secrets, Value), Refusal> {
        if !self.description.has(function) {
            return Err(format!("{} has no func:{function}", self.name()).into());
        }
        let arguments =
            self.description.parameters_of(function).map(|name| Ok((name, argument(name)?)));
        let arguments: BTreeMap<_, _> = arguments.collect::<Result<_, Refusal>>()?;
        let finished =
            self.description.run(function, size, elements, |name| arguments[name].clone())?;
        let variables = finished.variables.into_iter().map(|(name, value)| (name.into(), value));
        Ok((Secrets(variables.collect()), finished.output))
    }

    /// Whether a function returns `True`, as one that is not there does. If not, the text of its `error`.
    pub(crate) fn passes(
        &self,
        function: &str,
        size: Option<usize>,
        elements: &mut Elements,
        argument: impl FnMut(&str) -> Value,
    ) -> Result<(), Option<String>> {
        if !self.description.has(function) {
            return Ok(());
        }
        match self.description.run(function, size, elements, argument) {
            Ok(finished) if matches!(finished.output, Value::Bool(true)) => Ok(()),
            Ok(_) => Err(None),
            Err(stop) => Err(Some(Refusal::from(stop).sentence())),
        }
    }
}
