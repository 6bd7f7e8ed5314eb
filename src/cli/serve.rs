//! `serve`: the HTTP API and the page.

use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

use super::{Failure, Options};
use crate::server::{self, Access, AllowedOrigin, Reach, Site};
use fanorona_oracle::Oracle;
use tracing::level_filters::LevelFilter;

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,

    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "HOST", default_value = "127.0.0.1")]
    host: String,

    /// Let the pages of a site, such as `https://club.example`, use the server, and answer under that site's name;
    /// `*` allows every site's pages. May be repeated
    #[arg(long, value_name = "ORIGIN")]
    allow_origin: Vec<AllowedOrigin>,

    /// What to log on standard error: off, error, warn, info, or debug for every request
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log: LevelFilter,
}

pub fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_max_level(args.log).with_target(false);
    // A log that nobody reads any more must not stop the server.
    log.log_internal_errors(false).init();
    let (tables, with_folder, mut without_folder) = (options.tablebase()?, options.clone(), options.clone());
    without_folder.tables = None;
    let site = Site {
        oracle: Oracle::within(tables.unmapped(), options.memory),
        board: options.board_or_default(),
        rules: options.rules,
        build_command: Box::new(move |board, rules, arguments, names_folder| {
            if names_folder { &with_folder } else { &without_folder }.command("build", board, rules, arguments)
        }),
    };
    let listener = listen(&args)?;
    log_tables(&site);
    let failed = |error: io::Error| Failure::failed(format_args!("cannot serve: {error}"));
    let address = listener.local_addr().map_err(failed)?;
    // A server is of use whether or not anyone reads its output.
    let announce = || drop(writeln!(io::stdout(), "Serving on http://{address}/"));
    let access = Access::new(address.ip(), &args.host, args.allow_origin);
    server::serve(listener, site, access, rayon::current_num_threads(), announce).map_err(failed)
}

fn listen(Args { host, port, .. }: &Args) -> Result<TcpListener, Failure> {
    let addresses = (host.trim_matches(['[', ']']), *port).to_socket_addrs();
    let addresses = addresses.map_err(|error| Failure::usage(format_args!("unknown host {host:?}: {error}")))?;
    TcpListener::bind(&addresses.collect::<Vec<SocketAddr>>()[..]).map_err(|error| {
        let failure = Failure::failed(format_args!("cannot listen on {host}, port {port}: {error}"));
        match error.kind() {
            io::ErrorKind::AddrNotAvailable => failure.help("give --host an address of this machine"),
            _ => failure.help("choose another port with --port"),
        }
    })
}

/// Logs how far the tables go. The server starts whatever they lack.
fn log_tables(site: &Site) {
    let (folder, board) = (site.oracle.tables().folder().display(), site.board.name());
    match site.oracle.tables().installed().map(|_| Reach::new(site, site.board, site.rules, true)) {
        Ok(Reach { stones: 0, build: Some(command), .. }) => {
            tracing::warn!("{folder} holds no tables of {board}: build them with `{command}`");
        }
        Ok(Reach { stones, .. }) => tracing::info!("the tables in {folder} reach {stones} stones on {board}"),
        Err(error) => tracing::warn!("{error}"),
    }
}
