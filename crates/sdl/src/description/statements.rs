//! The meaning of the statements outside functions.

use super::{Declared, Description, Role, Size};
use crate::syntax::{Expr, Kind, Statement, Word};
use crate::{Diagnostic, Result, Type};

const TYPES: [&str; 6] = ["ZR", "G1", "G2", "GT", "Int", "Str"];

fn is_type(value: &Expr) -> bool {
    value.members().first().and_then(Expr::as_word).and_then(Type::named).is_some()
}

impl Description {
    pub(super) fn declare(&mut self, statement: &Statement) -> Result<()> {
        let Statement::Assign(Expr { kind: Kind::Name(name, _), span }, value) = statement else {
            return Err(Diagnostic::error(
                statement.parts().0[0].span,
                "expected `name := type` here",
            ));
        };
        let is_list = value.arguments_of("list").is_some();
        let mut declared =
            Declared { ty: None, is_list, lengths: Vec::new(), span: span.to(value.span) };
        let word = value.members().first().and_then(Expr::as_word);
        match (
            word.and_then(Type::named),
            word.and_then(|word| self.declared.get(word)),
            value.members(),
        ) {
            (Some(ty), _, [_, length @ ..]) if length.len() <= 1 => {
                (declared.ty, declared.lengths) = (Some(ty), length.into())
            }
            (None, Some(row), [_]) => {
                (declared.ty, declared.is_list) = (row.ty, is_list || row.is_list)
            }
            (None, Some(row), [_, length])
                if row.is_list && self.constant(length, None).is_some() =>
            {
                declared.ty = row.ty;
                declared.lengths = [std::slice::from_ref(length), &row.lengths].concat();
            }
            // A tuple's members have their own types, and maps play no part in verification.
            (None, _, [_, _, ..]) => {}
            // Batched files have lists of rows that they never declare. A short name is a mistyped type.
            _ if is_list && word.is_some_and(|word| word.len() > 3) => {}
            _ if word == Some("symmap")
                || word == Some("list")
                || value.arguments_of("symmap").is_some() => {}
            _ => {
                let error = Diagnostic::error(value.span, "there is no such type");
                return Err(error.suggest(
                    word.unwrap_or(""),
                    TYPES,
                    "the types are ZR, G1, G2, GT, Int, Str and lists of them",
                ));
            }
        }
        if declared.lengths.len() > crate::limits::NESTING {
            return Err(Diagnostic::too_deep(value.span));
        }
        self.declared.entry(name.clone()).or_insert(declared);
        Ok(())
    }

    /// Reads parameters, settings and roles. Returns the definitions and equations.
    pub(super) fn take_settings(&mut self, top: Vec<Statement>) -> Result<Vec<Statement>> {
        let mut others = Vec::new();
        for statement in top {
            match &statement {
                Statement::Assign(target, Expr { kind: Kind::Integer(value), .. })
                    if target.as_word().is_some() =>
                {
                    self.parameters.insert(target.to_string(), *value);
                }
                _ => others.push(statement),
            }
        }
        let mut rest = Vec::new();
        for statement in others {
            match &statement {
                Statement::Assign(target, value)
                    if self.setting(target.as_word().unwrap_or(""), value)? => {}
                Statement::Assign(_, value) if is_type(value) => self.declare(&statement)?,
                _ => rest.push(statement),
            }
        }
        Ok(rest)
    }

    /// Whether this was a setting or a role.
    fn setting(&mut self, key: &str, value: &Expr) -> Result<bool> {
        let text = || match &value.kind {
            Kind::Text(text) if !text.contains(char::is_control) => Ok(Some(text.clone())),
            _ => Err(Diagnostic::error(value.span, "expected text in single quotes here")),
        };
        match (key, Role::WORDS.into_iter().find(|(_, word)| *word == key)) {
            ("setting", _) => match value.as_word() {
                Some(word @ ("symmetric" | "asymmetric")) => {
                    self.is_symmetric = word == "symmetric"
                }
                _ => {
                    return Err(Diagnostic::error(
                        value.span,
                        "the setting is `symmetric` or `asymmetric`",
                    ));
                }
            },
            ("name", _) => return Err(Diagnostic::error(value.span, "`name` must start its line")),
            ("about", _) => self.settings.about = text()?,
            ("authority", _) => self.settings.authority = text()?,
            ("aggregates", _) => self.settings.aggregates = text()?,
            ("transform" | "requires", _) => {}
            (_, Some((role, _))) if self.is_count(value) => self.set_count(role, value),
            (_, Some((role, _))) => {
                for member in value.members() {
                    let not_a_name =
                        || Diagnostic::error(member.span, "a role lists the names of inputs");
                    let (name, _) = member.as_name().ok_or_else(not_a_name)?;
                    self.roles.push((role, Word { text: name.into(), span: member.span }));
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn is_count(&self, value: &Expr) -> bool {
        value
            .as_word()
            .is_some_and(|word| matches!(word, "one" | "N") || self.parameters.contains_key(word))
    }

    fn set_count(&mut self, role: Role, count: &Expr) {
        self.shared_roles.extend((count.as_word() != Some("N")).then_some(role));
    }

    pub(super) fn count(&mut self, statement: &Statement) -> Result<()> {
        let Statement::Assign(target, value) = statement else {
            return Err(Diagnostic::error(
                statement.parts().0[0].span,
                "expected `role_count := count` here",
            ));
        };
        let key = target.to_string();
        if let Some([list]) = value.arguments_of("len") {
            if self.size.is_some()
                || !self.parameters.contains_key(&key)
                || list.as_word().is_none()
            {
                return Err(Diagnostic::error(target.span.to(value.span), "records can set one parameter, to the length of one list")
                    .help("write `l := len(keys)` here, and a usual size such as `l := 3` outside all blocks"));
            }
            self.size = Some(Size { parameter: key, list: list.to_string() });
            return Ok(());
        }
        let counts = ["signature_count", "message_count", "public_count"];
        let is_counted = |(_, word): &(Role, &str)| key.strip_suffix("_count") == Some(word);
        let Some((role, _)) = Role::WORDS.into_iter().find(is_counted) else {
            let error = Diagnostic::error(target.span, "there is no such count");
            return Err(error.suggest(
                &key,
                counts,
                format!("the counts are {}", counts.join(", ")),
            ));
        };
        if !self.is_count(value) {
            return Err(Diagnostic::error(
                value.span,
                "a count is `one`, `N` or a parameter such as `l`",
            ));
        }
        self.set_count(role, value);
        Ok(())
    }
}
