//! The linter, through its public API.

mod allow;
mod corpus;
mod imports;
mod rules;

use avro_idl::Compiler;
use avro_lint::{Config, Finding, Linter, Rule, apply};

/// Returns a configuration with only `rule`.
fn only(rule: Rule) -> Config {
    Rule::ALL.iter().copied().fold(Config::default(), Config::allow).enable(rule)
}

#[track_caller]
fn lint(text: &str, config: &Config) -> Vec<Finding> {
    let compilation = Compiler::new().compile_text("schema", text).unwrap();
    Linter::new(&compilation).lint("schema", config)
}

/// Returns what `rule` finds, after checking that each fix compiles and does away with a finding.
#[track_caller]
fn findings(rule: Rule, text: &str) -> Vec<Finding> {
    let found = lint(text, &only(rule));
    for fix in found.iter().flat_map(Finding::fixes) {
        let fixed = apply(text, [fix]);
        assert!(lint(&fixed, &only(rule)).len() < found.len(), "{}: {fixed}", fix.title());
    }
    found
}

/// Returns `text` after the first fix of each finding, leaving out those that only allow it.
#[track_caller]
fn fixed(rule: Rule, text: &str) -> String {
    let found = findings(rule, text);
    assert!(!found.is_empty(), "{text}");
    let fixes = found.iter().filter_map(|found| found.fixes().first());
    apply(text, fixes.filter(|fix| !fix.title().starts_with("Allow")))
}

/// Returns JSON in which `'` stood for `"`.
fn json(text: &str) -> String {
    text.replace('\'', "\"")
}

/// Returns a record in JSON with one field, `a`, which has these other members.
fn field(members: &str) -> String {
    json(&format!("{{'type': 'record', 'name': 'R', 'fields': [{{'name': 'a', {members}}}]}}"))
}
