package xfer.files.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.values.process.Holder;

/** A POSIX record lock on a file in a folder. The kernel, or the NFS server, frees it when its holder dies. */
public final class FolderLock implements Storage.Lock {
    public static final String FILE = "lock";
    private static final int ATTEMPTS = 100;

    /** Each lock takes a file descriptor. Beyond so many, further lock files are hard links to one that is held already. */
    private static final int MAX_OPEN = 64;

    private static final List<FolderLock> HELD = new ArrayList<>();

    private final Path file;
    private final Path existingAncestor;
    private final FileChannel channel;
    private final Object identity;

    private FolderLock(Path file, Path existingAncestor, FileChannel channel, Object identity) {
        this.file = file;
        this.existingAncestor = existingAncestor;
        this.channel = channel;
        this.identity = identity;
    }

    static synchronized FolderLock acquire(Path folder, Function<String, XferException> busy) throws IOException {
        Path file = folder.resolve(FILE);
        Path ancestor = requireNonNull(folder.getParent());
        while (!Files.exists(ancestor)) {
            ancestor = requireNonNull(ancestor.getParent());
        }
        // A holder deletes the file as it leaves, so a lock counts only if the file is still the one at that path.
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Object before = identity(file);
            if (HELD.stream().anyMatch(lock -> lock.identity.equals(before))) {
                throw busy.apply("this same run");
            }
            FileChannel channel;
            try {
                Files.createDirectories(folder);
                FolderLock last = HELD.size() < MAX_OPEN ? null : HELD.get(HELD.size() - 1);
                if (before == null && last != null && last.held() && link(file, last)) {
                    FolderLock linked = new FolderLock(file, ancestor, last.channel, last.identity);
                    HELD.add(linked);
                    return linked;
                }
                channel = FileChannel.open(
                        file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            } catch (NoSuchFileException removedMeanwhile) {
                continue;
            }
            if (channel.tryLock() == null) {
                try (InputStream in = Channels.newInputStream(channel)) {
                    String holder = new String(in.readAllBytes(), UTF_8);
                    throw busy.apply(holder.isEmpty() ? "a run that is just starting" : holder);
                }
            }
            if (before != null && before.equals(identity(file))) {
                if (Files.getAttribute(file, "unix:nlink").equals(1)) {
                    return new FolderLock(file, ancestor, channel, before).hold();
                }
                Files.delete(file); // A dead run linked it, so to hold it would lock that run's other folders too.
            }
            channel.close();
        }
        throw new NoSuchFileException(file.toString());
    }

    private FolderLock hold() throws IOException {
        try {
            channel.truncate(0).write(ByteBuffer.wrap(Holder.name().getBytes(UTF_8)));
        } catch (IOException e) {
            close();
            throw e;
        }
        try {
            // Whoever may write the folder may take the lock.
            Files.setAttribute(
                    file, "unix:mode", (int) Files.getAttribute(requireNonNull(file.getParent()), "unix:mode") & 0666);
        } catch (FileSystemException anotherUsers) {
            // another run has just done the same
        }
        HELD.add(this);
        return this;
    }

    /** Makes the lock file a hard link to one that is held. Returns false if another run has just made the file, or if the two are on different disks. */
    private static boolean link(Path file, FolderLock held) throws IOException {
        try {
            Files.createLink(file, held.file);
        } catch (FileSystemException noLinksFromThere) {
            return false;
        }
        return held.identity.equals(identity(file));
    }

    private static @Nullable Object identity(Path file) throws IOException {
        try {
            return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** False once its folder has been moved away, since the path may then lead to another run's lock. */
    @Override
    public boolean held() throws IOException {
        return identity.equals(identity(file));
    }

    @Override
    public void close() throws IOException {
        try {
            if (held()) {
                Files.delete(file);
                Path folder = requireNonNull(file.getParent());
                while (!folder.equals(existingAncestor) && folder.toFile().delete()) {
                    folder = requireNonNull(folder.getParent());
                }
            }
        } finally {
            release(this);
        }
    }

    private static synchronized void release(FolderLock lock) throws IOException {
        HELD.remove(lock);
        if (HELD.stream().noneMatch(other -> other.channel.equals(lock.channel))) {
            lock.channel.close();
        }
    }
}
