//! The types that the options of `Config` give. `build/main.rs` sets them.

use std::collections::{BTreeMap, HashMap};
use std::time::{Duration, SystemTime};

use avro_runtime as renamed_runtime;
use avro_runtime::logical::{Decimal, TimestampMillis, Uuid};
use avro_runtime::prelude::*;
use avro_runtime::{Bytes, ErrorKind, chrono, jiff, rust_decimal};
use serde_json::json;

mod with_serde {
    avro_runtime::include_schemas!("serde.rs");
}
mod with_chrono {
    avro_runtime::include_schemas!("chrono.rs");
}
mod with_jiff {
    avro_runtime::include_schemas!("jiff.rs");
}
mod custom {
    avro_runtime::include_schemas!("custom.rs");
}

fn moments() -> Vec<u8> {
    with_serde::logical::Moments::new().encode_to_vec().unwrap()
}

#[test]
fn serde_uses_the_schemas_names() {
    use with_serde::shop::{Card, Digest, Order};
    let order = Order {
        payment: Card::new("Ada".into()).into(),
        r#type: Some(Digest([1; 40])),
        ..Order::new(Uuid::nil(), TimestampMillis(1500))
    };
    let expected = json!({
        "orderId": "00000000-0000-0000-0000-000000000000",
        "placed": "1970-01-01T00:00:01.500Z",
        "port": 80,
        "price": {"cents": 5, "currency": "US_DOLLAR"},
        "totals": {"a": 1, "b": 2},
        "others": {},
        "note": "n",
        "payment": {"shop.Card": {"holder": "Ada"}},
        "receipt": [114],
        "type": vec![1; 40],
    });
    assert_eq!(serde_json::to_value(&order).unwrap(), expected);
    assert_eq!(serde_json::from_value::<Order>(expected).unwrap(), order);
}

#[test]
fn chrono_and_rust_decimal_hold_the_same_data() {
    use chrono::{DateTime, NaiveDate, NaiveTime};
    use with_chrono::logical::{Forever, Moments};
    let expected = Moments {
        day: NaiveDate::from_ymd_opt(1970, 1, 2).unwrap(),
        clock: NaiveTime::from_hms_opt(0, 0, 1).unwrap(),
        fine_clock: "00:00:00.000001".parse().unwrap(),
        at: "1970-01-01T00:00:01.5Z".parse().unwrap(),
        at_micros: "1969-12-31T23:59:59.999999Z".parse().unwrap(),
        at_nanos: "1970-01-01T00:00:00.000000001Z".parse().unwrap(),
        local: "1970-01-01T00:00:02".parse().unwrap(),
        local_nanos: "1970-01-01T00:00:00.000000002".parse().unwrap(),
        amount: rust_decimal::Decimal::new(1234, 2),
        wide: Decimal::<30, 0>::from_unscaled(1).unwrap(),
    };
    assert_eq!(Moments::new(), expected);
    assert_eq!(Moments::decode(&moments()).unwrap(), expected);
    assert_eq!(expected.encode_to_vec().unwrap(), moments());

    assert_eq!(Forever::new(DateTime::UNIX_EPOCH).encode_to_vec().unwrap(), [0]);
    let error = Forever::decode(&i64::MAX.encode_to_vec().unwrap()).unwrap_err();
    assert_eq!((error.kind(), &*error.path()), (ErrorKind::InvalidValue, "Forever.until"));
}

#[test]
fn jiff_holds_the_same_data() {
    use jiff::civil::{date, time};
    let found = with_jiff::logical::Moments::decode(&moments()).unwrap();
    assert_eq!((found.day, found.clock), (date(1970, 1, 2), time(0, 0, 1, 0)));
    assert_eq!(found.at_micros, jiff::Timestamp::from_microsecond(-1).unwrap());
    assert_eq!(found.local_nanos, date(1970, 1, 1).at(0, 0, 0, 2));
    assert_eq!(found, with_jiff::logical::Moments::new());
    assert_eq!(found.encode_to_vec().unwrap(), moments());
    assert_eq!(serde_json::to_value(found).unwrap()["day"], "1970-01-02");
}

#[test]
fn options_change_the_rust_types_and_not_the_data() {
    use custom::shop::{Card, Order, OrderRef, order};
    use with_serde::common::{Currency, Money};
    let (id, placed) = (Uuid::nil(), SystemTime::UNIX_EPOCH + Duration::from_millis(1500));
    let expected = Order {
        order_id: id.to_string(),
        placed,
        port: 80_u16,
        price: Money { cents: 5, currency: Currency::UsDollar },
        totals: BTreeMap::from([("a".into(), 1), ("b".into(), 2)]),
        others: HashMap::new(),
        note: Some(Box::new("n".into())),
        payment: Box::new(order::Payment::Null),
        receipt: Bytes::from_static(b"r"),
        r#type: None,
    };
    assert_eq!(Order::new(id.to_string(), placed), expected);
    assert_eq!(Order::from(OrderRef::from(&expected)), expected);

    let usual = with_serde::shop::Order::new(id, TimestampMillis(1500));
    assert_eq!(Order::decode(&usual.encode_to_vec().unwrap()).unwrap(), expected);
    assert_eq!(with_serde::shop::Order::decode(&expected.encode_to_vec().unwrap()).unwrap(), usual);
    assert_eq!(Order::schema().to_json(), with_serde::shop::Order::schema().to_json());

    assert_eq!((Card::default().holder, align_of::<Card>()), (String::new(), 64));
    let code = include_str!(concat!(env!("OUT_DIR"), "/custom.rs"));
    assert!(code.contains("#[doc(alias = \"remark\")]\n        pub note: Option<Box<String>>,"));
    assert!(!code.contains("struct Money"));
}

#[test]
fn raw_bytes_hold_a_logical_type_on_bytes_and_on_a_fixed() {
    mod generated {
        avro_runtime::include_schemas!("raw.rs");
    }
    use generated::raw::Payment;

    let payment = Payment { amount: vec![0, 0, 1, 2], fee: vec![3], id: vec![7; 16].into() };
    let datum = payment.encode_to_vec().unwrap();
    assert_eq!(datum, [&[0, 0, 1, 2, 2, 3][..], &[7; 16]].concat());
    assert_eq!(Payment::decode(&datum).unwrap(), payment);
    let error = Payment { amount: vec![1], ..payment }.encode_to_vec().unwrap_err();
    assert_eq!(error.to_string(), "Payment.amount: 1 bytes for a fixed of 4");
}

#[test]
fn a_wide_record_may_have_the_types_of_any_library() {
    fn round_trip<T: Encode + DecodeOwned + PartialEq + std::fmt::Debug>() {
        let value = avro_runtime::value::TypedRandom::<T>::new(1).unwrap().value().unwrap();
        assert_eq!(T::decode(&value.encode_to_vec().unwrap()).unwrap(), value);
    }
    round_trip::<with_chrono::columns::Columns>();
    round_trip::<with_jiff::columns::Columns>();
}
