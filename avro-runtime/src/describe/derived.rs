//! The records and enums of derived types, with their docs and defaults.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt::{self, Display, Write};

use avro_idl::ir::{Field, Name};

use super::describer::{Target, quoted};
use super::instances::Instance;
use super::{Describer, Description};
use crate::codec::{EncodeAs, Marker};
use crate::json::{self, Style};
use crate::wire::Encoder;
use crate::{Error, ErrorKind, Limits, Result, Schema, datum, defaults, value};

/// What every named type has.
pub struct Head<'a> {
    pub name: &'a str,
    /// For an instance of a generic type, its name without the arguments.
    pub generic_name: Option<&'a str>,
    pub namespace: &'a str,
    pub members: Members<'a>,
}

/// The rest of a definition's JSON.
pub struct Members<'a> {
    /// The lines of a doc comment.
    pub doc: &'a [&'a str],
    /// JSON members, each after a comma.
    pub json: &'a str,
}

impl Display for Members<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.doc.join("\n");
        let lines: Vec<_> =
            text.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        match lines.join("\n").trim() {
            "" => f.write_str(self.json),
            doc => write!(f, r#","doc":{}{}"#, quoted(doc), self.json),
        }
    }
}

/// The name of one instance of a generic type: `Page_long`.
pub fn instance_name(name: &str, arguments: &[&dyn Display]) -> String {
    let append = |name, argument| format!("{name}_{argument}").replace('-', "minus");
    arguments.iter().fold(name.to_owned(), append)
}

/// A type whose `Default` is written as one zero byte: a count of no items, or the branch of null.
pub trait EmptyByDefault: Default {}

impl<T> EmptyByDefault for Option<T> {}
impl<T> EmptyByDefault for Vec<T> {}
impl<T> EmptyByDefault for VecDeque<T> {}
impl<T> EmptyByDefault for BTreeSet<T> {}
impl<K, V> EmptyByDefault for BTreeMap<K, V> {}
impl<T, S: Default> EmptyByDefault for HashSet<T, S> {}
impl<K, V, S: Default> EmptyByDefault for HashMap<K, V, S> {}

pub struct FieldDescription<'a> {
    name: &'a str,
    ty: Description,
    members: Members<'a>,
    /// Encoded.
    default: Option<Result<Vec<u8>>>,
}

impl<'a> FieldDescription<'a> {
    pub fn new(name: &'a str, ty: Description, members: Members<'a>) -> Self {
        Self { name, ty, members, default: None }
    }

    pub fn with_default<M: Marker, T: EncodeAs<M>>(self, value: &T) -> Self {
        let (mut bytes, limits) = (Vec::new(), &Limits::DEFAULT);
        let encoded = datum::encode(value, Encoder::new(&mut bytes, limits), limits);
        Self { default: Some(encoded.map(|_| bytes)), ..self }
    }

    /// The default of a collection or an `Option`, whatever it could hold.
    pub fn with_empty_default<T: EmptyByDefault>(self) -> Self {
        Self { default: Some(Ok(vec![0])), ..self }
    }

    pub fn with_converted_default<M: Marker, T: EncodeAs<M>>(
        self,
        value: Result<T, impl Display>,
    ) -> Self {
        match value {
            Ok(value) => self.with_default(&value),
            Err(why) => Self { default: Some(Err(Encoder::invalid(why))), ..self },
        }
    }
}

