//! The wording of errors: the path, the cause and the offset.

use avro_runtime::ErrorKind::{InvalidValue, Malformed, Truncated};
use avro_runtime::prelude::*;
use avro_tests::hostile::empty::{Everything, Huge};

use crate::schemas::samples::{Order, OrderRef, Status};

/// An order with one line, one label and a card, field by field.
const ORDER: [&str; 10] = [
    "02",
    "00",
    "02 0261 02 00 00",
    "02 026b 02 0276 00 00",
    "02 0263",
    "01020304",
    "01",
    "00",
    "00",
    "00",
];

const LOSSY_ADVICE: &str = "; the option `lossy_utf8` reads each bad byte as U+FFFD";

fn order_with(field: usize, bytes: &str) -> Vec<u8> {
    let mut fields = ORDER;
    fields[field] = bytes;
    hex::decode(fields.concat().replace(' ', "")).unwrap()
}

#[test]
fn a_fault_is_named_with_its_path_and_offset() {
    let malformed = [
        (0, "ffffffffffffffffff7f", "Order.id: a number has more than 64 bits at byte 0"),
        (1, "04", "Order.status: invalid symbol index 2 (of 2) at byte 1"),
        (2, "04 0261 02 00 0461ff", "Order.lines[1].sku: invalid UTF-8 at byte 9"),
        (2, "02 01", "Order.lines[0].sku: negative length -1 at byte 3"),
        (
            2,
            "02 00 8080808010",
            "Order.lines[0].quantity: 2147483648 is out of range for an int at byte 4",
        ),
        (
            2,
            "01 08 000000",
            "Order.lines: a block claims 4 bytes, but its 3 bytes of items end at byte 7",
        ),
        (3, "02 020a 02 02ff", r#"Order.labels["\n"][0]: invalid UTF-8 at byte 13"#),
        (3, "02 02ff", "Order.labels: invalid UTF-8 at byte 10"),
        (4, "0a", "Order.payment: invalid branch index 5 (of 5) at byte 16"),
        (4, "02 02ff", "Order.payment.holder: invalid UTF-8 at byte 18"),
        (6, "02", "Order.isGift: invalid boolean 0x02 at byte 23"),
        (9, "02 02 01", "Order.replaces.status: invalid symbol index -1 (of 2) at byte 28"),
        (9, "00 0000", "Order: 2 bytes left over after the datum at byte 27"),
    ];
    let truncated = [
        (
            2,
            "7e",
            "Order.lines: the input ends early: 63 items announced and 19 bytes left at byte 3",
        ),
        (4, "04 7e", "Order.payment: the input ends early: 63 bytes needed and 8 left at byte 18"),
        (7, "02", "Order.weights[0]: the input ends early: 4 bytes needed and 2 left at byte 25"),
        (9, "", "Order.replaces: the input ends early: 1 byte needed and 0 left at byte 26"),
    ];
    let (subject, valid) = (plain!(Order, OrderRef<'_>), order_with(0, ORDER[0]));
    for (kind, cases) in [(Malformed, &malformed[..]), (Truncated, &truncated)] {
        for &(field, bytes, message) in cases {
            for (way, outcome) in (subject.decode)(&valid, &order_with(field, bytes)) {
                let error = outcome.expect_err(message);
                let said = error.to_string().replace(LOSSY_ADVICE, "");
                assert_eq!((&*said, error.kind()), (message, kind), "{way}");
                assert!(message.starts_with(&format!("{}: ", error.path())));
                assert!(message.ends_with(&format!(" at byte {}", error.offset().unwrap())));
            }
        }
    }
}

#[test]
fn text_that_is_not_utf8_is_replaced_only_on_request() {
    use std::borrow::Cow;

    use avro_runtime::{ResolveOptions, Resolver};

    fn lossy<'de, T: Decode<'de>>(datum: &'de [u8]) -> avro_runtime::Result<T> {
        Resolver::with_options(T::schema(), ResolveOptions::new().lossy_utf8(true))?.decode(datum)
    }
    let latin1 = b"\x08caf\xe9";
    assert!(String::decode(latin1).unwrap_err().to_string().ends_with(LOSSY_ADVICE));
    assert_eq!(lossy::<String>(latin1).unwrap(), "caf\u{fffd}");
    assert_eq!(&*lossy::<Box<str>>(latin1).unwrap(), "caf\u{fffd}");
    assert_eq!(lossy::<Cow<'_, str>>(latin1).unwrap(), "caf\u{fffd}");
    assert_eq!(
        lossy::<&str>(latin1).unwrap_err().to_string(),
        "invalid UTF-8 for a `&str` (a `String` or a `Cow` can be lossy) at byte 4"
    );
}

#[test]
fn a_value_that_cannot_be_encoded_leaves_the_buffer_as_it_was() {
    let mut value = Everything::decode(&[0; 7]).unwrap();
    value.huge = Some(Huge(vec![0; 3]));
    let mut buffer = vec![1, 2];
    let error = value.encode(&mut buffer).unwrap_err();
    assert_eq!(error.to_string(), "Everything.huge: 3 bytes for a fixed of 2000000000");
    assert_eq!((error.kind(), buffer), (InvalidValue, vec![1, 2]));
}

#[test]
fn a_type_with_no_value_is_an_error_to_decode() {
    let cases: [(&[u8], _); 4] = [
        (&[0, 0, 0, 2, 0], "Everything.enum: invalid symbol index 0 (of 0) at byte 4"),
        (&[0, 0, 0, 0, 2, 0], "Everything.union[0]: invalid branch index 0 (of 0) at byte 5"),
        (&[0, 0, 0, 0, 0, 2, 0], "Everything.never.a: invalid branch index 0 (of 0) at byte 6"),
        (
            &[0, 0, 0, 0, 0, 0, 2],
            "Everything.huge: the input ends early: 2000000000 bytes needed and 0 left at byte 7",
        ),
    ];
    for (datum, message) in cases {
        assert_eq!(Everything::decode(datum).unwrap_err().to_string(), message);
    }
}

#[test]
fn an_unknown_symbol_is_quoted() {
    let error = "paid\n".parse::<Status>().unwrap_err();
    assert_eq!(error.to_string(), r#""paid\n" is no symbol of `samples.Status`"#);
}
