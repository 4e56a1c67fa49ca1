//! The workloads' types for the floor and the peers.
//! `S` is `String` or `&str`; `M` is a hash map or `Pairs`.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_bytes::{ByteBuf, Bytes};
use std::{collections::HashMap, fmt, marker::PhantomData};

pub type OwnedEvent<E = EventType> = Event<String, HashMap<String, String>, E>;
pub type BorrowedEvent<'a, E = EventType> = Event<&'a str, Pairs<&'a str>, E>;
pub type OwnedBlob = Blob<String, ByteBuf>;
pub type BorrowedBlob<'a> = Blob<&'a str, &'a Bytes>;

/// An Avro enum.
pub trait Symbol: Copy + 'static {
    const ALL: &'static [Self];
    fn index(self) -> u8;
}

macro_rules! symbols {
    ($name:ident: $first:ident $($rest:ident)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
        pub enum $name { #[default] $first, $($rest),* }
        impl Symbol for $name {
            const ALL: &'static [Self] = &[Self::$first, $(Self::$rest),*];
            fn index(self) -> u8 { self as u8 }
        }
    };
}
symbols!(Side: Buy Sell);
symbols!(OrderType: Limit Market Stop StopLimit);
symbols!(EventType: PageView Click Scroll Search AddToCart Purchase Login Logout);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Person<S> {
    pub user_name: S,
    pub favorite_number: Option<i64>,
    pub interests: Vec<S>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trade<A = Side, B = OrderType> {
    pub trade_id: i64,
    pub timestamp: i64,
    pub instrument_id: i32,
    pub account_id: i64,
    pub side: A,
    pub order_type: B,
    pub price: f64,
    pub quantity: i64,
    pub fee: f32,
    pub position_delta: i64,
    pub venue_id: i32,
    pub is_maker: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Device<S> {
    pub os: S,
    pub model: Option<S>,
    pub screen_width: i32,
    pub screen_height: i32,
    pub is_mobile: bool,
}

/// The serde attributes are what lets a serde library read `event_old` into this type.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Event<S, M, E = EventType> {
    pub event_id: S,
    pub timestamp: i64,
    pub event_type: E,
    pub user_id: Option<i64>,
    pub session_id: S,
    pub sequence: i64,
    pub url: S,
    #[serde(alias = "referer")]
    pub referrer: Option<S>,
    pub page_title: Option<S>,
    pub user_agent: S,
    pub ip_address: Option<S>,
    pub locale: S,
    pub device: Device<S>,
    pub city: Option<S>,
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    pub campaign: Option<S>,
    pub search_query: Option<S>,
    pub duration_ms: Option<i32>,
    pub revenue: Option<f64>,
    pub status_code: i32,
    pub is_bot: bool,
    pub experiment: Option<S>,
    #[serde(default = "default_schema_version")]
    pub schema_version: i32,
    pub properties: M,
}

pub fn default_schema_version() -> i32 {
    1
}

/// A projection of [`Event`].
#[derive(Serialize, Deserialize)]
pub struct EventBrief {
    pub timestamp: i64,
    pub user_id: Option<i64>,
    pub url: String,
    pub status_code: i32,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub series_id: i64,
    pub start: i64,
    pub deltas: Vec<i64>,
    pub values: Vec<f64>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Blob<S, B> {
    pub id: i64,
    pub name: S,
    pub created: i64,
    pub payload: B,
}

/// An Avro map as a list of pairs, in wire order.
#[derive(Clone, Default, PartialEq)]
pub struct Pairs<S>(pub Vec<(S, S)>);

impl<'de, S: Deserialize<'de>> Deserialize<'de> for Pairs<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor<S>(PhantomData<S>);
        impl<'de, S: Deserialize<'de>> de::Visitor<'de> for Visitor<S> {
            type Value = Pairs<S>;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a map")
            }
            fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Pairs<S>, A::Error> {
                let mut pairs = Vec::new();
                while let Some(pair) = map.next_entry()? {
                    if pairs.is_empty() {
                        // No peer has a size hint this early; one allocation covers every record.
                        pairs.reserve(8);
                    }
                    pairs.push(pair);
                }
                Ok(Pairs(pairs))
            }
        }
        deserializer.deserialize_map(Visitor(PhantomData))
    }
}