impl Describer {
    /// `fields` gets the record's namespace.
    pub fn record<'a, M: ?Sized, const N: usize>(
        &mut self,
        head: Head<'_>,
        fields: impl FnOnce(&mut Self, &str) -> [FieldDescription<'a>; N],
    ) -> Description {
        self.define::<M>(Name::new(head.name, head.namespace), |describer, name| {
            describer
                .instances
                .extend(head.generic_name.map(|generic| Instance::new(name, generic)));
            let fields =
                fields(describer, name.namespace()).map(|field| describer.field(name, field));
            let (name, members, fields) = (quoted(name.full()), head.members, fields.join(","));
            format!(r#"{{"type":"record","name":{name}{members},"fields":[{fields}]}}"#)
        })
    }

    /// An enum, whose symbols are among its members.
    pub fn symbols<M: ?Sized>(&mut self, head: Head<'_>) -> Description {
        self.define::<M>(Name::new(head.name, head.namespace), |_, name| {
            format!(r#"{{"type":"enum","name":{}{}}}"#, quoted(name.full()), head.members)
        })
    }

    /// Describes `M` with a logical type of the user's. That goes on its first primitive or fixed
    /// that has none yet, or failing that on its innermost array or map.
    pub fn with_logical_type<M: Marker>(&mut self, name: &str, namespace: &str) -> Description {
        for target in [Target::Scalar, Target::Collection] {
            self.logical_type = Some((name.to_owned(), target));
            let description = M::describe(self, namespace);
            if self.logical_type.take().is_none() {
                return description;
            }
        }
        let description = M::describe(self, namespace);
        let rule = "a logical type goes on a primitive or a fixed that has none yet, or on an array or a map";
        self.fail(format_args!("{description} can't have the logical type `{name}`: {rule}"));
        description
    }

    fn field(&mut self, record: &Name, field: FieldDescription<'_>) -> String {
        let FieldDescription { name, ty, members, default } = field;
        let mut json = format!(r#"{{"name":{},"type":{ty}{members}"#, quoted(name));
        let default = match default {
            Some(datum) => datum.and_then(|datum| self.defaults.json(record, name, datum)),
            None => Ok(ty.is_option.then(|| "null".into())),
        };
        match default {
            Ok(default) => {
                default.iter().for_each(|json_text| _ = write!(json, r#","default":{json_text}"#))
            }
            Err(why) => self.fail(format_args!("the default of `{}.{name}`: {why}", record.full())),
        }
        json + "}"
    }
}

/// Turns encoded defaults into JSON, once there is a draft of the schema to read them by.
#[derive(Default)]
pub(super) struct Defaults {
    draft: Option<Schema>,
    /// Record, field and datum.
    given: Vec<(Name, String, Vec<u8>)>,
}

impl Defaults {
    pub(super) fn by(draft: Schema) -> Self {
        Self { draft: Some(draft), given: Vec::new() }
    }

    pub(super) fn are_wanted(&self) -> bool {
        !self.given.is_empty()
    }

    fn json(&mut self, record: &Name, name: &str, datum: Vec<u8>) -> Result<Option<String>> {
        let json = self.draft.as_ref().and_then(|draft| {
            Some(json::default_json(draft.table(), &field(draft, record, name)?.ty, &datum))
        });
        self.given.push((record.clone(), name.to_owned(), datum));
        json.transpose()
    }

    /// A default in JSON doesn't say which branch of a union it is for. It must not end up in
    /// another than the Rust value's.
    pub(super) fn verify(&self, schema: &Schema) -> Result<()> {
        for (record, name, datum) in &self.given {
            let Some(field) = field(schema, record, name) else { continue };
            let reader = value::Reader::new(&Schema::new(schema.table().clone(), field.ty.clone()));
            let printer = json::Printer::new(reader).style(Style::Standard);
            // As JSON values, the order of a map's entries makes no difference.
            let read = |datum: &[u8]| {
                serde_json::from_str::<serde_json::Value>(&printer.print_to_string(datum).ok()?)
                    .ok()
            };
            if field.default.as_ref().and_then(|kept| read(&defaults::encode(kept))) != read(datum)
            {
                let message = format!(
                    "the default of `{}.{name}` would be read as another branch of its union, since \
                     Avro takes the first that can hold it; move its variant further up",
                    record.full(),
                );
                return Err(Error::new(ErrorKind::Schema, message));
            }
        }
        Ok(())
    }
}

fn field<'s>(schema: &'s Schema, record: &Name, name: &str) -> Option<&'s Field> {
    let record = schema.table().named.iter().find(|named| named.name == *record)?;
    record.fields().iter().find(|field| field.name == name)
}
