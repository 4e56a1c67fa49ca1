//! The declarations of IDL.

use std::borrow::Cow;

use pest::iterators::Pairs;

use super::docs::Docs;
use super::extent::Role;
use super::grammar::{Pair, Rule, parts};
use super::idl_types::add_default_scale;
use super::value::Member;
use super::{Format, Import, Item, Reader, literal};
use crate::ir::{Definition, Field, Json, Kind, Logical, Message, Name, Protocol, Span, Type};
use crate::logical::Row;
use crate::names::{reserved, reserved_keys};
use crate::text::quote;

/// The parts of one rule, read from left to right.
pub(super) struct Parts<'t>(std::iter::Peekable<std::vec::IntoIter<Pair<'t>>>);

impl<'t> Parts<'t> {
    pub(super) fn of(pair: Pair<'t>) -> Self {
        Self(parts(pair).collect::<Vec<_>>().into_iter().peekable())
    }

    pub(super) fn required(&mut self) -> Pair<'t> {
        self.0.next().expect("the grammar requires this part")
    }

    pub(super) fn optional(&mut self, rule: Rule) -> Option<Pair<'t>> {
        self.0.next_if(|part| part.as_rule() == rule)
    }

    fn after_keyword(pair: Pair<'t>) -> Self {
        let mut parts = Self::of(pair);
        parts.required();
        parts
    }
}

pub(super) fn identifier<'t>(name: &Pair<'t>) -> Cow<'t, str> {
    let text = name.as_str();
    if text.contains('`') { text.replace('`', "").into() } else { text.into() }
}

impl<'a> Reader<'a> {
    pub(super) fn idl_file(&mut self, file: Pairs<'_, Rule>) {
        self.idl_items(file);
        self.warn_of_unused_text();
    }

    pub(super) fn idl_items(&mut self, file: Pairs<'_, Rule>) {
        self.docs = Docs::new(&file);
        let mut namespace = Cow::from("");
        for pair in file {
            match pair.as_rule() {
                Rule::protocol | Rule::damaged_protocol => self.idl_protocol(pair),
                Rule::namespace => {
                    let name = Parts::after_keyword(pair).required();
                    namespace = identifier(&name);
                    let span = self.span(&name);
                    self.names().check_namespace(&namespace, span);
                    self.declare(Role::Namespace, span, span, &[]);
                }
                Rule::main_schema => {
                    self.document.root =
                        Some(self.idl_type(Parts::after_keyword(pair).required(), &namespace));
                }
                _ => self.idl_item(pair, &namespace),
            }
        }
    }

    fn warn_of_unused_text(&mut self) {
        if self.document.items.is_empty()
            && self.document.root.is_none()
            && self.document.protocol.is_none()
        {
            let end = self.source.text.len();
            self.report.warn(self.at(self.range(end..end), "the file defines nothing"));
        }
        for comment in std::mem::take(&mut self.docs).into_unused() {
            let warning = self.at(self.range(comment), "this doc comment is ignored");
            self.report.warn(warning.help(
                "only protocols, named types, fields and messages have docs, ahead of their annotations; \
                 a plain comment starts with `/*`",
            ));
        }
    }

    fn idl_doc(&mut self, pair: &Pair<'_>) -> Option<String> {
        self.docs.take(&self.source.text, pair.as_span().start())
    }

    fn idl_protocol(&mut self, pair: Pair<'_>) {
        let (doc, whole) = (self.idl_doc(&pair), self.span(&pair));
        let mut parts = Parts::of(pair);
        let annotations = self.annotations(&mut parts);
        self.check_annotations(&annotations, reserved::PROTOCOL, &["namespace"]);
        let (_keyword, name) = (parts.required(), parts.required());
        let (text, span) = (identifier(&name), self.span(&name));
        let name = Name::new(&text, self.namespace(&annotations, &text).unwrap_or_default());
        if let Some((namespace, _)) = text.rsplit_once('.') {
            self.names().check_namespace(namespace, span);
        }
        self.names().check_identifier(name.simple(), span, "protocol name");
        self.declare(Role::Protocol, span, whole, &[]);
        for item in parts.0 {
            self.idl_item(item, name.namespace());
        }
        let properties = self.properties(&annotations, reserved::PROTOCOL);
        self.document.protocol = Some(Protocol { name, doc, properties, messages: Vec::new() });
    }

