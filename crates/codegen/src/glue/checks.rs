//! What is done with one signature alone.

use sigsieve_sdl::syntax::{Comparison, Expr, Statement};
use sigsieve_sdl::{Result, Span};

use super::build::{both, bound, call, compare, element, integer, name, walk};
use super::{INPUTS, Label, Writer};
use crate::layout::Input;

fn reject_unless(condition: Expr) -> Vec<Statement> {
    vec![Statement::reject_unless(condition, Span::default())]
}

impl Writer<'_, '_> {
    pub(super) fn size_is_allowed(&self) -> Option<Expr> {
        let (sizes, size) = (self.layout.sizes.as_ref()?, || call("size", []));
        Some(both(
            compare(size(), Comparison::AtLeast, integer(sizes.least)),
            compare(size(), Comparison::AtMost, integer(sizes.most)),
        ))
    }

    fn membership_of(&self, Input { elements, stated_lengths, .. }: &Input) -> Vec<Statement> {
        let (variable, length) =
            (&elements.name, |indices: &[Expr]| call("len", [element(&elements.name, indices)]));
        let is_member = |indices: &[Expr]| call("is_member", [element(variable, indices)]);
        if self.sent.contains_key(&**variable) {
            let is_there = |indices: &[Expr]| match indices {
                [index] => {
                    both(compare(index.clone(), Comparison::Less, length(&[])), is_member(indices))
                }
                _ => is_member(indices),
            };
            return self.if_sent(
                elements,
                |indices| reject_unless(is_there(indices)),
                |_| Vec::new(),
            );
        }
        let has_length = |indices: &[Expr], end| {
            let depth = indices.len();
            let is_last = elements.blocks.last().is_some_and(|block| block[depth][1] == end);
            let comparison = if depth < *stated_lengths && is_last {
                Comparison::Equal
            } else {
                Comparison::AtLeast
            };
            reject_unless(compare(length(indices), comparison, bound(end)))
        };
        walk(elements, has_length, |indices| reject_unless(is_member(indices)))
    }

    pub(super) fn checks(&mut self) -> Result<()> {
        // The signature comes last, so what its presence depends on has been tested before.
        let tests = self.layout.inputs.values().flat_map(|input| self.membership_of(input));
        let body = self.size_is_allowed().into_iter().flat_map(reject_unless).chain(tests);
        let body = self.with_inputs(body.chain([Statement::Output(name("True"))]).collect());
        let purpose = "Whether the lists have their lengths, and no element is the identity. Their types see to the subgroups.";
        self.add(Label::ForDriver("membership"), purpose, &[INPUTS], body)?;

        for (label, function, purpose) in [
            ("is_wellformed", "wellformed", "Whether the inputs keep the scheme's further rules."),
            ("verify_one", "verify", "The definition of a valid signature."),
        ] {
            let input = |variable: &str| {
                self.layout.inputs.contains_key(variable).then(|| self.input(variable))
            };
            let result = self.own_call(function, &input).unwrap_or_else(|| name("True"));
            self.add(Label::ForDriver(label), purpose, &[INPUTS], vec![Statement::Output(result)])?;
        }
        Ok(())
    }
}
