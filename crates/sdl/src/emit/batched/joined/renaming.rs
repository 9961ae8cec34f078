//! Keeps the schemes of one file apart: by a prefix where names clash, and by the tags of hashes.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use indexmap::IndexMap;

use super::part::Part;
use crate::emit::batched::names::Names;
use crate::emit::batched::{check_calls, refusal};
use crate::syntax::{Expr, Function, Kind, Statement, each_expression_mut, each_statement_mut};
use crate::{Compiled, Description, Op, Result};

/// Each of a scheme's variables, with the number of the first scheme that has that very value.
type Owners = IndexMap<String, usize>;

/// The new names of one scheme.
struct Renaming {
    variables: HashMap<String, String>,
    functions: HashMap<String, String>,
    tag: String,
}

/// The schemes, under names that can stand in one file.
pub(super) fn parts(compiled: &Compiled, names: &mut Names) -> Result<Vec<Part>> {
    let schemes = &compiled.schemes;
    schemes
        .iter()
        .try_for_each(|scheme| check_calls(scheme).map_err(|error| error.within(&scheme.source)))?;
    let mut parts = schemes.iter().map(Part::of).collect::<Result<Vec<_>>>()?;
    let owners: Vec<_> =
        (parts.iter().enumerate()).map(|(number, part)| owners(compiled, number, part)).collect();
    let mut prefixes = Names::default();
    let prefixes: Vec<_> = schemes.iter().map(|scheme| prefixes.fresh(&prefix(scheme))).collect();

    let mut values: IndexMap<&str, IndexMap<usize, usize>> = IndexMap::new();
    for (name, &owner) in owners.iter().flatten() {
        *values.entry(name).or_default().entry(owner).or_default() += 1;
    }
    // Names that can stay are taken first, so that no prefixed name displaces one.
    values.sort_by(|_, one, _, other| one.len().min(2).cmp(&other.len().min(2)));
    let (mut chosen, mut common) = (HashMap::new(), HashSet::new());
    for (&name, users) in &values {
        for (&owner, &count) in users {
            let prefixed = format!("{}_{name}", prefixes[owner]);
            let fresh = names.fresh(if users.len() > 1 { &prefixed } else { name });
            common.extend((count > 1).then(|| fresh.clone()));
            chosen.insert((name, owner), fresh);
        }
    }

    for (number, part) in parts.iter_mut().enumerate() {
        let variable =
            |(name, &owner): (&String, _)| (name.clone(), chosen[&(&**name, owner)].clone());
        let function =
            |name: &String| (name.clone(), names.fresh(&format!("{}_{name}", prefixes[number])));
        let renaming = Renaming {
            variables: owners[number].iter().map(variable).collect(),
            functions: part.functions.keys().map(function).collect(),
            tag: schemes[number].default_tag(),
        };
        if renaming.tag.contains('\'') {
            return Err(refusal("a scheme's name has a quote, which the tag of a hash cannot")
                .help("give the scheme another name")
                .within(&schemes[number].source));
        }
        renaming.part(part);
        part.common.clone_from(&common);
    }
    Ok(parts)
}

fn owners(compiled: &Compiled, number: usize, part: &Part) -> Owners {
    let mut owners: Owners = part.variables().into_iter().map(|name| (name, number)).collect();
    for (name, value) in &part.parameters {
        let agrees = |scheme: &Description| scheme.parameters.get(name) == Some(value);
        owners[name] = compiled.schemes.iter().position(agrees).unwrap_or(number);
    }
    let unrolled = &compiled.verifier.unrolled;
    for id in unrolled.circuit.reachable([unrolled.accepts[number]]) {
        if let Op::Input(input) = unrolled.circuit[id].op {
            let input = &unrolled.inputs[input as usize];
            let owner = &mut owners[&*input.name.variable];
            *owner = input.scheme.min(*owner);
        }
    }
    owners
}

/// As much of a scheme's name as can start a word.
fn prefix(scheme: &Description) -> String {
    let word: String = scheme.name.chars().filter(char::is_ascii_alphanumeric).collect();
    let starts_word = word.starts_with(|first: char| first.is_ascii_alphabetic());
    if starts_word { word } else { format!("scheme{word}") }
}

impl Renaming {
    fn variable(&self, name: &mut String) {
        if let Some(new) = self.variables.get(name) {
            name.clone_from(new);
        }
    }

    fn keys<T>(&self, map: &mut IndexMap<String, T>) {
        for (mut name, value) in take(map) {
            self.variable(&mut name);
            map.insert(name, value);
        }
    }

    fn part(&self, part: &mut Part) {
        self.keys(&mut part.parameters);
        self.keys(&mut part.inputs);
        self.keys(&mut part.tuples);
        part.tuples.values_mut().flatten().for_each(|member| self.variable(member));
        part.functions.values_mut().for_each(|function| self.function(function));
        for (key, _) in &mut part.latex {
            let indices = key.split_off(key.find('#').unwrap_or(key.len()));
            self.variable(key);
            *key += &indices;
        }
    }

    fn function(&self, Function { name, parameters, body }: &mut Function) {
        name.text = self.functions[&name.text].clone();
        parameters.iter_mut().for_each(|word| self.variable(&mut word.text));
        each_statement_mut(body, &mut |statement| match statement {
            Statement::Expand(_, words) => {
                words.iter_mut().for_each(|word| self.variable(&mut word.text))
            }
            Statement::For(range, _) => self.variable(&mut range.variable),
            Statement::ForAll(variable, ..) => self.variable(variable),
            _ => {}
        });
        each_expression_mut(body, &mut |Expr { kind, span }| match kind {
            Kind::Name(name, _) => self.variable(name),
            Kind::Fold(_, range, _) => self.variable(&mut range.variable),
            Kind::Call(name, arguments) => match (self.functions.get(name), &**name) {
                (Some(new), _) => name.clone_from(new),
                (None, hash)
                    if matches!((hash, arguments.len()), ("H", 2) | ("stringToInt", 3)) =>
                {
                    arguments.push(Expr { kind: Kind::Text(self.tag.clone()), span: *span })
                }
                _ => {}
            },
            _ => {}
        });
    }
}
