import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Spark's half of the exchange. driver/src/spark.rs makes the same trades in Rust. */
final class Exchange {
  private static final List<String> CODECS =
      List.of("uncompressed", "deflate", "snappy", "zstandard", "bzip2", "xz");
  private static final String TRADES =
      """
      SELECT
        id,
        if(id % 3 = 0, NULL, concat('né ', id, ' 🦀')) AS note,
        if(id % 2 = 0, 'BUY', 'SELL') AS side,
        cast(n * 333.31 AS decimal(9, 2)) AS price,
        cast(cast(n AS decimal(5)) * 1000000000000000000000.0000000007 AS decimal(38, 10)) AS notional,
        date_from_unix_date(cast(n div 2 AS int)) AS settles,
        timestamp_millis(n * 40000001) AS booked,
        timestamp_micros(n * 40000000003) AS executed,
        cast(timestamp_micros(n * 30000000007) AS timestamp_ntz) AS wall_clock,
        slice(array(0, n, 2 * n), 1, cast(id % 4 AS int)) AS fills,
        map('tax', n / 8D) AS fees,
        named_struct('code', concat('V', id % 7), 'tier', cast(id % 5 AS int)) AS venue
      FROM (SELECT id, id - 30000 AS n FROM range(0, 60000, 1, 3))
      """;

  private Exchange() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    try (SparkSession spark = start(folder)) {
      Dataset<Row> trades = spark.sql(TRADES);
      check(spark.read().format("avro").load(folder.resolve("ours").toString()), trades);

      for (int i = 0; i < CODECS.size(); i++) {
        trades
            .where("id % " + CODECS.size() + " = " + i)
            .write()
            .format("avro")
            .mode("append")
            .option("compression", CODECS.get(i))
            .save(folder.resolve("own-schema").toString());
      }
      trades
          .write()
          .format("avro")
          .option("avroSchema", Files.readString(folder.resolve("trade.avsc")))
          .save(folder.resolve("given-schema").toString());
    }
  }

  private static SparkSession start(Path folder) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.files.maxPartitionBytes", 100_000)
        .getOrCreate();
  }

  private static void check(Dataset<Row> found, Dataset<Row> expected) {
    same("types", expected.schema().catalogString(), found.schema().catalogString());
    int files = found.inputFiles().length;
    int splits = found.rdd().getNumPartitions();
    if (splits < 2 * files) {
      throw new AssertionError(files + " files were cut into only " + splits + " splits");
    }

    var foundRows = new ArrayList<>(found.collectAsList());
    foundRows.sort(Comparator.comparingLong(row -> row.getLong(0)));
    List<Row> expectedRows = expected.collectAsList();
    same("count", expectedRows.size(), foundRows.size());
    for (int i = 0; i < foundRows.size(); i++) {
      same("trade " + i, expectedRows.get(i), foundRows.get(i));
    }
    System.out.printf(
        "Spark: it read %d trades from our %d files in %d splits%n",
        foundRows.size(), files, splits);
  }

  private static void same(String what, Object expected, Object found) {
    if (!expected.equals(found)) {
      throw new AssertionError(what + ": expected " + expected + ", found " + found);
    }
  }
}
