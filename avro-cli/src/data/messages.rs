//! Messages that lie end to end, as JSON.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use avro_idl::{Limits, Schema};
use avro_runtime::json::Printer;

use super::framing::Writers;
use super::stream::{self, Step};
use crate::failure::Result;

/// Prints each message of `input`. `printer_for` is called once for each writer's schema.
pub(super) fn print(
    input: &Path,
    mut writers: Writers,
    limits: &Limits,
    printer_for: impl Fn(&Schema) -> avro_runtime::Result<Printer>,
) -> Result {
    let (mut known, mut buffer) = (HashMap::new(), Vec::new());
    let mut step = |bytes: &[u8], is_last: bool, text: &mut Vec<u8>| -> avro_runtime::Result<_> {
        // kcat ends each message with a line break, which no message starts with.
        if let [b'\r' | b'\n', ..] = bytes {
            return Ok(Step::Skipped(1));
        }
        let (frame, after_compressed) = writers.split(bytes, &mut buffer)?;
        let (writer, printer) = match known.entry(frame.id()) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => match writers.schema(frame.id()) {
                Ok(writer) => entry.insert((writer.clone(), printer_for(&writer)?)),
                Err(why) => return Ok(Step::Failed(why)),
            },
        };
        if let Some(rest) = after_compressed {
            // More input can't mend a datum that was decompressed whole.
            return Ok(match printer.print(frame.body(), text) {
                Ok(()) => Step::Printed(bytes.len() - rest.len()),
                Err(error) => Step::Failed(error.to_string()),
            });
        }
        let unread = match frame.id().is_raw(writer) {
            true if !is_last => return Ok(Step::Short("raw bytes end with the input".into())),
            true => printer.print(&frame.datum(writer)?, text).map(|()| 0)?,
            false => frame.body().len() - printer.print_prefix(frame.body(), text)?,
        };
        Ok(Step::Printed(bytes.len() - unread))
    };
    stream::print(input, "message", limits, |bytes, is_last, text| {
        step(bytes, is_last, text).unwrap_or_else(Step::from)
    })
}
