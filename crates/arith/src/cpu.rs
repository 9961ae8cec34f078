//! Run-time processor detection. `SIGSIEVE_CPU=portable` hides every feature.

use std::sync::OnceLock;

/// Proof that this processor has AVX-512F and AVX-512 IFMA.
#[derive(Clone, Copy, Debug)]
pub struct Ifma(());

impl Ifma {
    /// The token, unless the processor lacks the instructions or the user forbids them.
    pub fn detect() -> Option<Self> {
        static FOUND: OnceLock<bool> = OnceLock::new();
        FOUND.get_or_init(|| !portable_forced() && has_ifma()).then_some(Self(()))
    }
}

/// The name of the kernels in use.
pub fn kernels() -> &'static str {
    if Ifma::detect().is_some() { "avx512-ifma" } else { "portable" }
}

fn portable_forced() -> bool {
    std::env::var_os("SIGSIEVE_CPU").is_some_and(|name| name.eq_ignore_ascii_case("portable"))
}

#[cfg(target_arch = "x86_64")]
fn has_ifma() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma")
}

#[cfg(not(target_arch = "x86_64"))]
fn has_ifma() -> bool {
    false
}
