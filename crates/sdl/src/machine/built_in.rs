//! The functions that every file has.

use super::{Domain, Machine, Run, Val, Value, fault, placed};
use crate::syntax::{Expr, Kind};
use crate::{Diagnostic, Op, Span, Type, limits};

/// Each with how it is called.
const USAGE: [(&str, &str); 22] = [
    ("e", "e(a, b)"),
    ("H", "H(x, ZR), or with a tag H(x, G1, 'TAG')"),
    ("random", "random(ZR)"),
    ("init", "init(G1)"),
    ("generator", "generator(G1)"),
    ("list", "list{a, b}"),
    ("concat", "concat{a, b}"),
    ("strconcat", "strconcat{a, b}"),
    ("stringToInt", "stringToInt(text, chunks, bits), perhaps with a 'TAG'"),
    ("intToBits", "intToBits(x, bits)"),
    ("ceillog", "ceillog(2, x)"),
    ("len", "len(v)"),
    ("integer", "integer(a / b)"),
    ("scalar", "scalar(i)"),
    ("ismember", "ismember(x)"),
    ("SmallExp", "SmallExp(bits)"),
    ("addToList", "addToList(v, x)"),
    ("error", "error('why')"),
    ("distinct", "distinct(texts)"),
    ("ifsame", "ifsame(a, b, then, otherwise)"),
    ("cached", "cached(e(u, pk))"),
    ("sendif", "sendif(element, condition)"),
];

pub(crate) fn is_built_in(name: &str) -> bool {
    USAGE.iter().any(|usage| usage.0 == name)
}

/// The bits of a hash to `Str`.
const HASH_BITS: i128 = 512;
/// A chunk of this many bits is always below the order of the groups.
const CHUNK_BITS: i128 = 254;

fn type_among(name: &Expr, types: &[Type]) -> Run<Type> {
    name.as_word().and_then(Type::named).filter(|ty| types.contains(ty)).ok_or_else(|| {
        let names: Vec<_> = types.iter().map(|ty| ty.name()).collect();
        Diagnostic::error(name.span, format!("expected one of the types {} here", names.join(", ")))
            .into()
    })
}

