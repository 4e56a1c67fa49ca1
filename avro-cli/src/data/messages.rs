//! Messages that lie end to end, as JSON.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt::Display;
use std::io::Write;

use avro_idl::{Limits, Schema};
use avro_runtime::json::Printer;
use avro_runtime::message::Frame;

use super::framing::Writers;
use super::output::to_stdout;
use crate::failure::{Failure, Result};

/// Prints each message of `input`. `printer_for` is called once for each writer's schema.
pub(super) fn print(
    input: &[u8],
    mut writers: Writers,
    limits: &Limits,
    printer_for: impl Fn(&Schema) -> Result<Printer>,
) -> Result {
    let (mut known, mut text) = (HashMap::new(), Vec::new());
    let (mut start, mut number) = (0, 0);
    to_stdout(|output| {
        // kcat ends each message with a line break, which no message starts with.
        while let Some(breaks) = input[start..].iter().position(|byte| !b"\r\n".contains(byte)) {
            (start, number) = (start + breaks, number + 1);
            let fail = move |why: &dyn Display| {
                Failure::input(format!("message {number} at offset {start}: {why}"))
            };
            let frame = Frame::split(&input[start..]).map_err(|why| fail(&why))?;
            let (writer, printer) = match known.entry(frame.id()) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => {
                    let writer = writers.schema(frame.id()).map_err(|why| fail(&why))?;
                    let printer = printer_for(&writer)?;
                    entry.insert((writer, printer))
                }
            };
            let (frame, rest) = frame.split_rest(writer, limits);
            text.clear();
            printer.print(&frame.datum(writer)?, &mut text).map_err(|why| fail(&why))?;
            text.push(b'\n');
            output.write_all(&text)?;
            start = input.len() - rest.len();
        }
        Ok(())
    })
}
