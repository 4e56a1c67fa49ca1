//! Every change between two versions, with its effects.

mod agreement;

use std::fs;

use avro_idl::resolve::{Diff, Direction, Effect};
use avro_idl::{Compiler, Schema};

fn idl(text: &str) -> Schema {
    let is_type = ["record ", "enum ", "fixed ", "schema "].iter().any(|word| text.contains(word));
    let text = if is_type { text.to_owned() } else { format!("record R {{ {text} }}") };
    text.replace('\'', "\"").parse().unwrap()
}

/// Returns each change as its path, its kind and a letter for each direction.
fn outline(diff: &Diff) -> String {
    let changes = diff.changes().iter().map(|change| {
        let letters = [Direction::Backward, Direction::Forward].map(|direction| {
            match change.effect(direction) {
                Effect::Safe => 's',
                Effect::Warning(_) => 'w',
                Effect::Break(_) => 'B',
                _ => '-',
            }
        });
        format!("{} {} {}", change.path(), change.kind(), String::from_iter(letters))
    });
    changes.collect::<Vec<_>>().join("; ")
}

#[test]
fn each_row_of_the_table_of_changes_is_one_change_with_its_effects() {
    let page =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/evolution.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| change | old |")).skip(2);
    let rows: Vec<_> = rows.take_while(|line| line.starts_with('|')).collect();
    assert!(rows.len() > 25);
    for row in rows {
        let cells: Vec<_> = row.split('|').map(|cell| cell.trim_matches([' ', '`'])).collect();
        let ["", _, old, new, backward, forward, ""] = cells[..] else { panic!("{row}") };
        let diff = Diff::for_schemas(&idl(old), &idl(new)).unwrap();
        let [change] = diff.changes() else { panic!("{row}: {diff}") };
        let verdicts = [Direction::Backward, Direction::Forward].map(|direction| {
            match change.effect(direction) {
                Effect::Safe => "yes",
                Effect::Warning(_) => "warning",
                Effect::Break(_) => "no",
                _ => "not reached",
            }
        });
        assert_eq!(verdicts, [backward, forward], "{row}");
    }
}

#[test]
fn each_change_has_its_own_path_and_effects() {
    for (old, new, expected) in [
        ("int a = 1; float b = 1;", "int a = 1; float b = 1.0;", ""),
        ("int @x({'p': 1, 'q': 2}) a;", "int @x({'q': 2, 'p': 1}) a;", ""),
        (
            "int a; string b;",
            "long a; boolean c = true;",
            "R.a type sB; R.c added ss; R.b removed sB",
        ),
        ("int a = 1;", "long a = 1;", "R.a type sB"),
        (
            "/** Old. */ @x(1) int a = 1;",
            "@x(2) int @order('ignore') @aliases(['z']) @y(1) a;",
            "R.a attribute ss; R.a default ss; R.a attribute ss; R.a attribute ss; R.a attribute ss; R.a doc ss",
        ),
        ("int a;", "long @aliases(['a']) b;", "R.b renamed sB; R.b type s-"),
        ("int @aliases(['b']) a;", "int b;", "R.b renamed Bs"),
        (
            "record L { int n; } record R { array<L> x; map<L?> y; }",
            "record L { string n; } record R { array<L> x; map<L?> y; }",
            "R.x[].n type BB",
        ),
        (
            "record A { int x; } record R { A? a; }",
            "@aliases(['A']) record B { long x; } record R { B? a; }",
            "R.a renamed sB; R.a.x type s-",
        ),
        (
            "@namespace('p') record X { int n; } @namespace('q') record X { string n; } record R { p.X a; p.X b; q.X c; }",
            "@namespace('p') record X { int n; } @namespace('q') record X { string n; } record R { q.X a; p.X b; q.X c; }",
            "R.a type BB",
        ),
        (
            "record A { int x; } record R { A a; }",
            "record B { int y; } record R { B a; }",
            "R.a type BB; B added ss; A removed --",
        ),
        ("enum X { A } record R { X x; }", "record X {} record R { X x; }", "X type BB"),
        (
            "enum E { A, B, C }",
            "enum E { C, A } = A;",
            "E removed ss; E reordered ss; E default ss",
        ),
        ("fixed F(16);", "@logicalType('uuid') fixed F(16);", "F type ws"),
        ("schema array<int>;", "schema array<long>;", " type sB"),
        (
            "int x; int y;",
            "int @aliases(['x', 'y']) z;",
            "R.z added Bs; R.x removed sB; R.y removed sB",
        ),
    ] {
        let diff = Diff::for_schemas(&idl(old), &idl(new)).unwrap();
        assert_eq!(outline(&diff), expected, "{old} to {new}:\n{diff}");
    }
}

