//! The workloads: a schema, and deterministic datums that are checked against a digest.

mod common;
mod rng;
mod shapes;

use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use crate::case::Operation;
use crate::floor;
use crate::model::{Event, OwnedEvent};
pub(crate) use rng::Rng;
pub(crate) use shapes::shortest;

/// A time in November 2023, in microseconds.
const T0: i64 = 1_700_000_000_000_000;
const RECORDS: i64 = 10_000;

/// Encodes values one after another.
macro_rules! put {
    ($out:expr, $($value:expr),*) => {{ $($crate::floor::encode(&$value, $out);)* }};
}
use put;

type Datums = Vec<Vec<u8>>;

pub struct Workload {
    pub name: &'static str,
    /// The schema that the datums are written with.
    pub schema: &'static str,
    /// SHA-256 of the datums, back to back.
    digest: &'static str,
    recipe: fn() -> Datums,
    datums: OnceLock<Vec<&'static [u8]>>,
}

macro_rules! workloads {
    ($($(#[$doc:meta])* $id:ident = $name:literal, $schema:literal, $digest:literal, $recipe:expr;)*) => {$(
        $(#[$doc])*
        pub static $id: Workload = Workload {
            name: $name,
            schema: include_str!(concat!("../../../schemas/", $schema, ".avsc")),
            digest: $digest,
            recipe: || $recipe,
            datums: OnceLock::new(),
        };
    )*};
}

workloads! {
    /// Three fields with short strings: the overhead of a record.
    PERSON = "person", "person",
        "875055b1c23135260384fcedf0b59ecb422a4f34e8ed58fb0a4cdc8a914faac9",
        drawn(1, 0..RECORDS, |g, _, out| put!(out, common::person(g)));
    /// Twelve numbers, enums and booleans.
    TRADE = "trade", "trade",
        "7ceaaa602db71b47f47196206fb811791327f3549ecb8b2737b5f683817739a0",
        drawn(2, 0..RECORDS, |g, i, out| put!(out, common::trade(g, i)));
    /// 25 fields, most of them strings and half nullable, with a nested record and a map.
    EVENT = "event", "event",
        "dfb7090779e3631a68f4147302e9ccf85e6ee2d425bfea9316f89dcd6e897a73",
        drawn(0, common::events(), |_, event, out| put!(out, event));
    /// The same events in an older schema.
    EVENT_OLD = "event_old", "event_old",
        "761ecf4d4e933857e3055103ae5315d80a6b7057f937bff5b62ad82f712d8303",
        drawn(4, common::events(), |g, event, out| common::event_old(g, &event, out));
    /// What `event_old` resolves to.
    EVENT_RESOLVED = "event_resolved", "event",
        "86c254a75178806cb8fa19d9f73f58cd6dc198c35d08272875ca62805d179e21",
        drawn(0, common::events(), |_, e, out| {
            put!(out, Event { experiment: None, schema_version: 1, ..e })
        });
    /// What a projection of `event` gives.
    EVENT_BRIEF = "event_brief", "event_brief",
        "d0049ef4ed4cffb72c3154bf31afcb96765341eca5459dc841726112aed7c760",
        drawn(0, common::events(), |_, e, out| {
            put!(out, e.timestamp, e.user_id, e.url, e.status_code)
        });
    /// About 256 longs of random sizes, and as many doubles.
    SERIES = "series", "series",
        "0d5f8f0196f68c828f150bdf124c48e7690f4eb3f96e22211e1d539ae040fc07",
        drawn(5, 0..RECORDS, |g, i, out| put!(out, common::series(g, i)));
    /// A payload of 1 MiB.
    BLOB = "blob", "blob",
        "a29840e011768c1d555a8080e79043ef2ffe4d452699c25bb6318b8b1c1a63df",
        drawn(6, 0..16, |g, i, out| put!(out, common::blob(g, i, 1)));
    /// A payload of 64 MiB.
    BLOB_64 = "blob_64", "blob",
        "27a19bafae62ea6a4a46e35737b70000ef72d9abe584bdfa4f45b3ac29005bb1",
        drawn(6, 0..1, |g, i, out| put!(out, common::blob(g, i, 64)));
    /// Some 3 KB of text, little of it ASCII.
    ARTICLE = "article", "article",
        "45f64c3b4cc712238a3b8f062ba56cb0896f7e29ead7d9ccb164f1d09e3146e0",
        drawn(7, 0..2000, shapes::article);
    /// Expressions 6 to 12 levels deep, with a union of 14 branches at each.
    TREE = "tree", "tree",
        "d2c2e7536d57e828c5cd3aca1e3b6bfb0015c9487ab5e8be7e25b1a27e7fb755",
        drawn(8, 0..2000, |g, i, out| shapes::tree(g, 6 + i % 7, out));
    /// 200 nullable fields, of which a tenth are set.
    SPARSE = "sparse", "sparse",
        "d457e217592d731067a236d28eba0f15f1c379131dd7d0cc46c4d5bfaea299f6",
        drawn(9, 0..2000, |g, _, out| shapes::sparse(g, out));
    /// Decimals, UUIDs and timestamps.
    PAYMENT = "payment", "payment",
        "fc137fc34b3fb6a2f71249f7f712aedc11f571ec6b28fd600f7230d249182034",
        drawn(10, 0..RECORDS, shapes::payment);
}

/// A datum for each of `items`, all drawn from one generator.
fn drawn<I: IntoIterator>(
    seed: u64,
    items: I,
    write: impl Fn(&mut Rng, I::Item, &mut Vec<u8>),
) -> Datums {
    let mut g = Rng(seed);
    let datum = |item| {
        let mut out = Vec::new();
        write(&mut g, item, &mut out);
        out
    };
    items.into_iter().map(datum).collect()
}

impl Workload {
    /// One slice for each record, all of one buffer.
    pub fn datums(&self) -> &[&'static [u8]] {
        self.datums.get_or_init(|| {
            let datums = (self.recipe)();
            let mut all: &[u8] = datums.concat().leak();
            let digest: String = Sha256::digest(all).iter().map(|b| format!("{b:02x}")).collect();
            assert_eq!(digest, self.digest, "the digest of {}", self.name);
            datums.iter().map(|datum| all.split_off(..datum.len()).unwrap()).collect()
        })
    }

    /// A value made from each datum. Fresh values lie in record order in memory.
    pub fn values<V>(&self, value: impl Fn(&'static [u8]) -> V) -> Vec<V> {
        self.datums().iter().copied().map(value).collect()
    }

    /// The datums that the results of `operation` must encode to.
    pub(crate) fn result_of(&self, operation: Operation) -> &Self {
        match operation {
            Operation::ResolveOwned | Operation::ResolveBorrowed => &EVENT_RESOLVED,
            Operation::DecodeProjection => &EVENT_BRIEF,
            _ => self,
        }
    }

    /// Whether two datums are the same value. A hash map's entries may come in any order.
    pub(crate) fn same(&self, expected: &[u8], got: &[u8]) -> bool {
        let event = floor::decode::<OwnedEvent>;
        got == expected || self.schema == EVENT.schema && event(got) == event(expected)
    }
}

impl PartialEq for Workload {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}
