//! A module, with AutoBatch's name for it.

use std::collections::HashSet;

use super::body::Body;
use super::literals::toml;
use super::{Module, comment, wrap};
use crate::Language::Python;
use crate::tree::{Function, STRUCTURES};

/// The support code is a module of the package. These are the names that each import can supply.
const IMPORTS: [(&str, &str); 5] = [
    ("collections.abc", "Callable Iterable Mapping Sequence"),
    ("dataclasses", "dataclass"),
    ("typing", "Any Final"),
    (
        "sigsieve.generated",
        "Record Refusal Str Vector Verdict all_of any_of ceillog concat context_count context_elements \
         context_integers context_texts distinct encode every finish int_to_bits integer_power integer_product \
         inverse is_member key_reader message_count message_reader messages_reader packed positive quotient \
         read_g1 read_g2 read_gt read_int read_str read_zr reciprocal require scalar scalar_power scalar_product \
         scalar_sum signature_reader strconcat string_to_int",
    ),
    ("sigsieve.pairing", "G1 G2 GT ZR PairingGroup if_same pair"),
];

fn file_url(path: &str) -> String {
    let escaped = |byte: u8| match byte {
        b'\\' => "/".into(),
        _ if byte.is_ascii_alphanumeric() || b"/:._-".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(escaped).collect::<String>())
}

fn imports(code: &str) -> String {
    let lines = code.lines().filter(|line| !line.trim_start().starts_with(['#', '"']));
    let outside_quotes = lines.flat_map(|line| line.split('"').step_by(2));
    let words: HashSet<_> = outside_quotes
        .flat_map(|text| text.split(|sign: char| !sign.is_alphanumeric() && sign != '_'))
        .collect();
    let mut text = String::new();
    for (module, names) in IMPORTS {
        let used = names
            .split_whitespace()
            .filter(|name| words.contains(name))
            .collect::<Vec<_>>()
            .join(", ");
        text += if module == "sigsieve.generated" { "\n" } else { "" };
        match format!("from {module} import {used}\n") {
            line if line.len() <= wrap::WIDTH => text += &line,
            _ => wrap::bracketed(&format!("from {module} import ({used})"), 0, &mut text),
        }
    }
    text
}

fn docstring(text: &str, out: &mut String) {
    wrap::prose(&format!("\"\"\"{text}\"\"\""), "", 1, out);
}

impl Module<'_> {
    pub(super) fn python(&self) -> Vec<(String, String)> {
        let mut code = String::from(
            "\n# AutoBatch's callers set this. Nothing here reads it.\ngroup: PairingGroup | None = None\n\n",
        );
        code += &format!("SCHEME: Final = {}\n", Python.bytes(&self.unit.scheme.name));
        code.extend(
            self.parameters.values().map(|(name, value)| format!("{name}: Final = {value}\n")),
        );
        code +=
            "# From so many signatures on, a batch is estimated to be quicker than one by one.\n";
        code += &format!("CROSSOVER = {}\n", self.crossover);
        for (name, purpose) in STRUCTURES {
            code += &format!("\n\n@dataclass(frozen=True)\nclass {name}:\n");
            docstring(purpose, &mut code);
            code += if self.fields[name].is_empty() { "" } else { "\n" };
            code.extend(
                self.structure(name).map(|(field, ty)| format!("    {field}: {}\n", Python.ty(ty))),
            );
        }
        self.functions()
            .for_each(|(name, function)| self.python_function(name, function, &mut code));
        code += include_str!("../../templates/driver.py.in");

        let module = format!("{}Batch", self.stem);
        let project = format!(
            "[build-system]\nrequires = [\"setuptools>=61\"]\nbuild-backend = \"setuptools.build_meta\"\n\n\
             [project]\nname = \"{}-batch\"\nversion = \"0.1.0\"\ndependencies = [{}]\n\n\
             [tool.setuptools]\npy-modules = [\"{module}\"]\n",
            self.stem,
            toml(&format!("sigsieve @ {}", file_url(self.checkout))),
        );
        // The first two lines of a module could name an encoding, so users' text starts on the third.
        let top = "# ruff: noqa: E741, E743\n#\n".to_owned()
            + &self.heading("# ")
            + "\nfrom __future__ import annotations\n\n";
        vec![
            ("pyproject.toml".into(), project),
            (format!("{module}.py"), top + &imports(&code) + &code),
        ]
    }

    fn python_function(&self, name: &str, function: &Function, out: &mut String) {
        let body = Body::new(self, Python, function);
        let parameter = |number: usize| {
            format!("{}: {}", body.names[number], Python.ty(&function.variables[number].ty))
        };
        let parameters: Vec<_> = body.parameters().map(parameter).collect();
        out.push_str("\n\n");
        comment(function, "# ", 0, out);
        wrap::bracketed(
            &format!("def {name}({}) -> {}:", parameters.join(", "), Python.ty(&function.output)),
            0,
            out,
        );
        function.purpose.into_iter().for_each(|purpose| docstring(purpose, out));
        out.push_str(&body.finish());
    }
}
