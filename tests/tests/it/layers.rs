//! The modules of each crate form layers: a module uses only those that come before it.

use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::support::path;

/// Each crate's root file, and its top-level modules from the lowest to the highest.
const LAYERS: [(&str, &str); 8] = [
    (
        "avro-idl/src/lib.rs",
        "limits text json source logical ir diagnostic field_ids names same syntax link load \
         fingerprint format write schema compilation compiler resolve",
    ),
    (
        "avro-codegen/src/lib.rs",
        "error config ident graph builtin digest options model emit text generate collisions cargo",
    ),
    (
        "avro-derive/src/lib.rs",
        "errors warning files syntax containers derived parse generics requirement check \
         serde_mismatch own checked expand generate",
    ),
    (
        "avro-runtime/src/lib.rs",
        "error wire logical defaults describe codec datum segments traits resolver record program text \
         value json row order serde file message stream private",
    ),
    ("avro-lint/src/lib.rs", "rule config tokens fix finding file allow rules linter"),
    (
        "avro-analysis/src/lib.rs",
        "place tokens disk file workspace lookup check format navigation hover completion \
         record_defaults rename",
    ),
    ("avro-arrow/src/lib.rs", "schema options columns encode file message"),
    (
        "avro-cli/src/main.rs",
        "failure paths output io limits registry git report schema_args schemas fmt lint lsp generate evolution register container convert data",
    ),
];

#[test]
fn no_module_uses_one_above_it() {
    let mut faults = Vec::new();
    for (root, layers) in LAYERS {
        let (root, layers) = (path("..").join(root), layers.split(' ').collect::<Vec<_>>());
        let root_text = fs::read_to_string(&root).unwrap();
        let source = root.parent().unwrap();
        for entry in walkdir::WalkDir::new(source).into_iter().map(Result::unwrap) {
            let file = entry.path().strip_prefix(source).unwrap();
            let is_test = file.iter().any(|part| part == "tests" || part == "tests.rs");
            if file.extension() != Some("rs".as_ref()) || entry.path() == root || is_test {
                continue;
            }
            let module = Path::new(file.iter().next().unwrap()).file_stem().unwrap();
            let Some(own) = layers.iter().position(|layer| *layer == module) else {
                faults
                    .push(format!("{:?} is in no layer: add its module to `LAYERS`", entry.path()));
                continue;
            };
            for name in names_from_the_root(source, file) {
                let is_source =
                    |layer: &&&str| **layer == name || reexports(&root_text, layer, &name);
                let above = layers[own + 1..].iter().find(is_source);
                faults.extend(above.map(|above| format!("{:?} uses `{above}`", entry.path())));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Whether the crate's root has `name` by a `use` of `module`.
fn reexports(root: &str, module: &str, name: &str) -> bool {
    let prefix = format!("use {module}::");
    let mut lists = root.split(&prefix).skip(1).filter_map(|rest| rest.split(';').next());
    lists
        .any(|list| list.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name))
}

/// The first name of each path in `file` that starts at the crate's root. Tests are left out, and
/// so is a `pub use`, which only keeps a public path working.
fn names_from_the_root(source: &Path, file: &Path) -> Vec<String> {
    let text = fs::read_to_string(source.join(file)).unwrap();
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let depth = file.iter().count() - usize::from(file.ends_with("mod.rs"));
    let words = words(code.parse().unwrap());
    let mut names = Vec::new();
    for start in [vec!["crate", ":", ":"], ["super", ":", ":"].repeat(depth)] {
        for at in (0..words.len()).filter(|&at| words[at..].iter().take(start.len()).eq(&start)) {
            if !words[..at].ends_with(&["pub".into(), "use".into()]) {
                names.extend(first_names(&words[at + start.len()..]));
            }
        }
    }
    names
}

/// The `a` of `a::b`, or the `a` and `c` of `{a::b, c}`.
fn first_names(words: &[String]) -> Vec<String> {
    let (mut names, mut depth, mut previous) = (Vec::new(), 0, "{");
    for word in words {
        match &**word {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ if depth <= 1 && matches!(previous, "{" | ",") => names.push(word.clone()),
            _ => {}
        }
        if depth == 0 {
            break;
        }
        previous = word;
    }
    names
}

/// The tokens as text. Of brackets, only braces are kept.
fn words(tokens: TokenStream) -> Vec<String> {
    let of_token = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            [vec!["{".into()], words(group.stream()), vec!["}".into()]].concat()
        }
        TokenTree::Group(group) => words(group.stream()),
        token => vec![token.to_string()],
    };
    tokens.into_iter().flat_map(of_token).collect()
}
