//! Descriptions of schemes, from their text to all that is made of them.

use sigsieve::{Compiled, Compiler, Error, ErrorKind, Language, Minimize, check_proof};

use super::{Choices, seed};
use crate::files;
use crate::program::{self, assert_printable};

#[derive(Clone, Copy)]
enum Stage {
    Certificate,
    Batched,
    Documents,
    Code,
    Running,
}

const STAGES: [Stage; 5] =
    [Stage::Certificate, Stage::Batched, Stage::Documents, Stage::Code, Stage::Running];

pub fn check(settings: u8, input: &[u8]) {
    let (mut choices, text) = (Choices(settings), String::from_utf8_lossy(input));
    let stage = choices.among(&STAGES);
    let compiler = Compiler::new()
        .minimize(choices.among(&[Minimize::Time, Minimize::Pairings]))
        .short_signatures(choices.flag());
    let Some(compiled) = or_refused(compiler.clone().source("input", &text).compile()) else {
        return;
    };
    compiled.remarks().iter().for_each(|remark| assert_printable(remark));
    match stage {
        Stage::Certificate => assert_eq!(check_proof(&compiled.certificate()).unwrap().len(), 1),
        Stage::Batched => check_batched(&compiled, compiler),
        Stage::Documents => {
            serde_json::from_str::<serde_json::Value>(&compiled.to_json()).unwrap();
            for page in [compiled.to_string(), compiled.markdown(), compiled.latex()] {
                assert_printable(&page);
            }
        }
        Stage::Code => {
            let language = choices.among(&[Language::Rust, Language::Python, Language::Cpp]);
            let code = or_refused(compiled.source_code(language, None));
            code.iter().flat_map(|code| code.files()).for_each(|(_, file)| assert_printable(file));
        }
        Stage::Running => check_running(input),
    }
}

/// An error must blame the description, and be fit to show.
pub fn or_refused<T>(result: Result<T, Error>) -> Option<T> {
    if let Err(error) = &result {
        let message = error.to_string();
        assert!(matches!(error.kind(), ErrorKind::Description | ErrorKind::Setting), "{error:?}");
        assert!(!message.contains("fault of the compiler"), "{message}");
        assert_printable(&message);
    }
    result.ok()
}

/// The batched file describes the same verifier.
fn check_batched(compiled: &Compiled, compiler: Compiler) {
    let Some(text) = or_refused(compiled.sdl()) else { return };
    let again = compiler.short_signatures(false).source("batched", &text).compile();
    let again = again.unwrap_or_else(|error| panic!("{error}\n{text}"));
    let counts = |compiled: &Compiled| (compiled.single_pairings(), compiled.batch_pairings());
    assert_eq!(counts(compiled), counts(&again), "{text}");
}

/// If the scheme signs, its compiled verifier agrees with the interpreter on good and bad records.
pub fn check_running(text: &[u8]) {
    let folder = files::scratch(&[("scheme.sdl", text)]);
    let run =
        |command: &str| program::run(folder.path(), &format!("{command} --scheme @scheme.sdl"));
    let sampled = run("sample --count 3 --bad 0.3");
    if sampled.status == 0 {
        std::fs::write(folder.path().join("records"), sampled.out).unwrap();
        let [auto, each] = ["auto", "each"]
            .map(|method| run(&format!("verify @records --json --threads 1 --method {method}")));
        assert_eq!((auto.status, auto.out), (each.status, each.out));
    }
}

/// The repository's descriptions, with short hashes: one of 256 bits takes a second to unroll here.
pub fn descriptions() -> Vec<String> {
    files::all_with("sdl").iter().map(|text| text.replace("256", "3").replace("257", "4")).collect()
}

/// Without comments, in which a change is lost.
pub fn bare(text: &str) -> String {
    let lines =
        text.lines().filter(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
    lines.map(|line| format!("{line}\n")).collect()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let texts = descriptions().into_iter().zip(0..);
    texts
        .flat_map(|(text, turn)| {
            (0..5).map(move |stage| seed(&[stage + 5 * (turn % 12)], bare(&text)))
        })
        .collect()
}
