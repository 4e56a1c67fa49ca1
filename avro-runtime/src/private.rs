pub use crate::codec::marker::{self, Marker};
pub use crate::codec::{DecodeAs, EncodeAs, Plain, Route, filled};
pub use crate::describe::{Describer, Description};
pub use crate::wire::{Decoder, Encoder};
pub use crate::{Avro, Result};
