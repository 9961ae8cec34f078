//! Reading a pipe so that slow records are answered in time, with no thread of its own.

use std::fs::File;
use std::io::{self, Read};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

/// A regular file as it is. Anything else asks for its records to be answered, by `WouldBlock`,
/// `max_wait` after the first bytes since it last did.
pub(crate) fn with_deadline(file: File, max_wait: Duration) -> io::Result<Box<dyn Read>> {
    if file.metadata()?.is_file() {
        return Ok(Box::new(file));
    }
    // Records of the input before this one may be waiting.
    Ok(Box::new(Live { file, max_wait, deadline: Some(Instant::now() + max_wait) }))
}

struct Live {
    file: File,
    max_wait: Duration,
    deadline: Option<Instant>,
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let timeout = left.and_then(|left| left.try_into().ok());
        if left == Some(Duration::ZERO)
            || poll(&mut [PollFd::new(&self.file, PollFlags::IN)], timeout.as_ref())? == 0
        {
            self.deadline = None;
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.deadline.get_or_insert_with(|| Instant::now() + self.max_wait);
        self.file.read(buffer)
    }
}
