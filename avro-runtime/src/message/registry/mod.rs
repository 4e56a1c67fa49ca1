//! A client for Confluent's schema registry, and for those that speak its API.
//!
//! A [`Registry`] is the [`SchemaSource`](super::SchemaSource) of a consumer, and makes the
//! [`Encoder`](super::Encoder) of a producer.
//!
//! ```no_run
//! use avro_runtime::message::Decoder;
//! use avro_runtime::message::registry::{Registry, Subject};
//!
//! let registry = Registry::new("http://localhost:8081")?;
//! let encoder = registry.encoder::<String>(Subject::value_of("greetings"))?;
//! let decoder = Decoder::<String>::new(registry)?;
//! assert_eq!(decoder.decode(&encoder.encode_to_vec("hello")?)?, "hello");
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod address;
#[cfg(feature = "tokio")]
mod asynchronous;
mod builder;
mod client;
mod credentials;
mod http;
mod references;
mod reply;
mod subject;

#[cfg(feature = "tokio")]
pub use asynchronous::AsyncRegistry;
pub use builder::RegistryBuilder;
pub use client::Registry;
pub use reply::{Registration, Verdict, Version};
pub use subject::{EncoderOptions, Registering, Subject};
