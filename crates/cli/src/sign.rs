//! `sigsieve sign`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args};
use sigsieve::unstable::{Secret, onto_verified};
use sigsieve::{Draft, Encoding, Reader, Record, Scheme, SecretKey, Signer, Verifier};

use crate::input::Inputs;
use crate::options::{self, Spelling, Strength, parse_scheme};
use crate::{input, key_file, record_line};

#[derive(Args)]
#[command(group = ArgGroup::new("subject").required(true).args(Message::FLAGS).arg("possession"))]
pub(crate) struct Arguments {
    /// The secret key file that `keygen` wrote
    #[arg(long, value_name = "FILE")]
    key: PathBuf,

    #[command(flatten)]
    subject: Message,

    /// Prove possession of the key, in place of signing a message
    #[arg(long)]
    possession: bool,

    /// The scheme that the key must be of
    #[arg(long, value_name = "NAME|FILE", value_parser = parse_scheme)]
    scheme: Option<Scheme>,

    /// A domain separation tag for BLS, in place of the scheme's own
    #[arg(long, value_name = "TAG")]
    dst: Option<String>,

    #[command(flatten)]
    context: options::Context,

    /// Another public key of the ring to sign for; repeat it for each
    #[arg(long, value_name = "KEY|FILE", allow_hyphen_values = true)]
    ring: Vec<PathBuf>,

    /// A file with the one record of an aggregate to add the signature to
    #[arg(long, value_name = "FILE")]
    onto: Option<PathBuf>,

    /// An id for the record
    #[arg(long)]
    id: Option<String>,

    #[command(flatten)]
    strength: Strength,

    #[command(flatten)]
    spelling: Spelling,
}

#[derive(Args)]
pub(crate) struct Message {
    /// Sign this text, as UTF-8
    #[arg(long, allow_hyphen_values = true)]
    text: Option<String>,

    /// Sign these encoded bytes
    #[arg(long, value_name = "BYTES")]
    message: Option<String>,

    /// Sign this file's bytes; - is standard input
    #[arg(long)]
    file: Option<PathBuf>,
}

impl Message {
    pub(crate) const FLAGS: [&str; 3] = ["text", "message", "file"];

    /// The message, if a flag gives one.
    pub(crate) fn read(&self, encoding: Encoding) -> Result<Option<Vec<u8>>> {
        let message = self.bytes(encoding)?;
        ensure!(
            !message.as_deref().is_some_and(key_file::holds_secret),
            "the message is a secret key file, and the record would show it"
        );
        Ok(message)
    }

    fn bytes(&self, encoding: Encoding) -> Result<Option<Vec<u8>>> {
        if let Some(path) = &self.file {
            let mut message = Vec::new();
            input::read_whole(path, record_line::LONGEST_LINE, &mut message)
                .with_context(|| format!("cannot read {}", path.display()))?;
            return Ok(Some(message));
        }
        let decode = |text: &str| {
            encoding.decode(text).context("--message is not in this encoding; --text takes text")
        };
        Ok(self
            .message
            .as_deref()
            .map(decode)
            .transpose()?
            .or(self.text.clone().map(String::into_bytes)))
    }
}

impl Arguments {
    pub(crate) fn run(self, out: &mut dyn Write) -> Result<()> {
        let (key, encoding) = (key_file::read_secret(&self.key)?, self.spelling.encoding());
        match (&self.scheme, key.scheme(), self.key.display()) {
            (Some(wanted), own, name) if *wanted != own && wanted.name() == own.name() => {
                bail!(
                    "{name} is a key of another description of {own}, which it holds; leave --scheme out to sign with that"
                )
            }
            (Some(wanted), own, name) if *wanted != own => {
                bail!("{name} is a key of {own}, not of {wanted}")
            }
            (_, own, _) => self.strength.check(&own)?,
        }
        let message = self.subject.read(encoding)?;
        // A signature that cannot be printed would use up a period.
        let unsigned = Record::from_signature([]).with_messages(message.clone());
        record_line::format(self.id.as_deref(), &unsigned, encoding)?;
        let record = match key {
            Secret::Standard(key) => self.sign_standard(key, message)?,
            Secret::Sdl(signer) => self.sign_in_sdl(&signer, message)?,
        };
        Ok(writeln!(out, "{}", record_line::format(self.id.as_deref(), &record, encoding)?)?)
    }

    fn sign_standard(&self, mut key: SecretKey, message: Option<Vec<u8>>) -> Result<Record> {
        let is_plain = self.context.is_empty() && self.ring.is_empty() && self.onto.is_none();
        ensure!(is_plain, "{} takes none of --context, --ring and --onto", key.scheme());
        if let Some(dst) = &self.dst {
            key = key.with_dst(dst.as_str())?;
        }
        Ok(match message {
            Some(message) => key.signed_record(&message),
            None => Record::from_signature(key.prove_possession()?)
                .with_scheme(key.scheme().name())
                .with_key(key.public_key()),
        })
    }

    fn sign_in_sdl(&self, signer: &Signer, message: Option<Vec<u8>>) -> Result<Record> {
        let (scheme, encoding) = (signer.scheme(), self.spelling.encoding());
        ensure!(self.dst.is_none(), "{scheme} has its tags in its description");
        let draft =
            Draft::new(message.with_context(|| format!("{scheme} has no proofs of possession"))?);
        let ring = self.ring.iter().map(|key| key_file::read_public(key, "--ring", encoding));
        let mut draft = self.context.of_draft(draft).ring(ring.collect::<Result<Vec<_>>>()?);
        if let Some(path) = &self.onto {
            draft = onto_verified(draft, &valid_aggregate(path, &scheme, encoding)?);
        }
        Ok(signer.sign(&draft)?)
    }
}

/// The one record of a file.
fn valid_aggregate(path: &Path, scheme: &Scheme, encoding: Encoding) -> Result<Record> {
    let (inputs, verifier) = (Inputs::new(vec![path.into()])?, Verifier::new(scheme)?);
    let reports: Result<Vec<_>, _> =
        inputs.verify(&verifier, &Reader::new().encoding(encoding), None).take(2).collect();
    let [report] = &reports.map_err(|error| inputs.unreadable(&error))?[..] else {
        bail!("--onto takes a file with one record")
    };
    let aggregate = report.record().filter(|_| report.verdict().is_valid());
    aggregate.cloned().with_context(|| format!("the aggregate so far is {}", report.verdict()))
}
