//! The program, run in this process, and what all messages must keep to.

use std::fs;
use std::path::Path;

use sigsieve_cli::Console;

use crate::files;

#[derive(Debug)]
pub struct Ran {
    pub status: u8,
    pub out: String,
    pub err: String,
}

/// Runs a command of words between spaces. One that starts with `@` is a file in `folder`.
pub fn run(folder: &Path, command: &str) -> Ran {
    let argument =
        |word: &str| word.strip_prefix('@').map_or(word.into(), |name| folder.join(name));
    let (mut out, mut err) = (Vec::new(), Vec::new());
    let status = sigsieve_cli::run(
        ["sigsieve"].into_iter().chain(command.split_whitespace()).map(argument),
        Console { out: &mut out, err: &mut err, interactive: false },
    );
    let [out, err] = [out, err].map(|bytes| String::from_utf8(bytes).expect("output is UTF-8"));
    assert!(status != 2 || !err.is_empty(), "{command} fails in silence");
    assert_printable(&err);
    Ran { status, out, err }
}

/// The output of a command that must succeed.
pub fn output(folder: &Path, command: &str) -> String {
    let ran = run(folder, command);
    assert_eq!(ran.status, 0, "{command}: {ran:?}");
    ran.out
}

/// Lines of made-up records. They are kept, since some schemes take seconds to make a key.
pub fn sample(arguments: &str) -> String {
    let fill = |folder: &Path| {
        fs::write(folder.join("records"), output(folder, &format!("sample {arguments}"))).unwrap();
    };
    let folder = files::fixture(&format!("sample{}", arguments.replace(' ', "-")), fill);
    fs::read_to_string(folder.join("records")).unwrap()
}

/// Nothing of an input may act on a terminal.
#[track_caller]
pub fn assert_printable(text: &str) {
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "not printable: {text:?}");
}

/// One printable line, whose length does not grow with the input.
#[track_caller]
pub fn assert_brief(message: &str) {
    assert_printable(message);
    assert!((1..1200).contains(&message.len()) && !message.contains('\n'), "{message:?}");
}

/// A file of keys may hold a secret, so no message has as many hex digits as one.
#[track_caller]
pub fn assert_discreet(message: &str) {
    let longest = message.split(|c: char| !c.is_ascii_hexdigit()).map(str::len).max();
    assert!(longest < Some(48), "quotes a key: {message}");
}
