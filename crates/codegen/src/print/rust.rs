//! A crate.

use super::body::Body;
use super::expressions::is_copy;
use super::literals::toml;
use super::{Module, comment, wrap};
use crate::Language::Rust;
use crate::tree::{Function, STRUCTURES, Ty};

const TOP: &str = "
// The names are the scheme's, and so is the shape of its functions.
#![allow(non_snake_case, non_upper_case_globals, unused_assignments, unused_variables)]
#![allow(clippy::style, clippy::complexity, clippy::erasing_op)]

pub mod support;

use std::collections::HashMap;

use support::*;
";

impl Module<'_> {
    pub(super) fn rust(&self) -> Vec<(String, String)> {
        let manifest = format!(
            "[package]\nname = \"{}_batch\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
             [dependencies]\nsigsieve = {{ path = {}, default-features = false }}\n",
            self.stem.to_lowercase(),
            toml(&format!("{}/crates/sigsieve", self.checkout)),
        );
        let mut text = self.heading("// ") + TOP;
        text += &format!("\nconst SCHEME: &[u8] = {};\n", Rust.bytes(&self.unit.scheme.name));
        text += "\n/// The scheme's parameters.\npub mod parameter {\n";
        for (name, value) in self.parameters.values() {
            text += &format!("    pub const {name}: i128 = {value};\n");
        }
        text += "}\n\n/// From so many signatures on, a batch is estimated to be quicker than one by one.\n";
        text += &format!("pub const CROSSOVER: usize = {};\n", self.crossover);
        for (name, purpose) in STRUCTURES {
            let public = if matches!(name, "Key" | "Inputs") { "pub " } else { "" };
            text +=
                &format!("\n/// {purpose}\n#[derive(Clone, Debug)]\n{public}struct {name} {{\n");
            text.extend(
                self.structure(name)
                    .map(|(field, ty)| format!("    {public}{field}: {},\n", Rust.ty(ty))),
            );
            text += "}\n";
        }
        self.functions().for_each(|(name, function)| self.rust_function(name, function, &mut text));
        text += include_str!("../../templates/driver.rs.in");
        vec![
            ("Cargo.toml".into(), manifest),
            ("src/lib.rs".into(), text),
            ("src/support.rs".into(), include_str!("../../templates/support.rs").into()),
        ]
    }

    fn rust_function(&self, name: &str, function: &Function, out: &mut String) {
        let body = Body::new(self, Rust, function);
        let parameter = |number: usize| match (&body.names[number], &function.variables[number].ty)
        {
            (name, &Ty::STR) => format!("{name}: &[u8]"),
            (name, ty) => format!("{name}: {}{}", if is_copy(ty) { "" } else { "&" }, Rust.ty(ty)),
        };
        let parameters: Vec<_> = body.parameters().map(parameter).collect();
        let output = match (function.can_fail, Rust.ty(&function.output)) {
            (true, ty) => format!(" -> Result<{ty}>"),
            (false, _) if function.output == Ty::NOTHING => String::new(),
            (false, ty) => format!(" -> {ty}"),
        };
        out.push('\n');
        comment(function, "// ", 0, out);
        function.purpose.into_iter().for_each(|purpose| wrap::prose(purpose, "/// ", 0, out));
        let public = if function.is_exported { "pub " } else { "" };
        wrap::bracketed(
            &format!("{public}fn {name}({}){output} {{", parameters.join(", ")),
            0,
            out,
        );
        out.extend([&body.finish(), "}\n"]);
    }
}
