//! The one table of routes, and the way from a request to its response.

use crate::context::{Api, ApiRequest, Context, Params, Reply};
use crate::error::ApiError;
use crate::{app, probe, review, tables};

/// How heavy a request is. A server gives each kind a queue of its own, so that long work never holds up short.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Microseconds: a probe of few stones.
    Lookup,
    /// Milliseconds: a question about the rules, or a list of tables.
    Query,
    /// Up to seconds: any other probe, a best line, or reading a record.
    HeavyProbe,
    /// Up to a second: the engine's turn or estimate, or the reasons for a value.
    Search,
    /// Seconds: a review, puzzles, or a proof search.
    LongSearch,
}

/// A method and a path that the API answers.
pub struct ApiRoute {
    /// `GET` or `POST`.
    pub method: &'static str,
    /// The path, from its leading `/`.
    pub path: &'static str,
    weight: Weigher,
    handler: Handler,
}

type Weigher = fn(&Params<'_>) -> Weight;
type Handler = fn(&Context<'_>) -> Reply;

/// Every route. Those under `/app/` serve the page and may change with it, and the others are stable.
pub static ROUTES: &[ApiRoute] = &[
    route("GET", "/probe", probe_weight, |context| probe::probe(context, false)),
    route("GET", "/mainline", line_weight, |context| probe::probe(context, true)),
    route("GET", "/tables", |_| Weight::Query, tables::tables),
    route("GET", "/stats", |_| Weight::Query, tables::stats),
    route("GET", "/openapi.json", |_| Weight::Query, openapi),
    route("GET", "/app/forms", |_| Weight::Query, app::forms::forms),
    route("GET", "/app/distances", |_| Weight::HeavyProbe, tables::distances),
    route("GET", "/app/steps", |_| Weight::Query, app::steps::steps),
    route("POST", "/app/game", |_| Weight::Query, app::game::game),
    route("POST", "/app/position", position_weight, app::game::position),
    route("POST", "/app/why", |_| Weight::Search, app::game::why),
    route("POST", "/app/judgement", |_| Weight::Search, app::drill::judgement),
    route("POST", "/app/drill", |_| Weight::Search, app::drill::sound_reply),
    route("POST", "/app/repertoire", |_| Weight::Search, app::drill::repertoire),
    route("POST", "/app/record", |_| Weight::HeavyProbe, app::record::record),
    route("POST", "/app/annotated-record", |_| Weight::HeavyProbe, review::annotated_record),
    route("POST", "/app/reply", |_| Weight::Search, app::game::computers_turn),
    route("GET", "/app/estimate", |_| Weight::Search, app::game::estimate),
    route("POST", "/app/review", |_| Weight::LongSearch, review::review),
    route("GET", "/app/puzzles", |_| Weight::LongSearch, app::puzzles::puzzles),
];

const fn route(method: &'static str, path: &'static str, weight: Weigher, handler: Handler) -> ApiRoute {
    ApiRoute { method, path, weight, handler }
}

fn probe_weight(params: &Params<'_>) -> Weight {
    if params.text("time").is_none() && probe::is_quick(params) { Weight::Lookup } else { line_weight(params) }
}

fn line_weight(params: &Params<'_>) -> Weight {
    if params.text("time").is_some() { Weight::LongSearch } else { Weight::HeavyProbe }
}

fn position_weight(params: &Params<'_>) -> Weight {
    line_weight(params).max(if params.text("line").is_some() { Weight::Search } else { Weight::HeavyProbe })
}

fn openapi(_: &Context<'_>) -> Reply {
    Ok(include_str!("openapi.json").replacen("$VERSION", env!("CARGO_PKG_VERSION"), 1).into_bytes())
}

impl ApiRoute {
    /// The route of a request, or the error 404 or 405. `HEAD` counts as `GET`.
    pub fn find(method: &str, path: &str) -> Result<&'static Self, ApiError> {
        match ROUTES.iter().find(|route| route.path == path) {
            Some(route) if route.method == method || (route.method, method) == ("GET", "HEAD") => Ok(route),
            Some(_) => Err(ApiError::new(405, format_args!("this route takes no {method}"))),
            None => Err(ApiError::new(404, "there is no such route: /openapi.json lists them")),
        }
    }

    /// How heavy a request with this query is. Finding that out takes no time.
    pub fn weight(&self, query: &str) -> Weight {
        (self.weight)(&Params::new(query))
    }
}

/// The answer to an [`ApiRequest`].
#[derive(Debug)]
pub struct ApiResponse {
    /// The HTTP status.
    pub status: u16,
    /// JSON in UTF-8. Unless the status is 200, it is that of an [`ApiError`].
    pub json: Vec<u8>,
    /// The faults that were met on the way, such as a damaged table. They may name local paths, and are for the log.
    pub faults: Vec<String>,
}

impl From<ApiError> for ApiResponse {
    fn from(error: ApiError) -> Self {
        Self { status: error.status, json: error.to_json().to_string().into_bytes(), faults: Vec::new() }
    }
}

impl Api {
    /// Answers a request, on the calling thread.
    pub fn answer(&self, request: &ApiRequest<'_>) -> ApiResponse {
        let context = Context::new(self, request);
        let response = match ApiRoute::find(request.method, request.path).and_then(|route| (route.handler)(&context)) {
            Ok(json) => ApiResponse { status: 200, json, faults: Vec::new() },
            Err(error) if error.status == ApiError::INTERNAL => {
                ApiError { cause: context.report(error.cause), ..error }.into()
            }
            Err(error) => error.into(),
        };
        ApiResponse { faults: [context.faults.into_inner(), self.oracle.take_warnings()].concat(), ..response }
    }
}
