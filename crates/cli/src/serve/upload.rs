//! Taking in a request's body, within the limits on size, memory and time.

use axum::body::{BodyDataStream, HttpBody};
use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::EXPECT;
use futures_util::StreamExt;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::timeout;

use super::Service;
use super::refusal::Refusal;

const LONGEST: usize = 64 << 20;
pub(super) const BYTES_IN_FLIGHT: usize = 128 << 20;

/// A whole body. Its bytes count as in flight until it is dropped.
#[derive(Default)]
pub(super) struct Upload {
    pub(super) body: Vec<u8>,
    permit: Option<OwnedSemaphorePermit>,
}

fn too_large() -> Refusal {
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, format!("a request may have {} MiB", LONGEST >> 20))
}

impl Upload {
    /// The body, unless the request was `admitted` with an error.
    pub(super) async fn receive(
        request: Request,
        admitted: Result<(), Refusal>,
        service: &Service,
    ) -> Result<Self, Refusal> {
        let (waits_to_send, announced) =
            (request.headers().contains_key(EXPECT), request.body().size_hint().lower());
        let admitted =
            admitted.and(if announced > LONGEST as u64 { Err(too_large()) } else { Ok(()) });
        let mut pieces = request.into_body().into_data_stream();
        let refusal = match admitted {
            Err(refusal) if waits_to_send => return Err(refusal),
            Err(refusal) => refusal,
            Ok(()) => match timeout(
                service.timeout,
                Self::collect(&mut pieces, announced as usize, service),
            )
            .await
            {
                Ok(Ok(upload)) => return Ok(upload),
                Ok(Err(refusal)) => refusal,
                Err(_) => {
                    return Err(Refusal::new(
                        StatusCode::REQUEST_TIMEOUT,
                        "the body did not come in time",
                    ));
                }
            },
        };
        // Closing on a client that is still sending would reset the connection before it reads why.
        tokio::spawn(timeout(service.timeout, async move {
            while let Some(Ok(_)) = pieces.next().await {}
        }));
        Err(refusal)
    }

    /// Bytes count as they arrive, so announcing a large body takes nothing from other clients.
    async fn collect(
        pieces: &mut BodyDataStream,
        announced: usize,
        service: &Service,
    ) -> Result<Self, Refusal> {
        let mut upload = Self::default();
        while let Some(piece) = pieces.next().await {
            let piece =
                piece.map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "the body was cut off"))?;
            let length = upload.body.len() + piece.len();
            if length > LONGEST {
                return Err(too_large());
            }
            let permit = service.bytes.clone().try_acquire_many_owned(piece.len() as u32);
            let permit = permit.map_err(|_| {
                Refusal::new(StatusCode::TOO_MANY_REQUESTS, "too many bytes are in flight")
            })?;
            match &mut upload.permit {
                Some(held) => held.merge(permit),
                none => *none = Some(permit),
            }
            // A body that has proved long gets all its room at once, and is not copied again.
            if length > upload.body.capacity() && length > announced / 16 {
                upload.body.reserve(announced.saturating_sub(upload.body.len()));
            }
            upload.body.extend_from_slice(&piece);
        }
        Ok(upload)
    }
}
