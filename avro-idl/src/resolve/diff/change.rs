//! One entry of a diff.

use std::fmt;

use crate::Location;
use crate::resolve::finding::location_json;
use crate::resolve::{Direction, wording};

/// One change of a [`Diff`](super::Diff). It displays as a line, and then its effects.
#[derive(Clone, Debug)]
pub struct Change {
    pub(super) kind: ChangeKind,
    pub(super) path: String,
    pub(super) message: String,
    /// Backward and forward.
    pub(super) effects: [Effect; 2],
    pub(super) old: Option<Location>,
    pub(super) new: Option<Location>,
}

/// What a [`Change`] does. It displays as its name in JSON, such as `likely-renamed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// A type, a field or a symbol is new.
    Added,
    /// A type, a field or a symbol is gone.
    Removed,
    /// A type or a field has another name and an alias, or a type has another namespace.
    Renamed,
    /// One is gone and another is new, with no alias, and they look like the same thing.
    LikelyRenamed,
    /// Fields or symbols are in another order.
    Reordered,
    /// A type is another, or differs in its branches, its size or its logical type.
    Type,
    /// A default is new, gone or different.
    Default,
    /// A doc is new, gone or different.
    Doc,
    /// Aliases, a sort order or a custom property differ.
    Attribute,
    /// Several changes together have an effect here that none has alone.
    Combined,
}

/// What a [`Change`] does to reading in one direction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// All data is still read.
    Safe,
    /// The schemas match, but a value may be lost, fail or be misread, for this reason.
    Warning(String),
    /// Some or all data can't be read, for this reason.
    Break(String),
    /// Reading never gets to this place, because of another change on the way to it.
    NotReached,
}

impl Change {
    /// Returns what kind of change it is.
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }

    /// Returns the way to what has changed, such as `Order.lines[].sku`, in the new names where
    /// there are any.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Returns what has changed, in words.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Returns what it does to reading in one direction.
    pub fn effect(&self, direction: Direction) -> &Effect {
        &self.effects[usize::from(direction == Direction::Forward)]
    }

    /// Returns the place in the old schema. For a new field or symbol, that is its type.
    pub fn old_location(&self) -> Option<&Location> {
        self.old.as_ref()
    }

    /// Returns the place in the new schema. For a removed field or symbol, that is its type.
    pub fn new_location(&self) -> Option<&Location> {
        self.new.as_ref()
    }

    pub(super) fn to_json(&self) -> serde_json::Value {
        let [backward, forward] = self.effects.each_ref().map(|effect| {
            serde_json::json!({"effect": effect.name().replace(' ', "-"), "reason": effect.reason()})
        });
        serde_json::json!({
            "backward": backward,
            "forward": forward,
            "kind": self.kind.to_string(),
            "message": self.message,
            "new": location_json(self.new_location()),
            "old": location_json(self.old_location()),
            "path": self.path,
        })
    }
}

impl Effect {
    fn name(&self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Warning(_) => "warning",
            Self::Break(_) => "break",
            Self::NotReached => "not reached",
        }
    }

    fn reason(&self) -> Option<&str> {
        match self {
            Self::Warning(reason) | Self::Break(reason) => Some(reason),
            Self::Safe | Self::NotReached => None,
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&wording::at_path(&self.path, &self.message))?;
        match &self.effects {
            [Effect::Safe, Effect::Safe] => f.write_str("\n  safe in both directions"),
            [Effect::NotReached, Effect::NotReached] => {
                f.write_str("\n  not reached in either direction")
            }
            [backward, forward] => write!(f, "\n  backward: {backward}\n  forward: {forward}"),
        }
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.reason().map_or(Ok(()), |reason| write!(f, ": {reason}"))
    }
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Renamed => "renamed",
            Self::LikelyRenamed => "likely-renamed",
            Self::Reordered => "reordered",
            Self::Type => "type",
            Self::Default => "default",
            Self::Doc => "doc",
            Self::Attribute => "attribute",
            Self::Combined => "combined",
        })
    }
}
