//! Records that serde sees as tuples, which saves `apache-avro` matching field names.

use super::logical::Payment;
use crate::model::*;
use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::SerializeTuple};

pub trait Record: Serialize + DeserializeOwned + 'static {
    const FIELDS: usize;
    fn elements<S: SerializeTuple>(&self, tuple: &mut S) -> Result<(), S::Error>;
}

macro_rules! record {
    ($ty:ty: $($field:ident)*) => {
        impl $crate::peers::tuple::Record for $ty {
            const FIELDS: usize = [$(stringify!($field)),*].len();
            fn elements<S: serde::ser::SerializeTuple>(&self, tuple: &mut S) -> Result<(), S::Error> {
                $(tuple.serialize_element(&self.$field)?;)*
                Ok(())
            }
        }
    };
}
pub(super) use record;

record!(Person<String>: user_name favorite_number interests);
record!(Trade:
    trade_id timestamp instrument_id account_id side order_type price quantity fee position_delta venue_id is_maker
);
record!(OwnedEvent:
    event_id timestamp event_type user_id session_id sequence url referrer page_title user_agent ip_address
    locale device city latitude longitude campaign search_query duration_ms revenue status_code is_bot
    experiment schema_version properties
);
record!(Series: series_id start deltas values);
record!(Payment: id account amount fee balance created settled value_date);
record!(OwnedBlob: id name created payload);

pub struct Tuple<T>(pub T);

impl<T: Record> Serialize for Tuple<&T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut tuple = serializer.serialize_tuple(T::FIELDS)?;
        self.0.elements(&mut tuple)?;
        tuple.end()
    }
}

impl<'de, T: Record> Deserialize<'de> for Tuple<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct AsTuple<D>(D, usize);
        impl<'de, D: Deserializer<'de>> Deserializer<'de> for AsTuple<D> {
            type Error = D::Error;
            fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
                self.0.deserialize_tuple(self.1, visitor)
            }
            serde::forward_to_deserialize_any! {
                bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
                unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
            }
        }
        T::deserialize(AsTuple(deserializer, T::FIELDS)).map(Tuple)
    }
}
