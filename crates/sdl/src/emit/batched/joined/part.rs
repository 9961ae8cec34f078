//! What one scheme brings to a file of several.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use crate::description::GENERATED;
use crate::syntax::{Function, Statement, each_statement};
use crate::{Description, Input, Place, Result, Sharing, Type, Unrolled};

/// An input, with all that its own file left to be inferred.
pub(super) struct Given {
    pub(super) ty: Type,
    pub(super) is_list: bool,
    /// Those that are stated, the outermost first.
    pub(super) lengths: Vec<i128>,
    place: Place,
    varies: bool,
}

pub(super) struct Part {
    pub(super) parameters: IndexMap<String, i128>,
    pub(super) inputs: IndexMap<String, Given>,
    /// The inputs that are unpacked, each with its members. One that nothing reads has no name.
    pub(super) tuples: IndexMap<String, Vec<String>>,
    /// By the names that they have in their own file.
    pub(super) functions: IndexMap<String, Function>,
    pub(super) latex: Vec<(String, String)>,
    /// The names that other parts have too, for the same value.
    pub(super) common: HashSet<String>,
}

impl Given {
    fn of(scheme: &Description, input: &Input, varies: bool) -> Self {
        let name = &*input.name.variable;
        let declared = scheme.declared.get(name).into_iter().flat_map(|line| &line.lengths);
        let mut lengths: Vec<_> =
            declared.filter_map(|length| scheme.constant(length, None)).collect();
        if let Some(size) = &scheme.size
            && (scheme.lists_keys() && input.place == Place::Key
                || size.list == name && lengths.is_empty())
        {
            lengths.splice(..0, scheme.parameter(&size.parameter, None));
        }
        let is_list = !input.name.indices.is_empty();
        Self { ty: input.ty, is_list, lengths, place: input.place, varies }
    }

    /// A file has one count for each role, so whatever is shared becomes a constant.
    pub(super) fn roles(&self) -> impl Iterator<Item = &'static str> {
        let own = match self.place {
            Place::Context => Some("context"),
            _ if !self.varies => None,
            Place::Parameters | Place::Key => Some("public"),
            Place::Signature => Some("signature"),
            Place::Message => Some("message"),
        };
        own.into_iter().chain((!self.varies).then_some("constant"))
    }
}

impl Part {
    pub(super) fn of(scheme: &Description) -> Result<Self> {
        let unrolled = Unrolled::verifiers(&[scheme], None, Sharing::Declared)?;
        let mut inputs: Vec<_> = unrolled.inputs.iter().collect();
        inputs.sort_by_key(|input| (input.place, input.rank));
        let inputs = inputs.into_iter().map(|input| {
            let given = Given::of(scheme, input, unrolled.circuit.facts(input.node).varies);
            (input.name.variable.to_string(), given)
        });
        let mut functions = scheme.functions.clone();
        functions.retain(|name, _| !GENERATED.contains(&&**name));
        Ok(Self {
            parameters: scheme.parameters.clone(),
            inputs: inputs.collect(),
            tuples: unrolled.tuples,
            functions,
            latex: scheme.latex.clone().into_iter().collect(),
            common: HashSet::new(),
        })
    }

    /// All that it has but the counters of loops, which hide a name only while they run.
    pub(super) fn variables(&self) -> IndexSet<String> {
        let mut names: IndexSet<_> = (self.parameters.keys().chain(self.inputs.keys()))
            .chain(self.tuples.values().flatten().filter(|member| !member.is_empty()))
            .cloned()
            .collect();
        for function in self.functions.values() {
            names.extend(function.parameters.iter().map(ToString::to_string));
            names.extend(assigned(function));
        }
        names
    }
}

/// The variables that a function sets.
pub(super) fn assigned(function: &Function) -> Vec<String> {
    let mut names = Vec::new();
    each_statement(&function.body, &mut |statement| match statement {
        Statement::Assign(target, _) => names.extend(target.as_name().map(|name| name.0.into())),
        Statement::Expand(_, words) => names.extend(words.iter().map(ToString::to_string)),
        Statement::Effect(call) => {
            let list = call.arguments_of("addToList").and_then(|arguments| arguments.first());
            names.extend(list.map(ToString::to_string));
        }
        _ => {}
    });
    names
}
