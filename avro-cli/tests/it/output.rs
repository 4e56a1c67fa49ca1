//! No way of naming an output, and no way of ending, costs the user a file.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use avro_runtime::file::Writer;
use tempfile::TempDir;

use crate::{Run, command};

fn file(count: i64) -> Vec<u8> {
    let mut writer = Writer::<i64, _>::new(Vec::new()).unwrap();
    writer.write_all(0..count).unwrap();
    writer.finish().unwrap()
}

fn folder() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, count) in [("a", 1), ("b", 2)] {
        let write = |extension, bytes: &[u8]| {
            fs::write(dir.path().join(format!("{name}.{extension}")), bytes).unwrap()
        };
        write("avro", &file(count));
        write("avsc", format!(r#"{{"type": "fixed", "name": "{name}", "size": 1}}"#).as_bytes());
        write("avdl", format!("fixed {name}(1);").as_bytes());
    }
    dir
}

fn listing(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn in_folder(dir: &TempDir, line: &str) -> Command {
    let mut command = command(&line.split(' ').collect::<Vec<_>>(), "");
    command.current_dir(dir);
    command
}

/// Runs `line` as a shell does with `> all` at its end.
fn redirected(dir: &TempDir, line: &str) -> Run {
    Run::of(in_folder(dir, line).stdout(File::create(dir.path().join("all")).unwrap()))
}

#[test]
fn a_glob_before_a_redirection_does_not_replace_the_last_input() {
    let lines = [
        "concat a.avro b.avro",
        "cat a.avro b.avro",
        "recodec a.avro b.avro",
        "repair a.avro b.avro",
        "canonical a.avsc b.avsc",
        "idl a.avdl b.avdl",
        "random --count 1 --schema-file a.avsc b.avsc",
    ];
    for line in lines {
        for flag in [true, false] {
            let dir = folder();
            let last = || fs::read(dir.path().join(line.rsplit(' ').next().unwrap())).unwrap();
            let before = last();
            let refused = redirected(&dir, line);
            refused.assert_fails(2, "name `-`");
            refused.assert_fails(2, "--force");
            assert_eq!(last(), before, "{line}");
            match flag {
                true => redirected(&dir, &format!("{line} --force")).bytes(),
                false => Run::of(&mut in_folder(&dir, line)).bytes(),
            };
            assert_ne!(last(), before, "{line}");
        }
    }
}

#[test]
fn a_redirection_alone_is_no_reason_to_refuse() {
    let dir = folder();
    for line in [
        "concat a.avro b.avro new",
        "concat a.avro b.avro -",
        "recodec a.avro a.avro",
        "cat a.avro b.avsc",
        "idl a.avdl a.avsc",
    ] {
        redirected(&dir, line).bytes();
    }
}

#[test]
fn an_input_is_not_written_to_under_another_name() {
    let dir = folder();
    let path = dir.path().join("a.avro");
    fs::hard_link(&path, dir.path().join("twin")).unwrap();
    let before = listing(dir.path());
    Run::of(in_folder(&dir, "repair - a.avro").stdin(File::open(&path).unwrap()))
        .assert_fails(2, "the output is the input");
    Run::of(&mut in_folder(&dir, "repair a.avro twin")).assert_fails(2, "the output is the input");
    for line in ["concat b.avro a.avro -", "tojson a.avro", "recodec a.avro"] {
        let appended = File::options().append(true).open(&path).unwrap();
        Run::of(in_folder(&dir, line).stdout(appended))
            .assert_fails(2, "both an input and standard output");
    }
    assert_eq!(listing(dir.path()), before);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let dir = folder();
    fs::set_permissions(dir.path().join("b.avro"), Permissions::from_mode(0o444)).unwrap();
    let before = listing(dir.path());
    for line in ["recodec a.avro b.avro", "canonical a.avsc b.avro", "rust a.avsc -o b.avro"] {
        Run::of(&mut in_folder(&dir, line))
            .assert_fails(1, "cannot write `b.avro`: it is read-only");
    }
    assert_eq!(listing(dir.path()), before);
}

#[test]
fn a_link_is_written_through_and_a_files_mode_is_kept() {
    let dir = folder();
    let (link, target) = (dir.path().join("link"), dir.path().join("target"));
    symlink("target", &link).unwrap();
    Run::of(&mut in_folder(&dir, "canonical a.avsc link")).bytes();
    fs::set_permissions(&target, Permissions::from_mode(0o640)).unwrap();
    Run::of(&mut in_folder(&dir, "canonical b.avsc link")).bytes();
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap().contains(r#""b""#));
    assert_eq!(target.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_interrupt_leaves_nothing_behind() {
    let (dir, input) = (folder(), file(500_000));
    let before = listing(dir.path());
    for output in ["new", "a.avro"] {
        let mut child =
            in_folder(&dir, &format!("recodec - {output}")).stdin(Stdio::piped()).spawn().unwrap();
        // This is more than a pipe holds, so the command is under way once it has been taken.
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(&input).unwrap();
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill {}", child.id()))
                .status()
                .unwrap()
                .success()
        );
        assert!(!child.wait().unwrap().success());
        assert_eq!(listing(dir.path()), before);
    }
}

#[test]
fn a_named_pipe_that_is_closed_early_is_a_failure() {
    let dir = folder();
    fs::write(dir.path().join("large"), file(500_000)).unwrap();
    let pipe = dir.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::thread::spawn(move || File::open(pipe)?.read_exact(&mut [0; 100]));
    Run::of(&mut in_folder(&dir, "recodec large pipe")).assert_fails(1, "cannot write `pipe`");
}

#[test]
fn a_file_is_synced_before_it_replaces_another() {
    let dir = folder();
    let mut strace = Command::new("strace");
    strace.args(["-f", "-e", "trace=/^(fsync|rename.*)$", env!("CARGO_BIN_EXE_avroc")]);
    let traced = strace.args(["recodec", "a.avro", "a.avro"]).current_dir(&dir).output();
    let Some(traced) = traced.ok().filter(|traced| traced.status.success()) else {
        return eprintln!("skipped: strace can't run here");
    };
    let calls = String::from_utf8(traced.stderr).unwrap();
    assert!(calls[..calls.find("rename").unwrap()].contains("fsync("), "{calls}");
}
