package xfer.files.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Test;

class Crc32cTest {
    /** Seeded: lengths on both sides of each distance, written in pieces of any size. */
    @Test
    void agreesWithTheJdkAtEveryLength() {
        Random random = new Random(12);
        for (int trial = 0; trial < 500; trial++) {
            byte[] bytes = new byte[trial < 40 ? trial : random.nextInt(1 << 10 + random.nextInt(10))];
            random.nextBytes(bytes);
            Crc32c own = new Crc32c();
            for (int at = 0, chunk; at < bytes.length; at += chunk) {
                chunk = Math.min(bytes.length - at, random.nextInt(1 << random.nextInt(19)));
                own.update(bytes, at, chunk);
            }
            CRC32C jdk = new CRC32C();
            jdk.update(bytes);
            assertThat(Long.parseLong(own.value(), 16))
                    .as("%d bytes", bytes.length)
                    .isEqualTo(jdk.getValue());
        }
    }
}
