//! Turns builders into unlinked definitions, as parsing does with a text.

use std::collections::HashSet;

use super::named::{Body, FieldBuilder, Head};
use super::outline::Outline;
use super::rules::Pending;
use super::types::{Existing, Shape, TypeBuilder};
use crate::ir::{Definition, Field, Kind, Name, Named, NamedId, Span, Table, Type};
use crate::json::Properties;
use crate::load::Loader;
use crate::names::{self, reserved, reserved_keys};
use crate::syntax::{ERROR_PLACEHOLDER, Reference};
use crate::text::printable_name;

/// Adds a type and further definitions to `loader`, with that type as its only input.
pub(super) fn lower(loader: &mut Loader<'_>, root: &TypeBuilder, definitions: &[TypeBuilder]) {
    let source = loader.reserve_source();
    let (checks, to_copy, copied) = Default::default();
    let mut lowering = Lowering { loader, outline: Outline::new(source), checks, to_copy, copied };
    let top = lowering.outline.line("the top level");
    let root = lowering.ty(root, "", top);
    for definition in definitions {
        lowering.ty(definition, "", top);
    }
    // These come last, when it is known which of them a changed copy replaces.
    while let Some(existing) = lowering.to_copy.pop() {
        lowering.copy(&existing);
    }
    let Lowering { loader, outline, checks, .. } = lowering;
    loader.fill_source(source, outline.into_source(), root, |names| {
        checks.into_iter().for_each(|check| check.run(names));
    });
}

struct Lowering<'l, 'a, 'b> {
    loader: &'l mut Loader<'a>,
    outline: Outline,
    checks: Vec<Pending<'b>>,
    to_copy: Vec<Existing>,
    /// The existing types that have a definition here, be it a changed one.
    copied: HashSet<(*const Table, NamedId)>,
}

impl<'b> Lowering<'_, '_, 'b> {
    /// Lowers a type. `span` is the line of the field that the type is in.
    fn ty(&mut self, builder: &'b TypeBuilder, namespace: &str, span: Span) -> Type {
        let kind = match &builder.shape {
            Shape::Primitive(name) => {
                names::primitive(name).unwrap_or(Kind::Named(ERROR_PLACEHOLDER))
            }
            Shape::Array(items) => Kind::Array(Box::new(self.ty(items, namespace, span))),
            Shape::Map(values) => Kind::Map(Box::new(self.ty(values, namespace, span))),
            Shape::Union(branches) => {
                Kind::Union(branches.iter().map(|ty| self.ty(ty, namespace, span)).collect())
            }
            Shape::Reference(name) => names::primitive(name).unwrap_or_else(|| {
                self.reference(Name::new(name, namespace), !name.contains('.'), span)
            }),
            Shape::Definition(definition) => {
                let name = self.define(definition, namespace);
                self.reference(name, false, span)
            }
            Shape::Existing(existing) => self.use_existing(existing.clone(), span),
            Shape::Text(json) => return self.loader.add_json_type(json),
        };
        let mut ty = Type { span, ..kind.into() };
        if !matches!(ty.kind, Kind::Union(_) | Kind::Named(_)) {
            ty.properties = self.properties(&builder.properties, reserved::TYPE, span);
        } else if !builder.properties.is_empty() {
            self.checks.push(Pending::MisplacedProperty(span));
        }
        if let Some(logical) = builder.logical.filter(|&meant| ty.spelt_logical() != Some(meant)) {
            self.checks.push(Pending::InvalidLogical(logical, ty.underlying(), span));
        }
        ty
    }

    fn reference(&mut self, name: Name, is_short: bool, span: Span) -> Kind {
        let references = &mut self.loader.unlinked.uses.references;
        references.push(Reference { name, is_short, is_early: false, is_idl: false, span });
        Kind::Named(NamedId(references.len() - 1))
    }

