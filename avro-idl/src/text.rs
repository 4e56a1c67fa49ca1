//! Text from a schema, made fit for a message.

use std::borrow::Cow;

/// How many characters of a name or a value a message repeats.
const QUOTED_CHARS: usize = 100;

/// Returns whether a terminal or an editor would act on `c` rather than show it.
#[inline]
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns `text` with its control and bidirectional formatting characters escaped.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut out = String::new();
    for c in text.chars() {
        if is_unprintable(c) { out.extend(c.escape_default()) } else { out.push(c) }
    }
    out.into()
}

/// Returns a name, cut short if it is longer than any that a person would write.
pub fn clip(name: &str) -> Cow<'_, str> {
    cut(name, 2 * QUOTED_CHARS)
}

/// Returns a name from a schema that may be anyone's: short, and with no control characters.
pub(crate) fn printable_name(name: &str) -> String {
    printable(&clip(name)).into_owned()
}

/// Returns `text` in backticks, cut short if it is long.
pub fn quote(text: &str) -> String {
    format!("`{}`", cut(text, QUOTED_CHARS))
}

fn cut(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// Returns the first few of `names`, quoted.
pub(crate) fn quote_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 8;
    let more = names.len().saturating_sub(SHOWN);
    let list = names.take(SHOWN).map(quote).collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}

/// Returns the candidate that `name` is most likely a misspelling of, if any is near.
pub fn suggest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > 2 * QUOTED_CHARS {
        return None;
    }
    let name = name.to_lowercase();
    // A long namespace must not make every two names in it look alike.
    let reach = name.rsplit('.').next().map_or(0, |simple| simple.chars().count()).max(3) / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= reach)
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= reach)
        .min()
        .map(|(_, candidate)| candidate)
}
