package xfer.cli.handoff;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import xfer.api.XferException;
import xfer.cli.args.UserFiles;
import xfer.files.storage.LocalStorage;
import xfer.formats.codec.Codec;
import xfer.values.process.Environment;

/** The job jar and Hadoop's client, which this program carries, unpacked once into a private folder named by their hash. */
public record JobJar(Path folder, String hash) {
    private static final String RESOURCES = "/xfer-jars/";
    private static final List<String> JARS = List.of("job.jar", "hadoop-client-api.jar", "hadoop-client-runtime.jar");

    public static JobJar unpack() throws IOException {
        String hash;
        try (InputStream in = resource("job.jar.sha256")) {
            hash = new String(in.readNBytes(16), US_ASCII);
        }
        Path cache = cache();
        Path folder = cache.resolve(hash);
        Files.createDirectories(folder);
        JobJar unpacked = new JobJar(folder, hash);
        for (String jar : JARS) {
            unpacked.unpack(jar);
        }
        return unpacked;
    }

    /** One of the jars that this program carries, such as a warehouse's. */
    Path unpack(String jar) throws IOException {
        if (!Files.exists(folder.resolve(jar))) {
            Path draft = Files.createTempFile(folder, jar, ".draft");
            try (InputStream in = Codec.ZSTD.decompressing(resource(jar + ".zst"));
                    OutputStream out = new BufferedOutputStream(new LocalStorage().create(draft.toString()), 1 << 20)) {
                in.transferTo(out);
            }
            Files.move(draft, folder.resolve(jar), StandardCopyOption.ATOMIC_MOVE);
        }
        return folder.resolve(jar);
    }

    private static InputStream resource(String name) {
        return requireNonNull(JobJar.class.getResourceAsStream(RESOURCES + name));
    }

    /** Code is run from here, so nobody else may be able to write to it. Service accounts often have no home. */
    private static Path cache() throws IOException {
        Path home = UserFiles.home();
        Optional<String> named = Environment.variable("XDG_CACHE_HOME");
        String user = System.getProperty("user.name");
        Path cache = named.isPresent()
                ? Path.of(named.get(), "xfer")
                : Files.isWritable(home)
                        ? home.resolve(".cache/xfer")
                        : Path.of(System.getProperty("java.io.tmpdir"), "xfer-" + user);
        Files.createDirectories(requireNonNull(cache.toAbsolutePath().getParent()));
        Files.createDirectories(
                cache, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Path probe = Files.createTempFile(cache, "owner", null);
        boolean own = Files.getOwner(probe).equals(Files.getOwner(cache, LinkOption.NOFOLLOW_LINKS));
        Files.delete(probe);
        if (!own
                || PosixFilePermissions.toString(Files.getPosixFilePermissions(cache))
                        .substring(3)
                        .contains("w")) {
            throw XferException.failed("Other users can write to " + cache
                    + ", which holds code that runs as you. Make it yours alone, or set XDG_CACHE_HOME.");
        }
        return cache.toAbsolutePath();
    }

    /** Where the class-data archive for one JVM, with these further jars, is kept. */
    Path classArchive(Path java, List<String> extra) throws IOException {
        String identity = java.toRealPath() + " " + Files.getLastModifiedTime(java) + " " + extra;
        return folder.resolve(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)) + ".jsa");
    }

    Path jar() {
        return folder.resolve(JARS.get(0));
    }

    public List<String> classPath() {
        return JARS.stream().map(jar -> folder.resolve(jar).toString()).toList();
    }
}
