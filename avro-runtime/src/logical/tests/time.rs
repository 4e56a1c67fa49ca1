use std::fmt::{Debug, Display};
use std::str::FromStr;
use std::time::{self, SystemTime, UNIX_EPOCH};

use proptest::prelude::*;

use crate::logical::*;

#[track_caller]
fn has_text<T: Display + FromStr<Err = ValueError> + PartialEq + Debug>(value: T, text: &str) {
    assert_eq!(value.to_string(), text);
    assert_eq!(text.parse(), Ok(value));
}

#[track_caller]
fn refuses<T: FromStr<Err = ValueError> + Debug>(cases: &[(&str, &str)]) {
    for (text, why) in cases {
        let error = text.parse::<T>().expect_err(text).to_string();
        assert!(error.contains(why), "{error}");
    }
}

#[test]
fn text_is_iso_8601_over_the_whole_range() {
    has_text(Date(-1), "1969-12-31");
    has_text(Date(-719_162), "0001-01-01");
    has_text(Date(-719_529), "-0001-12-31");
    has_text(Date(2_932_897), "+10000-01-01");
    has_text(Date(i32::MAX), "+5881580-07-11");
    has_text(Date(i32::MIN), "-5877641-06-23");
    has_text(TimeMillis(86_399_999), "23:59:59.999");
    has_text(TimeMillis(86_400_000), "+24:00:00.000");
    has_text(TimeMicros(-1), "-00:00:00.000001");
    has_text(TimeMicros(i64::MIN), "-2562047788:00:54.775808");
    has_text(TimestampMillis(-1750), "1969-12-31T23:59:58.250Z");
    has_text(TimestampMillis(i64::MAX), "+292278994-08-17T07:12:55.807Z");
    has_text(TimestampMillis(i64::MIN), "-292275055-05-16T16:47:04.192Z");
    has_text(TimestampNanos(i64::MIN), "1677-09-21T00:12:43.145224192Z");
    has_text(LocalTimestampMicros(1_936_773_912_123_456), "2031-05-17T08:45:12.123456");
    has_text(Duration { months: 14, days: 3, millis: 45_000 }, "P14M3DT45S");
    has_text(Duration { months: 0, days: 0, millis: u32::MAX }, "P0M0DT4294967.295S");
}

#[test]
fn other_spellings_parse() {
    for text in [
        "1970-01-01T00:01Z",
        "1970-01-01 00:01:00,000000000000z",
        "1970-01-01T02:01:00+02",
        "1970-01-01T05:31:00+0530",
        "1969-12-31T23:31:00-00:30",
        "1970-01-01T00:01:30+00:00:30",
    ] {
        assert_eq!(text.parse(), Ok(TimestampMillis(60_000)), "{text}");
    }
    let duration = Duration { months: 14, days: 10, millis: 3_723_500 };
    assert_eq!("P1Y2M1W3DT1H2M3.5S".parse(), Ok(duration));
}

#[test]
fn bad_text_is_refused_with_its_reason() {
    refuses::<Date>(&[
        ("2031-02-29", "no such day"),
        ("31-05-17", "expected"),
        ("2031-05-17T", "expected"),
        ("+5881580-07-12", "out of range"),
        ("+99999999999999999999-01-01", "out of range"),
    ]);
    refuses::<TimeMillis>(&[("24:00:00", "23"), ("23:59:60", "leap"), ("00:00:00.0001", "digits")]);
    refuses::<TimestampMicros>(&[("2031-05-17T08:45:12", "offset"), ("2031-05-17T08:45+24", "23")]);
    refuses::<TimestampNanos>(&[("2262-04-11T23:47:16.854775808Z", "out of range")]);
    refuses::<LocalTimestampMillis>(&[("2031-05-17T08:45:12Z", "no offset")]);
    refuses::<Duration>(&[
        ("P", "expected"),
        ("P1DT", "expected"),
        ("P1D1M", "expected"),
        ("P1.5D", "expected"),
        ("P1.5S", "expected"),
        ("-P1D", "expected"),
        ("PT0.0001S", "digits"),
        ("PT4294967.296S", "out of range"),
    ]);
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn every_value_parses_back(long: i64, shift in 0..64, bytes: [u8; 12]) {
        macro_rules! check {
            ($($value:expr),*) => { $(prop_assert_eq!($value.to_string().parse(), Ok($value));)* };
        }
        let (long, int) = (long >> shift, (long >> shift) as i32);
        check!(Date(int), TimeMillis(int), TimeMicros(long), Duration::from(bytes));
        check!(TimestampMillis(long), TimestampMicros(long), TimestampNanos(long));
        check!(LocalTimestampMillis(long), LocalTimestampMicros(long), LocalTimestampNanos(long));
        prop_assert_eq!(<[u8; 12]>::from(Duration::from(bytes)), bytes);
    }
}

