use avro_idl::resolve::{Mode, Report};
use avro_idl::{Limits, Schema};

fn idl(text: &str) -> Schema {
    format!("schema R; {text}").parse().unwrap()
}

#[test]
fn a_projection_keeps_its_paths_and_reads_the_original() {
    let file = "record F { string path; long @field-id(103) count; }";
    let counts = "record F { long @field-id(103) count; }";
    let cases: [(String, &[&str], String); 9] = [
        (
            "record R { int a; int b = 1; int c; }".into(),
            &["c", "b", "c"],
            "record R { int b = 1; int c; }".into(),
        ),
        ("record R { int a; }".into(), &[], "record R {}".into()),
        (
            format!("record R {{ F? f; int z; }} {file}"),
            &["f.count"],
            format!("record R {{ F? f; }} {counts}"),
        ),
        (
            format!("record R {{ map<array<F?>> f; }} {file}"),
            &["f.count"],
            format!("record R {{ map<array<F?>> f; }} {counts}"),
        ),
        (
            format!("record R {{ F f; int z; }} {file}"),
            &["f.count", "f", "f.path"],
            format!("record R {{ F f; }} {file}"),
        ),
        (
            format!("record R {{ F a; F b; }} {file}"),
            &["a.count", "b.count"],
            format!("record R {{ F a; F b; }} {counts}"),
        ),
        (
            format!(
                "record R {{ union {{ int, F, G, E }} f; }} {file} record G {{ int g; }} enum E {{ A }}"
            ),
            &["f.count"],
            format!(
                "record R {{ union {{ int, F, G, E }} f; }} {counts} record G {{}} enum E {{ A }}"
            ),
        ),
        (
            format!(r#"record R {{ array<F> f = [{{"path": "", "count": 3}}]; }} {file}"#),
            &["f.count"],
            format!(r#"record R {{ array<F> f = [{{"count": 3}}]; }} {counts}"#),
        ),
        (
            "record R { int a; R? next; }".into(),
            &["next.a"],
            r#"record R { part2.R? next; } @aliases([".R"]) record part2.R { int a; }"#.into(),
        ),
    ];
    for (full, paths, expected) in cases {
        let full = idl(&full);
        let part = full.project(paths).unwrap();
        assert_eq!(part, idl(&expected), "{paths:?}");
        assert_eq!(part.to_json().parse::<Schema>().unwrap(), part);
        assert_eq!(
            Report::for_schemas(Mode::Backward, &[full], &part).to_string(),
            "backward compatible"
        );
    }
}

#[test]
fn a_record_that_is_left_with_only_nulls_takes_no_bytes() {
    let part =
        idl("record R { N n; int z; } record N { null a; int b; }").project(["n.a"]).unwrap();
    assert!(part.table().is_empty(part.root_type()));
}

#[test]
fn a_field_may_have_a_dot_in_its_name() {
    let text = r#"{"type":"record","name":"R","fields":[{"name":"a.b","type":"int"}]}"#;
    let schema = Schema::parse_lenient(text, &Limits::DEFAULT).unwrap();
    assert_eq!(schema.project(["a.b"]).unwrap(), schema);
}

#[test]
fn a_path_to_nowhere_is_an_error_that_helps() {
    let schema = idl("record R { int count; R? next; }");
    let long = "next.".repeat(100_000) + "count";
    for (path, expected) in [
        ("next.cuont", "did you mean `count`?"),
        ("price", "the fields there are `count`, `next`"),
        ("count.x", "has no fields"),
        ("", "there is no field ``"),
        (&long, "more than 128 parts"),
    ] {
        let error = schema.project([path]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}
