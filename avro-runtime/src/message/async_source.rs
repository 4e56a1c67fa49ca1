//! A schema source that is an async function.

use std::fmt;

use tokio::runtime::Handle;

use super::{SchemaId, SchemaSource};
use crate::{Error, ErrorKind, Result, Schema};

/// Makes a [`SchemaSource`] of an async function, such as a call to a vendor's SDK.
///
/// Use it with a decoder's async methods, which ask for each new id on one of tokio's blocking
/// threads, or with its other methods on a thread outside the runtime.
///
/// ```
/// use avro_runtime::message::{AsyncSource, Decoder, SchemaId};
///
/// # async fn ask_the_vendor(_: SchemaId) -> std::io::Result<String> { Ok(r#""int""#.into()) }
/// # tokio::runtime::Builder::new_current_thread().build()?.block_on(async {
/// let source = AsyncSource::new(|id| async move { Ok(Some(ask_the_vendor(id).await?.parse()?)) })?;
/// assert_eq!(Decoder::<i64>::new(source)?.decode_async(&[0, 0, 0, 0, 7, 42]).await?, 21);
/// # Ok::<(), avro_runtime::Error>(())
/// # })?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
///
/// # Panics
/// If a blocking method of a decoder meets a new id in an async task, since the task would hold up
/// the runtime that has to answer it.
#[derive(Clone)]
pub struct AsyncSource<F> {
    fetch: F,
    runtime: Handle,
}

impl<F, Fetching> AsyncSource<F>
where
    F: Fn(SchemaId) -> Fetching + Send + Sync,
    Fetching: Future<Output = Result<Option<Schema>>>,
{
    /// Makes a source that runs `fetch` on the current tokio runtime. It answers as
    /// [`SchemaSource::schema`] does.
    ///
    /// # Errors
    /// If it is called outside a tokio runtime.
    pub fn new(fetch: F) -> Result<Self> {
        let runtime = Handle::try_current().map_err(|why| Error::new(ErrorKind::Io, why))?;
        Ok(Self { fetch, runtime })
    }
}

impl<F, Fetching> SchemaSource for AsyncSource<F>
where
    F: Fn(SchemaId) -> Fetching + Send + Sync,
    Fetching: Future<Output = Result<Option<Schema>>>,
{
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        self.runtime.block_on(async { (self.fetch)(id).await })
    }
}

impl<F> fmt::Debug for AsyncSource<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncSource").finish_non_exhaustive()
    }
}
