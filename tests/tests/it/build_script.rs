//! The generator in `build.rs`: its files, what it tells Cargo, and how it fails.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use avro_codegen::{Config, Mode};
use tempfile::TempDir;

use crate::support::limits;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = dir.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

/// What `main` would print, with the folder's path left out.
fn failure(config: &Config, dir: &Path) -> String {
    let error = config.generate([dir.join("schemas")]).unwrap_err();
    format!("{error:?}").replace(&format!("{}/", dir.display()), "")
}

/// Only a process shows what is printed, so this test runs itself as the build script.
#[test]
fn cargo_is_told_of_every_input_and_warning() {
    const IS_SCRIPT: &str = "AVRO_TESTS_BUILD_SCRIPT";
    if env::var_os(IS_SCRIPT).is_some() {
        println!();
        let mut config = Config::new();
        config.import_dir("vendor").compatible_with("released", Mode::Full).boxed("Ordr");
        return config.logical_type("uid", "String").compile(["schemas"]).unwrap();
    }
    let dir = folder(&[
        ("schemas/order.avdl", "import idl \"money.avdl\"; record Order { Money price; }"),
        ("schemas/size.avsc", r#"{"type": "record", "name": "Größe", "fields": []}"#),
        ("vendor/money.avdl", "record Money { long cents; }"),
        ("released/money.avdl", "record Money { long cents; }"),
    ]);
    let output = Command::new(env::current_exe().unwrap())
        .args(["--exact", "build_script::cargo_is_told_of_every_input_and_warning", "--nocapture"])
        .envs([(IS_SCRIPT, "1"), ("OUT_DIR", "out")])
        .current_dir(&dir)
        .output()
        .unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let told = |prefix| printed.lines().filter_map(move |line| line.strip_prefix(prefix));

    let mut inputs: Vec<_> = told("cargo::rerun-if-changed=").collect();
    inputs.sort();
    let expected = "released released/money.avdl schemas schemas/order.avdl schemas/size.avsc \
                    vendor vendor/money.avdl";
    assert_eq!(inputs.join(" "), expected);

    let warnings: Vec<_> = told("cargo::warning=").collect();
    assert!(warnings[0].contains("Größe") && warnings[1].contains("size.avsc:1:"), "{printed}");
    assert!(warnings.ends_with(&[
        "the option for `Ordr` applies to no type or field",
        "the option for `uid` applies to no type or field",
    ]));
    assert!(!printed.contains("warning=warning"), "{printed}");
    assert!(
        fs::read_to_string(dir.path().join("out/schemas.rs")).unwrap().contains("struct Money")
    );
}

#[test]
fn the_file_is_written_where_asked_and_only_if_it_changes() {
    let dir = folder(&[("a.avdl", "record A {}")]);
    let (schema, file) = (dir.path().join("a.avdl"), dir.path().join("src/avro/types.rs"));
    let mut config = Config::new();
    config.out_dir(dir.path().join("src/avro")).file_name("types.rs");
    config.compile([&schema]).unwrap();

    let long_ago = std::time::SystemTime::UNIX_EPOCH;
    fs::File::options().write(true).open(&file).unwrap().set_modified(long_ago).unwrap();
    config.compile([&schema]).unwrap();
    assert_eq!(fs::metadata(&file).unwrap().modified().unwrap(), long_ago);

    fs::write(&schema, "record B {}").unwrap();
    config.compile([&schema]).unwrap();
    assert!(fs::read_to_string(&file).unwrap().contains("pub struct B {}"));

    let error = config.out_dir(&schema).compile([&schema]).unwrap_err();
    assert!(error.to_string().starts_with("can't write `"), "{error}");
}

#[test]
fn a_failing_build_prints_the_diagnostic() {
    let dir = folder(&[("schemas/order.avdl", "record Order {\n  strng note;\n}\n")]);
    let printed = failure(&Config::new(), dir.path());
    assert!(printed.starts_with("no code was generated from the Avro schemas\n\nerror: "));
    for part in ["--> schemas/order.avdl:2:3", "2 |   strng note;", "^^^^^", "`string`"] {
        assert!(printed.contains(part), "{printed}");
    }
}

#[test]
fn a_bad_option_is_named() {
    let dir = folder(&[("schemas/a.avdl", "record A { array<array<int>> a; }")]);
    let cases = [
        (Config::new().derive(".", "A B").clone(), "the option `derive` can't take `A B`"),
        (Config::new().type_attribute(".", "repr(C)").clone(), "`type_attribute` can't take"),
        (Config::new().field_attribute(".", "#[a").clone(), "`field_attribute` can't take"),
        (Config::new().extern_path("A", "a b").clone(), "`extern_path` can't take"),
        (Config::new().logical_type("uuid", "").clone(), "`logical_type` can't take"),
        (Config::new().runtime_path("a-b").clone(), "`runtime_path` can't take"),
        (Config::new().limits(limits(|limits| limits.nesting = 2)).clone(), "nesting"),
    ];
    for (config, message) in cases {
        let printed = failure(&config, dir.path());
        assert!(printed.contains(message), "{printed}");
    }
}

#[test]
fn a_namespace_may_have_128_parts_and_no_more() {
    let schema = |parts| format!("record {}R {{}}", "a.".repeat(parts));
    let dir = folder(&[("schemas/a.avdl", &schema(128))]);
    assert!(Config::new().generate([dir.path()]).unwrap().code.contains("pub struct R {}"));
    for parts in [129, 100_000] {
        let dir = folder(&[("schemas/a.avdl", &schema(parts))]);
        let printed = failure(&Config::new(), dir.path());
        assert!(printed.contains("at schemas/a.avdl:1:8 has more than 128 parts"), "{printed}");
    }
}

#[test]
fn lenient_makes_a_warning_of_an_odd_name() {
    let schema = r#"{"type": "record", "name": "A", "fields": [{"name": "a-b", "type": "int"}]}"#;
    let dir = folder(&[("schemas/a.avsc", schema)]);
    assert!(failure(&Config::new(), dir.path()).contains("`a-b`"));
    let generated = Config::new().lenient(true).generate([dir.path()]).unwrap();
    assert!(generated.code.contains("pub a_b: i32,") && generated.warnings[0].contains("`a-b`"));
}

#[test]
fn the_gate_fails_a_build_in_the_direction_that_breaks() {
    let cases = [
        ("int id; string note = \"\";", [true, true, true]),
        ("int id; string note;", [false, true, false]),
        ("long id;", [true, false, false]),
    ];
    for (fields, verdicts) in cases {
        let new = format!("record Order {{ {fields} }}");
        let dir = folder(&[("v1/o.avdl", "record Order { int id; }"), ("schemas/o.avdl", &new)]);
        for (mode, passes) in [Mode::Backward, Mode::Forward, Mode::Full].into_iter().zip(verdicts)
        {
            let mut config = Config::new();
            config.compatible_with(dir.path().join("v1"), mode);
            assert_eq!(config.generate([dir.path().join("schemas")]).is_ok(), passes, "{fields}");
        }
    }
}

#[test]
fn the_gate_lists_the_breaks_of_every_release() {
    let dir = folder(&[
        ("v1/order.avdl", "record Order { string id; long total; }"),
        ("v2/order.avdl", "record Order { int id; }"),
        ("schemas/order.avdl", "record Order { int id; long total; }"),
    ]);
    let mut config = Config::new();
    for release in ["v1", "v2"] {
        config.compatible_with(dir.path().join(release), Mode::Backward);
    }
    let printed = failure(&config, dir.path());
    for part in ["Order.id", "v1/order.avdl:1", "Order.total", "v2/order.avdl:1", "add a default"] {
        assert!(printed.contains(part), "{part}: {printed}");
    }
    let misspelt = Config::new().compatible_with(dir.path().join("v3"), Mode::Full).clone();
    assert!(failure(&misspelt, dir.path()).contains("v3"));
}

#[test]
fn a_large_cycle_of_records_gets_a_warning_that_names_the_recursion_limit() {
    let warnings = |count: usize| {
        let text: String =
            (0..count).map(|n| format!("record R{n} {{ R{}? next; }}", (n + 1) % count)).collect();
        let schemas = avro_idl::Compiler::new().compile_text("ring", text).unwrap();
        Config::new().generate_from(&schemas).unwrap().warnings.concat()
    };
    assert_eq!(warnings(10), "");
    assert!(warnings(100).contains(r#"`#![recursion_limit = "1024"]`"#));
}
