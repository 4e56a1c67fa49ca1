//! The rules of Confluent's data contracts. Clients are meant to run them, and this one does not.

use serde::Deserialize;

use crate::error::excerpt;
use crate::{Error, ErrorKind, Result};

/// What a client does about a schema that has rules, none of which it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rules {
    /// Refuses where the result would be wrong: to write under a rule that transforms or encrypts
    /// data, and to read under an encoding rule, which changes the whole payload. A field that was
    /// encrypted by itself is read as its ciphertext.
    #[default]
    RefuseIfNeeded,
    /// Refuses to read or write under any rule that is not disabled.
    Refuse,
    /// Reads and writes as if there were no rules. A field that should be encrypted is then written
    /// in the clear.
    Ignore,
}

/// What a schema is fetched or registered for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Reading,
    Writing,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RuleSet {
    domain_rules: Option<Vec<Rule>>,
    migration_rules: Option<Vec<Rule>>,
    encoding_rules: Option<Vec<Rule>>,
}

#[derive(Deserialize)]
struct Rule {
    name: Option<String>,
    /// `TRANSFORM`, which is the default, or `CONDITION`.
    kind: Option<String>,
    /// `WRITEREAD`, which is the default, `WRITE` or `READ`. Migration rules have others.
    mode: Option<String>,
    disabled: Option<bool>,
}

impl Rule {
    fn changes_what_is_written(&self) -> bool {
        self.kind.as_deref() != Some("CONDITION") && self.mode.as_deref() != Some("READ")
    }
}

impl Rules {
    /// Fails if a schema with this `set` of rules may not be used for `purpose`.
    pub(super) fn check(self, set: &RuleSet, purpose: Purpose) -> Result<()> {
        let [domain, migration, encoding] =
            [&set.domain_rules, &set.migration_rules, &set.encoding_rules]
                .map(|rules| rules.iter().flatten().filter(|rule| rule.disabled != Some(true)));
        let refused = match (self, purpose) {
            (Self::Ignore, _) => None,
            (Self::Refuse, _) => domain.chain(migration).chain(encoding).next(),
            (Self::RefuseIfNeeded, Purpose::Reading) => encoding.into_iter().next(),
            (Self::RefuseIfNeeded, Purpose::Writing) => {
                domain.chain(encoding).find(|rule| rule.changes_what_is_written())
            }
        };
        let Some(rule) = refused else { return Ok(()) };
        let why = format!(
            "the schema has the rule {}, and this client runs no rules; `Rules::Ignore` goes on \
             without them",
            excerpt(rule.name.as_deref().unwrap_or_default())
        );
        Err(Error::new(ErrorKind::Unsupported, why))
    }
}
