//! The promised routes: what the tables say.

pub mod probe;
pub mod tables;

use super::routes::Reply;

/// A successful reply.
pub fn reply(json: &serde_json::Value) -> Reply {
    Ok(json.to_string().into_bytes())
}
