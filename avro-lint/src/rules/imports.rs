//! The rule about imports that nothing needs.

use std::collections::{HashMap, HashSet};

use avro_idl::ir::Span;
use avro_idl::{Compilation, Mentions, quote};

use crate::file::{File, Found, Owner};
use crate::fix::{Edit, Fix};
use crate::rule::Rule;

/// Returns the paths of the imports that could go.
///
/// An import brings all that its file imports, and what it brings is seen by every file. So it is
/// also needed if it leads to a message, or to a type that some file uses with no import of its own.
pub(crate) fn unused(compilation: &Compilation) -> HashSet<Span> {
    let Mentions { imports, definitions, references, sources_with_messages } =
        compilation.mentions();
    let edges: HashSet<_> = imports.iter().map(|&(path, target)| (path.source, target)).collect();
    let in_graph: HashSet<_> = edges.iter().flat_map(|&(from, to)| [from, to]).collect();
    let (mut definers, mut importers) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    definitions.iter().for_each(|(span, name)| definers.entry(name).or_default().push(span.source));
    edges.iter().for_each(|&(from, to)| importers.entry(to).or_default().push(from));
    let defined: HashSet<_> = definitions.iter().map(|(span, name)| (span.source, name)).collect();

    let mut used = HashSet::new();
    let mut pending: Vec<_> = sources_with_messages.iter().copied().collect();
    let mut seen = HashSet::new();
    for (span, name) in references {
        let user = span.source;
        if !in_graph.contains(&user)
            || defined.contains(&(user, name))
            || !seen.insert((user, name))
        {
            continue;
        }
        let sources = definers.get(name).map_or(&[][..], Vec::as_slice);
        let direct: Vec<_> =
            sources.iter().map(|&to| (user, to)).filter(|edge| edges.contains(edge)).collect();
        if direct.is_empty() {
            pending.extend(sources);
        }
        used.extend(direct);
    }
    let mut needed = HashSet::new();
    while let Some(source) = pending.pop() {
        if needed.insert(source) {
            pending.extend(importers.get(&source).into_iter().flatten());
        }
    }

    // A file that has nothing of its own is there to gather others.
    let has_own: HashSet<_> =
        definitions.iter().chain(references).map(|(span, _)| span.source).collect();
    let is_unused = |&&(path, target): &&(Span, usize)| {
        has_own.contains(&path.source)
            && !used.contains(&(path.source, target))
            && !needed.contains(&target)
    };
    imports.iter().filter(is_unused).map(|&(path, _)| path).collect()
}

pub(crate) fn report<'a>(file: &File<'a>, unused: &HashSet<Span>) -> Found<'a> {
    let finding = |&path: &Span| {
        let written = &file.text[path.start + 1..path.end - 1];
        let message = format!("nothing from {} is used", quote(written));
        let fix = removal(file, path).map(|edit| Fix::new("Remove the import", [edit]));
        let finding = file.finding(Rule::UnusedImport, path, message).help("remove the import");
        (Owner { other: Some(path.start), ..Owner::default() }, finding.fix(fix))
    };
    file.imports.iter().filter(|path| unused.contains(path)).map(finding).collect()
}

/// Removes `import KIND "path";`, and its line if it has that to itself.
fn removal(file: &File<'_>, path: Span) -> Option<Edit> {
    let start = file.tokens.before(file.tokens.before(path.start)?.start)?.start;
    let end = file.tokens.after(path.end)?.end;
    let line = file.indentation(start).filter(|_| file.text[end..].starts_with('\n'));
    Some(Edit::replace(
        line.map_or(start..end, |indentation| start - indentation.len()..end + 1),
        "",
    ))
}
