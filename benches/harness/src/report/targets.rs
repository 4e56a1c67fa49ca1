//! The speeds that avroc is held to.

use super::tables::{Table, figure};
use super::{Row, Times, geometric_mean};
use crate::case::Operation::{self, *};
use crate::case::{Codec, Contender, variant};
use crate::workloads::*;
use Bound::{AtLeast, AtMost};

pub const LEGEND: &str = "A figure over several workloads is a geometric mean, unless it names its worst row. \
    A target is left out if a filter left out rows that it needs.";

/// Times that differ by less than this factor count as equal.
const NOISE: f64 = 1.05;
const COMPRESSED: [Codec; 3] = [Codec::Deflate, Codec::Snappy, Codec::Zstandard];

/// An operation on ordinary records, and the lead over the faster peer that each should have.
pub struct Headline {
    pub title: &'static str,
    pub rows: Vec<Row>,
    target: f64,
}

/// `series` is left out: its lead on arrays of numbers says nothing of other records.
pub fn headlines() -> [Headline; 7] {
    let records = [&PERSON, &TRADE, &EVENT];
    let headline = |title, operation, workloads: &[_], target| Headline {
        title,
        rows: rows(workloads, [operation]),
        target,
    };
    [
        headline("encode", Encode, &records, 5.0),
        headline("decode, owned", DecodeOwned, &records, 3.0),
        headline("decode in place", DecodeInPlace, &records, 5.5),
        headline("decode, borrowed", DecodeBorrowed, &[&PERSON, &EVENT], 6.0),
        headline("decode with resolution", ResolveOwned, &[&EVENT_OLD], 3.0),
        headline("write a file", FileWrite(Codec::Null), &[&TRADE, &EVENT], 4.5),
        headline("read a file", FileRead(Codec::Null), &[&TRADE, &EVENT], 2.5),
    ]
}

fn rows<const N: usize>(workloads: &[&'static Workload], operations: [Operation; N]) -> Vec<Row> {
    workloads
        .iter()
        .flat_map(|&workload| operations.map(|operation| (workload, operation)))
        .collect()
}

#[derive(Clone, Copy)]
enum Bound {
    AtLeast(f64),
    AtMost(f64),
}

struct Targets(Table);

impl Targets {
    fn add(&mut self, title: &str, bound: Bound, measured: Option<f64>) {
        let Some(value) = measured else { return };
        let (bound, met) = match bound {
            AtLeast(least) => (format!("≥ {least:.2}"), value >= least),
            AtMost(most) => (format!("≤ {most:.2}"), value <= most),
        };
        let verdict = if met { "met" } else { "MISSED" };
        self.0.push([title.to_owned(), bound, figure(measured), verdict.to_owned()]);
    }

    /// A bound that holds for each of `rows`.
    fn each(
        &mut self,
        title: &str,
        bound: Bound,
        rows: &[Row],
        ratio: impl Fn(Row) -> Option<f64>,
    ) {
        let ratios: Option<Vec<_>> = rows.iter().map(|&row| Some((ratio(row)?, row))).collect();
        let worst = ratios.into_iter().flatten().min_by(|a, b| match bound {
            AtLeast(_) => a.0.total_cmp(&b.0),
            AtMost(_) => b.0.total_cmp(&a.0),
        });
        if let Some((ratio, (workload, operation))) = worst {
            self.add(&format!("{title} ({}/{operation})", workload.name), bound, Some(ratio));
        }
    }

    fn against_others(&mut self, times: &Times) {
        let lead = |row| times.lead(row, Contender::Avroc);
        let mut floor_rows = rows(&[&TRADE, &EVENT], COMPRESSED.map(FileRead));
        for Headline { title, rows, target } in headlines() {
            self.each(&format!("lead: {title}"), AtLeast(target), &rows, lead);
            floor_rows.extend(rows);
        }
        let over_floor = |row| times.over_floor(row);
        let title = "avroc / floor, on those and compressed reading";
        self.add(title, AtMost(1.15), geometric_mean(&floor_rows, over_floor));
        self.each("avroc / floor, at worst", AtMost(1.35), &floor_rows, over_floor);
        for row @ (workload, operation) in
            rows(&[&ARTICLE, &TREE, &SPARSE, &PAYMENT], [Encode, DecodeOwned])
        {
            self.add(&format!("lead: {}/{operation}", workload.name), AtLeast(2.0), lead(row));
        }
        let all: Vec<_> = times.rows().collect();
        self.each("no peer is ahead", AtLeast(1.0 / NOISE), &all, lead);
        for operation in [Encode, DecodeOwned] {
            let mean = geometric_mean(&rows(&[&PERSON, &TRADE, &EVENT], [operation]), |row| {
                times.lead_over_prost(row)
            });
            self.add(&format!("prost / avroc: {operation}"), AtLeast(2.0), mean);
        }
    }

    fn against_itself(&mut self, times: &Times) {
        let over = |a, b| Some(times.ours(a)? / times.ours(b)?);
        let event = (&EVENT, DecodeOwned);
        self.add("resolution / plain decode", AtMost(1.3), over((&EVENT_OLD, ResolveOwned), event));
        self.add("projection / plain decode", AtMost(1.0), over((&EVENT, DecodeProjection), event));

        for (title, operation) in [("write", FileWrite as fn(_) -> _), ("read", FileRead)] {
            let rows = rows(&[&TRADE, &EVENT], COMPRESSED.map(operation));
            let gain = |row| Some(times.ours(row)? / times.variant(row, variant::TWO_THREADS)?);
            let title = format!("one thread / two: {title} a compressed file");
            self.add(&title, AtLeast(1.6), geometric_mean(&rows, gain));
        }

        let spread = |row| {
            let [a, b, c] = ["", variant::DERIVED, variant::CHECKED].map(|v| times.variant(row, v));
            Some(a?.max(b?).max(c?) / a?.min(b?).min(c?))
        };
        let person = rows(&[&PERSON], [Encode, DecodeOwned, DecodeInPlace]);
        self.each("generated, derived, checked: slowest / fastest", AtMost(1.05), &person, spread);

        // A copy would make this 64. The margin is for calls that take tens of nanoseconds.
        let zero_copy =
            rows(&[&BLOB_64], [DecodeBorrowed, DecodeShared, EncodeSegments, DecodeSegments]);
        self.each("zero copy: 64 MiB / 1 MiB", AtMost(1.25), &zero_copy, |row| {
            over(row, (&BLOB, row.1))
        });
    }
}

pub fn table(times: &Times) -> Table {
    let mut targets = Targets(Table::new(&["target"], &["bound", "measured", "verdict"]));
    targets.against_others(times);
    targets.against_itself(times);
    targets.0
}
