//! Options that several commands share.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use sigsieve::{Builder, Draft, Encoding, KeyBuilder, Scheme, Verifier};

#[derive(Clone, Copy, ValueEnum)]
enum EncodingName {
    Hex,
    Base64,
}

#[derive(Args)]
pub(crate) struct Spelling {
    /// How bytes are written as text
    #[arg(long, value_enum, default_value = "hex")]
    encoding: EncodingName,
}

impl Spelling {
    pub(crate) fn encoding(&self) -> Encoding {
        match self.encoding {
            EncodingName::Hex => Encoding::Hex,
            EncodingName::Base64 => Encoding::Base64,
        }
    }
}

/// A registered name goes before a file of that name.
pub(crate) fn parse_scheme(text: &str) -> Result<Scheme, String> {
    let is_file = || text.contains(['.', '/', '\\']) || Path::new(text).is_file();
    let scheme =
        text.parse().or_else(|unknown| if is_file() { Scheme::open(text) } else { Err(unknown) });
    scheme.map_err(|error| error.to_string().trim_start_matches("error: ").into())
}

/// Shows what the compiler has to say of a description.
pub(crate) fn print_remarks(remarks: Vec<String>, err: &mut dyn Write) {
    remarks.iter().for_each(|remark| crate::escape::write_lines(&format!("{remark}\n\n"), err));
}

#[derive(Args)]
pub(crate) struct Context {
    /// A further input of the scheme, such as identity=ann or period=7; repeat a name for a list
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    context: Vec<(String, String)>,
}

fn parse_assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}

impl Context {
    pub(crate) fn is_empty(&self) -> bool {
        self.context.is_empty()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.context.iter().any(|(given, _)| given == name)
    }

    fn by_name(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut lists = BTreeMap::<_, Vec<_>>::new();
        self.context
            .iter()
            .for_each(|(name, value)| lists.entry(&**name).or_default().push(&**value));
        lists
    }

    pub(crate) fn pin(&self, builder: Builder) -> Builder {
        self.by_name().into_iter().fold(builder, |builder, (name, values)| match values[..] {
            [value] => builder.context(name, value),
            _ => builder.context_list(name, values),
        })
    }

    pub(crate) fn of_draft(&self, draft: Draft) -> Draft {
        self.by_name().into_iter().fold(draft, |draft, (name, values)| match values[..] {
            [value] => draft.context(name, value),
            _ => draft.context_list(name, values),
        })
    }

    pub(crate) fn of_key<'a>(&self, builder: KeyBuilder<'a>) -> Result<KeyBuilder<'a>> {
        self.by_name().into_iter().try_fold(builder, |builder, (name, values)| {
            ensure!(values.len() == 1, "--context gives {name} more than once");
            Ok(builder.context(name, values[0]))
        })
    }
}

/// What makes a record valid.
#[derive(Args)]
pub(crate) struct Rules {
    /// The scheme of every record; without it, each record names its own
    #[arg(long, value_name = "NAME|FILE", value_parser = parse_scheme)]
    pub(crate) scheme: Option<Scheme>,

    /// A domain separation tag for BLS, in place of the scheme's own
    #[arg(long, value_name = "TAG")]
    dst: Option<String>,

    /// Vouch that every key has a checked proof of possession, as keys that share a message need
    #[arg(long)]
    keys_proven: bool,
}

impl Rules {
    /// What a user should know about these rules.
    pub(crate) fn warning(&self) -> Option<&'static str> {
        let text = "with --dst and no --scheme, a signature of one scheme can pass under another";
        (self.dst.is_some() && self.scheme.is_none()).then_some(text)
    }

    pub(crate) fn builder(&self) -> Builder {
        let mut builder = Verifier::builder().keys_proven(self.keys_proven);
        if let Some(scheme) = &self.scheme {
            builder = builder.scheme(scheme);
        }
        if let Some(dst) = &self.dst {
            builder = builder.dst(dst.as_str());
        }
        builder
    }
}

#[derive(Args)]
pub(crate) struct Strength {
    /// Allow schemes with less than 112 bits of strength: P-192, K-163, SHA-1 and the weak group schemes
    #[arg(long)]
    pub(crate) allow_weak: bool,
}

impl Strength {
    pub(crate) fn check(&self, scheme: &Scheme) -> Result<()> {
        ensure!(
            self.allow_weak || !scheme.is_weak(),
            "{scheme} has less than 112 bits of strength (--allow-weak)"
        );
        Ok(())
    }
}
