use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use avro_runtime::logical::TimestampMillis;
use avro_runtime::prelude::*;

use crate::round_trip;

mod generated {
    avro_runtime::generate!(
        "tests/derive/schemas/shop.avdl",
        "tests/derive/schemas/person.avsc",
        borrowed,
        btree_map(".")
    );
}
use generated::{example, shop};

#[derive(Avro, Debug, PartialEq)]
#[avro(schema = "tests/derive/schemas/shop.avdl")]
struct Order {
    replaces: Option<Arc<Order>>,
    #[avro(rename = "placedAt")]
    time: i64,
    digest: [u8; 4],
    payment: Option<Payment>,
    addresses: VecDeque<Option<shop::Address>>,
    status: Status,
    note: Option<Cow<'static, str>>,
    order_id: Id,
    #[avro(skip)]
    seen: bool,
}

#[derive(Avro, Debug, PartialEq)]
#[avro(transparent)]
struct Id(u64);

#[derive(Avro, Debug, PartialEq)]
#[avro(schema = "tests/derive/schemas/shop.avdl")]
enum Status {
    Shipped,
    New,
    PaidInFull,
}

#[derive(Avro, Debug, PartialEq)]
#[avro(schema = "tests/derive/schemas/shop.avdl", name = "Order.payment")]
enum Payment {
    #[avro(rename = "string")]
    Voucher(String),
    Long(i64),
    Card {
        cvc: i32,
        number: String,
    },
}

#[test]
fn a_derived_a_checked_and_a_generated_type_have_the_same_bytes() {
    #[derive(Avro)]
    #[avro(namespace = "example", rename_all = "camelCase")]
    struct Person {
        user_name: String,
        favorite_number: Option<i64>,
        interests: Vec<String>,
    }
    #[derive(Avro)]
    #[avro(schema = "tests/derive/schemas/person.avsc")]
    struct Checked<'a> {
        interests: Vec<&'a str>,
        user_name: &'a str,
        favorite_number: Option<i64>,
    }
    let (name, number, interests) = ("Martin", Some(1337), vec!["hacking".to_owned()]);
    let all = [
        Person { user_name: name.into(), favorite_number: number, interests: interests.clone() }
            .encode_to_vec(),
        Checked { user_name: name, favorite_number: number, interests: vec!["hacking"] }
            .encode_to_vec(),
        example::Person { user_name: name.into(), favorite_number: number, interests }
            .encode_to_vec(),
    ];
    for bytes in all {
        assert_eq!(bytes.unwrap(), b"\x0cMartin\x02\xf2\x14\x02\x0ehacking\x00");
    }
    assert_eq!(Person::schema(), example::Person::schema());
    assert_eq!(Checked::schema(), example::Person::schema());
}

#[test]
fn the_file_decides_the_order_of_fields_branches_and_symbols() {
    assert_eq!(Order::schema(), shop::Order::schema());
    let card = shop::Card { number: "42".into(), cvc: 7 };
    let payments = [
        (None, shop::order::Payment::Null),
        (Some(Payment::Long(3)), 3.into()),
        (Some(Payment::Voucher("v".into())), "v".into()),
        (Some(Payment::Card { cvc: 7, number: "42".into() }), card.into()),
    ];
    for (ours, theirs) in payments {
        let addresses = vec![None, Some(shop::Address::new("Oslo".into(), 150))];
        let checked = Order {
            replaces: None,
            time: 9,
            digest: [1, 2, 3, 4],
            payment: ours,
            addresses: addresses.clone().into(),
            status: Status::PaidInFull,
            note: Some("n".into()),
            order_id: Id(5),
            seen: false,
        };
        let generated = shop::Order {
            status: shop::Status::PaidInFull,
            ..shop::Order::new(
                5,
                Some("n".into()),
                addresses,
                theirs,
                shop::Md5([1, 2, 3, 4]),
                TimestampMillis(9),
            )
        };
        assert_eq!(round_trip(&checked), round_trip(&generated));
    }
}

#[test]
fn generated_and_checked_types_mix() {
    #[derive(Avro, Debug, PartialEq)]
    #[avro(schema = "tests/derive/schemas/shop.avdl", name = "shop.Md5")]
    struct Digest([u8; 4]);
    #[derive(Avro)]
    #[avro(schema = "tests/derive/schemas/shop.avdl", name = "Order")]
    struct Mixed<'a> {
        order_id: i64,
        note: Option<&'a str>,
        status: shop::Status,
        addresses: Vec<Option<shop::AddressRef<'a>>>,
        payment: shop::order::Payment,
        digest: Digest,
        placed_at: std::time::SystemTime,
        replaces: Option<Box<Order>>,
    }
    #[derive(Avro)]
    struct Both(shop::Order, Order, Option<Payment>, Digest);
    #[derive(Avro, Debug, PartialEq)]
    #[avro(schema = "tests/derive/schemas/ping.avpr")]
    struct Heartbeat {
        at: i64,
    }

    assert_eq!(Mixed::schema(), shop::Order::schema());
    assert_eq!(Both::schema().to_json().matches(r#""name":"Order""#).count(), 1);
    assert_eq!(round_trip(&Digest([1, 2, 3, 4])), [1, 2, 3, 4]);
    assert_eq!(round_trip(&Payment::Long(1)), [2, 2]);
    assert_eq!(
        (Heartbeat::schema().full_name(), round_trip(&Heartbeat { at: 1 })),
        (Some("Ping"), vec![2])
    );
}
