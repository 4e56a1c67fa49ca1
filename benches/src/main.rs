//! avroc's cases: the public API, on types that `build.rs` generates. The rest is in `harness`.

mod datums;
mod derived;
mod files;
mod messages;
mod serde_types;
mod zero_copy;

mod generated {
    avro_runtime::include_schemas!();
}

use std::process::ExitCode;

use harness::case::Contender;

fn main() -> ExitCode {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global().unwrap();
    harness::main(|suite| {
        for register in [
            datums::register,
            derived::register,
            messages::register,
            serde_types::register,
            zero_copy::register,
            files::register,
        ] {
            suite.enter(Contender::Avroc, "");
            register(suite);
        }
    })
}
