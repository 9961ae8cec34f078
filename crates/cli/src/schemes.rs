//! `sigsieve schemes`.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use sigsieve::Scheme;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Print one JSON object for each scheme, with its domain separation tag and whether it is weak
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<()> {
        let width = Scheme::all().map(|scheme| scheme.name().len()).max().unwrap_or(0);
        for scheme in Scheme::all() {
            let (name, description) = (scheme.name(), scheme.description());
            if self.json {
                writeln!(
                    out,
                    "{}",
                    json!({"name": name, "description": description, "dst": scheme.dst(), "weak": scheme.is_weak()})
                )?;
            } else {
                writeln!(out, "{name:width$}  {description}")?;
            }
        }
        Ok(())
    }
}
