//! From a request to the function that answers it, within the limits on its size.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on};

use super::body::receive;
use super::lanes::Lanes;
use super::params::Params;
use super::refusal::Refusal;
use super::{Site, api, app, files};

const MOST_ADDRESS_BYTES: usize = 4096;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// A request, as the function that answers it sees it.
pub struct Call<'a> {
    pub site: &'a Site,
    pub params: &'a Params,
    pub body: &'a [u8],
    /// Raised when nobody waits for the answer any more.
    pub stop: &'a AtomicBool,
}

/// JSON text, or why there is none.
pub type Reply = Result<Vec<u8>, Refusal>;

/// What decides a request's lane.
#[derive(Clone, Copy)]
enum Work {
    Probe,
    Query,
    Search,
}

type Shared = Arc<(Site, Arc<Lanes>)>;

pub fn router(site: Site, lanes: Arc<Lanes>) -> Router {
    use MethodFilter as Verb;
    Router::new()
        .route("/probe", route(Verb::GET, Work::Probe, api::probe::probe))
        .route("/mainline", route(Verb::GET, Work::Query, api::probe::mainline))
        .route("/tables", route(Verb::GET, Work::Query, api::tables::tables))
        .route("/stats", route(Verb::GET, Work::Query, api::tables::stats))
        .route("/app/forms", route(Verb::GET, Work::Query, app::forms::forms))
        .route("/app/steps", route(Verb::GET, Work::Query, app::steps::steps))
        .route("/app/game", route(Verb::POST, Work::Query, app::game::game))
        .route("/app/reply", route(Verb::POST, Work::Search, app::engine::reply))
        .route("/app/estimate", route(Verb::GET, Work::Search, app::engine::estimate))
        .route("/app/review", route(Verb::POST, Work::Search, app::review::review))
        .route("/app/puzzles", route(Verb::GET, Work::Search, app::puzzles::puzzles))
        .route("/openapi.json", get(async || send(Ok(("application/json", files::openapi().into())))))
        .route("/", get(page))
        .route("/page/{*file}", get(page))
        .method_not_allowed_fallback(async |method: Method| {
            send(Err(Refusal::new(StatusCode::METHOD_NOT_ALLOWED, format_args!("this route takes no {method}"))))
        })
        .fallback(async || send(Err(not_found())))
        .with_state(Arc::new((site, lanes)))
}

fn route(verb: MethodFilter, work: Work, answer: fn(&Call<'_>) -> Reply) -> MethodRouter<Shared> {
    on(verb, move |State(shared): State<Shared>, request: Request| async move {
        send(perform(shared, request, work, answer).await.map(|json| ("application/json", json.into())))
    })
}

async fn perform(shared: Shared, request: Request, work: Work, answer: fn(&Call<'_>) -> Reply) -> Reply {
    let (head, body) = request.into_parts();
    if head.uri.query().is_some_and(|query| query.len() > MOST_ADDRESS_BYTES) {
        let cause = format!("the address is longer than the limit of {MOST_ADDRESS_BYTES} bytes");
        return Err(Refusal::new(StatusCode::URI_TOO_LONG, cause));
    }
    let (params, lanes) = (Params::new(&head.uri)?, Arc::clone(&shared.1));
    let lane = match work {
        Work::Probe if api::probe::is_quick(&params) => &lanes.lookups,
        Work::Probe | Work::Query => &lanes.queries,
        Work::Search => {
            head.extensions.get::<IpAddr>().map_or(Ok(()), |&client| lanes.charge(client))?;
            &lanes.searches
        }
    };
    let body = if head.method == Method::POST { receive(body).await? } else { Vec::new() };
    lane.run(move |stop| answer(&Call { site: &shared.0, params: &params, body: &body, stop })).await
}

async fn page(request: Request) -> Response {
    let name = request.uri().path().strip_prefix("/page/").unwrap_or("index.html");
    send(files::page(name).map(|(kind, bytes)| (kind, bytes.into())).ok_or_else(not_found))
}

fn not_found() -> Refusal {
    Refusal::new(StatusCode::NOT_FOUND, "there is no such route: /openapi.json lists them")
}

/// A body with its type, or a refusal, under the headers that every answer has.
fn send(outcome: Result<(&'static str, Bytes), Refusal>) -> Response {
    let headers = [
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        // Tables can be built while the server runs, and the page changes with the binary.
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, outcome.map(|(kind, bytes)| ([(CONTENT_TYPE, kind)], bytes))).into_response()
}
