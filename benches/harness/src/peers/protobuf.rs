//! `prost` on equivalent Protocol Buffers messages, as a cross-format reference.

use crate::case::{Contender, Operation};
use crate::floor;
use crate::model::{self, Symbol};
use crate::suite::Suite;
use crate::workloads::{EVENT, PERSON, TRADE, Workload};
use prost::Message;
use std::{collections::HashMap, hint::black_box};

/// Declares a message and its conversion from the Avro type, which has the same field names.
macro_rules! message {
    ($name:ident from $avro:ty { $($field:ident: $ty:ty, ($($attr:tt)*) $(via $convert:expr)?;)* }) => {
        #[derive(Clone, PartialEq, Message)]
        struct $name { $(#[prost($($attr)*)] $field: $ty),* }
        impl From<$avro> for $name {
            fn from(v: $avro) -> Self { Self { $($field: $($convert)?(v.$field)),* } }
        }
    };
}

fn index(symbol: impl Symbol) -> i32 {
    symbol.index().into()
}

message!(Person from model::Person<String> {
    user_name: String, (string);
    favorite_number: Option<i64>, (int64, optional);
    interests: Vec<String>, (string, repeated);
});

message!(Trade from model::Trade {
    trade_id: i64, (int64);
    timestamp: i64, (int64);
    instrument_id: i32, (int32);
    account_id: i64, (int64);
    side: i32, (int32) via index;
    order_type: i32, (int32) via index;
    price: f64, (double);
    quantity: i64, (int64);
    fee: f32, (float);
    position_delta: i64, (sint64);
    venue_id: i32, (int32);
    is_maker: bool, (bool);
});

message!(Device from model::Device<String> {
    os: String, (string);
    model: Option<String>, (string, optional);
    screen_width: i32, (int32);
    screen_height: i32, (int32);
    is_mobile: bool, (bool);
});

message!(Event from model::OwnedEvent {
    event_id: String, (string);
    timestamp: i64, (int64);
    event_type: i32, (int32) via index;
    user_id: Option<i64>, (int64, optional);
    session_id: String, (string);
    sequence: i64, (int64);
    url: String, (string);
    referrer: Option<String>, (string, optional);
    page_title: Option<String>, (string, optional);
    user_agent: String, (string);
    ip_address: Option<String>, (string, optional);
    locale: String, (string);
    device: Device, (message, required) via Device::from;
    city: Option<String>, (string, optional);
    latitude: Option<f64>, (double, optional);
    longitude: Option<f64>, (double, optional);
    campaign: Option<String>, (string, optional);
    search_query: Option<String>, (string, optional);
    duration_ms: Option<i32>, (int32, optional);
    revenue: Option<f64>, (double, optional);
    status_code: i32, (int32);
    is_bot: bool, (bool);
    experiment: Option<String>, (string, optional);
    schema_version: i32, (int32);
    properties: HashMap<String, String>, (map = "string, string");
});

fn datums<T, M>(suite: &mut Suite, workload: &'static Workload)
where
    T: floor::Owned,
    M: Message + Default + PartialEq + From<T> + 'static,
{
    let messages =
        || -> Vec<M> { workload.datums().iter().map(|d| floor::value::<T>(d).into()).collect() };
    suite.add(workload, Operation::Encode, || {
        let (messages, mut out) = (messages(), Vec::new());
        move || {
            for message in &messages {
                out.clear();
                // Unlike `encode`, this does not compute the length first.
                black_box(message).encode_raw(&mut out);
                black_box(&out);
            }
        }
    });
    suite.add(workload, Operation::DecodeOwned, || {
        let messages = messages();
        let mut rest: &[u8] =
            messages.iter().flat_map(M::encode_to_vec).collect::<Vec<u8>>().leak();
        let datums: Vec<&[u8]> =
            messages.iter().map(|m| rest.split_off(..m.encoded_len()).unwrap()).collect();
        assert!(datums.iter().zip(&messages).all(|(&d, m)| M::decode(d).unwrap() == *m));
        move || {
            for &datum in &datums {
                assert!(black_box(&M::decode(black_box(datum))).is_ok());
            }
        }
    });
}

pub fn register(suite: &mut Suite) {
    suite.enter(Contender::Prost, "");
    datums::<model::Person<String>, Person>(suite, &PERSON);
    datums::<model::Trade, Trade>(suite, &TRADE);
    datums::<model::OwnedEvent, Event>(suite, &EVENT);
}
