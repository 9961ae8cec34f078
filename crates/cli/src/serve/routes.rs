//! The routes, and who may use them.

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, CONTENT_TYPE};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use sha2::{Digest, Sha256};

use super::refusal::Refusal;
use super::upload::Upload;
use super::{Service, verdicts};

pub(super) fn router(service: Arc<Service>) -> Router {
    let routes = "the routes are POST /v1/verify, and GET /healthz, /metrics and /openapi.json";
    Router::new()
        .route("/v1/verify", post(verify))
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(metrics))
        .route(
            "/openapi.json",
            get(async || ([(CONTENT_TYPE, "application/json")], include_str!("openapi.json"))),
        )
        .method_not_allowed_fallback(async move || {
            Refusal::new(StatusCode::METHOD_NOT_ALLOWED, routes)
        })
        .fallback(async move || Refusal::new(StatusCode::NOT_FOUND, routes))
        .with_state(service)
}

fn authorise(service: &Service, headers: &HeaderMap) -> Result<(), Refusal> {
    let credentials =
        headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let token = credentials
        .filter(|(kind, _)| kind.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| token.trim());
    if service
        .token_hash
        .is_none_or(|hash| token.is_some_and(|token| Sha256::digest(token) == hash))
    {
        return Ok(());
    }
    Err(Refusal::new(StatusCode::UNAUTHORIZED, "send the token as Authorization: Bearer TOKEN"))
}

async fn verify(State(service): State<Arc<Service>>, request: Request) -> Response {
    let started = Instant::now();
    let answer = async {
        let authorised = authorise(&service, request.headers());
        let upload = Upload::receive(request, authorised, &service).await?;
        verdicts::answer(service.clone(), upload).await
    };
    let response = answer.await.into_response();
    service.metrics.count_request(response.status(), started.elapsed());
    response
}

async fn metrics(
    State(service): State<Arc<Service>>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    authorise(&service, &headers)?;
    Ok(([(CONTENT_TYPE, "text/plain; version=0.0.4")], service.metrics.render(&service))
        .into_response())
}
