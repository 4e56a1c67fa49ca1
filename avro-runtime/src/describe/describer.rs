//! Collects the named types that a marker reaches.

use std::any::{TypeId, type_name};
use std::collections::HashSet;
use std::{fmt, mem};

use avro_idl::ir::Name;
use avro_idl::schema::{FixedBuilder, LogicalType, TypeBuilder};

use super::definitions::{Body, Definition, Parts};
use super::description::Description;
use super::instances::Instance;
use super::marker::Marker;
use crate::{Error, ErrorKind, Result, Schema};

/// [`Marker::describe`].
pub(super) type Describe = fn(&mut Describer, &str) -> Description;

/// How many generated types are described one inside another. Records that refer to each other can
/// form a chain of thousands, so those past this depth wait their turn.
const MAX_DEPTH: usize = 128;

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
    depth: usize,
    /// What describes the types that wait, since they lie past [`MAX_DEPTH`].
    deferred: Vec<fn(&mut Self)>,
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

impl Describer {
    /// Returns the schema of a marker, and the instances of generic types in it.
    pub(super) fn schema(describe: Describe) -> Result<(Schema, Vec<Instance>)> {
        let mut describer = Self::default();
        let root = describe(&mut describer, "").into();
        while let Some(describe_used) = describer.deferred.pop() {
            describe_used(&mut describer);
        }
        let Self { definitions, instances, is_lenient, failure, .. } = describer;
        match failure {
            Some(error) => Err(error),
            None => Ok((Parts { root, definitions, is_lenient }.into_schema()?, instances)),
        }
    }

    /// Defines `name` as what `body` gives, unless `M` has done so before. Returns a reference.
    pub(super) fn define<M: ?Sized>(
        &mut self,
        name: Name,
        body: impl FnOnce(&mut Self, &Name) -> Body,
    ) -> Description {
        if self.visited.insert((typeid::of::<M>(), name.clone())) {
            let outer = (self.logical_type.take(), mem::take(&mut self.unions));
            let body = body(self, &name);
            (self.logical_type, self.unions) = outer;
            self.definitions.push(Definition {
                name: name.clone(),
                body,
                rust_type: type_name::<M>(),
            });
        }
        reference(&name)
    }

    /// Describes the union of a derived enum. With no name to be referred to by, it can hold itself
    /// only by way of a record.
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

    /// Makes the build lenient, for a type from a schema that was compiled with `lenient`.
    pub fn lenient(&mut self) {
        self.is_lenient = true;
    }

    /// Describes a named type from a schema file. `describe_used` describes those that `json`
    /// refers to.
    pub fn declared<M: ?Sized>(
        &mut self,
        name: &str,
        json: &str,
        describe_used: fn(&mut Self),
    ) -> Description {
        self.define::<M>(Name::new(name, ""), |describer, _| {
            describer.declared_body(json, describe_used)
        })
    }

    /// Adds the definitions of `M`, which a declared type refers to by name.
    pub fn uses<M: Marker>(&mut self, namespace: &str) {
        M::describe(self, namespace);
    }

    fn declared_body(&mut self, json: &str, describe_used: fn(&mut Self)) -> Body {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.deferred.push(describe_used)
        } else {
            describe_used(self)
        }
        self.depth -= 1;
        Body::Complete(TypeBuilder::from_json(json))
    }

    /// Describes a primitive that has no logical type of its own.
    pub(crate) fn primitive(&mut self, ty: TypeBuilder) -> Description {
        self.with_users_logical_type(Target::Scalar, ty).into()
    }

    /// Describes an array or a map.
    pub(crate) fn collection(&mut self, ty: TypeBuilder) -> Description {
        self.with_users_logical_type(Target::Collection, ty).into()
    }

    /// Describes a fixed that is named after the label of `M`.
    pub(crate) fn fixed<M: Marker>(
        &mut self,
        namespace: &str,
        size: usize,
        logical: Option<LogicalType>,
    ) -> Description {
        let name = Name::new(&M::label(), namespace);
        let fixed = FixedBuilder::new(name.full(), size);
        let fixed = match logical {
            Some(logical) => fixed.logical_type(logical).into(),
            None => self.with_users_logical_type(Target::Scalar, fixed.into()),
        };
        self.define::<M>(name, |_, _| Body::Complete(fixed))
    }

    fn with_users_logical_type(&mut self, target: Target, ty: TypeBuilder) -> TypeBuilder {
        match self.logical_type.take_if(|(_, wanted)| *wanted == target) {
            Some((name, _)) => ty.property("logicalType", name),
            None => ty,
        }
    }

    /// Notes an error, which counts if it is the first.
    pub(super) fn fail(&mut self, message: impl fmt::Display) {
        self.failure.get_or_insert_with(|| Error::new(ErrorKind::Schema, message));
    }
}

fn reference(name: &Name) -> Description {
    TypeBuilder::named(name.absolute()).into()
}
