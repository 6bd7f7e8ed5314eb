//! From a request to the function that answers it, within the limits on its size.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, MethodRouter, get, on};
use axum::{Extension, Router};

use super::access::{Access, Client};
use super::body::receive;
use super::context::{Context, Reply};
use super::error::HttpError;
use super::params::Params;
use super::queues::{Queues, Work};
use super::site::Site;
use super::{api, app, files};

const MAX_QUERY_BYTES: usize = 4096;

const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

/// What all requests share.
pub struct Server {
    pub site: Site,
    pub access: Access,
    pub queues: Queues,
}

type Handler = fn(&Context<'_>) -> Reply;

/// Each request must carry its client's `IpAddr` as an extension.
pub fn router(server: &Arc<Server>) -> Router {
    use MethodFilter as Verb;
    let line_work = |params: &Params| if params.text("time").is_some() { Work::LongSearch } else { Work::HeavyProbe };
    let probe_work = |params: &Params| match params.text("time") {
        Some(_) => Work::LongSearch,
        None if api::probe::is_quick(params) => Work::Lookup,
        None => Work::HeavyProbe,
    };
    let routes = Router::new()
        .route("/probe", route(Verb::GET, probe_work, api::probe::probe))
        .route("/mainline", route(Verb::GET, line_work, api::probe::mainline))
        .route("/tables", route(Verb::GET, |_| Work::Query, api::tables::tables))
        .route("/stats", route(Verb::GET, |_| Work::Query, api::tables::stats))
        .route("/app/forms", route(Verb::GET, |_| Work::Query, app::forms::forms))
        .route("/app/steps", route(Verb::GET, |_| Work::Query, app::steps::steps))
        .route("/app/game", route(Verb::POST, |_| Work::Query, app::game::game))
        .route("/app/position", route(Verb::POST, line_work, app::position::position))
        .route("/app/record", route(Verb::POST, |_| Work::HeavyProbe, app::record::record))
        .route("/app/reply", route(Verb::POST, |_| Work::Search, app::engine::reply))
        .route("/app/estimate", route(Verb::GET, |_| Work::Search, app::engine::estimate))
        .route("/app/review", route(Verb::POST, |_| Work::LongSearch, app::review::review))
        .route("/app/puzzles", route(Verb::GET, |_| Work::LongSearch, app::puzzles::puzzles))
        .route("/openapi.json", get(async || send(Ok(("application/json", files::openapi().into())))))
        .route("/", get(page))
        .route("/page/{*file}", get(page))
        .method_not_allowed_fallback(async |method: Method| {
            send(Err(HttpError::new(StatusCode::METHOD_NOT_ALLOWED, format_args!("this route takes no {method}"))))
        })
        .fallback(async || send(Err(not_found())));
    guarded(routes.with_state(Arc::clone(server)), server)
}

/// Answers every request of a connection that is past the limit.
pub fn busy_router(server: &Arc<Server>, max_connections: usize) -> Router {
    let busy = move || HttpError::busy(format_args!("the server is busy: it has {max_connections} connections"));
    guarded(Router::new().fallback(move || async move { send(Err(busy())) }), server)
}

fn guarded(routes: Router, server: &Arc<Server>) -> Router {
    server.access.with_cors(routes).layer(middleware::from_fn_with_state(Arc::clone(server), admit_and_log))
}

async fn admit_and_log(
    State(server): State<Arc<Server>>,
    Extension(address): Extension<IpAddr>,
    mut request: Request,
    next: Next,
) -> Response {
    let (began, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
    let response = match server.access.admit(address, &request) {
        Ok(client) => {
            request.extensions_mut().insert(client);
            next.run(request).await
        }
        Err(error) => send(Err(error)),
    };
    tracing::debug!(client = %address, status = response.status().as_u16(), time = ?began.elapsed(), "{method} {uri}");
    response
}

fn route(verb: MethodFilter, work: fn(&Params) -> Work, handler: Handler) -> MethodRouter<Arc<Server>> {
    on(verb, move |State(server), Extension(client), request: Request| async move {
        send(answer(server, client, request, work, handler).await.map(|json| ("application/json", json.into())))
    })
}

async fn answer(
    server: Arc<Server>,
    client: Client,
    request: Request,
    work: fn(&Params) -> Work,
    handler: Handler,
) -> Reply {
    let (head, body) = request.into_parts();
    if head.uri.query().is_some_and(|query| query.len() > MAX_QUERY_BYTES) {
        let cause = format!("the address is longer than the limit of {MAX_QUERY_BYTES} bytes");
        return Err(HttpError::new(StatusCode::URI_TOO_LONG, cause));
    }
    let params = Params::new(&head.uri)?;
    let queue = server.queues.choose(work(&params), client.address)?;
    let body = if head.method == Method::POST { receive(body).await? } else { Vec::new() };
    let server = Arc::clone(&server);
    let work = move |stop: &AtomicBool, time_share| {
        let context = Context { site: &server.site, client, params: &params, body: &body, stop, time_share };
        handler(&context).map_err(|error| error.map_internal(|cause| context.report(cause)))
    };
    queue.run(work).await
}

async fn page(request: Request) -> Response {
    let name = request.uri().path().strip_prefix("/page/").unwrap_or("index.html");
    send(files::page(name).map(|(kind, bytes)| (kind, bytes.into())).ok_or_else(not_found))
}

fn not_found() -> HttpError {
    HttpError::new(StatusCode::NOT_FOUND, "there is no such route: /openapi.json lists them")
}

/// A body with its type, or an error, under the headers that every answer has.
fn send(outcome: Result<(&'static str, Bytes), HttpError>) -> Response {
    let headers = [
        (CONTENT_SECURITY_POLICY, PAGE_POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (REFERRER_POLICY, "no-referrer"),
        // Tables can be built while the server runs, and the page changes with the binary.
        (CACHE_CONTROL, "no-cache"),
    ];
    (headers, outcome.map(|(kind, bytes)| ([(CONTENT_TYPE, kind)], bytes))).into_response()
}
