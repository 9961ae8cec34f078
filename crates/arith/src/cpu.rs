//! Run-time processor detection.
//!
//! `SIGSIEVE_CPU=portable` hides every feature, and `SIGSIEVE_CPU=avx2` all but AVX2.

use std::sync::OnceLock;

/// Proof that this processor has AVX2.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

/// Proof that this processor has AVX-512F and AVX-512 IFMA.
#[derive(Clone, Copy, Debug)]
pub struct Ifma(());

impl Avx2 {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    pub fn detect() -> Option<Self> {
        (level() >= Level::Avx2).then_some(Self(()))
    }
}

impl Ifma {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    pub fn detect() -> Option<Self> {
        (level() >= Level::Ifma).then_some(Self(()))
    }
}

/// Each level has the features of those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Portable,
    Avx2,
    Ifma,
}

const NAMES: [(Level, &str); 3] =
    [(Level::Portable, "portable"), (Level::Avx2, "avx2"), (Level::Ifma, "avx512-ifma")];

/// The name of the kernels in use.
pub fn kernels() -> &'static str {
    NAMES[level() as usize].1
}

fn level() -> Level {
    static LEVEL: OnceLock<Level> = OnceLock::new();
    *LEVEL.get_or_init(|| {
        let wanted = std::env::var_os("SIGSIEVE_CPU").unwrap_or_default();
        let ceiling = NAMES.iter().find(|(_, name)| wanted.eq_ignore_ascii_case(name));
        ceiling.map_or(present(), |&(ceiling, _)| present().min(ceiling))
    })
}

fn present() -> Level {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        let has_ifma =
            is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma");
        return if has_ifma { Level::Ifma } else { Level::Avx2 };
    }
    Level::Portable
}
