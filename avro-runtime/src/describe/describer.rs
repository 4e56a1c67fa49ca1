use std::any::{TypeId, type_name};
use std::collections::HashSet;
use std::{fmt, mem};

use avro_idl::ir::Name;

use super::derived;
use super::instances::Instance;
use crate::codec::Marker;
use crate::{Error, ErrorKind, Limits, Result, Schema};

/// [`Marker::describe`].
pub(super) type Describe = fn(&mut Describer, &str) -> Description;

/// The JSON of a type, in which named types are references.
pub struct Description {
    branches: Vec<String>,
    is_union: bool,
    /// Whether it is that of an `Option`, so that a field of it has the default null.
    pub(super) is_option: bool,
}

impl Description {
    /// A type that is no union.
    pub fn of(json: impl Into<String>) -> Self {
        Self { branches: vec![json.into()], is_union: false, is_option: false }
    }

    pub fn union(branches: impl IntoIterator<Item = Self>) -> Self {
        Self {
            branches: branches.into_iter().map(|ty| ty.to_string()).collect(),
            is_union: true,
            is_option: false,
        }
    }

    pub(crate) fn with_null_at(mut self, index: usize) -> Self {
        self.branches.insert(index, r#""null""#.into());
        Self { is_union: true, is_option: index == 0, ..self }
    }

    /// A leading dot keeps a type of the null namespace from being looked for in another.
    fn reference(name: &Name) -> Self {
        let dot = if name.namespace().is_empty() { "." } else { "" };
        Self::of(quoted(&format!("{dot}{}", name.full())))
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = if self.is_union { ("[", "]") } else { ("", "") };
        write!(f, "{open}{}{close}", self.branches.join(","))
    }
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Collects the definitions of the named types that a marker reaches.
#[derive(Default)]
pub struct Describer {
    visited: HashSet<(TypeId, Name)>,
    definitions: Vec<Definition>,
    /// The derived unions that are being described, since the innermost named type.
    unions: Vec<TypeId>,
    /// A user's logical type, for the next type that is such a target.
    pub(super) logical_type: Option<(String, Target)>,
    pub(super) instances: Vec<Instance>,
    pub(super) defaults: derived::Defaults,
    is_lenient: bool,
    /// The first thing that went wrong.
    failure: Option<Error>,
}

/// What a user's logical type is looking for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    /// A primitive or a fixed.
    Scalar,
    /// An array or a map.
    Collection,
}

struct Definition {
    name: Name,
    json: String,
    rust_type: &'static str,
}

impl Describer {
    /// A default is a Rust value, and only a schema can say how it is spelt in JSON. So a type that
    /// has any is described twice, first without them.
    pub(super) fn schema(describe: Describe) -> Result<(Schema, Vec<Instance>)> {
        let mut first = Self::default();
        let draft = first.run(describe)?;
        if !first.defaults.are_wanted() {
            return Ok((draft, first.instances));
        }
        let mut second = Self { defaults: derived::Defaults::by(draft), ..Self::default() };
        let schema = second.run(describe)?;
        second.defaults.verify(&schema).map(|()| (schema, second.instances))
    }

    fn run(&mut self, describe: Describe) -> Result<Schema> {
        let root = describe(self, "").to_string();
        self.failure.take().map_or_else(|| self.link(&root), Err)
    }

    /// The schema of a program's own types needs no protection from its size.
    fn link(&self, root: &str) -> Result<Schema> {
        let mut limits = Limits::DEFAULT;
        (limits.nesting, limits.schema_size) = (usize::MAX / 16, usize::MAX / 16);
        let texts: Vec<_> = self.definitions.iter().map(|definition| &*definition.json).collect();
        let link = if self.is_lenient { Schema::parse_with_references } else { Schema::link };
        link(root, &texts, &limits).map_err(|error| self.clash().unwrap_or(error.into()))
    }

