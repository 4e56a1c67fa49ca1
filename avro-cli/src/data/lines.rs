//! Standard output, in which everything good comes out before an error does.

use std::io::Write;

use avro_runtime::json::Printer;
use avro_runtime::value::Datums;

use crate::failure::Result;
use crate::output::Output;

/// How much text is gathered for one write.
const BATCH: usize = 128 << 10;

/// Runs `write` on standard output, and flushes it whatever the outcome.
pub(super) fn to_stdout(write: impl FnOnce(&mut Output) -> Result) -> Result {
    let mut output = Output::create(None)?;
    let written = write(&mut output);
    written.and(output.finish())
}

/// Prints datums as JSON, each ended by a newline.
pub(super) struct Lines {
    printer: Printer,
    /// How many more are wanted.
    pub(super) left: u64,
    text: Vec<u8>,
}

impl Lines {
    pub(super) fn new(printer: Printer, most: Option<u64>) -> Self {
        Self { printer, left: most.unwrap_or(u64::MAX), text: Vec::new() }
    }

    pub(super) fn print(&mut self, mut datums: Datums<'_>, output: &mut Output) -> Result {
        loop {
            self.text.clear();
            let has_more = self.gather(&mut datums);
            output.write_all(&self.text)?;
            if !has_more? {
                return Ok(());
            }
        }
    }

    fn gather(&mut self, datums: &mut Datums<'_>) -> Result<bool> {
        while self.text.len() < BATCH {
            if self.left == 0 || !self.printer.print_next(datums, &mut self.text)? {
                return Ok(false);
            }
            self.text.push(b'\n');
            self.left -= 1;
        }
        Ok(true)
    }
}
