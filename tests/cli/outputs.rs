//! No command replaces a file unasked, or finds only after its work that it cannot write.

use std::fs;

use crate::support::Sandbox;

#[test]
fn a_guide_is_replaced_only_on_request() {
    let sandbox = Sandbox::new();
    let guide = sandbox.tables().join("proofs/3x3-standard.guide");
    let neighbour = guide.with_added_extension("part");
    fs::create_dir_all(guide.parent().unwrap()).unwrap();
    fs::write(&guide, "the old guide").unwrap();
    fs::write(&neighbour, "a download").unwrap();
    let train = ["train", "guide", "--board", "3x3", "--time", "1ms", "--afresh", "--replace"];
    sandbox.run(&train[..7]).exits(2).says("--replace");
    assert_eq!(fs::read(&guide).unwrap(), b"the old guide");
    sandbox.run(&train).exits(0);
    assert!(fs::read(&guide).unwrap().starts_with(b"FANONET"));
    assert_eq!(fs::read(&neighbour).unwrap(), b"a download");
}

/// Each of these would work for hours before it wrote anything.
#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_work() {
    let sandbox = Sandbox::new();
    fs::create_dir(sandbox.tables()).unwrap();
    for file in ["file", "built/proofs"] {
        fs::write(sandbox.path().join(file), "").unwrap();
    }
    for (args, status, cause) in [
        ("train evaluation --time 9h --out file/net", 1, "cannot write file/net"),
        ("train evaluation --time 9h --out absent/", 1, "cannot write absent/"),
        ("train evaluation --time 9h --out built", 2, "built holds something other"),
        ("train guide --time 9h --afresh", 1, "cannot write"),
        ("prove --board 11x5 --tables none --out file/start.proof", 1, "cannot use file"),
        ("play --side none --level perfect --time 9h --save file/game.fgn", 1, "cannot write file/game.fgn"),
    ] {
        sandbox.run(&args.split(' ').collect::<Vec<_>>()).exits(status).says(cause);
    }
}
