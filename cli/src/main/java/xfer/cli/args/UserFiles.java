package xfer.cli.args;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import xfer.api.XferException;
import xfer.files.storage.LocalStorage;
import xfer.values.text.Failures;

/** Reads the small text files that people write by hand. */
public final class UserFiles {
    private static final int LIMIT = 64 << 20;

    private UserFiles() {}

    public static Path home() {
        return Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
    }

    public static String read(String flag, String path) {
        try (InputStream in = Files.newInputStream(Path.of(LocalStorage.plain(path)))) {
            byte[] bytes = in.readNBytes(LIMIT + 1);
            if (bytes.length > LIMIT) {
                throw XferException.usage(flag + " " + path + " is larger than the limit of 64 MB.");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw XferException.usage(flag + " " + path + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw Failures.unreadable(flag, e);
        }
    }

    public static Map<String, String> properties(String flag, String path) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(read(flag, path)));
        } catch (IOException | IllegalArgumentException e) {
            throw XferException.usage(flag + " " + path + " is not a properties file: " + Failures.reason(e));
        }
        return properties.stringPropertyNames().stream()
                .collect(Collectors.toMap(
                        name -> name, name -> properties.getProperty(name).strip()));
    }
}
