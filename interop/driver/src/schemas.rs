//! Random schemas.

use std::f64::consts::LOG10_2;

use fastrand::Rng;
use serde_json::{Value as Json, json};

pub(crate) const PRIMITIVES: [&str; 8] =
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

/// The constructs that a schema may have. A check turns off those that its peer gets wrong.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub(crate) recursion: bool,
    pub(crate) empty_records: bool,
    pub(crate) references: bool,
    pub(crate) maps: bool,
    /// Whether a value may be NaN or infinite.
    pub(crate) non_finite: bool,
    pub(crate) branches: Branches,
}

impl Dialect {
    pub(crate) const ALL: Self = Self {
        recursion: true,
        empty_records: true,
        references: true,
        maps: true,
        non_finite: true,
        branches: Branches::Any,
    };
}

/// Which branches may share a union.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Branches {
    Any,
    /// Any named types, and others only if their values can't be taken for each other's.
    UnlikeOrNamed,
    /// Only those whose values can't be taken for each other's.
    Unlike,
    /// One type, which null may precede.
    NullAndOne,
}

impl Branches {
    /// No two branches of a union may have the same key.
    fn key(self, kind: &str, name: Option<&str>) -> String {
        match (self, name, kind) {
            (Self::Any | Self::UnlikeOrNamed, Some(name), _) => name,
            (Self::Any, None, _) | (.., "null") => kind,
            (Self::NullAndOne, ..) => "one",
            (.., "boolean" | "int" | "long" | "float" | "double") => "number",
            (.., "map" | "record") => "mapping",
            _ => "sequence",
        }
        .to_owned()
    }
}

#[derive(Clone)]
struct Definition {
    full_name: String,
    kind: &'static str,
    /// Whether it is a record whose fields are still being made.
    is_open: bool,
}

pub(crate) struct Inventor {
    pub(crate) rng: Rng,
    pub(crate) dialect: Dialect,
    names: usize,
    namespace: String,
    defined: Vec<Definition>,
}

impl Inventor {
    pub(crate) fn new(seed: u64, dialect: Dialect) -> Self {
        let rng = Rng::with_seed(seed);
        Self { rng, dialect, names: 0, namespace: String::new(), defined: Vec::new() }
    }

    pub(crate) fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    pub(crate) fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    /// A schema that nests up to `depth` deep.
    pub(crate) fn any(&mut self, depth: u32) -> Json {
        if self.rng.u8(..4) == 0 { self.union(depth) } else { self.single(depth, false) }
    }

    /// A schema that refers to no earlier type.
    pub(crate) fn apart(&mut self, depth: u32, dialect: Dialect) -> Json {
        let dialect =
            std::mem::replace(&mut self.dialect, Dialect { references: false, ..dialect });
        let schema = self.any(depth);
        self.dialect = dialect;
        schema
    }

    pub(crate) fn logical(&mut self) -> Json {
        let size = self.rng.usize(1..=20);
        let (mut schema, logical) = match self.rng.u8(..8) {
            0 => (json!({"type": "bytes"}), "decimal"),
            1 => (self.fixed(size), "decimal"),
            2 => {
                let (size, logical) = self.pick(&[(12, "duration"), (16, "uuid")]);
                (self.fixed(size), logical)
            }
            _ => {
                let (base, logical) = self.pick(&LOGICAL);
                (json!({"type": base}), logical)
            }
        };
        schema["logicalType"] = json!(logical);
        if logical == "decimal" {
            let most_digits = ((8 * size - 1) as f64 * LOG10_2) as u32;
            let precision = self.rng.u32(1..=most_digits);
            schema["precision"] = json!(precision);
            schema["scale"] = json!(self.rng.u32(..=precision));
        }
        schema
    }

    fn union(&mut self, depth: u32) -> Json {
        let (mut keys, mut branches) = (Vec::new(), Vec::new());
        for _ in 0..self.rng.u8(1..6) {
            let defined = self.defined.len();
            // A first branch that is not recursive leaves the union with a finite value.
            let branch = self.single(depth.saturating_sub(1), !branches.is_empty());
            let key = self.key(&branch);
            if keys.contains(&key) {
                self.defined.truncate(defined);
            } else {
                keys.push(key);
                branches.push(branch);
            }
        }
        if self.dialect.branches == Branches::NullAndOne {
            branches.sort_by_key(|branch| branch != "null");
        }
        Json::Array(branches)
    }

