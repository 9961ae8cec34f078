//! `sigsieve keygen`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use sigsieve::unstable::Secret;
use sigsieve::{KeyBuilder, Scheme, SecretKey, Setup, Signer};

use crate::Console;
use crate::escape::Plain;
use crate::options::{Context, Spelling, Strength, parse_scheme, print_remarks};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The key's scheme
    #[arg(long, value_name = "NAME|FILE", value_parser = parse_scheme)]
    scheme: Scheme,

    /// The new file for the secret key, which only its owner can read
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// The file that `sigsieve setup` wrote, for a scheme with an authority or shared parameters
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,

    #[command(flatten)]
    context: Context,

    #[command(flatten)]
    strength: Strength,

    #[command(flatten)]
    spelling: Spelling,
}

impl Arguments {
    pub(crate) fn run(self, console: &mut Console<'_>) -> Result<()> {
        ensure!(
            self.out.as_os_str() != "-",
            "a secret key is never printed; give --out a file name"
        );
        let mut key = match self.scheme.sdl() {
            Some(_) => Secret::Sdl(self.make_signer(console)?.into()),
            None => Secret::Standard(self.make_standard()?),
        };
        key.save(&self.out)?;
        let name = Plain(&self.out.to_string_lossy()).to_string();
        if matches!(&key, Secret::Sdl(signer) if signer.has_state()) {
            let rule = "moves with it, and is never copied or restored";
            writeln!(console.err, "this key must never repeat itself: {name}.state {rule}").ok();
        }
        writeln!(console.err, "wrote the secret key to {name}").ok();
        Ok(writeln!(console.out, "{}", self.spelling.encoding().encode(key.public_key()))?)
    }

    fn make_standard(&self) -> Result<SecretKey> {
        ensure!(
            self.setup.is_none() && self.context.is_empty(),
            "{} has no setup and no context",
            self.scheme
        );
        let key = SecretKey::generate(&self.scheme)?;
        self.strength.check(&self.scheme).map(|()| key)
    }

    fn make_signer(&self, console: &mut Console<'_>) -> Result<Signer> {
        print_remarks(self.scheme.remarks(), console.err);
        let setup = self.setup.as_ref().map(Setup::open).transpose()?;
        let builder = setup.iter().fold(Signer::builder(&self.scheme), KeyBuilder::setup);
        Ok(self.context.of_key(builder)?.generate()?)
    }
}
