package xfer.cli.command;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import xfer.api.XferException;
import xfer.api.file.Arrangement;
import xfer.api.file.PartitionField;

/** Flags that say how a folder's rows are spread over files. */
final class ArrangementOptions {
    private static final Pattern TRANSFORM = Pattern.compile("(\\w+) *\\((.*)\\)");
    private static final int SMALLEST_FILE = 16 << 10;

    @Option(
            names = "--partition-by",
            paramLabel = "COL,...",
            description =
                    "Write a folder for each value of a column, or of day(COL), month(COL) or year(COL). Iceberg also has hour(COL), bucket(N, COL) and truncate(N, COL).")
    @Nullable
    String partitions;

    @Option(
            names = "--max-file-size",
            paramLabel = "SIZE",
            description = "Start another file before one grows past this. Default: 512MB for Parquet and Avro.")
    @Nullable
    String maxFile;

    /** The value of --max-file-size, or 0 if there is none. */
    static long maxFileBytes(@Nullable String size) {
        long bytes = size == null ? 0 : FolderOptions.bytes(size);
        if (size != null && bytes < SMALLEST_FILE) {
            throw XferException.usage("--max-file-size takes a size from 16KB up, such as 256MB.");
        }
        return bytes;
    }

    Arrangement arrangement() {
        List<String> fields = TransferOptions.list(partitions);
        if (partitions != null && fields.isEmpty()) {
            throw XferException.usage("--partition-by needs a column.");
        }
        return new Arrangement(fields.stream().map(ArrangementOptions::field).toList(), maxFileBytes(maxFile));
    }

    private static PartitionField field(String text) {
        Matcher call = TRANSFORM.matcher(text);
        if (!call.matches()) {
            return new PartitionField(PartitionField.Transform.IDENTITY, text);
        }
        return Stream.of(PartitionField.Transform.values())
                .filter(transform -> transform.name().equalsIgnoreCase(call.group(1)))
                .map(transform -> new PartitionField(transform, call.group(2).strip()))
                .findFirst()
                .orElseThrow(() -> XferException.usage("--partition-by has no function " + call.group(1)
                        + ". Use day, month or year, or put a column of that name in double quotes."));
    }
}
