//! Progress bars. They are drawn on standard error if that is a terminal, once a job has run for a
//! moment, and are gone when it ends.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::failure::Result;

/// A job that is over sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Progress {
    bar: ProgressBar,
    is_due: bool,
}

impl Progress {
    fn new(total: Option<u64>, template: &str) -> Self {
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden())
            .with_style(ProgressStyle::with_template(template).expect("the template is a constant"))
            .with_finish(ProgressFinish::AndClear);
        Self { bar, is_due: false }
    }

    pub(crate) fn inc(&mut self, done: u64) {
        if !self.is_due && self.bar.elapsed() > PATIENCE {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
            self.is_due = true;
        }
        self.bar.inc(done);
    }
}

/// Makes the bar for a job of `total` records.
pub(crate) fn counting(total: u64) -> Progress {
    counting_in("records", total)
}

/// Makes the bar for a job of `total` of any `unit`.
pub(crate) fn counting_in(unit: &str, total: u64) -> Progress {
    Progress::new(
        Some(total),
        &format!("{{wide_bar}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left"),
    )
}

/// An input that shows how much of it has been read.
pub(crate) struct Reading {
    source: Box<dyn Read + Send>,
    progress: Progress,
}

impl Reading {
    /// Returns the bar, to [suspend](ProgressBar::suspend) while a message is printed.
    pub(crate) fn bar(&self) -> ProgressBar {
        self.progress.bar.clone()
    }
}

impl Read for Reading {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.source.read(buffer).inspect(|&len| self.progress.inc(len as u64))
    }
}

/// Opens a file, or standard input.
pub(crate) fn reading(path: Option<&Path>) -> Result<Reading> {
    let source = crate::io::open(path)?;
    let metadata = crate::io::file_path(path).and_then(|path| fs::metadata(path).ok());
    let progress = match metadata.filter(fs::Metadata::is_file) {
        Some(file) => {
            Progress::new(Some(file.len()), "{wide_bar} {bytes}/{total_bytes}, {eta} left")
        }
        None => Progress::new(None, "{spinner} {bytes}, {bytes_per_sec}"),
    };
    Ok(Reading { source, progress })
}
