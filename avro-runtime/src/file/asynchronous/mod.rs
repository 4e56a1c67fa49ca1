//! tokio's shell around the code for headers and blocks.

mod raw_reader;
mod reader;
mod writer;

pub use raw_reader::AsyncRawReader;
pub use reader::AsyncReader;
pub use writer::AsyncWriter;