    fn key(&self, branch: &Json) -> String {
        let text = branch.get("name").or(branch.get("type")).unwrap_or(branch);
        let text = text.as_str().expect("a branch is not a union");
        let is_it = |named: &&Definition| short(&named.full_name) == short(text);
        match self.defined.iter().find(is_it) {
            Some(named) => self.dialect.branches.key(named.kind, Some(&named.full_name)),
            None => self.dialect.branches.key(text, None),
        }
    }

    fn single(&mut self, depth: u32, may_recurse: bool) -> Json {
        if self.rng.u8(..5) == 0
            && let Some(reference) = self.reference(may_recurse)
        {
            return reference;
        }
        match if depth == 0 { self.rng.u8(..8) } else { self.rng.u8(3..22) } {
            0..4 => json!(self.pick(&PRIMITIVES)),
            4 | 5 => self.logical(),
            6 => {
                let mut schema = self.define("enum");
                schema["symbols"] = json!(["A", "b", "C_3", "_d"][..self.rng.usize(1..=4)]);
                schema
            }
            7 => {
                let size = self.rng.usize(..9);
                self.fixed(size)
            }
            8..11 => json!({"type": "array", "items": self.any(depth - 1)}),
            11..13 if self.dialect.maps => json!({"type": "map", "values": self.any(depth - 1)}),
            _ => self.record(depth),
        }
    }

    fn reference(&mut self, may_recurse: bool) -> Option<Json> {
        let named = self.rng.choice(&self.defined).filter(|_| self.dialect.references)?;
        let (namespace, name) = named.full_name.rsplit_once('.').unwrap_or(("", &named.full_name));
        if named.is_open && !(may_recurse && self.dialect.recursion) {
            None
        } else if namespace == self.namespace {
            Some(json!(name))
        } else {
            // The specification has no way to name a type of the null namespace from another.
            (!namespace.is_empty()).then(|| json!(named.full_name))
        }
    }

    /// Begins a named type, which gets its namespace in one of the three ways.
    fn define(&mut self, kind: &'static str) -> Json {
        let (name, namespace) = (self.name("T"), self.pick(&["a", "a.b", "org.shop"]));
        let (mut schema, namespace) = match self.rng.u8(..4) {
            0 => (json!({"name": name, "namespace": namespace}), namespace),
            1 => (json!({"name": format!("{namespace}.{name}")}), namespace),
            _ => (json!({"name": name}), self.namespace.as_str()),
        };
        let full_name = if namespace.is_empty() { name } else { format!("{namespace}.{name}") };
        self.defined.push(Definition { full_name, kind, is_open: kind == "record" });
        schema["type"] = json!(kind);
        if self.rng.u8(..4) == 0 {
            schema["doc"] = json!("A \"doc\",\nin 語 and 🦀");
            schema["owner"] = json!({"teams": [1, null, "x"]});
        }
        schema
    }

    fn fixed(&mut self, size: usize) -> Json {
        let mut schema = self.define("fixed");
        schema["size"] = json!(size);
        schema
    }

    fn record(&mut self, depth: u32) -> Json {
        let (index, mut schema) = (self.defined.len(), self.define("record"));
        let inner = self.defined[index].full_name.rsplit_once('.').unwrap_or_default().0.to_owned();
        let outer = std::mem::replace(&mut self.namespace, inner);
        let count = self.rng.u8(u8::from(!self.dialect.empty_records)..6);
        let field = |_| json!({"name": self.name("f"), "type": self.any(depth - 1)});
        schema["fields"] = (0..count).map(field).collect();
        self.namespace = outer;
        self.defined[index].is_open = false;
        schema
    }
}

/// Unqualified names are unique, so one tells a type.
fn short(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(_, name)| name)
}
