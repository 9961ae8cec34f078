//! The targets. The first byte of an input chooses settings, so that the rest stays a plain file.

mod batches;
mod certificates;
mod charm;
mod csv;
mod decoding;
mod presets;
mod records;
mod sdl;
mod state;

pub struct Target {
    pub name: &'static str,
    /// Panics if the product mishandles an input: its first byte, and the rest.
    pub check: fn(u8, &[u8]),
    pub seeds: fn() -> Vec<Vec<u8>>,
    /// For a target that reads text, the page whose quoted words are its vocabulary.
    pub manual: Option<&'static str>,
}

macro_rules! targets {
    ($($name:ident: $manual:expr,)*) => {
        pub static ALL: &[Target] = &[$(Target {
            name: stringify!($name),
            check: $name::check,
            seeds: $name::seeds,
            manual: $manual,
        }),*];
    };
}

targets! {
    records: Some("docs/formats.md"),
    csv: Some("docs/formats.md"),
    presets: Some("docs/formats.md"),
    decoding: None,
    sdl: Some("docs/sdl.md"),
    charm: Some("docs/charm.md"),
    certificates: Some("crates/checker/src/format.rs"),
    state: None,
    batches: None,
}

fn seed(settings: &[u8], rest: impl AsRef<[u8]>) -> Vec<u8> {
    [settings, rest.as_ref()].concat()
}

/// Picks settings off a byte, as digits of mixed radix.
struct Choices(u8);

impl Choices {
    fn among<T: Copy>(&mut self, options: &[T]) -> T {
        let count = options.len() as u8;
        let chosen = options[usize::from(self.0 % count)];
        self.0 /= count;
        chosen
    }

    fn flag(&mut self) -> bool {
        self.among(&[false, true])
    }
}
