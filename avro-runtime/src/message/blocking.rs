//! Blocking calls from async code.

use std::panic;

use tokio::runtime::Handle;

use crate::{Error, ErrorKind, Result};

/// Runs `call` on one of tokio's blocking threads. It runs to its end even if this is dropped.
pub(super) async fn run<T: Send + 'static>(
    call: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let runtime = Handle::try_current().map_err(|why| Error::new(ErrorKind::Io, why))?;
    runtime.spawn_blocking(call).await.unwrap_or_else(|ended| match ended.try_into_panic() {
        Ok(payload) => panic::resume_unwind(payload),
        Err(_) => Err(Error::new(ErrorKind::Unavailable, "the tokio runtime is shutting down")),
    })
}
