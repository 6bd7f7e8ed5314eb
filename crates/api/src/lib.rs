//! The JSON API, with no HTTP in it: a request in, a status and JSON out.
//!
//! `fanorona serve` puts HTTP around it, and the static site runs it in a browser's worker. It opens no file and starts
//! no thread of its own. docs/server.md is its manual, and `openapi.json` describes every route in [`ROUTES`].
//!
//! ```
//! use fanorona_api::{Api, ApiRequest};
//!
//! let api = Api::new(fanorona_oracle::Oracle::open("my-tables")?);
//! let response = api.answer(&ApiRequest::new("POST", "/app/game", "board=dimy", b"c2-c3A"));
//! assert_eq!(response.status, 200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(missing_docs)]

mod app;
mod context;
mod error;
mod json;
mod probe;
mod review;
mod routes;
mod tables;

pub use app::turn_json;
pub use context::{Api, ApiRequest, BuildCommand};
pub use error::ApiError;
pub use json::{value_name, write_answer, write_error};
pub use probe::duration;
pub use review::{game_row_json, player_row_json, review_json};
pub use routes::{ApiResponse, ApiRoute, ROUTES, Weight};
pub use tables::TableReach;
