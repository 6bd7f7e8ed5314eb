//! The HTTP API and the explorer page. docs/server.md is their manual, and `openapi.json` describes every route.
//!
//! `listen` accepts connections, `access` decides who is answered, and `routes` reads requests. Each request is
//! answered by a plain function in `api` or `app`. It gets a `context`, and runs from one of the `queues`, away from
//! the threads that talk to clients.

mod access;
mod api;
mod app;
mod body;
mod context;
mod error;
mod files;
mod listen;
mod params;
mod queues;
mod routes;
mod site;

pub use access::{Access, AllowedOrigin};
pub use api::tables::Reach;
pub use listen::serve;
pub use site::Site;
