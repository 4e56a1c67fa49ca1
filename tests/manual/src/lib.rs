//! The Rust samples of the README and of `docs/`, as doc tests.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
