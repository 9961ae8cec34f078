//! The manual page and the shells' completions, against `--help`.

use std::process::Command;

use crate::{Desk, Ran};

/// The first word of each entry under a heading of `--help`.
fn entries<'a>(help: &'a str, heading: &str, start: &str) -> Vec<&'a str> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    let lines = lines.take_while(|line| line.is_empty() || line.starts_with(' '));
    // An entry's further lines are indented more.
    let words = lines
        .filter(|line| !line.starts_with("       "))
        .filter_map(|line| line.split_whitespace().find(|word| word.starts_with(start)));
    words.filter(|word| !word.ends_with("help")).collect()
}

/// Every command below `path`, with its flags.
fn commands(desk: &Desk, path: &str) -> Vec<(String, Vec<String>)> {
    let help = desk.output(format!("{path} --help").trim(), "");
    let flags = entries(&help, "Options:", "--").into_iter().map(Into::into).collect();
    let below = entries(&help, "Commands:", "").into_iter();
    let below = below.flat_map(|name| commands(desk, format!("{path} {name}").trim()));
    below.chain((!path.is_empty()).then(|| (path.into(), flags))).collect()
}

#[test]
fn the_manual_page_has_every_command_with_its_flags() {
    let desk = Desk::new();
    let page = desk.output("man", "").replace("\\-", "-");
    let commands = commands(&desk, "");
    assert!(commands.iter().any(|(name, flags)| name == "group sign" && flags.len() > 5));
    assert_eq!(page.matches("\n.SS ").count(), commands.len());
    for (name, flags) in commands {
        let (_, rest) = page.split_once(&format!("\n.SS \"sigsieve {name}\"\n")).expect(&name);
        let section = rest.split("\n.S").next().unwrap();
        for flag in flags {
            assert!(section.contains(&format!("\\fB{flag}\\fR")), "{name} lacks {flag}");
        }
    }
    let headings: Vec<_> = page.lines().filter_map(|line| line.strip_prefix(".SH ")).collect();
    assert_eq!(
        headings.join(" "),
        r#"NAME SYNOPSIS DESCRIPTION COMMANDS "EXIT STATUS" ENVIRONMENT"#
    );
}

#[test]
#[cfg(unix)]
fn bash_completes_commands_flags_and_schemes() {
    let desk = Desk::new();
    desk.write("completions", desk.output("completions bash", ""));
    let script = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _sigsieve sigsieve "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[*]}""#;
    for (typed, expected) in [
        ("ver", "verify"),
        ("verify --allow", "--allow-weak"),
        ("verify --method e", "each"),
        ("verify --scheme bls-g1-", "bls-g1-basic bls-g1-aug bls-g1-pop"),
        ("group revoke-s", "revoke-signature"),
        ("group setup --scheme bs", "bs04 bs04-compact"),
    ] {
        let mut bash = Command::new("bash");
        bash.args(["-c", script]).arg(desk.path("completions")).arg("sigsieve");
        let ran = Ran::of(bash.args(typed.split(' ')));
        assert_eq!((ran.out.trim(), &*ran.err), (expected, ""), "{typed}");
    }
}

#[test]
fn the_other_shells_get_every_command_and_flag() {
    let desk = Desk::new();
    let commands = commands(&desk, "");
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        let script = desk.output(&format!("completions {shell}"), "");
        for (name, flags) in &commands {
            for word in name.split(' ').chain(flags.iter().map(|flag| &flag[2..])) {
                assert!(script.contains(word), "{shell} lacks {word} of {name}");
            }
        }
    }
    desk.refuses("completions csh", "", "possible values: bash");
}
