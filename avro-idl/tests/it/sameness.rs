use avro_idl::Schema;
use avro_idl::schema::Sameness::{Encoding, Identical, Meaning};

const BASE: &str =
    "record R { int a = 1; array<E> b; F? c; R? next; } enum E { X, Y } fixed F(16); ";

fn changed(from: &str, to: &str) -> Schema {
    assert!(BASE.contains(from));
    format!("schema R; {}", BASE.replacen(from, to, 1)).parse().unwrap()
}

#[test]
fn each_change_shows_from_its_own_strength_on() {
    let cases = [
        ("", "", None),
        ("int a", "long a", Some(Encoding)),
        ("int a", "int z", Some(Encoding)),
        ("R? next;", "", Some(Encoding)),
        ("array<E>", "map<E>", Some(Encoding)),
        ("array<E>", "array<F>", Some(Encoding)),
        ("F? c", "union { F, null } c", Some(Encoding)),
        ("F? c", "union { null, F, int } c", Some(Encoding)),
        ("X, Y", "Y, X", Some(Encoding)),
        ("F(16)", "F(8)", Some(Encoding)),
        ("int a", "date a", Some(Meaning)),
        ("fixed F", r#"@logicalType("uuid") fixed F"#, Some(Meaning)),
        ("= 1", "= 2", Some(Identical)),
        ("int a", "@p(1) int a", Some(Identical)),
        ("int a", "int @p(1) a", Some(Identical)),
        ("int a", r#"int @order("ignore") a"#, Some(Identical)),
        ("int a", r#"int @aliases(["z"]) a"#, Some(Identical)),
        ("int a", "/** Doc. */ int a", Some(Identical)),
        ("enum E", "/** Doc. */ enum E", Some(Identical)),
        ("X, Y }", "X, Y } = X;", Some(Identical)),
        ("record R", "error R", Some(Identical)),
    ];
    let base = changed("", "");
    for (from, to, weakest) in cases {
        let other = changed(from, to);
        for sameness in [Encoding, Meaning, Identical] {
            let expected = weakest.is_none_or(|weakest| sameness < weakest);
            assert_eq!(base.is_same(&other, sameness), expected, "{to}: {sameness:?}");
            assert_eq!(other.is_same(&base, sameness), expected, "{to}: {sameness:?}");
        }
        assert_eq!(base.is_same(&other, Encoding), base.canonical_form() == other.canonical_form());
        assert_eq!(base == other, base.to_json() == other.to_json());
    }
}

#[test]
fn a_difference_says_where_and_how() {
    for (from, to, expected) in [
        ("int a", "date a", "at `R.a`, the first has int where the second has date"),
        ("X, Y", "X", "at `R.b`, the first has enum E { X, Y } where the second has enum E { X }"),
        ("= 1", "= 2", "at `R.a`, both have this field, but differ in their defaults"),
    ] {
        let difference = changed("", "").difference(&changed(from, to), Identical).unwrap();
        assert_eq!(difference.to_string(), expected);
    }
}
