//! Our half of the exchange with Spark. spark/Exchange.java makes the same trades in SQL.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;

use avro_runtime::file::{Codec, Reader, WriteOptions, Writer};
use avro_runtime::logical::{
    Date, Decimal, LocalTimestampMicros, TimestampMicros, TimestampMillis,
};
use avro_runtime::prelude::*;

use crate::Result;
use crate::case::same;

mod schemas {
    avro_runtime::generate!("schemas/trade.avdl");
    avro_runtime::generate!("schemas/spark_trade.avdl");
}
use schemas::market::{Side, Trade, Venue};
use schemas::spark;

const TRADES: i64 = 60_000;

/// Half of the numbers are negative, and half of the dates are before 1970.
fn trade(id: i64) -> Result<Trade> {
    let n = id - TRADES / 2;
    Ok(Trade {
        id,
        note: (id % 3 != 0).then(|| format!("né {id} 🦀")),
        side: if id % 2 == 0 { Side::Buy } else { Side::Sell },
        price: Decimal::from_unscaled((n * 33_331).into())?,
        notional: Decimal::from_unscaled(i128::from(n) * (10_i128.pow(31) + 7))?,
        settles: Date(i32::try_from(n / 2)?),
        booked: TimestampMillis(n * 40_000_001),
        executed: TimestampMicros(n * 40_000_000_003),
        wall_clock: LocalTimestampMicros(n * 30_000_000_007),
        fills: (0..id % 4).map(|fill| fill * n).collect(),
        fees: HashMap::from([("tax".to_owned(), n as f64 / 8.0)]),
        venue: Venue { code: format!("V{}", id % 7), tier: i32::try_from(id % 5)? },
    })
}

/// Spark has no enums, keeps a decimal in a fixed, and counts time in microseconds.
fn as_spark_has_it(trade: Trade) -> spark::Trade {
    spark::Trade {
        id: trade.id,
        note: trade.note,
        side: if trade.side == Side::Buy { "BUY" } else { "SELL" }.to_owned(),
        price: trade.price,
        notional: trade.notional,
        settles: trade.settles,
        booked: TimestampMicros(trade.booked.0 * 1000),
        executed: trade.executed,
        wall_clock: trade.wall_clock,
        fills: trade.fills,
        fees: trade.fees,
        venue: spark::Venue { code: trade.venue.code, tier: trade.venue.tier },
    }
}

/// Writes the trades into `ours/`, a file for each codec, and their schema beside it.
pub(crate) fn write(folder: &Path) -> Result {
    fs::create_dir_all(folder.join("ours"))?;
    fs::write(folder.join("trade.avsc"), Trade::schema().to_json())?;
    for (first, &codec) in (0..).zip(Codec::ALL) {
        let file = File::create(folder.join(format!("ours/{codec}.avro")))?;
        let mut file = Writer::<Trade, _>::with_options(file, WriteOptions::new().codec(codec))?;
        for id in (first..TRADES).step_by(Codec::ALL.len()) {
            file.write(&trade(id)?)?;
        }
        file.finish()?;
    }
    Ok(())
}

pub(crate) fn read(folder: &Path) -> Result {
    let expected = (0..TRADES).map(trade).collect::<Result<Vec<_>>>()?;
    let mut trades = read_parts::<Trade>(&folder.join("given-schema"))?;
    trades.sort_by_key(|trade| trade.id);
    println!("Spark: we read {} trades written with our schema", same(&expected, &trades)?);

    let expected: Vec<_> = expected.into_iter().map(as_spark_has_it).collect();
    let mut trades = read_parts::<spark::Trade>(&folder.join("own-schema"))?;
    trades.sort_by_key(|trade| trade.id);
    println!("Spark: we read {} trades written with its own schema", same(&expected, &trades)?);
    Ok(())
}

/// Reads each file of a folder as two splits.
fn read_parts<T: DecodeOwned>(folder: &Path) -> Result<Vec<T>> {
    let mut records = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "avro") {
            let size = path.metadata()?.len();
            for split in [0..size / 2, size / 2..size] {
                for record in Reader::<T, _>::new(File::open(&path)?)?.range(split)? {
                    records.push(record?);
                }
            }
        }
    }
    Ok(records)
}
