//! The generated text: what it depends on, and what it must not.

use std::collections::BTreeSet;
use std::{fs, thread};

use avro_codegen::{Config, Limits};
use avro_idl::Compiler;

use crate::support::path;

fn generate(idl: &str) -> String {
    let schemas = Compiler::new().compile_text("schema.avdl", idl).unwrap();
    Config::new().borrowed(true).generate_from(&schemas).unwrap().code
}

#[test]
fn the_order_of_files_makes_no_difference() {
    let folder = path("schemas/hostile");
    let code = |paths: &[_]| Config::new().borrowed(true).generate(paths).unwrap().code;
    let mut files: Vec<_> = fs::read_dir(&folder).unwrap().map(|f| f.unwrap().path()).collect();
    let expected = code(&[folder]);
    fastrand::Rng::with_seed(1).shuffle(&mut files);
    assert!(code(&files) == expected, "{files:?}");
}

#[test]
fn the_order_of_definitions_makes_no_difference() {
    let mut definitions = [
        "record a_b { union { int, string } x; }",
        "record AB { union { long, string } x; a_b y; }",
        "record aB { union { long, bytes } x; }",
        "record Ab { union { int, bytes } x; }",
        "record Self { string x; }",
        "record Self_ { string x; }",
        "@namespace(\"ab\") record X { Self? x; }",
    ];
    let expected = generate(&definitions.concat());
    for seed in 0..5 {
        fastrand::Rng::with_seed(seed).shuffle(&mut definitions);
        assert!(generate(&definitions.concat()) == expected, "{definitions:#?}");
    }
}

#[test]
fn adding_a_type_a_field_or_a_branch_renames_nothing() {
    let old = "namespace shop; record Card { string id; }
        record Order { int userId; union { int, Card } payment; }";
    let additions = [
        ("record Card", "record Payment { int id; } record OrderPayment {} record Card"),
        ("record Card", "record Refund { union { int, Card } payment; } record Card"),
        ("record Card", "record card { long id; } record ORDER {} record Card"),
        ("record Card", "@namespace(\"bank\") record Card {} record Card"),
        ("payment;", "payment; long user_id; union { long, string } Payment;"),
        ("int userId;", "union { int, Card } deposit; int userId;"),
        ("int, Card }", "int, Card, null, array<union { int, long }> }"),
    ];
    let names = |code: String| -> BTreeSet<String> {
        let is_variant = |line: &str| ["Int(", "Card("].iter().any(|v| line.trim().starts_with(v));
        let is_name =
            |line: &&str| line.contains("pub ") && !line.contains("fn ") || is_variant(line);
        code.lines().filter(is_name).map(String::from).collect()
    };
    let before = names(generate(old));
    assert!(before.iter().any(|line| line.contains("Card(super::CardRef<'a>)")), "{before:#?}");
    for (place, addition) in additions {
        let after = names(generate(&old.replacen(place, addition, 1)));
        assert!(before.is_subset(&after), "{addition}: {:?}", before.difference(&after));
    }
}

#[test]
fn no_character_in_the_code_changes_how_it_is_shown() {
    let schemas = ["schemas/hostile/docs.avsc", "schemas/lenient"].map(path);
    let code = Config::new().lenient(true).serde(true).generate(schemas).unwrap().code;
    let is_hidden = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{202e}' | '\u{2066}');
    assert_eq!(code.find(is_hidden), None);
    assert!(code.contains("/// Ends */ and starts /* a comment.\n"));
}

#[test]
fn types_enough_for_several_threads_come_in_order_and_with_their_options() {
    let names: Vec<_> = (100..170).map(|number| format!("R{number}")).collect();
    let idl: String = names.iter().map(|name| format!("record {name} {{ int x; }}")).collect();
    let schemas = Compiler::new().compile_text("schema.avdl", &idl).unwrap();
    let mut config = Config::new();
    for path in ["R100", "R169", "R170"] {
        config.type_attribute(path, "#[must_use]");
    }
    let generated = config.generate_from(&schemas).unwrap();

    let structs = generated.code.lines().filter_map(|line| line.strip_prefix("pub struct "));
    assert_eq!(structs.map(|rest| &rest[..4]).collect::<Vec<_>>(), names);
    assert_eq!(generated.code.matches("#[must_use]").count(), 2);
    assert_eq!(generated.warnings, ["warning: the option for `R170` applies to no type or field"]);
}

#[test]
fn definitions_come_before_all_impls() {
    let code = generate("record A { string x; } record B { union { int, A } y; } enum C { X }");
    let last_definition = code.find("pub enum C").unwrap();
    assert!(code.find("pub struct BRef").unwrap() < last_definition);
    assert!(last_definition < code.find("impl").unwrap());
    assert!(code.find("pub enum Y").unwrap() < code.find("const _").unwrap());
}

#[test]
fn a_rust_type_that_can_not_hold_a_logical_type_is_not_used_for_it() {
    let cases = [
        ("uuid", "Vec<u8>", r#""type": "string""#, "Uuid"),
        ("uuid", "::std::string::String", r#""type": "fixed", "name": "F", "size": 16"#, "Uuid"),
        ("decimal", "[u8; 4]", r#""type": "bytes", "precision": 2"#, "Decimal<2, 0>"),
        (
            "decimal",
            "[u8; 4]",
            r#""type": "fixed", "name": "F", "size": 5, "precision": 2"#,
            "Decimal<2, 0>",
        ),
        ("date", "i64", r#""type": "int""#, "Date"),
        ("date", "::chrono::NaiveDate", r#""type": "string""#, "String"),
    ];
    for (logical, rust, members, usual) in cases {
        let field =
            format!(r#"{{"name": "x", "type": {{{members}, "logicalType": "{logical}"}}}}"#);
        let schema = format!(r#"{{"type": "record", "name": "R", "fields": [{field}]}}"#);
        let schemas = Compiler::new().compile_text("schema.avsc", &schema).unwrap();
        let generated = Config::new().logical_type(logical, rust).generate_from(&schemas).unwrap();
        let field = generated.code.lines().find(|line| line.contains("pub x:")).unwrap();
        assert!(field.ends_with(&format!("::{usual},")), "{rust}: {field}");
        assert!(generated.warnings.last().unwrap().contains("can't hold the logical type"));
    }
}

#[test]
fn deep_types_and_defaults_fit_the_stack_of_every_thread() {
    let generate = |nesting: usize| {
        let (open, close) = ("array<union { null, ".repeat(nesting - 1), "}>".repeat(nesting - 1));
        let tower = format!("record Tower {{ {open}int{close} floors; }}");
        let (open, close) = (r#"{"next":"#.repeat(nesting - 2), "}".repeat(nesting - 2));
        let chain = format!(
            "record Link {{ Link? next; }} record Chain {{ Link first = {open}null{close}; }}"
        );
        let small: String = (0..70).map(|n| format!("record R{n} {{}}")).collect();
        let mut limits = Limits::DEFAULT;
        limits.nesting = nesting;
        for deep in [tower, chain] {
            let idl = format!("{small} {deep}");
            let schemas = Compiler::new().limits(limits).compile_text("schema.avdl", &idl).unwrap();
            assert!(Config::new().generate_from(&schemas).unwrap().code.contains("pub struct R69"));
        }
    };
    // A build script runs on a main thread, and a higher limit needs a larger stack.
    for (nesting, stack) in [(Limits::DEFAULT.nesting, 8 << 20), (300, 32 << 20)] {
        let thread = thread::Builder::new().stack_size(stack).spawn(move || generate(nesting));
        thread.unwrap().join().unwrap();
    }
}
