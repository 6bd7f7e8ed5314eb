//! Starting, stopping, and the files in the binary.

use std::net::TcpStream;

use super::Server;
use crate::support::Sandbox;

#[cfg(unix)]
#[test]
fn it_listens_on_loopback_names_the_build_and_ends_cleanly() {
    for signal in [libc::SIGTERM, libc::SIGINT] {
        let sandbox = Sandbox::new();
        let mut server = Server::start(&sandbox, &[]);
        assert!(server.address.starts_with("127.0.0.1:"), "{}", server.address);
        let _idle = TcpStream::connect(&server.address).unwrap();
        // SAFETY: the process is this test's child, and has not been waited for.
        assert_eq!(unsafe { libc::kill(server.child.id() as libc::pid_t, signal) }, 0);
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
        let said = std::io::read_to_string(server.child.stderr.take().unwrap()).unwrap();
        assert!(said.contains("`fanorona build --board sivy`") && said.contains(sandbox.tables().to_str().unwrap()));
    }
}

#[test]
fn a_port_in_use_is_an_error() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, &[]);
    let port = server.address.rsplit(':').next().unwrap();
    sandbox.run(&["serve", "--port", port]).exits(1).says(&format!("port {port}")).says("--port");
    sandbox.run(&["serve", "--port", "65536"]).exits(2);
}

#[test]
fn the_page_comes_from_the_binary_under_a_policy() {
    let server = Server::start(&Sandbox::new(), &[]);
    for (path, kind) in [("/?view=play", "text/html"), ("/page/main.js", "text/javascript")] {
        let response = server.get(path).0;
        assert!(response.status_code == 200 && response.header("content-type").unwrap().starts_with(kind));
        let policy = response.header("content-security-policy").unwrap();
        assert!(policy.starts_with("default-src 'none'; script-src 'self';") && !policy.contains("unsafe"));
    }
}

#[test]
fn every_route_in_the_openapi_document_answers() {
    let sandbox = Sandbox::with_tables();
    let server = Server::start(&sandbox, &[]);
    let document = server.get("/openapi.json").ok();
    assert_eq!(document["info"]["version"], env!("CARGO_PKG_VERSION"));
    let paths = document["paths"].as_object().unwrap();
    assert!(["/probe", "/mainline", "/tables"].iter().all(|path| paths.contains_key(*path)));
    for (path, item) in paths {
        let path = format!("{path}?fen=start&level=easy&slice=2v1");
        let example = item["post"]["requestBody"]["content"]["application/octet-stream"]["example"].as_str();
        if item["get"].is_object() { server.get(&path) } else { server.post(&path, example.unwrap_or("d3-e3A")) }.ok();
    }
}
