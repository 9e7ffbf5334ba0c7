package xfer.formats.sequence;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import xfer.api.data.Bytes;
import xfer.api.data.Column;
import xfer.formats.blocks.Blocks;
import xfer.formats.cells.Cursor;
import xfer.formats.codec.Codec;
import xfer.values.text.Json;

/**
 * The start of a SequenceFile. The columns and the zone are null unless xfer wrote it.
 *
 * @param blocks whether many records are compressed together, rather than each value alone
 */
record Header(
        String valueClass,
        Codec codec,
        boolean blocks,
        @Nullable List<Column> columns,
        @Nullable String zone,
        byte[] marker) {
    static final byte[] MAGIC = {'S', 'E', 'Q', 6};

    /** Stands where a record's length would, before the marker. */
    static final int ESCAPE = -1;

    private static final String COLUMNS = "xfer.columns";
    private static final String ZONE = "xfer.zone";

    static Header read(InputStream in) throws IOException {
        DataInputStream data = new DataInputStream(in);
        Cursor.read(in, MAGIC.length);
        text(in);
        String valueClass = text(in);
        if (valueClass.startsWith("org.apache.hadoop.")) {
            throw new IOException("its values are of " + valueClass + ", not records of Sqoop's or xfer's");
        }
        byte[] flags = Cursor.read(in, 2);
        Codec codec = flags[0] != 0 ? Codec.named(text(in)) : Codec.NONE;
        Map<String, String> metadata = new HashMap<>();
        for (int count = data.readInt(); count > 0; count--) {
            metadata.put(text(in), text(in));
        }
        String columns = metadata.get(COLUMNS);
        return new Header(
                valueClass,
                codec,
                flags[1] != 0,
                columns == null ? null : List.of(Json.read(Column[].class, columns)),
                metadata.get(ZONE),
                Cursor.read(in, Blocks.MARKER_BYTES));
    }

    private static String text(InputStream in) throws IOException {
        return new String(Cursor.read(in, Writables.readLength(in)), UTF_8);
    }

    void addTo(Bytes out) {
        out.add(MAGIC);
        Writables.addText("org.apache.hadoop.io.LongWritable", out);
        Writables.addText(valueClass, out);
        out.add(codec == Codec.NONE ? 0 : 1);
        out.add(blocks ? 1 : 0);
        if (codec != Codec.NONE) {
            Writables.addText(codec.hadoopClass(), out);
        }
        Cursor.addBigEndian(2, Integer.BYTES, out);
        Stream.of(COLUMNS, Json.line(requireNonNull(columns)), ZONE, requireNonNull(zone))
                .forEach(text -> Writables.addText(text, out));
        out.add(marker);
    }
}
