package xfer.databases.mysql.binlog;

import com.github.luben.zstd.ZstdIOException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import xfer.api.XferException;
import xfer.api.data.Bytes;
import xfer.api.database.ChangeConsumer;
import xfer.databases.jdbc.ChangeLogs;
import xfer.values.Calendars;
import xfer.values.Uuids;

/** Reads a binary log's events in turn, and keeps its position. An event of a kind that it does not know fails the run. */
public final class BinlogReader {
    private static final int HEADER = 19;
    private static final int CHECKSUM = 4;
    private static final int IGNORABLE = 0x80;

    private static final int QUERY = 2;
    private static final int ROTATE = 4;
    private static final int FORMAT = 15;
    private static final int LOAD_QUERY = 18;
    private static final int TABLE_MAP = 19;
    private static final int INCIDENT = 26;
    private static final int HEARTBEAT = 27;
    private static final int GTID = 33;
    private static final int ANONYMOUS_GTID = 34;
    private static final int XA_PREPARE = 38;
    private static final int PARTIAL_UPDATE = 39;
    private static final int COMPRESSED_TRANSACTION = 40;
    private static final int TAGGED_GTID = 42;
    private static final int MARIADB_GTID = 162;
    private static final int COMPRESSED_QUERY = 165;

    /** Commits, the context of statements, comments, and the server's own bookkeeping. */
    private static final Set<Integer> WITHOUT_ROWS =
            Set.of(3, 5, 9, 11, 13, 14, 16, 17, HEARTBEAT, 28, 29, 35, 36, 37, 41, 160, 161, 163, 164);

    /** The kinds of the events with rows come in threes, in this order. */
    private static final List<ChangeConsumer.Operation> OPERATIONS =
            List.of(ChangeConsumer.Operation.INSERT, ChangeConsumer.Operation.UPDATE, ChangeConsumer.Operation.DELETE);

    /** Tells whether a table has had a transaction already, by where that starts and by its id. */
    @FunctionalInterface
    public interface Done {
        boolean has(int table, Coordinates start, Gtids.@Nullable Gtid id);
    }

    private final RowEvents rows;
    private final Statements statements;
    private final CRC32 checksum = new CRC32();
    private boolean checksums;
    private String file = "";
    private long offset;
    private long server;
    private long begun;
    private @Nullable Gtids gtids;
    private Coordinates start = new Coordinates("", 0);
    private Gtids.@Nullable Gtid id;
    private Optional<Coordinates> redefined = Optional.empty();

    /**
     * Starts before the first event.
     *
     * @param maps takes the tables' maps, by whose numbers rows are decoded
     * @param gtids those before the first event, if they are known
     * @param checksums whether events have them, until the log says so itself
     */
    public BinlogReader(
            List<Watched> watched,
            UnaryOperator<String> folding,
            List<TableMap> maps,
            Optional<Gtids> gtids,
            boolean checksums) {
        this.rows = new RowEvents(watched, folding, maps);
        this.statements = new Statements(watched);
        this.gtids = gtids.orElse(null);
        this.checksums = checksums;
    }

    /** Whether the first file's description has come. */
    public boolean started() {
        return begun != 0;
    }

    public boolean before(Coordinates end) {
        return !started()
                || (file.equals(end.file()) ? offset < end.offset() : new Coordinates(file, offset).compareTo(end) < 0);
    }

    public BinlogPosition position() {
        return new BinlogPosition(
                new Coordinates(file, offset), server, begun, gtids == null ? null : gtids.toString());
    }

    /** Where the last statement starts that may have changed a watched table's definition. */
    public Optional<Coordinates> redefined() {
        return redefined;
    }

    /** Hands on only what the tables have not had yet. */
    public ChangeConsumer filtered(ChangeConsumer out, Done done) {
        return new ChangeConsumer() {
            @Override
            public void transaction(String position, long committed) {
                out.transaction(position, committed);
            }

            @Override
            public void change(int table, Operation operation, Bytes key, Bytes row, boolean partial)
                    throws IOException {
                statements.touch(table);
                if (!done.has(table, start, id)) {
                    out.change(table, operation, key, row, partial);
                }
            }

            @Override
            public void gap(int table, String reason) {
                statements.touch(table);
                if (!done.has(table, start, id)) {
                    out.gap(table, reason);
                }
            }

            @Override
            public void retract(int table) {
                if (!done.has(table, start, id)) {
                    out.retract(table);
                }
            }
        };
    }

    /** Takes one event as the server sent it. */
    public void accept(byte[] in, int from, int to, ChangeConsumer out) throws IOException {
        try {
            EventBytes header = new EventBytes(in, from, to).part(HEADER);
            int type = in[from + 4] & 0xff;
            long next = Bytes.littleEndian(in, from + 13, 4);
            if (type == FORMAT) {
                checksums = in[to - CHECKSUM - 1] != 0;
                begun = header.number(4);
                server = Bytes.littleEndian(in, from + 5, 4);
            } else {
                EventBytes body = new EventBytes(in, from + HEADER, checksums ? to - CHECKSUM : to);
                if (type == ROTATE) {
                    offset = body.number(8);
                    file = body.text(body.left());
                    begun = 0;
                    return;
                }
                if (checksums && !WITHOUT_ROWS.contains(type)) {
                    verify(in, from, body.end);
                }
                event(header, body, out);
            }
            advance(next);
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw ChangeLogs.damaged(e);
        }
    }

