pub use std::clone::Clone;
pub use std::convert::{Into, TryFrom};
pub use std::default::Default;
pub use std::marker::PhantomData;
pub use std::option::Option::{self, None, Some};
pub use std::result::Result::Ok;
pub use std::string::String as Label;
pub use std::vec::Vec;

#[cfg(feature = "serde")]
pub use serde;

pub use avro_idl::schema::Order as SortOrder;

pub use crate::codec::Marker;
use crate::codec::SameSchema;
pub use crate::codec::convert::*;
pub use crate::codec::flatten::*;
pub use crate::codec::marker::*;
pub use crate::codec::proof::*;
pub use crate::codec::{AsEntries, Declared, ErrorPlaceholder, Fits, NullAt, Retyped, WithoutNull};
pub use crate::codec::{DecodeAs, EncodeAs, Field, Optional, Pair, ReadMode, builder, unfilled};
use crate::datum::Input;
pub use crate::describe::{
    Describer, Description, FieldDescription, Head, Layer, Members, instance_name,
};
pub use crate::wire::{Decoder, Encoder, Position};
pub use crate::{Avro, Decode, Encode, Result};
use crate::{Limits, describe};

/// The default of field number `field` of the record `R`, for a generated constructor.
///
/// # Panics
/// If the Rust type can't hold it. The generator rules that out, but for a type of the user's.
pub fn default_of<R: Marker, M: Marker, T: DecodeAs<'static, M>>(field: usize) -> T {
    let value = describe::cached::<R>().and_then(|record| {
        let avro_idl::ir::Kind::Named(id) = record.schema.root_type().kind else {
            unreachable!("a record is named")
        };
        let name = &record.schema.table()[id].fields()[field].name;
        Input::Slice(record.defaults().get(id, field)).decode(
            R::NAME,
            &Limits::DEFAULT,
            true,
            |input| SameSchema::START.read(input).map_err(|error| error.in_field(name).unplaced()),
        )
    });
    value.unwrap_or_else(|error| panic!("a field's default is of no use: {error}"))
}

/// The error of an enum's `FromStr`.
pub fn unknown_symbol<T>(name: &str, symbol: &str) -> Result<T> {
    Err(Encoder::invalid(format_args!(
        "{} is no symbol of `{name}`",
        crate::error::excerpt(symbol)
    )))
}

/// serde for a fixed of any size.
#[cfg(feature = "serde")]
pub mod serde_array {
    use serde::de::{Deserialize, Deserializer, Error};

    pub fn serialize<S: serde::Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, const N: usize>(
        from: D,
    ) -> Result<[u8; N], D::Error> {
        let bytes = bytes::Bytes::deserialize(from)?;
        bytes[..]
            .try_into()
            .map_err(|_| Error::invalid_length(bytes.len(), &&*format!("{N} bytes")))
    }
}
