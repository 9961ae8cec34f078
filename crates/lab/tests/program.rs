//! The program, as its users start it.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use sigsieve_lab::experiments::ALL;
use sigsieve_lab::security::CURVES;

fn lab(arguments: &[&str], out: &Path) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sigsieve-lab"));
    command.args(arguments).arg("--out").arg(out).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[test]
fn every_experiment_goes_into_one_page() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("new/folder");
    let output = lab(&["reproduce", "--smoke"], &out);
    assert!(output.status.success(), "{}", text(&output.stderr));
    assert_eq!(fs::read_dir(&out).unwrap().count(), 1);

    let page = fs::read_to_string(out.join("report.html")).unwrap();
    assert!(!cfg!(target_os = "linux") || !page.contains("Memory was not measured"));
    let chapters: Vec<_> = page.split("<h2 ").skip(1).collect();
    assert_eq!(chapters.len(), ALL.len());
    for (chapter, experiment) in chapters.into_iter().zip(ALL) {
        assert!(chapter.starts_with(&format!("id=\"{}\"", experiment.name)));
        for part in ["<td class=\"paper\"", "<td class=\"ours\"", "<svg class=\"plot\""] {
            assert!(chapter.contains(part), "{} has no {part}", experiment.name);
        }
    }
}

#[test]
fn the_help_and_the_manual_give_each_curves_security() {
    let helps = [&["--help"][..], &["reproduce", "-h"]].map(|flags| lab(flags, Path::new("")));
    let manual = include_str!("../../../docs/lab.md");
    for front in [text(&helps[0].stdout), text(&helps[1].stdout), manual] {
        for [curve, security, _] in CURVES {
            assert!(front.lines().any(|line| line.contains(curve) && line.contains(security)));
        }
    }
}

#[test]
fn bad_arguments_are_named_before_anything_runs() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    fs::write(&file, "kept").unwrap();
    for (name, cause) in [("pairings", "cannot write"), ("\x1b[2J\u{202e}rsa", "possible values")] {
        let output = lab(&["reproduce", name], &file);
        let message = text(&output.stderr);
        assert_eq!(output.status.code(), Some(2));
        assert!(message.contains(cause), "{message}");
        assert!(!message.contains("running") && !message.contains(['\x1b', '\u{202e}']));
    }
    assert_eq!(fs::read_to_string(file).unwrap(), "kept");
}

#[test]
fn no_package_depends_on_the_lab() {
    let lock = include_str!("../../../Cargo.lock");
    let mentions: Vec<_> = lock.lines().filter(|line| line.contains("\"sigsieve-lab")).collect();
    assert_eq!(mentions, ["name = \"sigsieve-lab\""]);
}
