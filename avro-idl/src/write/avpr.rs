//! Protocols as JSON.

use super::avsc::{Step, Style, Writer};
use crate::ir::{Message, Protocol, Table};

pub(crate) fn protocol_json(table: &Table, protocol: &Protocol) -> String {
    let namespace = protocol.name.namespace();
    let mut writer = Writer::new(table, Style::SelfContained);
    writer.out.push('{');
    writer.member("protocol", protocol.name.simple());
    if !namespace.is_empty() {
        writer.member("namespace", namespace);
    }
    writer.doc(protocol.doc.as_deref());
    writer.properties(&protocol.properties);
    writer.open_array("types");
    for named in &table.named {
        if !writer.defined.contains(named.name.full()) {
            writer.comma();
            writer.write(Step::Definition(named, namespace));
        }
    }
    writer.out.push_str(r#"],"messages":{"#);
    for message in &protocol.messages {
        writer.message(message, namespace);
    }
    writer.out + "}}"
}

impl<'a> Writer<'a> {
    fn message(&mut self, message: &'a Message, namespace: &'a str) {
        self.key(&message.name);
        self.out.push('{');
        self.doc(message.doc.as_deref());
        self.properties(&message.properties);
        self.open_array("request");
        self.write(Step::Fields(&message.request, namespace));
        self.key("response");
        self.write(Step::Type(&message.response, namespace));
        if !message.errors.is_empty() {
            self.open_array("errors");
            self.write(Step::Branches(&message.errors, namespace));
        }
        if message.one_way {
            self.out.push_str(r#","one-way":true"#);
        }
        self.out.push('}');
    }
}
