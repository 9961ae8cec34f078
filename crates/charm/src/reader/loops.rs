//! Loops and comprehensions. One stays a loop unless its body needs the value of its counter.

use python_ast::{Comprehension, Expr, StmtFor};
use sigsieve_sdl::{Result, Span};

use super::statements::Flow;
use super::value::{Contents, Members, Shape, Value};
use super::variables::{Frame, Scope};
use super::vectors::Vector;
use super::walks::{Item, Walk};
use super::{Reader, not_understood, refuse};
use crate::linear::Linear;
use crate::program::{Kind, Op, Statement};
use crate::quoting::plain;
use crate::syntax::{Effects, span};

/// Makes a value of the item of a round.
pub(super) type Mapping<'f, 'a, 'r> =
    &'f mut dyn FnMut(&mut Reader<'a, 'r>, Value<'a>) -> Result<Value<'a>>;

impl<'a, 'r> Reader<'a, 'r> {
    pub(super) fn is_unrolled(&self, walk: &Walk<'a>, span: Span) -> bool {
        let is_empty = walk.rounds().as_constant().is_some_and(|rounds| rounds <= 0);
        walk.is_known
            || (is_empty || self.lessons.is_unrolled(span))
                && self.can_unroll(&walk.start, &walk.end)
    }

    /// Writes a loop of SDL. Its body gets the item of a round, and the counter.
    pub(super) fn repeat(
        &mut self,
        walk: &Walk<'a>,
        target: Option<&Expr>,
        effects: &Effects<'a>,
        span: Span,
        body: impl FnOnce(&mut Self, Value<'a>, Linear) -> Result<()>,
    ) -> Result<()> {
        let named =
            target.and_then(Expr::as_name_expr).filter(|_| matches!(walk.item, Item::Number(_)));
        let own =
            named.map(|name| plain(&name.id).replace('_', "")).filter(|name| !name.is_empty());
        let is_free = |wish: &String| {
            self.loops.iter().all(|open| self.program[open.0].wish.as_ref() != Some(wish))
        };
        let usual = ["i", "j", "k"]
            .map(String::from)
            .into_iter()
            .chain((4..).map(|depth| format!("i{depth}")));
        let wish = own.into_iter().chain(usual).find(is_free);
        let counter = self.variable(Kind::Counter, wish.as_deref(), span);
        let (start, end) = (walk.start.clone(), walk.end.clone());

        let open = (counter, start.clone(), end.clone());
        let written = self.region(effects, Some(&open), span, |reader| {
            reader.loops.push(open.clone());
            let written = reader.apart(|reader| {
                let item = reader.item(&walk.item, &counter.into(), span)?;
                body(reader, item, counter.into())
            });
            reader.loops.pop();
            written
        });
        if written.is_err() && self.can_unroll(&start, &end) {
            self.lessons.unroll(span);
        }
        self.emit(Statement::For { counter, start, end, body: written?.0, span });
        self.check_unchanged(walk, span)
    }

    pub(super) fn for_loop(
        &mut self,
        StmtFor { target, iter, body, .. }: &'a StmtFor,
    ) -> Result<Flow<'a>> {
        let (walked, place) = (self.evaluate(iter)?, span(&**iter));
        let walk = self.walk(walked, place)?;
        if self.is_unrolled(&walk, place) {
            for counter in self.counters(&walk, place)? {
                let item = self.item(&walk.item, &counter.into(), place)?;
                self.assign_round(target, item)?;
                match self.round(body)? {
                    Flow::Next => self.check_unchanged(&walk, place)?,
                    left => return Ok(left),
                }
            }
            return Ok(Flow::Next);
        }
        let mut effects = Effects::of(body);
        for name in Effects::of_expression(target).assigned {
            effects.assigned.insert(name);
            self.locals().entry(name).and_modify(|old| *old = Value::Nothing);
        }
        self.repeat(&walk, Some(target), &effects, place, |reader, item, _| {
            reader.assign_round(target, item)?;
            reader.round(body).map(drop)
        })?;
        Ok(Flow::Next)
    }

