//! Takes the samples. Cases that are compared with each other take turns.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::case::{Case, Operation};
use crate::suite::Batch;
use crate::workloads::Rng;

/// In each pass, rivals take turns for at least this long, within the bounds on rounds.
const SLICE: Duration = Duration::from_millis(200);
const MIN_ROUNDS: usize = 2;
const MAX_ROUNDS: usize = 25;
/// With one, a case would gain from following another that has the same machine code, which trains
/// the branch predictor for it.
const SAMPLES_PER_TURN: usize = 3;
/// A batch that is quicker than this is repeated within a sample, so that the clock costs nothing.
const MIN_SAMPLE: Duration = Duration::from_micros(50);

struct Timer {
    case: Case,
    batch: Batch,
    repeats: u32,
    /// Nanoseconds for one batch.
    best: f64,
}

impl Timer {
    fn sample(&mut self) {
        let start = Instant::now();
        (0..self.repeats).for_each(|_| (self.batch)());
        let elapsed = start.elapsed();
        if elapsed < MIN_SAMPLE {
            self.repeats *= 2;
            return self.sample();
        }
        self.best = self.best.min(elapsed.as_nanos() as f64 / f64::from(self.repeats));
    }

    /// Cases with the same key are compared with each other.
    fn rivalry(&self) -> (&'static str, Operation) {
        let family = self.case.workload.name.split('_').next().unwrap_or_default();
        match self.case.operation.plain() {
            Operation::ResolveOwned => (family, Operation::DecodeOwned),
            plain => (family, plain),
        }
    }
}

/// Each case's best sample, in nanoseconds per record.
///
/// Each pass over the whole table has the same cases with values and buffers of its own. So neither
/// a busy moment on the machine nor an unlucky place in memory can spoil all samples of a case.
pub fn measure(passes: impl Iterator<Item = Vec<(Case, Batch)>>) -> Vec<(Case, f64)> {
    let (mut best, mut random) = (BTreeMap::new(), Rng(1));
    for (case, time) in passes.flat_map(|cases| pass(cases, &mut random)) {
        let (_, least) = best.entry(case.to_string()).or_insert((case, time));
        *least = time.min(*least);
    }
    best.into_values().collect()
}

fn pass(cases: Vec<(Case, Batch)>, random: &mut Rng) -> Vec<(Case, f64)> {
    let timer = |(case, batch)| Timer { case, batch, repeats: 1, best: f64::INFINITY };
    let mut timers: Vec<_> = cases.into_iter().map(timer).collect();
    timers.sort_by_key(Timer::rivalry);
    for rivals in timers.chunk_by_mut(|a, b| a.rivalry() == b.rivalry()) {
        let start = Instant::now();
        let rounds =
            (0..MAX_ROUNDS).take_while(|&round| round < MIN_ROUNDS || start.elapsed() < SLICE);
        for _ in rounds {
            // Shuffled, so that nobody always finds the caches as one other has left them.
            for last in (1..rivals.len()).rev() {
                rivals.swap(last, random.below(last + 1));
            }
            for timer in &mut *rivals {
                (0..SAMPLES_PER_TURN).for_each(|_| timer.sample());
            }
        }
    }
    let per_record = |Timer { case, best, .. }| (case, best / case.workload.datums().len() as f64);
    timers.into_iter().map(per_record).collect()
}
