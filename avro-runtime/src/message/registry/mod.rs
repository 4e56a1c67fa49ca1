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
mod apicurio;
#[cfg(feature = "tokio")]
mod asynchronous;
mod builder;
mod client;
mod compatibility;
mod credentials;
mod http;
mod imports;
mod latest;
mod oauth;
mod proxy;
mod references;
mod reply;
mod rules;
mod status;
mod subject;
mod tls;

#[cfg(feature = "tokio")]
pub use asynchronous::AsyncRegistry;
pub use builder::RegistryBuilder;
pub use client::Registry;
pub use compatibility::Level;
#[doc(hidden)]
pub use imports::imports;
pub use oauth::OAuth;
pub use reply::{Registration, Verdict, Version};
pub use rules::Rules;
pub use subject::{EncoderOptions, Registering, Subject};
