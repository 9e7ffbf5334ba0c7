package xfer.files.s3;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.files.storage.ObjectStorage;
import xfer.values.process.BufferOutput;

/**
 * A file on its way into a bucket, a part at a time. A small one becomes an object where it is written. A large part file is uploaded
 * straight to the place where it is to be published, and left incomplete: until the commit, only its {@link Multipart} record stands for it.
 */
final class Upload extends BufferOutput implements Storage.Abortable {
    /** The least that S3 takes. */
    private static final int PART_BYTES = 5 << 20;

    /** An upload has at most 10,000 parts. After half of those their size doubles again and again, to reach over a terabyte. */
    private static final int EQUAL_PARTS = 5000;

    private static final int PARTS_PER_DOUBLING = 500;
    private static final int LARGEST_PART = 1 << 30;
    private static final int FIRST_BUFFER = 8 << 10;
    private static final int SMALL_FILE = 512 << 10;

    private final Bucket bucket;
    private final Transfers transfers;
    private final String path;
    private final long firstPartBytes;
    private final List<CompletableFuture<String>> parts = new ArrayList<>();
    private @Nullable CompletableFuture<Multipart> begun;
    private byte[] buffer = new byte[FIRST_BUFFER];
    private int length;
    private long size;
    private int checked;
    private boolean closed;

    Upload(Bucket bucket, Transfers transfers, String path) {
        this.bucket = bucket;
        this.transfers = transfers;
        this.path = path;
        this.firstPartBytes = bucket.settings().number("multipart.size", PART_BYTES, PART_BYTES, LARGEST_PART);
    }

    private int partBytes() {
        int doublings = parts.size() < EQUAL_PARTS ? 0 : 1 + (parts.size() - EQUAL_PARTS) / PARTS_PER_DOUBLING;
        return (int) Math.min(LARGEST_PART, firstPartBytes << doublings);
    }

    @Override
    public void write(byte[] bytes, int offset, int count) throws IOException {
        for (int done = 0; done < count; ) {
            if (length == buffer.length) {
                makeRoom();
            }
            int step = Math.min(count - done, buffer.length - length);
            System.arraycopy(bytes, offset + done, buffer, length, step);
            length += step;
            done += step;
        }
        size += count;
    }

    private void makeRoom() throws IOException {
        if (length == partBytes()) {
            send();
            buffer = transfers.buffer(partBytes());
            length = 0;
        } else {
            byte[] larger = length < SMALL_FILE ? new byte[4 * length] : transfers.buffer(partBytes());
            System.arraycopy(buffer, 0, larger, 0, length);
            buffer = larger;
        }
    }

    private void send() throws IOException {
        for (; checked < parts.size() && parts.get(checked).isDone(); checked++) {
            Transfers.await(parts.get(checked));
        }
        CompletableFuture<Multipart> upload = begun != null
                ? begun
                : Transfers.start(() -> Multipart.begin(
                        bucket, path, ObjectStorage.destination(path).orElse(path)));
        begun = upload;
        int number = parts.size() + 1;
        parts.add(sending((bytes, count) -> Transfers.await(upload).send(bucket, number, bytes, count)));
    }

    /** A call that sends bytes. */
    @FunctionalInterface
    private interface Sender {
        String send(byte[] bytes, int count) throws IOException;
    }

    /** Hands the buffer over. */
    private CompletableFuture<String> sending(Sender sender) {
        byte[] bytes = buffer;
        int count = length;
        buffer = new byte[0];
        return transfers.send(bytes.length, () -> {
            try {
                return sender.send(bytes, count);
            } finally {
                if (bytes.length > SMALL_FILE) {
                    transfers.recycle(bytes);
                }
            }
        });
    }

    @Override
    public void close() throws IOException {
        if (closed) {
            return;
        }
        if (begun == null) {
            transfers.closing(path, sending((bytes, count) -> {
                bucket.put(path, bytes, count);
                return path;
            }));
        } else {
            send();
            transfers.closing(path, Transfers.start(this::finish));
        }
        closed = true;
    }

    private Multipart finish() throws IOException {
        parts.forEach(Transfers::awaitEnd);
        List<String> tags = new ArrayList<>();
        for (CompletableFuture<String> part : parts) {
            tags.add(Transfers.await(part));
        }
        Multipart whole = Transfers.await(requireNonNull(begun)).with(tags, size);
        if (!whole.path().equals(path)) {
            return whole.record(bucket, path);
        }
        whole.complete(bucket);
        whole.sweep(bucket);
        bucket.delete(List.of(path + Multipart.SUFFIX));
        return whole;
    }

    /** If the store cannot be reached, the record stays for whoever clears its folder. */
    @Override
    public void abort() {
        if (!closed && begun != null) {
            parts.forEach(Transfers::awaitEnd);
            try {
                Multipart upload = Transfers.await(begun);
                upload.abort(bucket);
                upload.sweep(bucket);
                bucket.delete(List.of(path + Multipart.SUFFIX));
            } catch (IOException | XferException later) {
                // The failure that ended the file is the one to report.
            }
        }
        closed = true;
    }
}
