package xfer.databases.postgresql;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import xfer.api.database.ChangeConsumer;
import xfer.databases.jdbc.ChangeLogs;

/** Hands on the transactions that a snapshot includes. The few that were committing as it was taken wait for the next. */
final class WalReader {
    /** If more would wait, they are read again instead. */
    private static final int MOST_WAITING_BYTES = 8 << 20;

    private static final int KIND = WalStream.PAYLOAD;

    /** A message, with the layout that held for it. */
    private record Message(byte[] bytes, PgOutput.@Nullable TupleLayout layout) {}

    private final PgOutput output;
    private final List<Optional<WalPosition>> positions;
    private List<Message> waiting = new ArrayList<>();
    private long waitingBytes;
    private long firstWaiting;
    private boolean inTransaction;
    private boolean waits;
    private int transaction;

    /** A table with no position gets no changes. */
    WalReader(PgOutput output, List<Optional<WalPosition>> positions) {
        this.output = output;
        this.positions = new ArrayList<>(positions);
    }

    /** The moment's LSN is one below which all its transactions have their commit records. Returns the position. */
    WalPosition read(WalStream stream, WalPosition moment, ChangeConsumer out) throws SQLException, IOException {
        List<Message> earlier = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        firstWaiting = moment.lsn();
        for (Message message : earlier) {
            take(message, moment, out);
        }
        if (stream.reached() < moment.lsn()) {
            stream.ask();
        }
        while (stream.reached() < moment.lsn() || (inTransaction && !waits)) {
            byte[] message = stream.next();
            if (message != null) {
                stream.passed(accept(message, moment, out));
            }
        }
        WalPosition reached = moment.at(firstWaiting);
        Collections.fill(positions, Optional.of(reached));
        return reached;
    }

    /** Takes a message from the server. Returns an LSN below which every commit has come by now, or else 0. */
    long accept(byte[] message, WalPosition moment, ChangeConsumer out) throws IOException {
        try {
            switch (message[KIND]) {
                case 'R' -> output.describe(message, KIND);
                case 'B' -> {
                    inTransaction = true;
                    take(new Message(message, null), moment, out);
                    return (long) CopyDecoder.LONG.get(message, KIND + 1);
                }
                case 'I', 'U', 'D', 'T' -> take(new Message(message, output.layoutOf(message, KIND)), moment, out);
                case 'C' -> {
                    inTransaction = false;
                    return (long) CopyDecoder.LONG.get(message, KIND + 2 + Long.BYTES);
                }
                case 'O', 'Y' -> {} // where a transaction came from, and the name of a type
                default -> throw new IllegalArgumentException("a message of kind " + message[KIND]);
            }
            return 0;
        } catch (IndexOutOfBoundsException | IllegalArgumentException | BufferUnderflowException e) {
            throw ChangeLogs.damaged(e);
        }
    }

    private void take(Message message, WalPosition moment, ChangeConsumer out) throws IOException {
        byte[] bytes = message.bytes();
        if (bytes[KIND] == 'B') {
            long lsn = (long) CopyDecoder.LONG.get(bytes, KIND + 1);
            transaction = (int) CopyDecoder.INT.get(bytes, KIND + 1 + 2 * Long.BYTES);
            waits = !moment.includes(transaction);
            if (waits) {
                firstWaiting = Math.min(firstWaiting, lsn);
            } else {
                out.transaction(
                        WalPosition.text(lsn),
                        (long) CopyDecoder.LONG.get(bytes, KIND + 1 + Long.BYTES) + CopyDecoder.EPOCH_MICROS);
            }
        }
        PgOutput.TupleLayout layout = message.layout();
        if (waits) {
            waitingBytes += bytes.length;
            if (!overflowed()) {
                waiting.add(message);
            }
        } else if (bytes[KIND] == 'T') {
            output.truncate(bytes, KIND, this::wants, out);
        } else if (layout != null && wants(layout.table())) {
            output.change(bytes, KIND, layout, out);
        }
    }

    private boolean wants(int table) {
        Optional<WalPosition> position = positions.get(table);
        return position.isPresent() && !position.get().includes(transaction);
    }

    /** Whether transactions were passed over, so that the next reading needs a new stream and a new reader. */
    boolean overflowed() {
        return waitingBytes > MOST_WAITING_BYTES;
    }
}
