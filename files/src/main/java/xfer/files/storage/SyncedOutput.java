package xfer.files.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import xfer.api.XferException;
import xfer.values.process.BufferOutput;
import xfer.values.process.Threads;
import xfer.values.text.Failures;

/** A file that is on disk once closed. It syncs in the background as it grows, so that closing has little left to wait for. */
final class SyncedOutput extends BufferOutput {
    private static final long SYNC_EVERY = 16 << 20;
    /** The JDK copies each write to a native buffer of the same size, and keeps it. */
    private static final int MAX_WRITE = 1 << 20;

    private final Path path;
    private final FileChannel channel;
    private CompletableFuture<Boolean> syncing = CompletableFuture.completedFuture(true);
    private long unsynced;

    SyncedOutput(Path path) throws IOException {
        this.path = path;
        this.channel = FileChannel.open(
                path, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            for (int done = 0; done < length; ) {
                done += channel.write(ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, MAX_WRITE)));
            }
        } catch (IOException e) {
            throw explained(e);
        }
        unsynced += length;
        if (unsynced >= SYNC_EVERY && syncing.isDone()) {
            syncing.join(); // the kernel reports a failed write-back only once
            unsynced = 0;
            syncing = Threads.start("xfer-sync", this::sync);
        }
    }

    private boolean sync() {
        try {
            channel.force(false);
            return true;
        } catch (IOException e) {
            throw explained(e);
        }
    }

    private XferException explained(IOException failure) {
        return XferException.failed(
                "Cannot write " + path + ": " + Failures.reason(failure) + " Check the disk's free space and quota.",
                failure);
    }

    @Override
    public void close() throws IOException {
        if (channel.isOpen()) {
            try (channel) {
                syncing.join();
                if (channel.position() > 0) { // an empty file is only a name, which its folder's sync keeps
                    sync();
                }
            }
        }
    }
}
