//! Brings files from elsewhere in the checkout to where maturin can add them to the wheel.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The certificate lets `fanorona check` prove sivy's draw in minutes, as it does in a checkout.
const FILES: [&str; 3] = ["LICENSE-APACHE", "LICENSE-MIT", "tables/proofs/9x5-standard-7-stones.proof"];

fn main() -> io::Result<()> {
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    for file in FILES.map(|file| Path::new("../..").join(file)) {
        println!("cargo::rerun-if-changed={}", file.display());
        fs::copy(&file, folder.join(file.file_name().expect("it is a file")))?;
    }
    Ok(())
}
