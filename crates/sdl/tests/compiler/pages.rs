//! The proofs, through pdflatex.

use std::io::{ErrorKind, Write};
use std::process::Command;
use std::{env, fs, io};

use sigsieve_sdl::{Compiled, Minimize, catalogue, emit};

use crate::{HASHED, HOSTILE, MEDLEY, built_in, compile, compile_for, figure5};

/// Asserts that a proof compiles to at most so many pages, with nothing in the margins.
fn assert_typesets(name: &str, compiled: &Compiled, most_pages: usize) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("proof.tex"), emit::latex(compiled)).unwrap();
    let run = Command::new("pdflatex")
        .args(["-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode", "proof.tex"])
        .current_dir(&folder)
        .output();
    if run.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        assert!(env::var("CI").as_deref() != Ok("true"), "CI must have pdflatex");
        // The harness would capture `eprintln!`.
        let notice = format!("SKIPPED: no pdflatex for the proof of {name}\n");
        return io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    let log = fs::read(folder.path().join("proof.log")).unwrap();
    let log = String::from_utf8_lossy(&log);
    assert!(run.unwrap().status.success(), "{name}: {log}");
    assert!(!log.contains("Overfull") && !log.contains("Missing character"), "{name}: {log}");
    let (_, summary) = log.split_once("Output written on proof.pdf (").unwrap();
    let pages: usize = summary.split(' ').next().unwrap().parse().unwrap();
    assert!(pages <= most_pages, "{name} has {pages} pages");
}

#[test]
fn the_catalogue() {
    for (name, source) in catalogue::FILES {
        assert_typesets(name, &compile(source), 3);
    }
}

#[test]
fn two_schemes_together() {
    let compiled = compile_for(Minimize::Time, &[built_in("cha-cheon"), built_in("hess")]);
    assert_typesets("cha-cheon with hess", &compiled, 3);
}

#[test]
fn the_papers_schemes() {
    for (name, source) in figure5() {
        assert_typesets(&name, &compile(&source), 5);
    }
}

#[test]
fn unusual_schemes() {
    for (name, source) in [("hostile", HOSTILE), ("medley", MEDLEY), ("hashed", HASHED)] {
        assert_typesets(name, &compile(source), 8);
    }
}
