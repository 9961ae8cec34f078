//! From a body to its verdicts.
//!
//! A request is accepted or refused whole. Its records then go through the shared stream a window
//! at a time, and the answer is sent as it grows: it can be far longer than the request.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use sigsieve::Format;
use tokio::sync::mpsc;

use super::Service;
use super::refusal::Refusal;
use super::upload::Upload;
use crate::report_line::Line;
use crate::tally::Tally;

/// The most records that one request has waiting, so that others get their turn.
const WINDOW: u64 = 4096;
const PIECE_BYTES: usize = 64 << 10;

/// A part of the answer, and whether it is the last.
type Piece = (Vec<u8>, bool);

pub(super) async fn answer(service: Arc<Service>, upload: Upload) -> Result<Response, Refusal> {
    let start =
        upload.body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&upload.body).trim_ascii_start();
    if start.starts_with(&[0x1f, 0x8b]) {
        return Err(Refusal::new(
            StatusCode::UNSUPPORTED_MEDIA_TYPE,
            "the body must not be compressed",
        ));
    }
    let is_array = start.starts_with(b"[");
    let (sender, mut pieces) = mpsc::channel(1);
    let work = tokio::task::spawn_blocking(move || {
        // A client that reads slowly holds places in the queue, so its pauses add up to one time-out.
        let mut waited = Duration::ZERO;
        let send = |piece| {
            let started = Instant::now();
            let is_sent = sender.blocking_send(piece).is_ok();
            waited += started.elapsed();
            is_sent && waited <= service.timeout
        };
        verify(&service, upload, is_array, send)
    });

    let Some((first, is_all)) = pieces.recv().await else {
        let failure =
            Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the records could not be verified");
        return Err(work.await.ok().and_then(Result::err).unwrap_or(failure));
    };
    // If the work ends before its last piece, the answer must not look complete.
    let rest = stream::unfold(Some(pieces), async |pieces| {
        let mut pieces = pieces?;
        Some(match pieces.recv().await {
            Some((text, is_last)) => (Ok(text), (!is_last).then_some(pieces)),
            None => (Err(io::Error::other("the answer was cut short")), None),
        })
    });
    let body = if is_all {
        Body::from(first)
    } else {
        Body::from_stream(stream::iter([Ok(first)]).chain(rest))
    };
    Ok(([(CONTENT_TYPE, if is_array { "application/json" } else { "application/x-ndjson" })], body)
        .into_response())
}

/// `send` says whether the client is still there. A refusal comes before any piece.
fn verify(
    service: &Service,
    upload: Upload,
    is_array: bool,
    mut send: impl FnMut(Piece) -> bool,
) -> Result<(), Refusal> {
    let unreadable = |error: &dyn std::fmt::Display| {
        Refusal::new(StatusCode::BAD_REQUEST, format!("cannot read the body: {error}"))
    };
    let (body, reader) = (&upload.body[..], service.reader.clone());
    let reader = if is_array { reader.format(Format::Json) } else { reader };
    let count = reader.count(body).map_err(|error| unreadable(&error))?;
    let window = count.min(WINDOW).min(service.queue.into());
    let room = service.records.try_acquire_many(window as u32);
    let room =
        room.map_err(|_| Refusal::new(StatusCode::TOO_MANY_REQUESTS, "the queue is full"))?;

    let (mut text, mut tally, mut is_first) = (Vec::new(), Tally::default(), true);
    for report in service.stream.verify_inputs([body], &reader, window as usize) {
        let report = report.map_err(|error| unreadable(&error))?;
        text.extend(match (is_array, std::mem::take(&mut is_first)) {
            (true, true) => &b"["[..],
            (true, false) => b",\n",
            (false, true) => b"",
            (false, false) => b"\n",
        });
        Line { report: &report, file: None, explanation: None }
            .write_json(&mut text)
            .map_err(|error| unreadable(&error))?;
        tally.add(report.verdict());
        if text.len() >= PIECE_BYTES {
            service.metrics.count_records(&std::mem::take(&mut tally));
            if !send((std::mem::take(&mut text), false)) {
                return Ok(());
            }
        }
    }
    if is_first {
        return Err(Refusal::new(StatusCode::BAD_REQUEST, "the body has no records"));
    }
    text.extend(if is_array { &b"]\n"[..] } else { b"\n" });
    service.metrics.count_records(&tally);
    // A client that has its answer may ask again at once, and should find the room free.
    drop((room, upload));
    send((text, true));
    Ok(())
}
