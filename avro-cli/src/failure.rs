//! Why a command fails, and the exit status that says so.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use avro_idl::printable;
use clap::builder::styling::{AnsiColor, Style};

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

const WRONG_INPUT: u8 = 1;
const WRONG_CALL: u8 = 2;
const ERROR: Style = AnsiColor::BrightRed.on_default().bold();

/// Phrases of the libraries, and what the command says in their place.
const FLAGS: [(&str, &str); 7] = [
    ("the option `lossy_utf8`", "with `--lossy`, tojson or fragtojson"),
    ("the option `ignore_unknown`", "`--ignore-unknown`"),
    ("`Rules::Ignore`", "`--registry-rules ignore`"),
    ("in the framing of AWS Glue", "in the framing of AWS Glue, which `--framing glue` reads"),
    ("a repair can", "`avroc repair` can"),
    (
        "looks like a single-object message",
        "looks like a single-object message, which `avroc fragtojson --framing single-object` reads",
    ),
    (
        "looks like a message in Confluent's framing",
        "looks like a message in Confluent's framing, which `avroc fragtojson --framing confluent` reads",
    ),
];

/// Why a command fails. Any error becomes one through `?`, as a fault of the input.
pub(crate) struct Failure {
    status: u8,
    /// Ready for a terminal, with colours.
    text: String,
    /// What is wrong with the schemas, if that is the cause.
    schema_error: Option<avro_idl::Error>,
}

impl Failure {
    /// Makes the failure for an input that is wrong or incompatible.
    pub(crate) fn input(message: impl Display) -> Self {
        let message = message.to_string();
        let lines: Vec<_> = message.lines().map(printable).collect();
        let text = format!("{ERROR}error{ERROR:#}: {}", lines.join("\n"));
        Self { status: WRONG_INPUT, text, schema_error: None }
    }

    /// Makes the failure for a call that is wrong.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { status: WRONG_CALL, ..Self::input(message) }
    }

    /// Adds a line that says what may be the cause, or what to do.
    pub(crate) fn help(self, help: impl Display) -> Self {
        Self { text: format!("{}\nhelp: {}", self.text, printable(&help.to_string())), ..self }
    }

    /// Returns the errors and warnings, if the cause is that schemas are invalid.
    pub(crate) fn diagnostics(&self) -> Option<&[avro_idl::Diagnostic]> {
        self.schema_error.as_ref().map(avro_idl::Error::diagnostics)
    }

    pub(crate) fn report(self) -> ExitCode {
        eprint(&self.text);
        ExitCode::from(self.status)
    }
}

impl<E: std::error::Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        match (&error as &dyn std::error::Error).downcast_ref::<avro_idl::Error>() {
            Some(error) => Self {
                status: WRONG_INPUT,
                text: error.to_ansi(),
                schema_error: Some(error.clone()),
            },
            None => Self::input(error),
        }
    }
}

/// Prints a line to standard error, without its colours unless that is a terminal.
pub(crate) fn eprint(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{}", with_flags(text));
}

/// Tells the user something that is no failure.
pub(crate) fn note(message: impl Display) {
    eprint(&format!("note: {}", printable(&message.to_string())));
}

/// Adds the command's flags to a message that names the libraries' options.
pub(crate) fn with_flags(message: &str) -> String {
    let mut message = message.to_owned();
    for limit in ["nesting", "empty_items", "datum_memory", "block_size", "schema_size"] {
        let (field, flag) = (format!("raise `Limits::{limit}`"), limit.replace('_', "-"));
        message = message.replace(&field, &format!("{field} or avroc's `--max-{flag}`"));
    }
    FLAGS.iter().fold(message, |message, (library, command)| message.replace(library, command))
}
