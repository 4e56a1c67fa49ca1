//! The analysis, through its public interface. In a text, `|` marks the cursor.

mod completion;
mod damage;
mod navigation;
mod problems;
mod rename;

use std::fs;
use std::path::PathBuf;

use avro_analysis::{Edit, Place, Workspace};
use tempfile::TempDir;

/// Files on the disk. The one with the cursor is open.
struct Project {
    dir: TempDir,
    workspace: Workspace,
    path: PathBuf,
    offset: usize,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let (mut workspace, mut cursor) = (Workspace::default(), Default::default());
        for (name, text) in files {
            let path = dir.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text.replace('|', "")).unwrap();
            if let Some(offset) = text.find('|') {
                workspace.open(&path, &text.replace('|', ""));
                cursor = (path, offset);
            }
        }
        workspace.set_folders(vec![dir.path().to_owned()]);
        let (path, offset) = cursor;
        Self { dir, workspace, path, offset }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    fn text(&self, name: &str) -> &str {
        self.workspace.text(&self.path(name)).unwrap().as_str()
    }

    /// Returns the file's name and the text at a place.
    fn show(&self, place: &Place) -> String {
        let name = place.path.strip_prefix(self.dir.path()).unwrap().to_str().unwrap();
        format!("{}: {}", name.replace('\\', "/"), &self.text(name)[place.range.clone()])
    }

    fn messages(&self, name: &str) -> Vec<String> {
        self.workspace.problems(&self.path(name)).into_iter().map(|it| it.message).collect()
    }
}

fn apply(text: &str, edits: &[Edit]) -> String {
    assert!(edits.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start), "{edits:?}");
    let mut text = text.to_owned();
    edits.iter().rev().for_each(|edit| text.replace_range(edit.range.clone(), &edit.text));
    text
}
