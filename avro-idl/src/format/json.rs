//! The layout of JSON. It goes by the tokens with no recursion, since a schema may be of any depth.

use super::layout::{Layout, Separator};

/// The keys whose values have an item on each line, even if they would fit on one.
const ONE_ON_EACH_LINE: [&str; 3] = [r#""fields""#, r#""types""#, r#""messages""#];

/// Lays out a schema or a protocol.
pub(super) fn file(out: &mut Layout<'_>) {
    lay_out(out, true);
}

/// Lays out a default, or the value of an annotation.
pub(super) fn value(out: &mut Layout<'_>) {
    lay_out(out, false);
}

fn lay_out(out: &mut Layout<'_>, is_file: bool) {
    let (mut depth, mut key) = (0_usize, "");
    loop {
        let token = out.peek();
        match token {
            "{" | "[" => {
                let is_broken = (depth == 0 && token == "{") || ONE_ON_EACH_LINE.contains(&key);
                out.open(Separator::NothingOrLine, is_file && is_broken);
                depth += 1;
            }
            "}" | "]" => {
                out.close(Separator::NothingOrLine);
                depth -= 1;
            }
            _ => out.token(),
        }
        match token {
            _ if depth == 0 => return,
            "," => out.gap(Separator::SpaceOrLine),
            ":" => out.gap(Separator::Space),
            _ => {}
        }
        if token != ":" {
            key = token;
        }
    }
}
