//! The built program, as a user runs it.

mod bench_group;
mod charm;
mod compile;
mod ecdsa;
mod files;
mod group;
mod help;
mod presets;
mod sample;
mod sdl_schemes;
#[cfg(unix)]
mod service;
mod signing;
mod verify;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run the program in.
struct Desk(TempDir);

#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The program with these space-separated arguments, reading `input`.
    fn command(&self, arguments: &str, input: impl AsRef<[u8]>) -> Command {
        self.write("stdin", input);
        let mut command = Command::new(env!("CARGO_BIN_EXE_sigsieve"));
        command
            .args(arguments.split(' '))
            .current_dir(&self.0)
            .stdin(File::open(self.path("stdin")).unwrap());
        command
    }

    fn run(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        Ran::of(&mut self.command(arguments, input))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    fn output(&self, arguments: &str, input: impl AsRef<[u8]>) -> String {
        let ran = self.run(arguments, input);
        assert_eq!(ran.status, 0, "{arguments}: {ran:?}");
        ran.out
    }

    /// Checks that a command cannot do its job, prints no result, and names the cause.
    #[track_caller]
    fn refuses(&self, arguments: &str, input: impl AsRef<[u8]>, cause: &str) -> String {
        let ran = self.run(arguments, input);
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.contains(cause),
            "{arguments}: {ran:?}"
        );
        ran.err
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
