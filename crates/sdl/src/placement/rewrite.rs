//! Writes the functions and equations for their new groups. No line moves: a second copy of a
//! statement joins the first after a `;`.

use std::collections::HashMap;

use super::colouring::Side;
use super::edits::Edits;
use super::graph::Graph;
use super::marks::{self, Mark, Site};
use super::names::Names;
use super::shapes::Node;
use crate::{Diagnostic, Result, Span, Type};

struct Writer<'a, 'n> {
    graph: &'a Graph<'a>,
    sides: &'a [Side],
    names: &'a mut Names<'n>,
    text: &'a str,
    /// While an assignment is written twice, the statements that must go before it.
    preamble: Option<String>,
    /// The variables that those set, by the start of what they stand for.
    hoisted: HashMap<usize, String>,
    /// For each tuple, the positions of the members that have copies.
    copied_members: HashMap<Node, Vec<usize>>,
}

pub(super) fn rewrite(
    graph: &Graph,
    sides: &[Side],
    names: &mut Names,
    edits: &mut Edits,
) -> Result<()> {
    let mut writer = Writer {
        graph,
        sides,
        names,
        text: &graph.scheme.source.text,
        preamble: None,
        hoisted: HashMap::new(),
        copied_members: HashMap::new(),
    };
    let mut marks = marks::sorted(&graph.flow.marks);
    marks.retain(|mark| writer.matters(mark));
    let mut rest = &marks[..];
    while let Some((mark, inner)) = take_outermost(&mut rest) {
        edits.replace(mark.span, writer.site(mark, inner, Type::G1)?);
    }
    Ok(())
}

/// The first mark, and those within it.
fn take_outermost<'m>(marks: &mut &'m [Mark]) -> Option<(&'m Mark, &'m [Mark])> {
    let (first, rest) = marks.split_first()?;
    let inner;
    (inner, *marks) = rest.split_at(rest.partition_point(|mark| mark.span.start < first.span.end));
    Some((first, inner))
}

impl Writer<'_, '_> {
    fn matters(&self, mark: &Mark) -> bool {
        let is_copied = self.sides[mark.node] == Side::Both;
        match mark.site {
            // A list has a twin as a whole, and only a tuple holds both copies of a member.
            Site::Listed { tuple: Some(tuple) } => is_copied && self.is_tuple(tuple),
            Site::Position { tuple, .. } => self.is_tuple(tuple),
            Site::Label(_) => true,
            _ => is_copied,
        }
    }

    fn is_tuple(&self, node: Node) -> bool {
        self.graph.shapes.is_tuple(node) && self.graph.shapes.depth(node) == 0
    }

    /// A value's group, while the `copy` of those that have two is written.
    fn group(&self, node: Node, copy: Type) -> Type {
        if let Side::One(group) = self.sides[node] { group } else { copy }
    }

    fn range(&mut self, span: Span, mut marks: &[Mark], copy: Type) -> Result<String> {
        let (mut result, mut done) = (String::new(), span.start);
        while let Some((mark, inner)) = take_outermost(&mut marks) {
            if mark.span.start >= done && mark.span.end <= span.end {
                result.push_str(&self.text[done..mark.span.start]);
                result.push_str(&self.site(mark, inner, copy)?);
                done = mark.span.end;
            }
        }
        Ok(result + &self.text[done..span.end])
    }

    fn site(&mut self, mark: &Mark, inner: &[Mark], copy: Type) -> Result<String> {
        let Mark { span, site, node } = *mark;
        let written = &self.text[span.start..span.end];
        Ok(match site {
            Site::Label(_) => self.group(node, copy).name().into(),
            Site::Name { user } if self.group(user, copy) == Type::G2 => self.names.twin(written),
            Site::Name { .. } => written.into(),
            Site::Position { tuple, position, user } => {
                let is_twin = self.sides[node] == Side::Both && self.group(user, copy) == Type::G2;
                match self.copies_before(tuple, position) + usize::from(is_twin) {
                    0 => written.into(),
                    shift => position.saturating_add(shift).to_string(),
                }
            }
            Site::Listed { .. } => {
                let first = self.range(span, inner, Type::G1)?;
                format!("{first}, {}", self.range(span, inner, Type::G2)?)
            }
            Site::Assignment { parts: [target, value] } => {
                self.preamble = Some(String::new());
                let target = self.range(target, inner, Type::G2)?;
                let value = self.range(value, inner, Type::G2)?;
                let first = self.range(span, inner, Type::G1)?;
                format!("{}{target} := {value}; {first}", self.preamble.take().unwrap_or_default())
            }
            Site::Common { is_random: false, is_in_fold }
                if is_in_fold || self.preamble.is_none() =>
            {
                self.range(span, inner, Type::G1)?
            }
            Site::Common { is_in_fold, .. } => {
                self.hoist(span, is_in_fold, "common", |writer| {
                    writer.range(span, inner, Type::G1)
                })?
            }
            Site::Draw { is_in_fold } => {
                let log = self.hoist(span, is_in_fold, "log", |_| Ok("random(ZR)".into()))?;
                format!("(generator({copy}) ^ {log})")
            }
        })
    }

    fn copies_before(&mut self, tuple: Node, position: usize) -> usize {
        let (shapes, sides) = (&self.graph.shapes, self.sides);
        let copied = self.copied_members.entry(shapes.core(tuple)).or_insert_with(|| {
            let members = shapes.members(tuple).iter();
            members.filter(|(_, member)| sides[**member] == Side::Both).map(|(at, _)| *at).collect()
        });
        copied.partition_point(|&at| at < position)
    }

    /// A variable for a value that is computed once, before both copies.
    fn hoist(
        &mut self,
        span: Span,
        is_in_fold: bool,
        stem: &'static str,
        value: impl FnOnce(&mut Self) -> Result<String>,
    ) -> Result<String> {
        if let Some(name) = self.hoisted.get(&span.start) {
            return Ok(name.clone());
        }
        if is_in_fold || self.preamble.is_none() {
            let message = "this may be random, and both copies of an element need one value of it";
            return Err(Diagnostic::error(span, message)
                .help("assign it to a variable first, or to a list in a `for` block"));
        }
        let (value, name) = (value(self)?, self.names.fresh(stem));
        self.preamble.get_or_insert_default().push_str(&format!("{name} := {value}; "));
        self.hoisted.insert(span.start, name.clone());
        Ok(name)
    }
}
