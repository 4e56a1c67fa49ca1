//! Protocols in JSON.

use super::avsc::doc;
use super::extent::Role;
use super::value::{Member, Node, Value};
use super::{Item, Reader};
use crate::ir::{Kind, Message, Name, Protocol, Span};
use crate::names::reserved;

impl Reader<'_> {
    pub(super) fn json_protocol(&mut self, node: &Node<'_>) {
        let Some((text, span)) = self.json_name(node, "protocol", "a protocol") else { return };
        self.declare(Role::Protocol, span, node.span, &[]);
        let name = Name::new(text, self.namespace(node.members(), text).unwrap_or_default());
        for ty in self.optional_array(node, "types") {
            if !matches!(ty.value, Value::Object(_)) {
                self.report.invalid(self.wrong_value(ty, "a type of a protocol", "an object"));
            }
            self.json_type(ty, name.namespace());
        }
        if let Some(messages) = node.get("messages") {
            if !matches!(messages.value, Value::Object(_)) {
                self.report.warn(self.wrong_value(messages, "`messages`", "an object"));
            }
            for member in messages.members() {
                let message = self.json_message(member, name.namespace());
                self.document.items.extend(message.map(Item::Message));
            }
        }
        let properties = self.properties(node.members(), reserved::PROTOCOL);
        self.document.protocol =
            Some(Protocol { name, doc: doc(node), properties, messages: Vec::new() });
    }

    fn json_message(&mut self, member: &Member<'_>, namespace: &str) -> Option<Message> {
        let node = &member.node;
        let request = self.required_array(node, "request", "a message")?;
        let request = self.json_fields(request, namespace);
        let one_way = node.get("one-way").is_some_and(|flag| match flag.value {
            Value::Boolean(one_way) => one_way,
            _ => {
                self.report.invalid(self.wrong_value(flag, "`one-way`", "a boolean"));
                false
            }
        });
        let response = if one_way && node.get("response").is_none() {
            Kind::Null.into()
        } else {
            let response = self.required(node, "response", "a message")?;
            self.json_type(response, namespace)
        };
        let errors = self.optional_array(node, "errors").iter();
        let errors = errors.map(|error| self.json_type(error, namespace)).collect();
        let properties = self.properties(node.members(), reserved::MESSAGE);
        let whole = Span { end: node.span.end, ..member.key_span };
        self.declare(Role::Message, member.key_span, whole, &[]);
        Some(Message {
            name: member.key.to_string(),
            doc: doc(node),
            properties,
            request,
            response,
            errors,
            one_way,
        })
    }

    fn optional_array<'n, 't>(&mut self, node: &'n Node<'t>, key: &str) -> &'n [Node<'t>] {
        node.get(key).and_then(|_| self.required_array(node, key, "")).unwrap_or_default()
    }
}
