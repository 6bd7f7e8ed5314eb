//! A request's query.

use std::collections::HashMap;
use std::fmt::Display;
use std::str::FromStr;

use axum::extract::Query;
use axum::http::Uri;

use super::error::HttpError;

pub struct Params(HashMap<String, String>);

impl Params {
    pub fn new(uri: &Uri) -> Result<Self, HttpError> {
        Query::try_from_uri(uri).map(|Query(params)| Self(params)).map_err(HttpError::bad_request)
    }

    /// An empty parameter counts as absent.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|text| !text.is_empty())
    }

    pub fn get<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, HttpError> {
        let fault = |cause: T::Err| HttpError::bad_request(format_args!("in the parameter `{name}`: {cause}"));
        self.text(name).map(|text| text.parse().map_err(fault)).transpose()
    }
}
