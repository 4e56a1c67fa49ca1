//! The `avroc` binary, run as a user would.

mod compat;
mod container;
#[cfg(unix)]
mod hostile;
mod schemas;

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
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    fn text(&self) -> &str {
        assert_eq!(self.status, 0, "{}", self.stderr);
        str::from_utf8(&self.stdout).unwrap()
    }
}

fn avroc(dir: &Path, args: &[&str], stdin: impl AsRef<[u8]>) -> Run {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin.as_ref()).unwrap();
    input.rewind().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_avroc"))
        .current_dir(dir)
        .args(args)
        .stdin(input)
        .output()
        .unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: output.stdout,
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}
