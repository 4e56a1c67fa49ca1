//! JSON values with their places in the text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::mem;

use super::grammar::{Pair, Rule};
use super::{Reader, literal};
use crate::ir::{Json, Properties, Span};
use crate::text::quote;

pub(super) struct Node<'t> {
    pub(super) value: Value<'t>,
    pub(super) span: Span,
    /// How many levels of arrays and objects the value has.
    height: usize,
}

pub(super) enum Value<'t> {
    Null,
    Boolean(bool),
    Number(Cow<'t, str>),
    String(Cow<'t, str>),
    Array(Vec<Node<'t>>),
    Object(Vec<Member<'t>>),
}

/// A key of an object, or an annotation.
pub(super) struct Member<'t> {
    pub(super) key: Cow<'t, str>,
    pub(super) key_span: Span,
    pub(super) node: Node<'t>,
}

impl<'t> Node<'t> {
    fn new(value: Value<'t>, span: Span) -> Self {
        let above = |highest: Option<usize>| 1 + highest.unwrap_or(0);
        let height = match &value {
            Value::Array(items) => above(items.iter().map(|item| item.height).max()),
            Value::Object(members) => above(members.iter().map(|member| member.node.height).max()),
            _ => 0,
        };
        Self { value, span, height }
    }

    pub(super) fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn as_array(&self) -> Option<&[Self]> {
        match &self.value {
            Value::Array(items) => Some(items),
            _ => None,
        }
    }

    /// Returns the members of an object, and none for any other value.
    pub(super) fn members(&self) -> &[Member<'t>] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        find(self.members(), key)
    }

    fn to_json(&self) -> Json {
        match &self.value {
            Value::Null => Json::Null,
            Value::Boolean(value) => Json::Boolean(*value),
            Value::Number(text) => Json::Number(text.to_string()),
            Value::String(text) => Json::String(text.to_string()),
            Value::Array(items) => {
                // Loops take less stack than iterator adapters in a debug build.
                let mut array = Vec::with_capacity(items.len());
                for item in items {
                    array.push(item.to_json());
                }
                Json::Array(array)
            }
            Value::Object(members) => {
                let mut object = Vec::with_capacity(members.len());
                for member in members {
                    object.push((member.key.to_string(), member.node.to_json()));
                }
                Json::Object(object)
            }
        }
    }

    pub(super) fn describe(&self) -> &'static str {
        match self.value {
            Value::Null => "`null`",
            Value::Boolean(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
        }
    }
}

fn is_key_or_value(pair: &Pair<'_>) -> bool {
    !matches!(pair.as_rule(), Rule::comment | Rule::skipped_json)
}

pub(super) fn find<'n, 't>(members: &'n [Member<'t>], key: &str) -> Option<&'n Node<'t>> {
    members.iter().find(|member| member.key == key).map(|member| &member.node)
}

/// Takes a deep value apart level by level, where the compiler's drop would recurse.
impl Drop for Node<'_> {
    fn drop(&mut self) {
        if self.height < 32 {
            return;
        }
        let mut pending = vec![mem::replace(&mut self.value, Value::Null)];
        let take = |mut node: Self| mem::replace(&mut node.value, Value::Null);
        while let Some(value) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items.into_iter().map(take)),
                Value::Object(members) => {
                    pending.extend(members.into_iter().map(|member| take(member.node)))
                }
                _ => {}
            }
        }
    }
}

impl<'a> Reader<'a> {
    /// Converts a default or the value of a property, unless it is too deep to recurse over.
    pub(super) fn json(&mut self, node: &Node<'_>) -> Json {
        if node.height > self.max_brackets() {
            self.report_too_deep(node.span);
            return Json::Null;
        }
        node.to_json()
    }

