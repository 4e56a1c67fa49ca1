//! Which new versions a subject accepts.

use std::fmt;

use serde_json::value::RawValue;

use super::address::subject_path;
use super::client::{if_known, request};
use super::http::not_a_registry;
use super::{Registry, Verdict, reply};
use crate::{ErrorKind, Result, Schema};

/// A subject's compatibility level. If it is neither backward nor forward, any schema is accepted.
///
/// It displays as the registry's name for it, such as `FULL_TRANSITIVE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level {
    /// Whether a new version must read the data of older ones.
    pub is_backward: bool,
    /// Whether older versions must read the data of a new one.
    pub is_forward: bool,
    /// Whether that holds for all older versions, and not only for the newest.
    pub is_transitive: bool,
}

impl Registry {
    /// Returns the compatibility level of `subject`, or else that of the whole registry.
    pub fn level(&self, subject: &str) -> Result<Level> {
        let own = subject_path(subject)?.replacen("/subjects", "/config", 1);
        match if_known(self.http().get(&format!("{own}?defaultToGlobal=true"), Level::read))? {
            Some(level) => Ok(level),
            None => self.http().get("/config", Level::read),
        }
    }

    /// Asks whether `schema` is compatible with the newest version of `subject`, at the subject's
    /// compatibility level. Nothing is registered.
    pub fn check_compatibility(&self, subject: &str, schema: &Schema) -> Result<Verdict> {
        self.ask(subject, "/latest", schema)
    }

    /// Asks whether `schema` could be the next version of `subject`. At a transitive level that
    /// concerns all versions, and a subject that is new takes any schema. Nothing is registered.
    pub fn check_registration(&self, subject: &str, schema: &Schema) -> Result<Verdict> {
        let verdict = match self.ask(subject, "", schema) {
            // Karapace and old releases of Apicurio lack that route.
            Err(error) if error.kind() == ErrorKind::Refused => {
                self.ask_by_version(subject, schema)
            }
            verdict => verdict,
        };
        Ok(if_known(verdict)?.unwrap_or(Verdict { is_compatible: true, messages: Vec::new() }))
    }

    /// Asks about the newest version and, at a transitive level, about each of the others.
    fn ask_by_version(&self, subject: &str, schema: &Schema) -> Result<Verdict> {
        let mut verdict = self.check_compatibility(subject, schema)?;
        if verdict.is_compatible && self.level(subject)?.is_transitive {
            let mut older = self.versions(subject)?.into_iter().rev().skip(1);
            while let Some(number) = older.next().filter(|_| verdict.is_compatible) {
                verdict = self.ask(subject, &format!("/{number}"), schema)?;
            }
        }
        Ok(verdict)
    }

    fn ask(&self, subject: &str, version: &str, schema: &Schema) -> Result<Verdict> {
        let (subject, normalize) = (subject_path(subject)?, self.normalize_parameter('&'));
        let path = format!("/compatibility{subject}/versions{version}?verbose=true{normalize}");
        self.http().post(&path, &request(schema), Verdict::read)
    }
}

impl Level {
    fn read(reply: &RawValue) -> Result<Self> {
        let name = reply::level_name(reply)?.to_ascii_uppercase();
        let direction = name.trim_end_matches("_TRANSITIVE");
        let (is_backward, is_forward) = match direction {
            "NONE" => (false, false),
            "BACKWARD" => (true, false),
            "FORWARD" => (false, true),
            "FULL" => (true, true),
            _ => return Err(not_a_registry("has an unknown compatibility level")),
        };
        Ok(Self { is_backward, is_forward, is_transitive: direction != name })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let direction = match (self.is_backward, self.is_forward) {
            (false, false) => "NONE",
            (true, false) => "BACKWARD",
            (false, true) => "FORWARD",
            (true, true) => "FULL",
        };
        write!(f, "{direction}{}", if self.is_transitive { "_TRANSITIVE" } else { "" })
    }
}
