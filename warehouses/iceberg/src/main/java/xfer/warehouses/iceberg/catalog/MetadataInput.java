package xfer.warehouses.iceberg.catalog;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.OptionalLong;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.values.text.Failures;

/**
 * A file of a table's metadata, which is read whole and checked before the library sees it. The library would take a manifest that was cut short
 * for a shorter one, and would try a damaged JSON file again for over a minute.
 */
final class MetadataInput implements InputFile {
    private final StorageIO io;
    private final Storage storage;
    private final String location;
    private final OptionalLong length;
    private @Nullable InputFile content;

    MetadataInput(StorageIO io, Storage storage, String location, OptionalLong length) {
        this.io = io;
        this.storage = storage;
        this.location = location;
        this.length = length;
    }

    private InputFile content() {
        content = content != null ? content : StorageIO.call(this::read);
        return content;
    }

    private InputFile read() throws IOException {
        byte[] bytes;
        try (InputStream in = storage.open(io.path(location))) {
            bytes = in.readAllBytes();
        }
        InputFile file = new InMemoryInputFile(location, bytes);
        try {
            if (length.orElse(bytes.length) > bytes.length || (location.endsWith(".avro") && !endsWithBlock(bytes))) {
                throw new EOFException("it was cut short");
            }
            if (location.contains(".metadata.json")) {
                TableMetadataParser.read(file);
            }
        } catch (IOException | RuntimeException e) {
            throw XferException.failed(
                    "Cannot read " + location + ", which is damaged or of a newer format: " + Failures.reason(e), e);
        }
        return file;
    }

    /** The header of an Avro file ends with the same marker as each of its blocks. */
    private static boolean endsWithBlock(byte[] bytes) throws IOException {
        try (DataFileReader<Object> reader =
                new DataFileReader<>(new SeekableByteArrayInput(bytes), new GenericDatumReader<>())) {
            int header = (int) reader.previousSync();
            return Arrays.equals(
                    bytes,
                    header - DataFileConstants.SYNC_SIZE,
                    header,
                    bytes,
                    bytes.length - DataFileConstants.SYNC_SIZE,
                    bytes.length);
        }
    }

    @Override
    public long getLength() {
        return content().getLength();
    }

    @Override
    public SeekableInputStream newStream() {
        return content().newStream();
    }

    @Override
    public String location() {
        return location;
    }

    @Override
    public boolean exists() {
        return StorageIO.call(() -> storage.exists(io.path(location)));
    }
}
