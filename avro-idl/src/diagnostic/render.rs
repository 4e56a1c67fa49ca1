//! Diagnostics as text, in the style of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::text::is_unprintable;
use super::{Diagnostic, printable};
use crate::source::{Location, Source, Span};

/// How many characters of a line are kept before a marker, under it, and after it.
const CONTEXT_CHARS: usize = 100;

/// A marked part of one line, copied so that a diagnostic outlives its source.
#[derive(Clone)]
pub(super) struct Excerpt {
    pub(super) location: Location,
    line: String,
    marked: std::ops::Range<usize>,
    is_clipped: bool,
    label: String,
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
        Self { location, line, marked, is_clipped, label: printable(label).into_owned() }
    }
}

/// `text` up to the end of its first line, or as much of that as is kept.
fn line_start(text: &str) -> &str {
    let kept = text.chars().take(CONTEXT_CHARS).take_while(|&c| c != '\n');
    &text[..kept.map(char::len_utf8).sum()]
}

/// One character for each of `text`, so that columns stay right.
fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|c| if c != '\t' && is_unprintable(c) { '\u{fffd}' } else { c })
}

pub(super) fn render(diagnostic: &Diagnostic, renderer: Renderer) -> String {
    let level = if diagnostic.is_error { Level::ERROR } else { Level::WARNING };
    let mut group = Group::with_title(level.primary_title(&diagnostic.message));
    for (index, excerpt) in diagnostic.excerpts.iter().enumerate() {
        let Location { file, line, column } = &excerpt.location;
        let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
        let label = Some(excerpt.label.as_str()).filter(|label| !label.is_empty());
        let snippet = Snippet::source(&excerpt.line)
            .line_start(*line)
            .annotation(kind.span(excerpt.marked.clone()).label(label));
        group = if excerpt.is_clipped {
            // The renderer would count the column from the start of the excerpt.
            let origin = Origin::path(printable(file)).line(*line).char_column(*column);
            group.element(origin).element(snippet)
        } else {
            group.element(snippet.path(printable(file)))
        };
    }
    let helps = diagnostic.helps.iter().map(|help| Level::HELP.message(help));
    renderer.render(&[group.elements(helps)])
}
