//! tokio's shell around the code for headers and blocks.

mod reader;
mod writer;

pub use reader::AsyncReader;
pub use writer::AsyncWriter;