    /// Two Rust types that define one name differently, if that is why linking failed.
    fn clash(&self) -> Option<Error> {
        let mut sorted: Vec<_> = self.definitions.iter().collect();
        sorted.sort_by_key(|definition| &definition.name);
        let pair = sorted.windows(2).find(|p| p[0].name == p[1].name && p[0].json != p[1].json)?;
        let message = format!(
            "the Rust types `{}` and `{}` both have the Avro name `{}`; tell them apart with \
             `#[avro(rename = \"...\")]` or `#[avro(namespace = \"...\")]`",
            pair[0].rust_type,
            pair[1].rust_type,
            pair[0].name.full(),
        );
        Some(Error::new(ErrorKind::Schema, message))
    }

    /// Defines `name` as what `json` gives, unless `M` has done so before. Returns a reference.
    pub(super) fn define<M: ?Sized>(
        &mut self,
        name: Name,
        json: impl FnOnce(&mut Self, &Name) -> String,
    ) -> Description {
        let reference = Description::reference(&name);
        if self.visited.insert((typeid::of::<M>(), name.clone())) {
            let outer = (self.logical_type.take(), mem::take(&mut self.unions));
            let json = json(self, &name);
            (self.logical_type, self.unions) = outer;
            self.definitions.push(Definition { name, json, rust_type: type_name::<M>() });
        }
        reference
    }

    /// The union of a derived enum. With no name to be referred to by, it can hold itself only
    /// by way of a record.
    pub fn union<M: ?Sized, const N: usize>(
        &mut self,
        branches: impl FnOnce(&mut Self) -> [Description; N],
    ) -> Description {
        if self.unions.contains(&typeid::of::<M>()) {
            self.fail(format_args!(
                "the enum `{}` holds itself with no record in between, and a union has no name to \
                 refer to; mark the variant that leads back to it with `#[avro(record)]`",
                type_name::<M>(),
            ));
            return Description::union([]);
        }
        self.unions.push(typeid::of::<M>());
        let union = Description::union(branches(self));
        self.unions.pop();
        union
    }

    /// For a type from a schema that was compiled with `lenient`, and must be linked so too.
    pub fn lenient(&mut self) {
        self.is_lenient = true;
    }

    /// A named type from a schema file. `describe_used` describes those that `json` refers to.
    pub fn declared<M: ?Sized>(
        &mut self,
        name: &str,
        json: &str,
        describe_used: impl FnOnce(&mut Self),
    ) -> Description {
        self.define::<M>(Name::new(name, ""), |describer, _| {
            describe_used(describer);
            json.to_owned()
        })
    }

    /// `properties` are JSON members, each after a comma.
    pub(crate) fn primitive(&mut self, name: &str, properties: &str) -> Description {
        Description::of(match self.with_custom(Target::Scalar, properties) {
            properties if properties.is_empty() => quoted(name),
            properties => format!(r#"{{"type":"{name}"{properties}}}"#),
        })
    }

    /// An array or a map, whose `content` is under `key`.
    pub(crate) fn collection(
        &mut self,
        name: &str,
        key: &str,
        content: &Description,
    ) -> Description {
        let properties = self.with_custom(Target::Collection, "");
        Description::of(format!(r#"{{"type":"{name}","{key}":{content}{properties}}}"#))
    }

    /// `properties`, or if there are none the user's logical type.
    fn with_custom(&mut self, target: Target, properties: &str) -> String {
        match self.logical_type.take_if(|(_, wanted)| *wanted == target && properties.is_empty()) {
            Some((name, _)) => format!(r#","logicalType":{}"#, quoted(&name)),
            None => properties.to_owned(),
        }
    }

    pub(super) fn fail(&mut self, message: impl fmt::Display) {
        self.failure.get_or_insert_with(|| Error::new(ErrorKind::Schema, message));
    }

    /// A fixed that is named after the label of `M`. `properties` are JSON members, each after a
    /// comma.
    pub(crate) fn fixed<M: Marker>(
        &mut self,
        namespace: &str,
        size: usize,
        properties: &str,
    ) -> Description {
        let properties = self.with_custom(Target::Scalar, properties);
        self.define::<M>(Name::new(&M::label(), namespace), |_, name| {
            format!(
                r#"{{"type":"fixed","name":{},"size":{size}{properties}}}"#,
                quoted(name.full())
            )
        })
    }
}
