//! Bad requests, and those past a limit.

use std::thread;

use super::{Server, WON};
use crate::support::Sandbox;

#[test]
fn a_bad_request_is_told_its_cause() {
    let server = Server::start(&Sandbox::new(), &[]);
    for (path, status, cause) in [
        ("/probe", 400, "`fen` is missing"),
        ("/mainline?fen=", 400, "`fen` is missing"),
        ("/probe?fen=3WW4/W8/9/2B5/1B1B5_w", 400, "row 2 has 8 points"),
        ("/probe?fen=%FF%00", 400, ""),
        ("/probe?fen=start&rules=chess", 400, "`rules`"),
        ("/probe?fen=start&board=4x4", 400, "`board`"),
        ("/probe?fen=5/W4/5/1B3/2W2_w&board=sivy", 400, "5x5"),
        ("/stats?board=..%2F..", 400, "`board`"),
        ("/app/puzzles?count=13", 400, "1 to 12"),
        ("/app/puzzles?seed=-1", 400, "`seed`"),
        ("/app/puzzles?difficulty=fiendish", 400, "easy, medium or hard"),
        ("/build", 404, "no such route"),
        ("/page/../openapi.json", 404, "no such route"),
        ("/page/board", 404, "no such route"),
    ] {
        server.get(path).refuses(status, cause);
    }
    server.post("/probe?fen=start", "").refuses(405, "POST");
    assert!(server.raw("not HTTP at all\r\n\r\n").starts_with("HTTP/1.1 400"));
    server.get("/probe?fen=start").ok();
}

#[test]
fn sizes_are_limited() {
    let server = Server::start(&Sandbox::new(), &[]);
    server.get(&format!("/probe?fen={}", "9/".repeat(3000))).refuses(414, "4096 bytes");
    server.post("/app/review", format!("d3-e3A{}", " ".repeat((1 << 20) - 5))).refuses(413, "1 MiB");
    // This is more than the system buffers, so the client is still sending when it is refused.
    server.post("/app/review", vec![b' '; 32 << 20]).refuses(413, "1 MiB");
    let shuffle = "a1-b1 e5-d5 b1-a1 d5-e5 ".repeat(501);
    server.post("/app/game?fen=4B/5/5/5/W4_w", shuffle.clone()).refuses(422, "limit of 2000");
    server.post("/app/review", format!("[FEN \"4B/5/5/5/W4 w\"]\n{shuffle}")).refuses(422, "limit of 2000");
    server.post("/app/review", "1. d3-e3A *\n".repeat(501)).refuses(422, "limit of 500");

    let crowded = server.get("/probe?fen=BB2BWBWB/2BB1BW1B/B2B3B1/BB2B1B1W/WBB1BBBWB_w").ok();
    assert_eq!(crowded["moves"].as_array().unwrap().len(), 14_811);
    let catat = "B1BWBBBBBWBWB/1B2B3B2BW/B2B2B2B3/2BBBBBB2B1W/BBB1B3BWBBB";
    for route in ["/probe", "/mainline", "/app/estimate"] {
        server.get(&format!("{route}?fen={catat}_w")).refuses(422, "limit of 20000");
    }
    server.post("/app/review", format!("[FEN \"{catat} w\"] j1-j2A *")).refuses(422, "limit of 20000");
}

#[test]
fn thirty_pupils_who_ask_at_once_are_all_answered() {
    let server = Server::start(&Sandbox::new(), &["--board", "catat"]);
    thread::scope(|scope| {
        for _ in 0..30 {
            scope.spawn(|| assert!(server.post("/app/reply", "").ok()["move"].is_string()));
        }
    });
}

#[test]
fn a_flood_of_searches_is_turned_away_while_probes_go_on() {
    let server = Server::start(&Sandbox::new(), &[]);
    let refusal = (0..5000).map(|_| server.get("/app/puzzles")).find(|answer| answer.0.status_code != 404).unwrap();
    refusal.refuses(429, "10 a second");
    assert_eq!(refusal.0.header("retry-after"), Some("1"));
    server.get(&format!("/probe?fen={WON}")).ok();
}

#[cfg(unix)]
#[test]
fn the_connections_fit_the_limit_on_open_files() {
    use std::io::Write;
    use std::net::TcpStream;

    let sandbox = Sandbox::with_tables();
    let under = |limit: &str| {
        let script = format!("ulimit {limit} && exec \"$0\" \"$@\"");
        Server::spawn(sandbox.program("sh").args(["-c", &script, env!("CARGO_BIN_EXE_fanorona")]).args(super::SERVE))
    };
    let connect = |server: &Server| Vec::from_iter((0..110).map(|_| TcpStream::connect(&server.address).unwrap()));

    let server = under("-n 100");
    let mut idle = connect(&server);
    server.get("/tables").refuses(503, "connections");
    // Those that were let in still have descriptors for the tables.
    write!(idle[0], "GET /probe?fen={WON} HTTP/1.0\r\n\r\n").unwrap();
    assert!(std::io::read_to_string(&idle[0]).unwrap().contains(r#""dtc":11"#));

    // A soft limit is raised.
    let server = under("-S -n 100");
    idle = connect(&server);
    server.get("/tables").ok();
    drop(idle);
}
