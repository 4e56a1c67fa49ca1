//! `#[avro(serde)]`: serde's attributes stand in for those of Avro that are not given.

use syn::{Ident, LitStr};

use super::{Attributes, Case, DefaultValue, Place};
use crate::errors::Errors;

/// These change neither the names nor the values that serde writes and reads back.
const HARMLESS: &[&str] =
    &["borrow", "bound", "crate", "expecting", "skip_serializing_if", "untagged"];

const TWO_NAMES: &str = "one name is both written and read; give it in `#[avro(...)]`";

/// Why one of serde's attributes can't be followed, and what to do.
type Refusal = String;

impl Attributes {
    /// Takes over what serde's attributes say. With `ignore_serde`, one that has no meaning in Avro
    /// is passed over.
    pub(super) fn take_from_serde(&mut self, place: Place, errors: &Errors) {
        let keys: Vec<_> = self.serde.keys().cloned().collect();
        let skips = ["skip_serializing", "skip_deserializing"];
        let is_skipped = self.has("skip")
            || self.serde.has("skip")
            || skips.iter().all(|key| self.serde.has(key));
        for key in &keys {
            let taken = match place {
                Place::Field if is_skipped && key != "default" => {
                    self.switch_on("skip", key);
                    Ok(())
                }
                _ => self.take(key, place),
            };
            if let Some(why) = taken.err().filter(|_| !self.has("ignore_serde")) {
                let escape = "or leave it to serde with `#[avro(ignore_serde)]`";
                errors.at(key, format!("Avro can't follow `#[serde({key})]`: {why}, {escape}"));
            }
        }
    }

    /// Names and defaults get no key, since it is no mistake if the schema has no use for them.
    fn take(&mut self, key: &Ident, place: Place) -> Result<(), Refusal> {
        let name = key.to_string();
        let values = self.serde.values(&name);
        match &*name {
            "rename" | "rename_all" | "rename_all_fields" | "default" if self.has(&name) => {}
            "rename" | "rename_all" | "rename_all_fields" if self.serde.is_one_sided(&name) => {
                return Err(TWO_NAMES.into());
            }
            "rename" => self.rename = one_name(values)?,
            "rename_all" => self.rename_all = case(values, &name)?,
            "rename_all_fields" => self.rename_all_fields = case(values, &name)?,
            "alias" => {
                for alias in values {
                    if self.aliases.iter().all(|known| known.value() != alias.value()) {
                        self.aliases.push(alias);
                    }
                }
            }
            "default" => {
                let function = values.first().and_then(|path| path.parse().ok());
                self.default = Some(function.map_or(DefaultValue::Trait, DefaultValue::Function));
            }
            "other" => {
                self.default = Some(DefaultValue::Trait);
                self.switch_on("default", key);
            }
            "flatten" | "transparent" => self.switch_on(&name, key),
            "into" | "from" | "try_from" => {
                let ty = if name == "into" { &mut self.into } else { &mut self.try_from };
                if ty.is_none() {
                    *ty = values.first().and_then(|ty| ty.parse().ok());
                    self.switch_on(&name, key);
                }
            }
            "with" | "serialize_with" | "deserialize_with" => {
                let is_for_bytes = values.iter().any(|path| path.value().contains("bytes"));
                if !is_for_bytes && self.with.is_none() && self.logical_type.is_none() {
                    return Err(
                        "its functions need a serde format; add `#[avro(with = \"module\")]`"
                            .into(),
                    );
                }
            }
            name if HARMLESS.contains(&name) => {}
            name => return Err(refusal(name, place).to_owned()),
        }
        Ok(())
    }

    /// Adds the attribute `name`, as if it stood where serde's `key` does.
    fn switch_on(&mut self, name: &str, key: &Ident) {
        if !self.has(name) {
            self.keys.push(Ident::new(name, key.span()));
        }
    }
}

fn refusal(key: &str, place: Place) -> &'static str {
    match (key, place) {
        ("skip" | "skip_serializing" | "skip_deserializing", Place::Variant) => {
            "every variant is written and read; convert the enum with `into` and `try_from`"
        }
        ("skip_serializing" | "skip_deserializing", _) => {
            "a field is both written and read, or neither; add `#[avro(skip)]`"
        }
        ("tag" | "content", Place::Enum) => "a union has no field for a tag; remove it",
        ("tag", _) => "a record has only the struct's fields; make the tag one of them",
        ("deny_unknown_fields", _) => "a reader skips the fields that it lacks; remove it",
        _ => "Avro has nothing like it; remove it",
    }
}

fn one_name(mut names: Vec<LitStr>) -> Result<Option<LitStr>, Refusal> {
    if names.windows(2).any(|pair| pair[0].value() != pair[1].value()) {
        return Err(TWO_NAMES.into());
    }
    Ok(names.pop())
}

fn case(names: Vec<LitStr>, key: &str) -> Result<Option<Case>, Refusal> {
    let case = one_name(names)?.as_ref().map(Case::parse).transpose();
    case.map_err(|_| {
        format!("an Avro name can't hold a hyphen; add `#[avro({key} = \"snake_case\")]`")
    })
}
