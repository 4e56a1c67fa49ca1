//! The margin of a comment that has several lines.

use super::layout::SpacedComment;
use crate::syntax::docs;

/// Returns the text of a comment that starts a line, with its later lines moved to `indentation`.
pub(super) fn reindent(comment: &SpacedComment<'_>, indentation: &str) -> String {
    let text = comment.text.trim_ascii_end();
    // The margin can be a part of a doc, and so of the schema.
    let keeps_doc = |moved: &String| !comment.is_doc || docs::text_of(moved) == docs::text_of(text);
    let old_indentation = comment.space_before.rsplit('\n').next().unwrap_or_default();
    let has_stars = text.split('\n').skip(1).all(|line| line.trim_ascii_start().starts_with('*'));
    let moved = map_later_lines(text, |line| match line.trim_ascii_start() {
        "" => Some(line.to_owned()),
        starred if has_stars => Some(format!("{indentation} {starred}")),
        _ => Some(format!("{indentation}{}", line.strip_prefix(old_indentation)?)),
    });
    moved.filter(keeps_doc).unwrap_or_else(|| text.to_owned())
}

fn map_later_lines(text: &str, map: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut lines = text.split('\n');
    let first = lines.next()?.to_owned();
    lines.try_fold(first, |text, line| Some(text + "\n" + &map(line)?))
}
