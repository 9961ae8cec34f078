//! Schemes in Python, as far as the SDL that they give.

use sigsieve::{Charm, Compiler, Imported, Scheme};

use super::sdl::{bare, check_running, or_refused};
use super::{Choices, seed};
use crate::files;
use crate::program::assert_printable;

pub fn check(settings: u8, input: &[u8]) {
    let (mut choices, text) = (Choices(settings), String::from_utf8_lossy(input));
    let stage = choices.among(&[0, 1, 2]);
    let one_signer = choices.among(&[None, Some(false), Some(true)]);
    let import = |text: &str| {
        let charm = one_signer.into_iter().fold(Charm::source("input.py", text), Charm::one_signer);
        or_refused(charm.import())
    };
    let Some(imported) = import(&text) else { return };
    assert_printable(imported.sdl());
    imported.remarks().iter().for_each(|remark| assert_printable(remark));
    match stage {
        0 => {
            let again = import(&format!("{text}\n\n# A comment changes nothing.\n"));
            assert_eq!(again.as_ref().map(Imported::sdl), Some(imported.sdl()));
        }
        1 => {
            or_refused(Compiler::new().imported(&imported).compile());
            let (direct, saved) = (imported.scheme(), Scheme::from_sdl(imported.sdl()));
            assert_eq!(or_refused(direct), or_refused(saved), "its SDL does not stand alone");
        }
        _ => check_running(imported.sdl().as_bytes()),
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let schemes = files::all_with("py").into_iter().filter(|text| text.contains("from charm"));
    schemes.flat_map(|text| [0, 1, 2].map(|stage| seed(&[stage], bare(&text)))).collect()
}
