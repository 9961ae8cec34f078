//! Secret keys and setups as files. No error here quotes a secret.
//!
//! Each is one line of JSON: `{"format":NAME,"version":1,"scheme":NAME,"secret":HEX}`. One of a scheme
//! in SDL has `public` too, and `source` unless that is in the catalogue.

use std::fmt::Display;
use std::fs::File;
use std::path::Path;

use serde::Deserialize;
use serde_json::json;
use sigsieve_runtime::Secrets;
use sigsieve_sdl::Source;
use zeroize::Zeroizing;

use super::{Sdl, read_wiped};
use crate::new_file::{NewFile, Readers, failure};
use crate::signing::wiping_stack;
use crate::{Error, ErrorKind, Scheme, SecretKey, Signer};

const VERSION: u64 = 1;
/// A key of a scheme of one's own holds its description, and may have long lists.
pub const LONGEST_KEY_FILE: usize = 64 << 20;

pub(super) struct Format {
    /// What a file's `format` says.
    name: &'static str,
    /// What to call such a file.
    title: &'static str,
}

pub(super) const SECRET_KEY: Format =
    Format { name: "sigsieve-secret-key", title: "secret key file; `sigsieve keygen` makes one" };
pub(super) const SETUP: Format =
    Format { name: "sigsieve-setup", title: "setup file; `sigsieve setup` makes one" };

/// Whether a text is such a file. It need not be whole, since a damaged key is still a secret.
pub fn is_key_or_setup(text: &str) -> bool {
    let is_of = |format: &Format| text.contains(&format!(r#""{}""#, format.name));
    text.trim_start_matches('\u{feff}').trim_start().starts_with('{')
        && [SECRET_KEY, SETUP].iter().any(is_of)
}

fn unusable(path: &Path, what: impl Display) -> Error {
    Error::new(ErrorKind::Key, format!("{} {what}", path.display()))
}

pub(super) fn damaged(path: &Path) -> Error {
    unusable(path, "is damaged")
}

pub(super) fn damaged_because(path: &Path, why: impl Display) -> Error {
    unusable(path, format_args!("is damaged: {why}"))
}

/// What a file holds.
pub(super) struct Stored {
    pub(super) scheme: Scheme,
    pub(super) public: Option<Vec<u8>>,
    pub(super) secret: Zeroizing<Vec<u8>>,
}

impl Stored {
    /// The scheme, the public key or the parameters, and the variables.
    pub(super) fn in_sdl(self, path: &Path) -> Result<(Sdl, Vec<u8>, Secrets), Error> {
        let scheme = self.scheme.require_sdl()?.clone();
        let parts = self.public.zip(Secrets::from_bytes(&self.secret));
        parts.map(|(public, secrets)| (scheme, public, secrets)).ok_or_else(|| damaged(path))
    }
}

impl Format {
    /// Writes a new file that only its owner can read.
    pub(super) fn write(
        &self,
        path: &Path,
        scheme: &Scheme,
        public: Option<&[u8]>,
        secret: &[u8],
    ) -> Result<(), Error> {
        let (format, name) = (self.name, json!(scheme.name()));
        let mut start = format!(r#"{{"format":"{format}","version":{VERSION},"scheme":{name},"#);
        if let Some(own @ Sdl::Own(_)) = scheme.as_sdl() {
            start += &format!(r#""source":{},"#, json!(own.text()));
        }
        if let Some(public) = public {
            start += &format!(r#""public":"{}","#, base16ct::lower::encode_string(public));
        }
        let secret = Zeroizing::new(base16ct::lower::encode_string(secret));
        let line = Zeroizing::new([&start, r#""secret":""#, &secret, "\"}\n"].concat());
        NewFile::create(path, line.as_bytes(), Readers::Owner)
    }

    pub(super) fn read(&self, path: &Path) -> Result<Stored, Error> {
        let contents = File::open(path).and_then(|file| read_wiped(file, LONGEST_KEY_FILE));
        self.parse(path, &contents.map_err(|error| failure("read", path, error))?)
    }

    /// Each field is read only once those before it have shown that it is there to be read.
    fn parse(&self, path: &Path, contents: &[u8]) -> Result<Stored, Error> {
        #[derive(Deserialize)]
        struct Header<'a> {
            format: &'a str,
        }
        #[derive(Deserialize)]
        struct Version {
            version: u64,
        }
        #[derive(Deserialize)]
        struct Version1<'a> {
            scheme: String,
            source: Option<String>,
            public: Option<&'a str>,
            secret: &'a str,
        }
        let contents = contents.strip_prefix(b"\xef\xbb\xbf").unwrap_or(contents).trim_ascii();
        if !serde_json::from_slice(contents).is_ok_and(|Header { format }| format == self.name) {
            return Err(unusable(path, format_args!("is not a {}", self.title)));
        }
        let Version { version } = serde_json::from_slice(contents).map_err(|_| damaged(path))?;
        if version != VERSION {
            let ours = format!("this sigsieve reads version {VERSION}");
            return Err(unusable(path, format_args!("has format version {version}, and {ours}")));
        }
        let Version1 { scheme, source, public, secret: hex } =
            serde_json::from_slice(contents).map_err(|_| damaged(path))?;
        let label = format!("the scheme in {}", path.display());
        let scheme = match source {
            Some(text) => Scheme::from_source(Source::new(&label, &text))?,
            None => {
                Scheme::named(&scheme).ok_or_else(|| unusable(path, "is of an unknown scheme"))?
            }
        };
        let mut secret = Zeroizing::new(vec![0; hex.len() / 2]);
        base16ct::mixed::decode(hex, &mut secret).map_err(|_| damaged(path))?;
        let public = public.map(base16ct::mixed::decode_vec).transpose();
        Ok(Stored { scheme, public: public.map_err(|_| damaged(path))?, secret })
    }
}

/// A secret key of any scheme but a group's.
#[derive(Debug)]
pub enum Secret {
    /// A key of BLS or ECDSA.
    Standard(SecretKey),
    /// A key of a scheme in SDL.
    Sdl(Box<Signer>),
}

impl Secret {
    /// The key in the `contents` of a file. Any period or counter is beside `path`.
    pub fn from_file(path: &Path, contents: &[u8]) -> Result<Self, Error> {
        let stored = wiping_stack(|| SECRET_KEY.parse(path, contents))?;
        if stored.scheme.as_sdl().is_some() {
            return Ok(Self::Sdl(Signer::restore(path, stored)?.into()));
        }
        let key = SecretKey::from_bytes(stored.scheme, &stored.secret);
        key.map(Self::Standard).map_err(|why| damaged_because(path, why))
    }

    /// As [`Signer::save`].
    pub fn save(&mut self, path: &Path) -> Result<(), Error> {
        match self {
            Self::Standard(key) => SECRET_KEY.write(path, key.scheme(), None, &key.to_bytes()),
            Self::Sdl(signer) => signer.save(path),
        }
    }

    /// The key's scheme.
    pub fn scheme(&self) -> Scheme {
        match self {
            Self::Standard(key) => key.scheme().clone(),
            Self::Sdl(signer) => signer.scheme(),
        }
    }

    /// The public key.
    pub fn public_key(&self) -> &[u8] {
        match self {
            Self::Standard(key) => key.public_key(),
            Self::Sdl(signer) => signer.public_key(),
        }
    }
}
