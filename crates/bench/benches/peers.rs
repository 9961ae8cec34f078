//! `cargo bench -p sigsieve-bench -- --help`

fn main() -> anyhow::Result<()> {
    sigsieve_bench::run(env!("CARGO_TARGET_TMPDIR").as_ref())
}
