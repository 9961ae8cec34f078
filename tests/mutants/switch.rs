/// Whether this is the one mutant that the driver has switched on.
#[inline(never)]
fn is_mutant(name: &str) -> bool {
    static CHOSEN: std::sync::LazyLock<Option<String>> =
        std::sync::LazyLock::new(|| std::env::var("SIGSIEVE_MUTANT").ok());
    CHOSEN.as_deref() == Some(name)
}
