package xfer.files.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import xfer.api.XferException;
import xfer.api.file.Storage;
import xfer.values.process.PositionedStream;

/** The machine's own file system. */
public final class LocalStorage implements Storage {
    private static final Pattern SCHEME = Pattern.compile("^([a-zA-Z][a-zA-Z0-9+.-]+):/");

    private static final String ACCESS = "unix:uid,gid,mode";

    private final Path directory;

    public LocalStorage() {
        this(Path.of(""));
    }

    /** Relative paths start at the directory. */
    public LocalStorage(Path directory) {
        this.directory = directory;
    }

    /** The path without its "file:", if it has one. */
    public static String plain(String path) {
        return path.replaceFirst("^file:(//(localhost)?)?(?=/)", "");
    }

    /** The scheme of a path that is written as a URI. */
    public static Optional<String> scheme(String path) {
        Matcher scheme = SCHEME.matcher(path);
        return scheme.find() ? Optional.of(scheme.group(1)) : Optional.empty();
    }

    @Override
    public String resolve(String path) throws IOException {
        String scheme = scheme(path).orElse("file");
        if (!scheme.equals("file")) {
            throw XferException.usage(path + " is not a local path, and " + scheme + ": is not supported.");
        }
        if (path.isEmpty()) {
            throw XferException.usage("A path is empty.");
        }
        Path wanted = directory.resolve(plain(path)).toAbsolutePath();
        Path existing = wanted;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        Path real = existing.toRealPath();
        if (existing.equals(wanted)) {
            return real.toString();
        }
        Path rest = wanted.subpath(existing.getNameCount(), wanted.getNameCount());
        // Without "..", nothing that is missing now can lead back to a link.
        return rest.equals(rest.normalize()) && !rest.startsWith("..")
                ? real.resolve(rest).toString()
                : resolve(real.resolve(rest).normalize().toString());
    }

    @Override
    public List<String> precious(String near) throws IOException {
        List<String> folders = new ArrayList<>(List.of(resolve(".")));
        for (String home : new String[] {System.getProperty("user.home"), System.getenv("HOME")}) {
            if (home != null && home.startsWith("/")) {
                folders.add(resolve(home));
            }
        }
        return folders;
    }

    @Override
    public Optional<Entry> find(String path) throws IOException {
        Path file = Path.of(path);
        return Files.exists(file, LinkOption.NOFOLLOW_LINKS) ? Optional.of(entry(file)) : Optional.empty();
    }

    private static Entry entry(Path file) throws IOException {
        BasicFileAttributes attributes;
        try {
            attributes = Files.readAttributes(file, BasicFileAttributes.class);
        } catch (NoSuchFileException danglingLink) {
            attributes = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        }
        return new Entry(
                file.toString(),
                attributes.isDirectory(),
                attributes.size(),
                attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS));
    }

    @Override
    public List<Entry> list(String folder) throws IOException {
        List<Entry> entries = new ArrayList<>();
        for (Path file : children(Path.of(folder))) {
            entries.add(entry(file));
        }
        return entries;
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.sorted().toList();
        }
    }

    @Override
    public boolean makeFolderLike(String path, String model) throws IOException {
        Path made = Path.of(path);
        // Copying a folder copies no files, and is the one way in which Java carries access lists and security labels
        // over.
        Files.copy(Path.of(model), made, StandardCopyOption.COPY_ATTRIBUTES);
        Map<String, Object> wanted = Files.readAttributes(Path.of(model), ACCESS);
        // Where the owner cannot be kept, the copy gives up on the group and the mode too.
        try {
            Files.setAttribute(made, "unix:gid", wanted.get("gid"));
        } catch (FileSystemException notOneOfTheGroup) {
            return false;
        }
        try {
            Files.setAttribute(made, "unix:mode", wanted.get("mode"));
        } catch (FileSystemException fileSystemHasNoModes) {
            // the comparison below decides
        }
        return wanted.equals(Files.readAttributes(made, ACCESS));
    }

    @Override
    public void makeFolders(String path) throws IOException {
        Files.createDirectories(Path.of(path));
    }

    @Override
    public OutputStream create(String path) throws IOException {
        return new SyncedOutput(Path.of(path));
    }

    @Override
    public OutputStream createScratch(String path) throws IOException {
        return Files.newOutputStream(Path.of(path));
    }

    @Override
    public InputStream open(String path) throws IOException {
        return Files.newInputStream(regular(path));
    }

    /** Fails unless the path is a regular file. Opening a pipe would wait for its writer, and nothing could end that wait. */
    private static Path regular(String path) throws IOException {
        if (Files.readAttributes(Path.of(path), BasicFileAttributes.class).isOther()) {
            throw XferException.failed(
                    path
                            + " is a pipe or a device, and xfer reads a file more than once. Save its content to a file first.");
        }
        return Path.of(path);
    }

    @Override
    public Input openAnywhere(String path) throws IOException {
        FileChannel channel = FileChannel.open(regular(path));
        return new Input() {
            @Override
            public InputStream from(long position) {
                return new PositionedStream(
                        (at, into, offset, length) -> channel.read(ByteBuffer.wrap(into, offset, length), at),
                        position);
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    @Override
    public void rename(String from, String to) throws IOException {
        Files.move(Path.of(from), Path.of(to), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void sync(String folder) throws IOException {
        try (FileChannel channel = FileChannel.open(Path.of(folder))) {
            channel.force(true);
        }
    }

    @Override
    public void delete(String path) throws IOException {
        Path top = Path.of(path);
        if (Files.isDirectory(top, LinkOption.NOFOLLOW_LINKS)) {
            if (!Files.isWritable(top)) {
                top.toFile().setWritable(true); // if that fails, so does the first deletion, with the reason
            }
            for (Path child : children(top)) {
                delete(child.toString());
            }
        }
        Files.deleteIfExists(top);
    }

    @Override
    public void deleteIfEmpty(String folder) {
        Path.of(folder).toFile().delete();
    }

    @Override
    public Lock lock(String folder, Function<String, XferException> busy) throws IOException {
        return FolderLock.acquire(Path.of(folder), busy);
    }
}
