//! The functions of Python whose meaning is known here, and where Charm keeps its own.

use python_ast::Operator;
use sigsieve_sdl::{Result, Span, Type};

use super::calls::Keywords;
use super::value::{Contents, Key, Shape, Value};
use super::walks::Walk;
use super::{Reader, not_understood};
use crate::program::Op;
use crate::quoting::plain;

const BUILT_IN: [&str; 18] = [
    "all",
    "any",
    "bool",
    "bytes",
    "dict",
    "enumerate",
    "int",
    "len",
    "list",
    "map",
    "print",
    "range",
    "staticmethod",
    "str",
    "sum",
    "super",
    "tuple",
    "zip",
];
const OF_CHARM: [&str; 6] =
    ["pair", "PairingGroup", "objectToBytes", "dotprod", "dotprod2", "Waters"];

/// Its toolbox, under any of the names that it has had, and this project's stand-in. Its schemes are not.
pub(super) fn is_of_charm(module: &str) -> bool {
    let is_within = |package: &&str| {
        module.strip_prefix(package).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    ["charm.toolbox", "charm.core", "charm.pairing", "charm.engine", "toolbox", "sigsieve.pairing"]
        .iter()
        .any(is_within)
}

pub(super) fn is_known_module(module: &str) -> bool {
    is_of_charm(module) || matches!(module, "math" | "functools" | "operator")
}

/// Whether a built-in function can change the file's own names.
pub(super) fn is_reflective(name: &str) -> bool {
    matches!(
        name,
        "exec" | "eval" | "globals" | "locals" | "vars" | "setattr" | "delattr" | "getattr"
    ) || name.starts_with("__")
}

pub(super) fn member<'a>(module: &str, name: &str) -> Option<Value<'a>> {
    let functions: &[&'static str] = match (module, name) {
        ("builtins", "object") => return Some(Value::Foreign("object".into())),
        ("builtins", _) => &BUILT_IN,
        ("math", _) => &["ceil", "floor", "log", "log2", "prod"],
        ("functools", _) => &["reduce"],
        ("operator", _) => &["add", "mul"],
        _ if !is_of_charm(module) => return None,
        (_, "ZR") => return Some(Value::Type(Type::Zr)),
        (_, "G1") => return Some(Value::Type(Type::G1)),
        (_, "G2") => return Some(Value::Type(Type::G2)),
        (_, "GT") => return Some(Value::Type(Type::Gt)),
        _ => &OF_CHARM,
    };
    functions.iter().find(|&&known| known == name).map(|known| Value::Library(known))
}

pub(super) fn imported<'a>(module: &str, name: &str) -> Value<'a> {
    member(module, name)
        .unwrap_or_else(|| Value::Foreign(plain(&format!("{module}.{name}")).into()))
}

impl<'a> Reader<'a, '_> {
    pub(super) fn library(
        &mut self,
        name: &'static str,
        arguments: Vec<Value<'a>>,
        keywords: Keywords<'a>,
        span: Span,
    ) -> Result<Value<'a>> {
        if OF_CHARM.contains(&name) {
            return self.toolbox(name, arguments, keywords, span);
        }
        let walked = |walk| Value::Walk(std::rc::Rc::new(walk));
        let argument = |place: usize| arguments[place].clone();
        match (name, &arguments[..]) {
            ("dict", []) => {
                let member = |(key, value): (&str, _)| {
                    (Key::Text(key.into()), self.stable(value, Some(key)))
                };
                let members = keywords.into_iter().map(member).collect();
                Ok(self.container(Shape::Dictionary, Contents::Known(members)))
            }
            _ if !keywords.is_empty() => {
                not_understood(span, &format!("a keyword argument of `{name}`"))
            }
            ("len", [_]) => {
                self.length(argument(0), span).map(|length| Value::number(length, span))
            }
            ("range", [_]) => Ok(walked(Walk::range(0.into(), self.count(argument(0), span)?))),
            ("range", [_, _]) => Ok(walked(Walk::range(
                self.count(argument(0), span)?,
                self.count(argument(1), span)?,
            ))),
            ("zip", _) => {
                let walks = arguments
                    .into_iter()
                    .map(|walked| self.walk(walked, span))
                    .collect::<Result<_>>()?;
                self.zip(walks, span).map(walked)
            }
            ("enumerate", [_] | [_, _]) => {
                let first = arguments
                    .get(1)
                    .map_or(Ok(0.into()), |first| self.count(first.clone(), span))?;
                let walk = self.walk(argument(0), span)?;
                self.zip(vec![Walk::range(first.clone(), first.plus(&walk.rounds())), walk], span)
                    .map(walked)
            }
            ("list", []) => self.sequence(Shape::List, Vec::new(), span),
            ("list", [_]) => self
                .walk(argument(0), span)
                .and_then(|walk| self.collect(&walk, None, span, &mut |_, item| Ok(item))),
            ("tuple", [_]) => self
                .all_members(argument(0), span)
                .and_then(|members| self.sequence(Shape::Tuple, members, span)),
            ("map", [_, _]) => {
                let walk = self.walk(argument(1), span)?;
                self.collect(&walk, None, span, &mut |reader, item| {
                    reader.call(argument(0), vec![item], span)
                })
            }
            ("all" | "any", [_]) => self.all_or_any(name == "all", argument(0), span),
            ("sum", [_, first @ ..]) if first.len() <= 1 => self.total(
                Operator::Add,
                argument(0),
                first.first().cloned().unwrap_or(Value::number(0, span)),
                span,
            ),
            ("prod", [_]) => self.total(Operator::Mult, argument(0), Value::number(1, span), span),
            ("reduce", [_, _] | [_, _, _]) => {
                self.reduce(argument(0), argument(1), arguments.get(2).cloned(), span)
            }
            ("add", [_, _]) => self.binary(Operator::Add, [0, 1].map(argument), [span; 2]),
            ("mul", [_, _]) => self.binary(Operator::Mult, [0, 1].map(argument), [span; 2]),
            ("bool", [_]) => {
                self.truth_of(argument(0), span).map(|truth| Value::Term(Op::And.of([truth], span)))
            }
            ("str", [_]) => self.spelled(argument(0), span),
            ("bytes", [_, Value::Text(encoding)]) if super::texts::is_utf8(encoding) => {
                self.encoded(argument(0), span)
            }
            ("log2", [_]) => Ok(Value::Logarithm(self.stable_single(argument(0), span)?, 2)),
            ("log", [_, base]) => match base.as_key() {
                Some(Key::Number(base @ 2..)) => {
                    Ok(Value::Logarithm(self.stable_single(argument(0), span)?, base))
                }
                _ => not_understood(span, "a logarithm whose base is no fixed integer"),
            },
            ("ceil", [Value::Logarithm(number, base)]) => {
                Ok(Value::Term(Op::CeilLog(*base).of([number.clone()], span)))
            }
            // Floats of this size divide and round exactly.
            (
                "ceil" | "floor" | "int",
                &[Value::Ratio(dividend @ 0..0x1_0000_0000, divisor @ ..0x1_0000_0000)],
            ) => Ok(Value::number(
                (dividend + if name == "ceil" { divisor - 1 } else { 0 }) / divisor,
                span,
            )),
            ("ceil" | "floor" | "int", [Value::Term(whole)])
                if matches!(whole.op, Op::Number(_) | Op::CeilLog(_)) =>
            {
                Ok(argument(0))
            }
            ("super", &[Value::Class(class), Value::Object(object)]) => {
                Ok(Value::Super(class, object))
            }
            ("super", []) => match self.frame().class.zip(self.frame().object) {
                Some((class, object)) => Ok(Value::Super(class, object)),
                None => not_understood(span, "`super` outside a method"),
            },
            _ => not_understood(span, &format!("this use of `{name}`")),
        }
    }

    pub(super) fn stable_single(
        &mut self,
        value: Value<'a>,
        span: Span,
    ) -> Result<crate::program::Term> {
        self.term(value, span).map(|term| self.stable_term(term, None))
    }
}
