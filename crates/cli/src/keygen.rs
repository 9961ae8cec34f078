//! `sigsieve keygen`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use sigsieve::{Scheme, SecretKey};

use crate::escape::Plain;
use crate::options::{Spelling, Strength};
use crate::{Console, key_file};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The key's scheme
    #[arg(long, value_name = "NAME")]
    scheme: Scheme,

    /// The new file for the secret key, which only its owner can read
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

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
        let key = SecretKey::generate(&self.scheme)?;
        self.strength.check(&self.scheme)?;
        key_file::write_secret(&self.out, &key)?;
        writeln!(console.err, "wrote the secret key to {}", Plain(&self.out.to_string_lossy()))
            .ok();
        Ok(writeln!(console.out, "{}", self.spelling.encoding().encode(key.public_key()))?)
    }
}