#[test]
fn system_time_rounds_toward_the_past_and_never_wraps() {
    let before = UNIX_EPOCH - time::Duration::from_micros(1500);
    assert_eq!(before.try_into(), Ok(TimestampMillis(-2)));
    assert_eq!(SystemTime::try_from(TimestampMicros(-1500)), Ok(before));
    assert!(TimestampNanos::try_from(UNIX_EPOCH + time::Duration::from_secs(1 << 34)).is_err());
}

/// Each `From` is tried at both ends of its source's range.
#[cfg(feature = "chrono")]
#[test]
fn chrono_types_convert() {
    use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, Utc};

    for local in [NaiveDateTime::MIN, NaiveDateTime::MAX] {
        assert_eq!(Date::from(local.date()).try_into(), Ok(local.date()));
        assert_eq!(TimestampMicros::from(local.and_utc()).0, local.and_utc().timestamp_micros());
        assert_eq!(LocalTimestampMillis::from(local).0, local.and_utc().timestamp_millis());
        assert!(LocalTimestampNanos::try_from(local).is_err());
    }
    for nanos in [i64::MIN, -1, i64::MAX] {
        let instant = DateTime::<Utc>::from(TimestampNanos(nanos));
        assert_eq!(instant, DateTime::from_timestamp_nanos(nanos));
        assert_eq!(instant.try_into(), Ok(TimestampNanos(nanos)));
    }
    let leap = NaiveTime::from_hms_milli_opt(23, 59, 59, 1500).unwrap();
    assert_eq!(TimeMillis::from(leap), TimeMillis(86_399_500));
    assert!(NaiveTime::try_from(TimeMillis(86_400_000)).is_err());
    assert!(NaiveDate::try_from(Date(i32::MAX)).is_err());
}

#[cfg(feature = "jiff")]
#[test]
fn jiff_types_convert() {
    use jiff::{Span, Timestamp, civil};

    for local in [civil::DateTime::MIN, civil::DateTime::MAX] {
        assert_eq!(Date::from(local.date()).try_into(), Ok(local.date()));
        let back = civil::DateTime::try_from(LocalTimestampMicros::from(local));
        assert_eq!(back, Ok(local.with().nanosecond(0).build().unwrap()));
    }
    for instant in [Timestamp::MIN, Timestamp::MAX] {
        assert_eq!(TimestampMicros::from(instant).0, instant.as_microsecond());
    }
    for nanos in [i64::MIN, -1, i64::MAX] {
        let instant = Timestamp::from(TimestampNanos(nanos));
        assert_eq!(instant.as_nanosecond(), nanos.into());
        assert_eq!(TimestampMillis::from(instant).0, nanos.div_euclid(1_000_000));
        let local = civil::DateTime::from(LocalTimestampNanos(nanos));
        assert_eq!(local.to_string(), LocalTimestampNanos(nanos).to_string());
    }
    assert_eq!(TimeMillis::from(civil::Time::MAX), TimeMillis(86_399_999));
    assert!(civil::Time::try_from(TimeMicros(-1)).is_err());
    assert!(Timestamp::try_from(TimestampMillis(i64::MAX)).is_err());
    assert!(civil::Date::try_from(Date(i32::MIN)).is_err());

    let duration = Duration::try_from(Span::new().years(1).weeks(1).minutes(1)).unwrap();
    assert_eq!(duration, Duration { months: 12, days: 7, millis: 60_000 });
    assert_eq!(Span::try_from(duration).unwrap().try_into(), Ok(duration));
    assert!(Duration::try_from(Span::new().nanoseconds(-1)).is_err());
    assert!(Duration::try_from(Span::new().days(-1)).is_err());
}

#[cfg(feature = "serde")]
#[test]
fn serde_json_holds_the_text() {
    let value = (Date(1), Duration::default(), Decimal::<4, 2>::MAX);
    let json = r#"["1970-01-02","P0M0DT0S","99.99"]"#;
    assert_eq!(serde_json::to_string(&value).unwrap(), json);
    assert_eq!(serde_json::from_str::<(_, _, _)>(json).ok(), Some(value));
}
