//! Notices that input which is read as bare datums is really a message or a container file.

use avro_idl::{Limits, Schema};
use avro_runtime::json::Printer;
use avro_runtime::message::{Frame, SchemaId};
use avro_runtime::value::Reader;

use crate::failure::{Result, note};

/// What the start of an input looks like.
#[derive(Clone, Copy)]
pub(super) enum Lookalike {
    ContainerFile,
    /// A message with the given schema's own fingerprint, which is no coincidence.
    OwnSingleObject,
    SingleObject,
    Confluent,
}

impl Lookalike {
    /// Looks at the first `bytes` of an input that is said to hold datums of `schema`.
    pub(super) fn of(bytes: &[u8], schema: &Schema, limits: &Limits) -> Option<Self> {
        if bytes.starts_with(b"Obj\x01") {
            return Some(Self::ContainerFile);
        }
        let frame = Frame::split(bytes).ok()?;
        match frame.id() {
            SchemaId::Fingerprint(print) if print == schema.fingerprint() => {
                Some(Self::OwnSingleObject)
            }
            SchemaId::Fingerprint(_) => Some(Self::SingleObject),
            SchemaId::Id(0) => None,
            id if id.is_raw(schema) => Some(Self::Confluent),
            _ => {
                // Many datums start with 00 or 01, so the rest must be a datum too, and be followed
                // by the end, a line break or another message.
                let printer = Printer::new(Reader::with_limits(schema, *limits));
                let len = printer.print_prefix(frame.body(), &mut Vec::new()).ok()?;
                let next = frame.body().get(len);
                next.is_none_or(|next| [b'\r', b'\n', bytes[0]].contains(next))
                    .then_some(Self::Confluent)
            }
        }
    }

    /// Adds what the input looks like to a failure, or notes it if the datums were read all the same.
    pub(super) fn explain(lookalike: Option<Self>, outcome: Result) -> Result {
        let hint = match lookalike {
            None => return outcome,
            Some(Self::ContainerFile) => {
                "the input looks like a container file: give it to `avroc tojson` or `avroc explain`, with no schema"
            }
            Some(Self::OwnSingleObject | Self::SingleObject) => {
                "the input starts as a single-object message does: if it is one, give --framing single-object"
            }
            Some(Self::Confluent) => {
                "the input starts as a message in Confluent's framing does: if it is one, give --framing confluent"
            }
        };
        outcome.map(|()| note(hint)).map_err(|failure| failure.help(hint))
    }
}
