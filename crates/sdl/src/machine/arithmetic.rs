//! The operators, and their rules of types.

use super::{Domain, Machine, Run, Val, Value, fault};
use crate::syntax::{Comparison, Expr, Fold, Range};
use crate::{Op, Span, Type, limits};

/// An operand's value, whether it is subtracted or divides, and its text.
pub(super) struct Operand<'a, A> {
    value: Value<A>,
    is_inverse: bool,
    text: &'a Expr,
}

type Operands<'a, D> = Vec<Operand<'a, <D as Domain>::Atom>>;

impl<'a, D: Domain> Machine<'a, '_, D> {
    fn operand(&mut self, is_inverse: bool, text: &'a Expr) -> Run<Operand<'a, D::Atom>> {
        Ok(Operand { value: self.evaluate(text)?, is_inverse, text })
    }

    #[inline(never)]
    pub(super) fn chain(
        &mut self,
        links: &'a [(bool, Expr)],
        combine: impl FnOnce(&mut Self, Operands<'a, D>, Span) -> Run<Val<D>>,
        span: Span,
    ) -> Run<Val<D>> {
        let mut operands = Vec::with_capacity(links.len());
        for (is_inverse, text) in links {
            operands.push(self.operand(*is_inverse, text)?);
        }
        combine(self, operands, span)
    }

    /// Every operand is evaluated, whatever the earlier ones came to.
    #[inline(never)]
    pub(super) fn connect(
        &mut self,
        operands: &'a [Expr],
        combine: impl FnOnce(&mut Self, &[Val<D>], Span) -> Run<Val<D>>,
        span: Span,
    ) -> Run<Val<D>> {
        let conditions: Run<Vec<_>> =
            operands.iter().map(|operand| self.condition(operand)).collect();
        combine(self, &conditions?, span)
    }

    #[inline(never)]
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        range: &'a Range,
        body: &'a Expr,
        span: Span,
    ) -> Run<Val<D>> {
        let rounds = self.range(range)?;
        let operands = self.with_loop_variable(&range.variable, |machine| {
            let round = |index| {
                machine.variables.insert(&range.variable, Value::Int(index));
                let value = if fold == Fold::All {
                    machine.condition(body)
                } else {
                    machine.evaluate(body)
                }?;
                Ok(Operand { value, is_inverse: false, text: body })
            };
            rounds.map(round).collect::<Run<Vec<_>>>()
        })?;
        match fold {
            Fold::Product => self.product(operands, span),
            Fold::Sum => self.sum(operands, span),
            Fold::All => self
                .all(&operands.into_iter().map(|operand| operand.value).collect::<Vec<_>>(), span),
        }
    }

    pub(super) fn scalar(&mut self, number: Val<D>, span: Span) -> Run<Val<D>> {
        match self.type_of(&number) {
            Some(Type::Int) => self.apply(Op::Scalar, Type::Zr, &[number], span),
            _ => Ok(number),
        }
    }

    /// Brings operands to one type, which is at least `least`. An `Int` can become a `ZR`, and 1 is
    /// the identity of any group.
    #[inline(never)]
    fn unify(&mut self, operands: &mut Operands<'a, D>, least: Type) -> Run<Type> {
        let mut known = operands
            .iter()
            .filter_map(|operand| Some((self.type_of(&operand.value)?, operand.text)));
        let leader = known.find(|(ty, _)| *ty != Type::Int);
        let has_unknown = operands.iter().any(|operand| self.type_of(&operand.value).is_none());
        let ty = leader.map_or(if has_unknown { Type::Zr } else { least }, |(ty, _)| ty);
        for Operand { value, text, .. } in operands {
            *value =
                match self.single(std::mem::take(value), leader.map(|(ty, _)| ty), text.span)? {
                    (value, own) if own == ty => value,
                    (value, Type::Int) if ty == Type::Zr => self.scalar(value, text.span)?,
                    (Value::Int(1), _) if ty.is_group() => {
                        self.apply(Op::Identity, ty, &[], text.span)?
                    }
                    (_, own) => {
                        let error = self.mistyped(
                            text,
                            format!(
                                "this is of type {own}, and cannot go with a value of type {ty}"
                            ),
                        );
                        let error = error.label(
                            leader.map_or_else(Span::default, |(_, text)| text.span),
                            format!("of type {ty}"),
                        );
                        let is_scaling = own.min(ty).is_number() && own.max(ty).is_group();
                        return Err(if is_scaling {
                            error.help("groups are multiplicative: `g^x` is a power")
                        } else {
                            error
                        }
                        .into());
                    }
                };
        }
        Ok(ty)
    }

    #[inline(never)]
    pub(super) fn negate(&mut self, operand: &'a Expr, span: Span) -> Run<Val<D>> {
        let (value, ty) = self.typed(
            operand,
            &[Type::Zr, Type::Int],
            "a number (the inverse of an element is `x^-1`)",
        )?;
        self.apply(Op::Negate, ty, &[value], span)
    }

    pub(super) fn sum(&mut self, mut operands: Operands<'a, D>, span: Span) -> Run<Val<D>> {
        let ty = self.unify(&mut operands, Type::Int)?;
        if !ty.is_number() {
            let error = self.mistyped(
                operands[0].text,
                format!("only numbers have sums, and this is of type {ty}"),
            );
            return Err(error.help("groups are multiplicative: use `*` and `/`").into());
        }
        let signed = |Operand { value, is_inverse, .. }| {
            if is_inverse { self.apply(Op::Negate, ty, &[value], span) } else { Ok(value) }
        };
        let terms: Run<Vec<_>> = operands.into_iter().map(signed).collect();
        self.apply(Op::Add, ty, &terms?, span)
    }

    pub(super) fn product(&mut self, mut operands: Operands<'a, D>, span: Span) -> Run<Val<D>> {
        let divides = operands.iter().any(|operand| operand.is_inverse);
        let ty = self.unify(&mut operands, if divides { Type::Zr } else { Type::Int })?;
        if !ty.is_number() && !ty.is_group() {
            return Err(self
                .mistyped(operands[0].text, format!("a value of type {ty} cannot be multiplied"))
                .into());
        }
        let factor = |Operand { value, is_inverse, text }: Operand<'_, _>| {
            if is_inverse { self.invert(value, ty, text.span) } else { Ok(value) }
        };
        let factors: Run<Vec<_>> = operands.into_iter().map(factor).collect();
        self.apply(Op::Multiply, ty, &factors?, span)
    }

    fn is_zero(&mut self, scalar: &Val<D>, span: Span) -> Run<Val<D>> {
        let zero = self.scalar(Value::Int(0), span)?;
        self.apply(Op::Equal, Type::Bool, &[scalar.clone(), zero], span)
    }

    fn invert(&mut self, value: Val<D>, ty: Type, span: Span) -> Run<Val<D>> {
        if ty == Type::Zr {
            let is_zero = self.is_zero(&value, span)?;
            self.refuse_if(is_zero, "a divisor is zero", span)?;
        }
        self.apply(Op::Invert, ty, &[value], span)
    }

    #[inline(never)]
    pub(super) fn power(
        &mut self,
        base_text: &'a Expr,
        exponent: &'a Expr,
        span: Span,
    ) -> Run<Val<D>> {
        let base = self.evaluate(base_text)?;
        let (exponent, exponent_type) =
            self.typed(exponent, &[Type::Zr, Type::Int], "a number as the exponent")?;
        let (base, ty) = self.single(base, None, base_text.span)?;
        match (ty, &exponent) {
            (Type::Bool | Type::Str, _) => {
                Err(self.mistyped(base_text, format!("a value of type {ty} has no powers")).into())
            }
            (Type::Int, &Value::Int(count @ 0..)) if count <= limits::INTEGER_BITS.into() => {
                self.apply(Op::Multiply, ty, &vec![base; count as usize], span)
            }
            // Whether an exponent is known must not decide a type, or the two domains would differ.
            (Type::Int, _)
                if exponent_type == Type::Int && !matches!(exponent, Value::Int(..0)) =>
            {
                fault(
                    span,
                    "a power of an Int needs a small exponent that is known; `scalar(x)` makes a ZR of an Int",
                )
            }
            (Type::Int | Type::Zr, _) => {
                let base = self.scalar(base, span)?;
                if exponent_type == Type::Int {
                    let is_negative =
                        self.apply(Op::Less, Type::Bool, &[exponent.clone(), Value::Int(0)], span)?;
                    let is_zero = self.is_zero(&base, span)?;
                    let is_undefined = self.all(&[is_negative, is_zero], span)?;
                    self.refuse_if(is_undefined, "a divisor is zero", span)?;
                }
                self.apply(Op::Power, Type::Zr, &[base, exponent], span)
            }
            (_, Value::Int(-1)) => self.invert(base, ty, span),
            _ => {
                let exponent = self.scalar(exponent, span)?;
                self.apply(Op::Power, ty, &[base, exponent], span)
            }
        }
    }

    /// The values of two expressions, brought to one type.
    pub(super) fn alike(&mut self, [left, right]: [&'a Expr; 2]) -> Run<([Val<D>; 2], Type)> {
        let mut operands = vec![self.operand(false, left)?, self.operand(false, right)?];
        let ty = self.unify(&mut operands, Type::Int)?;
        Ok(([0, 1].map(|at| std::mem::take(&mut operands[at].value)), ty))
    }

    #[inline(never)]
    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        pair: &'a [Expr; 2],
        span: Span,
    ) -> Run<Val<D>> {
        use Comparison::*;
        let ([left, right], ty) = self.alike(pair.each_ref())?;
        let holds = match (comparison, ty) {
            (Equal | Unequal, Type::Bool) => {
                let (first, second) =
                    if matches!(right, Value::Bool(_)) { (right, left) } else { (left, right) };
                let opposite = self.not(&second, span)?;
                self.apply(Op::Select, ty, &[first, second, opposite], span)?
            }
            (Equal | Unequal, _) => self.apply(Op::Equal, Type::Bool, &[left, right], span)?,
            (_, Type::Bool | Type::G1 | Type::G2 | Type::Gt) => {
                return fault(span, format!("values of type {ty} have no order"));
            }
            (Less | AtLeast, _) => self.apply(Op::Less, Type::Bool, &[left, right], span)?,
            (Greater | AtMost, _) => self.apply(Op::Less, Type::Bool, &[right, left], span)?,
        };
        if matches!(comparison, Unequal | AtLeast | AtMost) {
            self.not(&holds, span)
        } else {
            Ok(holds)
        }
    }
}
