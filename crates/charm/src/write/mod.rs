//! Writes the SDL, with the place in Python that each line comes from.

mod terms;

use sigsieve_sdl::{Span, Type};

use crate::names::identifier;
use crate::program::{Function, Op, Ring, Stage, Statement, Var};
use crate::quoting::plain;
use crate::{Role, Scheme};

struct Writer<'a> {
    scheme: &'a Scheme,
    text: String,
    origins: Vec<Span>,
    depth: usize,
}

pub(crate) fn sdl(scheme: &Scheme) -> (String, Vec<Span>) {
    let mut writer = Writer { scheme, text: String::new(), origins: Vec::new(), depth: 0 };
    writer.heading();
    writer.interface();
    let program = &scheme.program;
    let is_wanted = |function: &Function| program.can_sign || function.stage == Stage::Verify;
    for (place, helper) in
        program.helpers.iter().enumerate().filter(|(_, helper)| is_wanted(helper))
    {
        writer.function(&writer.helper_name(place), helper);
    }
    for function in program.functions.iter().filter(|function| is_wanted(function)) {
        writer.function(function.stage.name(), function);
    }
    (writer.text, writer.origins)
}

/// The type of an input, as the block `types` has it.
pub(crate) fn declaration(scheme: &Scheme, input: Var) -> String {
    let (variable, ty) =
        (&scheme.program[input], scheme.types.of_variable(input).unwrap_or(Type::Str));
    match &variable.length {
        Some(length) => format!("list{{{ty}, {}}}", terms::sum(&scheme.names, length, " ")),
        None if variable.is_list => format!("list{{{ty}}}"),
        None => ty.to_string(),
    }
}

impl Writer<'_> {
    fn line(&mut self, text: impl AsRef<str>, origin: Span) {
        self.text += &"  ".repeat(self.depth);
        self.text += text.as_ref();
        self.text.push('\n');
        self.origins.push(origin);
    }

    fn setting(&mut self, text: impl AsRef<str>) {
        self.line(text, Span::default());
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    fn section(&mut self, kind: &str, origin: Span, write: impl FnOnce(&mut Self)) {
        self.setting("");
        self.line(format!("BEGIN :: {kind}"), origin);
        self.indented(write);
        self.line(format!("END :: {kind}"), origin);
    }

    fn list(&self, variables: impl IntoIterator<Item = Var>) -> String {
        let names: Vec<_> =
            variables.into_iter().map(|variable| &self.scheme.names[variable]).collect();
        if names.is_empty() { "None".into() } else { format!("list{{{}}}", names.join(", ")) }
    }

    /// With its number, it is no function that SDL has or looks for.
    fn helper_name(&self, place: usize) -> String {
        format!("{}_{}", identifier(&self.scheme.program.helpers[place].name), place + 1)
    }

    fn heading(&mut self) {
        let Scheme { program, names, types, roles } = self.scheme;
        let name = identifier(&program.class);
        self.setting(format!("# Imported from the Charm class {name}."));
        self.setting(format!("name := {name}"));
        if roles.has_authority && program.can_sign {
            self.setting(format!("authority := '{name}'"));
        }
        if types.is_symmetric {
            self.setting("setting := symmetric");
        }
        if program.sizes().next().is_some() {
            self.setting(
                "# Other numbers may follow from these. To change one, import again with --size.",
            );
        }
        for (size, value) in program.sizes() {
            self.line(format!("{} := {value}", &names[size]), program[size].span);
        }
    }

    fn interface(&mut self) {
        let scheme @ Scheme { program, names, types, roles } = self.scheme;
        self.section("types", Span::default(), |writer| {
            let is_wanted = |input: &Var| program.can_sign || roles.inputs.contains_key(input);
            for input in program.shared().into_iter().filter(is_wanted) {
                writer.line(
                    format!("{} := {}", &names[input], declaration(scheme, input)),
                    program[input].span,
                );
            }
        });
        self.setting("");
        for role in Role::ALL {
            let has_role = |&(&input, &own): &(&Var, &Role)| {
                own == role || role == Role::Context && roles.is_in_context(input, types)
            };
            let members: Vec<_> =
                roles.inputs.iter().filter(has_role).map(|(&input, _)| input).collect();
            if !members.is_empty() {
                self.setting(format!("{} := {}", role.name(), self.list(members)));
            }
        }
        self.section("count", Span::default(), |writer| {
            if let Some(Ring { size, list }) = program.ring {
                let list = list.map_or("keys", |list| &names[list]);
                writer.line(format!("{} := len({list})", &names[size]), program[size].span);
            }
            writer
                .setting(format!("public_count := {}", if roles.one_signer { "one" } else { "N" }));
        });
    }

    fn function(&mut self, name: &str, function: &Function) {
        self.section(&format!("func:{name}"), function.span, |writer| {
            writer.line(
                format!("input := {}", writer.list(function.inputs.iter().copied())),
                function.span,
            );
            writer.block(&function.body);
        });
    }

    fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        let Scheme { names, types, .. } = self.scheme;
        match statement {
            Statement::Assign(target, indices, value) => {
                let text = self.value(value, types.of_variable(*target));
                self.line(
                    format!("{} := {text}", terms::element(names, *target, indices)),
                    value.span,
                );
            }
            Statement::Append(list, value) => {
                let text = self.value(value, types.of_variable(*list));
                self.line(format!("addToList({}, {text})", &names[*list]), value.span);
            }
            Statement::Output(value) => {
                self.line(format!("output := {}", self.value(value, None)), value.span)
            }
            Statement::Refuse(why, span) => {
                self.line(format!("error('{}')", plain(why).replace('\'', "`")), *span)
            }
            Statement::For { counter, start, end, body, span } => {
                let [start, end] = [start, end].map(|bound| terms::sum(names, bound, " "));
                self.line("BEGIN :: for", *span);
                self.line(format!("for{{{} := {start}, {end}}}", &names[*counter]), *span);
                self.indented(|writer| writer.block(body));
                self.line("END :: for", *span);
            }
            Statement::If(condition, ..) => {
                self.line("BEGIN :: if", condition.span);
                self.branches("if", std::slice::from_ref(statement));
                self.line("END :: if", condition.span);
            }
        }
    }

    fn branches(&mut self, word: &str, block: &[Statement]) {
        match block {
            [] => {}
            [Statement::If(condition, then, otherwise)]
                if then.is_empty() && !otherwise.is_empty() =>
            {
                let opposite = Op::Not.of([condition.clone()], condition.span);
                self.line(format!("{word} {{{}}}", self.value(&opposite, None)), condition.span);
                self.indented(|writer| writer.block(otherwise));
            }
            [Statement::If(condition, then, otherwise)] => {
                self.line(format!("{word} {{{}}}", self.value(condition, None)), condition.span);
                self.indented(|writer| writer.block(then));
                self.branches("elseif", otherwise);
            }
            _ => {
                self.setting("else");
                self.indented(|writer| writer.block(block));
            }
        }
    }
}
