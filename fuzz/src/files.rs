//! Where files come from and go.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

pub fn of_repository(path: &str) -> String {
    fs::read_to_string(Path::new(REPOSITORY).join(path)).expect(path)
}

/// The texts of all files with this extension in `crates`, `examples` and `tests`.
pub fn all_with(extension: &str) -> Vec<String> {
    let mut open =
        ["crates", "examples", "tests"].map(|top| Path::new(REPOSITORY).join(top)).to_vec();
    let mut texts = Vec::new();
    while let Some(path) = open.pop() {
        if path.is_dir() {
            open.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|own| own == extension) {
            texts.push(fs::read_to_string(path).unwrap());
        }
    }
    texts
}

/// A place that lasts from run to run.
pub fn kept(name: &str) -> PathBuf {
    PathBuf::from(env::var_os("FUZZ_FOLDER").expect("FUZZ_FOLDER names a folder")).join(name)
}

/// A folder that is filled once. Keys are random, and a corpus is of use only with those it grew from.
pub fn fixture(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let folder = kept("fixtures").join(name);
    if !folder.exists() {
        fs::create_dir_all(kept("fixtures")).unwrap();
        let draft = TempDir::new_in(kept("fixtures")).unwrap();
        fill(draft.path());
        fs::rename(draft.keep(), &folder).unwrap();
    }
    folder
}

/// A new folder with these files.
pub fn scratch(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        fs::write(folder.path().join(name), contents).unwrap();
    }
    folder
}