    private void verify(byte[] in, int from, int to) {
        checksum.reset();
        checksum.update(in, from, to - from);
        if (checksum.getValue() != Bytes.littleEndian(in, to, CHECKSUM)) {
            throw new IllegalArgumentException("an event that does not match its checksum");
        }
    }

    /** An event has only the lower half of the next one's offset, or 0. One large transaction can take a file past that. */
    private void advance(long lower) {
        long next = (offset & ~0xffffffffL) | lower;
        if (lower != 0) {
            offset = Math.max(offset, offset - next > Integer.MAX_VALUE ? next + (1L << Integer.SIZE) : next);
        }
    }

    private void event(EventBytes header, EventBytes body, ChangeConsumer out) throws IOException {
        long time = header.number(4) * Calendars.MICROS_PER_SECOND;
        int type = header.oneByte();
        long origin = header.number(4);
        header.skip(8);
        switch (type) {
            case GTID, ANONYMOUS_GTID -> beginMySql(type == GTID, body, time, out);
            case TAGGED_GTID -> begin(null, time, out);
            case MARIADB_GTID -> {
                long number = body.number(8);
                begin(new Gtids.Gtid(Long.toString(body.number(4)), origin, number), time, out);
            }
            case TABLE_MAP -> rows.map(body);
            case 23, 24, 25 -> rows.rows(body, OPERATIONS.get(type - 23), 1, RowEvents.Form.PLAIN, out);
            case 30, 31, 32 -> rows.rows(body, OPERATIONS.get(type - 30), 2, RowEvents.Form.PLAIN, out);
            case 166, 167, 168 -> rows.rows(body, OPERATIONS.get(type - 166), 1, RowEvents.Form.COMPRESSED, out);
            case 169, 170, 171 -> rows.rows(body, OPERATIONS.get(type - 169), 2, RowEvents.Form.COMPRESSED, out);
            case PARTIAL_UPDATE -> rows.rows(body, ChangeConsumer.Operation.UPDATE, 2, RowEvents.Form.PARTIAL, out);
            case QUERY, COMPRESSED_QUERY, LOAD_QUERY -> statement(type, body, out);
            case XA_PREPARE -> statements.prepare(body.oneByte() != 0, out);
            case COMPRESSED_TRANSACTION -> unpack(body, out);
            case INCIDENT -> statements.unknown("the server has lost changes that it should have logged", out);
            default -> {
                if (!WITHOUT_ROWS.contains(type) && (header.number(2) & IGNORABLE) == 0) {
                    throw XferException.failed("The binary log has an event of type " + type + " after "
                            + position().place()
                            + ", which this xfer does not know. Upgrade xfer, or run the command once with --replace.");
                }
            }
        }
    }

    /** Since MySQL 8 the time of the commit follows the id and two logical clocks. */
    private void beginMySql(boolean named, EventBytes body, long time, ChangeConsumer out) {
        body.skip(1);
        Bytes source = new Bytes(0);
        Uuids.print(body.in, body.skip(Uuids.BYTES), source);
        long number = body.number(8);
        long committed = body.left() < 24 ? time : Bytes.littleEndian(body.in, body.at + 17, 7) & ~(1L << 55);
        begin(named ? new Gtids.Gtid(source.toString(), -1, number) : null, committed, out);
    }

    private void begin(Gtids.@Nullable Gtid next, long committed, ChangeConsumer out) {
        id = next;
        start = new Coordinates(file, offset);
        if (next == null) {
            gtids = null;
        } else if (gtids != null) {
            gtids.add(next);
        }
        rows.rest();
        statements.begin();
        out.transaction(next == null ? start.toString() : next.toString(), committed);
    }

    private void statement(int type, EventBytes body, ChangeConsumer out) throws IOException {
        body.skip(8);
        int schemaBytes = body.oneByte();
        body.skip(2);
        long settings = body.number(2);
        body.skip((type == LOAD_QUERY ? 13 : 0) + settings);
        String schema = body.text(schemaBytes);
        body.skip(1);
        EventBytes text = type == COMPRESSED_QUERY ? Compression.inflated(body) : body;
        if (statements.take(LoggedStatement.of(schema, text.text(text.left())), out)) {
            redefined = Optional.of(start);
        }
    }

    /** The events in it have no checksums, and no offsets of their own. */
    private void unpack(EventBytes body, ChangeConsumer out) throws IOException {
        try (InputStream in = Compression.transaction(body)) {
            for (byte[] header = in.readNBytes(HEADER); header.length > 0; header = in.readNBytes(HEADER)) {
                EventBytes fields = new EventBytes(header, 0, HEADER);
                if (header[4] == COMPRESSED_TRANSACTION) {
                    throw new IllegalArgumentException("a compressed transaction in another");
                }
                event(fields, Compression.exactly(in, Bytes.littleEndian(header, 9, 4) - HEADER), out);
            }
        } catch (ZstdIOException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
