package xfer.job;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import xfer.values.process.Threads;

/**
 * A step of the build, which packs the jars that the command line carries. A jar compresses each class by itself, though classes are much alike.
 * So its entries are stored plain, and the jar is compressed as a whole, which halves it.
 */
public final class Payload {
    private static final int LEVEL = 9;
    /** Matches are looked for in the last 32 MB, which unpacking needs as memory. */
    private static final int WINDOW_BITS = 25;

    private Payload() {}

    /** The arguments are the folder to write to, and the jars. */
    public static void main(String[] args) throws IOException {
        Path folder = Files.createDirectories(Path.of(args[0]));
        List<Path> jars = Stream.of(args).skip(1).map(Path::of).toList();
        Threads.each(
                "xfer-pack",
                Runtime.getRuntime().availableProcessors(),
                jars,
                jar -> pack(jar, folder.resolve(jar.getFileName() + ".zst")));
    }

    private static void pack(Path jar, Path packed) throws IOException {
        if (Files.exists(packed) && Files.getLastModifiedTime(packed).compareTo(Files.getLastModifiedTime(jar)) > 0) {
            return;
        }
        Path draft = jar.resolveSibling(jar.getFileName() + ".draft");
        try (ZipFile in = new ZipFile(jar.toFile());
                ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(
                        new ZstdOutputStream(Files.newOutputStream(draft), LEVEL)
                                .setLong(WINDOW_BITS)
                                .setChecksum(true),
                        1 << 20))) {
            for (ZipEntry entry : Collections.list(in.entries())) {
                ZipEntry plain = new ZipEntry(entry);
                plain.setMethod(ZipEntry.STORED);
                plain.setCompressedSize(entry.getSize());
                out.putNextEntry(plain);
                try (InputStream content = in.getInputStream(entry)) {
                    content.transferTo(out);
                }
            }
        }
        Files.move(draft, packed, StandardCopyOption.REPLACE_EXISTING);
    }
}