    /// The list of what `map` makes of each item.
    pub(super) fn collect(
        &mut self,
        walk: &Walk<'a>,
        target: Option<&Expr>,
        span: Span,
        map: Mapping<'_, 'a, 'r>,
    ) -> Result<Value<'a>> {
        if self.is_unrolled(walk, span) {
            let mut members = Vec::new();
            for counter in self.counters(walk, span)? {
                let member = self
                    .item(&walk.item, &counter.into(), span)
                    .and_then(|item| map(self, item))?;
                members.push(self.stable(member, None));
            }
            self.check_unchanged(walk, span)?;
            return self.sequence(Shape::List, members, span);
        }
        let (extent, home) = (
            Some((0.into(), self.number_of_rounds(walk, span)?)),
            (self.blocks.len() - 1, !self.loops.is_empty()),
        );
        let filling = Vector { growth: Some(Vec::new()), home, ..Vector::default() };
        let (list, place) = (
            self.container(Shape::Dictionary, Contents::Vector(filling)),
            self.containers.len() - 1,
        );
        self.repeat(walk, target, &Effects::default(), span, |reader, item, counter| {
            let member = map(reader, item)?;
            reader.set_element(place, Some(counter.minus(&walk.start)), member, span)
        })?;
        self.containers[place].shape = Shape::List;
        let vector = self.vector(place);
        (vector.extent, vector.growth) = (extent, None);
        Ok(list)
    }

    /// `[member] * count`.
    pub(super) fn repeated(
        &mut self,
        list: Value<'a>,
        count: Value<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        let [member] = &self.all_members(list, span)?[..] else {
            return not_understood(span, "a multiple of a list of other than one member");
        };
        let walk = Walk::range(0.into(), self.count(count, span)?);
        self.collect(&walk, None, span, &mut |_, _| Ok(member.clone()))
    }

    /// A list, or with a `key` a dictionary.
    pub(super) fn comprehension(
        &mut self,
        key: Option<&'a Expr>,
        member: &'a Expr,
        clauses: &'a [Comprehension],
        span: Span,
    ) -> Result<Value<'a>> {
        let scope = Scope { parent: Some(self.frame().scope), ..Scope::default() };
        let frame = Frame { class: self.frame().class, ..Frame::default() };
        self.within(scope, frame, |reader| {
            if let (None, [Comprehension { target, iter, ifs, is_async: false, .. }]) =
                (key, clauses)
                && ifs.is_empty()
            {
                let walk = reader.evaluate(iter).and_then(|walked| reader.walk(walked, span))?;
                return reader.collect(&walk, Some(target), span, &mut |reader, item| {
                    reader.assign(target, item)?;
                    reader.evaluate(member)
                });
            }
            let mut members = Members::new();
            reader.gather(key, member, clauses, &mut members, span)?;
            Ok(reader.container(
                if key.is_some() { Shape::Dictionary } else { Shape::List },
                Contents::Known(members),
            ))
        })
    }

    /// A comprehension with keys, conditions or several loops, which is unrolled.
    fn gather(
        &mut self,
        key: Option<&'a Expr>,
        member: &'a Expr,
        clauses: &'a [Comprehension],
        members: &mut Members<'a>,
        span: Span,
    ) -> Result<()> {
        let Some((clause, inner)) = clauses.split_first() else {
            let key = key
                .map_or(Ok(Value::number(members.len() as i128, span)), |key| self.evaluate(key))?;
            let Some(key) = key.as_key() else {
                return refuse(span, "the keys of this must be known");
            };
            let member = self.evaluate(member)?;
            members.insert(key, self.stable(member, None));
            return Ok(());
        };
        let walked = self.evaluate(&clause.iter)?;
        'items: for item in self.all_members(walked, span)? {
            self.assign(&clause.target, item)?;
            for test in &clause.ifs {
                match self.condition(test)?.op {
                    Op::Truth(true) => {}
                    Op::Truth(false) => continue 'items,
                    _ => {
                        return not_understood(
                            crate::syntax::span(test),
                            "a list whose length depends on values",
                        );
                    }
                }
            }
            self.deeper(span, |reader| reader.gather(key, member, inner, members, span))?;
        }
        Ok(())
    }
}
