//! Which versions of a subject a new one is checked against.

use avro_idl::resolve::Mode;
use avro_idl::{Compiler, Limits, Schema};
use avro_runtime::ErrorKind;
use avro_runtime::message::registry::{Level, Registry};

use crate::failure::{Failure, Result, note};

/// Returns a direction, and the versions to check in it: all of them if a `mode` is given, and
/// otherwise what the subject's level asks for.
pub(crate) fn old_versions(
    registry: &Registry,
    subject: &str,
    mode: Option<Mode>,
    limits: &Limits,
) -> Result<(Mode, Vec<Schema>)> {
    let numbers = match registry.versions(subject) {
        Err(error) if error.kind() == ErrorKind::UnknownSchema => Vec::new(),
        numbers => numbers?,
    };
    if numbers.is_empty() {
        // A typing mistake looks the same, and so does a subject that Karapace hides.
        note(format_args!("the registry shows no version of `{subject}`, so any schema will do"));
        return Ok((mode.unwrap_or(Mode::Backward), Vec::new()));
    }
    let (mode, count) = match mode {
        Some(mode) => (mode, numbers.len()),
        None => by_level(registry, subject, numbers.len())?,
    };
    // Each version becomes an indented text of its own, for a report to point into.
    let compiler = Compiler::new().lenient(true).limits(*limits);
    let fetch = |&number| {
        let text = registry.version(subject, number)?.schema.to_json_pretty();
        Ok(compiler.compile_text(&format!("<{subject} version {number}>"), &text)?.main_schema()?)
    };
    Ok((mode, numbers[numbers.len() - count..].iter().map(fetch).collect::<Result<_>>()?))
}

/// Returns the direction of the subject's level, and how many of its newest versions that concerns.
fn by_level(registry: &Registry, subject: &str, all: usize) -> Result<(Mode, usize)> {
    let help = "with --mode, every version is checked and the subject's level is not needed";
    let level = registry.level(subject).map_err(|error| Failure::from(error).help(help))?;
    note(format_args!("the level of `{subject}` is {level}"));
    let count = if level.is_transitive { all } else { 1 };
    Ok(match level {
        Level { is_backward: true, is_forward: true, .. } => (Mode::Full, count),
        Level { is_backward: true, .. } => (Mode::Backward, count),
        Level { is_forward: true, .. } => (Mode::Forward, count),
        _ => (Mode::Backward, 0),
    })
}
