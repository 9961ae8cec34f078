//! What a submitter gets.

use std::pin::Pin;
use std::task::{Context, Poll};

use futures_channel::oneshot::{Canceled, Receiver};

use crate::{Record, Verdict};

/// The verdict of a submitted record, when it comes. Block on it with [`wait`](Self::wait), or
/// `await` it on any executor. Dropping it is harmless.
///
/// Like [`Verifier::verify`](crate::Verifier::verify), it panics only if the operating system's
/// random source fails.
#[derive(Debug)]
#[must_use = "the record is verified, but no one sees the verdict"]
pub struct Ticket(pub(super) Receiver<(Record, Verdict)>);

fn delivered(result: Result<(Record, Verdict), Canceled>) -> (Record, Verdict) {
    result.expect("the batch could not be verified")
}

impl Ticket {
    /// Blocks until the verdict is there.
    pub fn wait(self) -> Verdict {
        self.wait_with_record().1
    }

    /// The same, and gives the record back.
    pub fn wait_with_record(self) -> (Record, Verdict) {
        delivered(pollster::block_on(self.0))
    }
}

impl Future for Ticket {
    type Output = Verdict;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Verdict> {
        Pin::new(&mut self.0).poll(context).map(|result| delivered(result).1)
    }
}

/// The queue had no room, and the record was not taken.
#[derive(Debug, thiserror::Error)]
#[error("the queue is full")]
pub struct QueueFull(pub(super) Box<Record>);

impl QueueFull {
    /// The record, to submit later.
    pub fn into_record(self) -> Record {
        *self.0
    }
}
