//! From a file's bytes to UTF-8.

use std::io::{self, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

pub(crate) type Bytes<'a> = Box<dyn Read + 'a>;

/// How many bytes tell the layers apart.
pub(crate) const TELLING: usize = 4;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

pub(crate) fn without_mark(text: &[u8]) -> &[u8] {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// What may be wrapped around text, from the outside in.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Gzip,
    Utf16,
}

impl Layer {
    pub(crate) const ALL: [Self; 2] = [Self::Gzip, Self::Utf16];

    /// What takes this layer off, if an input that begins with `start` has it.
    pub(crate) fn remover(self, start: &[u8]) -> Option<fn(Bytes<'_>) -> Bytes<'_>> {
        match (self, start) {
            (Self::Gzip, [0x1f, 0x8b, 8, ..]) => {
                Some(|bytes| Box::new(Gunzip(MultiGzDecoder::new(bytes))))
            }
            // Then the start is a damaged line among records in UTF-8.
            _ if has_record_in_utf8(start) => None,
            (Self::Utf16, [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0, ..]) => {
                Some(|bytes| decode(bytes, UTF_16LE))
            }
            (Self::Utf16, [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f, ..]) => {
                Some(|bytes| decode(bytes, UTF_16BE))
            }
            _ => None,
        }
    }
}

/// Whether a later line starts with a member's name and its colon. Less will not do: two Chinese
/// characters in UTF-16 can have the bytes of a line feed, a brace and a quote.
fn has_record_in_utf8(start: &[u8]) -> bool {
    memchr::memmem::find_iter(start, b"\n{\"").any(|at| {
        let rest = &start[at + 3..];
        let name = rest.iter().take_while(|&&byte| byte >= b' ' && byte != b'"').count();
        rest[name..]
            .strip_prefix(b"\"")
            .is_some_and(|rest| rest.trim_ascii_start().starts_with(b":"))
    })
}

fn decode<'a>(bytes: Bytes<'a>, encoding: &'static encoding_rs::Encoding) -> Bytes<'a> {
    Box::new(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes))
}

/// A decoder whose errors say that they are about gzip.
struct Gunzip<'a>(MultiGzDecoder<Bytes<'a>>);

impl Read for Gunzip<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| match error.kind() {
            kind @ io::ErrorKind::UnexpectedEof => {
                io::Error::new(kind, "its gzip stream is truncated")
            }
            kind @ io::ErrorKind::InvalidInput => {
                io::Error::new(kind, format!("its gzip stream is damaged: {error}"))
            }
            _ => error,
        })
    }
}
