//! The type `G`, which a symmetric file may write for its one source group.

use super::{Expr, File, Kind, Statement, each_expression_mut};

fn rename(word: Option<&mut Expr>) {
    if let Some(word) = word.filter(|word| word.as_word() == Some("G")) {
        *word = Expr::name("G1", word.span);
    }
}

impl File {
    /// Reads `G` as `G1` wherever only a type can stand, if the setting is symmetric.
    pub(crate) fn name_the_one_group(&mut self) {
        let setting = self.top.iter().rev().find_map(|statement| match statement {
            Statement::Assign(key, value) if key.as_word() == Some("setting") => value.as_word(),
            _ => None,
        });
        if setting != Some("symmetric") {
            return;
        }
        for statement in &mut self.types {
            match statement {
                Statement::Assign(_, Expr { kind: Kind::Call(_, members), .. }) => {
                    rename(members.first_mut())
                }
                Statement::Assign(_, value) => rename(Some(value)),
                _ => {}
            }
        }
        let bodies = self.functions.iter_mut().map(|function| &mut function.body);
        for block in bodies.chain([&mut self.top, &mut self.precompute]) {
            each_expression_mut(block, &mut |expression| {
                if let Kind::Call(name, arguments) = &mut expression.kind {
                    match &**name {
                        "H" => rename(arguments.get_mut(1)),
                        "random" | "init" | "generator" => rename(arguments.first_mut()),
                        _ => {}
                    }
                }
            });
        }
    }
}
