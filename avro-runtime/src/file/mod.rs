//! Object container files.
