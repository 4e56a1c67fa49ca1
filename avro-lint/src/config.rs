//! Which rules apply, and the file `avroc.toml` that says so for a project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Deserialize;

use crate::rule::{Rule, UnknownRule};

const FILE_NAME: &str = "avroc.toml";

/// The rules that apply. By default they are those that are [on](Rule::is_on_by_default).
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Config {
    enabled: BTreeSet<Rule>,
}

impl Default for Config {
    fn default() -> Self {
        Self { enabled: Rule::ALL.iter().copied().filter(|rule| rule.is_on_by_default()).collect() }
    }
}

impl Config {
    /// Reads the `avroc.toml` that is nearest to a schema file, in its folder or in one above.
    /// Returns the default if there is none. The schema file need not exist.
    ///
    /// # Errors
    ///
    /// If that `avroc.toml` can't be read, or has a key or a rule that is unknown.
    pub fn find(schema_file: impl AsRef<Path>) -> Result<Self, ConfigError> {
        // Only a canonical path has the folders above it as its ancestors: `../a.avdl` does not.
        let written = Path::new(".").join(schema_file);
        let folder = written.ancestors().skip(1).find_map(|folder| folder.canonicalize().ok());
        let mut candidates = folder.iter().flat_map(|folder| folder.ancestors());
        let Some(path) =
            candidates.find_map(|folder| Some(folder.join(FILE_NAME)).filter(|path| path.exists()))
        else {
            return Ok(Self::default());
        };
        let text = fs::read_to_string(&path).map_err(|error| error.to_string());
        text.and_then(|text| Self::parse(&text)).map_err(|reason| ConfigError { path, reason })
    }

    fn parse(text: &str) -> Result<Self, String> {
        let Settings { lint } = toml::from_str(text).map_err(|error| error.to_string())?;
        let config = lint.enable.iter().fold(Self::default(), |config, name| config.enable(name.0));
        Ok(lint.allow.iter().fold(config, |config, name| config.allow(name.0)))
    }

    /// Turns a rule on.
    pub fn enable(mut self, rule: Rule) -> Self {
        self.enabled.insert(rule);
        self
    }

    /// Turns a rule off.
    pub fn allow(mut self, rule: Rule) -> Self {
        self.enabled.remove(&rule);
        self
    }

    /// Returns whether a rule applies.
    pub fn is_enabled(&self, rule: Rule) -> bool {
        self.enabled.contains(&rule)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    lint: LintSettings,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LintSettings {
    allow: Vec<RuleName>,
    enable: Vec<RuleName>,
}

/// Keeps serde out of the public API of [`Rule`].
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct RuleName(Rule);

impl TryFrom<String> for RuleName {
    type Error = UnknownRule;

    fn try_from(name: String) -> Result<Self, UnknownRule> {
        name.parse().map(Self)
    }
}

/// Why an `avroc.toml` can't be used.
#[derive(Clone, Debug)]
pub struct ConfigError {
    path: PathBuf,
    reason: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot read `{}`: {}", self.path.display(), self.reason.trim_end())
    }
}

impl std::error::Error for ConfigError {}
