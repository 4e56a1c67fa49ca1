//! The schemas and bytes of derived types, as version 0.1.0 makes them.
//!
//! Users have stored these with their data, so no line of `released.txt` may ever change. For a new
//! case, add the lines that the failing test prints.

#[allow(unreachable_pub)]
mod types;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::{Duration, UNIX_EPOCH};

use avro_runtime::logical;
use avro_runtime::prelude::*;
use types::*;

/// The name of a case, and its schema as JSON or its datum in hexadecimal.
type Case = (&'static str, String);

macro_rules! schemas {
    ($($ty:ty),* $(,)?) => {
        [$((stringify!($ty), <$ty>::schema().to_json())),*]
    };
}

fn datum(name: &'static str, value: &impl Encode) -> Case {
    (name, hex::encode(value.encode_to_vec().unwrap()))
}

fn schemas() -> Vec<Case> {
    Vec::from(schemas![
        Primitives,
        Widths,
        Containers,
        Borrowed,
        Libraries,
        Annotated,
        CustomLogical,
        Attributes,
        Defaults,
        Settings,
        Namespaces,
        Unit,
        Color,
        Shape,
        Option<Shape>,
        Vec<Option<Color>>,
        Clashing,
        List,
        Tree<i32>,
        Either<i32, String>,
        Either<i32, i32>,
        Page<i64>,
        Page<Option<Vec<Color>>>,
        Page<Page<logical::Date>>,
        Keyed<i64>,
        Index<String, f32>,
        Tags<String>,
        Hash<4>,
        Offset<-3>,
        Projected<()>,
        Wrapped<Since>,
        Converted,
        WithGenerated,
    ])
}

fn datums() -> Vec<Case> {
    let text = || String::from("é");
    let primitives = Primitives((), true, -1, 1 << 40, 0.5, -2.25, text(), vec![0, 255]);
    let containers = Containers {
        list: vec![1, -64],
        queue: [1.5].into(),
        sorted: BTreeSet::from([2, 1]),
        hashed: HashSet::from([text()]),
        map: HashMap::from([(text(), Some(3))]),
        ordered: BTreeMap::from([("b".into(), vec![]), ("a".into(), vec![true])]),
        pairs: vec![(text(), 1), (text(), 2)],
        boxed: Box::new(Color::Green),
        shared: "s".into(),
        fixed: [1, 2, 3],
        bytes: vec![9].into(),
    };
    let annotated = Annotated {
        millis: vec![Some(-1), None],
        nanos: UNIX_EPOCH + Duration::from_nanos(1_500),
        uuid: logical::Uuid::from_u128(7),
        raw_uuid: [1; 16],
        decimal: vec![1, 44],
        small: "-12.5".parse().unwrap(),
        library: "1.25".parse().unwrap(),
        day: 19_000,
    };
    vec![
        datum("primitives", &primitives),
        datum("widths", &Widths(-8, 16, 65_535, u32::MAX, 1 << 62, 5, -5, -128, 128)),
        datum("containers", &containers),
        datum("borrowed", &Borrowed { text: "a", bytes: Some(b"b"), cow: "c".into() }),
        datum("libraries", &Libraries::sample()),
        datum("annotated", &annotated),
        datum("settings", &Settings::default()),
        datum("shapes", &vec![Shape::Nothing, Shape::Label(text()), Shape::Pair(1, 2)]),
        datum("optional shapes", &vec![None, Some(Shape::Circle { the_radius: 1.0 })]),
        datum("clashing", &Clashing::Again(Box::new(Clashing::Maybe(Some(true))))),
        datum("list", &List { head: 1, tail: Some(Box::new(List { head: 2, tail: None })) }),
        datum("tree", &Tree::List(vec![Tree::Leaf(1), Tree::Table(BTreeMap::new())])),
        datum("either", &Either::<i32, i32>::Right(1)),
        datum("wrapped", &Wrapped(Some(Since(3)))),
        datum("converted", &Converted { address: [10, 0, 0, 1].into(), share: Percent(50) }),
    ]
}

#[test]
fn released_schemas_and_bytes_never_change() {
    let lines: Vec<_> = include_str!("released.txt").lines().collect();
    let released: BTreeMap<_, _> = lines.chunks(3).map(|case| (case[0], case[1])).collect();
    let cases = [schemas(), datums()].concat();
    let changed = cases.iter().filter(|(name, made)| released.get(name) != Some(&&**made));
    let changed: String = changed.map(|(name, made)| format!("{name}\n{made}\n\n")).collect();
    assert!(changed.is_empty(), "these differ from `released.txt`:\n{changed}");
    assert_eq!(cases.len(), released.len(), "a released case is no longer tested");
}
