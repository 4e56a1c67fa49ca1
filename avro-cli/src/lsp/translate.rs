//! The analysis's answers in the protocol's types.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use avro_analysis::{Completion, Edit, Hover, Kind, Place, Problem, Symbol, Workspace};
use gen_lsp_types as lsp;

use super::lines::Lines;

/// Symbols nest no deeper, since editors and JSON libraries recurse over them.
const MAX_SYMBOL_DEPTH: usize = 32;

/// A file that the editor has open.
pub(super) struct Document {
    /// As the editor spells it.
    pub(super) uri: lsp::Uri,
    pub(super) version: i32,
}

/// Returns the path of a document. One that is no file, such as `untitled:1`, goes by its URI.
pub(super) fn path(uri: &lsp::Uri) -> PathBuf {
    let file = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
    file.unwrap_or_else(|| uri.as_str().into())
}

/// Translates the parts of one answer, and indexes the lines of each file only once.
pub(super) struct Translator<'a> {
    workspace: &'a Workspace,
    documents: &'a HashMap<PathBuf, Document>,
    lines: RefCell<HashMap<PathBuf, Rc<Lines<'a>>>>,
}

impl<'a> Translator<'a> {
    pub(super) fn new(workspace: &'a Workspace, documents: &'a HashMap<PathBuf, Document>) -> Self {
        Self { workspace, documents, lines: RefCell::default() }
    }

    pub(super) fn lines(&self, path: &Path) -> Option<Rc<Lines<'a>>> {
        let text = self.workspace.text(path)?;
        let mut all = self.lines.borrow_mut();
        Some(Rc::clone(all.entry(path.to_owned()).or_insert_with(|| Lines::new(text).into())))
    }

    pub(super) fn uri(&self, path: &Path) -> Option<lsp::Uri> {
        let open = self.documents.get(path).map(|document| document.uri.clone());
        open.or_else(|| lsp::Uri::from_file_path(path).ok())
    }

    /// Returns the file and the offset of a position.
    pub(super) fn cursor(&self, at: &lsp::TextDocumentPositionParams) -> Option<(PathBuf, usize)> {
        let path = path(&at.text_document.uri);
        let offset = self.lines(&path)?.offset(at.position);
        Some((path, offset))
    }

    pub(super) fn location(&self, Place { path, range }: &Place) -> Option<lsp::Location> {
        Some(lsp::Location { uri: self.uri(path)?, range: self.lines(path)?.range(range) })
    }

    pub(super) fn workspace_edit<'e>(
        &self,
        files: impl IntoIterator<Item = (&'e PathBuf, &'e Vec<Edit>)>,
    ) -> Option<lsp::WorkspaceEdit> {
        let changes = files.into_iter().map(|(path, edits)| {
            let lines = self.lines(path)?;
            Some((self.uri(path)?, edits.iter().map(|edit| lines.edit(edit)).collect()))
        });
        Some(lsp::WorkspaceEdit {
            changes: Some(changes.collect::<Option<_>>()?),
            ..Default::default()
        })
    }

    pub(super) fn diagnostic(&self, path: &Path, problem: &Problem) -> Option<lsp::Diagnostic> {
        use lsp::DiagnosticSeverity::{Error, Warning};
        let related = problem.related.iter().filter_map(|(place, label)| {
            let location = self.location(place)?;
            Some(lsp::DiagnosticRelatedInformation { location, message: label.clone() })
        });
        let message =
            problem.notes.iter().fold(problem.message.clone(), |all, note| all + "\n" + note);
        Some(lsp::Diagnostic {
            range: self.lines(path)?.range(&problem.range),
            severity: Some(if problem.is_error { Error } else { Warning }),
            code: problem.rule.map(|rule| lsp::Code::String(rule.to_owned())),
            source: Some("avroc".to_owned()),
            message: lsp::Message::String(message),
            related_information: (!problem.related.is_empty()).then(|| related.collect()),
            ..Default::default()
        })
    }

    #[expect(deprecated, reason = "the type has no `Default` to fill in its old field")]
    pub(super) fn flat_symbol(
        &self,
        symbol: &Symbol,
        container: &str,
    ) -> Option<lsp::SymbolInformation> {
        Some(lsp::SymbolInformation {
            deprecated: None,
            location: self.location(&symbol.place)?,
            base_symbol_information: lsp::BaseSymbolInformation {
                name: shown_name(symbol),
                kind: symbol_kind(symbol.kind),
                tags: None,
                container_name: (!container.is_empty()).then(|| container.to_owned()),
            },
        })
    }
}

