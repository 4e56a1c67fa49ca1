//! The option `builders`.

use self::generated::example::{Awkward, Empty, EmptyBuilder2, Person};

mod generated {
    avro_runtime::generate!("tests/derive/schemas/builders.avdl", builders, borrowed);
}

#[test]
fn fields_that_are_not_set_take_their_defaults() {
    let person = Person::builder().user_name("Ada").favorite_number(7).build();
    assert_eq!(person, Person { favorite_number: Some(7), ..Person::new("Ada".into()) });
}

#[test]
fn fields_are_set_in_any_order_and_the_last_value_counts() {
    let last =
        Awkward::builder().id(1).maybe_note_2(None).r#type("a").build_2(1).build_2(2).build();
    assert_eq!(last, Awkward::new(2, "a".into(), None, 1.into()));

    let first = Awkward::builder().build_2(0).r#type("b").note("n").id("x").next(last.clone());
    let first = first.maybe_note(6_000_000_000).build();
    assert_eq!((first.note, first.maybe_note), (Some("n".into()), 6_000_000_000));
    assert_eq!(first.next, Some(Box::new(last)));
}

#[test]
fn a_builder_takes_no_name_from_the_schema() {
    let builder: EmptyBuilder2 = Empty::builder();
    assert_eq!(builder.build(), Empty {});
}

#[test]
fn the_code_grows_in_step_with_the_fields() {
    let size = |count: usize| {
        let folder = tempfile::tempdir().unwrap();
        let (file, fields) =
            (folder.path().join("wide.avdl"), (0..count).map(|n| format!("int f{n};")));
        std::fs::write(&file, format!("record Wide {{ {} }}", fields.collect::<String>())).unwrap();
        let size = |builders| {
            let code =
                avro_codegen::Config::new().builders(builders).generate([&file]).unwrap().code;
            code.split_whitespace().map(str::len).sum::<usize>()
        };
        size(true) - size(false)
    };
    assert!(size(256) < 6 * size(64));
}
