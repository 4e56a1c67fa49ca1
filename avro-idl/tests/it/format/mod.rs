//! The formatter: its style, and what it must never change.

mod promises;
mod style;

use avro_idl::{Limits, Result};

fn format(text: &str) -> Result<String> {
    avro_idl::format("test", text, &Limits::DEFAULT)
}
