//! The proofs must compile, and the batched SDL must decide what `verify` does.

mod batched;
mod pages;
mod proof;
mod signing;
mod toy;

use std::fs;
use std::path::Path;

use sigsieve_sdl::{Compiled, Costs, Description, Goal, Minimize, Source, catalogue};

/// Names, tags and TeX that would do harm if they were copied.
const HOSTILE: &str = include_str!("hostile.sdl");
/// Every kind of condition and operation.
const MEDLEY: &str = include_str!("medley.sdl");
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

fn read(text: &str) -> Description {
    Description::read(Source::new("test.sdl", text)).unwrap_or_else(|error| panic!("{error}"))
}

fn compile_for(minimize: Minimize, texts: &[&str]) -> Compiled {
    let goal = Goal { batch_size: 100, minimize, costs: Costs::default() };
    Compiled::new(texts.iter().map(|text| read(text)).collect(), goal)
        .unwrap_or_else(|error| panic!("{error}"))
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
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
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
