import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.AvroTypeException;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.TimePeriod;

/** Answers the requests of driver/src/peer.rs with Apache Avro for Java. */
final class Peer {
  private static final HexFormat HEX = HexFormat.of();
  private static final GenericData RAW = new GenericData();
  private static final GenericData LOGICAL = new GenericData();
  // The "fast" reader, which is the default, fails on a union whose default is an empty array.
  private static final GenericData RESOLVING = new GenericData().setFastReaderEnabled(false);

  static {
    List.of(
            new Conversions.UUIDConversion(),
            new Conversions.DecimalConversion(),
            new Conversions.BigDecimalConversion(),
            new Conversions.DurationConversion(),
            new TimeConversions.DateConversion(),
            new TimeConversions.TimeMillisConversion(),
            new TimeConversions.TimeMicrosConversion(),
            new TimeConversions.TimestampMillisConversion(),
            new TimeConversions.TimestampMicrosConversion(),
            new TimeConversions.TimestampNanosConversion(),
            new TimeConversions.LocalTimestampMillisConversion(),
            new TimeConversions.LocalTimestampMicrosConversion(),
            new TimeConversions.LocalTimestampNanosConversion())
        .forEach(LOGICAL::addLogicalTypeConversion);
  }

  private interface Step {
    String apply(String item) throws IOException;
  }

  private Peer() {}

  public static void main(String[] args) throws IOException {
    var json = new ObjectMapper();
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var replies = new PrintStream(System.out, true, UTF_8);
    for (String line; (line = requests.readLine()) != null; ) {
      Map<String, Object> reply;
      try {
        reply = Map.of("items", answer(json.readTree(line)));
      } catch (Exception e) {
        reply = Map.of("error", e.toString());
      }
      replies.println(json.writeValueAsString(reply));
    }
  }

  private static List<String> answer(JsonNode request) throws Exception {
    String op = request.get("op").asText();
    JsonNode items = request.get("items");
    if (op.equals("read_file")) {
      return readFile(items.get(0).asText());
    }
    Schema schema = parse(request.get("schema"));
    return switch (op) {
      case "fingerprints" -> fingerprints(schema);
      case "recode" -> each(items, item -> encodeInBlocks(schema, decode(schema, item)));
      case "print_json" -> each(items, item -> printJson(schema, decode(schema, item)));
      case "parse_json" -> each(items, item -> encode(schema, parseJson(schema, item)));
      case "print_logical" -> each(items, item -> printLogical(schema, item));
      case "compare" -> each(items, item -> compare(schema, item.split(",", -1)));
      case "resolve" -> {
        Schema reader = parse(request.get("reader"));
        yield each(items, item -> resolve(schema, reader, item));
      }
      case "write_file" -> List.of(writeFile(schema, request.get("codec").asText(), items));
      default -> throw new IllegalArgumentException("unknown op " + op);
    };
  }

  private static Schema parse(JsonNode text) {
    return new Schema.Parser().parse(text.asText());
  }

  private static List<String> each(JsonNode items, Step step) throws IOException {
    var results = new ArrayList<String>();
    for (JsonNode item : items) {
      results.add(step.apply(item.asText()));
    }
    return results;
  }

  private static List<String> fingerprints(Schema schema) throws Exception {
    var results = new ArrayList<>(List.of(SchemaNormalization.toParsingForm(schema)));
    for (String algorithm : List.of("CRC-64-AVRO", "MD5", "SHA-256")) {
      results.add(HEX.formatHex(SchemaNormalization.parsingFingerprint(algorithm, schema)));
    }
    return results;
  }

  private static Object decode(Schema schema, String datum) throws IOException {
    return decode(RAW, schema, schema, datum);
  }

  private static Object decode(GenericData model, Schema writer, Schema reader, String datum)
      throws IOException {
    BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(HEX.parseHex(datum), null);
    Object value = new GenericDatumReader<>(writer, reader, model).read(null, decoder);
    if (!decoder.isEnd()) {
      throw new IOException("bytes are left over in " + datum);
    }
    return value;
  }

  private static void write(Schema schema, Object value, Encoder encoder) throws IOException {
    new GenericDatumWriter<>(schema, RAW).write(value, encoder);
    encoder.flush();
  }

  private static String encode(Schema schema, Object value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    write(schema, value, EncoderFactory.get().directBinaryEncoder(bytes, null));
    return HEX.formatHex(bytes.toByteArray());
  }

  /** Cuts arrays and maps into blocks that state their size, which no other writer does. */
  private static String encodeInBlocks(Schema schema, Object value) throws IOException {
    var bytes = new ByteArrayOutputStream();
    var factory = new EncoderFactory().configureBlockSize(64);
    write(schema, value, factory.blockingBinaryEncoder(bytes, null));
    return HEX.formatHex(bytes.toByteArray());
  }

  private static String printJson(Schema schema, Object value) throws IOException {
    var text = new ByteArrayOutputStream();
    write(schema, value, EncoderFactory.get().jsonEncoder(schema, text));
    return text.toString(UTF_8);
  }

  private static Object parseJson(Schema schema, String text) throws IOException {
    var decoder = DecoderFactory.get().jsonDecoder(schema, text);
    return new GenericDatumReader<>(schema, schema, RAW).read(null, decoder);
  }

  private static String printLogical(Schema schema, String datum) throws IOException {
    Object value = decode(LOGICAL, schema, schema, datum);
    if (value instanceof TimePeriod period) {
      // Its own text is not ISO 8601.
      String time = Duration.ofMillis(period.getMillis()).toString().substring(1);
      return "P" + period.getMonths() + "M" + period.getDays() + "D" + time;
    }
    return value.toString();
  }

  private static String compare(Schema schema, String[] datums) {
    try {
      int order =
          BinaryData.compare(HEX.parseHex(datums[0]), 0, HEX.parseHex(datums[1]), 0, schema);
      return Integer.toString(Integer.signum(order));
    } catch (AvroRuntimeException e) {
      if (e.getMessage().contains("compare maps")) {
        return "no order";
      }
      throw e;
    }
  }

  private static String resolve(Schema writer, Schema reader, String datum) throws IOException {
    Object value;
    try {
      value = decode(RESOLVING, writer, reader, datum);
    } catch (AvroTypeException e) {
      return "refused: " + e.getMessage();
    }
    return encode(reader, value);
  }

  private static String writeFile(Schema schema, String codec, JsonNode datums) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var file = new DataFileWriter<>(new GenericDatumWriter<>(schema, RAW))) {
      // The default level of xz sets up 100 MB for each block.
      file.setCodec(codec.equals("xz") ? CodecFactory.xzCodec(0) : CodecFactory.fromString(codec));
      file.setSyncInterval(500).create(schema, bytes);
      for (JsonNode datum : datums) {
        file.append(decode(schema, datum.asText()));
      }
    }
    return HEX.formatHex(bytes.toByteArray());
  }

  private static List<String> readFile(String hex) throws IOException {
    var bytes = new ByteArrayInputStream(HEX.parseHex(hex));
    var datums = new ArrayList<String>();
    try (var file = new DataFileStream<>(bytes, new GenericDatumReader<>(null, null, RAW))) {
      for (Object value : file) {
        datums.add(encode(file.getSchema(), value));
      }
    }
    return datums;
  }
}
