//! Finds and reads the public conformance data, which lives outside the repository.

mod real;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

pub use real::Signed;
pub use serde_json::Value;

/// The folder of vectors: `$SIGSIEVE_VECTORS`, or `../shared/vectors` from the repository's root.
pub struct Vectors(PathBuf);

impl Vectors {
    /// The folder, or `None` and a notice if it is absent. Under `CI=true` its absence is a panic.
    pub fn find() -> Option<Self> {
        let beside = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/vectors");
        let folder = env::var_os("SIGSIEVE_VECTORS").map_or(beside, PathBuf::from);
        if folder.is_dir() {
            return Some(Self(folder));
        }
        skip(&format!("no conformance vectors at {}", folder.display()));
        None
    }

    /// One text file.
    pub fn text(&self, name: impl AsRef<Path>) -> String {
        let path = self.0.join(name);
        fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
    }

    /// One JSON file.
    pub fn json(&self, name: impl AsRef<Path>) -> Value {
        let name = name.as_ref();
        serde_json::from_str(&self.text(name))
            .unwrap_or_else(|error| panic!("{}: {error}", name.display()))
    }

    /// The names and contents of a folder's JSON files, of which there must be `expected`.
    pub fn cases(&self, folder: &str, expected: usize) -> Vec<(String, Value)> {
        let entries = fs::read_dir(self.0.join(folder)).expect(folder);
        let name = |entry: io::Result<fs::DirEntry>| entry.expect(folder).file_name();
        let mut names: Vec<_> = entries.map(name).collect();
        names.sort();
        assert_eq!(names.len(), expected, "cases in {folder}");
        let read = |name| self.json(Path::new(folder).join(name));
        names.iter().map(|name| (name.display().to_string(), read(name))).collect()
    }
}

/// Says that a test cannot run. Under `CI=true` that is a panic.
pub fn skip(problem: &str) {
    assert!(env::var_os("CI").is_none_or(|ci| ci != "true"), "{problem}");
    // The test runner would swallow `eprintln!`.
    writeln!(io::stderr(), "SKIPPED: {problem}").ok();
}

/// The text of a JSON string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

/// The items of a JSON array.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not an array"))
}

/// The bytes of a JSON string of hex, with or without `0x`.
pub fn bytes(value: &Value) -> Vec<u8> {
    const_hex::decode(text(value)).unwrap_or_else(|error| panic!("{value}: {error}"))
}
