//! Random schemas, with every type that is not recursive.

use avro_runtime::Schema;
use fastrand::Rng;

/// Types of each kind that a union can have only once.
const UNNAMED: [&[&str]; 8] = [
    &[r#""null""#],
    &[r#""boolean""#],
    &[
        r#""int""#,
        r#"{"type":"int","logicalType":"date"}"#,
        r#"{"type":"int","logicalType":"time-millis"}"#,
    ],
    &[
        r#""long""#,
        r#"{"type":"long","logicalType":"time-micros"}"#,
        r#"{"type":"long","logicalType":"timestamp-millis"}"#,
        r#"{"type":"long","logicalType":"timestamp-nanos"}"#,
        r#"{"type":"long","logicalType":"local-timestamp-micros"}"#,
    ],
    &[r#""float""#],
    &[r#""double""#],
    &[r#""string""#, r#""string""#, r#"{"type":"string","logicalType":"uuid"}"#],
    &[
        r#""bytes""#,
        r#"{"type":"bytes","logicalType":"big-decimal"}"#,
        r#"{"type":"bytes","logicalType":"decimal","precision":7,"scale":2}"#,
        r#"{"type":"bytes","logicalType":"decimal","precision":38}"#,
        r#"{"type":"bytes","logicalType":"decimal","precision":60,"scale":9}"#,
    ],
];

const FIXED: [&str; 6] = [
    r#""size":0"#,
    r#""size":3"#,
    r#""size":16,"logicalType":"uuid""#,
    r#""size":12,"logicalType":"duration""#,
    r#""size":8,"logicalType":"decimal","precision":15,"scale":3"#,
    r#""size":32,"logicalType":"decimal","precision":76"#,
];

const RECORD: usize = 12;

pub(crate) fn random(seed: u64) -> Schema {
    let mut random = Rng::with_seed(seed);
    let text =
        if seed.is_multiple_of(8) { any(&mut random, 3) } else { of_kind(&mut random, RECORD, 4) };
    text.parse().unwrap()
}

fn any(random: &mut Rng, depth: u32) -> String {
    let mut kinds: Vec<_> = (0..if depth == 0 { 10 } else { 13 }).collect();
    random.shuffle(&mut kinds);
    match random.u8(..6) {
        0 | 1 if kinds[0] != 0 => {
            let mut branches = [of_kind(random, kinds[0], depth), r#""null""#.into()];
            random.shuffle(&mut branches);
            format!("[{}]", branches.join(","))
        }
        2 => {
            let branches: Vec<_> = kinds[..random.usize(1..5)]
                .iter()
                .map(|&kind| of_kind(random, kind, depth))
                .collect();
            format!("[{}]", branches.join(","))
        }
        _ => of_kind(random, kinds[0], depth),
    }
}

fn of_kind(random: &mut Rng, kind: usize, depth: u32) -> String {
    let name = format!(r#""name":"n.T{}""#, random.u32(..));
    match kind {
        ..8 => random.choice(UNNAMED[kind]).unwrap().to_string(),
        8 => format!(r#"{{"type":"fixed",{name},{}}}"#, random.choice(FIXED).unwrap()),
        9 => format!(r#"{{"type":"enum",{name},"symbols":["A","B","C"]}}"#),
        10 => format!(r#"{{"type":"array","items":{}}}"#, any(random, depth - 1)),
        11 => format!(r#"{{"type":"map","values":{}}}"#, any(random, depth - 1)),
        _ => {
            let count = random.usize(..7);
            let field = |at| format!(r#"{{"name":"f{at}","type":{}}}"#, any(random, depth - 1));
            format!(
                r#"{{"type":"record",{name},"fields":[{}]}}"#,
                (0..count).map(field).collect::<Vec<_>>().join(",")
            )
        }
    }
}
