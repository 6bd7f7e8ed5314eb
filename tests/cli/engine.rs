//! `engine`, driven as a match tool would.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use fanorona::{Board, Position, Rules};

use crate::support::Sandbox;

const SIVY: &str = "BBBBBBBBB/BBBBBBBBB/BWBW1BWBW/WWWWWWWWW/WWWWWWWWW";

struct Engine(Child, Lines<BufReader<ChildStdout>>);

impl Engine {
    /// Started with no arguments.
    fn new(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(&[]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert!(lines.next().unwrap().unwrap().starts_with("Fanorona "));
        Self(child, lines)
    }

    /// Sends lines, and gives the replies up to one that begins with `last`.
    fn ask(&mut self, lines: &str, last: &str) -> Vec<String> {
        writeln!(self.0.stdin.as_mut().unwrap(), "{lines}").unwrap();
        let mut replies: Vec<String> = Vec::new();
        while !replies.last().is_some_and(|reply| reply.starts_with(last)) {
            replies.push(self.1.next().unwrap().unwrap());
        }
        replies
    }

    /// The replies to lines that start no search.
    fn replies(&mut self, lines: &str) -> Vec<String> {
        let mut replies = self.ask(&format!("{lines}\nisready"), "readyok");
        replies.pop();
        replies
    }

    fn best(&mut self, lines: &str) -> String {
        self.ask(lines, "bestmove").pop().unwrap()["bestmove ".len()..].to_owned()
    }

    fn fen(&mut self) -> String {
        self.replies("d").iter().find_map(|line| line.strip_prefix("Fen: ")).unwrap().to_owned()
    }

    /// Plays both sides to the end, and gives the status.
    fn play_out(&mut self, start: &str) -> String {
        let mut line = format!("ucinewgame\nposition {start} moves");
        while self.replies(&format!("{line}\nstatus")) == ["status ongoing"] {
            let (legal, best) = (self.replies("moves").concat(), self.best("go depth 2 wtime 60000 btime 60000"));
            assert!(legal.split(' ').any(|turn| turn == best), "{best} after {line}");
            line = format!("{line} {best}");
        }
        self.replies("status").concat()
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn the_replies_are_those_that_tools_expect() {
    let mut engine = Engine::new(&Sandbox::new());
    let hello = engine.ask("uci", "uciok").join("\n");
    let options =
        "Hash MultiPV Variant MandatoryContinuation Vela NoCaptureLimit Threads TablePath Rules VelaThreshold";
    assert!(options.split(' ').all(|name| hello.contains(&format!("\noption name {name} type "))), "{hello}");
    assert_eq!(engine.fen(), format!("{SIVY} w 0 1"));
    let mut openings: Vec<String> = engine.replies("moves")[0].split(' ').map(str::to_owned).collect();
    openings.sort();
    assert_eq!(openings, ["d2e3A", "d3e3A", "d3e3W", "e2e3A", "f2e3A"]);
    let count = fanorona::perft_distinct(&Position::start(Board::SIVY), Rules::Standard, 5);
    let shuffle = "a1a2 i5i4 a2a1 i4i5";
    for (lines, reply) in [
        ("perft 5".to_owned(), &*format!("Nodes searched: {count}")),
        ("position fen nonsense".to_owned(), "info string invalid fen"),
        ("position startpos moves e2e3A a1a2".to_owned(), "info string illegal move a1a2"),
        ("position fen 9/9/9/9/W8 b\nstatus".to_owned(), "status white wins"),
        ("position fen 9/9/9/9/B8 w\nstatus".to_owned(), "status black wins"),
        ("moves".to_owned(), ""),
        (format!("position fen 8B/9/9/9/W8 w moves {shuffle}\nstatus"), "status ongoing"),
        (format!("position fen 8B/9/9/9/W8 w moves {shuffle} {shuffle}\nstatus"), "status draw (threefold repetition)"),
        ("position fen 8B/9/9/9/W8 w 98 70 moves a1a2\nstatus".to_owned(), "status ongoing"),
        ("position fen 8B/9/9/9/W8 w 98 70 moves a1a2 i5i4\nstatus".to_owned(), "status draw (no-capture limit)"),
        ("setoption name NoCaptureLimit value 101\nstatus".to_owned(), "status ongoing"),
    ] {
        assert_eq!(engine.replies(&lines), [reply], "{lines}");
    }
    assert_eq!(engine.fen(), "9/8B/9/W8/9 w 100 71");
    assert_eq!(engine.best("position fen 9/9/9/9/B8 w\ngo depth 3"), "(none)");
}

#[test]
fn searches_report_their_depths_and_lines() {
    let mut engine = Engine::new(&Sandbox::new());
    let replies = engine.ask("setoption name MultiPV value 3\nsetoption name Threads value 2\ngo depth 3", "bestmove");
    let deepest: Vec<&String> = replies.iter().filter(|line| line.starts_with("info depth 3 multipv ")).collect();
    assert_eq!(deepest.len(), 3, "{replies:?}");
    let mut turns = deepest[0].split_once(" pv ").unwrap().1.split(' ').peekable();
    assert_eq!(*replies.last().unwrap(), format!("bestmove {}", turns.peek().unwrap()));
    turns.fold(Position::start(Board::SIVY), |position, turn| {
        position.read_turn(turn, Rules::Standard).unwrap().after()
    });
    let replies = engine.ask("position fen 9/9/9/9/W1B6 w\ngo nodes 100", "bestmove");
    assert!(replies[0].contains(" score mate 1 ") && replies.ends_with(&["bestmove a1b1A".to_owned()]), "{replies:?}");
    for go in ["go movetime 0", "go wtime -5 btime 1 winc 0 movestogo 0", "go depth 0", "go nodes 0"] {
        assert_eq!(engine.best(&format!("position startpos\n{go}")).len(), 5);
    }
}

#[test]
fn stop_and_isready_are_answered_while_thinking() {
    let mut engine = Engine::new(&Sandbox::new());
    // The last search ends at once, and its answer must wait all the same.
    for go in ["go infinite", "go movetime 3600000", "perft 2\ngo", "position fen 9/9/9/9/W1B6 w\ngo infinite"] {
        engine.ask(go, "info depth");
        let meanwhile = engine.replies("status\nposition startpos");
        assert!(meanwhile.contains(&"status ongoing".to_owned()) && !meanwhile.concat().contains("bestmove"));
        let replies = engine.replies("stop");
        assert!(replies.last().unwrap().starts_with("bestmove "), "{replies:?}");
    }
    assert_eq!(engine.replies("perft 40\nstop"), ["info string perft stopped"]);
}

#[test]
fn a_script_gets_its_replies_in_order_and_an_end() {
    let sandbox = Sandbox::new();
    for (script, expected) in [
        ("perft 4\nisready\ngo depth 4", "Nodes readyok bestmove"),
        ("go depth 2\nposition startpos\nperft 4\ngo infinite\nquit\nisready", "bestmove Nodes bestmove"),
        ("perft 4\ngo infinite\ngo\nstop\nstatus\ngo infinite", "Nodes bestmove bestmove status bestmove"),
        ("go movetime 3600000\nquit", "bestmove"),
    ] {
        let output = sandbox.feed(&["engine"], script).exits(0).stdout;
        let words = output.lines().skip(1).filter_map(|line| line.split(' ').next()).filter(|&word| word != "info");
        assert_eq!(words.collect::<Vec<_>>().join(" "), expected, "{script}");
    }
}

#[test]
fn a_bad_line_gets_one_reply_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut engine = Engine::new(&sandbox);
    engine.replies("position startpos moves e2e3");
    let (fen, long) = (engine.fen(), "x".repeat(3 << 20));
    let values = "Hash 0,Hash 99999999999,MultiPV x,Threads -1,Variant telo,Variant 4x4,Vela red,Rules house,\
                  VelaThreshold 22,VelaNoCapture ,MandatoryContinuation 2,NoCaptureLimit 1e9,Colour 1";
    let options = values.split(',').map(|pair| format!("setoption name {}", pair.replace(' ', " value ")));
    let others =
        ["xyzzy", "\0\u{1b}[2J\ré", &long, "position", "position fen", "position fen 3/3/3/3/W1B w", "setoption"];
    for line in options.chain(others.into_iter().chain(["go depth", "go movetime soon", "perft -1"]).map(str::to_owned))
    {
        let replies = engine.replies(&line);
        assert!(replies.len() == 1 && !replies[0].contains(char::is_control), "{replies:?}");
        assert_eq!(engine.fen(), fen);
    }
    sandbox
        .feed(&["engine"], b"\xef\xbb\xbfuci\r\n\xff\xfe\n\n\tisready \r\n")
        .exits(0)
        .prints("uciok")
        .prints("readyok");
}

#[test]
fn games_are_played_out_in_every_form() {
    let sandbox = Sandbox::with_tables();
    let folder = sandbox.path().join("two  words");
    std::fs::rename(sandbox.tables(), &folder).unwrap();
    let (mut engine, won) = (Engine::new(&sandbox), "fen 2W6/1W7/3B5/9/9 w");
    assert!(engine.ask(&format!("position {won}\ngo depth 1"), "bestmove").concat().contains(".wdl is not in"));
    engine.replies(&format!("setoption name TablePath value {}", folder.display()));
    assert_eq!(engine.play_out(won), "status white wins");
    engine.replies("setoption name Variant value dimy\nsetoption name MandatoryContinuation value true");
    let count = fanorona::perft_distinct(&Position::start(Board::DIMY), Rules::ForcedChain, 4);
    assert_eq!(engine.replies("perft 4"), [format!("Nodes searched: {count}")]);
    engine.replies("setoption name Rules value standard\nsetoption name Vela value black");
    assert_eq!(engine.fen(), "BBBBB/BBBBB/BW1BW/WWWWW/WWWWW b 0 1");
    engine.replies("position startpos moves c4c3A");
    assert_eq!(engine.fen(), "BBBBB/BB1BB/BWBBW/WW1WW/WWWWW w 0 2");
    assert_ne!(engine.play_out("startpos"), "status ongoing");
    let refusal = engine.replies("setoption name VelaThreshold value 5\nsetoption name Variant value 3x3");
    assert!(refusal.concat().contains("Variant is unchanged: a threshold of 5 is impossible"), "{refusal:?}");
}

#[test]
fn a_certificate_is_followed_and_a_damaged_one_named() {
    let sandbox = Sandbox::new();
    sandbox.run(&["prove", "--board", "5x3"]).exits(0);
    let mut engine = Engine::new(&sandbox);
    engine.replies("setoption name Variant value 5x3");
    // The one winning opening (Schadd et al. 2008), known to win with no search and no tables.
    let replies = engine.ask("go nodes 1", "bestmove");
    assert!(replies[0].contains("score cp 19999 nodes 0") && replies[1] == "bestmove c1c2A", "{replies:?}");
    assert_eq!(engine.play_out("startpos"), "status white wins");
    std::fs::write(sandbox.tables().join("proofs/cut.proof"), "").unwrap();
    let run = sandbox.feed(&["engine", "--board", "5x3"], "isready\ngo depth 1").exits(0);
    run.prints("cut.proof").prints("bestmove");
}