impl<'a, D: Domain> Machine<'a, '_, D> {
    #[inline(never)]
    pub(super) fn built_in(
        &mut self,
        name: &str,
        arguments: &'a [Expr],
        span: Span,
    ) -> Run<Val<D>> {
        use Type::*;
        match (name, arguments) {
            ("e", [left, right]) => self.pair([left, right], span),
            ("H", [input, ty, tag @ ..]) if tag.len() <= 1 => {
                self.hash(input, type_among(ty, &[Zr, G1, G2])?, tag.first(), span)
            }
            ("random", [ty]) => {
                self.apply(Op::Random(0), type_among(ty, &[Zr, G1, G2, Gt])?, &[], span)
            }
            ("SmallExp", [_]) => self.apply(Op::Random(0), Zr, &[], span),
            ("generator", [ty]) => self.apply(Op::Generator, type_among(ty, &[G1, G2])?, &[], span),
            ("init", [ty]) if ty.as_word() == Some("list") => Ok(Value::from_iter([])),
            ("init", [ty]) if ty.as_word().and_then(Type::named) == Some(Str) => {
                self.apply(Op::Text("".into()), Str, &[], span)
            }
            ("init", [ty]) => match type_among(ty, &[Zr, G1, G2, Gt])? {
                Zr => self.scalar(Value::Int(0), span),
                group => self.apply(Op::Identity, group, &[], span),
            },
            ("list", members) => {
                let list =
                    members.iter().map(|member| self.evaluate(member)).collect::<Run<_>>()?;
                self.check_nesting(&list, 0, span).map(|()| list)
            }
            ("concat", parts) => self.of_parts(Op::Concat, Str, parts, span),
            ("strconcat", parts) => self.of_parts(Op::Join, Str, parts, span),
            ("distinct", parts) => self.of_parts(Op::Distinct, Bool, parts, span),
            ("stringToInt", [text, count, width, tag @ ..]) if tag.len() <= 1 => {
                self.chunks(text, [count, width], tag.first(), span)
            }
            ("intToBits", [number, count]) => self.bits(number, count, span),
            ("ceillog", [base, number]) => self.logarithm(base, number, span),
            ("len", [list]) => Ok(Value::Int(self.list(list)?.len() as i128)),
            ("integer", [number]) => self.integer(number, span),
            ("scalar", [number]) => self.number_as_scalar(number),
            // Nothing else can be decoded or computed.
            ("ismember", [element]) => self.evaluate(element).map(|_| Value::Bool(true)),
            ("cached", [value]) => self
                .typed(value, &[Gt], "an element of GT")
                .and_then(|(value, _)| self.apply(Op::Cached, Gt, &[value], span)),
            ("ifsame", [left, right, then, otherwise]) => {
                self.if_same([left, right], [then, otherwise], span)
            }
            ("sendif", [element, condition]) => self.send_if(element, condition, span),
            ("addToList", [list, member]) if list.as_word().is_some() => self.append(list, member),
            ("error", [Expr { kind: Kind::Text(why), .. }]) => {
                self.refuse_if(Value::Bool(true), why, span).map(|()| Value::Nothing)
            }
            _ => Err(self.misuse(name, span).into()),
        }
    }

    fn misuse(&self, name: &str, span: Span) -> Diagnostic {
        if let Some((_, usage)) = USAGE.iter().find(|usage| usage.0 == name) {
            return Diagnostic::error(span, format!("these are not the arguments of `{name}`"))
                .help(format!("write {usage}"));
        }
        let known = USAGE
            .iter()
            .map(|usage| usage.0)
            .chain(self.description.functions.keys().map(|name| &**name));
        let help = if name == "pair" {
            "the pairing is `e(a, b)`".into()
        } else {
            format!("define it in a block `func:{name}`")
        };
        Diagnostic::error(span, format!("there is no function `{name}`")).suggest(name, known, help)
    }

    #[inline(never)]
    fn pair(&mut self, texts: [&'a Expr; 2], span: Span) -> Run<Val<D>> {
        let (left, right) = (self.evaluate(texts[0])?, self.evaluate(texts[1])?);
        let hint = self.type_of(&right).and_then(Type::partner);
        let (left, left_type) = self.single(left, hint, texts[0].span)?;
        let (right, right_type) = self.single(right, left_type.partner(), texts[1].span)?;
        match (left_type, right_type) {
            (Type::G1, Type::G2) => self.apply(Op::Pair, Type::Gt, &[left, right], span),
            (Type::G2, Type::G1) => self.apply(Op::Pair, Type::Gt, &[right, left], span),
            (Type::G1 | Type::G2, Type::G1 | Type::G2) => Err(self
                .mistyped(texts[1], format!("a pairing takes one element of G1 and one of G2, and both are in {left_type}"))
                .label(texts[0].span, format!("in {left_type} too"))
                .help("move one to the other group, or write `setting := symmetric` to have them placed")
                .into()),
            _ => {
                let (text, ty) = if left_type.partner().is_none() { (texts[0], left_type) } else { (texts[1], right_type) };
                Err(self.mistyped(text, format!("a pairing takes elements of G1 and G2, and this is of type {ty}")).into())
            }
        }
    }

    /// The single values within a value, in order.
    fn flatten(&mut self, value: Val<D>, span: Span, parts: &mut Vec<Val<D>>) -> Run<()> {
        self.deeper(span, |machine| match value {
            Value::List(members) => {
                members.iter().try_for_each(|member| machine.flatten(member.clone(), span, parts))
            }
            single => match machine.single(single, Some(Type::Str), span)? {
                (_, Type::Bool) => fault(span, "a condition has no bytes"),
                (part, _) => machine.scalar(part, span).map(|part| parts.push(part)),
            },
        })
    }

    #[inline(never)]
    fn of_parts(&mut self, op: Op, ty: Type, texts: &'a [Expr], span: Span) -> Run<Val<D>> {
        let mut parts = Vec::new();
        for text in texts {
            let value = self.evaluate(text)?;
            self.flatten(value, text.span, &mut parts)?;
        }
        self.apply(op, ty, &parts, span)
    }

    #[inline(never)]
    fn hash(&mut self, input: &'a Expr, ty: Type, tag: Option<&Expr>, span: Span) -> Run<Val<D>> {
        let tag = match tag {
            None => self.description.default_tag().into(),
            Some(Expr { kind: Kind::Text(tag), .. })
                if (1..=limits::TAG_BYTES).contains(&tag.len()) =>
            {
                tag.as_str().into()
            }
            Some(tag) => {
                return fault(
                    tag.span,
                    format!("a tag is 1 to {} bytes of text in single quotes", limits::TAG_BYTES),
                );
            }
        };
        let (value, mut parts) = (self.evaluate(input)?, Vec::new());
        let is_list = matches!(value, Value::List(_));
        self.flatten(value, input.span, &mut parts)?;
        if is_list {
            parts = vec![self.apply(Op::Concat, Type::Str, &parts, span)?];
        }
        self.apply(Op::Hash(tag), ty, &parts, span)
    }

    #[inline(never)]
    fn chunks(
        &mut self,
        text: &'a Expr,
        sizes: [&'a Expr; 2],
        tag: Option<&Expr>,
        span: Span,
    ) -> Run<Val<D>> {
        let (count, width) =
            (self.known(sizes[0], "the number of chunks")?, self.known(sizes[1], "their width")?);
        if !(1..=CHUNK_BITS).contains(&width) || !(1..=HASH_BITS / width).contains(&count) {
            return fault(
                span,
                format!("chunks have 1 to {CHUNK_BITS} bits each, and at most {HASH_BITS} in all"),
            );
        }
        let hash = [self.hash(text, Type::Str, tag, span)?];
        (0..count as u16)
            .map(|index| {
                self.apply(Op::Chunk { index, width: width as u16 }, Type::Zr, &hash, span)
            })
            .collect()
    }

    fn number_as_scalar(&mut self, number: &'a Expr) -> Run<Val<D>> {
        let (value, _) = self.typed(number, &[Type::Zr, Type::Int], "a number")?;
        self.scalar(value, number.span)
    }

    #[inline(never)]
    fn bits(&mut self, number: &'a Expr, count: &'a Expr, span: Span) -> Run<Val<D>> {
        let (number, count) =
            ([self.number_as_scalar(number)?], self.known(count, "the number of bits")?);
        if !(1..=256).contains(&count) {
            return fault(span, "a number has 1 to 256 bits");
        }
        (0..count as u16)
            .rev()
            .map(|bit| self.apply(Op::Bit(bit), Type::Int, &number, span))
            .collect()
    }

    #[inline(never)]
    fn logarithm(&mut self, base: &'a Expr, number: &'a Expr, span: Span) -> Run<Val<D>> {
        let Ok(radix @ 2..) = u64::try_from(self.known(base, "the base")?) else {
            return fault(
                base.span,
                "the base of a logarithm is at least 2, and has at most 64 bits",
            );
        };
        let (number, ty) = self.typed(number, &[Type::Zr, Type::Int], "a number")?;
        let one = if ty == Type::Zr { self.scalar(Value::Int(1), span)? } else { Value::Int(1) };
        let is_undefined = self.apply(Op::Less, Type::Bool, &[number.clone(), one], span)?;
        self.refuse_if(is_undefined, "a logarithm's argument is below 1", span)?;
        if let Value::Int(number @ 1..) = number {
            return Ok(Value::Int(
                (number - 1).checked_ilog(radix.into()).map_or(0, |floor| floor + 1).into(),
            ));
        }
        let number = self.scalar(number, span)?;
        self.apply(Op::CeilLog(radix), Type::Int, &[number], span)
    }

    /// Only here is a quotient of `Int`s an `Int`. Elsewhere it is a `ZR`.
    #[inline(never)]
    fn integer(&mut self, number: &'a Expr, span: Span) -> Run<Val<D>> {
        let mut integer = |text| {
            Ok::<_, super::Stop>(self.typed(text, &[Type::Int], "an Int, or a quotient of two,")?.0)
        };
        let operands = match &number.kind {
            Kind::Product(links) if matches!(links[..], [_, (true, _)]) => {
                [integer(&links[0].1)?, integer(&links[1].1)?]
            }
            _ => return integer(number),
        };
        let is_zero =
            self.apply(Op::Equal, Type::Bool, &[operands[1].clone(), Value::Int(0)], span)?;
        self.refuse_if(is_zero, "a divisor is zero", span)?;
        self.apply(Op::Quotient, Type::Int, &operands, span)
    }

    #[inline(never)]
    fn if_same(
        &mut self,
        compared: [&'a Expr; 2],
        choices: [&'a Expr; 2],
        span: Span,
    ) -> Run<Val<D>> {
        let ((compared, kind), (choices, ty)) = (self.alike(compared)?, self.alike(choices)?);
        if kind.min(ty) < Type::Zr {
            return fault(span, "`ifsame` compares and chooses scalars and group elements only");
        }
        self.apply(Op::IfSame, ty, &[compared, choices].concat(), span)
    }

    #[inline(never)]
    fn send_if(&mut self, element: &'a Expr, condition: &'a Expr, span: Span) -> Run<Val<D>> {
        let (element, _) =
            self.typed(element, &[Type::G1, Type::G2, Type::Gt], "a group element")?;
        let condition = self.condition(condition)?;
        if !matches!(self.path, Value::Bool(true)) {
            return fault(
                span,
                "`sendif` cannot stand where a record's values decide whether it runs",
            );
        }
        placed(span, self.domain.send_if(&element, &condition)).map(|()| Value::Nothing)
    }

    #[inline(never)]
    fn append(&mut self, list: &'a Expr, member: &'a Expr) -> Run<Val<D>> {
        let (end, member) = (self.list(list)?.len() as u32, self.evaluate(member)?);
        self.store(list.as_word().expect("a plain name"), &[end], member, list.span)
            .map(|()| Value::Nothing)
    }
}
