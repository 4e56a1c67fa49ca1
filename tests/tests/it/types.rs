//! What generated types look like to their users: names, constructors and standard traits.

use std::collections::HashMap;
use std::hash::Hash;

use avro_idl::Compiler;
use avro_runtime::logical::*;
use avro_runtime::prelude::*;
use avro_runtime::{Resolver, Schema};
use avro_tests::hostile::{self, defaults, names, prelude, recursion};

use crate::schemas::samples::{self, Card, Order, OrderRef, Status, order};
use crate::support::{path, random_datum, schema};

/// The value that resolution makes from a record with no fields.
fn from_no_fields<T: DecodeOwned>() -> T {
    let name = T::schema().full_name().unwrap();
    let writer = schema(&format!(r#"{{"type": "record", "name": "{name}", "fields": []}}"#));
    Resolver::<T>::new(&writer).unwrap().decode(&[]).unwrap()
}

#[test]
fn defaults_of_every_type_have_their_values() {
    use defaults::{Pair, Plain, Point, Suit, plain};
    let expected = Plain {
        nothing: (),
        yes: true,
        least: i32::MIN,
        most: i64::MAX,
        tenth: 0.1,
        whole: 3.0,
        negative_zero: -0.0,
        large: 1e300,
        tiny: 5e-324,
        not_a_number: f64::NAN,
        below: f32::NEG_INFINITY,
        text: "é\"\n".into(),
        blank: String::new(),
        data: vec![0, 0xFF],
        suit: Suit::Spades,
        pair: Pair([b'a', 0xFF]),
        rows: vec![vec![1, 2], vec![]],
        suits: HashMap::from([("k".into(), Suit::Hearts)]),
        point: Point { x: 1, y: 7, next: Some(Box::new(Point { x: 2, y: 3, next: None })) },
        some: Some(5),
        second: plain::Second::String("s".into()),
        none: plain::None::Null,
    };
    // The text tells a NaN and the sign of a zero.
    for found in [Plain::new(), Plain::default(), from_no_fields()] {
        assert_eq!(format!("{found:?}"), format!("{expected:?}"));
    }
    assert_eq!(Suit::default(), Suit::Hearts);
    assert_eq!(Point::new(1), Point { x: 1, y: 7, next: None });
    assert_eq!(hostile::AtRoot::default(), from_no_fields());
}

#[test]
fn defaults_of_every_logical_type_have_their_values() {
    let expected = defaults::Logical {
        day: Date(-1),
        clock: TimeMillis(1),
        fine_clock: TimeMicros(2),
        at: TimestampMillis(3),
        at_micros: TimestampMicros(4),
        at_nanos: TimestampNanos(5),
        local: LocalTimestampMillis(6),
        local_micros: LocalTimestampMicros(7),
        local_nanos: LocalTimestampNanos(8),
        id: "f3a1c9e4-7b20-4d6e-9c85-0a1b2c3d4eff".parse().unwrap(),
        fixed_id: "30313233-3435-3637-3839-616263646566".parse().unwrap(),
        amount: "-1.29".parse().unwrap(),
        price: "12.34".parse().unwrap(),
        wide: "1.5".parse().unwrap(),
        big: "1.5".parse().unwrap(),
        span: Duration { months: 1, days: 2, millis: 259 },
        amounts: vec!["0.1".parse().unwrap()],
    };
    assert_eq!(defaults::Logical::default(), expected);
    assert_eq!(from_no_fields::<defaults::Logical>(), expected);
}

#[test]
fn a_default_that_the_rust_type_cannot_hold_is_a_parameter() {
    assert_eq!(defaults::Unusable::new(Uuid::nil(), Decimal::ZERO).count, 1);
}

#[test]
fn text_from_a_schema_is_kept_exactly() {
    assert_eq!(hostile::docs::Documented::new(1, 2, 3, 4, 5, 6).f, "\"# */ \u{202e} \\ \n {}");
    let compiled = Compiler::new().compile([path("schemas/hostile")]).unwrap();
    let generated: [&Schema; 8] = [
        hostile::docs::Documented::schema(),
        hostile::empty::Everything::schema(),
        hostile::inner::UsesRoot::schema(),
        hostile::unicode::Größe::schema(),
        defaults::Plain::schema(),
        names::All::schema(),
        prelude::All::schema(),
        recursion::AllRef::schema(),
    ];
    for found in generated {
        assert_eq!(found.to_json(), compiled.schema(found.full_name().unwrap()).unwrap().to_json());
    }
}

#[test]
fn names_that_collide_are_numbered() {
    let casing = names::Casing {
        user_name: 1,
        user_name_2: 2,
        user_name_3: "c".into(),
        user_name_2_2: true,
        a_b: names::casing::AB::Int(3),
        a_b_2: names::casing::AB2::Long(4),
    };
    assert_eq!(casing.encode_to_vec().unwrap(), [2, 4, 2, b'c', 1, 0, 6, 0, 8]);

    let types = [
        (names::MyType::schema(), "names.MyType"),
        (names::MyType2::schema(), "names.MyType2"),
        (names::MyType3::schema(), "names.MY_TYPE"),
        (names::MyType4::schema(), "names.my_type"),
        (names::MyTypeRef::schema(), "names.MyTypeRef"),
        (names::MyTypeRef2::schema(), "names.MyType"),
        (names::r#type::self_::crate_::super_::Item::schema(), "names.type.self.crate.Super.Item"),
        (prelude::Self_::schema(), "prelude.Self"),
    ];
    for (schema, name) in types {
        assert_eq!(schema.full_name(), Some(name));
    }
}

#[test]
fn recursion_is_boxed_only_where_it_may_end() {
    use recursion::expression::Value;
    use recursion::{Even, Expression, Odd, Sum, Tree};
    let even = Even { odd: Odd { even: None::<Box<Even>>, data: vec![7] } };
    assert_eq!(even.encode_to_vec().unwrap(), [0, 2, 7]);
    assert_eq!(Tree { children: vec![Tree::new()] }.encode_to_vec().unwrap(), [2, 0, 0]);

    let sum = Sum { left: Expression::new(), right: Expression { value: 1.into() } };
    assert_eq!(Value::from(sum.clone()), Value::Sum(Box::new(sum)));
}

#[test]
fn types_have_the_standard_traits_that_fit() {
    fn is_key<T: Eq + Hash + Ord + Send + Sync>() {}
    fn is_copy<T: Copy>() {}
    is_key::<(samples::Person, samples::PersonRef<'_>, recursion::List, defaults::Unusable)>();
    is_copy::<(Status, samples::Hash, samples::BlobRef<'_>, defaults::Unusable)>();

    assert!(Status::Open < Status::Paid);
    assert_eq!(format!("{:>5}", Status::Paid), " PAID");
    assert_eq!("OPEN".parse::<Status>().unwrap(), Status::Open);
    assert_eq!(order::Payment::from("cash"), order::Payment::String("cash".into()));
    assert!(matches!(Card::new("Ada".into()).into(), order::Payment::Card(_)));

    let errors: [Box<dyn std::error::Error>; 2] =
        [prelude::Error::new("no stock".into()).into(), prelude::Failure::new(7).into()];
    assert_eq!(errors.map(|error| error.to_string()), ["no stock", "Failure { code: 7 }"]);
}

#[test]
fn twins_convert_both_ways() {
    assert!(std::ptr::eq(Order::schema(), OrderRef::schema()));
    for seed in 0..50 {
        let order = Order::decode(&random_datum(Order::schema(), seed).unwrap()).unwrap();
        let (view, datum) = (OrderRef::from(&order), order.encode_to_vec().unwrap());
        assert_eq!(view, OrderRef::decode(&datum).unwrap());
        assert_eq!(view.encode_to_vec().unwrap(), datum);
        assert!(view.lines.iter().zip(&order.lines).all(|(a, b)| std::ptr::eq(a.sku, &*b.sku)));
        assert_eq!(Order::from(&view), order);
        assert_eq!(Order::from(view), order);
    }
}