    fn define(&mut self, (head, body): &'b (Head, Body), namespace: &str) -> Name {
        let name = Name::new(&head.name, namespace);
        let span = self.outline.line(printable_name(name.full()));
        if !head.is_copied {
            self.checks.push(Pending::TypeName(name.clone(), (&head.name, span)));
        }
        let definition = match body {
            Body::Record(record) => {
                self.copied.extend(record.original.iter().map(Existing::identity));
                let fields = record.fields.iter().map(|field| self.field(field, &name)).collect();
                Definition::Record { fields, is_error: record.is_error }
            }
            Body::Enum(body) => {
                self.checks.push(Pending::Symbols(body, span));
                let is_default = |symbol| Some(symbol) == body.default.as_ref();
                let default = body.symbols.iter().position(is_default);
                Definition::Enum { symbols: body.symbols.clone(), default }
            }
            Body::Fixed(fixed) => {
                self.checks.push(Pending::Size(fixed.size, span));
                Definition::Fixed { size: fixed.size }
            }
        };
        let named = Named {
            name: name.clone(),
            doc: head.doc.clone(),
            aliases: head.aliases.iter().map(|alias| Name::new(alias, name.namespace())).collect(),
            logical: None,
            properties: self.properties(&head.properties, reserved_keys(&definition), span),
            definition,
            is_empty: false,
            span,
        };
        if let Body::Fixed(fixed) = body
            && let Some(logical) =
                fixed.logical.filter(|&meant| named.spelt_logical() != Some(meant))
        {
            self.checks.push(Pending::InvalidLogical(logical, named.underlying(), span));
        }
        self.loader.unlinked.definitions.push(named);
        name
    }

    fn field(&mut self, builder: &'b FieldBuilder, record: &Name) -> Field {
        let FieldBuilder { head, ty, default, order } = builder;
        let span = self.field_line(record, &head.name);
        if !head.is_copied {
            self.checks.push(Pending::FieldName((&head.name, span)));
        }
        self.checks.extend(default.iter().map(|json| Pending::Value(json, span)));
        Field {
            name: head.name.clone(),
            ty: self.ty(ty, record.namespace(), span),
            doc: head.doc.clone(),
            default_json: default.clone(),
            default: None,
            order: *order,
            aliases: head.aliases.clone(),
            properties: self.properties(&head.properties, reserved::FIELD, span),
            span,
        }
    }

    fn field_line(&mut self, record: &Name, field: &str) -> Span {
        let [record, field] = [record.full(), field].map(printable_name);
        let span = self.outline.line(format_args!("{record}.{field}"));
        self.loader.unlinked.uses.default_spans.insert(span, span);
        span
    }

    fn properties(
        &mut self,
        properties: &'b Properties,
        reserved: &[&str],
        span: Span,
    ) -> Properties {
        for (key, value) in properties {
            self.checks.push(match reserved.contains(&key.as_str()) {
                true => Pending::ReservedKey((key, span)),
                false => Pending::Value(value, span),
            });
        }
        properties.clone()
    }

    fn use_existing(&mut self, existing: Existing, span: Span) -> Kind {
        let name = existing.0[existing.1].name.clone();
        self.to_copy.push(existing);
        self.reference(name, false, span)
    }

    /// Adds the definition of an existing type, with its references unlinked again.
    fn copy(&mut self, existing: &Existing) {
        if !self.copied.insert(existing.identity()) {
            return;
        }
        let original = &existing.0[existing.1];
        let span = self.outline.line(printable_name(original.name.full()));
        let mut named = Named { is_empty: false, span, ..original.clone() };
        for field in named.fields_mut() {
            field.span = self.field_line(&original.name, &field.name);
            // A default that was let pass as no default must not become an error now.
            field.default_json.take_if(|_| field.default.is_none());
            self.unlink(&mut field.ty, existing, field.span);
        }
        self.loader.unlinked.definitions.push(named);
    }

    fn unlink(&mut self, ty: &mut Type, holder: &Existing, span: Span) {
        ty.span = span;
        match &mut ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => self.unlink(inner, holder, span),
            Kind::Union(branches) => {
                branches.iter_mut().for_each(|ty| self.unlink(ty, holder, span))
            }
            &mut Kind::Named(id) => {
                ty.kind = self.use_existing(Existing(holder.0.clone(), id), span)
            }
            _ => {}
        }
    }
}
