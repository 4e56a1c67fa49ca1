//! Random schemas, with hostile docs, defaults and properties, through each written form.

use avro_idl::{Limits, Schema};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::value;

const NAMES: [&str; 10] =
    ["a", "Größe", "_1", "record", "date", "void", "map", "null_", "import", "true"];
const NAMESPACES: [&str; 4] = ["", "n", "n.record", "error"];

fn text() -> impl Strategy<Value = String> {
    let pieces = &[
        "*/", "/*", "*", "//", "\"", "\\", "`", "```", "\n", "\r", " ", "\t", "\u{202e}", "\x1b",
        "\0", "😀", "x",
    ];
    prop::collection::vec(select(&pieces[..]), 0..6).prop_map(|pieces| pieces.concat())
}

fn property() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(json!(null)),
        any::<i64>().prop_map(Value::from),
        Just(json!(1.5e300)),
        text().prop_map(Value::from)
    ];
    leaf.prop_recursive(2, 6, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            (text(), inner).prop_map(|(key, value)| json!({key: value})),
        ]
    })
}

/// A type, and a value of it. Named types get their names later.
fn typed() -> impl Strategy<Value = (Value, Value)> {
    let leaf = prop_oneof![
        any::<i32>().prop_map(|n| (json!({"type": "int", "logicalType": "date"}), json!(n))),
        (text(), property()).prop_map(|(s, p)| (json!({"type": "string", "a.b-c": p}), json!(s))),
        Just((json!("double"), json!("-Infinity"))),
        Just((
            json!({"type": "bytes", "logicalType": "decimal", "precision": 4, "scale": 2}),
            json!("\u{ff}")
        )),
        Just((json!({"type": "fixed", "size": 1, "aliases": [".Old", "o.Old"]}), json!("\0"))),
        (select(&NAMES[..]), text()).prop_map(|(s, doc)| (
            json!({"type": "enum", "symbols": ["Z", s], "default": s, "doc": doc}),
            json!(s)
        )),
    ];
    leaf.prop_recursive(4, 24, 4, |inner| {
        let field = (inner.clone(), text(), property(), any::<bool>());
        prop_oneof![
            inner
                .clone()
                .prop_map(|(ty, value)| (json!({"type": "array", "items": ty}), json!([value]))),
            (inner.clone(), text()).prop_map(|((ty, value), key)| (
                json!({"type": "map", "values": ty}),
                json!({key: value})
            )),
            (inner, 0..3).prop_map(|((ty, value), shape)| match shape {
                _ if ty.is_array() => (ty, value),
                0 => (json!(["null", ty]), json!(null)),
                1 => (json!(["null", ty]), value),
                _ => (json!([ty, "null"]), value),
            }),
            (prop::collection::vec(field, 0..4), 0..NAMES.len())
                .prop_map(|(fields, first)| record(fields, first)),
        ]
    })
}

fn record(parts: Vec<((Value, Value), String, Value, bool)>, first_name: usize) -> (Value, Value) {
    let (mut fields, mut values) = (Vec::new(), json!({}));
    for (((ty, value), doc, property, has_default), name) in
        parts.into_iter().zip(NAMES.iter().cycle().skip(first_name))
    {
        let mut field = json!({"name": name, "type": ty, "doc": doc, "p": property, "order": "ignore", "aliases": [doc]});
        if has_default {
            field["default"] = value;
        } else {
            values[name] = value;
        }
        fields.push(field);
    }
    (json!({"type": "record", "fields": fields}), values)
}

/// Names each definition, and gives each record a field that refers to the ones before it.
fn name_types(ty: &mut Value, seed: usize, names: &mut Vec<String>) {
    if let Some(branches) = ty.as_array_mut() {
        return branches.iter_mut().for_each(|branch| name_types(branch, seed, names));
    }
    if matches!(ty["type"].as_str(), Some("record" | "enum" | "fixed")) {
        let index = names.len() + seed;
        let simple = NAMES
            .get(index / NAMESPACES.len())
            .map_or_else(|| format!("T{index}"), |name| (*name).to_owned());
        let namespace = NAMESPACES[index % NAMESPACES.len()];
        names.push(format!("{namespace}.{simple}"));
        (ty["name"], ty["namespace"]) = (json!(simple), json!(namespace));
    }
    for key in ["items", "values"] {
        ty.get_mut(key).into_iter().for_each(|inner| name_types(inner, seed, names));
    }
    if let Some(Value::Array(fields)) = ty.get_mut("fields") {
        fields.iter_mut().for_each(|field| name_types(&mut field["type"], seed, names));
        fields.push(
            json!({"name": "seen", "type": {"type": "array", "items": names}, "default": []}),
        );
    }
}

/// Blanks the docs that a comment cannot hold exactly.
fn without_inexact_docs(json: &mut Value, original: &Value) {
    match (json, original) {
        (Value::Array(items), Value::Array(originals)) => {
            items
                .iter_mut()
                .zip(originals)
                .for_each(|(item, original)| without_inexact_docs(item, original));
        }
        (Value::Object(members), _) => {
            let doc = original["doc"].as_str().unwrap_or_default();
            if doc.contains("*/")
                || doc.contains(['\r', '\u{202e}', '\x1b', '\0'])
                || doc.ends_with([' ', '\t'])
            {
                members.remove("doc");
            }
            members
                .iter_mut()
                .for_each(|(key, member)| without_inexact_docs(member, &original[key]));
        }
        _ => {}
    }
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_schema_survives_json_idl_and_flat_definitions((mut ty, _) in typed(), seed in 0..40_usize) {
        name_types(&mut ty, seed, &mut Vec::new());
        let schema: Schema = ty.to_string().parse().unwrap();
        prop_assert_eq!(&schema.to_json_pretty().parse::<Schema>().unwrap(), &schema);
        prop_assert_eq!(value(&schema.to_json_pretty()), value(&schema.to_json()));

        let table = schema.table();
        let definitions: Vec<_> = table.ids().map(|id| table.definition_json(id)).collect();
        let definitions: Vec<_> = definitions.iter().rev().map(String::as_str).collect();
        prop_assert_eq!(&Schema::link(&table.type_json(schema.root_type()), &definitions, &Limits::DEFAULT).unwrap(), &schema);

        let idl = schema.to_idl().unwrap();
        prop_assert!(!idl.contains(['\u{202e}', '\x1b', '\0', '\r']), "{:?}", idl);
        let original = value(&schema.to_json());
        let mut both = [original.clone(), value(&idl.parse::<Schema>().unwrap().to_json())];
        both.iter_mut().for_each(|json| without_inexact_docs(json, &original));
        prop_assert_eq!(&both[0], &both[1], "{}", idl);
    }
}
