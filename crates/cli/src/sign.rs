//! `sigsieve sign`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use sigsieve::{Encoding, Record, Scheme};

use crate::options::{Spelling, Strength};
use crate::{input, key_file, record_line};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The secret key file that `keygen` wrote
    #[arg(long, value_name = "FILE")]
    key: PathBuf,

    #[command(flatten)]
    subject: Subject,

    /// The scheme that the key must be of
    #[arg(long, value_name = "NAME")]
    scheme: Option<Scheme>,

    /// A domain separation tag for BLS, in place of the scheme's own
    #[arg(long, value_name = "TAG")]
    dst: Option<String>,

    /// An id for the record
    #[arg(long)]
    id: Option<String>,

    #[command(flatten)]
    strength: Strength,

    #[command(flatten)]
    spelling: Spelling,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
struct Subject {
    /// Sign this text, as UTF-8
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,

    /// Sign these encoded bytes
    #[arg(long, value_name = "BYTES")]
    message: Option<String>,

    /// Sign this file's bytes; - is standard input
    #[arg(long)]
    file: Option<PathBuf>,

    /// Prove possession of the key, in place of signing a message
    #[arg(long)]
    possession: bool,
}

impl Subject {
    /// The message, or none for a proof of possession.
    fn message(self, encoding: Encoding) -> Result<Option<Vec<u8>>> {
        if let Some(path) = self.file {
            let mut message = Vec::new();
            input::read_whole(&path, record_line::LONGEST_LINE, &mut message)
                .with_context(|| format!("cannot read {}", path.display()))?;
            return Ok(Some(message));
        }
        let decode = |text: String| {
            encoding.decode(&text).context("--message is not in this encoding; --text takes text")
        };
        Ok(self.message.map(decode).transpose()?.or(self.text.map(String::into_bytes)))
    }
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<()> {
        let mut key = key_file::read_secret(&self.key)?;
        if let Some(scheme) = self.scheme.filter(|scheme| scheme != key.scheme()) {
            bail!("{} is a key of {}, not of {scheme}", self.key.display(), key.scheme());
        }
        self.strength.check(key.scheme())?;
        if let Some(dst) = self.dst {
            key = key.with_dst(dst)?;
        }
        let encoding = self.spelling.encoding();
        let record = match self.subject.message(encoding)? {
            Some(message) if key_file::holds_secret(&message) => {
                bail!("the message is a secret key file, and the record would show it")
            }
            Some(message) => key.signed_record(&message),
            None => Record::from_signature(key.prove_possession()?)
                .with_scheme(key.scheme().name())
                .with_key(key.public_key()),
        };
        Ok(writeln!(out, "{}", record_line::format(self.id.as_deref(), &record, encoding)?)?)
    }
}
