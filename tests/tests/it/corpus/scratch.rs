//! A crate in the target folder, for Cargo to check or run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::path;

pub(super) struct Scratch(PathBuf);

impl Scratch {
    /// `root` is `lib.rs` or `main.rs`.
    pub(super) fn new(name: &str, edition: u32, root: &str, code: &str) -> Self {
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("scratch").join(name);
        let runtime = path("../avro-runtime");
        let manifest = format!(
            "[package]\nname = {name:?}\nedition = \"{edition}\"\n\n[workspace]\n\n\
             [dependencies]\nserde = \"1\"\n\
             avro-runtime = {{ path = {runtime:?}, default-features = false, features = [\"macros\", \"serde\"] }}\n\n\
             [profile.dev]\ndebug = false\nincremental = false\n"
        );
        fs::create_dir_all(dir.join("src")).unwrap();
        fs::write(dir.join("Cargo.toml"), manifest).unwrap();
        fs::copy(path("../Cargo.lock"), dir.join("Cargo.lock")).unwrap();
        fs::write(dir.join("src").join(root), code).unwrap();
        Self(dir)
    }

    /// Returns the output of a command that must succeed.
    pub(super) fn cargo(&self, arguments: &str) -> String {
        let output = Command::new(env!("CARGO"))
            .args(["--offline", "--quiet"])
            .args(arguments.split(' '))
            .env("CARGO_TARGET_DIR", self.0.with_file_name("target"))
            .env("RUSTDOCFLAGS", "-D warnings")
            .current_dir(&self.0)
            .output()
            .unwrap();
        let complaints = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "cargo {arguments} in {:?}:\n{complaints:.9000}", self.0);
        String::from_utf8(output.stdout).unwrap()
    }
}
