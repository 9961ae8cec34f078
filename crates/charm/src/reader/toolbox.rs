//! Charm's functions, and the methods of its group, of texts and of dictionaries.

use sigsieve_sdl::{Result, Span, Type};

use super::calls::Keywords;
use super::value::{Contents, Shape, Value};
use super::vectors::Vector;
use super::walks::{Part, Walk};
use super::{Reader, not_understood};
use crate::program::{Op, Term};
use crate::quoting::plain;

/// The arguments of a function with these parameters, each of which may be left out.
fn by_name<'a, const N: usize>(
    names: [&str; N],
    arguments: Vec<Value<'a>>,
    keywords: Keywords<'a>,
    span: Span,
) -> Result<[Option<Value<'a>>; N]> {
    let mut values = [const { None }; N];
    let named = keywords
        .into_iter()
        .map(|(name, value)| (names.iter().position(|&known| known == name).unwrap_or(N), value));
    for (place, value) in arguments.into_iter().enumerate().chain(named) {
        if values.get_mut(place).is_none_or(|slot| slot.replace(value).is_some()) {
            return not_understood(span, "a call with these arguments");
        }
    }
    Ok(values)
}

fn group(ty: Option<Value<'_>>, span: Span) -> Result<Type> {
    match ty {
        None => Ok(Type::Zr),
        Some(Value::Type(ty)) => Ok(ty),
        Some(_) => not_understood(span, "a type other than ZR, G1, G2 and GT"),
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn toolbox(
        &mut self,
        name: &str,
        arguments: Vec<Value<'a>>,
        keywords: Keywords<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        match (name, &arguments[..]) {
            ("PairingGroup", _) => Ok(Value::Group),
            ("Waters", [Value::Group, ..]) => {
                let [_, count, width, _] =
                    by_name(["group", "length", "bits", "hash_func"], arguments, keywords, span)?;
                let mut number = |given: Option<_>, usual: i128| {
                    given.map_or(Ok(usual.into()), |given| self.count(given, span))
                };
                Ok(Value::Chunker(number(count, 8)?, number(width, 32)?))
            }
            _ if !keywords.is_empty() => {
                not_understood(span, &format!("a keyword argument of `{name}`"))
            }
            ("pair", [left, right]) => {
                let operands = [self.term(left.clone(), span)?, self.term(right.clone(), span)?];
                Ok(Value::Term(Op::Pair.of(operands, span)))
            }
            ("objectToBytes", [value, Value::Group]) => self.encoded(value.clone(), span),
            ("dotprod", [first, skipped, count, function, vectors @ ..]) => {
                let walk = Walk::range(0.into(), self.count(count.clone(), span)?);
                self.dotprod(
                    (first.clone(), Some(skipped.clone())),
                    &walk,
                    (function, vectors),
                    span,
                )
            }
            ("dotprod2", [walked, function, vectors @ ..]) => {
                let walk = self.walk(walked.clone(), span)?;
                self.dotprod((Value::number(1, span), None), &walk, (function, vectors), span)
            }
            _ => not_understood(span, &format!("this use of `{name}`")),
        }
    }

    pub(super) fn method(
        &mut self,
        receiver: Value<'a>,
        name: &str,
        arguments: Vec<Value<'a>>,
        keywords: Keywords<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        let mut entries =
            |part| self.entries(receiver.clone(), part, span).map(|walk| Value::Walk(walk.into()));
        match (&receiver, name, &arguments[..], keywords.is_empty()) {
            (Value::Group, ..) => self.of_group(name, arguments, keywords, span),
            (_, "keys", [], true) => entries(Part::Keys),
            (_, "values", [], true) => entries(Part::Values),
            (_, "items", [], true) => entries(Part::Items),
            (Value::Chunker(count, width), "hash", [text], true) => {
                let sizes = [count, width].map(|size| Op::Number(size.clone()).of([], span));
                let operands: Vec<_> =
                    [self.term(text.clone(), span)?].into_iter().chain(sizes).collect();
                let chunks = self.bind(Op::Chunks.of(operands, span), None);
                self.program[chunks].is_list = true;
                let (columns, extent) =
                    (Some(Value::Term(Term::read(chunks, span))), Some((0.into(), count.clone())));
                Ok(self.view(
                    Shape::List,
                    Contents::Vector(Vector { columns, extent, ..Vector::default() }),
                ))
            }
            (_, "encode", [], true) => self.encoded(receiver, span),
            (_, "encode", [Value::Text(encoding)], true) if super::texts::is_utf8(encoding) => {
                self.encoded(receiver, span)
            }
            (Value::Text(_) | Value::Term(_), "join", [parts], true) => {
                self.joined(receiver, parts.clone(), span)
            }
            (Value::Text(format), "format", _, true) => {
                self.filled(format, "{}", &['{', '}'], arguments, span)
            }
            _ => not_understood(
                span,
                &format!("the method `{}` of {}", plain(name), receiver.describe()),
            ),
        }
    }

    fn of_group(
        &mut self,
        name: &str,
        arguments: Vec<Value<'a>>,
        keywords: Keywords<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        let term = match (name, &arguments[..]) {
            ("random", _) => {
                let [ty, count] = by_name(["_type", "count"], arguments, keywords, span)?;
                let ty = group(ty, span)?;
                let count = count
                    .map(|count| self.count(count, span).and_then(|count| self.fixed(&count, span)))
                    .transpose()?;
                let count = count.unwrap_or(1).clamp(1, 1 << 30) as usize;
                self.budget.spend(count, span)?;
                // A draw gets a variable at once, so that nothing can repeat it.
                let mut draws: Vec<_> = (0..count)
                    .map(|_| self.stable(Value::Term(Op::Random(ty).of([], span)), None))
                    .collect();
                return if count == 1 {
                    Ok(draws.remove(0))
                } else {
                    self.sequence(Shape::Tuple, draws, span)
                };
            }
            ("hash", _) => match by_name(["args", "type"], arguments, keywords, span)? {
                [Some(input), ty] => {
                    Op::Hash(group(ty, span)?).of([self.hashed(input, span)?], span)
                }
                _ => return not_understood(span, "a hash of nothing"),
            },
            ("init", _) => {
                let [ty, value] = by_name(["type", "value"], arguments, keywords, span)?;
                match (group(ty, span)?, value.map(|value| self.term(value, span)).transpose()?) {
                    (ty, None) => Op::Identity(ty).of([], span),
                    (Type::Zr, Some(number)) => Op::Scalar.of([number], span),
                    (ty, Some(one)) if one.as_constant() == Some(1) => {
                        Op::Identity(ty).of([], span)
                    }
                    _ => {
                        return not_understood(
                            span,
                            "a group element that is made of a number other than 1",
                        );
                    }
                }
            }
            ("serialize", [value]) if keywords.is_empty() => {
                return self.encoded(value.clone(), span);
            }
            ("ismember", [value]) if keywords.is_empty() => {
                Op::IsMember.of([self.term(value.clone(), span)?], span)
            }
            ("pair_prod", [left, right]) if keywords.is_empty() => {
                let sides = vec![self.walk(left.clone(), span)?, self.walk(right.clone(), span)?];
                if self.value_of(&sides[0].rounds().minus(&sides[1].rounds())) != Some(0) {
                    return not_understood(
                        span,
                        "a product of pairings of lists of different lengths",
                    );
                }
                let pairs = self.zip(sides, span)?;
                return self.fold(
                    &pairs,
                    Value::number(1, span),
                    "product",
                    span,
                    &mut |reader, product, pair| {
                        let pair = reader.all_members(pair, span)?;
                        let factor = reader.toolbox("pair", pair, Vec::new(), span)?;
                        reader.binary(python_ast::Operator::Mult, [product, factor], [span; 2])
                    },
                );
            }
            _ => {
                return not_understood(span, &format!("this use of the group's `{}`", plain(name)));
            }
        };
        Ok(Value::Term(term))
    }
}
