//! Random schemas, and random changes to them.

use avro_runtime::Schema;
use fastrand::Rng;
use serde_json::{Value as Json, json};

const PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
const LOGICAL: [(&str, &str); 11] = [
    ("int", "date"),
    ("int", "time-millis"),
    ("long", "time-micros"),
    ("long", "timestamp-millis"),
    ("long", "timestamp-micros"),
    ("long", "timestamp-nanos"),
    ("long", "local-timestamp-millis"),
    ("long", "local-timestamp-micros"),
    ("long", "local-timestamp-nanos"),
    ("string", "uuid"),
    ("bytes", "big-decimal"),
];

pub(crate) fn compile(json: &Json) -> Option<Schema> {
    json.to_string().parse().ok()
}

pub(crate) struct Inventor {
    rng: Rng,
    names: usize,
    /// The records that have been begun, which a union may refer to.
    records: Vec<String>,
}

impl Inventor {
    pub(crate) fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), names: 0, records: Vec::new() }
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("N{}", self.names)
    }

    pub(crate) fn any(&mut self, depth: u32) -> Json {
        if self.rng.u8(..4) > 0 {
            return self.branch(depth);
        }
        let mut branches = Vec::<Json>::new();
        for _ in 0..self.rng.u8(1..5) {
            let (records, branch) = (self.records.len(), self.branch(depth.saturating_sub(1)));
            let kind = |json: &Json| json.get("name").or(json.get("type")).unwrap_or(json).clone();
            if branches.iter().all(|other| kind(other) != kind(&branch)) {
                branches.push(branch);
            } else {
                self.records.truncate(records);
            }
        }
        let earlier = self.rng.choice(&self.records).filter(|_| self.rng.bool());
        let is_new = |name: &&String| branches.iter().all(|branch| branch["name"] != **name);
        let earlier = earlier.filter(is_new).map(|name| json!(name));
        branches.into_iter().chain(earlier).collect()
    }

    fn branch(&mut self, depth: u32) -> Json {
        match if depth == 0 { self.rng.u8(..7) } else { self.rng.u8(2..15) } {
            0..3 => json!(self.rng.choice(PRIMITIVES)),
            3 => {
                let (base, logical) = self.rng.choice(LOGICAL).unwrap();
                json!({"type": base, "logicalType": logical})
            }
            4 => {
                let precision = self.rng.u32(1..50);
                let scale = self.rng.u32(..=precision);
                json!({"type": "bytes", "logicalType": "decimal", "precision": precision, "scale": scale})
            }
            5 => json!({"type": "enum", "name": self.name(), "symbols": ["A", "B", "C"]}),
            6 => {
                let kinds = [(0, "x"), (3, "x"), (12, "duration"), (16, "uuid"), (20, "decimal")];
                let (size, logical) = self.rng.choice(kinds).unwrap();
                json!({"type": "fixed", "name": self.name(), "size": size, "logicalType": logical,
                    "precision": self.rng.u32(2..45), "scale": 2})
            }
            7 | 8 => json!({"type": "array", "items": self.any(depth - 1)}),
            9 => json!({"type": "map", "values": self.any(depth - 1)}),
            _ => {
                let name = self.name();
                self.records.push(name.clone());
                let count = self.rng.u8(..6);
                let field = |_| json!({"name": self.name(), "type": self.any(depth - 1)});
                json!({"type": "record", "name": name, "fields": (0..count).map(field).collect::<Json>()})
            }
        }
    }

    /// Changes `schema` here and there. The result may be incompatible, or no schema at all.
    pub(crate) fn evolve(&mut self, schema: &mut Json) {
        let parts = match schema {
            Json::Array(branches) => branches.iter_mut().collect(),
            Json::Object(members) => (members.iter_mut())
                .flat_map(|(key, part)| match (key.as_str(), part) {
                    ("items" | "values", part) => vec![part],
                    ("fields", Json::Array(fields)) => {
                        fields.iter_mut().map(|field| &mut field["type"]).collect()
                    }
                    _ => Vec::new(),
                })
                .collect(),
            _ => Vec::new(),
        };
        parts.into_iter().for_each(|part| self.evolve(part));
        if self.rng.u8(..3) == 0 {
            self.change(schema);
        }
    }

    fn change(&mut self, schema: &mut Json) {
        let (name, way) = (self.name(), self.rng.u8(..5));
        if let Some(Json::Array(fields)) = schema.get_mut("fields") {
            match way {
                0 => drop(fields.pop()),
                1 => self.rng.shuffle(fields),
                2 => fields.iter_mut().take(1).for_each(|field| {
                    field["aliases"] = json!([field["name"].take()]);
                    field["name"] = json!(name);
                }),
                _ => {
                    let ty = json!({"type": "map", "values": ["double", "null"]});
                    fields.insert(0, json!({"name": name, "type": ty, "default": {"k": 1.5}}));
                }
            }
        } else if schema.get("symbols").is_some() {
            schema["symbols"] =
                if way < 2 { json!(["D", "C", "B", "A"]) } else { json!(["C", "A"]) };
            if way % 2 == 1 {
                schema["default"] = json!("A");
            }
        } else if let Json::Array(branches) = schema {
            self.rng.shuffle(branches);
            match way {
                0 => drop(branches.pop()),
                1 => branches.push(json!({"type": "fixed", "name": name, "size": 1})),
                _ => {}
            }
        } else {
            *schema = match (schema.as_str(), way) {
                (Some("int"), 0..4) => json!(self.rng.choice(["long", "float", "double"])),
                (Some("long" | "float"), 0..4) => json!(self.rng.choice(["float", "double"])),
                (Some("string"), 0..4) => json!("bytes"),
                (Some("bytes"), 0..4) => json!("string"),
                (_, 4) if schema.is_object() => schema["type"].clone(),
                _ => json!(["null", schema]),
            };
        }
    }
}