    /// Converts the members whose keys are not `reserved`.
    pub(super) fn properties(&mut self, members: &[Member<'_>], reserved: &[&str]) -> Properties {
        let custom = members.iter().filter(|member| !reserved.contains(&&*member.key));
        custom.map(|member| (member.key.to_string(), self.json(&member.node))).collect()
    }

    pub(super) fn node(&mut self, pair: Pair<'_>) -> Node<'a> {
        let span = self.span(&pair);
        if !self.parsed_pieces.is_empty()
            && let Some(node) = self.parsed_pieces.remove(&span.start)
        {
            return node;
        }
        let value = match pair.as_rule() {
            Rule::string | Rule::line_string => Value::String(self.string_at(span)),
            Rule::object | Rule::damaged_object => Value::Object(self.object(pair)),
            Rule::list | Rule::damaged_list => Value::Array(self.list(pair)),
            _ => self.word(span),
        };
        Node::new(value, span)
    }

    fn list(&mut self, pair: Pair<'_>) -> Vec<Node<'a>> {
        let pairs = pair.into_inner();
        let mut items = Vec::with_capacity(pairs.len());
        for item in pairs.filter(is_key_or_value) {
            items.push(self.node(item));
        }
        items
    }

    fn object(&mut self, pair: Pair<'_>) -> Vec<Member<'a>> {
        let pairs = pair.into_inner();
        let mut members = Vec::with_capacity(pairs.len() / 2);
        let mut parts = pairs.filter(is_key_or_value);
        while let (Some(key), Some(value)) = (parts.next(), parts.next()) {
            let key_span = self.span(&key);
            members.push(Member {
                key: self.string_at(key_span),
                key_span,
                node: self.node(value),
            });
        }
        self.without_repeats(members)
    }

    /// Removes repeated keys. As in Java, such a key keeps its first position and its last value.
    pub(super) fn without_repeats<'t>(&mut self, members: Vec<Member<'t>>) -> Vec<Member<'t>> {
        let is_new = |index: usize| find(&members[..index], &members[index].key).is_none();
        if members.len() <= 8 && (1..members.len()).all(is_new) {
            return members;
        }
        let mut positions = HashMap::new();
        let mut unique: Vec<Member<'t>> = Vec::new();
        for member in members {
            let position = *positions.entry(member.key.clone()).or_insert(unique.len());
            if let Some(first) = unique.get_mut(position) {
                let warning =
                    self.at(member.key_span, format!("{} is given twice", quote(&member.key)));
                self.report.warn(warning.mark(self.source, first.key_span, "this one is ignored"));
                *first = member;
            } else {
                unique.push(member);
            }
        }
        unique
    }

    pub(super) fn string(&mut self, pair: &Pair<'_>) -> Cow<'a, str> {
        self.string_at(self.span(pair))
    }

    fn string_at(&mut self, span: Span) -> Cow<'a, str> {
        let text = &self.source.text[span.start + 1..span.end - 1];
        if !text.bytes().any(|byte| byte < b' ' || byte == b'\\') {
            return text.into();
        }
        let (value, flaw) = literal::unescape(text, self.is_idl);
        if let Some(flaw) = flaw {
            let [start, end] = [flaw.range.start, flaw.range.end].map(|at| span.start + 1 + at);
            let error = self.at(Span { start, end, ..span }, flaw.message);
            if flaw.java_accepts { self.report.warn(error) } else { self.report.invalid(error) }
        }
        value.into()
    }

    fn word(&mut self, span: Span) -> Value<'a> {
        let text = &self.source.text[span.start..span.end];
        match text {
            "null" => return Value::Null,
            "true" => return Value::Boolean(true),
            "false" => return Value::Boolean(false),
            _ if literal::is_json_number(text) => return Value::Number(text.into()),
            _ => {}
        }
        // JSON has no such numbers, so Java writes them as strings.
        let number = literal::java_non_finite(text)
            .map(|text| Value::String(text.into()))
            .or_else(|| Some(Value::Number(literal::java_number(text)?.into())));
        if number.is_none() || !self.is_idl {
            let error = self.at(span, format!("{} is not a JSON value", quote(text)));
            self.report.invalid(match &number {
                Some(Value::Number(number)) => error.help(format!("write {}", quote(number))),
                _ if matches!(text, "True" | "False" | "NULL" | "Null") => {
                    error.did_you_mean(Some(&text.to_lowercase()))
                }
                _ => error.help("a string or an enum symbol takes double quotes"),
            });
        }
        number.unwrap_or(Value::String(text.into()))
    }
}
