//! The compiler, through its public interface. All is one binary, since each costs a link.

mod batched;
mod checker;
mod counts;
mod faults;
mod joined;
mod language;
mod limits;
mod messages;
mod pages;
mod placement;
mod proof;
mod running;
mod signing;
mod toy;

use std::fs;
use std::path::Path;

use sigsieve_sdl::{Compiled, Costs, Description, Diagnostic, Goal, Minimize, Source, catalogue};

/// Names, tags and TeX that would do harm if they were copied.
const HOSTILE: &str = include_str!("../fixtures/hostile.sdl");
/// Every kind of condition and operation.
const MEDLEY: &str = include_str!("../fixtures/medley.sdl");
/// Its only pairing feeds a hash.
const HASHED: &str = "signature := list{S, c}
BEGIN :: types
  S := G1; c := ZR; M := Str
END :: types
BEGIN :: func:verify
  input := list{M, S, c}
  R := e(S, generator(G2))
  output := c == H(concat{M, R}, ZR)
END :: func:verify
";

/// Writes out the fixtures' shorthand, line for line: `func NAME`, `types`, `count`, `precompute`,
/// `latex`, `loop` and `branch` each start a block, and `end` ends the latest.
fn longhand(text: &str) -> String {
    let mut open = Vec::new();
    let line = |line: &str| {
        let block = match line.trim() {
            "end" => return format!("END :: {}\n", open.pop().expect("an open block")),
            kind @ ("types" | "count" | "precompute" | "latex") => kind.into(),
            "loop" => "for".into(),
            "branch" => "if".into(),
            other => match other.strip_prefix("func ") {
                Some(name) => format!("func:{name}"),
                None => return format!("{line}\n"),
            },
        };
        open.push(block.clone());
        format!("BEGIN :: {block}\n")
    };
    text.lines().map(line).collect()
}

fn try_read(text: &str) -> Result<Description, Diagnostic> {
    Description::read(Source::new("test.sdl", &longhand(text)))
}

#[track_caller]
fn read(text: &str) -> Description {
    try_read(text).unwrap_or_else(|error| panic!("{error}"))
}

fn goal(minimize: Minimize, batch_size: u32) -> Goal {
    Goal { batch_size, minimize, costs: Costs::default() }
}

fn compile_for(minimize: Minimize, texts: &[&str]) -> Compiled {
    Compiled::new(texts.iter().map(|text| read(text)).collect(), goal(minimize, 100))
        .unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn error_of(text: &str) -> Diagnostic {
    let compiled =
        try_read(text).and_then(|scheme| Compiled::new(vec![scheme], goal(Minimize::Time, 100)));
    compiled.err().unwrap_or_else(|| panic!("this compiles: {text:.500}"))
}

/// A file with nothing but types and a verifier, whose `body` starts in line 6.
fn verifier(body: &str) -> String {
    format!(
        "types
          S := G1; T := G1; X := G2; x := ZR; n := Int; M := Str
        end
        func verify
          input := list{{S, T, X, x, n, M}}
          {body}
        end
        public := X; signature := list{{S, T, x, n}}; message := M"
    )
}

fn compile(text: &str) -> Compiled {
    compile_for(Minimize::Time, &[text])
}

fn built_in(name: &str) -> &'static str {
    catalogue::FILES.iter().find(|file| file.0 == name).expect("a scheme of the catalogue").1
}

/// The names and texts of the schemes of the AutoBatch paper's figure 5.
fn figure5() -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/figure5");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "sdl"))
        .map(|path| (path.display().to_string(), fs::read_to_string(path).unwrap()))
        .collect()
}

/// A verifier of `S` whose exponent is `x` after `body` has run so many times.
fn with_loop(rounds: usize, body: &str) -> String {
    format!(
        "signature := list{{S, x}}
        BEGIN :: types
          S := G1; x := ZR
        END :: types
        BEGIN :: func:verify
          input := list{{S, x}}
          v#0 := x
          BEGIN :: for
          for{{i := 0, {rounds}}}
            v#i+1 := {body}
          END :: for
          output := S == generator(G1) ^ v#{rounds}
        END :: func:verify"
    )
}
