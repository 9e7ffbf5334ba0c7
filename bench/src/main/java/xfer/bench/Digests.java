package xfer.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import xfer.testkit.Output;

/** Summaries of results that do not depend on the order of rows or on how they are spread over files. */
final class Digests {
    private Digests() {}

    static List<Path> dataFiles(Path out) throws IOException {
        if (!Files.isDirectory(out)) {
            return Files.exists(out) ? List.of(out) : List.of();
        }
        try (Stream<Path> all = Files.walk(out)) {
            return all.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .toList();
        }
    }

    static String lines(Path out) throws IOException {
        long count = 0;
        long sum = 0;
        for (Path file : dataFiles(out)) {
            InputStream in = Files.newInputStream(file);
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(
                    file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in, ISO_8859_1))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    CRC32 hash = new CRC32();
                    hash.update(line.getBytes(ISO_8859_1));
                    sum += hash.getValue();
                    count++;
                }
            }
        }
        return count + " lines, " + sum;
    }

    static String parquet(Path out, String columns) throws SQLException {
        return Output.duckDb("SELECT count(*), sum(hash(concat_ws('|', " + columns + "))) FROM read_parquet('" + out
                        + "/**/*.parquet')")
                .toString();
    }
}