#[test]
fn a_rename_is_guessed_only_on_evidence() {
    for (old, new, expected) in [
        ("int id; string mail;", "int id; string contact;", "R.contact likely-renamed BB"),
        (
            "int userId; long n;",
            "long n; int user_id;",
            "R.user_id likely-renamed BB; R reordered ss",
        ),
        (
            "/** Why. */ int a; long n;",
            "long n; /** Why. */ int b;",
            "R.b likely-renamed BB; R reordered ss",
        ),
        ("int @field-id(1) a;", "int @field-id(1) b;", "R.b likely-renamed BB"),
        ("int @field-id(1) a;", "int @field-id(2) b;", "R.b added Bs; R.a removed sB"),
        ("int a; long n;", "long n; int b;", "R.b added Bs; R.a removed sB"),
        ("int a;", "string b;", "R.b added Bs; R.a removed sB"),
        ("/** A fax. */ int a;", "/** An age. */ int b;", "R.b added Bs; R.a removed sB"),
        (
            "enum E { A, B, C, D } = A;",
            "enum E { A, X, C, Y } = A;",
            "E likely-renamed ww; E likely-renamed ww",
        ),
        (
            "record A { int x; } record R { A a; array<A?> b; }",
            "record B { int x; } record R { B a; array<B?> b; }",
            "B likely-renamed BB",
        ),
    ] {
        let diff = Diff::for_schemas(&idl(old), &idl(new)).unwrap();
        assert_eq!(outline(&diff), expected, "{old} to {new}:\n{diff}");
    }
}

#[test]
fn a_change_of_type_says_what_differs() {
    for (old, new, message) in [
        ("int", "int?", "the type was made nullable"),
        ("map<int?>", "map<int>", "the type of the values is no longer nullable"),
        ("int?", "long?", "the type changed from `union { null, int }` to `union { null, long }`"),
        ("int?", "union { null, int, string }", "the type gained the branch `string`"),
        (
            "union { int, string, bytes }",
            "union { int, long }",
            "the type lost the branches `string`, `bytes` and gained the branch `long`",
        ),
        (
            "array<int>?",
            "union { array<date>, null }",
            "the branches of the type were reordered, the type of the items changed from `int` to `date` on `int`",
        ),
    ] {
        let [old, new] = [old, new].map(|ty| idl(&format!("{ty} a;")));
        assert_eq!(Diff::for_schemas(&old, &new).unwrap().changes()[0].message(), message);
    }
}

#[test]
fn sets_of_types_are_compared_type_by_type() {
    let compile = |text| Compiler::new().compile_text("all.avdl", text).unwrap();
    let old = compile(
        "record Kept { Part p; } record Part {} record Gone { int x; } record Old { int y; } record XUser { int a; int b; }",
    );
    let new =
        compile("record Kept {} record Fresh {} record New { int y; } record User { int a; }");
    assert_eq!(
        outline(&Diff::for_folders(&old, &new).unwrap()),
        "Kept.p removed sB; New likely-renamed Bw; User likely-renamed Bw; User.b removed --; Fresh added ss; Part removed --; Gone removed Bw",
    );
}
