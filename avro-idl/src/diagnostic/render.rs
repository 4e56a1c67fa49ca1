//! Diagnostics as text, in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet, Title};

use super::Diagnostic;
use crate::source::{Location, Source, Span};
use crate::text::{is_unprintable, printable};

/// How many characters of a line are kept before a marker, under it, and after it.
const CONTEXT_CHARS: usize = 100;

/// A marked part of one line, copied so that a diagnostic outlives its source.
#[derive(Clone)]
pub(super) struct Excerpt {
    pub(super) span: Span,
    pub(super) location: Location,
    pub(super) end: Location,
    line: String,
    marked: std::ops::Range<usize>,
    is_clipped: bool,
    pub(super) label: String,
}

impl Excerpt {
    pub(super) fn new(source: &Source, span: Span, label: &str) -> Self {
        let text = &source.text;
        let location = source.location(span.start);
        let is_clipped = location.column - 1 > CONTEXT_CHARS;
        let kept = if is_clipped { CONTEXT_CHARS / 3 } else { location.column - 1 };
        let before = text[..span.start].char_indices().rev().take(kept).last();
        let before = &text[before.map_or(span.start, |(start, _)| start)..span.start];
        let marked = line_start(&text[span.start..span.end]);
        let after = line_start(&text[span.start + marked.len()..]);

        let mut line = String::from(if is_clipped { "..." } else { "" });
        line.extend(visible(before));
        let start = line.len();
        line.extend(visible(marked));
        let marked = start..line.len();
        line.extend(visible(after));
        if after.chars().count() == CONTEXT_CHARS {
            line.push_str("...");
        }
        let (end, label) = (source.location(span.end), printable(label).into_owned());
        Self { span, location, end, line, marked, is_clipped, label }
    }

    fn shares_line_with(&self, other: &Self) -> bool {
        let (a, b) = (&self.location, &other.location);
        (&a.file, a.line, &self.line) == (&b.file, b.line, &other.line) && !self.is_clipped
    }
}

/// Returns `text` up to the end of its first line, or as much of that as is kept.
fn line_start(text: &str) -> &str {
    let kept = text.chars().take(CONTEXT_CHARS).take_while(|&c| c != '\n');
    &text[..kept.map(char::len_utf8).sum()]
}

/// Returns one character for each of `text`, so that columns stay right.
fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| if c != '\t' && is_unprintable(c) { '\u{fffd}' } else { c })
}

pub(super) fn render(diagnostic: &Diagnostic, renderer: Renderer) -> String {
    let level = if diagnostic.is_error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(&diagnostic.message);
    let mut group = Group::with_title(diagnostic.rule.into_iter().fold(title, Title::id));
    let mut kind = AnnotationKind::Primary;
    for excerpts in diagnostic.excerpts.chunk_by(Excerpt::shares_line_with) {
        let Excerpt { location, line, .. } = &excerpts[0];
        let mut snippet =
            Snippet::source(line).line_start(location.line).path(printable(&location.file));
        for Excerpt { marked, label, .. } in excerpts {
            let label = Some(label.as_str()).filter(|label| !label.is_empty());
            snippet = snippet.annotation(kind.span(marked.clone()).label(label));
            kind = AnnotationKind::Context;
        }
        group = group.element(snippet);
    }
    let helps = diagnostic.helps.iter().map(|help| Level::HELP.message(help));
    with_true_columns(&renderer.render(&[group.elements(helps)]), &diagnostic.excerpts)
}

/// Corrects the columns in `rendered`. The renderer counts a column from the start of the excerpt,
/// which may not be that of the line.
fn with_true_columns(mut rendered: &str, excerpts: &[Excerpt]) -> String {
    let mut out = String::new();
    for Excerpt { location, line, marked, .. } in
        excerpts.iter().filter(|excerpt| excerpt.is_clipped)
    {
        let counted =
            Location { column: line[..marked.start].chars().count() + 1, ..location.clone() };
        if let Some((before, after)) = rendered.split_once(&counted.to_string()) {
            out.extend([before, &location.to_string()]);
            rendered = after;
        }
    }
    out + rendered
}
