//! The `avroc` binary, run as a user would.

mod compat;
mod container;
#[cfg(feature = "convert")]
mod convert;
mod data;
mod fmt;
mod git;
#[cfg(unix)]
mod hostile;
mod lint;
#[cfg(feature = "lsp")]
mod lsp;
mod message;
#[cfg(unix)]
mod output;
mod registry;
mod reports;
mod schemas;
#[path = "../../../avro-runtime/tests/message/registry/server.rs"]
mod server;
mod tls;

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

/// How a run of `avroc` ended.
#[derive(Debug)]
struct Run {
    status: i32,
    stdout: Vec<u8>,
    stderr: String,
}

impl Run {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        let Some(status) = output.status.code() else {
            panic!("{command:?}: {}: {stderr:.500}", output.status)
        };
        Self { status, stdout: output.stdout, stderr }
    }

    /// The standard output of a run that must have succeeded.
    #[track_caller]
    fn bytes(&self) -> Vec<u8> {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout.clone()
    }

    #[track_caller]
    fn text(&self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, words: &str) {
        assert!(self.stderr.contains(words), "expected {words:?} in: {}", self.stderr);
        assert_eq!(self.status, status, "{}", self.stderr);
    }
}

fn command(args: &[&str], stdin: impl AsRef<[u8]>) -> Command {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin.as_ref()).unwrap();
    input.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_avroc"));
    command.env_remove("GITHUB_WORKSPACE");
    command.env_remove("AVROC_REGISTRY_LOGIN").env_remove("AVROC_REGISTRY_TOKEN");
    for proxy in ["ALL_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"] {
        command.env_remove(proxy).env_remove(proxy.to_lowercase());
    }
    command.args(args).stdin(input);
    command
}

/// Writes each text to its path under `dir`, and makes the folders on the way.
fn write_files(dir: &Path, files: &[(&str, &str)]) {
    for (path, text) in files {
        let path = dir.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
}

/// Runs `avroc` with the words of `line`, and checks its status and a part of all that it prints.
#[track_caller]
fn expect(dir: &Path, line: &str, status: i32, part: &str) {
    let run = avroc(dir, &line.split(' ').collect::<Vec<_>>(), "");
    let text = String::from_utf8(run.stdout).unwrap() + &run.stderr;
    assert!(run.status == status && text.contains(part), "{line}: {}: {text}", run.status);
}

fn avroc(dir: &Path, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    Run::of(command(args, stdin).current_dir(dir))
}
