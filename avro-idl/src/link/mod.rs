//! From the documents of a compilation to one valid [`Table`].

mod check;
mod default;
mod literal;
mod names;
mod nesting;
mod redefinition;

use std::collections::{HashMap, HashSet};

use crate::diagnostic::Report;
use crate::ir::{Definition, Kind, Message, Name, Named, NamedId, Source, Span, Table, Type};
pub(crate) use nesting::mark_empty;

use crate::limits::Limits;
use crate::syntax::Uses;

/// Everything that was read, not yet linked.
#[derive(Default)]
pub(crate) struct Unlinked {
    pub(crate) sources: Vec<Source>,
    /// With a name as often as it is defined.
    pub(crate) definitions: Vec<Named>,
    pub(crate) uses: Uses,
    /// The sources with an import that failed.
    pub(crate) incomplete: HashSet<usize>,
}

/// Links `unlinked`, and in place the types that lie outside its definitions.
///
/// The result is valid only if `report` gets no error.
pub(crate) fn link(
    unlinked: Unlinked,
    mut roots: Vec<&mut Type>,
    mut messages: Vec<&mut Message>,
    limits: &Limits,
    report: &mut Report,
) -> Table {
    let Unlinked { sources, definitions, uses, incomplete } = unlinked;
    let mut table = Table { named: Vec::new(), sources };
    let mut ids = HashMap::with_capacity(definitions.len());
    let mut repeats = Vec::new();
    for named in definitions {
        let id = *ids.entry(named.name.full().to_owned()).or_insert(NamedId(table.named.len()));
        if id.0 == table.named.len() { table.named.push(named) } else { repeats.push((id, named)) }
    }

    let unknown = NamedId(table.named.len());
    let targets =
        Targets { ids: names::resolve(&table, &ids, &uses, &incomplete, report), unknown };
    let all_named = table.named.iter_mut().chain(repeats.iter_mut().map(|(_, named)| named));
    all_named.for_each(|named| targets.bind_named(named));
    roots.iter_mut().for_each(|ty| targets.bind(ty));
    messages.iter_mut().for_each(|message| targets.bind_message(message));
    table.named.push(unknown_placeholder());

    redefinition::check(&table, &repeats, report);
    let mut checker = check::Checker { table: &table, unknown, report };
    table.named.iter().for_each(|named| checker.named(named));
    roots.iter().for_each(|ty| checker.ty(ty));
    messages.iter().for_each(|message| checker.message(message));

    let outer = roots.iter().map(|ty| &**ty).chain(messages.iter().flat_map(|message| {
        message.request.iter().map(|field| &field.ty).chain([&message.response])
    }));
    nesting::measure(&mut table, outer, limits, report);

    let parameters = messages.iter_mut().flat_map(|message| &mut message.request);
    default::assign(&mut table, parameters.collect(), unknown, &uses.default_spans, limits, report);
    table.named.pop();
    table
}

/// Returns what references to unknown types point to, so that the other checks can still run.
fn unknown_placeholder() -> Named {
    Named {
        name: Name::new("?", ""),
        definition: Definition::Fixed { size: 1 },
        doc: None,
        aliases: Vec::new(),
        logical: None,
        properties: Vec::new(),
        is_empty: false,
        span: Span::default(),
    }
}

/// The definition that each reference means.
struct Targets {
    ids: Vec<Option<NamedId>>,
    unknown: NamedId,
}

impl Targets {
    /// Points references at their definitions, and fills in logical types.
    fn bind(&self, ty: &mut Type) {
        ty.logical = ty.spelt_logical();
        match &mut ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => self.bind(inner),
            Kind::Union(branches) => branches.iter_mut().for_each(|branch| self.bind(branch)),
            Kind::Named(id) => *id = self.ids.get(id.0).copied().flatten().unwrap_or(self.unknown),
            _ => {}
        }
    }

    fn bind_named(&self, named: &mut Named) {
        named.logical = named.spelt_logical();
        named.fields_mut().iter_mut().for_each(|field| self.bind(&mut field.ty));
    }

    fn bind_message(&self, message: &mut Message) {
        let parameters = message.request.iter_mut().map(|field| &mut field.ty);
        parameters
            .chain([&mut message.response])
            .chain(&mut message.errors)
            .for_each(|ty| self.bind(ty));
    }
}