    fn idl_item(&mut self, pair: Pair<'_>, namespace: &str) {
        let item = match pair.as_rule() {
            Rule::import => {
                let mut parts = Parts::after_keyword(pair);
                let format =
                    if parts.required().as_str() == "idl" { Format::Idl } else { Format::Json };
                let path = parts.required();
                Some(Item::Import(Import {
                    format,
                    path: self.string(&path).into_owned(),
                    span: self.span(&path),
                }))
            }
            Rule::declaration => self.idl_declaration(pair, namespace),
            // With parts left out it is no type to compile, but an editor shows what there is.
            Rule::damaged_declaration if self.is_outlining() => {
                self.idl_declaration(pair, namespace)
            }
            Rule::message => Some(Item::Message(self.idl_message(pair, namespace))),
            _ => None,
        };
        self.document.items.extend(item);
    }

    fn idl_declaration(&mut self, pair: Pair<'_>, namespace: &str) -> Option<Item> {
        let (doc, whole) = (self.idl_doc(&pair), self.span(&pair));
        let mut parts = Parts::of(pair);
        let annotations = self.annotations(&mut parts);
        let mut body = Parts::of(parts.required());
        let (keyword, written) = (body.required().as_str(), body.required());
        let (text, span) = (identifier(&written), self.span(&written));
        let namespace = self.namespace(&annotations, &text).unwrap_or(namespace);
        let name = self.type_name(&text, span, namespace);
        if Row::of_idl_keyword(written.as_str()).is_some() {
            let error = self.at(span, format!("{} is the name of a built-in type", quote(&text)));
            self.report
                .invalid(error.help("put the name in backticks, here and wherever it is used"));
        }
        let definition = match keyword {
            "enum" => Some(self.idl_enum(body)),
            "fixed" => {
                let size = body.required();
                let span = self.span(&size);
                self.names().fixed(literal::java_number(size.as_str()).as_deref(), span)
            }
            _ => {
                let mut fields = Vec::new();
                body.0.for_each(|field| self.idl_fields(field, name.namespace(), &mut fields));
                Some(Definition::Record { fields, is_error: keyword == "error" })
            }
        };
        let Some(definition) = definition else {
            self.uses.unreadable.insert(name.simple().to_owned());
            return None;
        };
        self.check_annotations(&annotations, reserved_keys(&definition), &["namespace", "aliases"]);
        self.declare(Role::Type, span, whole, &annotations);
        let mut named = self.named((name, span), definition, doc, &annotations);
        if matches!(named.spelt_logical(), Some(Logical::Decimal { .. })) {
            add_default_scale(&mut named.properties);
        }
        Some(Item::Named(named))
    }

    fn idl_enum(&mut self, mut body: Parts<'_>) -> Definition {
        let mut symbols = Vec::new();
        while let Some(symbol) = body.optional(Rule::symbol) {
            let mut parts = Parts::of(symbol);
            if let Some(annotation) = self.annotations(&mut parts).first() {
                self.report.warn(
                    self.at(annotation.key_span, "an annotation on an enum symbol is ignored"),
                );
            }
            let name = parts.required();
            let span = self.span(&name);
            self.declare(Role::Symbol, span, span, &[]);
            symbols.push((identifier(&name), span));
        }
        let symbols: Vec<_> = symbols.iter().map(|(symbol, span)| (&**symbol, *span)).collect();
        let default = body.optional(Rule::name).map(|name| (identifier(&name), self.span(&name)));
        self.names()
            .enumeration(&symbols, default.as_ref().map(|(symbol, span)| (&**symbol, *span)))
    }

