//! `--against git:REF`, on real repositories.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::{Run, command, expect, write_files};

const ORDER: &str = "import idl \"../common/money.idl\"; record Order { Money total; }";

#[track_caller]
fn git(dir: &Path, line: &str) {
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ]);
    // The tests may be run by a hook of another repository.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    Run::of(git.args(line.split(' ')).current_dir(dir)).bytes();
}

fn commit(dir: &Path, files: &[(&str, &str)]) {
    write_files(dir, files);
    for line in ["init -q", "add -A", "commit -q -m Schemas"] {
        git(dir, line);
    }
}

fn repository() -> TempDir {
    let dir = tempfile::tempdir().unwrap();
    commit(
        dir.path(),
        &[
            ("common/money.idl", "record Money { long cents; }"),
            ("schemas/order.avdl", ORDER),
            ("schemas/a b/üser.avsc", r#"{"type": "record", "name": "User", "fields": []}"#),
            ("schemas/.hidden/junk.avdl", "junk"),
            ("schemas-old/junk.avdl", "junk"),
        ],
    );
    dir
}

#[test]
fn imports_come_from_the_commit() {
    let dir = repository();
    let root = dir.path();
    expect(root, "compat --against git:HEAD schemas", 0, "backward compatible\n");
    write_files(root, &[("common/money.idl", "record Money { int cents; }")]);
    let absolute = format!("compat --against git:HEAD {}", root.join("schemas").display());
    for (folder, line, status, part) in [
        ("", "compat --against git:HEAD schemas", 1, "HEAD:common/money.idl:1:16"),
        ("", "compat --against git:HEAD schemas/order.avdl", 1, "Order.total.cents"),
        ("schemas", "compat --against git:HEAD .", 1, "Money.cents"),
        ("common", "compat --against git:HEAD ../schemas/order.avdl", 1, "Order.total.cents"),
        ("..", &absolute, 1, "Money.cents"),
        ("", "compat --mode forward --against git:HEAD schemas", 0, "forward compatible"),
        (
            "",
            "diff --against git::/Schemas schemas",
            0,
            "Money.cents: the type changed from `long` to `int`",
        ),
        ("", "compat --against git:HEAD --allow Money.cents schemas", 0, "this break is allowed"),
        ("", "compat --against git:HEAD --allow Money schemas", 1, "no break at `Money`"),
    ] {
        expect(&root.join(folder), line, status, part);
    }
    commit(root, &[]);
    expect(root, "compat --against git:HEAD schemas", 0, "backward compatible");
    expect(
        root,
        "compat --against git:HEAD --against git:HEAD^1 schemas",
        1,
        "HEAD^1:common/money.idl",
    );

    // Git sets this for a hook.
    let mut in_hook = command(&["compat", "--against", "git:HEAD^1", "schemas"], "");
    Run::of(in_hook.current_dir(root).env("GIT_DIR", ".git")).assert_fails(1, "a breaking change");
}

#[test]
fn a_new_file_is_compatible_and_a_deleted_one_is_not() {
    let dir = repository();
    let root = dir.path();
    write_files(root, &[("schemas/new.avdl", "record New {}"), ("fresh/a.avdl", "record A {}")]);
    fs::rename(root.join("schemas/a b"), root.join("schemas/moved")).unwrap();
    expect(root, "compat --against git:HEAD schemas", 0, "backward compatible\n");
    expect(root, "compat --against git:HEAD schemas/new.avdl", 0, "is new since `HEAD`");
    expect(root, "compat --against git:HEAD --type A fresh", 0, "is new since `HEAD`");
    expect(root, "diff --against git:HEAD fresh", 0, "the record `A` was added");

    fs::remove_file(root.join("schemas/order.avdl")).unwrap();
    expect(root, "compat --against git:HEAD schemas", 1, "nothing that stands for record `Order`");
    expect(
        root,
        "compat --against git:HEAD schemas/order.avdl",
        1,
        "has been deleted since `HEAD`",
    );
    expect(root, "compat --against git:HEAD --allow Order schemas", 0, "1 warning");
    fs::remove_dir_all(root.join("schemas")).unwrap();
    expect(root, "compat --against git:HEAD schemas", 1, "2 breaks");
}

#[test]
fn what_cannot_be_compared_does_not_pass() {
    let (dir, outside) = (repository(), tempfile::tempdir().unwrap());
    write_files(dir.path(), &[("schemas-old/junk.avdl", "record Junk {}")]);
    write_files(outside.path(), &[("a.avdl", "record A {}")]);
    let with_outside = format!("compat --against git:HEAD schemas {}", outside.path().display());
    for (line, status, part) in [
        ("compat --against git:HEAD shemas", 1, "there is no schema at `shemas`"),
        ("compat --against git:origin/main schemas", 1, "fetch-depth"),
        ("compat --against git:--all schemas", 1, "is no commit"),
        ("compat --against git:HEAD:schemas schemas", 1, "is no commit"),
        ("compat --against git:HEAD schemas-old", 1, "the schemas at `HEAD` are not valid"),
        ("compat --against HEAD schemas", 2, "write `git:`"),
        ("compat --against git:HEAD -", 2, "name a file or a folder"),
        (&with_outside, 2, "leads out of the git repository"),
    ] {
        expect(dir.path(), line, status, part);
    }
    expect(outside.path(), "compat --against git:HEAD a.avdl", 1, "cannot find the git repository");
    let mut without_git = command(&["compat", "--against", "git:HEAD", "schemas"], "");
    Run::of(without_git.current_dir(dir.path()).env("PATH", outside.path()))
        .assert_fails(1, "cannot run `git`");
}

#[test]
fn import_folders_come_from_the_commit_unless_git_ignores_them() {
    let dir = tempfile::tempdir().unwrap();
    let root = dir.path();
    commit(
        root,
        &[
            (".gitignore", "build/\n"),
            ("build/deps/id.avdl", "fixed Id(4);"),
            ("lib/money.avdl", "record Money { long cents; }"),
            ("order.avdl", "record Order { Id id; Money total; }"),
        ],
    );
    write_files(root, &[("lib/money.avdl", "record Money { int cents; }")]);
    expect(
        root,
        "compat --against git:HEAD -I lib -I build/deps order.avdl",
        1,
        "Order.total.cents",
    );
}

#[test]
fn a_submodule_is_read_at_the_commit_that_it_had() {
    let dir = tempfile::tempdir().unwrap();
    let (root, common) = (dir.path(), dir.path().join("common"));
    commit(&common, &[("money.idl", "record Money { long cents; }")]);
    commit(root, &[("schemas/order.avdl", ORDER)]);
    commit(&common, &[("money.idl", "record Money { int cents; }")]);
    expect(root, "compat --against git:HEAD schemas", 1, "Money.cents");
    fs::remove_dir_all(common.join(".git")).unwrap();
    expect(root, "compat --against git:HEAD schemas", 1, "lacks the commit");
}

#[cfg(unix)]
#[test]
fn links_are_followed_as_they_were() {
    use std::os::unix::fs::symlink;

    let dir = tempfile::tempdir().unwrap();
    let root = dir.path();
    write_files(
        root,
        &[("v1/a.avdl", "record A { long n; }"), ("v2/a.avdl", "record A { int n; }")],
    );
    fs::create_dir(root.join("schemas")).unwrap();
    for (target, link) in [("../v1", "current"), (".", "circle"), ("itself", "itself")] {
        symlink(target, root.join("schemas").join(link)).unwrap();
    }
    commit(root, &[]);
    fs::remove_file(root.join("schemas/current")).unwrap();
    symlink("../v2", root.join("schemas/current")).unwrap();
    expect(root, "compat --against git:HEAD schemas", 1, "HEAD:v1/a.avdl");
}
