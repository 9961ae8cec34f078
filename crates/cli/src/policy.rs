//! The options that make a verifier, which `verify` and `serve` share.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use sigsieve::{Builder, Encoding, KeyTable, Method, Scheme, SignatureFormat, Verifier};

use crate::options::{self, Rules, Strength};
use crate::trim::Trimmer;
use crate::units::parse_size;
use crate::{group, key_file};

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// The fastest way for the records at hand
    Auto,
    /// The plain definition, one record at a time
    Each,
    /// ECDSA, for comparison: square roots, and every choice of signs
    N,
    /// ECDSA, for comparison: square roots, with the signs from the hints
    NPrime,
    /// ECDSA, for comparison: symbolic addition and linearisation
    S1,
    /// The same on two half sums
    S1Prime,
    /// ECDSA, for comparison: symbolic addition and elimination
    S2,
    /// The same on two half sums
    S2Prime,
}

impl From<MethodName> for Method {
    fn from(name: MethodName) -> Self {
        match name {
            MethodName::Auto => Self::Auto,
            MethodName::Each => Self::Each,
            MethodName::N => Self::N,
            MethodName::NPrime => Self::NPrime,
            MethodName::S1 => Self::S1,
            MethodName::S1Prime => Self::S1Prime,
            MethodName::S2 => Self::S2,
            MethodName::S2Prime => Self::S2Prime,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum FormatName {
    /// r and s, each as long as the group order, and perhaps a recovery byte
    Raw,
    /// Strict DER
    Der,
}

/// What makes an ECDSA record valid.
#[derive(Args)]
struct EcdsaRules {
    /// Allow ECDSA records with a digest; anyone can forge for a digest of their own choosing
    #[arg(long)]
    prehashed: bool,

    /// Refuse ECDSA signatures whose s is above half the group order
    #[arg(long)]
    low_s: bool,

    /// The only form of ECDSA signature that counts [default: whichever fits]
    #[arg(long, value_enum, value_name = "FORM")]
    signature_format: Option<FormatName>,
}

impl EcdsaRules {
    fn apply(&self, builder: Builder) -> Builder {
        let builder = builder.prehashed(self.prehashed).low_s(self.low_s);
        match self.signature_format {
            Some(FormatName::Raw) => builder.signature_format(SignatureFormat::Raw),
            Some(FormatName::Der) => builder.signature_format(SignatureFormat::Der),
            None => builder,
        }
    }
}

#[derive(Args)]
pub(crate) struct Policy {
    #[command(flatten)]
    rules: Rules,

    /// The only public key that counts; without it, valid means that the record's own key signed
    #[arg(long, value_name = "KEY|FILE", allow_hyphen_values = true)]
    key: Option<PathBuf>,

    /// A file of the only public keys that count, which records can name by key_id
    #[arg(long, value_name = "FILE", conflicts_with = "key")]
    keys: Option<PathBuf>,

    #[command(flatten)]
    context: options::Context,

    #[command(flatten)]
    demands: group::Demands,

    /// A group's leaked keys, pseudonyms or tokens, whose signatures are invalid; needs --key
    #[arg(long, value_name = "FILE")]
    revocation_list: Option<PathBuf>,

    /// Verify proofs of possession: records with a key and a signature, and no message
    #[arg(long)]
    possession: bool,

    #[command(flatten)]
    ecdsa: EcdsaRules,

    #[command(flatten)]
    strength: Strength,

    /// How to verify; the verdicts are the same
    #[arg(long, value_enum, default_value = "auto")]
    method: MethodName,

    /// Threads to compute on, at most one for each 20M of --memory [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    threads: Option<u32>,

    /// Memory to stay within, such as 64M or 2G
    #[arg(long, value_name = "SIZE", value_parser = parse_size, default_value = "256M")]
    memory: usize,
}

impl Policy {
    /// Prints what a user should know of these options to `warnings`.
    pub(crate) fn verifier(
        &self,
        encoding: Encoding,
        warnings: &mut dyn Write,
    ) -> Result<Verifier> {
        let mut builder =
            self.ecdsa.apply(self.rules.builder()).allow_weak(self.strength.allow_weak);
        builder = self.context.pin(builder).possession(self.possession).method(self.method.into());
        for (name, _) in self.demands.texts() {
            ensure!(!self.context.has(name), "--{name} and --context both give the {name}");
        }
        builder = self.demands.pin(builder)?;
        if let Some(path) = &self.revocation_list {
            builder = builder.revocation_list(&*group::read(path)?);
        }
        if let Some(key) = &self.key {
            builder = builder.key(key_file::read_public(key, "--key", encoding)?);
        }
        if let Some(path) = &self.keys {
            let read = || anyhow::Ok(KeyTable::read(File::open(path)?, encoding)?);
            builder = builder.keys(
                read().with_context(|| format!("cannot read the keys in {}", path.display()))?,
            );
        }
        let verifier =
            builder.threads(self.threads.unwrap_or(0) as usize).memory(self.memory).build()?;
        options::print_remarks(
            self.rules.scheme.iter().flat_map(Scheme::remarks).collect(),
            warnings,
        );
        if let Some(warning) = self.rules.warning() {
            writeln!(warnings, "sigsieve: warning: {warning}").ok();
        }
        Ok(verifier)
    }

    /// What holds the allocator to `--memory`.
    pub(crate) fn trimmer(&self) -> Trimmer {
        Trimmer::new(self.memory)
    }

    pub(crate) fn may_spawn(&self) -> bool {
        self.threads != Some(1)
    }

    /// The files that it may read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        let paths = self.key.iter().chain(&self.keys).chain(&self.revocation_list);
        paths.map(PathBuf::as_path).chain(self.demands.file())
    }
}
