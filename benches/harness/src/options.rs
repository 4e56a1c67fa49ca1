//! The command line.

use std::error::Error;
use std::path::PathBuf;

use crate::case::Case;

pub const USAGE: &str = "\
Usage: cargo run --release --manifest-path benches/Cargo.toml -- [OPTION]... [FILTER]...

Times the rows whose `workload/operation` contains one of the filters, or all rows.

  --no-peers      time only avroc and the floor
  --passes N      how often to go over the whole table (6); 0 only checks the results
  --chart FILE    also draw the leads as an SVG
  --loop WHO      run one contender's cases untimed, for a profiler: avroc, floor, avroc:derived, ...
  --batches N     how many batches --loop runs of each case (1000)
  --events FILE   only write the `event` workload as a container file";

#[derive(Clone)]
pub struct Options {
    filters: Vec<String>,
    pub help: bool,
    pub peers: bool,
    pub passes: usize,
    pub chart: Option<PathBuf>,
    pub events: Option<PathBuf>,
    pub repeat: Option<String>,
    pub batches: usize,
}

impl Options {
    pub fn from_env() -> Result<Self, Box<dyn Error>> {
        let mut args = pico_args::Arguments::from_env();
        let mut options = Self {
            filters: Vec::new(),
            help: args.contains(["-h", "--help"]),
            peers: !args.contains("--no-peers"),
            passes: args.opt_value_from_str("--passes")?.unwrap_or(6),
            chart: args.opt_value_from_str("--chart")?,
            events: args.opt_value_from_str("--events")?,
            repeat: args.opt_value_from_str("--loop")?,
            batches: args.opt_value_from_str("--batches")?.unwrap_or(1000),
        };
        while let Some(filter) = args.opt_free_from_str::<String>()? {
            if filter.starts_with('-') {
                return Err(format!("unknown option `{filter}`\n\n{USAGE}").into());
            }
            options.filters.push(filter);
        }
        Ok(options)
    }

    pub fn selects(&self, case: &Case) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| case.row().contains(filter))
    }
}
