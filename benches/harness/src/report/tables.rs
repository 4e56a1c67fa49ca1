//! The tables of times.

use super::Times;
use crate::case::{Contender, Operation};

pub const LEGEND: &str = "The best sample of each. Lead is the faster Avro peer's time over avroc's. \
    † The peer has no such operation, and its plain one stands in.";

/// A Markdown table that is also aligned as text.
pub struct Table {
    /// How many columns hold words. The rest hold figures.
    words: usize,
    /// The first is the heading.
    lines: Vec<Vec<String>>,
}

impl Table {
    pub fn new(words: &[&str], figures: &[&str]) -> Self {
        let heading = words.iter().chain(figures).map(|&title| title.to_owned()).collect();
        Self { words: words.len(), lines: vec![heading] }
    }

    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        self.lines.push(cells.into_iter().collect());
    }

    /// Prints nothing if there are no rows.
    pub fn print(&self, title: &str, legend: &str) {
        let [heading, rows @ ..] = &self.lines[..] else { return };
        if rows.is_empty() {
            return;
        }
        let width =
            |i: usize| self.lines.iter().map(|line| line[i].chars().count()).fold(3, usize::max);
        let print = |line: &Vec<String>| {
            for (i, cell) in line.iter().enumerate() {
                match width(i) {
                    width if i < self.words => print!("| {cell:<width$} "),
                    width => print!("| {cell:>width$} "),
                }
            }
            println!("|");
        };
        let rule = |i| "-".repeat(width(i) - 1) + if i < self.words { "-" } else { ":" };
        println!("## {title}\n");
        print(heading);
        print(&(0..heading.len()).map(rule).collect());
        rows.iter().for_each(print);
        println!();
        if !legend.is_empty() {
            println!("{legend}\n");
        }
    }
}

/// At least three significant digits, or nothing.
pub fn figure(value: Option<f64>) -> String {
    match value {
        None => String::new(),
        Some(value @ ..10.0) => format!("{value:.2}"),
        Some(value @ ..100.0) => format!("{value:.1}"),
        Some(value) => format!("{value:.0}"),
    }
}

pub fn main(times: &Times) -> Table {
    let figures =
        [&Contender::ALL.map(Contender::name)[..], &["lead", "avroc / floor", "prost / avroc"]];
    let mut table = Table::new(&["operation", "workload"], &figures.concat());
    for row @ (workload, operation) in times.rows() {
        let time = |contender| match (times.of(row, contender), times.stand_in(row, contender)) {
            (None, plain @ Some(_)) => figure(plain) + "†",
            (own, _) => figure(own),
        };
        let ratios =
            [times.lead(row, Contender::Avroc), times.over_floor(row), times.lead_over_prost(row)];
        let names = [operation.to_string(), workload.name.to_owned()];
        table.push(names.into_iter().chain(Contender::ALL.map(time)).chain(ratios.map(figure)));
    }
    table
}

pub fn beside_plain(times: &Times) -> Table {
    let mut table = Table::new(&["operation", "workload"], &["ns", "plain ns", "ns / plain"]);
    for row @ (workload, operation) in times.rows() {
        if let Operation::DecodeProjection | Operation::DecodeMessage = operation
            && let (Some(time), Some(plain)) =
                (times.ours(row), times.ours((workload, operation.plain())))
        {
            let figures = [time, plain, time / plain].map(Some).map(figure);
            table.push([operation.to_string(), workload.name.into()].into_iter().chain(figures));
        }
    }
    table
}

pub fn variants(times: &Times) -> Table {
    let mut table = Table::new(
        &["operation", "workload", "variant"],
        &["ns", "plain ns", "plain / variant", "serde_avro_fast / variant"],
    );
    for &(case, time) in &times.0 {
        if case.contender == Contender::Avroc && !case.variant.is_empty() {
            let plain = times.ours((case.workload, case.operation));
            let peer = times.of((case.workload, case.operation), Contender::Fast);
            let names =
                [case.operation.to_string(), case.workload.name.into(), case.variant.into()];
            let figures =
                [Some(time), plain, plain.map(|plain| plain / time), peer.map(|peer| peer / time)];
            table.push(names.into_iter().chain(figures.map(figure)));
        }
    }
    table
}
