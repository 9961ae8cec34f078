//! Several schemes as one file, whose items each hold a signature of every scheme.

mod part;
mod renaming;
mod verifier;

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use part::{Given, Part};

use super::names::Names;
use super::{read_back, refusal};
use crate::{Compiled, Result};

/// The most that `name` may have.
const NAME_BYTES: usize = 100;
const HEADER: &str = "\
# Each item holds one signature of every scheme, and is valid if they all are. Sizes are fixed, and
# shared keys are constants. Each scheme's other functions, its key checks too, have its prefix.
";

/// The same verifier, compiled from one file.
pub(super) fn compile(compiled: &Compiled) -> Result<Compiled> {
    let scheme = read_back(&compiled.name(), &write(compiled)?)?;
    let joined = Compiled::new(vec![scheme], compiled.goal.clone())
        .map_err(|error| refusal(error.message()))?;
    let outline = |Compiled { verifier, batch, goal, .. }: &Compiled| {
        (verifier.conditions.equations.len(), batch.at(goal.batch_size).pairings)
    };
    if outline(&joined) != outline(compiled) {
        return Err(refusal("in one file these schemes would not share what they do apart")
            .help("write one file whose `func:verify` checks a signature of each"));
    }
    Ok(joined)
}

fn write(compiled: &Compiled) -> Result<String> {
    let mut names = Names::default();
    let parts = renaming::parts(compiled, &mut names)?;
    let inputs = inputs(&parts)?;
    let name: String = compiled.name().chars().take(NAME_BYTES).collect();
    let parameters = parts.iter().flat_map(|part| &part.parameters);
    let parameters: IndexSet<_> =
        parameters.map(|(name, value)| format!("{name} := {value}\n")).collect();
    let types = inputs.iter().flat_map(|(name, given)| declaration(name, given, &mut names));
    let latex = parts.iter().flat_map(|part| &part.latex);

    let mut sections = vec![
        format!("{HEADER}name := {name}\n{}", String::from_iter(parameters)),
        block("types", types.collect()),
        roles(&inputs),
    ];
    sections.extend(verifier::functions(&parts).iter().map(ToString::to_string));
    sections.push(block("latex", latex.map(|(key, tex)| format!("{key} := {tex}")).collect()));
    sections.retain(|section| !section.is_empty());
    Ok(sections.join("\n"))
}

/// Those of all the schemes, with a constant that they share only once.
fn inputs(parts: &[Part]) -> Result<IndexMap<&String, &Given>> {
    let mut inputs = IndexMap::new();
    for (name, given) in parts.iter().flat_map(|part| &part.inputs) {
        if inputs.entry(name).or_insert(given).lengths != given.lengths {
            return Err(refusal(&format!("the schemes share `{name}`, and differ in its length"))
                .help("declare the same length in every scheme, or give one list another name"));
        }
    }
    Ok(inputs)
}

/// Nothing, if there are no lines.
fn block(kind: &str, lines: IndexSet<String>) -> String {
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    if body.is_empty() { body } else { format!("BEGIN :: {kind}\n{body}END :: {kind}\n") }
}

/// A list of lists takes a line for each level.
fn declaration(name: &str, given: &Given, names: &mut Names) -> Vec<String> {
    let Some((outer, inner)) = given.lengths.split_first() else {
        let ty = if given.is_list { format!("list{{{}}}", given.ty) } else { given.ty.to_string() };
        return vec![format!("{name} := {ty}")];
    };
    let (mut lines, mut member) = (Vec::new(), given.ty.to_string());
    for length in inner.iter().rev() {
        let row = names.fresh(&format!("{name}Row"));
        lines.push(format!("{row} := list{{{member}, {length}}}"));
        member = row;
    }
    lines.push(format!("{name} := list{{{member}, {outer}}}"));
    lines
}

fn roles(inputs: &IndexMap<&String, &Given>) -> String {
    let mut roles: BTreeMap<_, Vec<&str>> = BTreeMap::new();
    for (name, given) in inputs {
        given.roles().for_each(|role| roles.entry(role).or_default().push(name));
    }
    roles.iter().map(|(role, names)| format!("{role} := list{{{}}}\n", names.join(", "))).collect()
}
