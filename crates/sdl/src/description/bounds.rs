//! Refuses recursion, and loops that are too long, in every function and before any of them runs.

use std::collections::HashMap;

use super::Description;
use crate::limits::{NESTING, TERMS, with_stack};
use crate::syntax::{Expr, Function, Kind, Range, Statement};
use crate::{Diagnostic, Result, Span};

/// Counts the statements that run, as far as the bounds of loops are parameters.
struct Counter<'a> {
    description: &'a Description,
    /// None for a function that is being counted.
    counts: HashMap<&'a str, Option<usize>>,
    depth: usize,
}

pub(super) fn check(description: &Description) -> Result<()> {
    let mut counter = Counter { description, counts: HashMap::new(), depth: 0 };
    description
        .own_functions()
        .try_for_each(|Function { name, .. }| counter.function(&name.text, name.span).map(drop))
}

impl<'a> Counter<'a> {
    fn function(&mut self, name: &'a str, call: Span) -> Result<usize> {
        let Some(function) = self.description.functions.get(name) else { return Ok(0) };
        match self.counts.get(name) {
            Some(Some(count)) => return Ok(*count),
            Some(None) => {
                return Err(Diagnostic::error(
                    call,
                    format!("this call of `{name}` is recursion, which SDL does not allow"),
                )
                .help("use a `for` loop with bounds that are known when compiling"));
            }
            None => self.counts.insert(name, None),
        };
        let count = self.deeper(call, |counter| counter.block(&function.body))?;
        self.counts.insert(name, Some(count));
        Ok(count)
    }

    fn deeper(
        &mut self,
        span: Span,
        count: impl FnOnce(&mut Self) -> Result<usize>,
    ) -> Result<usize> {
        self.depth += 1;
        if self.depth > 3 * NESTING {
            return Err(Diagnostic::too_deep(span));
        }
        let count = with_stack(|| count(self))?;
        self.depth -= 1;
        if count > TERMS { Err(Diagnostic::too_many_terms(span)) } else { Ok(count) }
    }

    fn repeated(&self, range: &Range, count: usize) -> usize {
        let [start, end] =
            [&range.start, &range.end].map(|bound| self.description.constant(bound, None));
        let rounds = start
            .zip(end)
            .map_or(1, |(start, end)| end.saturating_sub(start).clamp(0, TERMS as i128 + 1));
        count.max(1).saturating_mul(rounds as usize)
    }

    fn block(&mut self, block: &'a [Statement]) -> Result<usize> {
        let mut total = 0;
        for statement in block {
            let (expressions, blocks) = statement.parts();
            total += self.deeper(expressions[expressions.len() - 1].span, |counter| {
                let own: Result<usize> =
                    expressions.into_iter().map(|part| counter.expression(part)).sum();
                let inner: Result<usize> =
                    blocks.into_iter().map(|block| counter.block(block)).sum();
                match statement {
                    Statement::For(range, _) => {
                        Ok(own?.saturating_add(counter.repeated(range, inner?)))
                    }
                    _ => Ok(1 + own? + inner?),
                }
            })?;
        }
        Ok(total)
    }

    fn expression(&mut self, expression: &'a Expr) -> Result<usize> {
        self.deeper(expression.span, |counter| {
            let inner: Result<usize> =
                expression.children().into_iter().map(|part| counter.expression(part)).sum();
            match &expression.kind {
                Kind::Call(name, _) => Ok(inner? + counter.function(name, expression.span)?),
                Kind::Fold(_, range, _) => Ok(counter.repeated(range, inner?)),
                _ => inner,
            }
        })
    }
}
