//! `sigsieve schemes`.

use std::io::Write;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::json;
use sigsieve::Scheme;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Print one JSON object for each scheme, with its domain separation tag and whether it is weak
    #[arg(long)]
    json: bool,

    /// Print the SDL of this scheme of the catalogue
    #[arg(long, value_name = "NAME", conflicts_with = "json")]
    sdl: Option<Scheme>,
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<()> {
        if let Some(scheme) = self.sdl {
            return Ok(write!(
                out,
                "{}",
                scheme.sdl().with_context(|| format!("{scheme} is not written in SDL"))?
            )?);
        }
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
