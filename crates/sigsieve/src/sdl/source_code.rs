//! A compiled verifier as source code in another language.

use std::path::Path;

use sigsieve_codegen as codegen;
use sigsieve_sdl::Diagnostic;

use super::{Compiled, faulty};
use crate::{Error, ErrorKind};

/// A language that [`Compiled::source_code`] writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// A crate that uses [`pairing`](crate::pairing).
    Rust,
    /// A module that uses the Python package.
    Python,
    /// A class in C++17 that uses the C library.
    Cpp,
}

/// The files of a generated verifier.
#[derive(Clone, Debug)]
pub struct SourceCode {
    files: Vec<(String, String)>,
    remarks: Vec<String>,
}

impl SourceCode {
    /// The path of each within one folder, and its text. The first says how to build the others.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(path, text)| (&**path, &**text))
    }

    /// Warnings, each of several lines: of signing functions that were left out, for example.
    pub fn remarks(&self) -> Vec<String> {
        self.remarks.clone()
    }
}

impl Compiled {
    /// The scheme's own functions and its batch verifier, as readable source.
    ///
    /// The code is built against the source of sigsieve, which its build file looks for in
    /// `checkout`. The default is the folder that this library was built from.
    ///
    /// ```
    /// let compiled = sigsieve::Compiler::new().scheme("hess").compile()?;
    /// let code = compiled.source_code(sigsieve::Language::Python, None)?;
    /// assert!(code.files().any(|(path, text)| path == "hessBatch.py" && text.contains("def batchverify")));
    /// # Ok::<(), sigsieve::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If this is of several schemes, or a variable of the verifier has no one type.
    pub fn source_code(
        &self,
        language: Language,
        checkout: Option<&Path>,
    ) -> Result<SourceCode, Error> {
        let built_from = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
        let folder = std::path::absolute(checkout.or(built_from).unwrap_or(Path::new(".")));
        let folder = folder.ok().and_then(|folder| folder.into_os_string().into_string().ok());
        let folder =
            folder.filter(|folder| !folder.contains(char::is_control)).ok_or_else(|| {
                Error::new(
                    ErrorKind::Setting,
                    "the path of sigsieve's source must be printable text",
                )
            })?;
        let language = match language {
            Language::Rust => codegen::Language::Rust,
            Language::Python => codegen::Language::Python,
            Language::Cpp => codegen::Language::Cpp,
        };
        let mut code = codegen::generate(&self.0, language, &folder).map_err(faulty)?;
        if !Path::new(&folder).join("crates/sigsieve/Cargo.toml").is_file() {
            let missing = format!(
                "{} looks for sigsieve's source in {folder}, where it is not",
                code.files[0].0
            );
            code.remarks.push(
                Diagnostic::warning(Default::default(), missing)
                    .help("name a clone with --checkout DIR"),
            );
        }
        Ok(SourceCode {
            files: code.files,
            remarks: code.remarks.iter().map(Diagnostic::to_string).collect(),
        })
    }
}
