//! Formatting, as edits of only the lines that change, so that the cursor stays where it is.

use std::path::Path;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

use crate::place::Edit;
use crate::workspace::Workspace;

/// After this long, the search for the fewest edits gives way to larger ones.
const DIFF_TIME: Duration = Duration::from_millis(100);

impl Workspace {
    /// Returns the edits that format a file as `avroc fmt` does. There are none for a file with a
    /// syntax error.
    pub fn format(&self, path: &Path) -> Vec<Edit> {
        let Some(old) = self.text(path).map(|text| text.as_str()) else { return Vec::new() };
        let Ok(new) = avro_idl::format(&path.to_string_lossy(), old, &self.limits) else {
            return Vec::new();
        };
        let (old_starts, new_starts) = (line_starts(old), line_starts(&new));
        let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old, &new);
        let (mut edits, mut old_line, mut new_line) = (Vec::new(), 0, 0);
        for change in diff.ops() {
            let (old_end, new_end) =
                (old_line + change.old_range().len(), new_line + change.new_range().len());
            if change.tag() != DiffTag::Equal {
                let text = new[new_starts[new_line]..new_starts[new_end]].to_owned();
                edits.push(Edit { range: old_starts[old_line]..old_starts[old_end], text });
            }
            (old_line, new_line) = (old_end, new_end);
        }
        edits
    }
}

/// Returns where each line starts, and then where the text ends.
fn line_starts(text: &str) -> Vec<usize> {
    let later = text.match_indices('\n').map(|(at, _)| at + 1);
    std::iter::once(0).chain(later).chain([text.len()]).collect()
}
