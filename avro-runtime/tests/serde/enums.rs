//! The four representations of an enum, and which branch of a union a value takes.

use serde::{Deserialize, Serialize};

use crate::{read, round_trip, write_error, written};

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Pet {
    name: String,
}

fn pet() -> Pet {
    Pet { name: "Rex".into() }
}

#[test]
fn a_unit_variant_is_a_symbol_or_a_string() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(rename_all = "UPPERCASE")]
    enum Color {
        Red,
        Green,
    }
    round_trip(Color::Red, "schema C; enum C { GREEN, RED }", "'RED'");
    round_trip(Some(Color::Green), "schema C?; enum C { RED, GREEN }", "{'C':'GREEN'}");
    round_trip(Color::Green, "schema string;", "'GREEN'");
    round_trip(Color::Red, "schema union { string, C }; enum C { RED }", "{'C':'RED'}");
    assert!(
        write_error(&Color::Red, "schema C?; enum C { GREEN }")
            .starts_with(r#"unknown symbol "RED""#)
    );
    assert!(
        read::<Color>("'BLUE'", "schema C; enum C { BLUE }")
            .unwrap_err()
            .contains("unknown variant `BLUE`")
    );
}

#[test]
fn an_externally_tagged_variant_goes_to_the_branch_of_its_name() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Owned {
        Null,
        Dog(Pet),
        Cat(Pet),
        Box { size: i32 },
        Pair(i32, i32),
        Air,
        Long(i32),
    }
    let idl = "namespace zoo; schema union { long, int, Cat, Dog, Box, Pair, Air, null };
        record Cat { string name; } record Dog { string name; } record Box { int size; }
        record Pair { int a; int b; } record Air {}";
    round_trip(Owned::Null, idl, "null");
    round_trip(Owned::Dog(pet()), idl, "{'zoo.Dog':{'name':'Rex'}}");
    round_trip(Owned::Cat(pet()), idl, "{'zoo.Cat':{'name':'Rex'}}");
    round_trip(Owned::Box { size: 1 }, idl, "{'zoo.Box':{'size':1}}");
    round_trip(Owned::Pair(1, 2), idl, "{'zoo.Pair':{'a':1,'b':2}}");
    round_trip(Owned::Air, idl, "{'zoo.Air':{}}");
    round_trip(Owned::Long(1), idl, "{'long':1}");
}

#[test]
fn a_variant_of_another_name_goes_by_its_type() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Key {
        Big(i64),
        Text(String),
        Small(i32),
        Animal(Pet),
        Many(Vec<i32>),
    }
    let idl = "schema union { null, int, string, array<int>, long, Pet, Toy };
        record Pet { string name; } record Toy { string name; }";
    round_trip(Some(Key::Big(1)), idl, "{'long':1}");
    round_trip(Some(Key::Small(1)), idl, "{'int':1}");
    round_trip(Some(Key::Text("Big".into())), idl, "{'string':'Big'}");
    round_trip(Some(Key::Animal(pet())), idl, "{'Pet':{'name':'Rex'}}");
    round_trip(Some(Key::Many(vec![1])), idl, "{'array':[1]}");
    round_trip(None::<Key>, idl, "null");
}

#[test]
fn two_that_fit_equally_are_an_error_and_never_a_guess() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    enum Contact {
        Mail(String),
        Phone(String),
    }
    let twins =
        "schema union { Cat, Dog }; record Cat { string name; } record Dog { string name; }";
    assert_eq!(
        write_error(&pet(), twins),
        "ambiguous union: a struct or a map fits both Cat and Dog, so name the branch"
    );
    let error = read::<Contact>("'x'", "schema union { string, long };").unwrap_err();
    assert!(error.starts_with("ambiguous enum: string fits both `Mail` and `Phone`"), "{error}");
    assert_eq!(
        write_error(&Contact::Mail("x".into()), "schema string;"),
        "expected string, found the variant `Mail`, which needs a union"
    );
}

#[test]
fn an_internally_tagged_enum_is_a_union_of_records_or_one_record() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "kind")]
    enum Shape {
        Circle { radius: f64 },
        Named(Pet),
        Point,
    }
    let union = "schema union { C, N, P }; enum KC { Circle } enum KN { Named } enum KP { Point }
        record C { KC kind; double radius; } record N { KN kind; string name; } record P { KP kind; }";
    round_trip(Shape::Circle { radius: 1.5 }, union, "{'C':{'kind':'Circle','radius':1.5}}");
    round_trip(Shape::Named(pet()), union, "{'N':{'kind':'Named','name':'Rex'}}");
    round_trip(Shape::Point, union, "{'P':{'kind':'Point'}}");
    let one = "record S { string kind; double? radius; string? name; }";
    round_trip(
        Shape::Circle { radius: 1.5 },
        one,
        "{'kind':'Circle','radius':{'double':1.5},'name':null}",
    );
}

#[test]
fn an_adjacently_tagged_enum_is_a_record_with_a_union() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(tag = "kind", content = "data")]
    enum Event {
        Ping,
        Count(i64),
        Moved { x: i32 },
    }
    let idl = "schema E; enum K { Ping, Count, Moved } record Moved { int x; }
        record E { K kind; union { null, long, Moved } data; }";
    round_trip(Event::Ping, idl, "{'kind':'Ping','data':null}");
    round_trip(Event::Count(2), idl, "{'kind':'Count','data':{'long':2}}");
    round_trip(Event::Moved { x: 1 }, idl, "{'kind':'Moved','data':{'Moved':{'x':1}}}");
}

#[test]
fn an_untagged_enum_goes_by_its_contents() {
    #[derive(Serialize, Deserialize, Debug, PartialEq)]
    #[serde(untagged)]
    enum Any {
        Number(i64),
        Text(String),
        Both { left: i32, right: i32 },
        One { left: i32 },
    }
    let idl = "schema union { string, long, A, B, map<int> };
        record A { int left; int right = 0; } record B { int left; }";
    round_trip(Any::Number(1), idl, "{'long':1}");
    round_trip(Any::Text("a".into()), idl, "{'string':'a'}");
    round_trip(Any::Both { left: 1, right: 2 }, idl, "{'A':{'left':1,'right':2}}");
    round_trip(Any::One { left: 1 }, idl, "{'B':{'left':1}}");
    assert_eq!(written(&1_u8, "schema union { double, long };"), "{'long':1}");
}
