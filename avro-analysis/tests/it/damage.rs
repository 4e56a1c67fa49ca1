//! Every question, at every stage of typing and on real schemas.

use std::path::{Path, PathBuf};

use avro_analysis::Workspace;

use crate::apply;

/// Asks everything, and checks that each answer fits the text.
fn ask_everything(workspace: &Workspace, path: &Path, offset: usize) {
    let text = workspace.text(path).unwrap().as_str();
    let fits = |range: &std::ops::Range<usize>| text.get(range.clone()).is_some();
    for problem in workspace.problems(path) {
        assert!(fits(&problem.range), "{text}");
        assert!(
            problem.fixes.iter().flat_map(|fix| &fix.edits).all(|it| fits(&it.range)),
            "{text}"
        );
    }
    let outline = workspace.outline(path);
    for symbol in &outline {
        let outer = symbol.parent.map_or(0..text.len(), |parent| outline[parent].range.clone());
        let (whole, name) = (&symbol.range, &symbol.place.range);
        let bounds = [outer.start, whole.start, name.start, name.end, whole.end, outer.end];
        assert!(bounds.is_sorted() && fits(whole) && fits(name), "{text}: {symbol:?}");
    }
    for completion in workspace.completions(path, offset) {
        let range = completion.edit.range;
        assert!(fits(&range) && range.start <= offset && offset <= range.end, "{text}");
    }
    assert!(workspace.hover(path, offset).is_none_or(|hover| fits(&hover.range)), "{text}");
    if let Some(edits) = workspace.rename(path, offset, "z").unwrap_or_default().get(path) {
        assert_ne!(apply(text, edits), text);
    }
}

#[test]
fn no_prefix_or_gap_in_a_text_gets_an_answer_that_does_not_fit() {
    let idl = "/** é */ @a({\"b\": [1, \"\\é\"]}) protocol P {\n record É { map<É?> @aliases([\"x\"]) é = {};\n \
               int b; } // c\n enum E { A, B } = A; fixed F(1); void f(E a = \"A\") throws É; }";
    let json = "{\"type\": \"record\", /* é */ \"name\": \"é\",\n\"fields\": [{\"name\": \"a\\u00e9\", \"type\": \
                [\"é\", {\"type\": \"enum\", \"name\": \"E\", \"symbols\": [\"A\"]}], \"default\": \"A\"}]}";
    for (path, text) in [("absent/a.avdl", idl), ("absent/a.avsc", json)] {
        let (mut workspace, path) = (Workspace::default(), Path::new(path));
        for (at, c) in text.char_indices() {
            for rest in ["", &text[at + c.len_utf8()..], &text[at..]] {
                workspace.open(path, &[&text[..at], rest].concat());
                ask_everything(&workspace, path, at);
            }
        }
    }
}

#[test]
#[ignore = "needs AVRO_CORPUS"]
fn renaming_in_the_corpus_breaks_no_file() {
    let corpus =
        PathBuf::from(std::env::var_os("AVRO_CORPUS").expect("AVRO_CORPUS names the corpus"));
    let mut workspace = Workspace::default();
    workspace.set_folders(vec![corpus.join("schemas"), corpus.join("idl")]);
    let files: Vec<_> = std::iter::from_fn(|| workspace.check_next()).collect();
    let mut renames = 0;
    for (path, _) in files.iter().filter(|(_, problems)| problems.is_empty()) {
        // The first is mostly a type, and the last a field.
        let outline = workspace.outline(path);
        for symbol in outline.first().into_iter().chain(outline.last()) {
            let offset = symbol.place.range.start;
            ask_everything(&workspace, path, offset);
            let Ok(edits) = workspace.rename(path, offset, "Renamed") else { continue };
            for (path, edits) in &edits {
                let text = apply(workspace.text(path).unwrap().as_str(), edits);
                workspace.open(path, &text);
            }
            // Where an identical copy of the record is left as it was, the two now conflict.
            let errors = workspace.problems(path).into_iter().filter(|it| it.is_error);
            let errors: Vec<_> =
                errors.filter(|it| !it.message.contains("two different")).collect();
            assert_eq!(errors, [], "{path:?}: {symbol:?}");
            edits.keys().for_each(|path| workspace.close(path));
            renames += 1;
        }
    }
    println!("{} files, {renames} renames", files.len());
    assert!(renames > 400);
}
