//! A class in AutoBatch's manner: named after the scheme, with outputs as trailing references.

use super::body::{Body, is_void};
use super::expressions::is_copy;
use super::{Module, comment, wrap};
use crate::Language::Cpp;
use crate::tree::{Function, STRUCTURES, Ty};

const SUPPORT: &str = "sigsieve_support.hpp";

/// A quoted argument of CMake.
fn cmake(text: &str) -> String {
    let escaped =
        |sign: char| if "\"\\$;".contains(sign) { format!("\\{sign}") } else { sign.into() };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// The return type, and the parameters in their brackets.
fn signature(body: &Body<'_>, is_definition: bool) -> (String, String) {
    let parameter = |number: usize| {
        let (name, ty) = (&body.names[number], &body.function.variables[number].ty);
        let mark = if is_definition { body.unused_mark(number) } else { "" };
        match Cpp.ty(ty) {
            class if *ty == Ty::Named("Indices") => format!("{class}& {name}"),
            class if is_copy(ty) || body.uses[number].is_changed => format!("{mark}{class} {name}"),
            class => format!("{mark}const {class}& {name}"),
        }
    };
    let outputs = body.outputs.iter().map(|(name, ty)| format!("{}& {name}", Cpp.ty(ty)));
    let parameters: Vec<_> = body.parameters().map(parameter).chain(outputs).collect();
    (
        if is_void(body.function) { "void".into() } else { Cpp.ty(&body.function.output) },
        format!("({})", parameters.join(", ")),
    )
}

impl Module<'_> {
    pub(super) fn cpp(&self) -> Vec<(String, String)> {
        let mut taken = self.taken.clone();
        self.parameters.values().for_each(|parameter| taken.reserve(&parameter.0));
        let class = taken.fresh(&(self.stem[..1].to_uppercase() + &self.stem[1..]));
        let file = format!("{}Batch", self.stem);
        let filled = |template: &str| template.replace("@CLASS@", &class).replace("@FILE@", &file);

        let mut source = self.heading("// ")
            + &format!("\n#include \"{file}.h\"\n\nnamespace sigsieve::generated {{\n");
        self.functions()
            .for_each(|(name, function)| self.cpp_function(&class, name, function, &mut source));
        source += &filled(include_str!("../../templates/driver.cpp.in"));
        let build = filled(include_str!("../../templates/CMakeLists.txt.in"))
            .replace("@CHECKOUT@", &cmake(self.checkout));
        vec![
            ("CMakeLists.txt".into(), build),
            (format!("{file}.h"), self.cpp_header(&class)),
            (format!("{file}.cpp"), source + "\n}  // namespace sigsieve::generated\n"),
            (SUPPORT.into(), include_str!("../../templates/sigsieve_support.hpp").into()),
        ]
    }

    fn cpp_header(&self, class: &str) -> String {
        let mut text = format!(
            "// Written by `sigsieve compile`. A function that refuses its arguments throws Refusal.\n\n\
             #pragma once\n\n#include \"{SUPPORT}\"\n\nnamespace sigsieve::generated {{\n\n\
             class {class} {{\npublic:\n    PairingGroup group;\n\n"
        );
        text.extend(self.parameters.values().map(|(name, value)| {
            format!("    static constexpr Int {name} = {};\n", Cpp.integer(*value))
        }));
        text += "    // From so many signatures on, a batch is estimated to be quicker than one by one.\n";
        text += &format!("    static constexpr std::size_t CROSSOVER = {};\n", self.crossover);
        let [public, private] =
            include_str!("../../templates/driver.h.in").split("private:\n").collect::<Vec<_>>()[..]
        else {
            unreachable!("the template has two parts")
        };
        for (structures, is_public, driver) in
            [(&STRUCTURES[..2], true, public), (&STRUCTURES[2..], false, private)]
        {
            text += if is_public { "" } else { "private:" };
            for (name, purpose) in structures {
                text += &format!("\n    // {purpose}\n    struct {name} {{\n");
                text.extend(
                    self.structure(name)
                        .map(|(field, ty)| format!("        {} {field};\n", Cpp.ty(ty))),
                );
                text += "    };\n";
            }
            text += "\n";
            for (name, function) in
                self.functions().filter(|(_, function)| function.is_exported == is_public)
            {
                let (output, parameters) = signature(&Body::new(self, Cpp, function), false);
                function
                    .purpose
                    .into_iter()
                    .filter(|_| is_public)
                    .for_each(|purpose| wrap::prose(purpose, "// ", 1, &mut text));
                wrap::bracketed(&format!("static {output} {name}{parameters};"), 1, &mut text);
            }
            text += driver;
        }
        text + "};\n\n}  // namespace sigsieve::generated\n"
    }

    fn cpp_function(&self, class: &str, name: &str, function: &Function, out: &mut String) {
        let body = Body::new(self, Cpp, function);
        let (output, parameters) = signature(&body, true);
        let is_nested =
            STRUCTURES.iter().any(|structure| function.output == Ty::Named(structure.0));
        out.push('\n');
        comment(function, "// ", 0, out);
        function.purpose.into_iter().for_each(|purpose| wrap::prose(purpose, "// ", 0, out));
        let scope = if is_nested { format!("{class}::") } else { String::new() };
        wrap::bracketed(&format!("{scope}{output} {class}::{name}{parameters} {{"), 0, out);
        out.extend([&body.finish(), "}\n"]);
    }
}
