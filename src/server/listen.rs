//! Connections: how many there may be, how long they may stall, and how they end.

use std::sync::Arc;
use std::time::Duration;
use std::{io, net};

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use tokio::{runtime, time};
use tokio_io_timeout::TimeoutStream;

use super::Site;
use super::lanes::Lanes;
use super::refusal::Refusal;
use super::routes;

/// How long a client may take over its headers, over its body, or over taking any of the answer.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// With the spare ones, this stays under the usual limit of 1,024 open files.
const MOST_CONNECTIONS: usize = 900;
/// Accepted beyond the limit, only to be told of it.
const SPARE_CONNECTIONS: usize = 64;
const MOST_HEADER_BYTES: usize = 128 << 10;
/// How long the answers under way may take once the server is told to stop.
const FAREWELL: Duration = Duration::from_secs(3);

/// Answers requests until SIGTERM or Ctrl-C, and then finishes those under way. From `on_ready` on, both are caught.
pub fn serve(listener: net::TcpListener, site: Site, threads: usize, on_ready: impl FnOnce()) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    let runtime = runtime::Builder::new_multi_thread().worker_threads(threads.div_ceil(2)).enable_all().build()?;
    let lanes = Arc::new(Lanes::new(threads));
    let outcome = runtime.block_on(async {
        let (listener, open) = (TcpListener::from_std(listener)?, GracefulShutdown::new());
        let stop = stop_signal()?;
        on_ready();
        tokio::select! {
            () = accept(listener, routes::router(site, Arc::clone(&lanes)), &open) => {}
            () = stop => {}
        }
        lanes.close();
        let _ = time::timeout(FAREWELL, open.shutdown()).await;
        Ok(())
    });
    runtime.shutdown_background();
    outcome
}

/// A hangup is left as it was found, so that a server under nohup outlives its terminal.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

async fn accept(listener: TcpListener, router: Router, open: &GracefulShutdown) {
    let crowded = async || Refusal::busy(format_args!("the server is busy: it has {MOST_CONNECTIONS} connections"));
    let crowded = Router::new().fallback(crowded);
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS + SPARE_CONNECTIONS));
    while let Ok(place) = Arc::clone(&places).acquire_owned().await {
        let Ok((stream, client)) = listener.accept().await else {
            // The likely cause is a lack of file descriptors, which passes as connections end.
            time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(PATIENCE));
        let has_room = places.available_permits() >= SPARE_CONNECTIONS;
        let routes = TowerToHyperService::new(if has_room { &router } else { &crowded }.clone());
        let service = service_fn(move |mut request| {
            request.extensions_mut().insert(client.ip());
            routes.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(MOST_HEADER_BYTES)
            .keep_alive(has_room)
            .serve_connection(TokioIo::new(Box::pin(stream)), service);
        let connection = open.watch(connection);
        tokio::spawn(async move {
            // A connection that breaks concerns only its client.
            let _ = connection.await;
            drop(place);
        });
    }
}
