//! `serve`: the HTTP API and the page.

use std::io::{self, Write};
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

use super::{Failure, Options, note};
use crate::server::{self, Reach, Site};
use fanorona_play::Books;

#[derive(clap::Args)]
pub struct Args {
    /// The port to listen on; 0 takes any free one
    #[arg(long, value_name = "N", default_value_t = 8080)]
    port: u16,

    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "HOST", default_value = "127.0.0.1")]
    host: String,
}

pub fn run(args: Args, options: &Options) -> Result<(), Failure> {
    let (shared, tables) = (options.clone(), options.tablebase()?);
    let site = Site {
        books: Books::new(tables.folder()),
        tables,
        board: options.board_or_default(),
        rules: options.rules,
        build_command: Box::new(move |board, rules, arguments| shared.command("build", board, rules, arguments)),
    };
    let listener = listen(&args)?;
    describe(&site);
    let failed = |error: io::Error| Failure::failed(format_args!("cannot serve: {error}"));
    let address = listener.local_addr().map_err(failed)?;
    // A server is of use whether or not anyone reads its output.
    let announce = || drop(writeln!(io::stdout(), "Serving on http://{address}/"));
    server::serve(listener, site, rayon::current_num_threads(), announce).map_err(failed)
}

fn listen(Args { host, port }: &Args) -> Result<TcpListener, Failure> {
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

/// Says how far the tables go. The server starts whatever they lack.
fn describe(site: &Site) {
    let (folder, board) = (site.tables.folder().display(), site.board.name());
    match site.tables.installed().map(|installed| Reach::new(site, &installed, site.board, site.rules)) {
        Ok(Reach { stones: 0, build: Some(command), .. }) => {
            note(format_args!("note: {folder} holds no tables of {board}\nhelp: build them with `{command}`"));
        }
        Ok(Reach { stones, .. }) => note(format_args!("The tables in {folder} reach {stones} stones on {board}.")),
        Err(error) => note(format_args!("warning: {error}")),
    }
}
