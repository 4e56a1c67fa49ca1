//! The decoder's slow paths and errors, kept out of line. Each takes the input that is left.

use std::fmt::Display;

use super::varint::{self, Invalid};
use crate::error::{Error, ErrorKind, Limit, Result};

/// A place in the input, to blame for the value that starts there.
#[derive(Clone, Copy)]
pub struct Position(pub(super) usize);

impl Position {
    /// The bytes here are no value of their type.
    #[cold]
    pub(crate) fn malformed(self, message: impl Display) -> Error {
        malformed(self.0, message)
    }

    /// The value here is sound, but the Rust type can't hold it.
    #[cold]
    pub fn invalid(self, message: impl Display) -> Error {
        self.error(ErrorKind::InvalidValue, message)
    }

    /// Says that `error` is about the value here.
    #[cfg(feature = "serde")]
    pub(crate) fn blame(self, error: Error) -> Error {
        error.before_end(self.0)
    }

    #[cold]
    pub(crate) fn error(self, kind: ErrorKind, message: impl Display) -> Error {
        Error::new(kind, message).before_end(self.0)
    }
}

#[cold]
#[inline(never)]
pub(super) fn malformed(remaining: usize, message: impl Display) -> Error {
    Error::new(ErrorKind::Malformed, message).before_end(remaining)
}

#[cold]
#[inline(never)]
pub(super) fn truncated(remaining: usize, wanted: u64) -> Error {
    let unit = if wanted == 1 { "byte" } else { "bytes" };
    let message = format!("the input ends early: {wanted} {unit} needed and {remaining} left");
    Error::new(ErrorKind::Truncated, message).before_end(remaining)
}

#[cold]
#[inline(never)]
pub(super) fn too_many_items(remaining: usize, count: u64) -> Error {
    let message =
        format!("the input ends early: {count} items announced and {remaining} bytes left");
    Error::new(ErrorKind::Truncated, message).before_end(remaining)
}

#[cold]
#[inline(never)]
pub(super) fn past_limit(remaining: usize, limit: Limit) -> Error {
    Error::limit(limit).before_end(remaining)
}

/// `bytes`, which `after` more bytes follow, are not UTF-8.
#[cold]
#[inline(never)]
pub(super) fn utf8(bytes: &[u8], after: usize, is_lossy: bool) -> Error {
    let valid = str::from_utf8(bytes).map_or_else(|error| error.valid_up_to(), str::len);
    let remaining = after + bytes.len() - valid;
    match is_lossy {
        true => {
            malformed(remaining, "invalid UTF-8 for a `&str` (a `String` or a `Cow` can be lossy)")
        }
        false => malformed(remaining, "invalid UTF-8")
            .with_remedy("the option `lossy_utf8` reads each bad byte as U+FFFD"),
    }
}

/// As [`utf8`], but a decoder that `is_lossy` gets a text with U+FFFD for the bad bytes, unless
/// that is sure to need more than `memory`.
#[cold]
#[inline(never)]
pub(super) fn lossy_text(
    bytes: &[u8],
    after: usize,
    is_lossy: bool,
    memory: usize,
) -> Result<String> {
    match is_lossy {
        true if bytes.len() > memory => Err(past_limit(after, Limit::DatumMemory)),
        true => Ok(String::from_utf8_lossy(bytes).into_owned()),
        false => Err(utf8(bytes, after, false)),
    }
}

#[cold]
#[inline(never)]
pub(super) fn stack(remaining: usize) -> Error {
    Error::out_of_stack().before_end(remaining)
}

#[cold]
#[inline(never)]
pub(super) fn int_overflow(remaining: usize, bits: u64) -> Error {
    malformed(remaining, format_args!("{} is out of range for an int", varint::unzigzag(bits)))
}

#[cold]
#[inline(never)]
pub(super) fn boolean(remaining: usize, byte: u8) -> Error {
    malformed(remaining, format_args!("invalid boolean {byte:#04x}"))
}

#[cold]
#[inline(never)]
pub(super) fn leftover(remaining: usize) -> Error {
    let unit = if remaining == 1 { "byte" } else { "bytes" };
    malformed(remaining, format_args!("{remaining} {unit} left over after the datum"))
}

/// A varint of any length, and that length.
#[cold]
#[inline(never)]
pub(super) fn varint(rest: &[u8]) -> Result<(u64, usize)> {
    varint::from_bytes(rest).map_err(|invalid| match invalid {
        Invalid::Truncated => truncated(rest.len(), rest.len() as u64 + 1),
        Invalid::Overflow => malformed(rest.len(), "a number has more than 64 bits"),
    })
}

/// A length or size, and the length of its varint.
#[cold]
#[inline(never)]
pub(super) fn length(rest: &[u8]) -> Result<(usize, usize)> {
    let (bits, len) = varint(rest)?;
    match varint::unzigzag(bits) {
        negative @ ..0 => Err(malformed(rest.len(), format_args!("negative length {negative}"))),
        length => match usize::try_from(length) {
            Ok(length) => Ok((length, len)),
            Err(_) => Err(truncated(rest.len() - len, length as u64)),
        },
    }
}

/// An index below `count`, and the length of its varint. `what` is "branch" or "symbol".
#[cold]
#[inline(never)]
pub(super) fn index(rest: &[u8], count: usize, what: &str) -> Result<(usize, usize)> {
    let (bits, len) = varint(rest)?;
    let index = varint::unzigzag(bits);
    match usize::try_from(index) {
        Ok(index) if index < count => Ok((index, len)),
        _ => Err(malformed(rest.len(), format_args!("invalid {what} index {index} (of {count})"))),
    }
}
