package xfer.values.rows;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.UUID;
import xfer.api.file.Storage;
import xfer.values.process.UnnamedFile;

/** Where rows wait that do not fit in memory. */
@FunctionalInterface
public interface Scratch {
    /** Files on this machine, which have no names and so cannot outlive the process. */
    Scratch UNNAMED = () -> {
        UnnamedFile file = new UnnamedFile();
        return new File(file.out(), file::input, file);
    };

    /** Opens a file for reading. */
    @FunctionalInterface
    interface Opener {
        Storage.Input open() throws IOException;
    }

    /** A file that is written once, and may then be read on several threads. */
    record File(OutputStream out, Opener opener, Closeable removal) {}

    File create() throws IOException;

    static Scratch in(Storage storage, String folder) {
        return () -> {
            storage.makeFolders(folder);
            String path = Storage.child(folder, "spill-" + UUID.randomUUID());
            return new File(storage.createScratch(path), () -> storage.openAnywhere(path), () -> storage.delete(path));
        };
    }
}
