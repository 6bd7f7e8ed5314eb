//! Builds that are killed, stopped, or cannot write.

use std::ffi::c_int;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{fs, io, thread};

use super::{BUILD, LAST_PAIR, PAIRS, Running, assert_complete, built, expected, file, files, hold};
use crate::support::{Run, Sandbox};

/// Asserts that each file with a finished name has its final bytes, and that no values lack their
/// distances. Tells whether an unfinished file lies there.
#[track_caller]
fn assert_sound(sandbox: &Sandbox) -> bool {
    let found = files(&sandbox.tables());
    let is_unfinished = |path: &Path| path.extension().unwrap() == "part";
    for (path, bytes) in found.iter().filter(|(path, _)| !is_unfinished(path)) {
        if path == Path::new("manifest.tsv") {
            let whole = str::from_utf8(&expected()[path]).unwrap();
            for line in str::from_utf8(bytes).unwrap().lines().skip(1) {
                assert!(whole.lines().any(|other| other == line), "{line}");
                assert!(file(sandbox, &format!("{}.wdl", line.split('\t').nth(2).unwrap())).exists(), "{line}");
            }
        } else {
            assert!(*bytes == expected()[path] && found.contains_key(&path.with_extension("dtc")), "{path:?}");
        }
    }
    found.keys().any(|path| is_unfinished(path))
}

/// Asserts that the same command finishes the work, and solves no pair twice.
#[track_caller]
fn assert_resumes(sandbox: &Sandbox, first: &Run) {
    let second = sandbox.run(&BUILD).exits(0);
    assert!(built(first).iter().all(|pair| !built(&second).contains(pair)), "{first:?} {second:?}");
    assert!((1..=PAIRS).contains(&built(&second).len()));
    assert_complete(sandbox);
}

/// `BUILD`, ignoring only the given signals whatever the tests themselves ignore, and with a limit on a file's size.
fn build_with(sandbox: &Sandbox, ignored: &'static [c_int], file_bytes: Option<usize>) -> Command {
    let prepare = move || {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGXFSZ] {
            // SAFETY: neither action runs any code of ours.
            unsafe { libc::signal(signal, if ignored.contains(&signal) { libc::SIG_IGN } else { libc::SIG_DFL }) };
        }
        for (resource, bytes) in [(libc::RLIMIT_CORE, Some(0)), (libc::RLIMIT_FSIZE, file_bytes)] {
            let Some(limit) = bytes.map(|bytes| bytes as libc::rlim_t) else { continue };
            // SAFETY: the pointer is to a whole `rlimit`, which is only read.
            if unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) } != 0 {
                return Err(io::Error::last_os_error());
            }
        }
        Ok(())
    };
    let mut command = sandbox.command(&BUILD);
    // SAFETY: `prepare` only makes system calls: it neither allocates nor locks.
    unsafe { command.pre_exec(prepare) };
    command
}

fn send(build: &Running, signal: c_int) {
    // SAFETY: no memory is involved, and the child has not been waited for, so the number is still its own.
    assert_eq!(unsafe { libc::kill(build.child.id() as libc::pid_t, signal) }, 0);
}

#[test]
fn a_killed_build_leaves_nothing_false_and_resumes() {
    let after_lines = ["pairs to build", "2v1 built", "3v2 built", "3v3 built", "waiting"].map(|line| (line, None));
    // Between a table's two files, and between a pair's two tables, if the signal is quick enough.
    let after_files = ["3v2.dtc", "4v2.wdl"].map(|name| ("pairs to build", Some(name)));
    for (line, name) in after_lines.into_iter().chain(after_files) {
        let sandbox = Sandbox::new();
        let (last, mut build) = (hold(&sandbox, LAST_PAIR), Running::start(&mut sandbox.command(&BUILD)));
        build.until(line);
        while name.is_some_and(|name| !file(&sandbox, name).exists()) && build.child.try_wait().unwrap().is_none() {
            thread::yield_now();
        }
        build.child.kill().unwrap();
        let killed = build.end();
        assert_eq!(killed.status, None);
        drop(last);
        assert_sound(&sandbox);
        assert_resumes(&sandbox, &killed);
    }
}

/// Limits on a file's size that the first table, a middle one and only the largest run into.
fn limits() -> [usize; 3] {
    let mut sizes: Vec<usize> = expected().values().map(Vec::len).collect();
    sizes.sort();
    [0, sizes[sizes.len() / 2], sizes[sizes.len() - 1] - 1]
}

#[test]
fn a_build_that_dies_within_a_file_leaves_nothing_false_and_resumes() {
    for limit in limits() {
        let sandbox = Sandbox::new();
        let killed = Run::of(&mut build_with(&sandbox, &[], Some(limit)));
        assert_eq!(killed.status, None);
        assert!(assert_sound(&sandbox), "it died while writing");
        assert_resumes(&sandbox, &killed);
    }
}

#[test]
fn a_failed_write_names_the_file_and_leaves_no_trace() {
    for limit in limits() {
        let sandbox = Sandbox::new();
        let failed = Run::of(&mut build_with(&sandbox, &[libc::SIGXFSZ], Some(limit))).exits(1);
        let failed = failed.says(&format!("error: {}", sandbox.tables().display())).says("cannot be written");
        assert!(!assert_sound(&sandbox));
        assert_resumes(&sandbox, &failed);
    }
}

#[test]
fn a_table_that_cannot_be_put_in_place_is_built_next_time() {
    let sandbox = Sandbox::new();
    fs::create_dir_all(file(&sandbox, "2v3.wdl")).unwrap();
    let failed = sandbox.run(&BUILD).exits(1).says("2v3.wdl cannot be written");
    fs::remove_dir(file(&sandbox, "2v3.wdl")).unwrap();
    assert!(!assert_sound(&sandbox));
    assert_resumes(&sandbox, &failed);
}

#[test]
fn an_interrupt_ends_a_build_cleanly() {
    for (signal, moment) in [(libc::SIGINT, "3v2 built"), (libc::SIGTERM, "4v1 built"), (libc::SIGINT, "waiting")] {
        let sandbox = Sandbox::new();
        let (last, mut build) = (hold(&sandbox, LAST_PAIR), Running::start(&mut build_with(&sandbox, &[], None)));
        build.until(moment);
        send(&build, signal);
        let stopped = build.end().exits(1).says("the build was stopped").says("the same command goes on");
        drop(last);
        assert!(!assert_sound(&sandbox));
        assert_resumes(&sandbox, &stopped);
    }
}

#[test]
fn a_build_under_nohup_outlives_its_terminal() {
    let sandbox = Sandbox::new();
    let last = hold(&sandbox, LAST_PAIR);
    let mut build = Running::start(&mut build_with(&sandbox, &[libc::SIGHUP], None));
    build.until("1v1 built");
    send(&build, libc::SIGHUP);
    build.until("waiting");
    drop(last);
    build.end().exits(0);
    assert_complete(&sandbox);
}
