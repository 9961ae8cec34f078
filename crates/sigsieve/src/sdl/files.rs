//! Reading files that may hold a secret, on purpose or by mistake.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sigsieve_sdl::{Source, limits};
use zeroize::Zeroizing;

use super::is_key_or_setup;
use crate::new_file::failure;
use crate::{Error, ErrorKind};

const FIRST_ROOM: usize = 1 << 12;
/// With this much to spare, `read_to_end` never moves a buffer.
const SPARE_BYTES: usize = 64;

/// All of a source of at most `longest` bytes. Each buffer that it outgrows is wiped.
pub fn read_wiped(mut source: impl Read, longest: usize) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut contents = Zeroizing::new(Vec::new());
    loop {
        let room = (8 * contents.len()).max(FIRST_ROOM).min(longest + 1);
        let mut larger = Zeroizing::new(Vec::with_capacity(room + SPARE_BYTES));
        larger.extend_from_slice(&contents);
        contents = larger;
        source.by_ref().take((room - contents.len()) as u64).read_to_end(&mut contents)?;
        if contents.len() > longest {
            return Err(io::Error::other(format!("it is longer than {longest} bytes")));
        } else if contents.len() < room {
            return Ok(contents);
        }
    }
}

/// UTF-8, or UTF-16 with its mark. Other bytes can only be in comments.
pub(super) fn read_source(path: &Path) -> Result<Source, Error> {
    // What is cut off here is past the compiler's limit in any encoding, and gets its error.
    let longest = 4 * limits::SOURCE_BYTES + 9;
    let contents = File::open(path)
        .and_then(|file| read_wiped(file.take(longest as u64), longest))
        .map_err(|error| failure("read", path, error))?;
    let text = encoding_rs::UTF_8.decode(&contents).0;
    // A diagnostic quotes the line that it is about.
    let is_of_a_group =
        contents.starts_with(b"SGSV\x01") || contents.starts_with(b"SQLite format 3\0");
    if is_key_or_setup(&text) || is_of_a_group || text.contains("PRIVATE KEY-----") {
        let what = "holds a secret or a key, and is no description of a scheme";
        return Err(Error::new(ErrorKind::File, format!("{} {what}", path.display())));
    }
    Ok(Source::new(&path.to_string_lossy(), &text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_is_read_whole_up_to_its_limit_whatever_the_room() {
        let bytes: Vec<_> = (0..9 * FIRST_ROOM).map(|place| (place % 251) as u8).collect();
        for length in [1, FIRST_ROOM - 1, FIRST_ROOM, FIRST_ROOM + 1, 8 * FIRST_ROOM, bytes.len()] {
            let source = &bytes[..length];
            for longest in [length, 1 << 20] {
                assert_eq!(*read_wiped(source, longest).unwrap(), source);
            }
            assert!(read_wiped(source, length - 1).is_err());
        }
    }
}
