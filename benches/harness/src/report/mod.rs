//! The results, as Markdown tables and as a chart.

mod chart;
mod tables;
mod targets;

pub use chart::chart;

use crate::case::{Case, Contender, Operation};
use crate::workloads::Workload;

/// A line of the main table.
type Row = (&'static Workload, Operation);

/// Nanoseconds per record. A figure is `None` where the options left out a case that it needs.
pub struct Times(Vec<(Case, f64)>);

impl Times {
    pub fn new(mut times: Vec<(Case, f64)>) -> Self {
        times.sort_by_key(|(case, _)| (case.operation, case.workload.name, case.contender));
        Self(times)
    }

    fn rows(&self) -> impl Iterator<Item = Row> {
        let ours = self
            .0
            .iter()
            .filter(|(case, _)| case.contender == Contender::Avroc && case.variant.is_empty());
        ours.map(|(case, _)| (case.workload, case.operation))
    }

    fn best(&self, row: Row, whose: impl Fn(&Case) -> bool) -> Option<f64> {
        let cases =
            self.0.iter().filter(|(case, _)| (case.workload, case.operation) == row && whose(case));
        cases.map(|&(_, time)| time).min_by(f64::total_cmp)
    }

    fn variant(&self, row: Row, variant: &str) -> Option<f64> {
        self.best(row, |case| case.contender == Contender::Avroc && case.variant == variant)
    }

    fn ours(&self, row: Row) -> Option<f64> {
        self.variant(row, "")
    }

    /// Any other contender counts with the fastest of its variants.
    fn of(&self, row: Row, contender: Contender) -> Option<f64> {
        match contender {
            Contender::Avroc => self.ours(row),
            _ => self.best(row, |case| case.contender == contender),
        }
    }

    /// An Avro peer's time for the plain operation, which counts if it lacks the row's.
    fn stand_in(&self, (workload, operation): Row, contender: Contender) -> Option<f64> {
        let is_avro_peer = matches!(contender, Contender::Fast | Contender::Apache);
        self.of((workload, operation.plain()), contender).filter(|_| is_avro_peer)
    }

    fn faster_peer(&self, row: Row) -> Option<f64> {
        let time = |peer| self.of(row, peer).or_else(|| self.stand_in(row, peer));
        Some(time(Contender::Fast)?.min(time(Contender::Apache)?))
    }

    /// How many times as fast as the faster Avro peer `contender` is.
    fn lead(&self, row: Row, contender: Contender) -> Option<f64> {
        Some(self.faster_peer(row)? / self.of(row, contender)?)
    }

    fn over_floor(&self, row: Row) -> Option<f64> {
        Some(self.ours(row)? / self.of(row, Contender::Floor)?)
    }

    fn lead_over_prost(&self, row: Row) -> Option<f64> {
        Some(self.of(row, Contender::Prost)? / self.ours(row)?)
    }
}

pub fn print(times: &Times) {
    tables::main(times).print("Nanoseconds per record", tables::LEGEND);
    tables::variants(times).print("Other ways to use avroc", "");
    tables::beside_plain(times).print("Beside the plain decode", "");
    targets::table(times).print("Targets", targets::LEGEND);
}

fn geometric_mean(rows: &[Row], ratio: impl Fn(Row) -> Option<f64>) -> Option<f64> {
    let logarithms: Option<f64> = rows.iter().map(|&row| ratio(row).map(f64::ln)).sum();
    Some((logarithms? / rows.len() as f64).exp())
}
