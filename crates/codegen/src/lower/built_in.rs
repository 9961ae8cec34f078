//! Calls: of the file's functions, and of SDL's own.

use sigsieve_sdl::{Result, Span, Type, syntax};

use super::operators::encoded;
use super::statements::{text, tuple};
use super::variables::{convert, member};
use super::{Mode, Pass, Size};
use crate::refusal;
use crate::tree::{Callee, Expr, Kind, Ty};

fn type_among(name: &syntax::Expr, is_allowed: fn(Type) -> bool) -> Result<Ty> {
    let ty = name.as_word().and_then(Type::named).filter(|&ty| is_allowed(ty));
    ty.map(Ty::One).ok_or_else(|| refusal(name.span, "this is no type that the function takes"))
}

/// The support code flattens lists. Tuples are flattened here.
fn add_part(value: Expr, span: Span, parts: &mut Vec<Expr>) -> Result<()> {
    let mut innermost = &value.ty;
    while let Ty::List(member) = innermost {
        innermost = member;
    }
    match (&value.kind, &value.ty) {
        (Kind::Compound(members), _) => {
            members.iter().try_for_each(|member| add_part(member.clone(), span, parts))?
        }
        (_, Ty::Tuple(members)) if value.root().is_some() => {
            for place in 0..members.len() as i128 {
                add_part(member(value.clone(), Expr::integer(place), span)?, span, parts)?;
            }
        }
        (_, &Ty::INT) => parts.push(convert(value, &Ty::ZR, span)?),
        _ if matches!(innermost, Ty::One(ty) if *ty != Type::Bool) => parts.push(value),
        (_, ty) => {
            return Err(refusal(
                span,
                format!("the bytes of this value of type {ty} cannot be taken"),
            ));
        }
    }
    Ok(())
}

impl Pass<'_, '_> {
    /// A file may supply `concat(list)`, and still use `concat{a, b}`.
    pub(super) fn is_own(&self, name: &str, arguments: &[syntax::Expr]) -> bool {
        !self.mode.is_generated
            && self.unit.scheme.has(name)
            && (name != "concat" || arguments.len() == 1)
    }

    pub(super) fn all(&mut self, arguments: &[syntax::Expr]) -> Result<Vec<Expr>> {
        arguments.iter().map(|argument| self.expression(argument)).collect()
    }

