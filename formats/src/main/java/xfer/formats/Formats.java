package xfer.formats;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import xfer.api.data.Batch;
import xfer.api.data.Bytes;
import xfer.api.data.Kind;
import xfer.api.data.Type;
import xfer.api.file.FileFormat;
import xfer.formats.avro.AvroFormat;
import xfer.formats.parquet.ParquetFormat;
import xfer.formats.sequence.SequenceFormat;
import xfer.formats.text.JsonLinesFormat;
import xfer.formats.text.TextFormat;

/** The registration of every format, and what several of them do alike. */
public final class Formats {
    /** Of the random marker between the blocks of Avro and SequenceFile. */
    public static final int MARKER_BYTES = 16;

    /** Most readers stop here. */
    private static final int MAX_DECIMAL_DIGITS = 38;

    private Formats() {}

    /** Text comes last: any file can be read as text. */
    public static List<FileFormat> bundled() {
        return List.of(
                new ParquetFormat(), new AvroFormat(), new SequenceFormat(), new JsonLinesFormat(), new TextFormat());
    }

    /** The type in a format that has logical types. */
    public static Type logical(Type type) {
        return switch (type.kind()) {
            case DECIMAL -> type.precision() == 0 || type.precision() > MAX_DECIMAL_DIGITS ? Type.STRING : type;
            case FLAG -> Type.of(Kind.INT);
            default -> type;
        };
    }

    public static IOException tooLarge(String what, int limit) {
        return new IOException(what + " would take more than " + (limit >> 20)
                + " MB of memory. If the file is sound, raise --max-record-size");
    }

    public static byte[] marker() {
        byte[] marker = new byte[MARKER_BYTES];
        ThreadLocalRandom.current().nextBytes(marker);
        return marker;
    }

    public static boolean atEnd(BufferedInputStream in) throws IOException {
        in.mark(1);
        boolean ended = in.read() < 0;
        in.reset();
        return ended;
    }

    /** For the rows of a block, whose bytes its cells share. */
    public static Batch batch(int columns, long rows, byte[] block) throws IOException {
        if (rows < 0 || rows * columns > 2L * block.length) {
            throw new IOException("a block is shorter than its records");
        }
        Bytes heap = new Bytes(0);
        heap.array = block;
        heap.length = block.length;
        return new Batch(columns, (int) rows, heap);
    }
}