#[expect(deprecated, reason = "the type has no `Default` to fill in its old field")]
pub(super) fn nested_symbols(lines: &Lines<'_>, outline: &[Symbol]) -> Vec<lsp::DocumentSymbol> {
    // Each symbol's parent and depth. One that would lie too deep starts again at the top.
    let mut places: Vec<(Option<usize>, usize)> = Vec::new();
    for symbol in outline {
        let parent = symbol.parent.filter(|&parent| places[parent].1 < MAX_SYMBOL_DEPTH);
        places.push((parent, parent.map_or(0, |parent| places[parent].1 + 1)));
    }
    // From the end, so that the children of each symbol are whole when its turn comes.
    let mut children = HashMap::<Option<usize>, Vec<lsp::DocumentSymbol>>::new();
    let reversed = |symbols: Vec<_>| symbols.into_iter().rev().collect();
    for (index, symbol) in outline.iter().enumerate().rev() {
        let nested = lsp::DocumentSymbol {
            name: shown_name(symbol),
            detail: (!symbol.detail.is_empty()).then(|| symbol.detail.clone()),
            kind: symbol_kind(symbol.kind),
            tags: None,
            deprecated: None,
            range: lines.range(&symbol.range),
            selection_range: lines.range(&symbol.place.range),
            children: children.remove(&Some(index)).map(reversed),
        };
        children.entry(places[index].0).or_default().push(nested);
    }
    children.remove(&None).map(reversed).unwrap_or_default()
}

/// The protocol forbids a name that is blank, as one is while it is being typed.
fn shown_name(symbol: &Symbol) -> String {
    if symbol.name.trim().is_empty() { "\"\"".to_owned() } else { symbol.name.clone() }
}

fn symbol_kind(kind: Kind) -> lsp::SymbolKind {
    match kind {
        Kind::Protocol => lsp::SymbolKind::Interface,
        Kind::Message => lsp::SymbolKind::Method,
        Kind::Record => lsp::SymbolKind::Struct,
        Kind::Enum => lsp::SymbolKind::Enum,
        Kind::Field => lsp::SymbolKind::Field,
        Kind::Symbol => lsp::SymbolKind::EnumMember,
        _ => lsp::SymbolKind::Class,
    }
}

pub(super) fn completion(lines: &Lines<'_>, completion: Completion) -> lsp::CompletionItem {
    let kind = match completion.kind {
        Kind::Record => lsp::CompletionItemKind::Struct,
        Kind::Enum => lsp::CompletionItemKind::Enum,
        Kind::Symbol => lsp::CompletionItemKind::EnumMember,
        Kind::Keyword => lsp::CompletionItemKind::Keyword,
        Kind::File => lsp::CompletionItemKind::File,
        _ => lsp::CompletionItemKind::Class,
    };
    lsp::CompletionItem {
        text_edit: Some(lines.edit(&completion.edit).into()),
        label: completion.label,
        filter_text: Some(completion.filter),
        kind: Some(kind),
        documentation: completion.doc.map(lsp::Documentation::String),
        ..Default::default()
    }
}

pub(super) fn hover(lines: &Lines<'_>, hover: &Hover, as_markdown: bool) -> lsp::Hover {
    let doc = hover.doc.as_deref().unwrap_or_default();
    let (kind, text) = if as_markdown {
        let longest_run = hover.code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest_run.max(2) + 1);
        let (code, doc) = (&hover.code, escape_markdown(doc));
        (lsp::MarkupKind::Markdown, format!("{fence}avdl\n{code}\n{fence}\n\n{doc}"))
    } else {
        (lsp::MarkupKind::PlainText, format!("{}\n\n{doc}", hover.code))
    };
    let contents = lsp::MarkupContent { kind, value: text.trim_end().to_owned() };
    lsp::Hover { contents: contents.into(), range: Some(lines.range(&hover.range)) }
}

/// A doc is plain text, which must not become a link, an image or HTML.
fn escape_markdown(text: &str) -> String {
    let escape = |c| "\\`*_[]<>#&~|".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}
