//! `sigsieve man`: one page for the program and all its commands.

use std::io::{self, Write};

use anyhow::Result;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

const SUMMARY: &str = "say which signatures of a batch are valid";
const DESCRIPTION: &str = "It reads records of signatures as JSON or CSV, and gives each the verdict \
    that its scheme gives it alone: valid, invalid or malformed. It also makes keys and signatures, \
    and derives batch verifiers from a scheme's equations. Every command takes --help.";
const EXIT_STATUS: &[(&str, &str)] = &[
    ("0", "The job is done, and everything that was verified is valid."),
    ("1", "A record, a proof or evidence is not valid, or group link has found a repeat."),
    (
        "2",
        "The job could not be done: wrong usage, an unreadable file, no records at all, or output that could not be written.",
    ),
];
const ENVIRONMENT: &[(&str, &str)] = &[
    (
        "SIGSIEVE_CPU",
        "portable, avx2 or avx512 turns off the faster kernels. No verdict depends on it.",
    ),
    ("SIGSIEVE_TOKEN", "The bearer token of serve, unless --token-file is given."),
];

pub(crate) fn write(program: Command, out: &mut dyn Write) -> Result<()> {
    let mut program = program.disable_help_flag(true).disable_help_subcommand(true);
    program.build();
    let mut page = Roff::new();
    let source = program.render_version();
    page.control("TH", ["SIGSIEVE", "1", "\"\"", source.trim()]);
    // A flag that is split or spread over a line could not be searched for.
    page.control("nh", []).control("ad", ["l"]);
    page.control("SH", ["NAME"]).text([roman(format!("{} - {SUMMARY}", program.get_name()))]);
    page.control("SH", ["SYNOPSIS"]).text([bold(usage(&program))]);
    page.control("SH", ["DESCRIPTION"]).text([roman(DESCRIPTION)]);
    after_help(&program, &mut page);
    page.control("SH", ["COMMANDS"]).to_writer(out)?;
    write_commands(&program, out)?;
    write_list("EXIT STATUS", EXIT_STATUS, out)?;
    Ok(write_list("ENVIRONMENT", ENVIRONMENT, out)?)
}

fn write_commands(parent: &Command, out: &mut dyn Write) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let mut part = Roff::new();
        part.control("SS", command.get_bin_name()).text([bold(usage(command))]);
        if let Some(about) = command.get_long_about().or(command.get_about()) {
            part.control("PP", []).text([roman(about.to_string())]);
        }
        after_help(command, &mut part);
        write!(out, "{}{}", part.to_roff(), options(command)?)?;
        write_commands(command, out)?;
    }
    Ok(())
}

fn usage(command: &Command) -> String {
    command.clone().render_usage().to_string().trim_start_matches("Usage: ").into()
}

fn after_help(command: &Command, page: &mut Roff) {
    if let Some(text) = command.get_after_long_help().or(command.get_after_help()) {
        page.control("PP", []).text([roman(text.to_string())]);
    }
}

/// The list of a page of its own, without that page's preamble and headings.
fn options(command: &Command) -> io::Result<String> {
    let mut section = Vec::new();
    Man::new(command.clone()).render_options_section(&mut section)?;
    let (section, is_heading) =
        (String::from_utf8_lossy(&section), |line: &&str| line.starts_with(".SH"));
    let lines = section.split_inclusive('\n').skip_while(|line| !is_heading(line));
    Ok(lines.filter(|line| !is_heading(line)).collect())
}

fn write_list(heading: &str, entries: &[(&str, &str)], out: &mut dyn Write) -> io::Result<()> {
    let mut list = Roff::new();
    list.control("SH", [heading]);
    for &(term, meaning) in entries {
        list.control("TP", []).text([bold(term)]).text([roman(meaning)]);
    }
    out.write_all(list.to_roff().as_bytes())
}
