//! One `func:verify` that requires what each scheme's does.

use indexmap::IndexSet;

use super::part::{Part, assigned};
use crate::Span;
use crate::syntax::{Expr, Function, Statement, Word, each_statement};

/// That function, and then all that the schemes have besides.
pub(super) fn functions(parts: &[Part]) -> Vec<Function> {
    let (mut parameters, mut body, mut others) = (IndexSet::new(), Vec::new(), Vec::new());
    for part in parts {
        let (wellformed, verify) = (part.functions.get("wellformed"), &part.functions["verify"]);
        for word in wellformed.into_iter().chain([verify]).flat_map(|own| &own.parameters) {
            pack(part, &word.text, &mut parameters, &mut body);
        }
        body.extend(wellformed.map(|function| require(call(function))));
        let inlined = inlined(verify, part);
        let kept = part.functions.iter().filter(|(name, _)| inlined.is_none() || *name != "verify");
        others.extend(kept.map(|(_, function)| function.clone()));
        body.extend(inlined.unwrap_or_else(|| vec![require(call(verify))]));
    }
    body.push(Statement::Output(name("True")));
    let parameters = parameters.into_iter().map(word).collect();
    [Function { name: word("verify"), parameters, body }].into_iter().chain(others).collect()
}

/// A tuple is passed as its members, since those may be shared with other schemes one by one.
fn pack<'a>(
    part: &'a Part,
    input: &'a str,
    parameters: &mut IndexSet<&'a str>,
    body: &mut Vec<Statement>,
) {
    let Some(members) = part.tuples.get(input) else {
        parameters.insert(input);
        return;
    };
    for member in members.iter().filter(|member| !member.is_empty()) {
        pack(part, member, parameters, body);
    }
    let members =
        members.iter().map(|member| name(if member.is_empty() { "None" } else { member }));
    body.push(Statement::Assign(
        name(input),
        Expr::call("list", members.collect(), Span::default()),
    ));
}

/// A body can stand before another if it accepts only at its end, and sets nothing that the other
/// reads. That is better than a call, within which `sendif` cannot follow a rejection.
fn inlined(function: &Function, part: &Part) -> Option<Vec<Statement>> {
    let (Statement::Output(last), before) = function.body.split_last()? else { return None };
    let mut is_plain = !assigned(function).iter().any(|name| part.common.contains(name));
    each_statement(before, &mut |statement| {
        is_plain &=
            !matches!(statement, Statement::Output(value) if value.as_word() != Some("False"));
    });
    let last = (last.as_word() != Some("True")).then(|| require(last.clone()));
    is_plain.then(|| before.iter().cloned().chain(last).collect())
}

fn require(condition: Expr) -> Statement {
    Statement::reject_unless(condition, Span::default())
}

fn call(function: &Function) -> Expr {
    let arguments = function.parameters.iter().map(|word| name(&word.text));
    Expr::call(&function.name.text, arguments.collect(), Span::default())
}

fn name(text: &str) -> Expr {
    Expr::name(text, Span::default())
}

fn word(text: &str) -> Word {
    Word { text: text.into(), span: Span::default() }
}
