use bigdecimal::num_bigint::BigInt;
use proptest::prelude::*;

use crate::logical::unscaled::{Shape, to_text};
use crate::logical::{BigDecimal, Decimal, wire};

type Price = Decimal<6, 2>;

#[test]
fn text_is_exact_or_refused() {
    let zeros = "0".repeat(100);
    for (text, expected) in [
        ("-.5", Ok("-0.50")),
        ("+7.", Ok("7.00")),
        ("-0", Ok("0.00")),
        ("9999.99", Ok("9999.99")),
        ("125E-2", Ok("1.25")),
        ("0e99999999999999999999999", Ok("0.00")),
        (&format!("{zeros}1.{zeros}"), Ok("1.00")),
        (&format!("1{zeros}e-100"), Ok("1.00")),
        ("10000", Err("too many digits")),
        ("1e99999999999999999999999", Err("too many digits")),
        ("0.001", Err("rounded")),
        (&format!("1.{zeros}1"), Err("rounded")),
        ("1e-9999999999", Err("rounded")),
        ("", Err("expected")),
        (".", Err("expected")),
        ("1e", Err("expected")),
        ("--1", Err("expected")),
        ("1_000", Err("expected")),
    ] {
        match (text.parse::<Price>(), expected) {
            (Ok(value), Ok(expected)) => assert_eq!(value.to_string(), expected),
            (Err(error), Err(why)) => assert!(error.to_string().contains(why), "{error}"),
            (found, _) => panic!("{text}: {found:?}"),
        }
    }
    assert_eq!(Decimal::<38, 38>::MIN.to_string(), format!("-0.{}", "9".repeat(38)));
}

#[test]
fn integers_convert_exactly() {
    assert_eq!(Price::try_from(-12).map(Price::unscaled), Ok(-1200));
    assert_eq!(Price::from_unscaled(1200).unwrap().try_into(), Ok(12_u8));
    assert!(i64::try_from(Price::MAX).is_err());
    assert!(u8::try_from(Price::try_from(-1).unwrap()).is_err());
    assert!(Decimal::<38, 0>::from_unscaled(i128::MIN).is_err());
}

#[test]
fn huge_scales_cost_nothing() {
    let wide = Shape { precision: 1 << 30, scale: 1 << 29 };
    for scale in [i64::MIN, -1 << 40, 0, 1 << 40, i64::MAX] {
        let one = BigDecimal::new(1.into(), scale);
        assert!(wire::decimal_bytes(&one, wide).is_err());
        assert!(to_text(&one).len() < 30);
        assert_eq!(BigDecimal::new(0.into(), scale).try_into(), Ok(Price::ZERO));
    }
    assert_eq!(to_text(&wire::read_decimal(&[7], wide.scale).unwrap()), "7E-536870912");
}

#[test]
fn precision_is_exact_at_each_power_of_ten() {
    for precision in 1..120 {
        let (shape, bound) = (Shape { precision, scale: 0 }, BigInt::from(10).pow(precision));
        assert!(shape.fit_big(&BigDecimal::from(&bound - 1)).is_ok());
        assert!(shape.fit_big(&BigDecimal::from(-bound)).is_err());
    }
}

#[test]
fn malformed_bytes_are_refused() {
    assert!(wire::read_unscaled(&[]).is_err());
    assert!(wire::read_unscaled(&[[0].as_slice(), &[0x80; 16]].concat()).is_err());
    for bytes in [&[2, 7][..], &[0, 0], &[2, 7, 0, 0], &[1, 0], &[2, 7, 255, 255, 255, 255, 127]] {
        assert!(wire::read_big_decimal(bytes).is_err(), "{bytes:?}");
    }
}

#[test]
fn a_uuid_must_be_hyphenated() {
    let text = "F3A1C9E4-7B20-4D6E-9C85-0a1b2c3d4eff";
    assert_eq!(wire::read_uuid(text.as_bytes()).unwrap().to_string(), text.to_lowercase());
    for other in [text.replace('-', ""), format!("{{{text}}}"), "1-2-3-4-5".into()] {
        assert!(wire::read_uuid(other.as_bytes()).is_err(), "{other}");
    }
}

#[cfg(feature = "rust_decimal")]
#[test]
fn rust_decimal_converts_exactly() {
    let theirs = rust_decimal::Decimal::new(15, 1);
    assert_eq!(Decimal::<38, 30>::try_from(theirs).unwrap().try_into(), Ok(theirs));
    assert!(Decimal::<6, 0>::try_from(theirs).is_err());
    assert!(rust_decimal::Decimal::try_from(Decimal::<38, 2>::MAX).is_err());
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn bytes_agree_with_big_integers(number: i128, shift in 0..128, extra in 0..20_usize, scale: i32) {
        let number: i128 = number >> shift;
        let minimal = BigInt::from(number).to_signed_bytes_be();
        prop_assert_eq!(&number.to_be_bytes()[16 - wire::byte_len(number)..], &minimal);
        let (fill, count) = wire::padding(&minimal, minimal.len() + extra).unwrap();
        prop_assert_eq!(wire::read_unscaled(&[vec![fill; count], minimal].concat()), Ok(number));

        let big = BigDecimal::new(number.into(), scale.into());
        let back = wire::read_big_decimal(&wire::big_decimal_bytes(&big).unwrap()).unwrap();
        prop_assert_eq!(back.into_bigint_and_scale(), big.into_bigint_and_scale());
    }

    #[test]
    fn text_and_big_decimals_fit_alike(number in -2000..2000_i64, zeros in 0..9_u32, scale in -5..12_i64) {
        let big = BigDecimal::new((number * 10_i64.pow(zeros)).into(), scale);
        let fits = big.with_scale(2) == big && big.abs() < 10_000;
        let price = Price::try_from(&big).ok();
        prop_assert_eq!(to_text(&big).parse().ok(), price);
        prop_assert_eq!(price.map(BigDecimal::from), fits.then_some(big));
    }
}