    pub(super) fn call(
        &mut self,
        name: &str,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Result<Expr> {
        if self.is_own(name, arguments) {
            return self.call_own(name, arguments, span);
        }
        let associated = |ty, name| Expr::call(ty, Callee::Associated(name), []);
        Ok(match (name, arguments) {
            ("e", [left, right]) => self.pair(left, right, span)?,
            ("H", [input, ty, tag @ ..]) if tag.len() <= 1 => {
                let ty = type_among(ty, |ty| (Type::Zr..=Type::G2).contains(&ty))?;
                Expr::call(ty, Callee::Associated("hash"), [self.hashed(input)?, self.tag(tag)?])
            }
            ("random", [ty]) => associated(type_among(ty, |ty| ty >= Type::Zr)?, "random"),
            ("SmallExp", [_]) => {
                associated(Ty::ZR, if self.mode.is_generated { "weight" } else { "random" })
            }
            ("generator", [ty]) => {
                associated(type_among(ty, |ty| ty.partner().is_some())?, "generator")
            }
            ("init", [ty]) if ty.as_word() == Some("list") => {
                Expr::new(Ty::Unknown.nested(1), Kind::Default)
            }
            ("init", [ty]) => Expr::new(type_among(ty, |ty| ty >= Type::Str)?, Kind::Default),
            ("list", members) => match &self.all(members)?[..] {
                [] => Expr::new(Ty::Unknown.nested(1), Kind::Default),
                members if members.iter().any(|member| member.ty != members[0].ty) => {
                    tuple(members.into())
                }
                members => {
                    Expr::new(members[0].ty.clone().nested(1), Kind::Compound(members.into()))
                }
            },
            ("concat", parts) => Expr::call(Ty::STR, Callee::Parts("concat"), self.parts(parts)?),
            ("strconcat", parts) => {
                Expr::call(Ty::STR, Callee::Parts("strconcat"), self.parts(parts)?)
            }
            ("distinct", parts) => {
                Expr::call(Ty::BOOL, Callee::Parts("distinct"), self.parts(parts)?)
            }
            ("stringToInt", [input, count, width, tag @ ..]) if tag.len() <= 1 => {
                let (count, width) = (self.typed(count, &Ty::INT)?, self.typed(width, &Ty::INT)?);
                let arguments = [self.hashed(input)?, count, width, self.tag(tag)?];
                Expr::call(Ty::ZR.nested(1), Callee::Support("string_to_int"), arguments)
            }
            ("intToBits", [number, count]) => {
                let arguments = [self.typed(number, &Ty::ZR)?, self.typed(count, &Ty::INT)?];
                Expr::call(Ty::INT.nested(1), Callee::Support("int_to_bits"), arguments)
            }
            ("ceillog", [base, number]) => self.logarithm(base, number)?,
            ("len", [list]) => match self.expression(list)? {
                list @ Expr { ty: Ty::List(_), .. } => {
                    Expr::call(Ty::INT, Callee::Support("len"), [list])
                }
                Expr { ty: Ty::Tuple(members), kind: Kind::Variable(_) } => {
                    Expr::integer(members.len() as i128)
                }
                _ => return Err(refusal(list.span, "a list is needed here")),
            },
            ("integer", [number]) => match &number.kind {
                syntax::Kind::Product(links) if matches!(links[..], [_, (true, _)]) => {
                    let operands =
                        [self.typed(&links[0].1, &Ty::INT)?, self.typed(&links[1].1, &Ty::INT)?];
                    Expr::call(Ty::INT, Callee::Checked("quotient"), operands)
                }
                _ => self.typed(number, &Ty::INT)?,
            },
            ("scalar", [number]) => self.typed(number, &Ty::ZR)?,
            // The types hold nothing else.
            ("ismember", [element]) if !self.expression(element)?.can_fail() => {
                Expr::new(Ty::BOOL, Kind::Bool(true))
            }
            ("cached", [value]) => self.typed(value, &Ty::One(Type::Gt))?,
            ("ifsame", [_, _, _, _]) => self.if_same(arguments, span)?,
            _ if self.mode.is_generated => self.generated(name, arguments, span)?,
            _ => {
                return Err(refusal(
                    span,
                    format!("there is no function `{name}` that takes these arguments here"),
                ));
            }
        })
    }

    fn call_own(&mut self, name: &str, arguments: &[syntax::Expr], span: Span) -> Result<Expr> {
        let has_none = matches!(arguments, [none] if none.as_word() == Some("None"));
        let arguments = self.all(if has_none { &[] } else { arguments })?;
        let source =
            self.unit.source(name).filter(|source| source.parameters.len() == arguments.len());
        let source = source.ok_or_else(|| {
            refusal(span, format!("`{name}` cannot be called with these arguments"))
        })?;
        let (is_public, has_size) = (self.mode.is_public, !matches!(self.mode.size, Size::Stated));
        let types = arguments.iter().map(|argument| argument.ty.clone());
        let key = (name.to_owned(), types.collect::<Vec<_>>(), [is_public, has_size]);
        if !self.unit.called.contains_key(&key) {
            let size = if has_size { Size::Passed } else { Size::Stated };
            let lowered =
                self.unit.lower(source, &key.1, &Mode { is_public, is_generated: false, size });
            self.unit.called.insert(key.clone(), lowered);
        }
        self.call_number(self.unit.called[&key].clone()?, arguments, span)
    }

    pub(super) fn call_number(
        &mut self,
        number: usize,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let callee = &self.unit.functions[number];
        let arguments = arguments.into_iter().zip(&callee.variables);
        let arguments =
            arguments.map(|(argument, parameter)| convert(argument, &parameter.ty, span));
        let mut arguments = arguments.collect::<Result<Vec<_>>>()?;
        let (output, can_fail) = (callee.output.clone(), callee.can_fail);
        if callee.size_parameter.is_some() {
            arguments.push(self.size());
        }
        Ok(Expr::call(output, Callee::Own { number, can_fail }, arguments))
    }

    fn pair(&mut self, left: &syntax::Expr, right: &syntax::Expr, span: Span) -> Result<Expr> {
        let (left, right) = (self.expression(left)?, self.expression(right)?);
        let arguments = match (&left.ty, &right.ty) {
            (Ty::One(Type::G1), Ty::One(Type::G2)) => [left, right],
            (Ty::One(Type::G2), Ty::One(Type::G1)) => [right, left],
            (left, right) => return Err(refusal(span, format!("this pairs {left} with {right}"))),
        };
        Ok(Expr::call(Ty::One(Type::Gt), Callee::Support("pair"), arguments))
    }

    fn parts(&mut self, texts: &[syntax::Expr]) -> Result<Vec<Expr>> {
        let mut parts = Vec::new();
        texts
            .iter()
            .try_for_each(|text| add_part(self.expression(text)?, text.span, &mut parts))?;
        Ok(parts)
    }

    /// The bytes that a hash is of.
    fn hashed(&mut self, input: &syntax::Expr) -> Result<Expr> {
        let (value, mut parts) = (self.expression(input)?, Vec::new());
        let is_single = matches!(value.ty, Ty::One(_));
        add_part(value, input.span, &mut parts)?;
        Ok(if is_single {
            encoded(parts.remove(0))
        } else {
            Expr::call(Ty::STR, Callee::Parts("concat"), parts)
        })
    }

    fn tag(&self, given: &[syntax::Expr]) -> Result<Expr> {
        let tag = given.first().map_or_else(|| Ok(self.unit.scheme.default_tag()), text)?;
        Ok(Expr::new(Ty::STR, Kind::Text(tag)))
    }

    fn logarithm(&mut self, base: &syntax::Expr, number: &syntax::Expr) -> Result<Expr> {
        let (base, value) = (self.typed(base, &Ty::INT)?, self.expression(number)?);
        self.function.tells_scalars_from_integers |= value.ty == Ty::ZR;
        let value = match value.ty {
            Ty::INT => Expr::call(Ty::ZR, Callee::Checked("positive"), [value]),
            _ => convert(value, &Ty::ZR, number.span)?,
        };
        Ok(Expr::call(Ty::INT, Callee::Checked("ceillog"), [base, value]))
    }

    fn if_same(&mut self, arguments: &[syntax::Expr], span: Span) -> Result<Expr> {
        let ((compared, kind), (choices, ty)) =
            (self.alike(&arguments[..2], Ty::INT)?, self.alike(&arguments[2..], Ty::INT)?);
        if [&kind, &ty].iter().any(|ty| **ty != Ty::ZR && !ty.is_group()) {
            return Err(refusal(
                span,
                "`ifsame` compares and chooses scalars and group elements only",
            ));
        }
        Ok(Expr::call(ty, Callee::Support("if_same"), [compared, choices].concat()))
    }
}
