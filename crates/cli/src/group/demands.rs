//! The options on which the signer and the verifier of a group signature must agree.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use sigsieve::Builder;
use sigsieve::group::{Context, GroupKey, SignatureList};

use super::files;

#[derive(Args)]
pub(crate) struct Demands {
    /// The linking base, such as a poll's name: one member's group signatures under it are linked
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    pub(super) base: Option<String>,

    /// The verifier's nonce, which shows that a signature of ecdaa is fresh
    #[arg(long, value_name = "TEXT", value_parser = NonEmptyStringValueParser::new())]
    nonce: Option<String>,

    /// The issuer's list of signatures of ecdaa, whose authors can no longer sign
    #[arg(long, value_name = "FILE")]
    signature_list: Option<PathBuf>,
}

impl Demands {
    /// Those that are given, by their names in a record's context.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let texts = [("base", &self.base), ("nonce", &self.nonce)];
        texts.into_iter().filter_map(|(name, text)| Some((name, text.as_deref()?)))
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        self.signature_list.as_deref()
    }

    pub(crate) fn pin(&self, builder: Builder) -> Result<Builder> {
        let builder =
            self.texts().fold(builder, |builder, (name, text)| builder.context(name, text));
        let list = self.file().map(files::read).transpose()?;
        Ok(list.iter().fold(builder, |builder, list| builder.signature_list(&**list)))
    }

    pub(super) fn context(&self, group: &GroupKey) -> Result<Context> {
        let context = self.base.as_deref().into_iter().fold(Context::new(), Context::with_base);
        let mut context = self.nonce.as_deref().into_iter().fold(context, Context::with_nonce);
        if let Some(path) = self.file() {
            let list = files::load(path, |bytes| SignatureList::from_bytes(bytes, group))?;
            context = context.with_signature_list(list);
        }
        context.check(group)?;
        Ok(context)
    }
}
