package xfer.databases.mysql.binlog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** The global ids of the transactions that a server has run. */
public sealed interface Gtids permits Gtids.Ranges, Gtids.Domains {
    /** A transaction's id. Its source is a server's UUID in MySQL, and a domain in MariaDB, where it also has a server's number. */
    record Gtid(String source, long server, long number) {
        @Override
        public String toString() {
            return server < 0 ? source + ":" + number : source + "-" + server + "-" + number;
        }
    }

    /** Empty for a set that xfer does not read, such as one with tags. */
    static Optional<Gtids> parse(String text, boolean mariaDb) {
        Gtids all = mariaDb ? new Domains(new TreeMap<>()) : new Ranges(new TreeMap<>());
        for (String item : text.split("\\s*,\\s*", -1)) {
            if (item.isEmpty()) {
                continue;
            }
            if (all instanceof Ranges ranges && item.matches("[-\\p{XDigit}]{36}(:\\d{1,18}(-\\d{1,18})?)++")) {
                List<String> parts = List.of(item.split(":"));
                for (String range : parts.subList(1, parts.size())) {
                    ranges.add(
                            parts.get(0),
                            Long.parseLong(range.replaceFirst("-.*", "")),
                            Long.parseLong(range.replaceFirst(".*-", "")));
                }
            } else if (mariaDb && item.matches("\\d{1,10}-\\d{1,10}-\\d{1,18}")) {
                String[] parts = item.split("-", -1);
                all.add(new Gtid(parts[0], Long.parseLong(parts[1]), Long.parseLong(parts[2])));
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(all);
    }

    void add(Gtid id);

    boolean has(Gtid id);

    boolean includes(Gtids other);

    /** MySQL's: for each source the last number of each range, by its first. */
    record Ranges(Map<String, NavigableMap<Long, Long>> sources) implements Gtids {
        @Override
        public void add(Gtid id) {
            add(id.source(), id.number(), id.number());
        }

        private void add(String source, long first, long last) {
            NavigableMap<Long, Long> ranges = sources.computeIfAbsent(source, none -> new TreeMap<>());
            Map.Entry<Long, Long> before = ranges.floorEntry(first);
            boolean joins = before != null && before.getValue() >= first - 1;
            long end = Math.max(last, requireNonNullElse(ranges.remove(last + 1), last));
            ranges.merge(joins ? requireNonNull(before).getKey() : first, end, Math::max);
        }

        private boolean has(String source, long first, long last) {
            Map.Entry<Long, Long> range = sources.getOrDefault(source, Collections.emptyNavigableMap())
                    .floorEntry(first);
            return range != null && range.getValue() >= last;
        }

        @Override
        public boolean has(Gtid id) {
            return has(id.source(), id.number(), id.number());
        }

        @Override
        public boolean includes(Gtids other) {
            return other instanceof Ranges theirs
                    && theirs.sources.entrySet().stream()
                            .allMatch(source -> source.getValue().entrySet().stream()
                                    .allMatch(range -> has(source.getKey(), range.getKey(), range.getValue())));
        }

        /** As the command that asks for the rest of the log has it. */
        public byte[] encoded() {
            ByteBuffer out = ByteBuffer.allocate(Long.BYTES
                            + sources.values().stream()
                                    .mapToInt(ranges -> 24 + 16 * ranges.size())
                                    .sum())
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putLong(sources.size());
            sources.forEach((source, ranges) -> {
                out.put(HexFormat.of().parseHex(source.replace("-", ""))).putLong(ranges.size());
                ranges.forEach((first, last) -> out.putLong(first).putLong(last + 1));
            });
            return out.array();
        }

        @Override
        public String toString() {
            return sources.entrySet().stream()
                    .map(source -> source.getKey()
                            + source.getValue().entrySet().stream()
                                    .map(range -> ":" + range.getKey() + "-" + range.getValue())
                                    .collect(joining()))
                    .collect(joining(","));
        }
    }

    /** MariaDB's: the last of each domain. */
    record Domains(Map<String, Gtid> last) implements Gtids {
        @Override
        public void add(Gtid id) {
            last.put(id.source(), id);
        }

        @Override
        public boolean has(Gtid id) {
            Gtid own = last.get(id.source());
            return own != null && own.number() >= id.number();
        }

        @Override
        public boolean includes(Gtids other) {
            return other instanceof Domains theirs
                    && theirs.last.values().stream().allMatch(this::has);
        }

        @Override
        public String toString() {
            return last.values().stream().map(Gtid::toString).collect(joining(","));
        }
    }
}
