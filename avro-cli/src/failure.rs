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

/// Any error becomes one through `?`, as a fault of the input.
pub(crate) struct Failure {
    status: u8,
    /// Ready for a terminal, with colours.
    text: String,
}

impl Failure {
    /// The input is wrong or incompatible.
    pub(crate) fn input(message: impl Display) -> Self {
        let message = message.to_string();
        let lines: Vec<_> = message.lines().map(printable).collect();
        Self { status: WRONG_INPUT, text: format!("{ERROR}error{ERROR:#}: {}", lines.join("\n")) }
    }

    /// The call is wrong.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { status: WRONG_CALL, ..Self::input(message) }
    }

    pub(crate) fn report(self) -> ExitCode {
        eprint(&self.text);
        ExitCode::from(self.status)
    }
}

impl<E: std::error::Error + 'static> From<E> for Failure {
    fn from(error: E) -> Self {
        match (&error as &dyn std::error::Error).downcast_ref::<avro_idl::Error>() {
            Some(diagnostics) => Self { status: WRONG_INPUT, text: diagnostics.to_ansi() },
            None => Self::input(error),
        }
    }
}

/// Prints a line to standard error, without its colours unless that is a terminal.
pub(crate) fn eprint(text: &str) {
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{text}");
}
