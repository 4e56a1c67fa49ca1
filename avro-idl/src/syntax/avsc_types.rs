//! The types of a JSON schema, read with a stack of tasks in place of recursion.
//!
//! A record is defined inside the first field that uses it, so no limit bounds how deep they lie.

use std::rc::Rc;

use super::value::{Node, Value};
use super::{ERROR_PLACEHOLDER, Reader, unlinked};
use crate::ir::{Definition, Field, Kind, Name, Span, Type};
use crate::names::{self, reserved};

/// Something still to do. The `Rc<str>` is the enclosing namespace.
enum Task<'n, 't> {
    /// Leaves one type.
    Type(&'n Node<'t>, Rc<str>),
    /// Leaves a field for each node that is one.
    Fields(&'n [Node<'t>], Rc<str>),
    /// Each of these takes what the tasks for the node's parts have left.
    EndOfField(&'n Node<'t>),
    EndOfUnion {
        span: Span,
        first_branch: usize,
    },
    EndOfCollection(&'n Node<'t>, fn(Box<Type>) -> Kind),
    EndOfRecord {
        node: &'n Node<'t>,
        name: (Name, Span),
        is_error: bool,
        first_field: usize,
    },
}

/// The tasks, and the results that no task has taken yet.
#[derive(Default)]
struct Stacks<'n, 't> {
    tasks: Vec<Task<'n, 't>>,
    types: Vec<Type>,
    fields: Vec<Field>,
}

impl Stacks<'_, '_> {
    fn pop_type(&mut self) -> Type {
        self.types.pop().expect("an earlier task has left a type")
    }
}

impl Reader<'_> {
    pub(super) fn json_type(&mut self, node: &Node<'_>, namespace: &str) -> Type {
        self.run(Task::Type(node, namespace.into())).pop_type()
    }

    pub(super) fn json_fields(&mut self, nodes: &[Node<'_>], namespace: &str) -> Vec<Field> {
        self.run(Task::Fields(nodes, namespace.into())).fields
    }

    fn run<'n, 't>(&mut self, first: Task<'n, 't>) -> Stacks<'n, 't> {
        let mut stacks = Stacks { tasks: vec![first], ..Stacks::default() };
        while let Some(task) = stacks.tasks.pop() {
            match task {
                Task::Type(node, namespace) => {
                    if self.begin_type(node, namespace, &mut stacks).is_none() {
                        stacks.types.push(Kind::Named(ERROR_PLACEHOLDER).into());
                    }
                }
                Task::Fields([], _) => {}
                Task::Fields([field, rest @ ..], namespace) => {
                    stacks.tasks.push(Task::Fields(rest, Rc::clone(&namespace)));
                    if !matches!(field.value, Value::Object(_)) {
                        self.report.error(self.wrong_value(field, "a field", "an object"));
                    } else if let Some(ty) = self.required(field, "type", "a field") {
                        stacks.tasks.extend([Task::EndOfField(field), Task::Type(ty, namespace)]);
                    }
                }
                Task::EndOfField(node) => {
                    let ty = stacks.pop_type();
                    stacks.fields.extend(self.json_field(node, ty));
                }
                Task::EndOfUnion { span, first_branch } => {
                    let branches = stacks.types.drain(first_branch..).collect();
                    stacks.types.push(unlinked(Kind::Union(branches), span));
                }
                Task::EndOfCollection(node, kind) => {
                    let kind = kind(Box::new(stacks.pop_type()));
                    stacks.types.push(self.with_properties(kind, node));
                }
                Task::EndOfRecord { node, name, is_error, first_field } => {
                    let fields = stacks.fields.drain(first_field..).collect();
                    let record = Some(Definition::Record { fields, is_error });
                    stacks.types.extend(self.json_define(node, name, record));
                }
            }
        }
        stacks
    }

    /// Leaves a type or the tasks that will. Gives `None` for a fault that it has reported.
    fn begin_type<'n, 't>(
        &mut self,
        node: &'n Node<'t>,
        namespace: Rc<str>,
        stacks: &mut Stacks<'n, 't>,
    ) -> Option<()> {
        match &node.value {
            Value::String(name) => {
                stacks.types.push(self.json_reference(name, node.span, &namespace));
            }
            Value::Array(branches) => {
                let first_branch = stacks.types.len();
                stacks.tasks.push(Task::EndOfUnion { span: node.span, first_branch });
                let task = |branch| Task::Type(branch, Rc::clone(&namespace));
                stacks.tasks.extend(branches.iter().rev().map(task));
            }
            Value::Object(_) => self.begin_object(node, namespace, stacks)?,
            _ => stacks.types.push(self.not_a_type(node)),
        }
        Some(())
    }

    fn begin_object<'n, 't>(
        &mut self,
        node: &'n Node<'t>,
        namespace: Rc<str>,
        stacks: &mut Stacks<'n, 't>,
    ) -> Option<()> {
        let tag = self.required(node, "type", "a schema")?;
        match tag.as_str() {
            Some(keyword @ ("record" | "error")) => {
                let name = self.json_type_name(node, keyword, &namespace)?;
                let Some(fields) = self.required_array(node, "fields", "a record") else {
                    return self.json_define(node, name, None).map(drop);
                };
                let fields = Task::Fields(fields, name.0.namespace().into());
                let (is_error, first_field) = (keyword == "error", stacks.fields.len());
                stacks
                    .tasks
                    .extend([Task::EndOfRecord { node, name, is_error, first_field }, fields]);
            }
            Some(keyword @ ("enum" | "fixed")) => {
                let name = self.json_type_name(node, keyword, &namespace)?;
                let definition =
                    if keyword == "enum" { self.json_enum(node) } else { self.json_fixed(node) };
                stacks.types.push(self.json_define(node, name, definition)?);
            }
            Some("array") => {
                let items = Task::Type(self.required(node, "items", "an array")?, namespace);
                stacks.tasks.extend([Task::EndOfCollection(node, Kind::Array), items]);
            }
            Some("map") => {
                let values = Task::Type(self.required(node, "values", "a map")?, namespace);
                stacks.tasks.extend([Task::EndOfCollection(node, Kind::Map), values]);
            }
            Some(text) => stacks.types.push(match names::primitive(text) {
                Some(kind) => self.with_properties(kind, node),
                None => self.json_wrapped_reference(node, (text, tag.span), &namespace),
            }),
            None => {
                let error = self.wrong_value(tag, "`type`", "the name of a type");
                if !matches!(tag.value, Value::Array(_) | Value::Object(_)) {
                    self.report.error(error);
                    return None;
                }
                self.report.invalid(error.help("remove the object around it"));
                stacks.tasks.push(Task::Type(tag, namespace));
            }
        }
        Some(())
    }

    fn with_properties(&mut self, kind: Kind, node: &Node<'_>) -> Type {
        let properties = self.properties(node.members(), reserved::TYPE);
        Type { properties, ..unlinked(kind, node.span) }
    }
}
