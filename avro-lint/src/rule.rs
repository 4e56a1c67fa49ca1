//! The list of rules, each with its name and its reason.

use std::fmt;
use std::str::FromStr;

use avro_idl::{printable, quote, suggest};

macro_rules! rules {
    ($($variant:ident, $name:literal, $is_on:literal, $reason:literal;)*) => {
        /// One thing that the linter looks for. It displays as its name, and parses from it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!("`", $name, "`: ", $reason)] $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Returns the name that messages and settings use, such as `unused-import`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// Returns whether it applies in a project that has no settings.
            pub fn is_on_by_default(self) -> bool {
                match self { $(Self::$variant => $is_on,)* }
            }

            /// Returns how a schema that breaks the rule will hurt, in a sentence or two.
            pub fn reason(self) -> &'static str {
                match self { $(Self::$variant => $reason,)* }
            }
        }
    };
}

rules! {
    NullableWithoutDefault, "nullable-without-default", true,
        "A nullable field is not optional. With no default, a reader that has the field can't read \
         data that lacks it.";
    EnumWithoutDefault, "enum-without-default", true,
        "A reader whose enum has no default fails on each symbol that is added later.";
    DefaultNotFirstBranch, "default-not-first-branch", true,
        "Avro Java 1.11 demands that a union's default is of its first branch, and refuses the \
         schema otherwise.";
    LogicalTypeOnField, "logical-type-on-field", true,
        "A `logicalType` counts only on a type. On a field it is ignored, and the values are plain \
         numbers, strings or bytes.";
    MisspeltAttribute, "misspelt-attribute", true,
        "A key that Avro does not know is a custom property, and has no effect.";
    MisspeltLogicalType, "misspelt-logical-type", true,
        "A logical type that Avro does not know is ignored, and the values are plain numbers, \
         strings or bytes.";
    NameCollision, "name-collision", true,
        "Generated code changes the case of names. Where two become one, the second gets a number, \
         which can move when the schema changes.";
    UnusedImport, "unused-import", true,
        "An import that nothing uses adds its types to the output, and its faults to this file's.";
    UnknownRule, "unknown-rule", true,
        "An `avroc-allow` that names no rule allows nothing.";
    MissingDoc, "missing-doc", false,
        "A schema is often all that the readers of its data know about it.";
    NamingStyle, "naming-style", false,
        "A name is hard to change once data has been written with it.";
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The error for a name that is no rule's. It suggests a near name, or lists all.
#[derive(Clone, Debug)]
pub struct UnknownRule(String);

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(name: &str) -> Result<Self, UnknownRule> {
        let rule = Self::ALL.iter().find(|rule| rule.name() == name);
        rule.copied().ok_or_else(|| UnknownRule(name.to_owned()))
    }
}

impl fmt::Display for UnknownRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no rule {}", printable(&quote(&self.0)))?;
        let names: Vec<_> = Rule::ALL.iter().map(|rule| rule.name()).collect();
        match suggest(&self.0, names.iter().copied()) {
            Some(near) => write!(f, "; did you mean `{near}`?"),
            None => write!(f, "; the rules are {}", names.join(", ")),
        }
    }
}

impl std::error::Error for UnknownRule {}
