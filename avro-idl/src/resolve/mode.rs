//! The directions in which two versions can be compatible.

use std::fmt;

/// What a new schema must be able to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mode {
    /// The new schema reads all data of the old ones.
    #[default]
    Backward,
    /// The old schemas read all data of the new one.
    Forward,
    /// Both.
    Full,
}

/// Which of an old and a new schema is the reader's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// The new schema reads the old one's data.
    Backward,
    /// The old schema reads the new one's data.
    Forward,
}

impl Mode {
    pub(super) fn directions(self) -> &'static [Direction] {
        match self {
            Self::Backward => &[Direction::Backward],
            Self::Forward => &[Direction::Forward],
            Self::Full => &[Direction::Backward, Direction::Forward],
        }
    }
}

impl Direction {
    /// Turns (old, new) into (writer, reader), and back.
    pub(super) fn orient<T>(self, (first, second): (T, T)) -> (T, T) {
        match self {
            Self::Backward => (first, second),
            Self::Forward => (second, first),
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Backward => "backward",
            Self::Forward => "forward",
            Self::Full => "full",
        })
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Backward => "backward",
            Self::Forward => "forward",
        })
    }
}
