//! Schema text in either syntax, strict and lenient, through every writer and the generator.

#![no_main]

use avro_codegen::Config;
use avro_idl::{Compilation, Compiler, Error, Limits, Schema};

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A compiler would open whatever file an import names. `Schema` opens none.
    if text.contains("import") {
        return check_parsed(text.parse(), false);
    }
    check_parsed(Schema::parse_lenient(text, &Limits::DEFAULT), true);
    for lenient in [false, true] {
        match Compiler::new().lenient(lenient).compile_text("input", text) {
            Ok(compilation) => return check_compilation(&compilation, lenient),
            Err(error) => check_error(&error),
        }
    }
});

fn check_parsed(parsed: Result<Schema, Error>, lenient: bool) {
    match parsed {
        Ok(schema) => check_schema(&schema, lenient),
        Err(error) => assert!(!error.diagnostics().is_empty()),
    }
}

fn check_error(error: &Error) {
    check_printable(&error.to_string());
}

fn check_printable(text: &str) {
    assert!(!text.is_empty());
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
}

fn check_compilation(compilation: &Compilation, lenient: bool) {
    for warning in compilation.warnings() {
        check_printable(&warning.to_string());
    }
    match compilation.main_schema() {
        Ok(schema) => check_schema(&schema, lenient),
        Err(error) => check_error(&error),
    }
    let _ = compilation.to_json_pretty();
    if let Ok(idl) = compilation.to_idl() {
        let again = Compiler::new().lenient(lenient).compile_text("idl", &idl).expect(&idl);
        assert_eq!(fingerprints(&again), fingerprints(compilation), "{idl}");
    }
    Config::new().borrowed(true).serde(true).generate_from(compilation).unwrap();
}

fn fingerprints(compilation: &Compilation) -> Vec<u64> {
    let mut all: Vec<_> = compilation.schemas().map(|schema| schema.fingerprint()).collect();
    all.sort_unstable();
    all
}

fn check_schema(schema: &Schema, lenient: bool) {
    let json = schema.to_json();
    let again = if lenient { Schema::parse_lenient(&json, &Limits::DEFAULT) } else { json.parse() };
    let again = again.expect(&json);
    assert_eq!(&again, schema);
    assert_eq!(again.canonical_form(), schema.canonical_form());
    match schema.to_idl() {
        Ok(idl) => {
            let again = Compiler::new().lenient(lenient).compile_text("idl", &idl).expect(&idl);
            assert_eq!(again.main_schema().unwrap().fingerprint(), schema.fingerprint(), "{idl}");
        }
        Err(error) => check_error(&error),
    }
}
