//! The error of two schemas that could never read a datum.

use std::fmt;

/// No data of a writer's schema can be read with a reader's.
///
/// Its text has a line for each reason, with the field's path and what each side has there.
#[derive(Clone, Debug)]
pub struct Incompatible {
    pub(super) reasons: Vec<String>,
    /// How many more reasons there are than are worth a line.
    pub(super) omitted: usize,
    pub(super) help: Option<String>,
}

impl fmt::Display for Incompatible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the reader's schema can't read the writer's:")?;
        let separator = if self.reasons.len() == 1 { " " } else { "\n  " };
        for reason in &self.reasons {
            write!(f, "{separator}{reason}")?;
        }
        if self.omitted > 0 {
            write!(f, "\n  and {} more", self.omitted)?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Incompatible {}
