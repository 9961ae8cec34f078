//! The lines `verify := ...` and their `precompute` block, made into a function.
//!
//! With a `func:verify` in the file, that function defines validity and this one is only compared
//! with it. Otherwise this one is the definition.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::mathematics::read_as_mathematics;
use super::{Description, GENERATED, Role};
use crate::machine::is_built_in;
use crate::syntax::{
    Expr, Fold, Function, Kind, Statement, Word, each_expression, each_statement,
    each_statement_mut,
};
use crate::{Diagnostic, Result, Span, Type, limits};

fn is_condition(target: &Expr) -> bool {
    let is_numbered = |rest: &str| rest.bytes().all(|digit| digit.is_ascii_digit());
    target.as_name().is_some_and(|(name, _)| {
        name == "check" || name.strip_prefix("verify").is_some_and(is_numbered)
    })
}

/// The place of the first line in a statement that can reject, if it has any.
fn first_condition(statement: &Statement) -> Option<Span> {
    let mut first = None;
    each_statement(std::slice::from_ref(statement), &mut |statement| match statement {
        Statement::Assign(target, _) if is_condition(target) => first = first.or(Some(target.span)),
        Statement::Output(value) | Statement::Effect(value) => first = first.or(Some(value.span)),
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
    let order: Vec<_> =
        statements.iter().map(|statement| first_condition(statement).is_some()).collect();
    let is_order_free = is_order_free(&statements);
    let (mut conditions, mut definitions): (Vec<_>, Vec<_>) =
        statements.into_iter().partition(|statement| first_condition(statement).is_some());
    // Placement and batching add these to a file of equations, which must keep its meaning.
    let is_added = |name| matches!(name, "setupcheck" | "keycheck") || GENERATED.contains(&name);
    if description.functions.keys().map(String::as_str).all(is_added) {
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
    add_checks(description, &conditions);
    let mut definitions = needed(description, definitions, &conditions)?.into_iter();
    let mut conditions = conditions.into_iter();
    let mut body: Vec<_> = match is_order_free {
        true => definitions.flatten().chain(conditions).collect(),
        false => order
            .into_iter()
            .filter_map(
                |is_condition| if is_condition { conditions.next() } else { definitions.next()? },
            )
            .collect(),
    };
    let mut inputs = names(&body).0;
    inputs.retain(|name, _| !description.parameters.contains_key(name));
    each_statement_mut(&mut body, &mut reject_unless);
    body.push(Statement::Output(Expr::name("True", span)));

    let name = Word { text: "verify".into(), span };
    if let Some(verify) = description.functions.get("verify") {
        body.splice(..0, unpackings(verify));
        description.hint = Some(Function { name, parameters: verify.parameters.clone(), body });
    } else {
        let parameters = inputs.into_iter().map(|(text, span)| Word { text, span }).collect();
        description.functions.insert("verify".into(), Function { name, parameters, body });
    }
    Ok(())
}

/// Whether definitions can go before the conditions: each name has one, and no condition has any.
fn is_order_free(statements: &[Statement]) -> bool {
    let mut defined = HashSet::new();
    statements.iter().all(|statement| {
        let mut targets = HashSet::new();
        each_statement(std::slice::from_ref(statement), &mut |part| match part {
            Statement::Assign(target, _) if !is_condition(target) => {
                targets.extend(target.as_name().map(|(name, _)| name))
            }
            Statement::Expand(_, words) => targets.extend(words.iter().map(|word| &*word.text)),
            _ => {}
        });
        (targets.is_empty() || first_condition(statement).is_none())
            && targets.into_iter().all(|name| defined.insert(name))
    })
}

/// A line `check := ...` is run for each signature, even if `func:verify` leaves it out.
fn add_checks(description: &mut Description, conditions: &[Statement]) {
    let Some(verify) = description.functions.get_mut("verify") else { return };
    let mut called = HashSet::new();
    each_expression(&verify.body, &mut |part| called.extend(called_name(part)));
    let is_left_out = |statement: &&Statement| matches!(statement, Statement::Assign(target, value) if target.as_word() == Some("check") && called_name(value).is_none_or(|name| !called.contains(&name)));
    let mut checks: Vec<_> = conditions.iter().filter(is_left_out).cloned().collect();
    if let Some(span) = checks.first().and_then(first_condition) {
        description.remarks.push(Diagnostic::warning(
            span,
            "`func:verify` leaves this check out, so it is run before that",
        ));
        checks.iter_mut().for_each(reject_unless);
        let start = [unpackings(verify), checks].concat();
        verify.body.splice(..0, start);
    }
}

fn unpackings(function: &Function) -> Vec<Statement> {
    let is_one = |statement: &&Statement| matches!(statement, Statement::Expand(..));
    function.body.iter().filter(is_one).cloned().collect()
}

fn called_name(call: &Expr) -> Option<String> {
    if let Kind::Call(name, _) = &call.kind { Some(name.clone()) } else { None }
}

/// A definition that nothing uses is dropped, so it must not be what was meant as a condition.
fn check_is_no_condition(description: &Description, definition: &Statement) -> Result<()> {
    let mut found = None;
    each_statement(std::slice::from_ref(definition), &mut |statement| {
        let Statement::Assign(target, value) = statement else { return };
        let is_named_so = target.as_name().is_some_and(|(name, _)| {
            ["verify", "check"].iter().any(|word| name.to_lowercase().starts_with(word))
        });
        let is_test = match &value.kind {
            Kind::Call(name, _) => description.has(name) || name == "distinct",
            kind => matches!(
                kind,
                Kind::Compare(..) | Kind::And(_) | Kind::Or(_) | Kind::Fold(Fold::All, ..)
            ),
        };
        found = found.or((is_named_so || is_test).then_some(target.span));
    });
    found.filter(|_| !description.has("verify")).map_or(Ok(()), |span| {
        Err(Diagnostic::error(span, "this looks like a condition, and nothing tests it")
            .help("conditions are named `verify`, `verify1`, `verify2` and so on, or `check`"))
    })
}

fn reject_unless(statement: &mut Statement) {
    if let Statement::Assign(target, condition) = statement
        && is_condition(target)
    {
        *statement = Statement::reject_unless(condition.clone(), target.span);
    }
}

/// Each definition, unless the conditions do not use it or it only says where an input came from.
fn needed(
    description: &mut Description,
    definitions: Vec<Statement>,
    conditions: &[Statement],
) -> Result<Vec<Option<Statement>>> {
    let roles: HashMap<_, _> =
        description.roles.iter().rev().map(|(role, word)| (word.text.clone(), *role)).collect();
    let (used, set) = names(conditions);
    let mut wanted: HashSet<_> = used.into_keys().chain(set).collect();
    let mut available = wanted.clone();
    available.extend(names(&definitions).1.into_iter().chain(roles.keys().cloned()));
    available.extend(description.parameters.keys().cloned());

    let mut kept = Vec::new();
    for definition in definitions.into_iter().rev() {
        let (used, set) = names(std::slice::from_ref(&definition));
        kept.push(None);
        if set.is_disjoint(&wanted) {
            check_is_no_condition(description, &definition)?;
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
        *kept.last_mut().expect("its place") = Some(definition);
    }
    kept.reverse();
    Ok(kept)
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
