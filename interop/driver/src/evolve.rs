//! A reader's schema for a writer's: random changes of the kinds that resolution covers.
//!
//! None changes a logical type or renames a type without an alias. There a peer reads on and
//! may change the value's meaning, where we refuse: see tests/fixtures/vectors/resolution.jsonl.

use avro_runtime::Schema;
use avro_runtime::value::{Random, Value};
use serde_json::{Value as Json, json};

use crate::Result;
use crate::schemas::{Branches, Dialect, Inventor, PRIMITIVES};

pub(crate) struct Evolver {
    pub(crate) inventor: Inventor,
    /// Whether a new field may have any type, and not only one whose default is its value in JSON.
    pub(crate) rich_defaults: bool,
}

impl Evolver {
    /// Some datums may have no value in the result. That is always a schema.
    pub(crate) fn reader_for(&mut self, writer: &Json) -> Result<Json> {
        loop {
            let mut reader = writer.clone();
            self.evolve(&mut reader, false)?;
            // A change can lose a definition, or give a union one type twice.
            if reader.to_string().parse::<Schema>().is_ok() {
                return Ok(reader);
            }
        }
    }

    fn evolve(&mut self, schema: &mut Json, is_branch: bool) -> Result {
        for branch in schema.as_array_mut().into_iter().flatten() {
            self.evolve(branch, true)?;
        }
        for field in schema.get_mut("fields").and_then(Json::as_array_mut).into_iter().flatten() {
            self.evolve(&mut field["type"], false)?;
        }
        for key in ["items", "values"] {
            if let Some(part) = schema.get_mut(key) {
                self.evolve(part, false)?;
            }
        }
        match self.inventor.rng.u8(..12) {
            0..6 => self.change(schema)?,
            6 => self.rename(schema),
            7 if !is_branch && !schema.is_array() => *schema = json!(["null", schema]),
            _ => {}
        }
        Ok(())
    }

    fn change(&mut self, schema: &mut Json) -> Result {
        let wider: &[&str] = match schema.as_str() {
            Some("int" | "long") => &["long", "float", "double"],
            Some("float") => &["double"],
            // Not the reverse: Java lets bytes that are not UTF-8 into a string, where we refuse.
            Some("string") => &["bytes"],
            _ => &[],
        };
        if !wider.is_empty() {
            *schema = json!(self.inventor.pick(wider));
        } else if let Some(Json::Array(fields)) = schema.get_mut("fields") {
            self.change_fields(fields)?;
        } else if let Some(Json::Array(symbols)) = schema.get_mut("symbols") {
            self.shuffle_and_maybe_drop(symbols);
            symbols.insert(self.inventor.rng.usize(..=symbols.len()), json!("NEW"));
            if self.inventor.rng.bool() {
                schema["default"] = schema["symbols"][0].clone();
            }
        } else if let Json::Array(branches) = schema {
            // Java would move the values of a dropped branch into a logical type of another
            // meaning, into a record of another name, or from bytes into a string.
            let is_safe = |branch: &Json| match branch.as_str() {
                Some(name) => PRIMITIVES.contains(&name),
                None => branch.get("logicalType").is_none() && branch["type"] != "record",
            };
            let has = |name| branches.contains(&json!(name));
            if branches.iter().all(is_safe) && !(has("bytes") && has("string")) {
                self.shuffle_and_maybe_drop(branches);
            } else {
                self.inventor.rng.shuffle(branches);
            }
        }
        Ok(())
    }

    fn shuffle_and_maybe_drop(&mut self, parts: &mut Vec<Json>) {
        self.inventor.rng.shuffle(parts);
        if parts.len() > 1 && self.inventor.rng.u8(..3) == 0 {
            parts.pop();
        }
    }

    fn rename(&mut self, named: &mut Json) {
        if let Some(Json::String(old)) = named.get("name").cloned() {
            named["name"] = json!(format!("{old}_renamed"));
            named["aliases"] = json!([old]);
        }
    }

    fn change_fields(&mut self, fields: &mut Vec<Json>) -> Result {
        for field in fields.iter_mut() {
            if self.inventor.rng.u8(..4) == 0 {
                self.rename(field);
            }
        }
        for _ in 0..self.inventor.rng.u8(..3) {
            fields.push(self.new_field()?);
        }
        self.shuffle_and_maybe_drop(fields);
        Ok(())
    }

    fn new_field(&mut self) -> Result<Json> {
        let schema = if self.rich_defaults {
            // Java gives a default to a branch that can't hold it, such as a number to an array.
            self.inventor.apart(2, Dialect { branches: Branches::NullAndOne, ..Dialect::ALL })
        } else {
            let item = self.inventor.pick(&["boolean", "int", "long", "double", "string"]);
            match self.inventor.rng.u8(..4) {
                0 => json!(["null", item]),
                1 => json!({"type": "array", "items": item}),
                2 => json!({"type": "map", "values": item}),
                _ => json!(item),
            }
        };
        let value =
            Random::new(&schema.to_string().parse()?, self.inventor.rng.u64(..))?.value()?;
        Ok(json!({"name": self.inventor.name("f"), "type": schema, "default": default(&value)}))
    }
}

/// A default is the JSON encoding without the wrappers of unions.
fn default(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Boolean(value) => json!(value),
        Value::Int(number) => json!(number),
        Value::Long(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Double(number) => json!(number),
        Value::String(text) => json!(text),
        Value::Enum(symbol) => json!(**symbol),
        Value::Bytes(bytes) | Value::Fixed(bytes) => {
            json!(bytes.iter().copied().map(char::from).collect::<String>())
        }
        Value::Array(items) => items.iter().map(default).collect(),
        Value::Map(entries) => entries.iter().map(|(key, value)| (key, default(value))).collect(),
        Value::Record(fields) => {
            fields.iter().map(|(name, value)| (&**name, default(value))).collect()
        }
        Value::Union(_, value) => default(value),
    }
}
