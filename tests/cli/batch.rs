//! `probe --batch`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::probe::{BEYOND, DRAWN, LOST};
use crate::support::Sandbox;

const BATCH: [&str; 3] = ["probe", "--batch", "-"];

#[test]
fn bad_lines_are_named_and_the_rest_go_on() {
    let long = "1".repeat(5000);
    let text = format!("# endings\n7w1/5b3/9/9/9_w\n\n9/9 w\n{BEYOND}\n{long}\n{BEYOND}\n");
    let input = [text.as_bytes(), b"\xff\xc3 w\n", DRAWN.as_bytes()].concat();
    let run = Sandbox::with_tables().feed(&BATCH, input).exits(2);
    let (error, unknown) = ("-\terror\t-\n", format!("{BEYOND}\tunknown\t-\n"));
    assert_eq!(run.stdout, format!("{LOST}\tloss\t6\n{error}{unknown}{error}{unknown}{error}{DRAWN}\tdraw\t-\n"));
    assert_eq!(run.stderr.matches("`fanorona build --board dimy --slice 3v2`").count(), 1);
    let run = run
        .says("line 4: an even number of rows")
        .says("line 5: the value is not known: the table")
        .says("line 6: the line is too long");
    run.says("line 7: the value is not known").says("line 8: an unknown letter");
}

#[test]
fn the_status_is_the_lowest_failing_one() {
    let sandbox = Sandbox::with_tables();
    sandbox.feed(&BATCH, "").exits(0);
    sandbox.feed(&BATCH, LOST).exits(0);
    sandbox.feed(&BATCH, format!("{BEYOND}\n{LOST}")).exits(3);
    sandbox.feed(&BATCH, format!("nonsense\n{BEYOND}")).exits(2);
    sandbox.feed(&["probe", "--batch", "-", "--board", "dimy"], LOST).exits(2).says("line 1: the position is on");
    sandbox.run(&["probe", "--batch", "absent.txt"]).exits(2).says("cannot read absent.txt");
    fs::write(sandbox.tables().join("9x5/standard/1v1.wdl"), "no table").unwrap();
    let run = sandbox.feed(&BATCH, format!("nonsense\n{LOST}\n{BEYOND}")).exits(1).says("1v1.wdl");
    run.prints(&format!("{LOST}\terror\t-\n{BEYOND}\tunknown"));
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let sandbox = Sandbox::with_tables();
    let text = format!("\u{feff}# été\r\n{LOST}\r\n\r\n{DRAWN}\r");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        fs::write(sandbox.path().join("list.txt"), bytes).unwrap();
        let run = sandbox.run(&["probe", "--batch", "list.txt"]).exits(0);
        assert_eq!(run.stdout, format!("{LOST}\tloss\t6\n{DRAWN}\tdraw\t-\n"));
    }
}

#[test]
fn tables_are_read_as_a_spreadsheet_saves_them() {
    let sandbox = Sandbox::with_tables();
    for text in [
        "fen,name\nLOST,first\nDRAWN,second",
        "Club endings, 12/03/2024;;\n;;\nNo;Position;After\n1;LOST;DRAWN\n2;DRAWN;\n;;",
        "sep=;\nName;FEN\n\"two\nlines; and \"\"more\"\"\";\"LOST\"\nName;FEN\nstart;DRAWN",
        "#\tfen\tnote\n#1\tLOST\t\n\tDRAWN\t5\" of rain",
        "Nom,Diagramme\nÉlève,LOST\n\"a;\",DRAWN",
        "```csv\nfen,name\nLOST,a\nDRAWN,b\n```",
        "FEN\nLOST\n\"DRAWN",
        "LOST,\"a\n\n# b\"\n7,DRAWN",
    ] {
        let run = sandbox.feed(&BATCH, text.replace("LOST", LOST).replace("DRAWN", DRAWN)).exits(0);
        assert_eq!(run.stdout, format!("{LOST}\tloss\t6\n{DRAWN}\tdraw\t-\n"), "{text}");
    }
    for (text, cause) in [
        ("fen,name\noops,first\nLOST,second", "line 2: an unknown letter"),
        ("fen,after\n,DRAWN\nLOST,", "line 2: nothing given"),
        ("DRAWN,DRAWN\nLOST", "line 1: several cells hold a position"),
        ("DRAWN,\"open\nLOST", "line 1: a quoted cell is not closed"),
        ("start moves d3e3+,a1-\nLOST", "line 1: turn 1 after the position"),
    ] {
        let run = sandbox.feed(&BATCH, text.replace("LOST", LOST).replace("DRAWN", DRAWN)).exits(2).says(cause);
        assert_eq!(run.stdout, format!("-\terror\t-\n{LOST}\tloss\t6\n"), "{text}");
    }
}

#[test]
fn json_has_an_object_for_every_line() {
    let sandbox = Sandbox::with_tables();
    let run = sandbox.feed(&["probe", "--batch", "-", "--json"], format!("{LOST}\n9/9/9 w\n{BEYOND}\n")).exits(2);
    let objects: Vec<Json> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let single =
        |position| serde_json::from_str(&sandbox.run(&["probe", "--json", position, "--time", "0s"]).stdout).unwrap();
    let error = json!({"fen": null, "value": "error", "claim": null, "source": null, "dtc": null, "dte": null, "moves": [],
        "notes": [], "opening": null, "error": "the position has no stones"});
    assert_eq!(objects, [single(LOST), error, single(BEYOND)]);
}

#[test]
fn a_long_batch_keeps_its_order_and_reads_its_own_output() {
    let sandbox = Sandbox::with_tables();
    let mut rng = fastrand::Rng::with_seed(4);
    let mut points = *b"WWBB.........................................";
    let mut line = || {
        rng.shuffle(&mut points);
        points.chunks(9).map(|row| str::from_utf8(row).unwrap()).collect::<Vec<_>>().join("/") + " w"
    };
    let lines: Vec<String> = (0..20_000).map(|_| line()).collect();
    let output = sandbox.feed(&["probe", "--batch", "-", "--threads", "3"], lines.join("\n")).exits(0).stdout;
    assert_eq!(output.lines().count(), lines.len());
    for (given, printed) in lines.iter().zip(output.lines()) {
        assert!(printed.starts_with(&format!("{}\t", given.parse::<fanorona::Position>().unwrap())));
    }
    assert!(sandbox.feed(&["probe", "--batch", "-", "--threads", "1"], &output).exits(0).stdout == output);
}

#[test]
fn a_program_can_converse_with_a_batch() {
    let sandbox = Sandbox::with_tables();
    let mut command = sandbox.command(&BATCH);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (sender, answers) = mpsc::channel();
    thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
    for (question, answer) in [
        ("x\n".to_owned(), "-\terror\t-".to_owned()),
        // The pause comes in the middle of the next line.
        (format!("{LOST}\r\n{}", &DRAWN[..5]), format!("{LOST}\tloss\t6")),
        (format!("{}\n", &DRAWN[5..]), format!("{DRAWN}\tdraw\t-")),
        // A long line is refused before it ends.
        ("W".repeat(4097), "-\terror\t-".to_owned()),
        (format!("{DRAWN}\n{LOST}\n"), format!("{LOST}\tloss\t6")),
    ] {
        input.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.recv_timeout(Duration::from_secs(120)), Ok(answer));
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(answers.iter().count(), 0);
}
