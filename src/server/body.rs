//! A request's body, within limits of size and time.

use std::future::poll_fn;
use std::pin::Pin;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use tokio::time;

use super::listen::PATIENCE;
use super::refusal::Refusal;

const MOST_BYTES: u64 = 1 << 20;

pub async fn receive(body: Body) -> Result<Vec<u8>, Refusal> {
    time::timeout(PATIENCE, gather(body)).await.map_err(|_| {
        let cause = format!("the body took more than {} seconds to arrive", PATIENCE.as_secs());
        Refusal::new(StatusCode::REQUEST_TIMEOUT, cause)
    })?
}

async fn gather(mut body: Body) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    while body.size_hint().lower().saturating_add(bytes.len() as u64) <= MOST_BYTES {
        let Some(piece) = next(&mut body).await else { return Ok(bytes) };
        let piece = piece.map_err(|error| Refusal::bad(format_args!("the body cannot be read: {error}")))?;
        bytes.extend_from_slice(&piece);
    }
    // Most clients read no answer until they have sent everything, and would see only a broken connection.
    tokio::spawn(time::timeout(PATIENCE, async move { while let Some(Ok(_)) = next(&mut body).await {} }));
    let cause = format!("the body is larger than the limit of {} MiB", MOST_BYTES >> 20);
    Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause))
}

async fn next(body: &mut Body) -> Option<Result<Bytes, axum::Error>> {
    let frame = poll_fn(|context| Pin::new(&mut *body).poll_frame(context)).await?;
    Some(frame.map(|frame| frame.into_data().unwrap_or_default()))
}