    /// Reads one type, and one or more fields of it.
    fn idl_fields(&mut self, pair: Pair<'_>, namespace: &str, fields: &mut Vec<Field>) {
        let (shared_doc, whole) = (self.idl_doc(&pair), self.span(&pair));
        let mut parts = Parts::of(pair);
        let written = parts.required();
        let shared_bytes = written.as_str().len() + shared_doc.as_ref().map_or(0, String::len);
        let is_shorthand =
            written.clone().into_inner().any(|part| part.as_rule() == Rule::nullable);
        let ty = self.idl_type(written, namespace);
        for (index, variable) in parts.0.enumerate() {
            if index > 0
                && !self
                    .charge_repetition(shared_bytes * size_of::<Type>() / 8, self.span(&variable))
            {
                return;
            }
            let doc = self.idl_doc(&variable).or_else(|| shared_doc.clone());
            let mut field = self.idl_variable(variable, whole, ty.clone(), doc);
            // `T?` puts the default's branch first, as readers before Avro 1.12 require.
            if let (true, Kind::Union(branches), Some(default)) =
                (is_shorthand, &mut field.ty.kind, &field.default_json)
                && *default != Json::Null
            {
                branches.reverse();
            }
            fields.push(field);
        }
    }

    fn idl_variable(
        &mut self,
        pair: Pair<'_>,
        whole: Span,
        ty: Type,
        doc: Option<String>,
    ) -> Field {
        let mut parts = Parts::of(pair);
        let annotations = self.annotations(&mut parts);
        self.check_annotations(&annotations, reserved::FIELD, &["order", "aliases"]);
        let name = parts.required();
        let default = parts.optional(Rule::json).map(|json| self.node(Parts::of(json).required()));
        let span = self.span(&name);
        self.declare(Role::Field, span, whole, &annotations);
        self.field((&identifier(&name), span), ty, doc, default.as_ref(), &annotations)
    }

    fn idl_message(&mut self, pair: Pair<'_>, namespace: &str) -> Message {
        let (doc, whole) = (self.idl_doc(&pair), self.span(&pair));
        let mut parts = Parts::of(pair);
        let annotations = self.annotations(&mut parts);
        self.check_annotations(&annotations, reserved::MESSAGE, &[]);
        let response = parts.required();
        let is_void = Parts::of(response.clone()).0.map(|part| part.as_str()).eq(["void"]);
        let response = if is_void { Kind::Null.into() } else { self.idl_type(response, namespace) };
        let written = parts.required();
        let name = identifier(&written).into_owned();
        let span = self.span(&written);
        self.names().check_identifier(&name, span, "message name");
        self.declare(Role::Message, span, whole, &[]);
        let mut request = Vec::new();
        while let Some(parameter) = parts.optional(Rule::parameter) {
            self.idl_fields(parameter, namespace, &mut request);
        }
        let one_way = parts.optional(Rule::k_oneway).is_some();
        let errors =
            parts.optional(Rule::throws).into_iter().flat_map(|list| Parts::after_keyword(list).0);
        let errors = errors.map(|error| self.idl_reference(&error, namespace)).collect();
        let properties = self.properties(&annotations, reserved::MESSAGE);
        Message { name, doc, properties, request, response, errors, one_way }
    }

    pub(super) fn annotations<'t>(&mut self, parts: &mut Parts<'t>) -> Vec<Member<'t>>
    where
        'a: 't,
    {
        let mut members = Vec::new();
        while let Some(annotation) = parts.optional(Rule::annotation) {
            let mut parts = Parts::of(annotation);
            let name = parts.required();
            let node = self.node(Parts::of(parts.required()).required());
            let (key, key_span) = (identifier(&name), self.span(&name));
            self.names().check_identifier(&key, key_span, "annotation name");
            members.push(Member { key, key_span, node });
        }
        self.without_repeats(members)
    }

    /// Refuses the `reserved` keys of the JSON form, but for those that are `allowed` here.
    pub(super) fn check_annotations(
        &mut self,
        annotations: &[Member<'_>],
        reserved: &[&str],
        allowed: &[&str],
    ) {
        for Member { key, key_span, .. } in annotations {
            if reserved.contains(&&**key) && !allowed.contains(&&**key) {
                let error = self.at(*key_span, format!("`@{key}` is not allowed here"));
                self.report.invalid(error.help(match &**key {
                    "doc" => "write a doc comment: `/** ... */`",
                    "aliases" => "the aliases of a field go between its type and its name",
                    "default" => "a default follows a field's name or an enum's symbols, after `=`",
                    _ => "the JSON form of the schema uses this key itself",
                }));
            }
        }
    }
}
