//! `serve`, through a client on loopback.

mod access;
mod games;
mod limits;
mod process;
mod tables;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value as Json;

use crate::support::Sandbox;

const WON: &str = "5/W4/5/1B3/2W2_w";
const SERVE: [&str; 5] = ["serve", "--port", "0", "--threads", "2"];

/// A server on a free port, which ends with the test.
struct Server {
    child: Child,
    /// As in `127.0.0.1:41234`.
    address: String,
}

impl Server {
    fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        Self::spawn(sandbox.command(&SERVE).args(args))
    }

    fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let address = line.strip_prefix("Serving on http://").and_then(|rest| rest.strip_suffix("/\n"));
        Self { address: address.unwrap_or_else(|| panic!("no address in {line:?}")).to_owned(), child }
    }

    /// Kills the server, and gives its log.
    fn stop(&mut self) -> String {
        self.child.kill().unwrap();
        std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap()
    }

    fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    fn get(&self, path: &str) -> Answer {
        Answer(minreq::get(self.url(path)).send().unwrap())
    }

    fn post(&self, path: &str, body: impl Into<Vec<u8>>) -> Answer {
        Answer(minreq::post(self.url(path)).with_body(body).send().unwrap())
    }

    /// Sends what no client library would, and reads until the server closes.
    fn raw(&self, request: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

struct Answer(minreq::Response);

impl Answer {
    #[track_caller]
    fn json(&self, status: u16) -> Json {
        assert_eq!(self.0.status_code, status, "{:?}", self.0.as_str());
        assert_eq!(self.0.header("content-type"), Some("application/json"));
        serde_json::from_slice(self.0.as_bytes()).unwrap()
    }

    #[track_caller]
    fn ok(&self) -> Json {
        self.json(200)
    }

    #[track_caller]
    fn refuses(&self, status: u16, cause: &str) {
        let json = self.json(status);
        assert!(json["error"].as_str().unwrap().contains(cause), "no {cause:?} in {json}");
    }
}

/// One field of each object in a list.
fn each<'a>(list: &'a Json, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|object| object[field].as_str().unwrap()).collect()
}
