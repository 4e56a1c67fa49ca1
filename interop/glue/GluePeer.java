import com.amazonaws.services.schemaregistry.common.configs.GlueSchemaRegistryConfiguration;
import com.amazonaws.services.schemaregistry.deserializers.GlueSchemaRegistryDeserializerDataParser;
import com.amazonaws.services.schemaregistry.serializers.SerializationDataEncoder;
import com.amazonaws.services.schemaregistry.utils.AWSSchemaRegistryConstants.COMPRESSION;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;

/** Frames and unframes standard input with AWS's own classes. None of them calls AWS. */
public final class GluePeer {
  private GluePeer() {}

  /**
   * With a compression and a UUID, writes the message for a datum. With no arguments, prints the
   * UUID and the datum of a message.
   */
  public static void main(String[] args) throws IOException {
    byte[] input = System.in.readAllBytes();
    if (args.length == 0) {
      var parser = GlueSchemaRegistryDeserializerDataParser.getInstance();
      UUID version = parser.getSchemaVersionId(ByteBuffer.wrap(input));
      byte[] datum = parser.getPlainData(ByteBuffer.wrap(input));
      System.out.println(version + " " + HexFormat.of().formatHex(datum));
    } else {
      var settings = new GlueSchemaRegistryConfiguration("us-east-1");
      settings.setCompressionType(COMPRESSION.valueOf(args[0]));
      var encoder = new SerializationDataEncoder(settings);
      System.out.write(encoder.write(input, UUID.fromString(args[1])));
    }
    System.out.flush();
  }
}
