//! A file that is being written, and that is gone unless the command completes it.
//!
//! On Linux it has no name until then, so that not even `kill -9` leaves it behind. Elsewhere, and
//! on a file system that can't do this, it has a hidden name that is removed on an interrupt.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::TempPath;

/// What a shell reports for a command that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// The hidden name that was made last. A command writes one file at a time.
static LAST_NAME: Mutex<Option<PathBuf>> = Mutex::new(None);

pub(super) struct Temporary {
    file: File,
    name: Option<TempPath>,
}

impl Temporary {
    /// Creates a file in the folder of `path`, from where it can be renamed to that.
    pub(super) fn beside(path: &Path) -> io::Result<Self> {
        if let Ok(file) = unnamed::create(folder_of(path)) {
            return Ok(Self { file, name: None });
        }
        let (file, name) = with_hidden_name(path, |name| File::create_new(name))?;
        Ok(Self { file, name: Some(name) })
    }

    pub(super) fn file(&self) -> &File {
        &self.file
    }

    /// Makes this the file at `path`, in one step.
    pub(super) fn persist(self, path: &Path) -> io::Result<()> {
        // Without this, a power failure could leave neither the old contents nor the new.
        if path.exists() {
            self.file.sync_all()?;
        }
        let name = match self.name {
            Some(name) => name,
            None => with_hidden_name(path, |name| unnamed::link(&self.file, name))?.1,
        };
        drop(self.file);
        name.persist(path).map_err(|error| error.error)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Has `create` make a file beside `path`, under a name that an interrupt removes.
fn with_hidden_name<T>(
    path: &Path,
    create: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<(T, TempPath)> {
    static HANDLER: Once = Once::new();
    // This fails if the caller has a signal ignored, as `nohup` does, and that must stay so.
    HANDLER.call_once(|| drop(ctrlc::try_set_handler(remove_and_exit)));
    let mut last_name = last_name();
    let (created, name) = tempfile::Builder::new().make_in(folder_of(path), create)?.into_parts();
    *last_name = Some(name.to_path_buf());
    Ok((created, name))
}

fn remove_and_exit() {
    // The lock is held to the end, so that no other name is made.
    let last_name = last_name();
    if let Some(name) = &*last_name {
        // The name is gone already if the file was completed.
        let _ = fs::remove_file(name);
    }
    std::process::exit(INTERRUPTED);
}

fn last_name() -> MutexGuard<'static, Option<PathBuf>> {
    LAST_NAME.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, fs, io};

    pub(super) fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
        // Without `/proc` the file could never be given a name.
        fs::metadata(handle(&file)).map(|_| file)
    }

    pub(super) fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
