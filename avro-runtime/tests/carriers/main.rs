//! Streams of bare datums, the cache for small files, and each kind of record in each carrier.

mod cache;
#[cfg(all(feature = "macros", feature = "rayon", feature = "serde", feature = "tokio"))]
mod pairs;
mod stream;
