//! The schemes that are built in. Each one's file is what runs.

use crate::{Description, Source};

macro_rules! files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../catalogue/", $name, ".sdl")))),*]
    };
}

/// Each name with its text.
pub const FILES: [(&str, &str); 13] = files!(
    "chp",
    "cha-cheon",
    "hess",
    "waters05",
    "cyh",
    "boyen",
    "bgls",
    "shao",
    "lossw",
    "cl04",
    "hw09",
    "waters09",
    "hw-vrf"
);

/// The scheme at this place of [`FILES`].
pub fn description(place: usize) -> Description {
    let (name, text) = FILES[place];
    Description::read(Source::new(name, text)).expect("the tests compile every file")
}

/// The one input that its records have in their context, if any. This does not compile the file.
pub fn context(place: usize) -> Option<&'static str> {
    FILES[place].1.lines().find_map(|line| line.strip_prefix("context := "))
}
