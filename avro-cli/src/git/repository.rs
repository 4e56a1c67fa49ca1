//! Runs `git` to list and read what a repository holds.

use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};

/// A hook runs with these set for its own repository and folder, and they would override `-C`.
const HOOK_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

pub(super) struct Repository {
    /// The top of its working tree.
    pub(super) root: PathBuf,
    /// One `git cat-file` serves all files. It starts with the first.
    objects: RefCell<Option<(Child, BufReader<ChildStdout>)>>,
}

pub(super) struct Entry {
    pub(super) kind: Kind,
    pub(super) id: String,
}

#[derive(PartialEq)]
pub(super) enum Kind {
    File,
    Link,
    Folder,
    Submodule,
}

impl Repository {
    /// Finds the repository that `folder` is in.
    pub(super) fn around(folder: &Path) -> io::Result<Self> {
        let root = stdout(git(folder).args(["rev-parse", "--show-toplevel"])).map_err(|error| {
            io::Error::other(format!(
                "cannot find the git repository of `{}`: {error}",
                folder.display()
            ))
        })?;
        Ok(Self {
            root: path_from(root.strip_suffix(b"\n").unwrap_or(&root)),
            objects: RefCell::default(),
        })
    }

    /// Returns the id of the commit that `revision` names.
    pub(super) fn commit(&self, revision: &str) -> io::Result<Option<String>> {
        let id = |revision: &str| {
            let options = ["rev-parse", "--verify", "--quiet", "--end-of-options", revision];
            let Output { status, stdout, .. } = run(git(&self.root).args(options))?;
            io::Result::Ok(
                status.success().then(|| String::from_utf8_lossy(&stdout).trim().to_owned()),
            )
        };
        // In two steps, since a suffix would become a part of a revision such as `:/text`.
        id(revision)?
            .filter(|object| !object.starts_with('^'))
            .map_or(Ok(None), |object| id(&format!("{object}^{{commit}}")))
    }

    /// Returns all that a commit holds, by absolute path.
    pub(super) fn entries(&self, commit: &str) -> io::Result<Vec<(PathBuf, Entry)>> {
        let listing = stdout(git(&self.root).args(["ls-tree", "-r", "-t", "-z", commit]))?;
        // Each entry is `MODE TYPE ID`, a tab, and the path.
        let entry = |line: &[u8]| {
            let (facts, path) = line.split_at(line.iter().position(|&byte| byte == b'\t')?);
            let mut facts = str::from_utf8(facts).ok()?.split(' ');
            let kind = match facts.next()? {
                "040000" => Kind::Folder,
                "120000" => Kind::Link,
                "160000" => Kind::Submodule,
                _ => Kind::File,
            };
            Some((
                self.root.join(path_from(&path[1..])),
                Entry { kind, id: facts.nth(1)?.to_owned() },
            ))
        };
        Ok(listing.split(|&byte| byte == 0).filter_map(entry).collect())
    }

    pub(super) fn ignores(&self, path: &Path) -> io::Result<bool> {
        Ok(run(git(&self.root).args(["check-ignore", "--quiet", "--"]).arg(path))?.status.success())
    }

    /// Reads a file's bytes, but keeps no more than `most`.
    pub(super) fn read(&self, id: &str, most: usize) -> io::Result<Vec<u8>> {
        let mut objects = self.objects.borrow_mut();
        let (child, replies) = match &mut *objects {
            Some(running) => running,
            None => {
                let mut command = git(&self.root);
                command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
                let mut child = command.spawn()?;
                let replies =
                    BufReader::new(child.stdout.take().expect("it was asked to be a pipe"));
                objects.insert((child, replies))
            }
        };
        writeln!(child.stdin.as_ref().expect("it was asked to be a pipe"), "{id}")?;

        // The reply is a line `ID TYPE SIZE`, the bytes, and a line end.
        let mut header = String::new();
        replies.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other(format!("git has no object {id}")))?;
        let (mut reply, mut bytes) = (replies.take(size + 1), Vec::new());
        reply.by_ref().take(size.min(most as u64)).read_to_end(&mut bytes)?;
        io::copy(&mut reply, &mut io::sink())?;
        if reply.limit() > 0 { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(bytes) }
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        // To wait closes its input, at which git ends. All that it gave has been checked.
        if let Some((child, _)) = self.objects.get_mut() {
            let _ = child.wait();
        }
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder);
    for variable in HOOK_VARIABLES {
        command.env_remove(variable);
    }
    command
}

fn run(command: &mut Command) -> io::Result<Output> {
    command.output().map_err(|error| io::Error::other(format!("cannot run `git`: {error}")))
}

/// Runs a command that must succeed. The error is what git has said.
fn stdout(command: &mut Command) -> io::Result<Vec<u8>> {
    let Output { status, stdout, stderr } = run(command)?;
    if status.success() {
        Ok(stdout)
    } else {
        Err(io::Error::other(String::from_utf8_lossy(&stderr).trim().to_owned()))
    }
}

#[cfg(unix)]
pub(super) fn path_from(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(super) fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
