package xfer.formats;

import java.util.List;
import xfer.api.file.FileFormat;
import xfer.formats.avro.AvroFormat;
import xfer.formats.parquet.ParquetFormat;
import xfer.formats.sequence.SequenceFormat;
import xfer.formats.text.JsonLinesFormat;
import xfer.formats.text.TextFormat;

/** The registration of every format. */
public final class Formats {
    private Formats() {}

    /** Text comes last: any file can be read as text. */
    public static List<FileFormat> bundled() {
        return List.of(
                new ParquetFormat(), new AvroFormat(), new SequenceFormat(), new JsonLinesFormat(), new TextFormat());
    }
}
