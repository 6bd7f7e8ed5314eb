//! The answer to a request that fails.

use std::fmt::Display;

use axum::Json;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use fanorona_play::Language;
use fanorona_rules::notation::NotationError;
use fanorona_tables::table::TableError;

/// A status and its cause, sent as `{"error": "...", "fr": "..."}`.
#[derive(Debug)]
pub struct HttpError {
    status: StatusCode,
    cause: String,
}

impl HttpError {
    pub fn new(status: StatusCode, cause: impl Display) -> Self {
        Self { status, cause: cause.to_string() }
    }

    /// The request is at fault.
    pub fn bad_request(cause: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, cause)
    }

    /// The request is well formed, and asks for more than a server gives.
    pub fn over_limit(cause: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }

    /// The same request may succeed later.
    pub fn busy(cause: impl Display) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, cause)
    }

    /// The server is at fault.
    pub fn internal(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }

    /// Rewords the cause if the server is at fault.
    pub fn map_internal(self, reword: impl FnOnce(String) -> String) -> Self {
        if self.status == StatusCode::INTERNAL_SERVER_ERROR { Self { cause: reword(self.cause), ..self } } else { self }
    }
}

/// A cause in English, and in French unless it has no French form.
pub fn in_both_languages(cause: &str) -> serde_json::Value {
    json!({ "error": cause, "fr": Language::French.translate(cause) })
}

impl From<NotationError> for HttpError {
    fn from(error: NotationError) -> Self {
        Self::bad_request(error)
    }
}

impl From<crate::OracleError> for HttpError {
    fn from(error: crate::OracleError) -> Self {
        Self::internal(error)
    }
}

impl From<TableError> for HttpError {
    fn from(error: TableError) -> Self {
        Self::internal(error)
    }
}

impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        let mut response = (self.status, Json(in_both_languages(&self.cause))).into_response();
        if matches!(self.status, StatusCode::SERVICE_UNAVAILABLE | StatusCode::TOO_MANY_REQUESTS) {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from_static("1"));
        }
        response
    }
}
