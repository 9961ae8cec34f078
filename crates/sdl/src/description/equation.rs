//! The lines `verify := ...` and their `precompute` block, made into a function.
//!
//! With a `func:verify` in the file, that function defines validity and this one is only compared
//! with it. Otherwise this one is the definition.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::{Description, Role};
use crate::machine::is_built_in;
use crate::syntax::{
    Comparison, Expr, Fold, Function, Kind, Statement, Word, each_expression, each_expression_mut,
    each_statement, each_statement_mut,
};
use crate::{Diagnostic, Result, Span, Type, limits};

fn is_condition(target: &Expr) -> bool {
    let is_numbered = |rest: &str| rest.bytes().all(|digit| digit.is_ascii_digit());
    target
        .as_word()
        .is_some_and(|name| name == "check" || name.strip_prefix("verify").is_some_and(is_numbered))
}

/// The place of the first condition in a statement, if it has any.
fn first_condition(statement: &Statement) -> Option<Span> {
    let mut first = None;
    each_statement(std::slice::from_ref(statement), &mut |statement| match statement {
        Statement::Assign(target, _) if is_condition(target) => first = first.or(Some(target.span)),
        _ => {}
    });
    first
}

/// The variables that the statements use, and those that they set.
fn names(block: &[Statement]) -> (IndexMap<String, Span>, HashSet<String>) {
    let (mut used, mut set) = (IndexMap::new(), HashSet::new());
    each_statement(block, &mut |statement| match statement {
        Statement::Assign(target, _) => {
            set.extend(target.as_name().map(|(name, _)| name.to_owned()))
        }
        Statement::Expand(_, words) => set.extend(words.iter().map(|word| word.text.clone())),
        Statement::For(range, _) => set.extend([range.variable.clone()]),
        _ => {}
    });
    each_expression(block, &mut |expression| match &expression.kind {
        Kind::Fold(_, range, _) => set.extend([range.variable.clone()]),
        Kind::Name(name, _)
            if Type::named(name).is_none() && !matches!(&**name, "True" | "False") =>
        {
            used.entry(name.clone()).or_insert(expression.span);
        }
        _ => {}
    });
    used.retain(|name, _| !set.contains(name));
    (used, set)
}

/// `statements` are the definitions and the equations.
pub(super) fn add_verifier(
    description: &mut Description,
    statements: Vec<Statement>,
) -> Result<()> {
    let (mut conditions, mut definitions): (Vec<_>, Vec<_>) =
        statements.into_iter().partition(|statement| first_condition(statement).is_some());
    // Placement adds these checks to a file of equations, which must keep its meaning.
    if description.functions.keys().all(|name| matches!(&**name, "setupcheck" | "keycheck")) {
        read_as_mathematics(&mut definitions, &mut conditions, &mut description.remarks)?;
    }
    for definition in &definitions {
        let (used, set) = names(std::slice::from_ref(definition));
        if set.len() * used.len() <= limits::NESTING {
            description
                .derived
                .extend(set.into_iter().map(|name| (name, used.keys().cloned().collect())));
        }
    }
    let Some(span) = conditions.last().and_then(first_condition) else {
        let error = Diagnostic::error(Span::default(), "the file does not say how to verify");
        let help =
            "add a block `func:verify`, or a line such as `verify := {e(h, pk) == e(sig, g)}`";
        return if description.has("verify") { Ok(()) } else { Err(error.help(help)) };
    };
    let mut body = needed(description, definitions, &conditions);
    body.extend(conditions);
    let mut inputs = names(&body).0;
    inputs.retain(|name, _| !description.parameters.contains_key(name));
    each_statement_mut(&mut body, &mut reject_unless);
    body.push(Statement::Output(Expr::name("True", span)));

    let name = Word { text: "verify".into(), span };
    if let Some(verify) = description.functions.get("verify") {
        let unpacking =
            verify.body.iter().filter(|statement| matches!(statement, Statement::Expand(..)));
        body.splice(..0, unpacking.cloned());
        description.hint = Some(Function { name, parameters: verify.parameters.clone(), body });
    } else {
        let parameters = inputs.into_iter().map(|(text, span)| Word { text, span }).collect();
        description.functions.insert("verify".into(), Function { name, parameters, body });
    }
    Ok(())
}

fn reject_unless(statement: &mut Statement) {
    if let Statement::Assign(target, condition) = statement
        && is_condition(target)
    {
        let no = Expr::name("False", target.span);
        let fails = Kind::Compare(Comparison::Equal, Box::new([condition.clone(), no.clone()]));
        *statement = Statement::If(
            Expr { kind: fails, span: condition.span },
            vec![Statement::Output(no)],
            Vec::new(),
        );
    }
}

