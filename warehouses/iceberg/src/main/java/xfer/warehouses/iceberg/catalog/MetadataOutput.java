package xfer.warehouses.iceberg.catalog;

import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import xfer.api.file.Storage;
import xfer.files.storage.MeasuredOutput;

/** A file that the library writes. Each has a name of its own, so none is ever overwritten. Once it is closed, it outlasts a crash. */
record MetadataOutput(StorageIO io, Storage storage, String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
        String path = StorageIO.call(() -> io.path(location));
        io.written().add(location);
        MeasuredOutput out = StorageIO.call(() -> {
            storage.makeFolders(Storage.parent(path));
            return new MeasuredOutput(storage.create(path), null);
        });
        return new PositionOutputStream() {
            @Override
            public long getPos() {
                return out.size();
            }

            @Override
            public void write(int oneByte) {
                write(new byte[] {(byte) oneByte}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                StorageIO.call(() -> {
                    out.write(bytes, offset, length);
                    return true;
                });
            }

            @Override
            public void close() {
                StorageIO.call(() -> {
                    out.close();
                    storage.sync(Storage.parent(path));
                    return true;
                });
            }
        };
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
        return create();
    }

    @Override
    public InputFile toInputFile() {
        return io.newInputFile(location);
    }
}
