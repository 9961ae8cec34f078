//! Files without functions, which are written as a paper would write them.

use std::collections::{HashMap, HashSet};

use crate::syntax::{Expr, Fold, Kind, Statement, each_expression, each_expression_mut};
use crate::{Diagnostic, Result, Span, limits};

/// The habits of files without functions: `h_z` is this signature's `h`, a product from 1 to `n`
/// has `n` factors, and a definition of a vector is one of each of its elements.
pub(super) fn read_as_mathematics(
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
