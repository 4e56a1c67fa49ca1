//! The `avroc` command.

fn main() {}
