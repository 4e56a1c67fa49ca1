//! A `Resolver` agrees with the resolving readers of `Value`s and of rows, for any writer's schema.

#![no_main]

use avro_fuzz::{
    Check, Input, LIMITS, Outcome, Subject, check_printable, old_schema, random_datum, with_type,
};
use avro_idl::resolve::{Mode, Report};
use avro_runtime::value::Reader;
use avro_runtime::{ResolveOptions, Resolver, Schema, row};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(input) = Input::parse(bytes)
        && let Some(writer) = input.schema(old_schema(input.selector))
    {
        with_type(input.selector, Resolving(input, writer));
    }
});

struct Resolving<'a>(Input<'a>, Schema);

impl Check for Resolving<'_> {
    fn run<T: Subject>(self) {
        let Self(input, writer) = self;
        if input.flag(3) && !input.text.is_empty() {
            let report =
                Report::for_schemas(Mode::Full, std::slice::from_ref(&writer), T::schema());
            check_printable(&report.to_string());
        }
        let options = ResolveOptions::new()
            .any_root_name(input.flag(0))
            .default_missing_tail(input.flag(1))
            .ignore_trailing_bytes(input.flag(2))
            .limits(LIMITS);
        let values = Reader::resolving(&writer, T::schema(), options);
        let (values, owned) = match (values, Resolver::<T>::with_options(&writer, options)) {
            (Ok(values), Ok(owned)) => (values, owned),
            (Err(one), Err(other)) => {
                check_printable(&one.to_string());
                return assert_eq!(one.to_string(), other.to_string());
            }
            disagreement => panic!("{disagreement:?}"),
        };
        let datum = input.datum(&writer);
        let expected = Outcome::of_value(values.decode(&datum));
        expected.assert_agrees(&Outcome::of_typed(owned.decode(&datum)));

        let rows = row::Reader::resolving(&writer, T::schema(), options).unwrap();
        expected.assert_agrees(&Outcome::of_row(rows.decode(&datum)));

        let borrowed = Resolver::<T::Twin<'_>>::with_options(&writer, options).unwrap();
        expected.assert_agrees(&Outcome::of_typed(borrowed.decode(&datum)));

        let mut value = T::decode(&random_datum(T::schema(), input.flags).unwrap()).unwrap();
        let in_place = owned.decode_in_place(&mut value, &datum).map(|()| value);
        expected.assert_agrees(&Outcome::of_typed(in_place));
    }
}