/// The definitions that the conditions use, without those that only say where an input came from.
fn needed(
    description: &mut Description,
    definitions: Vec<Statement>,
    conditions: &[Statement],
) -> Vec<Statement> {
    let roles: HashMap<_, _> =
        description.roles.iter().rev().map(|(role, word)| (word.text.clone(), *role)).collect();
    let mut wanted: HashSet<_> = names(conditions).0.into_keys().collect();
    let mut available = wanted.clone();
    available.extend(names(&definitions).1.into_iter().chain(roles.keys().cloned()));
    available.extend(description.parameters.keys().cloned());

    let mut kept = Vec::new();
    for definition in definitions.into_iter().rev() {
        let (used, set) = names(std::slice::from_ref(&definition));
        if set.is_disjoint(&wanted) {
            continue;
        }
        if let Statement::Assign(target, value) = &definition
            && !description.has("verify")
            && value.arguments_of("H").is_none()
        {
            let is_given = roles.get(&target.to_string()).is_some_and(|&role| role < Role::Message);
            let is_unknown = |name: &String| {
                let declared = description.declared.get(name);
                let is_secret = is_given || matches!(&**name, "sk" | "msk");
                !available.contains(name)
                    && declared.is_none_or(|declared| is_secret && declared.ty != Some(Type::Str))
            };
            if has_no_value(description, value) || !hashes(value) && used.keys().any(is_unknown) {
                let message =
                    format!("a verifier cannot compute this, so `{target}` is taken as an input");
                description.remarks.push(Diagnostic::warning(value.span, message));
                continue;
            }
        }
        wanted.extend(used.into_keys());
        kept.push(definition);
    }
    kept.reverse();
    kept
}

/// Whether an expression hashes. Its undeclared names are then messages, not secrets.
fn hashes(value: &Expr) -> bool {
    let mut found = false;
    value.walk(&mut |part| {
        found |= part.arguments_of("H").or(part.arguments_of("stringToInt")).is_some()
    });
    found
}

/// Whether an expression is a loop, or calls what is not defined.
fn has_no_value(description: &Description, value: &Expr) -> bool {
    let mut found = matches!(value.kind, Kind::Fold(Fold::All, ..));
    value.walk(&mut |part| {
        found |= matches!(&part.kind, Kind::Call(name, _) if !is_built_in(name) && !description.has(name))
    });
    found
}

/// The habits of files without functions: `h_z` is this signature's `h`, a product from 1 to `n`
/// has `n` factors, and a definition of a vector is one of each of its elements.
fn read_as_mathematics(
    definitions: &mut [Statement],
    conditions: &mut [Statement],
    remarks: &mut Vec<Diagnostic>,
) -> Result<()> {
    each_expression_mut(definitions, &mut |expression| {
        if let Kind::Name(name, _) = &mut expression.kind {
            name.truncate(name.strip_suffix("_z").map_or(name.len(), str::len));
        }
    });
    let mut include_end = |expression: &mut Expr| {
        if let Kind::Fold(Fold::Product | Fold::Sum, range, _) = &mut expression.kind
            && let Kind::Integer(1) = range.start.kind
        {
            let span = range.start.span.to(range.end.span);
            remarks.push(Diagnostic::note(
                span,
                "the file has no functions, so this range includes its end",
            ));
            range.end.kind =
                Kind::Sum(vec![(false, range.end.clone()), (false, range.start.clone())]);
        }
    };
    each_expression_mut(definitions, &mut include_end);
    each_expression_mut(conditions, &mut include_end);

    let mut vectors = HashSet::new();
    each_expression(conditions, &mut |expression| {
        vectors.extend(
            expression
                .as_name()
                .filter(|(_, indices)| !indices.is_empty())
                .map(|(name, _)| name.to_owned()),
        )
    });
    let elementwise = definitions.iter().filter_map(|definition| match definition {
        Statement::Assign(target, value) if value.arguments_of("H").is_some() => {
            Some((target.as_word()?, value))
        }
        _ => None,
    });
    let (elementwise, mut copied): (HashMap<_, _>, _) = (elementwise.collect(), 0);
    each_expression_mut(conditions, &mut |expression| {
        let Some((name, indices @ [_, ..])) = expression.as_name() else { return };
        let Some(mut element) =
            elementwise.get(name).filter(|_| copied <= limits::TERMS).copied().cloned()
        else {
            return;
        };
        element.walk_mut(&mut |part| {
            copied += indices.len();
            match &mut part.kind {
                Kind::Name(name, own)
                    if own.is_empty() && vectors.contains(name) && copied <= limits::TERMS =>
                {
                    indices.iter().for_each(|index| index.walk(&mut |_| copied += 1));
                    *own = indices.into();
                }
                _ => {}
            }
        });
        *expression = element;
    });
    if copied > limits::TERMS { Err(Diagnostic::too_many_terms(Span::default())) } else { Ok(()) }
}
